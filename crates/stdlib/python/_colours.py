"""Colour on a terminal."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


RESET = "\x1b[0m"


def are_wanted(stream: Any = None) -> bool:
    """Whether what is written to a stream, by default `sys.stdout`, should be coloured."""
    setting = os.environ.get
    if setting("PYTHON_COLORS") in ("0", "1"):
        return setting("PYTHON_COLORS") == "1"
    if setting("NO_COLOR") or setting("FORCE_COLOR"):
        return not setting("NO_COLOR")
    try:
        return setting("TERM") != "dumb" and bool((stream or sys.stdout).isatty())
    except AttributeError, ValueError:
        return False


def paint(text: str, code: str) -> str:
    """Text in the colour that an ANSI code such as "1;34" stands for."""
    return f"\x1b[{code}m{text}{RESET}"


def width(text: str) -> int:
    """The length of a text without its colours."""
    first, *rest = text.split("\x1b[")
    return len(first) + sum(len(piece.partition("m")[2]) for piece in rest)
