"""Going between tasks and threads."""

from _contextvars import copy_context

from .coroutines import iscoroutine
from .events import get_running_loop
from .futures import call_if_open, copy_outcome
from .tasks import ensure_future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["run_coroutine_threadsafe", "to_thread"]


async def to_thread(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Calls a function in another thread, with a copy of the current context."""
    context = copy_context()
    return await get_running_loop().run_in_executor(None, lambda: context.run(func, *args, **kwargs))


def run_coroutine_threadsafe(coro: Any, loop: Any) -> Any:
    """Starts a task on another thread's loop, and gives a `concurrent.futures.Future` for it."""
    from concurrent.futures import Future

    if not iscoroutine(coro):
        raise TypeError("A coroutine object is required")
    future: Any = Future()

    def start() -> None:
        try:
            task = ensure_future(coro, loop=loop)
        except Exception as error:
            if future.set_running_or_notify_cancel():
                future.set_exception(error)
            raise
        task.add_done_callback(lambda done: copy_outcome(done, future))
        future.add_done_callback(lambda done: call_if_open(loop, task.cancel) if done.cancelled() else None)

    loop.call_soon_threadsafe(start)
    return future
