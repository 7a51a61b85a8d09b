"""Enumerations whose members are also plain values."""

from ._kinds import Enum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"


class ReprEnum(Enum):
    """An enumeration whose members print as their values do, except with `repr`."""


class IntEnum(int, ReprEnum):
    """An enumeration whose members are also integers."""


class StrEnum(str, ReprEnum):
    """An enumeration whose members are also strings."""

    def __new__(cls, *values: Any) -> Any:
        if len(values) > 3:
            raise TypeError(f"too many arguments for str(): {values!r}")
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        for role, value in zip(("encoding", "errors"), values[1:], strict=False):
            if not isinstance(value, str):
                raise TypeError(f"{role} must be a string, not {value!r}")
        made = str.__new__(cls, *values)
        made._value_ = str(*values)
        return made

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()
