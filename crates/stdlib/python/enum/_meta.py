"""The metaclass of enumerations."""

import sys
from types import DynamicClassAttribute, MappingProxyType

from ._namespace import MISSING, EnumDict, is_descriptor
from ._namespace import property as member_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"
_type: Any = type
# `Enum` and `ReprEnum`, by name, once they exist.
_roots: dict[str, Any] = {}


def _data_type(name: str, bases: Any) -> Any:
    """The class, other than an enumeration, that the members are also instances of."""
    found = set()
    for base in bases:
        plain = None
        for ancestor in base.__mro__[:-1]:
            if isinstance(ancestor, EnumType):
                if ancestor._member_type_ is not object:
                    found.add(ancestor._member_type_)
                    break
            else:
                plain = plain or ancestor
                if vars(ancestor).keys() & {"__new__", "__dataclass_fields__"}:
                    found.add(plain)
                    break
    if len(found) > 1:
        raise TypeError(f"too many data types for {name!r}: {found!r}")
    return found.pop() if found else object


def _fields_repr(value: Any) -> str:
    return ", ".join(
        f"{name}={getattr(value, name)!r}" for name, it in value.__dataclass_fields__.items() if it.repr
    )


def _value_repr(bases: Any) -> Any:
    for ancestor in (it for base in bases for it in base.__mro__[:-1]):
        if isinstance(ancestor, EnumType):
            return ancestor._value_repr_
        if "__repr__" in vars(ancestor):
            is_generated = getattr(vars(ancestor).get("__dataclass_params__"), "repr", False)
            return _fields_repr if is_generated else vars(ancestor)["__repr__"]
    return None


def _constructor(own: Any, data_type: Any, parent: Any) -> Any:
    """What makes the members, since `__new__` itself only ever looks them up."""
    if own is not None:
        return own
    useless = None, object.__new__, getattr(_roots.get("Enum"), "__new__", None)
    options = (
        getattr(it, name, None) for name in ("__new_member__", "__new__") for it in (data_type, parent)
    )
    return next((option for option in options if option not in useless), object.__new__)


def _choose_methods(cls: Any, defined: Any, parent: Any) -> None:
    """Prefers the enumeration's way of showing and pickling to the data type's, unless it is a `ReprEnum`."""
    data_type = cls._member_type_
    if _roots.get("ReprEnum") in cls.__bases__:
        if data_type is object:
            raise TypeError("ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)")
        plain = data_type.__repr__ if data_type.__str__ is object.__str__ else data_type.__str__
        for name, method in {"__format__": data_type.__format__, "__str__": plain}.items():
            if name not in defined:
                setattr(cls, name, method)
                defined.add(name)
    for name in {"__repr__", "__str__", "__format__", "__reduce_ex__"} - defined:
        if getattr(cls, name) in (getattr(data_type, name), getattr(object, name)):
            setattr(cls, name, getattr(parent, name))


def _make_member(cls: Any, name: str, value: Any) -> None:
    make, data_type = cls._new_member_, cls._member_type_
    args = value if isinstance(value, tuple) else (value,)
    args = (args,) if data_type is tuple else args
    made = make(cls) if make is object.__new__ else make(cls, *args)
    if not hasattr(made, "_value_"):
        try:
            made._value_ = value if data_type is object else data_type(*args)
        except Exception as error:
            raise TypeError("_value_ not set in __new__, unable to create it") from error
    made._name_, made.__objclass__ = name, cls
    made.__init__(*args)
    made._sort_order_ = len(cls._member_names_)
    if (earlier := cls._find_member_(made._value_)) is not None:
        made = earlier
    else:
        cls._note_value_(made._value_, made)
        if cls._admit_(made._value_):
            cls._member_names_.append(name)
    cls._add_member_(name, made)


def describe_aliases(enumeration: Any) -> str:
    return ", ".join(
        f"{name} -> {it.name}" for name, it in enumeration.__members__.items() if name != it.name
    )


def _check_order(cls: Any, order: Any) -> None:
    names = order.replace(",", " ").split() if isinstance(order, str) else order
    names = [name for name in names if name in cls._member_names_ or name not in cls._member_map_]
    if names != cls._member_names_:
        raise TypeError(f"member order does not match _order_:\n  {cls._member_names_!r}\n  {names!r}")


