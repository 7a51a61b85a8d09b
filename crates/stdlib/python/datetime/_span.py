"""Spans of time, held as a whole number of microseconds."""

from ._value import Ordered, seal, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SECOND = 1_000_000
DAY = 86400 * SECOND
allocate: Any = object.__new__
_MAX_DAYS = 999_999_999
_UNITS = {"microseconds": 1, "milliseconds": 1000, "seconds": SECOND, "minutes": 60 * SECOND}
_UNITS |= {"hours": 3600 * SECOND, "days": DAY, "weeks": 7 * DAY}


def _nearest(numerator: int, denominator: int) -> int:
    """The nearest integer to a ratio. Ties go to the even one."""
    quotient, rest = divmod(numerator, denominator)
    return quotient + (2 * abs(rest) + quotient % 2 > abs(denominator))


def span(micros: int, cls: Any = None) -> timedelta:
    if not -_MAX_DAYS <= micros // DAY <= _MAX_DAYS:
        if abs(micros // DAY) >> 31:
            raise OverflowError("Python int too large to convert to C int")
        raise OverflowError(f"days={micros // DAY}; must have magnitude <= {_MAX_DAYS}")
    made: timedelta = allocate(cls or timedelta)
    made._micros_ = micros
    return made


def _split(length: timedelta) -> tuple[int, int, int]:
    return length._micros_ // DAY, *divmod(length._micros_ % DAY, SECOND)


class timedelta(Ordered):
    """The difference between two moments."""

    __module__ = "datetime"
    __slots__ = ()
    min: timedelta
    max: timedelta
    resolution: timedelta
    days = property(lambda self: self._micros_ // DAY)
    seconds = property(lambda self: self._micros_ % DAY // SECOND)
    microseconds = property(lambda self: self._micros_ % SECOND)

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        if type(days) is type(seconds) is type(microseconds) is type(milliseconds) is int and (
            type(minutes) is type(hours) is type(weeks) is int
        ):
            seconds += (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60
            return span(seconds * SECOND + milliseconds * 1000 + microseconds, cls)
        total, leftover = 0, 0.0
        amounts = microseconds, milliseconds, seconds, minutes, hours, days, weeks
        for amount, (name, unit) in zip(amounts, _UNITS.items(), strict=True):
            if isinstance(amount, int):
                total += amount * unit
            elif isinstance(amount, float):
                part = (amount - int(amount)) * unit
                total += int(amount) * unit + int(part)
                leftover += part - int(part)
            else:
                raise TypeError(f"unsupported type for timedelta {name} component: {type_name(amount)}")
        if leftover:
            top, bottom = leftover.as_integer_ratio()
            total = _nearest(total * bottom + top, bottom)
        return span(total, cls)

    def total_seconds(self) -> float:
        """The whole span in seconds."""
        return self._micros_ / SECOND

    def _compare(self, other: object, test: Any) -> Any:
        return test(self._micros_, other._micros_) if isinstance(other, timedelta) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._micros_)

    def __bool__(self) -> bool:
        return self._micros_ != 0

    def __neg__(self) -> timedelta:
        return span(-self._micros_)

    def __pos__(self) -> timedelta:
        return span(self._micros_)

    def __abs__(self) -> timedelta:
        return span(abs(self._micros_))

    def __add__(self, other: object) -> Any:
        return span(self._micros_ + other._micros_) if isinstance(other, timedelta) else NotImplemented

    def __sub__(self, other: object) -> Any:
        return span(self._micros_ - other._micros_) if isinstance(other, timedelta) else NotImplemented

    def __rsub__(self, other: object) -> Any:
        return span(other._micros_ - self._micros_) if isinstance(other, timedelta) else NotImplemented

    def __mul__(self, other: object) -> Any:
        if not isinstance(other, (int, float)):
            return NotImplemented
        top, bottom = other.as_integer_ratio()
        return span(_nearest(self._micros_ * top, bottom))

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: object) -> Any:
        if isinstance(other, (int, float)):
            top, bottom = other.as_integer_ratio()
            return span(_nearest(self._micros_ * bottom, top))
        return self._micros_ / other._micros_ if isinstance(other, timedelta) else NotImplemented

    def __floordiv__(self, other: object) -> Any:
        if isinstance(other, int):
            return span(self._micros_ // other)
        return self._micros_ // other._micros_ if isinstance(other, timedelta) else NotImplemented

    def __mod__(self, other: object) -> Any:
        return span(self._micros_ % other._micros_) if isinstance(other, timedelta) else NotImplemented

    def __divmod__(self, other: object) -> Any:
        return (self // other, self % other) if isinstance(other, timedelta) else NotImplemented

    def __reduce__(self) -> Any:
        return type(self), _split(self)

    def __repr__(self) -> str:
        parts = [
            f"{name}={value}"
            for name, value in zip(("days", "seconds", "microseconds"), _split(self), strict=True)
            if value
        ]
        return f"{type_name(self)}({', '.join(parts) or 0})"

    def __str__(self) -> str:
        days, seconds, micros = _split(self)
        before = f"{days} day{'s' * (abs(days) != 1)}, " if days else ""
        after = f".{micros:06}" if micros else ""
        return f"{before}{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}{after}"


timedelta.min, timedelta.max = span(-_MAX_DAYS * DAY), span((_MAX_DAYS + 1) * DAY - 1)
timedelta.resolution = span(1)
seal(timedelta)
