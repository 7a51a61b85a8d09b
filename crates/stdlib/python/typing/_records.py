"""`NamedTuple` and `TypedDict`."""

import sys
from _typing._aliases import Generic
from _typing._parameters import _as_type

from ._forms import Annotated, NotRequired, ReadOnly, Required, _type_check, get_args, get_origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"
_FIXED = "__new__ __init__ __slots__ __getnewargs__ _fields _field_defaults _make _replace _asdict _source"
_ANNOTATIONS = "__annotations__", "__annotate__", "__annotate_func__"
_VALUE, _FORWARDREF, _STRING = 1, 3, 4


def _declared(body: Any, format: Any = _FORWARDREF) -> Any:
    """The annotations in a class body."""
    annotate = body.get("__annotate__") or body.get("__annotate_func__")
    if format != _STRING:
        try:
            return annotate(_VALUE) if annotate else body.get("__annotations__", {})
        except Exception:
            if format == _VALUE:
                raise
    import annotationlib

    if annotate:
        return annotationlib.call_annotate_function(annotate, format)
    return annotationlib.annotations_to_string(body.get("__annotations__", {}))


def _no_fields(given: Any, form: str, name: str, kind: str, empty: str) -> tuple[str, str]:
    fault = "Passing `None` as" if given is None else "Failing to pass a value for"
    advice = f" To create a {form} class with 0 fields using the functional syntax, pass an empty {kind}"
    return f"{fault} the 'fields' parameter", f"{advice}, e.g. `{name} = {form}({name!r}, {empty})`."


def _deprecate(message: str, advice: str = "") -> None:
    from warnings import warn

    warn(
        f"{message} is deprecated and will be disallowed in Python 3.15.{advice}",
        DeprecationWarning,
        stacklevel=3,
    )


def _make_tuple(name: str, body: Any) -> Any:
    from collections import namedtuple as make

    def annotate(format: Any, /) -> Any:
        hints = _declared(body, format)
        if format == _STRING:
            return hints
        return {key: _type_check(it, f"field {key} annotation must be a type") for key, it in hints.items()}

    fields, optional = list(_declared(body)), []
    for field in fields:
        if field in body:
            optional.append(field)
        elif optional:
            others = f"field{'s' * (len(optional) > 1)} {', '.join(optional)}"
            raise TypeError(f"Non-default namedtuple field {field} cannot follow default {others}")
    factory: Any = make
    made = factory(name, fields, defaults=[body[field] for field in optional], module=body["__module__"])
    made.__annotate__ = made.__new__.__annotate__ = annotate
    return made


class NamedTupleMeta(type):
    def __new__(mcls, name: str, bases: Any, body: Any) -> Any:
        if any(base is not _NamedTuple and base is not Generic for base in bases):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        if bases.count(_NamedTuple) > 1:
            raise TypeError("duplicate base class NamedTuple")
        if "__classcell__" in body:
            raise TypeError(
                "uses of super() and __class__ are unsupported in methods of NamedTuple subclasses"
            )
        made = _make_tuple(name, body)
        if Generic in bases:
            made.__bases__ = tuple(tuple if base is _NamedTuple else base for base in bases)
            made.__class_getitem__ = vars(Generic)["__class_getitem__"]
        for key, value in body.items():
            if key in _FIXED.split():
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key not in (*made._fields, *_ANNOTATIONS, "__classdictcell__"):
                setattr(made, key, value)
            if hasattr(type(value), "__set_name__"):
                try:
                    value.__set_name__(made, key)
                except BaseException as error:
                    error.add_note(
                        f"Error calling __set_name__ on {type(value).__name__!r} instance {key!r} in {name!r}"
                    )
                    raise
        if Generic in bases:
            made.__init_subclass__()
        return made


