"""Conditions, events, semaphores and barriers."""

from _thread import RLock, _Condition, _Event, allocate_lock  # type: ignore[attr-defined]
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def deprecate(name: str, advice: str) -> None:
    import warnings

    warnings.warn(f"{name}() is deprecated, {advice} instead", DeprecationWarning, stacklevel=3)


def _describe(owner: object, detail: str) -> str:
    return f"<{type(owner).__module__}.{type(owner).__qualname__} at {id(owner):#x}: {detail}>"


class Countdown:
    """What is left of a timeout that spans several waits. Without a clock, each wait has all of it."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout, self._end = timeout, None
        if timeout is not None and timeout > 0:
            try:
                self._end = monotonic() + timeout
            except PermissionError:
                return

    def left(self) -> float | None:
        if self._end is None:
            return self._timeout and max(self._timeout, 0)
        return max(self._end - monotonic(), 0)


class Condition(_Condition):  # type: ignore[misc]
    """A lock under which to wait for a change."""

    def __init__(self, lock: Any = None) -> None:
        lock = RLock() if lock is None else lock
        self._lock: Any = lock
        self.acquire, self.release = lock.acquire, lock.release

    def locked(self) -> Any:
        """Whether the lock is held."""
        return self._lock.locked()

    def wait_for(self, predicate: Callable[[], Any], timeout: float | None = None) -> Any:
        """Waits for a predicate to hold, and returns its last result."""
        if timeout is None:
            while not (result := predicate()):
                self.wait()
            return result
        countdown = Countdown(timeout)
        while not (result := predicate()):
            if not self.wait(countdown.left()):
                return predicate()
        return result

    def notifyAll(self) -> None:
        """The deprecated name of `notify_all`."""
        deprecate("notifyAll", "use notify_all()")
        self.notify_all()

    def _at_fork_reinit(self) -> None:
        self._lock._at_fork_reinit()

    def __repr__(self) -> str:
        return f"<Condition({self._lock!r}, {self._waiting()})>"


class Event(_Event):  # type: ignore[misc]
    """A flag that can be waited for."""

    def __init__(self) -> None:
        self.clear()

    def isSet(self) -> Any:
        """The deprecated name of `is_set`."""
        deprecate("isSet", "use is_set()")
        return self.is_set()

    def __repr__(self) -> str:
        return _describe(self, "set" if self.is_set() else "unset")


class Semaphore:
    """A count of permits."""

    _most: int | None = None

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value, self._raised = value, Condition(allocate_lock())

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        """Takes a permit, and says whether that worked."""
        if timeout is not None and not blocking:
            raise ValueError("can't specify timeout for non-blocking acquire")
        with self._raised:
            if self._value or (blocking and self._raised.wait_for(lambda: self._value, timeout)):
                self._value -= 1
                return True
            return False

    __enter__ = acquire

    def release(self, n: int = 1) -> None:
        """Adds permits."""
        if n < 1:
            raise ValueError("n must be one or more")
        with self._raised:
            if self._most is not None and self._value + n > self._most:
                raise ValueError("Semaphore released too many times")
            self._value += n
            self._raised.notify(n)

    def __exit__(self, *exception: object) -> None:
        self.release()

    def __repr__(self) -> str:
        return _describe(self, f"value={self._value}" + ("" if self._most is None else f"/{self._most}"))


class BoundedSemaphore(Semaphore):
    """A semaphore that never has more permits than it began with."""

    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._most = value


class BrokenBarrierError(RuntimeError):
    """A barrier was aborted or reset, or a wait at it timed out."""


class _Round:
    """The threads that pass a barrier together."""

    arrivals = 0
    is_over = is_broken = False


class Barrier:
    """A meeting point for a number of threads."""

    def __init__(self, parties: int, action: Any = None, timeout: float | None = None) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self._parties, self._action, self._timeout = parties, action, timeout
        self._round, self._ended = _Round(), Condition(allocate_lock())

    parties = property(lambda self: self._parties, doc="How many threads must meet.")
    n_waiting = property(lambda self: self._round.arrivals, doc="How many are waiting.")
    broken = property(lambda self: self._round.is_broken, doc="Whether the barrier needs a `reset`.")

    def _end_round(self, is_broken: bool) -> None:
        self._round.is_over, self._round.is_broken, self._round.arrivals = True, is_broken, 0
        self._ended.notify_all()

    def wait(self, timeout: float | None = None) -> int:
        """Waits for the other parties, and returns the order of arrival."""
        with self._ended:
            mine = self._round
            place = mine.arrivals
            try:
                if not mine.is_broken:
                    self._arrive(mine, self._timeout if timeout is None else timeout)
            finally:
                if not mine.is_over:
                    self._end_round(is_broken=True)
            if mine.is_broken:
                raise BrokenBarrierError
            return place

    def _arrive(self, mine: _Round, timeout: float | None) -> None:
        mine.arrivals += 1
        if mine.arrivals < self._parties:
            self._ended.wait_for(lambda: mine.is_over, timeout)
            return
        if self._action:
            self._action()
        self._end_round(is_broken=False)
        self._round = _Round()

    def reset(self) -> None:
        """Makes the barrier as new. The threads that are waiting get `BrokenBarrierError`."""
        with self._ended:
            self._end_round(is_broken=True)
            self._round = _Round()

    def abort(self) -> None:
        """Breaks the barrier."""
        with self._ended:
            self._end_round(is_broken=True)

    def __repr__(self) -> str:
        return _describe(self, "broken" if self.broken else f"waiters={self.n_waiting}/{self.parties}")
