"""Futures, waiting for several of them, and the interface of executors."""

from _collections import deque
from _queue import Empty, SimpleQueue
from _weakref import ref
from builtins import TimeoutError
from collections import namedtuple
from itertools import islice
from threading import Condition
from threading._synchronizing import Countdown  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION = "ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION"
PENDING, RUNNING, FINISHED = "PENDING", "RUNNING", "FINISHED"
# `wait` and `as_completed` hear of a cancellation only once the executor has come to that future.
CANCELLED, CANCELLED_AND_NOTIFIED = "CANCELLED", "CANCELLED_AND_NOTIFIED"

DoneAndNotDoneFutures = namedtuple("DoneAndNotDoneFutures", "done not_done")


class Error(Exception):
    """What the errors of futures derive from."""


class CancelledError(Error):
    """A future was cancelled."""


class InvalidStateError(Error):
    """A future is already done."""


class BrokenExecutor(RuntimeError):
    """An executor can take no more work."""


def logger() -> Any:
    import logging

    return logging.getLogger("concurrent.futures")


def __getattr__(name: str) -> Any:
    """joblib imports `LOGGER`."""
    if name == "LOGGER":
        return logger()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


class Future:
    """The outcome of a call that an executor makes."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self) -> None:
        self._condition, self._state = Condition(), PENDING
        self._result: Any = None
        self._exception: Any = None
        self._done_callbacks: list[Any] = []
        # The queues that it puts itself in when it is done.
        self._waiters: list[Any] = []

    def __repr__(self) -> str:
        state = "cancelled" if self.cancelled() else self._state.lower()
        if state == "finished":
            verb, outcome = (
                ("returned", self._result) if self._exception is None else ("raised", self._exception)
            )
            state += f" {verb} {type(outcome).__name__}"
        return f"<{type(self).__name__} at {id(self):#x} state={state}>"

    def cancelled(self) -> bool:
        """Whether it was cancelled."""
        return self._state in (CANCELLED, CANCELLED_AND_NOTIFIED)

    def running(self) -> bool:
        """Whether the call has begun and not ended."""
        return self._state == RUNNING

    def done(self) -> bool:
        """Whether it has finished or was cancelled."""
        return self._state not in (PENDING, RUNNING)

    def _call_back(self, callbacks: list[Any]) -> None:
        for callback in callbacks:
            try:
                callback(self)
            except Exception:  # noqa: BLE001
                logger().exception("exception calling callback for %r", self)

    def add_done_callback(self, fn: Any) -> None:
        """Has a function called with the future once that is done."""
        with self._condition:
            if self._state in (PENDING, RUNNING):
                self._done_callbacks.append(fn)
                return
        self._call_back([fn])

    def cancel(self) -> bool:
        """Cancels it unless the call has begun, and says whether it is cancelled."""
        with self._condition:
            if self._state != PENDING:
                return self.cancelled()
            self._state = CANCELLED
            self._condition.notify_all()
        self._call_back(self._done_callbacks)
        return True

    def set_running_or_notify_cancel(self) -> bool:
        """Notes that the call begins, or says that it should not."""
        with self._condition:
            if self._state == PENDING:
                self._state = RUNNING
                return True
            if self._state != CANCELLED:
                logger().critical("Future %s in unexpected state: %s", id(self), self._state)
                raise RuntimeError("Future in unexpected state")
            self._announce(CANCELLED_AND_NOTIFIED)
            return False

    def _announce(self, state: str) -> None:
        self._state = state
        self._condition.notify_all()
        for waiter in self._waiters:
            waiter.put(self)

    def _finish(self, result: Any, exception: Any) -> None:
        with self._condition:
            if self._state not in (PENDING, RUNNING):
                raise InvalidStateError(f"{self._state}: {self!r}")
            self._result, self._exception = result, exception
            self._announce(FINISHED)
        if self._done_callbacks:
            self._call_back(self._done_callbacks)

    def set_result(self, result: Any) -> None:
        """Finishes it with a result."""
        self._finish(result, None)

    def set_exception(self, exception: Any) -> None:
        """Finishes it with an exception."""
        self._finish(None, exception)

    def _await(self, timeout: float | None) -> None:
        with self._condition:
            if self._state in (PENDING, RUNNING):
                self._condition.wait(timeout)
        if self._state != FINISHED:
            raise CancelledError if self.cancelled() else TimeoutError

    def exception(self, timeout: float | None = None) -> Any:
        """Waits for the exception, which is None if there is a result."""
        self._await(timeout)
        return self._exception

    def result(self, timeout: float | None = None) -> Any:
        """Waits, and returns the result or raises the exception."""
        if self._state != FINISHED:
            self._await(timeout)
        if self._exception is None:
            return self._result
        try:
            raise self._exception
        finally:
            # The traceback holds this frame, which would close a cycle.
            del self


class _Arrivals:
    """The futures of a set as they become done. It holds none that it has given out."""

    def __init__(self, futures: Any, timeout: float | None) -> None:
        self.left, self._countdown = dict.fromkeys(futures), Countdown(timeout)
        self._queue: Any = SimpleQueue()
        for future in self.left:
            with future._condition:
                if future._state in (FINISHED, CANCELLED_AND_NOTIFIED):
                    self._queue.put(future)
                future._waiters.append(self._queue)

    def take(self, waits: bool = True) -> Any:
        """The next one, or None if the time is up."""
        try:
            future = self._queue.get(waits, self._countdown.left())
        except Empty:
            return None
        self._leave(future)
        return future

    def _leave(self, future: Any) -> None:
        del self.left[future]
        with future._condition:
            future._waiters.remove(self._queue)

    def close(self) -> None:
        for future in [*self.left]:
            self._leave(future)


def wait(fs: Any, timeout: float | None = None, return_when: str = ALL_COMPLETED) -> DoneAndNotDoneFutures:
    """Waits for futures, and gives the set of those that are done and the set of the rest."""
    if return_when not in (ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION):
        raise ValueError(f"Invalid return condition: {return_when!r}")
    arrivals, done, is_enough = _Arrivals(fs, timeout), set(), False
    try:
        while arrivals.left and (future := arrivals.take(not is_enough)) is not None:
            done.add(future)
            has_failed = return_when == FIRST_EXCEPTION and future._exception is not None
            is_enough |= has_failed or return_when == FIRST_COMPLETED
        return DoneAndNotDoneFutures(done, set(arrivals.left))
    finally:
        arrivals.close()


def as_completed(fs: Any, timeout: float | None = None) -> Iterator[Any]:
    """Yields each future once it is done."""
    arrivals = _Arrivals(fs, timeout)
    total = len(arrivals.left)
    del fs
    try:
        while arrivals.left:
            # No variable may hold the future while the caller has it.
            yield arrivals.take() or _give_up(len(arrivals.left), total)
    finally:
        arrivals.close()


def _give_up(left: int, total: int) -> Any:
    raise TimeoutError(f"{left} (of {total}) futures unfinished")


def _results(futures: Any, countdown: Any, executor: Any, fn: Any, calls: Iterator[Any]) -> Iterator[Any]:
    try:
        while futures:
            for args in islice(calls, 0 if executor() is None else 1):
                futures.append(executor().submit(fn, *args))
            yield _take_result(futures, countdown)
    finally:
        while futures:
            futures.popleft().cancel()


def _take_result(futures: Any, countdown: Any) -> Any:
    result = futures[0].result(countdown.left())
    futures.popleft()
    return result


class Executor:
    """Makes calls and gives futures for them. A subclass supplies `submit`."""

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Any:
        """A future for a call."""
        raise NotImplementedError

    def map(
        self, fn: Any, *iterables: Any, timeout: Any = None, chunksize: int = 1, buffersize: int | None = None
    ) -> Iterator[Any]:
        """Submits a call for each item, at most `buffersize` ahead, and gives the results in order."""
        if not isinstance(buffersize, int | None):
            raise TypeError("buffersize must be an integer or None")
        if buffersize is not None and buffersize < 1:
            raise ValueError("buffersize must be None or > 0")
        countdown, calls = Countdown(timeout), zip(*iterables, strict=False)
        futures = deque(self.submit(fn, *args) for args in islice(calls, buffersize))
        return _results(futures, countdown, ref(self), fn, calls if buffersize else iter(()))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Gives up whatever the executor holds."""

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown(wait=True)
