"""Threads, and the means for them to wait for one another."""

from _thread import TIMEOUT_MAX, RLock, get_ident, get_native_id, stack_size
from _thread import _local as local
from _thread import lock as Lock

from ._synchronizing import Barrier, BoundedSemaphore, BrokenBarrierError, Condition, Event, Semaphore
from ._threads import (
    ExceptHookArgs,
    Thread,
    Timer,
    _active,  # noqa: F401
    _DummyThread,  # noqa: F401
    _MainThread,  # noqa: F401
    _register_atexit,  # noqa: F401
    _shutdown,  # noqa: F401
    active_count,
    activeCount,  # noqa: F401
    current_thread,
    currentThread,  # noqa: F401
    enumerate,
    excepthook,
    getprofile,
    gettrace,
    main_thread,
    setprofile,
    setprofile_all_threads,
    settrace,
    settrace_all_threads,
)

__all__ = ["TIMEOUT_MAX", "Barrier", "BoundedSemaphore", "BrokenBarrierError", "Condition", "Event", "Lock"]
__all__ += ["ExceptHookArgs", "RLock", "Semaphore", "Thread", "ThreadError", "Timer", "active_count"]
__all__ += ["current_thread", "enumerate", "excepthook", "get_ident", "get_native_id", "getprofile"]
__all__ += ["gettrace", "local", "main_thread", "setprofile", "setprofile_all_threads", "settrace"]
__all__ += ["settrace_all_threads", "stack_size"]

ThreadError = RuntimeError
__excepthook__ = excepthook

for _value in [*globals().values()]:
    if callable(_value) and _value.__module__.startswith("threading."):
        _value.__module__ = __name__


def __getattr__(name: str) -> object:
    # Test harnesses count this, to notice a test that leaves threads behind.
    if name == "_dangling":
        return set(enumerate())
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
