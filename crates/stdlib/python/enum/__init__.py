"""Enumerations: classes whose instances are a fixed set of named values."""

import sys

from _lazy_names import exports

from ._kinds import Enum
from ._meta import EnumType, describe_aliases
from ._namespace import EnumDict, auto, member, nonmember, property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOMES = {
    "enum._checks": "CONTINUOUS NAMED_FLAGS UNIQUE EnumCheck verify",
    "enum._flags": "CONFORM EJECT KEEP STRICT Flag FlagBoundary IntFlag show_flag_values",
    "enum._mixed": "IntEnum ReprEnum StrEnum",
}
__getattr__, __dir__ = exports(globals(), _HOMES)

__all__ = [
    "Enum", "EnumDict", "EnumMeta", "EnumType", "auto", "global_enum", "global_enum_repr", "global_flag_repr",
    "global_str", "member", "nonmember", "pickle_by_enum_name", "pickle_by_global_name", "property", "unique",
]  # fmt: skip
__all__ += [name for name in " ".join(_HOMES.values()).split() if name != "show_flag_values"]

EnumMeta = EnumType


def unique(enumeration: Any) -> Any:
    """Refuses an enumeration in which two names have one value."""
    if aliases := describe_aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def global_enum_repr(self: Any) -> str:
    """`module.NAME`."""
    return f"{type(self).__module__.rpartition('.')[2]}.{self._name_}"


def global_flag_repr(self: Any) -> str:
    """`module.FIRST|module.SECOND`."""
    module = type(self).__module__.rpartition(".")[2]
    if self._name_ is None:
        return f"{module}.{type(self).__name__}({self._value_!r})"
    return "|".join(part if part[0].isdigit() else f"{module}.{part}" for part in self._name_.split("|"))


def global_str(self: Any) -> Any:
    """The member's name alone."""
    return f"{type(self).__name__}({self._value_!r})" if self._name_ is None else self._name_


def global_enum(cls: Any, update_str: bool = False) -> Any:
    """Makes the members globals of their module, and shows them as such."""
    from ._flags import Flag
    from ._mixed import ReprEnum

    cls.__repr__ = global_flag_repr if issubclass(cls, Flag) else global_enum_repr
    if update_str or not issubclass(cls, ReprEnum):
        cls.__str__ = global_str
    vars(sys.modules[cls.__module__]).update(cls.__members__)
    return cls


def pickle_by_global_name(self: Any, proto: Any) -> Any:
    """A `__reduce_ex__` for members that are globals of their module."""
    return self.name


def pickle_by_enum_name(self: Any, proto: Any) -> Any:
    """A `__reduce_ex__` that finds a member again by its name."""
    return getattr, (type(self), self._name_)
