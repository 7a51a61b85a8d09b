"""Writing the methods of a dataclass."""

import sys
from operator import attrgetter

from ._fields import (
    _FIELD,
    _FIELD_CLASSVAR,
    _FIELD_INITVAR,
    _HAS_DEFAULT_FACTORY,
    MISSING,
    FrozenInstanceError,
    _DataclassParams,
    collect,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "dataclasses"
_FACTORY = _HAS_DEFAULT_FACTORY
_ORDER = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


def _has_default(it: Any) -> bool:
    return it.default is not MISSING or it.default_factory is not MISSING


def _init_source(cls: Any, fields: Any, options: Any, scope: Any) -> str:
    """The text of `__init__`. What it refers to is put in `scope`."""
    this = "__dataclass_self__" if any(it.name == "self" for it in fields) else "self"
    positional, lines, last_optional = [this], [], None
    named: list[str] = []
    for it in fields:
        name, held, has_factory = (
            it.name,
            f"__dataclass_default_{it.name}__",
            it.default_factory is not MISSING,
        )
        scope[held] = it.default_factory if has_factory else it.default
        if it.init:
            default = "=__dataclass_factory__" if has_factory else f"={held}" if _has_default(it) else ""
            (named if it.kw_only else positional).append(name + default)
            if not it.kw_only and last_optional and not default:
                raise TypeError(f"non-default argument {name!r} follows default argument {last_optional!r}")
            last_optional = name if default and not it.kw_only else last_optional
            value = f"{held}() if {name} is __dataclass_factory__ else {name}" if has_factory else name
        else:
            value = f"{held}()" if has_factory else held if options["slots"] and _has_default(it) else ""
        if value and it._field_type is _FIELD:
            lines.append(
                f"__dataclass_set__({this}, {name!r}, {value})"
                if options["frozen"]
                else f"{this}.{name} = {value}"
            )
    if hasattr(cls, "__post_init__"):
        lines.append(
            f"{this}.__post_init__({', '.join(it.name for it in fields if it._field_type is _FIELD_INITVAR)})"
        )
    return f"__init__({', '.join(positional + ['*'] * bool(named) + named)}): {'; '.join(lines) or 'pass'}"


def _comparison_source(name: str, test: str) -> str:
    return f"{name}(self, other): return ({test}) if other.__class__ is self.__class__ else NotImplemented"


def _tuple_source(owner: str, fields: Any) -> str:
    return f"({''.join(f'{owner}.{it.name},' for it in fields)})"


def _compile(cls: Any, sources: Any, scope: Any) -> Any:
    """Makes functions whose globals are the class's module's, and which reach `scope` by closure."""
    body = "".join(f" def {source}\n" for source in sources)
    names = "".join(f"{source.partition('(')[0]}," for source in sources)
    made: dict[str, Any] = {}
    exec(  # noqa: S102
        f"def make({', '.join(scope)}):\n{body} return ({names})",
        getattr(sys.modules.get(cls.__module__), "__dict__", {}),
        made,
    )
    return {function.__name__: function for function in made["make"](*scope.values())}


def _annotator(cls: Any, fields: Any) -> Any:
    def __annotate__(format: Any, /) -> Any:
        from annotationlib import get_annotations

        hints = {}
        for base in reversed(cls.__mro__):
            hints.update(get_annotations(base, format=format))
        return {it.name: hints[it.name] for it in fields if it.init and it.name in hints} | {"return": None}

    return __annotate__


def _representer(names: Any) -> Any:
    active: set[object] = set()
    layout = f"%s({', '.join([name + '=%r' for name in names])})"
    values = attrgetter("__class__.__qualname__", *names)

    def __repr__(self: Any) -> str:
        if (identity := sys._repr_key(self)) in active:  # type: ignore[attr-defined]
            return "..."
        active.add(identity)
        try:
            return layout % values(self)
        finally:
            active.discard(identity)

    return __repr__


def _guards(cls: Any, names: Any) -> Any:
    def __setattr__(self: Any, name: str, value: Any) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: Any, name: str) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    return {"__setattr__": __setattr__, "__delattr__": __delattr__}


class _Signature:
    """The docstring of a class that has none, which is seldom wanted and so is made late."""

    # Where a pickle of such a class can find this one.
    __module__ = "dataclasses._building"

    def __get__(self, instance: Any, owner: Any) -> str:
        from annotationlib import type_repr

        def show(it: Any) -> str:
            hint = (
                repr(it.type).replace("typing.", "")
                if getattr(it.type, "__module__", "") == "typing"
                else type_repr(it.type)
            )
            default = _FACTORY if it.default is MISSING else it.default
            return f"{it.name}: {getattr(it.type, '__forward_arg__', hint)}" + (
                f" = {default!r}" if _has_default(it) else ""
            )

        fields = [
            it
            for it in owner.__dataclass_fields__.values()
            if it.init and it._field_type is not _FIELD_CLASSVAR
        ]
        named = [show(it) for it in fields if it.kw_only]
        shown = [show(it) for it in fields if not it.kw_only] + ["*"] * bool(named) + named
        return f"{owner.__name__}({', '.join(shown) if owner.__dataclass_params__.init else ''})"


def _slots_of(base: Any) -> Any:
    slots = vars(base).get("__slots__")
    if slots is None:
        return [name for name in ("__weakref__", "__dict__") if name in vars(base)]
    if hasattr(slots, "__next__"):
        raise TypeError(f"Slots of '{base.__name__}' cannot be determined")
    return [slots] if isinstance(slots, str) else slots


