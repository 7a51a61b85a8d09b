"""Stacks and exceptions as text, in the form in which the interpreter prints them."""

import sys

from ._exception import TracebackException
from ._stack import FrameSummary, StackSummary, summarize_traceback, walk_tb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "FrameSummary",
    "StackSummary",
    "TracebackException",
    "clear_frames",
    "extract_stack",
    "extract_tb",
]
__all__ += ["format_exc", "format_exception", "format_exception_only", "format_list", "format_stack"]
__all__ += [
    "format_tb",
    "print_exc",
    "print_exception",
    "print_last",
    "print_list",
    "print_stack",
    "print_tb",
]
__all__ += ["walk_stack", "walk_tb"]

FrameSummary.__module__ = StackSummary.__module__ = TracebackException.__module__ = __name__
_ABSENT: Any = object()
# stack_data, and so IPython, reads these.
_cause_message = "\nThe above exception was the direct cause of the following exception:\n\n"
_context_message = "\nDuring handling of the above exception, another exception occurred:\n\n"


def _emit(pieces: Any, file: Any) -> None:
    print("".join(pieces), end="", file=sys.stderr if file is None else file)


def walk_stack(f: Any) -> Any:
    """Each frame and its line number, from `f` or the caller outwards."""

    def outwards(frame: Any) -> Any:
        while frame is not None:
            yield frame, frame.f_lineno
            frame = frame.f_back

    return outwards(f or sys._getframe(1))


def extract_stack(f: Any = None, limit: int | None = None) -> StackSummary:
    """A summary of the calls that led to a frame, the oldest first."""
    return StackSummary(reversed(StackSummary.extract(walk_stack(f or sys._getframe(1)), limit=limit)))


def format_stack(f: Any = None, limit: int | None = None) -> list[str]:
    """The calls that led to a frame, as a string for each."""
    return extract_stack(f or sys._getframe(1), limit).format()


def print_stack(f: Any = None, limit: int | None = None, file: Any = None) -> None:
    """Prints the calls that led to a frame."""
    _emit(format_stack(f or sys._getframe(1), limit), file)


def extract_tb(tb: Any, limit: int | None = None) -> Any:
    """A summary of a traceback. A negative limit keeps its last entries."""
    return summarize_traceback(tb, limit)


def format_tb(tb: Any, limit: int | None = None) -> Any:
    """A traceback, as a string for each entry."""
    return extract_tb(tb, limit).format()


def print_tb(tb: Any, limit: int | None = None, file: Any = None) -> None:
    """Prints a traceback."""
    _emit(format_tb(tb, limit), file)


def format_list(extracted_list: Any) -> list[str]:
    """A string for each frame summary, or tuple that stands for one."""
    return StackSummary.from_list(extracted_list).format()


def print_list(extracted_list: Any, file: Any = None) -> None:
    """Prints what `format_list` gives."""
    _emit(format_list(extracted_list), file)


def format_exception(
    exc: Any,
    /,
    value: Any = _ABSENT,
    tb: Any = _ABSENT,
    limit: int | None = None,
    chain: bool = True,
    *,
    colorize: bool = False,
) -> list[str]:
    """The report of an exception, which may also be given as its class, itself and its traceback."""
    if (value is _ABSENT) != (tb is _ABSENT):
        raise ValueError("Both or neither of value and tb must be given")
    if value is _ABSENT:
        if not isinstance(exc, BaseException | None):
            raise TypeError(f"Exception expected for value, {type(exc).__name__} found")
        value, tb = exc, getattr(exc, "__traceback__", None)
    summary = TracebackException(type(value), value, tb, limit=limit, compact=True)
    return list(summary.format(chain=chain, colorize=True) if colorize else summary.format(chain=chain))


def print_exception(
    exc: Any,
    /,
    value: Any = _ABSENT,
    tb: Any = _ABSENT,
    limit: int | None = None,
    file: Any = None,
    chain: bool = True,
    *,
    colorize: bool = False,
) -> None:
    """Prints what `format_exception` gives."""
    _emit(format_exception(exc, value, tb, limit, chain, colorize=colorize), file)


def format_exception_only(
    exc: Any, /, value: Any = _ABSENT, *, show_group: bool = False, colorize: bool = False
) -> list[str]:
    """The end of an exception's report: its message and notes."""
    value = exc if value is _ABSENT else value
    summary = TracebackException(type(value), value, None, compact=True)
    return list(summary.format_exception_only(show_group=show_group, colorize=colorize))


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    """The report of the exception that is being handled."""
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exc(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    """Prints the report of the exception that is being handled."""
    _emit([format_exc(limit, chain)], file)


def print_last(limit: int | None = None, file: Any = None, chain: bool = True) -> None:
    """Prints the report of the last exception that reached the prompt."""
    if not hasattr(sys, "last_exc"):
        raise ValueError("no last exception")
    print_exception(sys.last_exc, limit=limit, file=file, chain=chain)


def clear_frames(tb: Any) -> None:
    """Drops the variables of a traceback's frames, except of those that are still running."""
    for frame, _ in walk_tb(tb):
        try:
            frame.clear()
        except RuntimeError:
            continue
