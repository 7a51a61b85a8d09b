"""Enumerations whose members are bits that combine."""

from operator import and_, or_, xor

from ._kinds import Enum
from ._mixed import ReprEnum, StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "enum"


class FlagBoundary(StrEnum):
    """What a flag does with unknown bits: refuses them, drops them, becomes an int, or keeps them."""

    STRICT, CONFORM, EJECT, KEEP = "strict", "conform", "eject", "keep"


STRICT, CONFORM = FlagBoundary.STRICT, FlagBoundary.CONFORM
EJECT, KEEP = FlagBoundary.EJECT, FlagBoundary.KEEP


def show_flag_values(value: Any) -> list[int]:
    """The powers of two that add up to a value."""
    bits = value.value if isinstance(value, Enum) else value
    if bits < 0:
        raise ValueError(f"{value!r} is not a positive integer")
    return [1 << at for at in range(bits.bit_length()) if bits >> at & 1]


def _binary(number: int, width: int) -> str:
    return f"0b{int(number < 0)} {number & (1 << width) - 1:0{width}b}"


def _operator(symbol: str, combine: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        kind = type(self)
        if type(other) is kind or isinstance(other, kind):
            other = other._value_
        elif kind._member_type_ is object or not isinstance(other, kind._member_type_):
            return NotImplemented
        if self._value_ is None or other is None:
            raise TypeError(f"'{kind(None)}' cannot be combined with other flags with {symbol}")
        bits = combine(self._value_, other)
        known = kind._value2member_map_.get(bits)
        return kind(bits) if known is None else known

    return method


class Flag(Enum, boundary=STRICT):
    """The base of enumerations that support the bitwise operators."""

    _numeric_repr_: Any = repr

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: Any, last_values: Any) -> Any:
        if not count:
            return 1 if start is None else start
        if not isinstance(highest := max(last_values), int):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _admit_(cls: Any, value: Any) -> bool:
        if not isinstance(value, int):
            return False
        is_single = value > 0 and value.bit_count() == 1
        cls._flag_mask_ |= value
        cls._singles_mask_ |= value if is_single else 0
        return is_single

    @classmethod
    def _finish_(cls: Any, defined: set[str]) -> None:
        cls._flag_mask_, cls._singles_mask_ = (
            getattr(cls, "_flag_mask_", 0),
            getattr(cls, "_singles_mask_", 0),
        )
        cls._all_bits_ = (1 << cls._flag_mask_.bit_length()) - 1
        # A data type comes first among the bases, but its operators would give plain values.
        for name in ["__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__"]:
            if name not in defined and getattr(cls, name) is getattr(cls._member_type_, name, None):
                setattr(cls, name, getattr(Flag, name))

    @classmethod
    def _iter_member_(cls: Any, value: Any) -> Any:
        return (member for member in cls if member._value_ & value)

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")  # noqa: TRY004
        given, known, span, boundary = value, cls._flag_mask_, cls._all_bits_, cls._boundary_
        if not ~span <= value <= span or value & span & ~known:
            if boundary is STRICT:
                width = max(value.bit_length(), known.bit_length())
                bits = f"\n    given {_binary(value, width)}\n  allowed {_binary(known, width)}"
                raise ValueError(f"{cls!r} invalid value {value!r}{bits}")
            if boundary is EJECT:
                return value
            if boundary is CONFORM:
                value &= known
            elif value < 0:
                value += max(span + 1, 1 << value.bit_length())
        value += span + 1 if value < 0 else 0
        made = cls._value2member_map_.get(value)
        if made is None:
            made = cls._combination(value)
        cls._value2member_map_[given] = cls._value2member_map_[value] = made
        return made

    @classmethod
    def _combination(cls: Any, value: int) -> Any:
        data_type = cls._member_type_
        made = object.__new__(cls) if data_type is object else data_type.__new__(cls, value)
        parts, rest = list(cls._iter_member_(value)), value
        if value & cls._flag_mask_ & ~cls._singles_mask_:
            inside = (it for it in cls._member_map_.values() if it._value_ and not it._value_ & ~value)
            parts = list(dict.fromkeys([*parts, *inside]))
        for part in parts:
            rest &= ~part._value_
        if rest and parts and cls._boundary_ is STRICT:
            raise ValueError(f"{cls!r}: no members with value {rest!r}")
        names = [part._name_ for part in parts] + ([cls._numeric_repr_(rest)] if rest else [])
        made._value_, made._name_ = value, "|".join(names) if parts else None
        return made

    def __contains__(self, other: Any) -> bool:
        if type(other) is not type(self) and not isinstance(other, type(self)):
            kinds = f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            raise TypeError(f"unsupported operand type(s) for 'in': {kinds}")
        return not other._value_ & ~self._value_

    def __iter__(self) -> Any:
        return self._iter_member_(self._value_)

    def __len__(self) -> Any:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __repr__(self) -> str:
        return super().__repr__() if self._name_ else super().__repr__().replace(".None", "", 1)

    def __str__(self) -> str:
        return super().__str__() if self._name_ else f"{type(self).__name__}({self._value_!r})"

    __or__ = __ror__ = _operator("|", or_)
    __and__ = __rand__ = _operator("&", and_)
    __xor__ = __rxor__ = _operator("^", xor)

    def __invert__(self: Any) -> Any:
        if self._value_ is None:
            raise TypeError(f"'{self}' cannot be inverted")
        kind, boundary = type(self), self._boundary_
        bits = ~self._value_ & (-1 if boundary is EJECT or boundary is KEEP else self._singles_mask_)
        known = kind._value2member_map_.get(bits)
        return kind(bits) if known is None else known


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):
    """A flag whose members are also integers."""