def _with_slots(cls: Any, stored: Any, options: Any) -> Any:
    """Makes the class again, since slots cannot be added to one."""
    if "__slots__" in vars(cls):
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    names, inherited = (
        [it.name for it in stored],
        {name for base in cls.__mro__[1:-1] for name in _slots_of(base)},
    )
    docs = {it.name: it.doc for it in stored} | ({"__weakref__": None} if options["weakref_slot"] else {})
    slots = {name: doc for name, doc in docs.items() if name not in inherited}
    body = {
        name: value for name, value in vars(cls).items() if name not in (*names, "__dict__", "__weakref__")
    }
    body.update(__slots__=slots if any(slots.values()) else tuple(slots), __qualname__=cls.__qualname__)
    if options["frozen"]:

        def restore(self: Any, state: Any) -> None:
            for name, value in zip(names, state, strict=False):
                object.__setattr__(self, name, value)

        body.setdefault("__getstate__", lambda self: [getattr(self, name) for name in names])
        body.setdefault("__setstate__", restore)
    made = type(cls)(cls.__name__, cls.__bases__, body)
    for value in body.values():
        for function in (value.fget, value.fset, value.fdel) if isinstance(value, property) else (value,):
            _redirect_super(function, cls, made)
    return made


def _redirect_super(function: Any, old: Any, new: Any) -> None:
    """Points the cell that `super()` reads at the new class."""
    for _ in range(100):
        if not hasattr(function, "__wrapped__"):
            break
        function = function.__wrapped__
    if isinstance(function, type(_redirect_super)):
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            if name == "__class__" and cell.cell_contents is old:
                cell.cell_contents = new


def _check(cls: Any, options: Any) -> None:
    frozen = [
        base.__dataclass_params__.frozen for base in cls.__mro__[1:] if hasattr(base, "__dataclass_fields__")
    ]
    if any(frozen) and not options["frozen"]:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if options["frozen"] and not all(frozen):
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")
    if options["order"] and not options["eq"]:
        raise ValueError("eq must be true if order is true")
    if options["weakref_slot"] and not options["slots"]:
        raise TypeError("weakref_slot is True but slots is False")
    for name in [*_ORDER] * bool(options["order"]) + ["__setattr__", "__delattr__"] * bool(options["frozen"]):
        if name in vars(cls):
            advice = ". Consider using functools.total_ordering" if name in _ORDER else ""
            raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}{advice}")


def _hash_source(cls: Any, stored: Any, options: Any) -> list[str]:
    """The text of `__hash__` if there is to be one. Otherwise the class may be made unhashable."""
    own = vars(cls).get("__hash__", MISSING)
    if own is not MISSING and not (own is None and "__eq__" in vars(cls)):
        if options["unsafe_hash"]:
            raise TypeError(f"Cannot overwrite attribute __hash__ in class {cls.__name__}")
    elif options["unsafe_hash"] or (options["eq"] and options["frozen"]):
        hashed = [it for it in stored if (it.compare if it.hash is None else it.hash)]
        return [f"__hash__(self): return __dataclass_hash__({_tuple_source('self', hashed)})"]
    elif options["eq"]:
        cls.__hash__ = None
    return []


def process(cls: Any, options: Any, replace: Any) -> Any:
    fields = collect(cls, options["kw_only"])
    _check(cls, options)
    cls.__dataclass_params__, cls.__dataclass_fields__ = _DataclassParams(options), fields
    passed = [it for it in fields.values() if it._field_type is not _FIELD_CLASSVAR]
    stored = [it for it in passed if it._field_type is _FIELD]
    compared = [it for it in stored if it.compare]
    scope = {
        "__dataclass_factory__": _FACTORY,
        "__dataclass_set__": object.__setattr__,
        "__dataclass_hash__": hash,
    }
    sources = _hash_source(cls, stored, options)
    if options["init"]:
        sources.append(_init_source(cls, passed, options, scope))
    if options["eq"]:
        equal = " and ".join(f"self.{it.name} == other.{it.name}" for it in compared)
        sources.append(_comparison_source("__eq__", f"self is other or {equal or True}"))
    for name, symbol in _ORDER.items() if options["order"] else ():
        sources.append(
            _comparison_source(
                name, _tuple_source("self", compared) + symbol + _tuple_source("other", compared)
            )
        )
    methods = _compile(cls, sources, scope)
    if options["repr"]:
        methods["__repr__"] = _representer([it.name for it in stored if it.repr])
    if options["match_args"] and "__match_args__" not in vars(cls):
        cls.__match_args__ = tuple(it.name for it in passed if it.init and not it.kw_only)  # type: ignore[misc]
    if "__replace__" not in vars(cls):
        cls.__replace__ = replace
    cls.__doc__ = cls.__doc__ or _Signature()
    cls = _with_slots(cls, stored, options) if options["slots"] else cls
    if options["init"]:
        methods["__init__"].__annotate__ = _annotator(cls, passed)
    if options["frozen"]:
        methods |= _guards(cls, {it.name for it in stored})
    for name, method in methods.items():
        method.__qualname__ = f"{cls.__qualname__}.{name}"
        if name == "__hash__" or name not in vars(cls):
            setattr(cls, name, method)
    return sys.modules["abc"].update_abstractmethods(cls) if "abc" in sys.modules else cls
