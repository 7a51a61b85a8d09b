"""Sums without rounding, and the way back to the type of the data."""

import math
import sys
from fractions import Fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class StatisticsError(ValueError):
    """The data do not define the statistic."""

    __module__ = "statistics"


def _wider(kind: type, other: type) -> type:
    """The type of a result that mixes two types. A subclass beats its base."""
    for first, second in (kind, other), (other, kind):
        if first is int or first is bool or issubclass(second, first):
            return int if second is bool else second
    for first, second in (kind, other), (other, kind):
        if issubclass(first, int) or (issubclass(first, Fraction) and issubclass(second, float)):
            return second
    raise TypeError(f"don't know how to coerce {kind.__name__} and {other.__name__}")


def _ratio(number: Any) -> Any:
    if hasattr(number, "as_integer_ratio"):
        return number.as_integer_ratio()
    if hasattr(number, "denominator"):
        return number.numerator, number.denominator
    raise TypeError(f"can't convert type '{type(number).__name__}' to numerator/denominator")


class Sums:
    """The count, common type, sum and sum of squares of some numbers. Infinities and NaNs swamp both sums."""

    def __init__(self, data: Any, with_squares: bool = False) -> None:
        groups: dict[int, list[Any]] = {}
        kind: Any = int
        unbounded = []
        for number in data:
            if type(number) is not kind:
                kind = _wider(kind, type(number))
            try:
                top, bottom = _ratio(number)
            except OverflowError, ValueError:
                unbounded.append(number)
            else:
                groups.setdefault(bottom, []).append(top)
        self.kind, self.count = kind, len(unbounded) + sum(map(len, groups.values()))
        self.is_finite = not unbounded
        self.total: Any = sum(unbounded or (Fraction(sum(tops), bottom) for bottom, tops in groups.items()))
        if with_squares:
            self.squares = sum(
                Fraction(sum(top * top for top in tops), bottom**2) for bottom, tops in groups.items()
            )

    def convert(self, value: Any) -> Any:
        if not isinstance(value, Fraction):
            return self.kind(value)
        if issubclass(self.kind, int) and value.denominator != 1:
            return float(value)
        return (
            self.kind(value.numerator) / self.kind(value.denominator)
            if self._is_decimal()
            else self.kind(value)
        )

    def _is_decimal(self) -> bool:
        return issubclass(self.kind, getattr(sys.modules.get("decimal"), "Decimal", ()))

    def root(self, value: Any) -> Any:
        """The square root of a fraction, rounded once."""
        top, bottom = value.as_integer_ratio()
        if self._is_decimal():
            decimal = sys.modules["decimal"]
            # The wide quotient keeps an exact square exact, and is too close to any other to change its root.
            wide = decimal.Context(2 * decimal.getcontext().prec + (top * bottom).bit_length(), traps=[])
            return wide.divide(top, bottom).sqrt() if top else decimal.Decimal("0.0")
        shift = max(128 + bottom.bit_length() - top.bit_length(), 0) // 2
        root = math.isqrt((top << 2 * shift) // bottom)
        # An odd last bit stands for whatever was cut off.
        return (root | (root * root * bottom != top << 2 * shift)) / (1 << shift)
