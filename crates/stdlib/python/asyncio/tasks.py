"""Tasks, which drive coroutines."""

import atexit
import types
from _contextvars import copy_context
from _weakref import ref
from itertools import count

from .coroutines import iscoroutine
from .events import get_event_loop, get_running_loop
from .exceptions import CancelledError
from .futures import PENDING, Future, failed, isfuture, release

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

_numbers = count(1)
# Weak references to the tasks that are not done, the oldest first.
_unfinished: dict[int, Any] = {}


def current_task(loop: Any = None) -> Any:
    """The task that is running, or None in a plain callback."""
    return (loop or get_running_loop())._current_task


def all_tasks(loop: Any = None) -> set[Any]:
    """The tasks that are not done."""
    return set(tasks_in_order(loop or get_running_loop()))


def tasks_in_order(loop: Any) -> list[Any]:
    return [task for it in [*_unfinished.values()] if (task := it()) is not None and task._loop is loop]


class Task(Future):
    """Runs a coroutine, and is a future for its result."""

    _fut_waiter: Any = None
    _cancel_requests = 0
    _must_cancel = _must_finish = False

    def __init__(
        self, coro: Any, *, loop: Any = None, name: Any = None, context: Any = None, eager_start: Any = False
    ) -> None:
        Future.__init__(self, loop=loop)
        if not iscoroutine(coro):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        self._name = f"Task-{next(_numbers)}" if name is None else str(name)
        self._coro, self._context = coro, copy_context() if context is None else context
        _unfinished[id(self)], self._must_finish = ref(self), True
        if eager_start and self._loop.is_running():
            self._context.run(self._step)
            self._coro = None if self.done() else coro
        else:
            self._loop.call_soon(self._step, context=self._context)

    def get_coro(self) -> Any:
        """The coroutine."""
        return self._coro

    def get_context(self) -> Any:
        """The context that it runs in."""
        return self._context

    def get_name(self) -> str:
        """The task's name."""
        return self._name

    def set_name(self, value: Any) -> None:
        """Renames the task."""
        self._name = str(value)

    def set_result(self, result: Any) -> None:
        raise RuntimeError("Task does not support set_result operation")

    def set_exception(self, exception: Any) -> None:
        raise RuntimeError("Task does not support set_exception operation")

    def cancel(self, msg: Any = None) -> bool:
        """Asks for `CancelledError` to be raised in the coroutine, and says whether it is in time."""
        self._is_unheeded = False
        if self._state is not PENDING:
            return False
        self._cancel_requests += 1
        if self._fut_waiter is None or not self._fut_waiter.cancel(msg=msg):
            self._must_cancel, self._cancel_message = True, msg
        return True

    def cancelling(self) -> int:
        """How many requests to cancel stand."""
        return self._cancel_requests

    def uncancel(self) -> int:
        """Takes back one request, and says how many are left."""
        self._must_cancel &= self._cancel_requests != 1
        self._cancel_requests = max(self._cancel_requests - 1, 0)
        return self._cancel_requests

    def _step(self, error: Any = None) -> None:
        loop = self._loop
        if self._must_cancel:
            error = error if isinstance(error, CancelledError) else self._make_cancelled_error()
        outer, loop._current_task = loop._current_task, self
        self._fut_waiter, self._must_cancel = None, False
        try:
            awaited = self._coro.send(None) if error is None else self._coro.throw(error)
        except StopIteration as end:
            Future.cancel(self, self._cancel_message) if self._must_cancel else Future.set_result(
                self, end.value
            )
        except CancelledError as cancellation:
            self._cancellation = cancellation
            Future.cancel(self)
        except BaseException as failure:
            # This frame would hold the task in a cycle, and so delay the report if nobody asks.
            Future.set_exception(
                self, failure.with_traceback(failure.__traceback__ and failure.__traceback__.tb_next)
            )
            if isinstance(failure, KeyboardInterrupt | SystemExit):
                raise
        else:
            self._suspend(awaited)
        finally:
            loop._current_task = outer
            if self._state is not PENDING:
                del _unfinished[id(self)]
            del self, outer, error

    def _suspend(self, awaited: Any) -> None:
        if awaited is None:
            self._loop.call_soon(self._step, context=self._context)
            return
        is_blocking = getattr(awaited, "_asyncio_future_blocking", None)
        if is_blocking is None:
            fault = f"Task got bad yield: {awaited!r}"
        elif awaited.get_loop() is not self._loop:
            fault = f"Task {self!r} got Future {awaited!r} attached to a different loop"
        elif not is_blocking:
            fault = f"yield was used instead of yield from in task {self!r} with {awaited!r}"
        elif awaited is self:
            fault = f"Task cannot await on itself: {self!r}"
        else:
            awaited._asyncio_future_blocking, self._fut_waiter = False, awaited
            awaited.add_done_callback(self.task_wakeup, context=self._context)
            if self._must_cancel and awaited.cancel(msg=self._cancel_message):
                self._must_cancel = False
            return
        self._loop.call_soon(self._step, RuntimeError(fault), context=self._context)

    def task_wakeup(self, awaited: Any) -> None:
        """Resumes the coroutine, now that what it awaited is done."""
        try:
            error = awaited.exception()
        except CancelledError as cancellation:
            error = cancellation
        else:
            error = error and error.with_traceback(getattr(awaited, "_traceback", error.__traceback__))
        self._step(error)
        del self, awaited, error

    def get_stack(self, *, limit: Any = None) -> list[Any]:
        """The coroutine's frame, or the frames that its exception passed through."""
        if frame := getattr(self._coro, "cr_frame", None):
            return [frame][:limit]
        from traceback import walk_tb

        return [frame for frame, _ in walk_tb(self._exception and self._traceback)][:limit]

    def print_stack(self, *, limit: Any = None, file: Any = None) -> None:
        """Prints those frames."""
        import traceback

        frames, error = self.get_stack(limit=limit), self._exception
        heading = f"{'Traceback' if error else 'Stack'} for {self!r} (most recent call last):"
        lines = traceback.StackSummary.extract((it, it.f_lineno) for it in frames).format()
        lines += traceback.format_exception_only(error) if error else []
        print(heading if frames else f"No stack for {self!r}", "".join(lines), sep="\n", end="", file=file)

    def _details(self) -> list[str]:
        state, *rest = super()._details()
        own = ["cancelling" if self._cancel_requests and not self.done() else state, f"name={self._name!r}"]
        if self._coro is not None:
            text = f"{getattr(self._coro, '__qualname__', type(self._coro).__name__)}()"
            if code := getattr(self._coro, "cr_code", None):
                frame = self._coro.cr_frame
                text += f" {'running' if frame else 'done, defined'} at {code.co_filename}:"
                text += str(frame.f_lineno if frame else code.co_firstlineno)
            own.append(f"coro=<{text}>")
        return own + [f"wait_for={self._fut_waiter!r}"] * (self._fut_waiter is not None) + rest

    def __del__(self) -> None:
        _unfinished.pop(id(self), None)
        if self._must_finish and self._state is PENDING and not _was_halted(self._loop):
            self._must_finish = False
            self._loop.call_exception_handler(
                {"task": self, "message": "Task was destroyed but it is pending!"}
            )
        Future.__del__(self)


