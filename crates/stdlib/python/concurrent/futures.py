"""Futures and the executor interface. The pools are not supported, because they need threads or processes."""

import threading
from builtins import TimeoutError
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "ALL_COMPLETED",
    "FIRST_COMPLETED",
    "FIRST_EXCEPTION",
    "BrokenExecutor",
    "CancelledError",
    "Executor",
]
__all__ += ["Future", "InvalidStateError", "ProcessPoolExecutor", "ThreadPoolExecutor", "TimeoutError"]
__all__ += ["as_completed", "wait"]

ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION = "ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION"
DoneAndNotDoneFutures = namedtuple("DoneAndNotDoneFutures", "done not_done")


class CancelledError(Exception):
    """A future was cancelled."""


class InvalidStateError(Exception):
    """A future is already done."""


class BrokenExecutor(RuntimeError):
    """An executor can take no more work."""


def _wait_in_vain(timeout: Any) -> None:
    threading.Event().wait(timeout)


class Future:
    """The outcome of a call that an executor makes."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self) -> None:
        self._state, self._result, self._exception = "pending", None, None
        self._callbacks: list[Any] = []

    def __repr__(self) -> str:
        state = self._state
        if self._exception is not None:
            state += f" raised {type(self._exception).__name__}"
        elif state == "finished":
            state += f" returned {type(self._result).__name__}"
        return f"<{type(self).__name__} at {id(self):#x} state={state}>"

    def cancelled(self) -> bool:
        """Whether it was cancelled."""
        return self._state == "cancelled"

    def running(self) -> bool:
        """Whether the call has begun and not ended."""
        return self._state == "running"

    def done(self) -> bool:
        """Whether it has finished or was cancelled."""
        return self._state in ("cancelled", "finished")

    def _settle(self, state: str, result: Any = None, exception: Any = None) -> None:
        if self.done():
            raise InvalidStateError(f"{self._state.upper()}: {self!r}")
        self._state, self._result, self._exception = state, result, exception
        while self._callbacks:
            self.add_done_callback(self._callbacks.pop(0))

    def add_done_callback(self, fn: Any) -> None:
        """Has a function called with the future once that is done."""
        try:
            fn(self) if self.done() else self._callbacks.append(fn)
        except Exception:
            import logging

            logging.getLogger(__name__).exception("exception calling callback for %r", self)

    def cancel(self) -> bool:
        """Cancels it unless the call has begun, and says whether it is cancelled."""
        if self._state == "pending":
            self._settle("cancelled")
        return self.cancelled()

    def set_running_or_notify_cancel(self) -> bool:
        """Notes that the call begins, or says that it should not."""
        if self._state not in ("pending", "cancelled"):
            raise RuntimeError("Future in unexpected state")
        self._state = "cancelled" if self.cancelled() else "running"
        return self.running()

    def set_result(self, result: Any) -> None:
        """Finishes it with a result."""
        self._settle("finished", result)

    def set_exception(self, exception: Any) -> None:
        """Finishes it with an exception."""
        self._settle("finished", None, exception)

    def exception(self, timeout: Any = None) -> Any:
        """The exception, or None if there is a result."""
        if not self.done():
            _wait_in_vain(timeout)
            raise TimeoutError
        if self.cancelled():
            raise CancelledError
        return self._exception

    def result(self, timeout: Any = None) -> Any:
        """Returns the result, or raises the exception."""
        if (error := self.exception(timeout)) is not None:
            raise error
        return self._result


def wait(fs: Any, timeout: Any = None, return_when: str = ALL_COMPLETED) -> DoneAndNotDoneFutures:
    """The set of the futures that are done, and the set of the rest."""
    every = set(fs)
    done = {it for it in every if it.done()}
    enough = {
        FIRST_COMPLETED: done,
        FIRST_EXCEPTION: any(not it.cancelled() and it.exception() for it in done),
    }
    if done != every and not enough.get(return_when):
        _wait_in_vain(timeout)
    return DoneAndNotDoneFutures(done, every - done)


def as_completed(fs: Any, timeout: Any = None) -> Any:
    """Yields each future once it is done."""
    total = len(left := list(dict.fromkeys(fs)))
    while ready := [it for it in left if it.done()]:
        left = [it for it in left if not it.done()]
        yield from ready
    if left:
        _wait_in_vain(timeout)
        raise TimeoutError(f"{len(left)} (of {total}) futures unfinished")


class Executor:
    """Makes calls and gives futures for them. A subclass supplies `submit`."""

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Any:
        """A future for a call."""
        raise NotImplementedError

    def map(self, fn: Any, *iterables: Any, timeout: Any = None, chunksize: int = 1) -> Any:
        """Submits a call for each item, and gives the results in order."""
        return (
            it.result(timeout) for it in [self.submit(fn, *args) for args in zip(*iterables, strict=False)]
        )

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Gives up whatever the executor holds."""

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown(wait=True)


class ThreadPoolExecutor(Executor):
    """Making one raises `RuntimeError`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        raise RuntimeError("can't start a pool: threads are not supported")


class ProcessPoolExecutor(Executor):
    """Making one raises `RuntimeError`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        raise RuntimeError("can't start a pool: subprocesses are not supported")
