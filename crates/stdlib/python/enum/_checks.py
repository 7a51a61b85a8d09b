"""Decorators that check an enumeration as it is defined."""

from ._flags import Flag
from ._meta import EnumType, describe_aliases
from ._mixed import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"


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
            elif check is UNIQUE and (aliases := describe_aliases(enumeration)):
                raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
        return enumeration
