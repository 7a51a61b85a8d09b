"""Locks and their relatives, shared between a process and its children."""

import os
import threading
import time
from _multiprocessing import Count

from . import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BoundedSemaphore", "Condition", "Event", "Lock", "RLock", "Semaphore"]

SEM_VALUE_MAX = 2**31 - 1


class _Inherited:
    def __getstate__(self) -> dict[str, Any]:
        context.assert_spawning(self)
        return vars(self)


class SemLock(_Inherited):
    def __init__(self, value: int) -> None:
        if not 0 <= value <= SEM_VALUE_MAX:
            raise ValueError("semaphore initial value must be >= 0")
        self._count = Count(value)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        """Takes it, waiting if `block` allows and for no longer than `timeout`. Returns whether it did."""
        return self._count.take(block, timeout)

    def release(self) -> None:
        self._count.give()

    def locked(self) -> bool:
        return self._count.is_zero()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *details: object) -> None:
        self.release()


class Semaphore(SemLock):
    """A count that cannot go below zero."""

    def __init__(self, value: int = 1, *, ctx: object) -> None:
        super().__init__(value)

    def get_value(self) -> int:
        return self._count.value()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}(value={self.get_value()})>"


class BoundedSemaphore(Semaphore):
    """A semaphore that cannot go above where it started."""

    def __init__(self, value: int = 1, *, ctx: object) -> None:
        super().__init__(value, ctx=ctx)
        self._most = value

    def release(self) -> None:
        if self.get_value() >= self._most:
            raise ValueError("semaphore or lock released too many times")
        self._count.give()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}(value={self.get_value()}, maxvalue={self._most})>"


def _me() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


class Lock(SemLock):
    """A lock that any process may release."""

    # The process and the thread that took it, as far as this process knows.
    _holder: Any = None
    _depth = 0

    def __init__(self, *, ctx: object) -> None:
        super().__init__(1)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        if not self._count.take(block, timeout):
            return False
        self._holder, self._depth = _me(), 1
        return True

    def release(self) -> None:
        if not self._count.is_zero():
            raise ValueError("semaphore or lock released too many times")
        self._holder, self._depth = None, 0
        self._count.give()

    def _owner(self) -> str:
        if self._holder == _me():
            thread = threading.current_thread().name
            return context.BaseContext.current_process().name + f"|{thread}" * (thread != "MainThread")
        is_here = self._holder and self._holder[0] == os.getpid()
        return "None" if not self.locked() else "SomeOtherThread" if is_here else "SomeOtherProcess"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}(owner={self._owner()})>"


class RLock(Lock):
    """A lock that its holder may take again."""

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        if self._holder != _me():
            return super().acquire(block, timeout)
        self._depth += 1
        return True

    def release(self) -> None:
        if self._holder != _me():
            raise AssertionError("attempt to release recursive lock not owned by thread")
        self._depth -= 1
        if not self._depth:
            self._holder = None
            self._count.give()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}({self._owner()}, {self._depth})>"


