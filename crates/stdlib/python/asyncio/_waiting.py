"""Ways to wait for futures."""

from .coroutines import iscoroutine
from .events import get_event_loop, get_running_loop
from .exceptions import CancelledError
from .futures import Future, isfuture, release
from .tasks import ensure_future
from .timeouts import timeout as time_limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION", "as_completed", "gather", "shield", "wait"]
__all__ += ["wait_for"]

ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION = "ALL_COMPLETED", "FIRST_COMPLETED", "FIRST_EXCEPTION"


def _check_is_collection(futures: Any, wanted: str) -> None:
    if isfuture(futures) or iscoroutine(futures):
        raise TypeError(f"expect {wanted} of futures, not {type(futures).__name__}")


class _GatheringFuture(Future):
    _is_abandoned = False

    def __init__(self, children: list[Any], keeps_errors: bool) -> None:
        super().__init__(loop=children[0].get_loop())
        self._children, self._keeps_errors, distinct = children, keeps_errors, dict.fromkeys(children)
        self._left, collect = len(distinct), self._collect
        for child in distinct:
            collect(child) if child.done() else child.add_done_callback(collect)

    def cancel(self, msg: Any = None) -> bool:
        accepted = not self.done() and any([child.cancel(msg=msg) for child in self._children])  # noqa: C419
        if accepted:
            self._is_abandoned, self._cancel_message = True, msg
        return accepted

    def _collect(self, child: Any) -> None:
        self._left -= 1
        error = child._make_cancelled_error() if child.cancelled() else child.exception()
        if error is None and self._left or self.done():
            return
        if error is not None and not self._keeps_errors:
            self.set_exception(error)
        elif self._is_abandoned and not self._left:
            self.set_exception(self._make_cancelled_error())
        elif not self._left:
            self.set_result([_outcome(it) for it in self._children])


def _outcome(future: Any) -> Any:
    if future.cancelled():
        return CancelledError("" if future._cancel_message is None else future._cancel_message)
    return future.result() if future.exception() is None else future.exception()


def gather(*coros_or_futures: Any, return_exceptions: bool = False) -> Any:
    """A future for the list of several results."""
    loop, started = None, {}
    for awaitable in coros_or_futures:
        if awaitable not in started:
            future = started[awaitable] = ensure_future(awaitable, loop=loop)
            loop = future.get_loop()
            if future is not awaitable:
                future._log_destroy_pending = False
    if started:
        return _GatheringFuture([started[it] for it in coros_or_futures], return_exceptions)
    release(nothing := get_event_loop().create_future(), [])
    return nothing


async def wait(fs: Any, *, timeout: Any = None, return_when: str = ALL_COMPLETED) -> Any:
    """Waits for futures, and gives the set of those that are done and the set of the rest."""
    _check_is_collection(fs, "a list")
    if not (futures := dict.fromkeys(fs)):
        raise ValueError("Set of Tasks/Futures is empty.")
    if return_when not in (ALL_COMPLETED, FIRST_COMPLETED, FIRST_EXCEPTION):
        raise ValueError(f"Invalid return_when value: {return_when}")
    if any(map(iscoroutine, futures)):
        raise TypeError("Passing coroutines is forbidden, use tasks explicitly.")
    loop, left = get_running_loop(), set(futures)
    alarm = loop.create_future()
    timer = None if timeout is None else loop.call_later(timeout, release, alarm)

    def notice(future: Any) -> None:
        left.remove(future)
        has_failed = (
            return_when == FIRST_EXCEPTION and not future.cancelled() and future.exception() is not None
        )
        if has_failed or not left or return_when == FIRST_COMPLETED:
            release(alarm)

    for future in futures:
        future.add_done_callback(notice)
    try:
        await alarm
    finally:
        if timer:
            timer.cancel()
        for future in left:
            future.remove_done_callback(notice)
    done = {future for future in futures if future.done()}
    return done, futures.keys() - done


async def wait_for(fut: Any, timeout: Any) -> Any:
    """The result of an awaitable. If that takes too long, cancels it and raises `TimeoutError`."""
    if timeout is None or timeout > 0:
        async with time_limit(timeout):
            return await fut
    if not (future := ensure_future(fut)).cancel():
        return future.result()
    await wait([future])
    try:
        return future.result()
    except CancelledError as cancellation:
        raise TimeoutError from cancellation


class as_completed:
    """Futures in the order in which they finish. A plain `for` gives awaitables for their results."""

    def __init__(self, fs: Any, *, timeout: Any = None) -> None:
        from .queues import Queue

        _check_is_collection(fs, "an iterable")
        loop, self._finished = get_event_loop(), Queue()
        self._pending = dict.fromkeys(ensure_future(it, loop=loop) for it in dict.fromkeys(fs))
        self._left = len(self._pending)
        for future in self._pending:
            future.add_done_callback(self._notice)
        self._timer = loop.call_later(timeout, self._give_up) if self._left and timeout is not None else None

    def _notice(self, future: Any) -> None:
        if future in self._pending:
            del self._pending[future]
            self._finished.put_nowait(future)
            if self._timer and not self._pending:
                self._timer.cancel()

    def _give_up(self) -> None:
        while self._pending:
            self._pending.popitem()[0].remove_done_callback(self._notice)
            self._finished.put_nowait(None)

    async def _take(self, wants_result: bool) -> Any:
        if (future := await self._finished.get()) is None:
            raise TimeoutError
        return future.result() if wants_result else future

    def __iter__(self) -> Any:
        return self

    __aiter__ = __iter__

    def __next__(self) -> Any:
        if not self._left:
            raise StopIteration
        self._left -= 1
        return self._take(True)

    async def __anext__(self) -> Any:
        if not self._left:
            raise StopAsyncIteration
        self._left -= 1
        return await self._take(False)


def shield(arg: Any) -> Any:
    """A future for the same result, whose cancellation leaves the awaitable running."""
    if (inner := ensure_future(arg)).done():
        return inner
    outer = inner.get_loop().create_future()

    def relay(_: Any) -> None:
        if inner.cancelled():
            outer.cancel()
        elif (error := inner.exception()) is None:
            release(outer, inner.result())
        elif not outer.cancelled():
            outer.set_exception(error)
        else:
            message = f"{type(error).__name__} exception in shielded future"
            inner.get_loop().call_exception_handler({"message": message, "exception": error, "future": inner})

    inner.add_done_callback(relay)
    return outer
