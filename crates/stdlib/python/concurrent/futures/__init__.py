"""Making calls in other threads, processes or interpreters, and futures for their results."""

from builtins import TimeoutError

from _lazy_names import exports

from ._base import (
    ALL_COMPLETED,
    FIRST_COMPLETED,
    FIRST_EXCEPTION,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    InvalidStateError,
    as_completed,
    wait,
)

__all__ = ["ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION", "BrokenExecutor", "CancelledError"]
__all__ += ["Executor", "Future", "InvalidStateError", "TimeoutError", "as_completed", "wait"]
__all__ += ["InterpreterPoolExecutor", "ProcessPoolExecutor", "ThreadPoolExecutor"]

__getattr__, __dir__ = exports(
    globals(),
    {
        "concurrent.futures.thread": "ThreadPoolExecutor",
        "concurrent.futures.process": "ProcessPoolExecutor",
        "concurrent.futures.interpreter": "InterpreterPoolExecutor",
    },
)