def NamedTuple(typename: Any, fields: Any = ..., /, **kwargs: Any) -> Any:
    """A named tuple whose fields have types. It is called, or used as a base class."""
    if fields is None and kwargs:
        raise TypeError(
            "Cannot pass `None` as the 'fields' parameter and also specify fields using keyword arguments"
        )
    if fields is ... and kwargs:
        _deprecate("Creating NamedTuple classes using keyword arguments")
        fields = kwargs.items()
    elif fields is ... or fields is None:
        _deprecate(*_no_fields(fields, "NamedTuple", typename, "list", "[]"))
        fields = ()
    elif kwargs:
        raise TypeError("Either list of fields or keywords can be provided to NamedTuple, not both")
    made = _make_tuple(typename, {"__annotations__": dict(fields), "__module__": sys._getframemodulename(1)})
    made.__orig_bases__ = (NamedTuple,)
    return made


def _qualifiers(hint: Any) -> Any:
    found = set()
    while (origin := get_origin(hint)) in (Annotated, Required, NotRequired, ReadOnly):
        found.add(origin)
        hint = get_args(hint)[0]
    return found


class _TypedDictMeta(type):
    def __new__(mcls, name: str, bases: Any, body: Any, total: bool = True) -> Any:
        if not all(isinstance(base, _TypedDictMeta) or base is Generic for base in bases):
            raise TypeError("cannot inherit from both a TypedDict type and a non-TypedDict base class")
        parents = [base for base in bases if base not in (_TypedDict, Generic)]
        is_generic = any(issubclass(base, Generic) for base in bases)
        rest = {key: value for key, value in body.items() if key not in _ANNOTATIONS}
        made: Any = type.__new__(mcls, name, (Generic, dict) if is_generic else (dict,), rest)

        def annotate(format: Any, /) -> Any:
            hints = {}
            for parent in parents:
                hints.update(parent.__annotate__(format))
            for key, hint in _declared(body, format).items():
                hints[key] = hint if format == _STRING else _as_type(hint)
                if isinstance(hint, str) and format != _STRING:
                    hints[key].__forward_module__ = made.__module__
            return hints

        is_required, is_readonly = {}, {}
        for parent in parents:
            for key in parent.__required_keys__ | parent.__optional_keys__:
                is_required[key], is_readonly[key] = (
                    key in parent.__required_keys__,
                    key in parent.__readonly_keys__,
                )
        for key, hint in _declared(body).items():
            marks = _qualifiers(hint)
            if ReadOnly in marks and is_readonly.get(key) is False:
                raise TypeError(f"Cannot override mutable key {key!r} with read-only key")
            is_required[key] = Required in marks or (total and NotRequired not in marks)
            is_readonly[key] = ReadOnly in marks
        made.__required_keys__ = frozenset(filter(is_required.get, is_required))
        made.__readonly_keys__ = frozenset(filter(is_readonly.get, is_readonly))
        made.__optional_keys__ = frozenset(is_required) - made.__required_keys__
        made.__mutable_keys__ = frozenset(is_readonly) - made.__readonly_keys__
        made.__annotate__, made.__total__, made.__orig_bases__ = (
            annotate,
            total,
            body.get("__orig_bases__", bases),
        )
        return made

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return dict(*args, **kwargs)

    def __subclasscheck__(cls, other: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __instancecheck__ = __subclasscheck__


def TypedDict(typename: Any, fields: Any = ..., /, *, total: bool = True) -> Any:
    """A type for dicts with known keys. It is called, or used as a base class."""
    if fields is ... or fields is None:
        _deprecate(*_no_fields(fields, "TypedDict", typename, "dictionary", "{}"))
        fields = {}
    body = {"__annotations__": dict(fields), "__module__": sys._getframemodulename(1)}
    return _TypedDictMeta(typename, (), body | {"__orig_bases__": (TypedDict,)}, total=total)


def is_typeddict(tp: Any) -> bool:
    """Whether a class was made with `TypedDict`."""
    return isinstance(tp, _TypedDictMeta)


_NamedTuple: Any = type.__new__(NamedTupleMeta, "NamedTuple", (), {})
_TypedDict: Any = type.__new__(_TypedDictMeta, "TypedDict", (), {})
vars(NamedTuple)["__mro_entries__"] = lambda bases: (_NamedTuple,)
vars(TypedDict)["__mro_entries__"] = lambda bases: (_TypedDict,)
