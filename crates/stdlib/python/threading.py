"""Locks and their kin, for a program that has one thread.

Starting a thread is an error, and so is a wait that only another thread could end.
"""

import sys
from _thread import TIMEOUT_MAX, RLock, _Guard, _wait_in_vain, get_ident, get_native_id, start_new_thread  # type: ignore[attr-defined]
from _thread import _local as local
from _thread import lock as Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["TIMEOUT_MAX", "Barrier", "BoundedSemaphore", "BrokenBarrierError", "Condition", "Event", "Lock"]
__all__ += ["RLock", "Semaphore", "Thread", "ThreadError", "Timer", "active_count", "current_thread"]
__all__ += ["enumerate", "excepthook", "get_ident", "get_native_id", "local", "main_thread"]
__all__ += ["getprofile", "gettrace", "setprofile", "settrace", "stack_size"]

ThreadError = RuntimeError
_unnamed_threads = 0


def _describe(owner: object, detail: str) -> str:
    return f"<{type(owner).__module__}.{type(owner).__qualname__} at {id(owner):#x}: {detail}>"


class Condition(_Guard):  # type: ignore[misc]
    """A lock under which to wait for a change."""

    def __init__(self, lock: Any = None) -> None:
        self._lock = RLock() if lock is None else lock
        self.acquire, self.release, self.locked = self._lock.acquire, self._lock.release, self._lock.locked

    def wait(self, timeout: float | None = None) -> Any:
        """Waits to be notified."""
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        return _wait_in_vain(timeout)

    def wait_for(self, predicate: Callable[[], Any], timeout: float | None = None) -> Any:
        """Waits for a predicate to hold, and returns its last result."""
        return predicate() or self.wait(timeout) or predicate()

    def notify(self, n: int = 1) -> None:
        """Wakes other waiting threads, of which there are none."""
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")

    def notify_all(self) -> None:
        """As `notify`."""
        self.notify()


class Semaphore(_Guard):  # type: ignore[misc]
    """A count of permits."""

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._value = self._start = value

    def acquire(self, blocking: bool = True, timeout: float | None = None) -> bool:
        """Takes a permit, and says whether that worked."""
        if timeout is not None and not blocking:
            raise ValueError("can't specify timeout for non-blocking acquire")
        if not self._value:
            return bool(blocking) and _wait_in_vain(timeout)
        self._value -= 1
        return True

    def release(self, n: int = 1) -> None:
        """Adds permits."""
        if n < 1:
            raise ValueError("n must be one or more")
        if isinstance(self, BoundedSemaphore) and self._value + n > self._start:
            raise ValueError("Semaphore released too many times")
        self._value += n

    def __repr__(self) -> str:
        return _describe(
            self, f"value={self._value}" + f"/{self._start}" * isinstance(self, BoundedSemaphore)
        )


class BoundedSemaphore(Semaphore):
    """A semaphore that never has more permits than it began with."""


class Event:
    """A flag that can be waited for."""

    _raised = False

    def is_set(self) -> bool:
        """Whether the flag is up."""
        return self._raised

    def set(self) -> None:
        """Raises the flag."""
        self._raised = True

    def clear(self) -> None:
        """Lowers the flag."""
        self._raised = False

    def wait(self, timeout: float | None = None) -> bool:
        """Waits for the flag, and says whether it is up."""
        return self._raised or _wait_in_vain(timeout)

    def __repr__(self) -> str:
        return _describe(self, "set" if self._raised else "unset")


class BrokenBarrierError(RuntimeError):
    """A barrier was aborted, or a wait at it timed out."""


