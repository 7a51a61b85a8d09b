"""Groups of tasks that succeed or fail together."""

from .exceptions import CancelledError
from .futures import release
from .tasks import current_task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["TaskGroup"]


class TaskGroup:
    """An `async with` block that waits for its tasks. One failure cancels the rest and the block."""

    _host: Any = None
    _alarm: Any = None
    _is_leaving = _is_aborting = _has_cancelled_host = False

    def __init__(self) -> None:
        self._tasks: dict[Any, None] = {}
        self._errors: list[BaseException] = []

    def __repr__(self) -> str:
        parts = [f"{name}={len(it)}" for name, it in (("tasks", self._tasks), ("errors", self._errors)) if it]
        parts += ["cancelling" if self._is_aborting else "entered"] * (self._host is not None)
        return f"<{' '.join(['TaskGroup', *parts])}>"

    async def __aenter__(self) -> Any:
        if self._host is not None:
            raise RuntimeError(f"TaskGroup {self!r} has already been entered")
        if (host := current_task()) is None:
            raise RuntimeError(f"TaskGroup {self!r} cannot determine the parent task")
        self._host = host
        return self

    def create_task(self, coro: Any, **kwargs: Any) -> Any:
        """Starts a task in the group."""
        if self._host is None:
            self._refuse(coro, "has not been entered")
        if self._is_leaving and not self._tasks:
            self._refuse(coro, "is finished")
        if self._is_aborting:
            self._refuse(coro, "is shutting down")
        loop = self._host.get_loop()
        task = loop.create_task(coro, **kwargs) if kwargs else loop.create_task(coro)
        self._tasks[task] = None
        task.add_done_callback(self._notice)
        return task

    def _refuse(self, coro: Any, obstacle: str) -> None:
        coro.close()
        raise RuntimeError(f"TaskGroup {self!r} {obstacle}")

    def _abort(self) -> bool:
        """Cancels the tasks, and says whether this was the first time."""
        was_aborting, self._is_aborting = self._is_aborting, True
        for task in () if was_aborting else self._tasks:
            if not task.done():
                task.cancel()
        return not was_aborting

    def _notice(self, task: Any) -> None:
        del self._tasks[task]
        if self._alarm is not None and not self._tasks:
            release(self._alarm)
        if not task.cancelled() and (error := task.exception()) is not None:
            self._errors.append(error)
            if self._host.done():
                message = (
                    f"Task {task!r} has errored out but its parent task {self._host} is already completed"
                )
                task.get_loop().call_exception_handler({"message": message, "exception": error, "task": task})
            elif self._abort():
                self._has_cancelled_host = True
                self._host.cancel()

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: object
    ) -> None:
        self._is_leaving, host = True, self._host
        cancellation = error if isinstance(error, CancelledError) else None
        if error is not None:
            self._abort()
        while self._tasks:
            self._alarm = host.get_loop().create_future()
            try:
                await self._alarm
            except CancelledError as interruption:
                cancellation = interruption if self._abort() else cancellation
        errors, self._errors = self._errors, []
        if error is not None and not isinstance(error, CancelledError):
            errors.append(error)
        for failure in errors:
            if isinstance(failure, SystemExit | KeyboardInterrupt):
                raise failure
        if self._has_cancelled_host and not host.uncancel():
            cancellation = None
        if errors:
            if host.cancelling():
                # The errors take the place of a cancellation from outside, which must come again.
                host.uncancel()
                host.cancel()
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", errors) from None
        if cancellation is not None:
            raise cancellation
