"""Results that are yet to come."""

from _contextvars import copy_context
from _weakref import ref
from sys import _repr_key  # type: ignore[attr-defined]

from .events import describe_call, get_event_loop
from .exceptions import CancelledError, InvalidStateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Future", "isfuture", "wrap_future"]

PENDING, CANCELLED, FINISHED = "PENDING", "CANCELLED", "FINISHED"


# Weak references to the futures that hold an exception.
failed: dict[int, Any] = {}


def isfuture(obj: Any) -> bool:
    """Whether an object is a future, or declares that it acts as one."""
    return hasattr(type(obj), "_asyncio_future_blocking") and obj._asyncio_future_blocking is not None


def release(future: Any, result: Any = None) -> None:
    """Gives a future its result, unless it is already done."""
    if not future.done():
        future.set_result(result)


class Future:
    """A result or an exception that can be awaited."""

    __class_getitem__: Any = classmethod(type(list[int]))
    _state = PENDING
    # True on the way from `__await__` to the task, which tells that from a plain `yield`.
    _asyncio_future_blocking = False
    # Whether it holds an exception that nobody has asked for.
    _is_unheeded = False
    _result: Any = None
    _exception: Any = None
    _cancel_message: Any = None
    _cancellation: Any = None

    def __init__(self, *, loop: Any = None) -> None:
        self._loop = get_event_loop() if loop is None else loop
        self._callbacks: list[Any] = []

    def get_loop(self) -> Any:
        """The loop that it belongs to."""
        return self._loop

    def done(self) -> bool:
        """Whether it has a result or an exception, or was cancelled."""
        return self._state is not PENDING

    def cancelled(self) -> bool:
        """Whether it was cancelled."""
        return self._state is CANCELLED

    def _make_cancelled_error(self) -> Any:
        error, self._cancellation = self._cancellation, None
        return error or (
            CancelledError() if self._cancel_message is None else CancelledError(self._cancel_message)
        )

    def result(self) -> Any:
        """Returns the result, or raises the exception."""
        if self._state is not FINISHED:
            raise (
                self._make_cancelled_error() if self.cancelled() else InvalidStateError("Result is not set.")
            )
        if self._exception is not None:
            self._is_unheeded = False
            raise self._exception.with_traceback(self._traceback)
        return self._result

    def exception(self) -> Any:
        """The exception, or None if there is a result."""
        if self._state is not FINISHED:
            raise (
                self._make_cancelled_error()
                if self.cancelled()
                else InvalidStateError("Exception is not set.")
            )
        self._is_unheeded = False
        return self._exception

    def _settle(self, state: str) -> None:
        if self._state is not PENDING:
            raise InvalidStateError("invalid state")
        self._state, callbacks, self._callbacks = state, self._callbacks, []
        for callback, context in callbacks:
            self._loop.call_soon(callback, self, context=context)

    def set_result(self, result: Any) -> None:
        """Finishes it with a result."""
        self._settle(FINISHED)
        self._result = result

    def set_exception(self, exception: Any) -> None:
        """Finishes it with an exception."""
        exception = exception() if isinstance(exception, type) else exception
        if not isinstance(exception, BaseException):
            raise TypeError("invalid exception object")
        if isinstance(cause := exception, StopIteration):
            exception = RuntimeError(
                "StopIteration interacts badly with generators and cannot be raised into a Future"
            )
            exception.__cause__ = exception.__context__ = cause
        self._settle(FINISHED)
        self._exception, self._traceback, self._is_unheeded = exception, exception.__traceback__, True
        failed[id(self)] = ref(self)

    def cancel(self, msg: Any = None) -> bool:
        """Cancels it unless it is done, and says whether it did."""
        self._is_unheeded = False
        if self._state is not PENDING:
            return False
        self._cancel_message = msg
        self._settle(CANCELLED)
        return True

    def add_done_callback(self, fn: Any, *, context: Any = None) -> None:
        """Has the loop call a function with the future once that is done."""
        if self._state is PENDING:
            self._callbacks.append((fn, copy_context() if context is None else context))
        else:
            self._loop.call_soon(fn, self, context=context)

    def remove_done_callback(self, fn: Any) -> int:
        """Removes a callback, and says how often it was there."""
        before, self._callbacks = self._callbacks, [it for it in self._callbacks if it[0] != fn]
        return len(before) - len(self._callbacks)

    def __await__(self) -> Any:
        if self._state is PENDING:
            self._asyncio_future_blocking = True
            yield self
            if self._state is PENDING:
                raise RuntimeError("await wasn't used with future")
        return self.result()

    __iter__ = __await__

    def __del__(self) -> None:
        failed.pop(id(self), None)
        if self._is_unheeded:
            self._is_unheeded = False
            message = f"{type(self).__name__} exception was never retrieved"
            self._loop.call_exception_handler(
                {"message": message, "exception": self._exception, "future": self}
            )

    def _details(self) -> list[str]:
        import reprlib

        details = [self._state.lower()]
        if self._exception is not None:
            details.append(f"exception={self._exception!r}")
        elif self._state is FINISHED:
            details.append(f"result={reprlib.repr(self._result)}")
        if calls := [describe_call(callback) for callback, _ in self._callbacks]:
            calls[1:-1] = [f"<{len(calls) - 2} more>"] * (len(calls) > 2)
            details.append(f"cb=[{', '.join(calls)}]")
        return details

    def __repr__(self) -> str:
        if (key := _repr_key(self)) in _being_shown:
            return "..."
        _being_shown.add(key)
        try:
            return f"<{type(self).__name__} {' '.join(self._details())}>"
        finally:
            _being_shown.remove(key)


_being_shown: set[object] = set()


def copy_outcome(source: Any, target: Any) -> None:
    """Gives one future the outcome of another. One of the two is from `concurrent.futures`."""
    if source.cancelled():
        target.cancel()
    if target.cancelled() if isfuture(target) else not target.set_running_or_notify_cancel():
        return
    if (error := source.exception()) is None:
        target.set_result(source.result())
        return
    from concurrent import futures

    counterparts: Any = {futures.CancelledError: CancelledError, futures.InvalidStateError: InvalidStateError}
    if counterpart := counterparts.get(type(error)):
        error = counterpart(*error.args).with_traceback(error.__traceback__)
    target.set_exception(error)


def call_if_open(loop: Any, callback: Any, *args: Any) -> None:
    """`call_soon_threadsafe`, unless the loop is closed, so that nothing can be waiting for the call."""
    if not loop.is_closed():
        loop.call_soon_threadsafe(callback, *args)


def wrap_future(future: Any, *, loop: Any = None) -> Any:
    """A future that follows one of `concurrent.futures`, and cancels it if it is cancelled itself."""
    if isfuture(future):
        return future
    loop = loop or get_event_loop()
    follower = loop.create_future()
    follower.add_done_callback(lambda done: done.cancelled() and future.cancel())
    future.add_done_callback(lambda done: call_if_open(loop, copy_outcome, done, follower))
    return follower
