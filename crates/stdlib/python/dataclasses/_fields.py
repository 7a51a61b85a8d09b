"""Fields, and finding them in a class."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "dataclasses"


class FrozenInstanceError(AttributeError):
    """A field of a frozen instance was assigned to or deleted."""


class _MISSING_TYPE:
    """The type of the value that means there is none."""


class _KW_ONLY_TYPE:
    """The type of the annotation after which fields are keyword-only."""


class _FIELD_BASE:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


class _HAS_DEFAULT_FACTORY_CLASS:
    def __repr__(self) -> str:
        return "<factory>"

    def __reduce__(self) -> str:
        return "_HAS_DEFAULT_FACTORY"


MISSING: Any = _MISSING_TYPE()
KW_ONLY = _KW_ONLY_TYPE()
_HAS_DEFAULT_FACTORY = _HAS_DEFAULT_FACTORY_CLASS()
_FIELD, _FIELD_CLASSVAR, _FIELD_INITVAR = map(_FIELD_BASE, ("_FIELD", "_FIELD_CLASSVAR", "_FIELD_INITVAR"))
_Proxy: Any = type(vars(type))
_Alias: Any = type(list[int])


class _DataclassParams:
    def __init__(self, options: Any) -> None:
        vars(self).update(options)

    def __repr__(self) -> str:
        return f"_DataclassParams({','.join(f'{name}={value!r}' for name, value in vars(self).items())})"


class InitVar:
    """Annotates a name that goes to `__init__` and `__post_init__` without being stored."""

    __slots__ = ("type",)

    def __init__(self, type: Any) -> None:
        self.type = type

    def __class_getitem__(cls, type: Any) -> Any:
        return InitVar(type)

    def __repr__(self) -> str:
        return (
            f"dataclasses.InitVar[{self.type.__name__ if isinstance(self.type, type) else repr(self.type)}]"
        )


class Field:
    """The description of one field."""

    __slots__ = (
        "_field_type",
        "compare",
        "default",
        "default_factory",
        "doc",
        "hash",
        "init",
        "kw_only",
        "metadata",
        "name",
        "repr",
        "type",
    )
    __class_getitem__: Any = classmethod(_Alias)

    def __init__(
        self,
        default: Any,
        default_factory: Any,
        init: Any,
        repr: Any,
        hash: Any,
        compare: Any,
        metadata: Any,
        kw_only: Any,
        doc: Any,
    ) -> None:
        self.name: Any = None
        self.type: Any = None
        self._field_type: Any = None
        self.default, self.default_factory, self.init, self.repr = default, default_factory, init, repr
        self.hash, self.compare, self.kw_only, self.doc = hash, compare, kw_only, doc
        self.metadata = _Proxy({} if metadata is None else metadata)

    def __repr__(self) -> str:
        names = "name type default default_factory init repr hash compare metadata kw_only doc _field_type"
        values = [(name, getattr(self, name)) for name in names.split()]
        return f"Field({','.join(f'{name}={"..." if it is self else repr(it)}' for name, it in values)})"

    def __set_name__(self, owner: Any, name: str) -> None:
        if hasattr(type(self.default), "__set_name__"):
            self.default.__set_name__(owner, name)


def field(
    *,
    default: Any = MISSING,
    default_factory: Any = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: Any = None,
    compare: bool = True,
    metadata: Any = None,
    kw_only: Any = MISSING,
    doc: Any = None,
) -> Any:
    """Describes a field more fully than a plain default can."""
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only, doc)


def _own_annotations(cls: Any) -> Any:
    try:
        return cls.__annotations__
    except Exception:  # noqa: BLE001
        from annotationlib import Format, get_annotations

        return get_annotations(cls, format=Format.FORWARDREF)


def _role(cls: Any, hint: Any) -> Any:
    """What an annotation makes of its name. Of one in text, only the leading name is looked up."""
    if isinstance(text := getattr(hint, "__forward_arg__", hint), str):
        hint = sys.modules.get(cls.__module__)
        for step in text.partition("[")[0].split("."):
            hint = getattr(hint, step.strip(), None)
    class_variable = getattr(sys.modules.get("typing"), "ClassVar", MISSING)
    if hint is class_variable or getattr(hint, "__origin__", None) is class_variable:
        return _FIELD_CLASSVAR
    if hint is InitVar or type(hint) is InitVar:
        return _FIELD_INITVAR
    return KW_ONLY if hint is KW_ONLY else _FIELD


def _describe(cls: Any, name: str, hint: Any, role: Any, kw_only: bool) -> Any:
    given = getattr(cls, name, MISSING)
    made = (
        given
        if isinstance(given, Field)
        else field(default=MISSING if type(given) is type(vars(InitVar)["type"]) else given)
    )
    made.name, made.type, made._field_type = name, hint, role
    if role is not _FIELD and made.default_factory is not MISSING:
        raise TypeError(f"field {name} cannot have a default factory")
    if role is _FIELD_CLASSVAR and made.kw_only is not MISSING:
        raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
    if role is not _FIELD_CLASSVAR and made.kw_only is MISSING:
        made.kw_only = kw_only
    if role is _FIELD and made.default.__class__.__hash__ is None:
        raise ValueError(
            f"mutable default {type(made.default)} for field {name} is not allowed: use default_factory"
        )
    if given is made:
        delattr(cls, name) if made.default is MISSING else setattr(cls, name, made.default)
    return made


def collect(cls: Any, kw_only: bool) -> dict[str, Field]:
    """The inherited fields and then the class's own, whose defaults become its attributes."""
    found: dict[str, Field] = {}
    for base in cls.__mro__[:0:-1]:
        found |= getattr(base, "__dataclass_fields__", {})
    hints, has_marker = _own_annotations(cls), False
    for name, hint in hints.items():
        if (role := _role(cls, hint)) is not KW_ONLY:
            found[name] = _describe(cls, name, hint, role, kw_only)
        elif has_marker:
            raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
        else:
            kw_only = has_marker = True
    for name, value in vars(cls).items():
        if isinstance(value, Field) and name not in hints:
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return found
