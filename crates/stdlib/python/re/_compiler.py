"""Compiling without the cache."""

from _re import compile as _compile

from ._constants import *


def isstring(obj: object) -> bool:
    """Whether something can be a pattern's text."""
    return isinstance(obj, str | bytes)


def compile(p: str | bytes, flags: int = 0) -> object:
    """Compiles the text of a pattern. A tree cannot be compiled."""
    return _compile(p, flags)
