"""Reading annotations, even when some of the names in them are not yet defined."""

import sys
from enum import IntEnum

from ._forward import ForwardRef, evaluate_leniently, spell_out, type_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Format",
    "ForwardRef",
    "annotations_to_string",
    "call_annotate_function",
    "call_evaluate_function",
    "get_annotate_from_class_namespace",
    "get_annotations",
    "type_repr",
]  # fmt: skip


class Format(IntEnum):
    """The forms in which annotations can be had."""

    VALUE, VALUE_WITH_FAKE_GLOBALS, FORWARDREF, STRING = 1, 2, 3, 4


def annotations_to_string(annotations: Any) -> dict[str, str]:
    """Turns each value that is not a string into one."""
    return {name: it if isinstance(it, str) else type_repr(it) for name, it in annotations.items()}


def _call(function: Any, format: Any, owner: Any, each: Any) -> Any:
    """`each` applies a conversion to every annotation in the function's result."""
    if format == Format.VALUE_WITH_FAKE_GLOBALS:
        raise ValueError("The VALUE_WITH_FAKE_GLOBALS format is for internal use only")
    try:
        return function(format)
    except NotImplementedError:
        if format == Format.VALUE:
            raise
    if format not in (Format.FORWARDREF, Format.STRING):
        raise ValueError(f"Invalid format: {format!r}")
    try:
        return (
            spell_out(function, each)
            if format == Format.STRING
            else evaluate_leniently(function, owner, each)
        )
    except NotImplementedError:
        values = function(Format.VALUE)
        return (
            values
            if format == Format.FORWARDREF
            else each(lambda it: it if isinstance(it, str) else type_repr(it), values)
        )


def call_annotate_function(annotate: Any, format: Any, *, owner: Any = None) -> Any:
    """Calls an `__annotate__` function, supplying the formats that it lacks."""
    return _call(
        annotate, format, owner, lambda convert, found: {key: convert(it) for key, it in found.items()}
    )


def call_evaluate_function(evaluate: Any, format: Any, *, owner: Any = None) -> Any:
    """The same for a function that gives one value, such as a type alias's."""
    return _call(evaluate, format, owner, lambda convert, found: convert(found))


def get_annotate_from_class_namespace(obj: Any) -> Any:
    """The `__annotate__` function in a class body's namespace, or None."""
    return obj["__annotate__"] if "__annotate__" in obj else obj.get("__annotate_func__")


def _stored(obj: Any) -> Any:
    found = getattr(obj, "__annotations__", None)
    if not isinstance(found, dict | None):
        raise ValueError(f"{obj!r}.__annotations__ is neither a dict nor None")  # noqa: TRY004
    return found


def _computed(obj: Any, format: Any) -> Any:
    if (annotate := getattr(obj, "__annotate__", None)) is None:
        return None
    if not isinstance(found := call_annotate_function(annotate, format, owner=obj), dict):
        raise ValueError(f"{obj!r}.__annotate__ returned a non-dict")  # noqa: TRY004
    return found


def _scopes(obj: Any) -> Any:
    if isinstance(obj, type):
        return getattr(sys.modules.get(obj.__module__), "__dict__", None), dict(vars(obj))
    if isinstance(obj, type(sys)):
        return vars(obj), {}
    seen = set()
    while id(obj) not in seen:
        seen.add(id(obj))
        obj = getattr(obj, "__wrapped__", obj.func if type(obj).__name__ == "partial" else obj)
    return getattr(obj, "__globals__", None), {}


def get_annotations(
    obj: Any, *, globals: Any = None, locals: Any = None, eval_str: bool = False, format: Any = Format.VALUE
) -> Any:
    """A new dict of the annotations of a function, class or module."""
    if eval_str and format != Format.VALUE:
        raise ValueError("eval_str=True is only supported with format=Format.VALUE")
    if format == Format.VALUE_WITH_FAKE_GLOBALS:
        raise ValueError("The VALUE_WITH_FAKE_GLOBALS format is for internal use only")
    if format not in (Format.VALUE, Format.FORWARDREF, Format.STRING):
        raise ValueError(f"Unsupported format {format!r}")
    try:
        found = _computed(obj, format) if format == Format.STRING else _stored(obj)
    except Exception:
        if format != Format.FORWARDREF or (found := _computed(obj, format)) is None:
            raise
    if found is None:
        found = _stored(obj) if format == Format.STRING else _computed(obj, format)
    if found is None and not (isinstance(obj, type(sys)) or callable(obj)):
        raise TypeError(f"{obj!r} does not have annotations")
    found = dict(found or ())
    if not eval_str:
        return annotations_to_string(found) if format == Format.STRING else found
    outer, inner = _scopes(obj)
    inner = {it.__name__: it for it in getattr(obj, "__type_params__", ())} | dict(
        inner if locals is None else locals
    )
    outer = outer if globals is None else globals
    return {
        name: eval(f"({it},)[0]" if it[:1] == "*" else it, outer, inner) if isinstance(it, str) else it
        for name, it in found.items()
    }
