"""Putting a terminal in a mode where it hands over each key at once."""

import termios as _t
from termios import *

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["cfmakecbreak", "cfmakeraw", "setcbreak", "setraw"]

IFLAG, OFLAG, CFLAG, LFLAG, ISPEED, OSPEED, CC = range(7)


def cfmakecbreak(mode: list[Any]) -> None:
    """Changes what `tcgetattr` gave, so that keys are neither echoed nor gathered into lines."""
    mode[LFLAG] &= ~(_t.ECHO | _t.ICANON)
    mode[CC] = [{_t.VMIN: 1, _t.VTIME: 0}.get(place, code) for place, code in enumerate(mode[CC])]


def cfmakeraw(mode: list[Any]) -> None:
    """Like `cfmakecbreak`, and no byte has a special meaning or is translated."""
    cfmakecbreak(mode)
    errors = _t.IGNBRK | _t.BRKINT | _t.IGNPAR | _t.PARMRK | _t.INPCK
    mode[IFLAG] &= ~(errors | _t.ISTRIP | _t.INLCR | _t.IGNCR | _t.ICRNL | _t.IXON | _t.IXANY | _t.IXOFF)
    mode[OFLAG] &= ~_t.OPOST
    mode[CFLAG] = mode[CFLAG] & ~(_t.PARENB | _t.CSIZE) | _t.CS8
    mode[LFLAG] &= ~(_t.IEXTEN | _t.ISIG)


def _switch(fd: Any, when: int, change: Any) -> list[Any]:
    earlier = _t.tcgetattr(fd)
    change(mode := earlier.copy())
    _t.tcsetattr(fd, when, mode)
    return earlier


def setraw(fd: Any, when: int = _t.TCSAFLUSH) -> list[Any]:
    """Puts a terminal in raw mode, and returns its earlier settings."""
    return _switch(fd, when, cfmakeraw)


def setcbreak(fd: Any, when: int = _t.TCSAFLUSH) -> list[Any]:
    """Puts a terminal in cbreak mode, and returns its earlier settings."""
    return _switch(fd, when, cfmakecbreak)