def _was_halted(loop: Any) -> bool:
    """Whether a limit ended the loop's last run, which left its tasks no chance to finish."""
    return getattr(loop, "_thread_id", None) is not None and not loop.is_running()


@atexit.register
def _report_leftovers() -> None:
    """What was never finished or heeded is reported while `logging` can still be imported."""
    for reference in [*_unfinished.values(), *failed.values()]:
        if (future := reference()) is not None:
            future.__del__()


def create_task(coro: Any, **kwargs: Any) -> Any:
    """Starts a task on the running loop."""
    return get_running_loop().create_task(coro, **kwargs)


def create_eager_task_factory(custom_task_constructor: Any) -> Any:
    """A task factory whose tasks run up to their first wait at once."""

    def factory(loop: Any, coro: Any, *, eager_start: Any = None, **kwargs: Any) -> Any:
        return custom_task_constructor(coro, loop=loop, eager_start=eager_start is not False, **kwargs)

    return factory


eager_task_factory = create_eager_task_factory(Task)


async def _wrap_awaitable(awaitable: Any) -> Any:
    return await awaitable


def ensure_future(coro_or_future: Any, *, loop: Any = None) -> Any:
    """A future as it is, or a task for any other awaitable."""
    if isfuture(subject := coro_or_future):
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
