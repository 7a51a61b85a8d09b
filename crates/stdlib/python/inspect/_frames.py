"""Where frames are, and with what arguments."""

import sys
from collections import namedtuple
from itertools import islice

from ._kinds import CO_VARARGS, CO_VARKEYWORDS, iscode, isframe, istraceback
from ._source import findsource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ArgInfo", "Arguments", "FrameInfo", "Traceback", "currentframe", "formatargvalues", "getargs"]
__all__ += ["getargvalues", "getframeinfo", "getinnerframes", "getlineno", "getouterframes", "stack", "trace"]

Arguments = namedtuple("Arguments", "args varargs varkw")
ArgInfo = namedtuple("ArgInfo", "args varargs keywords locals")
Positions = namedtuple(
    "Positions", "lineno end_lineno col_offset end_col_offset", defaults=(None, None, None, None)
)


class _Positioned:
    """Gives a named tuple one more attribute, which is not among its items."""

    def __new__(cls, *args: Any, positions: Any = None, **kwargs: Any) -> Any:
        made: Any = super().__new__(cls, *args, **kwargs)
        made.positions = positions
        return made

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, positions={vars(self)['positions']!r})"


class Traceback(_Positioned, namedtuple("Traceback", "filename lineno function code_context index")):
    """A place in the source, with the lines around it."""


class FrameInfo(_Positioned, namedtuple("FrameInfo", "frame filename lineno function code_context index")):
    """A frame and its place in the source."""


def currentframe() -> Any:
    """The caller's frame."""
    return sys._getframe(1)


def getlineno(frame: Any) -> Any:
    """The line that a frame is on."""
    return frame.f_lineno


def getframeinfo(frame: Any, context: int = 1) -> Any:
    """The place of a frame or a traceback entry, with `context` lines of source."""
    if istraceback(frame):
        frame, line, offset = frame.tb_frame, frame.tb_lineno, frame.tb_lasti
    elif isframe(frame):
        line, offset = frame.f_lineno, frame.f_lasti
    else:
        raise TypeError(f"{frame!r} is not a frame or traceback object")
    code, around, index = frame.f_code, None, None
    if context > 0:
        try:
            lines, _ = findsource(frame)
            first = max(min(line - 1 - context // 2, len(lines) - context), 0)
            around, index = lines[first : first + context], line - 1 - first
        except OSError:
            pass
    position = Positions(*next(islice(code.co_positions(), max(offset, 0) // 2, None), (line,)))
    return Traceback(code.co_filename, line, code.co_name, around, index, positions=position)


def _records(entry: Any, link: str, context: int) -> list[FrameInfo]:
    found = []
    while entry is not None:
        place: Any = getframeinfo(entry, context)
        found.append(FrameInfo(getattr(entry, "tb_frame", entry), *place, positions=place.positions))
        entry = getattr(entry, link)
    return found


def getouterframes(frame: Any, context: int = 1) -> list[FrameInfo]:
    """A record for a frame and for each of its callers."""
    return _records(frame, "f_back", context)


def getinnerframes(tb: Any, context: int = 1) -> list[FrameInfo]:
    """A record for each entry of a traceback."""
    return _records(tb, "tb_next", context)


def stack(context: int = 1) -> list[FrameInfo]:
    """A record for the caller and for each of its callers."""
    return getouterframes(sys._getframe(1), context)


def trace(context: int = 1) -> list[FrameInfo]:
    """A record for each frame that the exception being handled has passed through."""
    return getinnerframes(sys.exc_info()[2], context)


def getargs(co: Any) -> Arguments:
    """The names of a code object's parameters."""
    if not iscode(co):
        raise TypeError(f"{co!r} is not a code object")
    names = iter(co.co_varnames)
    named = list(islice(names, co.co_argcount + co.co_kwonlyargcount))
    return Arguments(
        named, *[next(names) if co.co_flags & it else None for it in (CO_VARARGS, CO_VARKEYWORDS)]
    )


def getargvalues(frame: Any) -> ArgInfo:
    """The names of a frame's parameters, and its variables."""
    return ArgInfo._make([*getargs(frame.f_code), frame.f_locals])


def formatargvalues(
    args: Any,
    varargs: Any,
    varkw: Any,
    locals: Any,
    formatarg: Any = str,
    formatvarargs: Any = "*{}".format,
    formatvarkw: Any = "**{}".format,
    formatvalue: Any = "={!r}".format,
) -> str:
    """What `getargvalues` gives, written like a call."""
    named = [*((name, formatarg) for name in args), (varargs, formatvarargs), (varkw, formatvarkw)]
    return f"({', '.join(spell(name) + formatvalue(locals[name]) for name, spell in named if name)})"