class Barrier:
    """A meeting point for a number of threads."""

    n_waiting = 0

    def __init__(self, parties: int, action: Any = None, timeout: float | None = None) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self.parties, self._action, self._timeout, self.broken = parties, action, timeout, False

    def wait(self, timeout: float | None = None) -> int:
        """Waits for the other parties, and returns the order of arrival."""
        if self.broken:
            raise BrokenBarrierError
        self.broken = True
        if self.parties > 1:
            _wait_in_vain(self._timeout if timeout is None else timeout)
            raise BrokenBarrierError
        if self._action:
            self._action()
        self.broken = False
        return 0

    def reset(self) -> None:
        """Mends the barrier."""
        self.broken = False

    def abort(self) -> None:
        """Breaks the barrier."""
        self.broken = True


class Thread:
    """Describes a thread. Only the main one runs."""

    ident: int | None = None
    native_id: int | None = None

    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: object = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: bool | None = None,
        context: object = None,
    ) -> None:
        global _unnamed_threads
        if not name:
            _unnamed_threads += 1
            name = f"Thread-{_unnamed_threads}" + (
                f" ({target.__name__})" if hasattr(target, "__name__") else ""
            )
        self.name, self.daemon = str(name), bool(daemon)
        self._target, self._args, self._kwargs = target, args, kwargs or {}

    def start(self) -> None:
        """Raises `RuntimeError`."""
        start_new_thread(self.run, ())

    def run(self) -> None:
        """Calls the target, in the current thread."""
        if self._target is not None:
            self._target(*self._args, **self._kwargs)

    def join(self, timeout: float | None = None) -> None:
        """Raises `RuntimeError`, since a thread is either the current one or not started."""
        raise RuntimeError(
            f"cannot join {'current thread' if self is _main else 'thread before it is started'}"
        )

    def is_alive(self) -> bool:
        """Whether the thread is running."""
        return self is _main

    def __repr__(self) -> str:
        state = f"started {self.ident}" if self is _main else "initial" + " daemon" * self.daemon
        return f"<{type(self).__name__}({self.name}, {state})>"


class Timer(Thread):
    """Describes a thread that would call a function after a delay."""

    def __init__(self, interval: float, function: Any, args: Any = None, kwargs: Any = None) -> None:
        super().__init__()
        self.interval, self.function, self.args, self.kwargs = interval, function, args or [], kwargs or {}
        self.finished = Event()

    def cancel(self) -> None:
        """Prevents the call."""
        self.finished.set()

    def run(self) -> None:
        """Waits and makes the call, in the current thread."""
        if not self.finished.wait(self.interval):
            self.function(*self.args, **self.kwargs)
        self.cancel()


class _MainThread(Thread):
    ident = native_id = 1


_main = _MainThread(name="MainThread")


def current_thread() -> Thread:
    """The one thread."""
    return _main


def active_count() -> int:
    """How many threads are running."""
    return 1


def enumerate() -> list[Thread]:
    """The threads that are running."""
    return [_main]


main_thread = current_thread
# Each concerns threads that are yet to start, so it is only remembered.
_settings: dict[str, Any] = {"trace": None, "profile": None, "stack": 0}


def settrace(func: Any) -> None:
    """Sets the trace function for new threads."""
    _settings["trace"] = func


def gettrace() -> Any:
    """What `settrace` was given."""
    return _settings["trace"]


def setprofile(func: Any) -> None:
    """Sets the profile function for new threads."""
    _settings["profile"] = func


def getprofile() -> Any:
    """What `setprofile` was given."""
    return _settings["profile"]


def stack_size(size: int = 0, /) -> Any:
    """Sets the stack size for new threads, and returns the old one."""
    if size and size < 32768:
        raise ValueError(
            "size must be 0 or a positive value" if size < 0 else f"size not valid: {size} bytes"
        )
    previous, _settings["stack"] = _settings["stack"], size
    return previous


def excepthook(args: Any, /) -> None:
    """Reports the exception that ended a thread."""
    if args.exc_type is not SystemExit:
        print(f"Exception in thread {(args.thread or _main).name}:", file=sys.stderr)
        sys.__excepthook__(args.exc_type, args.exc_value, args.exc_traceback)


__excepthook__ = excepthook
