"""What futures and tasks say about themselves. `_asyncio` calls these."""

from _asyncio import Task

from .events import describe_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _task_details(task: Any) -> list[str]:
    details = [f"name={Task.get_name(task)!r}"]
    if (coro := task._coro) is not None:
        text = f"{getattr(coro, '__qualname__', type(coro).__name__)}()"
        if code := getattr(coro, "cr_code", None):
            frame = coro.cr_frame
            text += f" {'running' if frame else 'done, defined'} at {code.co_filename}:"
            text += str(frame.f_lineno if frame else code.co_firstlineno)
        details.append(f"coro=<{text}>")
    if task._fut_waiter is not None:
        details.append(f"wait_for={task._fut_waiter!r}")
    return details


def describe(future: Any) -> str:
    import reprlib

    state, details = future._state.lower(), []
    if isinstance(future, Task):
        state = "cancelling" if future.cancelling() and not future.done() else state
        details += _task_details(future)
    if future._exception is not None:
        details.append(f"exception={future._exception!r}")
    elif state == "finished":
        details.append(f"result={reprlib.repr(future._result)}")
    if calls := [describe_call(callback) for callback, _ in future._callbacks]:
        calls[1:-1] = [f"<{len(calls) - 2} more>"] * (len(calls) > 2)
        details.append(f"cb=[{', '.join(calls)}]")
    return f"<{' '.join([type(future).__name__, state, *details])}>"


def get_stack(task: Any, *, limit: Any = None) -> list[Any]:
    if frame := getattr(task._coro, "cr_frame", None):
        return [frame][:limit]
    from traceback import walk_tb

    return [frame for frame, _ in walk_tb(task._exception_traceback)][:limit]


def print_stack(task: Any, *, limit: Any = None, file: Any = None) -> None:
    import traceback

    frames, error = task.get_stack(limit=limit), task._exception
    heading = f"{'Traceback' if error else 'Stack'} for {task!r} (most recent call last):"
    lines = traceback.StackSummary.extract((it, it.f_lineno) for it in frames).format()
    lines += traceback.format_exception_only(error) if error else []
    print(heading if frames else f"No stack for {task!r}", "".join(lines), sep="\n", end="", file=file)
