"""Telling coroutines from other things."""

from collections.abc import Coroutine
from types import CoroutineType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["iscoroutine", "iscoroutinefunction"]

# Packages set an attribute of this name to this value, to mark a function.
_is_coroutine = object()


def iscoroutine(obj: Any) -> bool:
    """Whether a task can run an object."""
    return isinstance(obj, (CoroutineType, Coroutine))


def iscoroutinefunction(func: Any) -> bool:
    """Deprecated in favour of `inspect.iscoroutinefunction`."""
    import inspect
    import warnings

    message = "'asyncio.iscoroutinefunction' is deprecated and slated for removal in Python 3.16; "
    warnings.warn(message + "use inspect.iscoroutinefunction() instead", DeprecationWarning, stacklevel=2)
    return inspect.iscoroutinefunction(func) or getattr(func, "_is_coroutine", None) is _is_coroutine
