"""Enumerations: classes whose instances are a fixed set of named values."""

import sys

from ._flags import CONFORM, EJECT, KEEP, STRICT, Flag, FlagBoundary, IntFlag
from ._flags import show_flag_values as show_flag_values
from ._kinds import Enum, IntEnum, ReprEnum, StrEnum
from ._meta import EnumType
from ._namespace import EnumDict, auto, member, nonmember, property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "CONFORM",
    "CONTINUOUS",
    "EJECT",
    "KEEP",
    "NAMED_FLAGS",
    "STRICT",
    "UNIQUE",
    "Enum",
    "EnumCheck",
    "EnumDict",
    "EnumMeta",
    "EnumType",
    "Flag",
    "FlagBoundary",
    "IntEnum",
    "IntFlag",
    "ReprEnum",
    "StrEnum",
    "auto",
    "global_enum",
    "global_enum_repr",
    "global_flag_repr",
    "global_str",
    "member",
    "nonmember",
    "pickle_by_enum_name",
    "pickle_by_global_name",
    "property",
    "unique",
    "verify",
]  # fmt: skip

EnumMeta = EnumType


def _aliases(enumeration: Any) -> str:
    return ", ".join(
        f"{name} -> {it.name}" for name, it in enumeration.__members__.items() if name != it.name
    )


def unique(enumeration: Any) -> Any:
    """Refuses an enumeration in which two names have one value."""
    if aliases := _aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


class EnumCheck(StrEnum):
    """What `verify` can demand."""

    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck.CONTINUOUS, EnumCheck.NAMED_FLAGS, EnumCheck.UNIQUE


def _check_continuous(enumeration: Any) -> None:
    is_flag, values = issubclass(enumeration, Flag), {it.value for it in enumeration}
    if len(values) > 1:
        low, high = min(values), max(values)
        wanted = (
            (1 << bit for bit in range(low.bit_length(), high.bit_length())) if is_flag else range(low, high)
        )
        if gaps := ", ".join(str(value) for value in wanted if value not in values):
            kind = "flag" if is_flag else "enum"
            raise ValueError(f"invalid {kind} {enumeration.__name__!r}: missing values {gaps}"[:256])


def _check_named(enumeration: Any) -> None:
    names, bits = [], 0
    for name, alias in enumeration.__members__.items():
        if alias.value > 0 and (unnamed := alias.value & ~enumeration._singles_mask_):
            names.append(name)
            bits |= unnamed
    if names:
        who = f"aliases {', '.join(names[:-1])} and {names[-1]} are" if names[1:] else f"alias {names[0]} is"
        what = "value" if bits.bit_count() == 1 else "combined values of"
        hint = "[use enum.show_flag_values(value) for details]"
        raise ValueError(f"invalid Flag {enumeration.__name__!r}: {who} missing {what} {bits:#x} {hint}")


class verify:
    """A class decorator that makes the given checks."""

    def __init__(self, *checks: Any) -> None:
        self.checks = checks

    def __call__(self, enumeration: Any) -> Any:
        if not isinstance(enumeration, EnumType):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check is CONTINUOUS:
                _check_continuous(enumeration)
            elif check is NAMED_FLAGS:
                _check_named(enumeration)
            elif check is UNIQUE and (aliases := _aliases(enumeration)):
                raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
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
