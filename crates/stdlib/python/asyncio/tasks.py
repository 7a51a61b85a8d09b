"""Tasks, which drive coroutines."""

import atexit
import types
from _asyncio import Task, _unsettled, current_task, get_running_loop

from .coroutines import iscoroutine
from .events import get_event_loop
from .futures import isfuture, release

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Task",
    "all_tasks",
    "create_eager_task_factory",
    "create_task",
    "current_task",
    "eager_task_factory",
]
__all__ += ["ensure_future", "sleep"]


def all_tasks(loop: Any = None) -> set[Any]:
    """The tasks that are not done."""
    return set(tasks_in_order(loop or get_running_loop()))


def tasks_in_order(loop: Any) -> list[Any]:
    return [it for it in _unsettled() if it._loop is loop and not it.done()]


def _was_halted(loop: Any) -> bool:
    """Whether a limit ended the loop's last run, which left its tasks no chance to finish."""
    return getattr(loop, "_thread_id", None) is not None and not loop.is_running()


def _report_leftover(future: Any) -> None:
    """`__del__` calls this for a task that is still pending, or for an exception that nobody asked for."""
    if future.done():
        message = f"{type(future).__name__} exception was never retrieved"
        future._loop.call_exception_handler(
            {"message": message, "exception": future._exception, "future": future}
        )
    elif not _was_halted(future._loop):
        future._loop.call_exception_handler(
            {"task": future, "message": "Task was destroyed but it is pending!"}
        )


@atexit.register
def _report_leftovers() -> None:
    """What was never finished or heeded is reported while `logging` can still be imported."""
    for future in sorted(_unsettled(), key=Task.done):
        future.__del__()


def create_task(coro: Any, **kwargs: Any) -> Any:
    """Starts a task on the running loop."""
    loop = get_running_loop()
    return loop.create_task(coro, **kwargs) if kwargs else loop.create_task(coro)


def create_eager_task_factory(custom_task_constructor: Any) -> Any:
    """A task factory whose tasks run up to their first wait at once."""

    def factory(loop: Any, coro: Any, *, eager_start: Any = None, **kwargs: Any) -> Any:
        if kwargs:
            return custom_task_constructor(coro, loop=loop, eager_start=eager_start is not False, **kwargs)
        return custom_task_constructor(coro, loop=loop, eager_start=eager_start is not False)

    return factory


eager_task_factory = create_eager_task_factory(Task)


async def _wrap_awaitable(awaitable: Any) -> Any:
    return await awaitable


def ensure_future(coro_or_future: Any, *, loop: Any = None) -> Any:
    """A future as it is, or a task for any other awaitable."""
    if type(subject := coro_or_future) is types.CoroutineType:
        return (loop or get_event_loop()).create_task(subject)
    if isfuture(subject):
        if loop not in (None, subject.get_loop()):
            raise ValueError(
                "The future belongs to a different loop than the one specified as the loop argument"
            )
        return subject
    if not iscoroutine(subject):
        from inspect import isawaitable

        if not isawaitable(subject):
            raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
        subject = _wrap_awaitable(subject)
    return (loop or get_event_loop()).create_task(subject)


@types.coroutine
def _pass_turn() -> Any:
    yield


async def sleep(delay: float, result: Any = None) -> Any:
    """Lets other tasks run for some seconds."""
    if delay <= 0:
        await _pass_turn()
        return result
    if not delay > 0:
        raise ValueError("Invalid delay: NaN (not a number)")
    loop = get_running_loop()
    timer = loop.call_later(delay, release, alarm := loop.create_future(), result)
    try:
        return await alarm
    finally:
        timer.cancel()
