"""What a task is running, and which tasks are waiting for it."""

import sys
from collections import namedtuple

from .futures import isfuture
from .tasks import current_task, tasks_in_order

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class FrameCallGraphEntry(namedtuple("FrameCallGraphEntry", "frame")):
    """One call."""


class FutureCallGraph(namedtuple("FutureCallGraph", "future call_stack awaited_by")):
    """A future, its calls from the innermost outwards, and the same for each task that awaits it."""


def _suspended_frames(future: Any) -> list[Any]:
    frames, link = [], future.get_coro() if hasattr(future, "get_coro") else None
    while frame := getattr(link, "cr_frame", None) or getattr(link, "ag_frame", None):
        frames.append(frame)
        link = getattr(link, "cr_await", None) or getattr(link, "ag_await", None)
    return frames[::-1]


def _is_awaiting(waited: Any, future: Any) -> bool:
    """Whether `waited` is the future, or gathers it."""
    return waited is future or any(_is_awaiting(it, future) for it in getattr(waited, "_children", ()))


def _graph(future: Any, frames: list[Any], limit: int | None) -> FutureCallGraph:
    # A task group's callback knows the task that the group is in.
    hosts = [getattr(getattr(it[0], "__self__", None), "_host", None) for it in future._callbacks]
    tasks = tasks_in_order(future.get_loop())
    waiting = [it for it in tasks if it in hosts or _is_awaiting(it._fut_waiter, future)]
    kept = frames[limit:] if limit and limit < 0 else frames[:limit]
    above = tuple(_graph(it, _suspended_frames(it), limit) for it in waiting)
    return FutureCallGraph(future, tuple(map(FrameCallGraphEntry, kept)), above)


def capture_call_graph(future: Any = None, /, *, depth: int = 1, limit: int | None = None) -> Any:
    """The graph of a future, or of the current task if there is one. `depth` of its frames are left out."""
    if future is not None and not isfuture(future):
        raise TypeError(f"{future!r} object does not appear to be compatible with asyncio.Future")
    running = current_task(future and future.get_loop())
    if future not in (None, running):
        return _graph(future, _suspended_frames(future), limit)
    if running is None:
        return None
    frames, outermost = [sys._getframe(depth)], getattr(running.get_coro(), "cr_frame", None)
    while frames[-1] is not outermost and (caller := frames[-1].f_back):
        frames.append(caller)
    return _graph(running, frames, limit)


def _lines(graph: FutureCallGraph, indent: str) -> Iterator[str]:
    name = f"name={graph.future.get_name()!r}, " if hasattr(graph.future, "get_name") else ""
    yield f"{indent}* {'Task' if name else 'Future'}({name}id={id(graph.future):#x})"
    if graph.call_stack:
        yield f"{indent}  + Call stack:"
    for entry in graph.call_stack:
        code = entry.frame.f_code
        kinds = {0x20: "generator ", 0x80: "async ", 0x200: "async generator "}
        kind = "".join(word for flag, word in kinds.items() if code.co_flags & flag)
        place = f"File {code.co_filename!r}, line {entry.frame.f_lineno}"
        yield f"{indent}  |   {place}, in {kind}{code.co_qualname}()"
    if graph.awaited_by:
        yield f"{indent}  + Awaited by:"
    for above in graph.awaited_by:
        yield from _lines(above, indent + "    ")


def format_call_graph(future: Any = None, /, *, depth: int = 1, limit: int | None = None) -> str:
    """That graph as text."""
    graph = capture_call_graph(future, depth=depth + 1, limit=limit)
    return "" if graph is None else "\n".join(_lines(graph, ""))


def print_call_graph(
    future: Any = None, /, *, file: Any = None, depth: int = 1, limit: int | None = None
) -> None:
    """Prints that graph."""
    print(format_call_graph(future, depth=depth + 1, limit=limit), file=file)
