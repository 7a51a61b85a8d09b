"""Running coroutines from ordinary code."""

from _asyncio import _get_running_loop
from _contextvars import copy_context

from ._waiting import gather
from .coroutines import iscoroutine
from .events import new_event_loop, set_event_loop
from .exceptions import CancelledError
from .tasks import _wrap_awaitable, tasks_in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Runner", "run"]

_SIGINT = 2
_EXECUTOR_PATIENCE = 300

# `signal` itself is slower to import.
_signal: Any
try:
    import _signal  # type: ignore[import-not-found, no-redef]
except ImportError:
    _signal = None


class _Interruption:
    """Has the first Ctrl-C cancel a task, so that it can tidy up, unless the program handles that itself."""

    has_come = False

    def __init__(self, task: Any) -> None:
        self._task = task
        self._replace(_Interruption, self)

    def uninstall(self) -> None:
        self._replace(self, _Interruption)

    def _replace(self, old: Any, new: Any) -> None:
        # The class stands for the default handler.
        if _signal and _signal.get_handler(_SIGINT, _Interruption) is old:
            try:
                _signal.set_handler(_SIGINT, new, _Interruption)
            except ValueError:
                # This is not the main thread.
                return

    def __call__(self, *details: object) -> None:
        if self.has_come or self._task.done():
            raise KeyboardInterrupt
        self.has_come = True
        self._task.cancel()
        self._task.get_loop().call_soon_threadsafe(int)


class Runner:
    """A loop and a context in which several coroutines can be run, one after another."""

    _loop: Any = None
    _is_closed = False

    def __init__(self, *, debug: Any = None, loop_factory: Any = None) -> None:
        self._debug, self._loop_factory = debug, loop_factory

    def __enter__(self) -> Any:
        self.get_loop()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def get_loop(self) -> Any:
        """The loop, which is made when it is first needed."""
        if self._is_closed:
            raise RuntimeError("Runner is closed")
        if self._loop is None:
            self._loop, self._context = (self._loop_factory or new_event_loop)(), copy_context()
            if not self._loop_factory:
                set_event_loop(self._loop)
            if self._debug is not None:
                self._loop.set_debug(self._debug)
        return self._loop

    def run(self, coro: Any, *, context: Any = None) -> Any:
        """Runs an awaitable to its end, and returns its result."""
        if _get_running_loop():
            raise RuntimeError("Runner.run() cannot be called from a running event loop")
        loop = self.get_loop()
        if not iscoroutine(coro):
            if not hasattr(coro, "__await__"):
                raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
            coro = _wrap_awaitable(coro)
        task = loop.create_task(coro, context=self._context if context is None else context)
        interruption = _Interruption(task)
        try:
            return loop.run_until_complete(task)
        except CancelledError:
            if interruption.has_come and not task.uncancel():
                raise KeyboardInterrupt from None
            raise
        finally:
            interruption.uninstall()
            task._log_traceback = False

    def close(self) -> None:
        """Cancels the tasks that are left, closes asynchronous generators, and closes the loop."""
        if (loop := self._loop) is None:
            return
        try:
            if left := [task for task in tasks_in_order(loop) if task.cancel()]:
                loop.run_until_complete(gather(*left, return_exceptions=True))
            for task in left:
                if not task.cancelled() and task.exception() is not None:
                    message = "unhandled exception during asyncio.run() shutdown"
                    loop.call_exception_handler(
                        {"message": message, "exception": task.exception(), "task": task}
                    )
            loop.run_until_complete(loop.shutdown_asyncgens())
            loop.run_until_complete(loop.shutdown_default_executor(_EXECUTOR_PATIENCE))
        finally:
            self._loop, self._is_closed = None, True
            if not self._loop_factory:
                set_event_loop(None)
            loop.close()


def run(main: Any, *, debug: Any = None, loop_factory: Any = None) -> Any:
    """Runs an awaitable on a loop of its own, and returns its result."""
    if _get_running_loop():
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    with Runner(debug=debug, loop_factory=loop_factory) as runner:
        return runner.run(main)