class EnumType(_type):  # type: ignore[misc]
    """Turns the names in a class body into members."""

    @classmethod
    def __prepare__(mcls, name: str, bases: Any, **kwds: Any) -> Any:
        for ancestor in (it for base in bases for it in base.__mro__):
            if isinstance(ancestor, EnumType) and ancestor._member_names_:
                raise TypeError(f"<enum {name!r}> cannot extend {ancestor!r}")
        if bases and not isinstance(bases[-1], EnumType):
            raise TypeError(
                "new enumerations should be created as `EnumName([mixin_type, ...] [data_type,] enum_type)`"
            )
        body = EnumDict(name)
        if bases:
            body["_generate_next_value_"] = staticmethod(bases[-1]._generate_next_value_)
        return body

    def __new__(mcls, name: str, bases: Any, classdict: Any, *, boundary: Any = None, **kwds: Any) -> Any:
        body = dict(classdict)
        for key in "_ignore_", *classdict._ignored:
            body.pop(key, None)
        values = {key: body.pop(key) for key in classdict.member_names}
        if invalid := values.keys() & {"mro", ""}:
            raise ValueError(f"invalid enum member name(s) {','.join(map(repr, invalid))}")
        order, own_new, defined = body.pop("_order_", None), body.get("__new__"), set(body)
        parent, data_type = bases[-1] if bases else object, _data_type(name, bases)
        if type(generate := body.get("_generate_next_value_")) is type(_data_type):
            body["_generate_next_value_"] = staticmethod(generate)
        body.update(_member_names_=[], _member_map_={}, _value2member_map_={}, _unhashable_=[])
        body.update(_member_type_=data_type, _new_member_=_constructor(own_new, data_type, parent))
        body.update(
            _value_repr_=_value_repr(bases), _boundary_=boundary or getattr(parent, "_boundary_", None)
        )
        cls = super().__new__(mcls, name, bases, body, **kwds)
        if body.get("__module__") == "enum" and name in ("Enum", "ReprEnum"):
            _roots.setdefault(name, cls)
        for key, value in values.items():
            _make_member(cls, key, value)
        if bases:
            _choose_methods(cls, defined, parent)
            if own_new is not None:
                cls.__new_member__ = own_new
            cls.__new__ = _roots["Enum"].__new__
        cls._finish_(defined)
        if order is not None:
            _check_order(cls, order)
        return cls

    def __call__(
        cls: Any,
        value: Any,
        names: Any = MISSING,
        *values: Any,
        module: Any = None,
        qualname: Any = None,
        type: Any = None,
        start: int = 1,
        boundary: Any = None,
    ) -> Any:
        """Finds the member with a value or, if there are no members, makes a new enumeration."""
        if cls._member_map_:
            return cls.__new__(cls, value if names is MISSING else (value, names, *values))
        if names is MISSING and type is None:
            raise TypeError(
                f"{cls} has no members; specify `names=()` if you meant to create a new, empty, enum"
            )
        bases, meta = (cls,) if type is None else (type, cls), cls.__class__
        body = meta.__prepare__(value, bases)
        names = () if names is MISSING or names is None else names
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        earlier: list[Any] = []
        for entry in names.items() if hasattr(names, "keys") else names:
            if isinstance(entry, str):
                earlier.append(cls._generate_next_value_(entry, start, len(earlier), earlier[:]))
                entry = entry, earlier[-1]
            key, body[key] = entry
        body["__module__"] = module or sys._getframemodulename(1) or "<unknown>"
        if qualname is not None:
            body["__qualname__"] = qualname
        return meta.__new__(meta, value, bases, body, boundary=boundary)

    def _admit_(cls, value: Any) -> bool:
        """Takes note of a new member's value, and tells whether iteration includes it."""
        return True

    def _finish_(cls, defined: set[str]) -> None:
        """Runs once the members are made."""

    def _find_member_(cls, value: Any) -> Any:
        try:
            return cls._value2member_map_.get(value)
        except TypeError:
            pairs = *cls._unhashable_, *cls._value2member_map_.items()
            return next((found for known, found in pairs if known == value), None)

    def _note_value_(cls, value: Any, member: Any) -> None:
        try:
            cls._value2member_map_.setdefault(value, member)
        except TypeError:
            cls._unhashable_.append((value, member))

    def _add_member_(cls, name: str, member: Any) -> None:
        if cls._member_map_.get(name, member) is not member:
            raise NameError(f"{name!r} is already bound: {cls._member_map_[name]!r}")
        shown = member
        for hidden in [base.__dict__[name] for base in cls.__mro__[1:] if name in base.__dict__]:
            # The class must give the member, while members still give what they inherit.
            if isinstance(hidden, (property, DynamicClassAttribute)):
                shown = member_property(hidden.fget, hidden.fset, hidden.fdel)
            elif is_descriptor(hidden):
                shown = member_property(hidden.__get__, getattr(hidden, "__set__", None))
            else:
                shown = member_property(lambda _, value=hidden: value)
            shown.member = member
            shown.__set_name__(cls, name)
            break
        _type.__setattr__(cls, name, shown)
        cls._member_map_[name] = member

    @property
    def __members__(cls) -> Any:
        """Every name with its member, aliases included."""
        return MappingProxyType(cls._member_map_)

    @property
    def __signature__(cls) -> Any:
        from inspect import Parameter, Signature

        return Signature([Parameter("values", Parameter.VAR_POSITIONAL)]) if cls._member_names_ else None

    def __contains__(cls, value: Any) -> bool:
        if isinstance(value, cls) or cls._find_member_(value) is not None:
            return True
        try:
            return hasattr(cls, "_singles_mask_") and isinstance(cls._missing_(value), cls)
        except ValueError:
            return False

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Any:
        return map(cls._member_map_.__getitem__, cls._member_names_)

    def __reversed__(cls) -> Any:
        return reversed(list(cls))

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __bool__(cls) -> bool:
        return True

    def __repr__(cls) -> str:
        return f"<{'flag' if hasattr(cls, '_singles_mask_') else 'enum'} {cls.__name__!r}>"

    def __dir__(cls) -> list[str]:
        special = "class contains doc getitem iter len members module name qualname init_subclass".split()  # noqa: SIM905
        special += ["new"] * (cls._new_member_ is not object.__new__)
        inherited = () if cls._member_type_ is object else dir(cls._member_type_)
        return sorted({*(f"__{name}__" for name in special), *cls._member_names_, *inherited})

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in vars(cls).get("_member_map_", ()):
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)
