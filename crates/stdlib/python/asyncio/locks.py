"""Locks, events, conditions, semaphores and barriers for tasks."""

from _collections import deque

from .events import get_running_loop
from .exceptions import BrokenBarrierError, CancelledError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Barrier", "BoundedSemaphore", "Condition", "Event", "Lock", "Semaphore"]


class WaitingLine(deque):  # type: ignore[type-arg]
    """The futures that tasks are sleeping on, in order."""

    loop: Any = None
    # How many tasks have been woken and have yet to run.
    woken = 0

    async def sleep(self, owner: Any, pass_on: Any = None) -> None:
        """Calls `pass_on` if the task is cancelled after it was woken, so that the wake-up is not lost."""
        loop = get_running_loop()
        if self.loop is not loop and self.loop is not None:
            raise RuntimeError(f"{owner!r} is bound to a different event loop")
        self.loop = loop
        self.append(turn := loop.create_future())
        try:
            await turn
        except BaseException:
            if turn.cancel() or turn.cancelled():
                if turn in self:
                    self.remove(turn)
            else:
                self.woken -= 1
                if pass_on:
                    pass_on()
            raise
        self.woken -= 1

    def wake(self, count: int = 1) -> int:
        """Wakes up to `count` tasks, and says how many."""
        woken = 0
        while woken < count and self:
            if not (turn := self.popleft()).done():
                turn.set_result(None)
                woken += 1
        self.woken += woken
        return woken


class _Primitive:
    def __init__(self) -> None:
        self._waiters = WaitingLine()

    def _status(self: Any) -> str:
        return "locked" if self.locked() else "unlocked"

    def __repr__(self) -> str:
        count = len(self._waiters) + self._waiters.woken
        waiting = f", waiters:{count}" * bool(count)
        return f"{object.__repr__(self)[:-1]} [{self._status()}{waiting}]>"


class _Guard(_Primitive):
    async def __aenter__(self: Any) -> None:
        await self.acquire()

    async def __aexit__(self: Any, *exception: object) -> None:
        self.release()


class Lock(_Guard):
    """A lock that tasks get in the order in which they ask."""

    def __init__(self) -> None:
        super().__init__()
        self._is_held = False

    def locked(self) -> bool:
        """Whether a task holds it."""
        return self._is_held

    async def acquire(self) -> bool:
        """Waits for the lock and takes it."""
        if self._is_held or self._waiters.woken:
            await self._waiters.sleep(self, self._waiters.wake)
        self._is_held = True
        return True

    def release(self) -> None:
        """Gives up the lock."""
        if not self._is_held:
            raise RuntimeError("Lock is not acquired.")
        self._is_held = False
        self._waiters.wake()


class Event(_Primitive):
    """A flag that tasks can wait for."""

    _is_up = False

    def _status(self) -> str:
        return "set" if self._is_up else "unset"

    def is_set(self) -> bool:
        """Whether the flag is up."""
        return self._is_up

    def set(self) -> None:
        """Raises the flag, and wakes every task that waits."""
        self._is_up = True
        self._waiters.wake(len(self._waiters))

    def clear(self) -> None:
        """Lowers the flag."""
        self._is_up = False

    async def wait(self) -> bool:
        """Waits until the flag is up."""
        if not self._is_up:
            await self._waiters.sleep(self)
        return True


class Condition(_Guard):
    """A lock under which tasks wait for a change."""

    def __init__(self, lock: Any = None) -> None:
        super().__init__()
        self._lock = lock = Lock() if lock is None else lock
        self.acquire, self.release, self.locked = lock.acquire, lock.release, lock.locked

    async def _reacquire(self) -> None:
        """The lock must be held again however often the task is cancelled meanwhile."""
        cancellation, is_held = None, False
        while not is_held:
            try:
                is_held = await self.acquire()
            except CancelledError as error:
                cancellation = error
        if cancellation is not None:
            raise cancellation

    async def wait(self) -> bool:
        """Gives up the lock until the task is notified."""
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        self.release()
        try:
            try:
                await self._waiters.sleep(self)
            finally:
                await self._reacquire()
        except BaseException:
            # A notification may have been spent on this task.
            self._waiters.wake()
            raise
        return True

    async def wait_for(self, predicate: Any) -> Any:
        """Waits until a predicate holds, and returns its result."""
        while not (result := predicate()):
            await self.wait()
        return result

    def notify(self, n: int = 1) -> None:
        """Wakes some of the tasks that wait."""
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")
        self._waiters.wake(n)

    def notify_all(self) -> None:
        """Wakes all of them."""
        self.notify(len(self._waiters))


class Semaphore(_Guard):
    """A count of permits, which tasks get in the order in which they ask."""

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        super().__init__()
        self._value = self._start = value

    def _status(self) -> str:
        return "locked" if self.locked() else f"unlocked, value:{self._value}"

    def locked(self) -> bool:
        """Whether `acquire` would have to wait."""
        if not self._value or self._waiters.woken:
            return True
        for turn in self._waiters:
            if not turn.cancelled():
                return True
        return False

    async def acquire(self) -> bool:
        """Waits for a permit and takes it."""
        if not self.locked():
            self._value -= 1
            return True
        try:
            await self._waiters.sleep(self, lambda: Semaphore.release(self))
        finally:
            self._value -= self._waiters.wake(self._value)
        return True

    def release(self) -> None:
        """Adds a permit."""
        self._value += 1 - self._waiters.wake()


class BoundedSemaphore(Semaphore):
    """A semaphore that never has more permits than it began with."""

    def release(self) -> None:
        if self._value >= self._start:
            raise ValueError("BoundedSemaphore released too many times")
        super().release()


class Barrier:
    """Holds tasks until a number of them have arrived."""

    parties = property(lambda self: self._parties)
    n_waiting = property(lambda self: self._inside if self._phase == "filling" else 0)
    broken = property(lambda self: self._phase == "broken")

    def __init__(self, parties: int) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self._parties, self._inside, self._phase, self._change = parties, 0, "filling", Condition()

    def __repr__(self) -> str:
        waiting = f", waiters:{self.n_waiting}/{self._parties}" * (not self.broken)
        return f"{object.__repr__(self)[:-1]} [{self._phase}{waiting}]>"

    def _enter(self, phase: str) -> None:
        self._phase = phase
        self._change.notify_all()

    async def wait(self) -> int:
        """Waits for the other tasks, and returns the order of arrival."""
        async with self._change:
            await self._change.wait_for(lambda: self._phase in ("filling", "broken"))
            if self.broken:
                raise BrokenBarrierError("Barrier aborted")
            self._inside = (place := self._inside) + 1
            try:
                if self._inside == self._parties:
                    self._enter("draining")
                await self._change.wait_for(lambda: self._phase != "filling")
                if self._phase != "draining":
                    raise BrokenBarrierError("Abort or reset of barrier")
                return place
            finally:
                self._inside -= 1
                if not (self._inside or self.broken):
                    self._enter("filling")

    __aenter__ = wait

    async def __aexit__(self, *exception: object) -> None:
        pass

    async def reset(self) -> None:
        """Empties the barrier. The tasks that wait get `BrokenBarrierError`."""
        async with self._change:
            self._enter("resetting" if self._inside else "filling")

    async def abort(self) -> None:
        """Breaks the barrier, for the tasks that wait and for any that come."""
        async with self._change:
            self._enter("broken")