class Condition(_Inherited):
    """Lets holders of a lock wait until another says that something has changed."""

    def __init__(self, lock: Any = None, *, ctx: Any) -> None:
        self._lock = lock or ctx.RLock()
        # Each waiter adds a place. A notifier turns places into calls, and holds the lock until each is
        # answered, so
        # that a later waiter cannot take a call that was meant for an earlier one.
        self._places, self._calls, self._answers = Count(0), Count(0), Count(0)

    def acquire(self, block: bool = True, timeout: float | None = None) -> Any:
        return self._lock.acquire(block, timeout)

    def release(self) -> None:
        self._lock.release()

    def __enter__(self) -> Any:
        return self.acquire()

    def __exit__(self, *details: object) -> None:
        self.release()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}({self._lock}, {self._places.value()})>"

    def _require_lock(self, complaint: str) -> None:
        if self._lock._holder != _me():
            raise AssertionError(complaint)

    def wait(self, timeout: float | None = None) -> bool:
        """Lets go of the lock until it is notified, or for `timeout`. Returns whether it was notified."""
        self._require_lock("must acquire() condition before using wait()")
        depth, is_called = self._lock._depth, False
        self._places.give()
        for _ in range(depth):
            self.release()
        try:
            is_called = self._calls.take(True, timeout)
        finally:
            # With no place left to withdraw, a call is on its way.
            if is_called or not self._places.take(False) and (is_called := self._calls.take()):
                self._answers.give()
            for _ in range(depth):
                self.acquire()
        return is_called

    def notify(self, n: int = 1) -> None:
        """Wakes up to `n` waiters."""
        self._require_lock("lock is not owned")
        called = 0
        while called < n and self._places.take(False):
            self._calls.give()
            called += 1
        for _ in range(called):
            self._answers.take()

    def notify_all(self) -> None:
        self.notify(SEM_VALUE_MAX)

    def wait_for(self, predicate: Any, timeout: float | None = None) -> Any:
        """Waits until `predicate()` is true, or for `timeout`, and returns its last result."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (result := predicate()) and (deadline is None or time.monotonic() < deadline):
            self.wait(deadline and deadline - time.monotonic())
        return result


class Event(_Inherited):
    """A flag that can be waited for."""

    def __init__(self, *, ctx: Any) -> None:
        self._changed, self._flag = ctx.Condition(ctx.Lock()), Count(0)

    def is_set(self) -> bool:
        return not self._flag.is_zero()

    def set(self) -> None:
        with self._changed:
            if self._flag.is_zero():
                self._flag.give()
            self._changed.notify_all()

    def clear(self) -> None:
        with self._changed:
            self._flag.take(False)

    def wait(self, timeout: float | None = None) -> bool:
        with self._changed:
            return self.is_set() or self._changed.wait(timeout)

    def __repr__(self) -> str:
        return f"<{type(self).__qualname__} at {id(self):#x} {'set' if self.is_set() else 'unset'}>"


_WAITING, _LEAVING, _ROUND, _LAST_PASSED, _IS_BROKEN = range(5)


class Barrier(_Inherited):
    """Holds processes back until `parties` of them have come."""

    def __init__(self, parties: int, action: Any = None, timeout: float | None = None, *, ctx: Any) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.parties, self._action, self._timeout = parties, action, timeout
        # No round starts until all have left the one before, so one number tells them how theirs ended.
        self._changed, self._state = ctx.Condition(), ctx.RawArray("q", [0, 0, 1, 0, 0])

    n_waiting = property(lambda self: self._state[_WAITING])
    broken = property(lambda self: bool(self._state[_IS_BROKEN]))

    def _end_round(self, has_passed: bool) -> None:
        state = self._state
        if has_passed:
            state[_LAST_PASSED] = state[_ROUND]
        state[_ROUND] += 1
        state[_WAITING], state[_LEAVING] = 0, state[_LEAVING] + state[_WAITING]
        self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> Any:
        """Waits for the others, and returns this one's place among them."""
        state, timeout = self._state, self._timeout if timeout is None else timeout
        with self._changed:
            self._changed.wait_for(lambda: not state[_LEAVING])
            if self.broken:
                raise threading.BrokenBarrierError
            place, round = state[_WAITING], state[_ROUND]
            state[_WAITING] += 1
            try:
                if place + 1 == self.parties:
                    if self._action:
                        self._action()
                    self._end_round(True)
                elif not self._changed.wait_for(lambda: state[_ROUND] != round, timeout):
                    raise threading.BrokenBarrierError
            finally:
                if state[_ROUND] == round:
                    self.abort()
                state[_LEAVING] -= 1
                self._changed.notify_all()
            if state[_LAST_PASSED] != round:
                raise threading.BrokenBarrierError
            return place

    def abort(self) -> None:
        """Breaks it, for those that are waiting and those that come later."""
        with self._changed:
            self._state[_IS_BROKEN] = 1
            self._end_round(False)

    def reset(self) -> None:
        """Breaks it for those that are waiting, and mends it."""
        with self._changed:
            self._state[_IS_BROKEN] = 0
            self._end_round(False)
