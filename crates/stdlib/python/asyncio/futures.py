"""Results that are yet to come."""

from _asyncio import Future

from .events import get_event_loop
from .exceptions import CancelledError, InvalidStateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Future", "isfuture", "wrap_future"]


def isfuture(obj: Any) -> bool:
    """Whether an object is a future, or declares that it acts as one."""
    return hasattr(type(obj), "_asyncio_future_blocking") and obj._asyncio_future_blocking is not None


def release(future: Any, result: Any = None) -> None:
    """Gives a future its result, unless it is already done."""
    if not future.done():
        future.set_result(result)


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
