"""`Enum`."""

from ._meta import EnumType
from ._namespace import property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"


class _Name(property):
    def __get__(self, instance: Any, ownerclass: Any = None) -> Any:
        return property.__get__(self, None, ownerclass) if instance is None else instance._name_


class _Value(property):
    def __get__(self, instance: Any, ownerclass: Any = None) -> Any:
        return property.__get__(self, None, ownerclass) if instance is None else instance._value_


class Enum(metaclass=EnumType):
    """The base of enumerations."""

    _name_: Any
    _value_: Any

    def __new__(cls: Any, value: Any) -> Any:
        if type(value) is cls:
            return value
        try:
            return cls._value2member_map_[value]
        except KeyError, TypeError:
            pass
        if (found := cls._find_member_(value)) is not None:
            return found
        if not cls._member_map_ and cls.__new__ is not Enum.__new__:
            raise TypeError("do not use `super().__new__; call the appropriate __new__ directly")
        if not cls._member_map_:
            raise TypeError(f"{cls!r} has no members defined")
        invalid = ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        try:
            found = cls._missing_(value)
            is_ejected = cls._boundary_ == "eject" and isinstance(found, int)
            if not (found is None or isinstance(found, cls) or is_ejected):
                fault = f"returned {found!r} instead of None or a valid member"
                raise TypeError(f"error in {cls.__name__}._missing_: {fault}")
        except Exception as error:
            if not isinstance(error, ValueError):
                error.__context__ = invalid
            raise
        if found is None:
            raise invalid
        return found

    def __init__(self, *args: Any, **kwds: Any) -> None:
        pass

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        try:
            highest = max(last_values, default=start - 1)
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None
        try:
            return highest + 1
        except TypeError:
            raise TypeError(f"unable to increment {highest!r}") from None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _add_alias_(self: Any, name: str) -> None:
        type(self)._add_member_(name, self)

    def _add_value_alias_(self: Any, value: Any) -> None:
        if (found := type(self)._find_member_(value)) is not None and found is not self:
            raise ValueError(f"{value!r} is already bound: {found!r}")
        type(self)._note_value_(value, self)

    # These are read so often that they do without a call of their getters.
    name = _Name(lambda self: self._name_, doc="The member's name.")
    value = _Value(lambda self: self._value_, doc="The member's value.")

    def __repr__(self: Any) -> str:
        return f"<{type(self).__name__}.{self._name_}: {(type(self)._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __hash__(self) -> int:
        return hash(self._name_)

    def __reduce_ex__(self, proto: Any) -> Any:
        return type(self), (self._value_,)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def __dir__(self: Any) -> list[str]:
        kind = type(self)
        public = {name for owner in (self, *kind.__mro__) for name in vars(owner) if name[0] != "_"}
        inherited = () if kind._member_type_ is object else object.__dir__(self)
        names = {"__class__", "__doc__", "__eq__", "__hash__", "__module__", *public, *inherited}
        # A member's name stays if members also have a property of that name.
        hidden = {name for name in kind._member_map_ if not isinstance(vars(kind)[name], property)}
        return sorted(names - hidden)
