"""Classes whose routine methods are written from their annotations."""

import sys

from ._fields import _FIELD as _FIELD
from ._fields import _FIELD_BASE as _FIELD_BASE
from ._fields import _FIELD_CLASSVAR as _FIELD_CLASSVAR
from ._fields import _FIELD_INITVAR as _FIELD_INITVAR
from ._fields import _HAS_DEFAULT_FACTORY as _HAS_DEFAULT_FACTORY
from ._fields import _HAS_DEFAULT_FACTORY_CLASS as _HAS_DEFAULT_FACTORY_CLASS
from ._fields import _MISSING_TYPE as _MISSING_TYPE
from ._fields import KW_ONLY, MISSING, Field, FrozenInstanceError, InitVar, field
from ._fields import _DataclassParams as _DataclassParams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "KW_ONLY",
    "MISSING",
    "Field",
    "FrozenInstanceError",
    "InitVar",
    "asdict",
    "astuple",
    "dataclass",
    "field",
    "fields",
    "is_dataclass",
    "make_dataclass",
    "replace",
]  # fmt: skip

# Packages reach for these by name.
_FIELDS, _PARAMS, _POST_INIT_NAME = "__dataclass_fields__", "__dataclass_params__", "__post_init__"
_ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> Any:
    """Adds `__init__`, `__repr__`, `__eq__` and other methods to a class, from its annotated names."""
    options = {name: value for name, value in locals().items() if name != "cls"}
    from ._building import process

    return (lambda cls: process(cls, options, _replace)) if cls is None else process(cls, options, _replace)


def is_dataclass(obj: Any) -> bool:
    """Whether this is a dataclass or an instance of one."""
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def fields(class_or_instance: Any) -> Any:
    """The fields, without class variables and those that only `__init__` sees."""
    if (found := getattr(class_or_instance, "__dataclass_fields__", None)) is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([it for it in found.values() if it._field_type is _FIELD])


def _require_instance(obj: Any, caller: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{caller}() should be called on dataclass instances")


def _export(value: Any, pack: Any) -> Any:
    """A deep copy, in which `pack` has been given the names and values of each dataclass."""
    kind: Any = type(value)
    if kind in _ATOMS:
        return value
    if hasattr(kind, "__dataclass_fields__"):
        pairs = []
        for name, it in kind.__dataclass_fields__.items():
            if it._field_type is _FIELD:
                item = getattr(value, name)
                pairs.append((name, item if type(item) in _ATOMS else _export(item, pack)))
        return pack(pairs)
    if kind is list:
        return [item if type(item) in _ATOMS else _export(item, pack) for item in value]
    if isinstance(value, (list, tuple)):
        items = [_export(item, pack) for item in value]
        return kind(*items) if isinstance(value, tuple) and hasattr(value, "_fields") else kind(items)
    if issubclass(kind, dict):
        pairs = [(_export(key, pack), _export(item, pack)) for key, item in value.items()]
        return kind(value.default_factory, pairs) if hasattr(kind, "default_factory") else kind(pairs)
    from copy import deepcopy

    return deepcopy(value)


def asdict(obj: Any, *, dict_factory: Any = dict) -> Any:
    """The fields as a dict, and so on for the dataclasses inside them."""
    _require_instance(obj, "asdict")
    return _export(obj, dict_factory)


def astuple(obj: Any, *, tuple_factory: Any = tuple) -> Any:
    """The fields as a tuple, and so on for the dataclasses inside them."""
    _require_instance(obj, "astuple")
    return _export(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: Any, /, **changes: Any) -> Any:
    """A new instance in which the named fields differ."""
    _require_instance(obj, "replace")
    return _changed(obj, changes)


def _replace(self: Any, /, **changes: Any) -> Any:
    return _changed(self, changes)


def _changed(self: Any, changes: dict[str, Any]) -> Any:
    for name, it in self.__dataclass_fields__.items():
        if it._field_type is _FIELD_CLASSVAR:
            continue
        if name in changes and not it.init:
            raise TypeError(
                f"field {name} is declared with init=False, it cannot be specified with replace()"
            )
        if name not in changes and it.init:
            if it._field_type is _FIELD_INITVAR and it.default is MISSING:
                raise TypeError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(self, name)
    return self.__class__(**changes)


def make_dataclass(
    cls_name: Any,
    fields: Any,
    *,
    bases: Any = (),
    namespace: Any = None,
    module: Any = None,
    decorator: Any = dataclass,
    **options: Any,
) -> Any:
    """Makes a dataclass. Each field is a name, or a name with a type and perhaps a default or `field()`."""
    from keyword import iskeyword
    from types import new_class

    body, hints = dict(namespace or ()), {}
    for entry in fields:
        if isinstance(entry, str):
            from typing import Any as anything

            entry = entry, anything
        if len(entry) not in (2, 3):
            raise TypeError(f"Invalid field: {entry!r}")
        name, hint, *default = entry
        if not (isinstance(name, str) and name.isidentifier()):
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in hints:
            raise TypeError(f"Field name duplicated: {name!r}")
        hints[name] = hint
        body.update((name, it) for it in default)
    body.update(__annotations__=hints, __module__=module or sys._getframemodulename(1) or "__main__")
    made = new_class(cls_name, bases, {}, lambda scope: scope.update(body))
    return decorator(made, **(dataclass.__kwdefaults__ or {}) | options)
