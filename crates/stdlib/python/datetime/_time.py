"""Times of day."""

from operator import eq, index

from ._date import iso, packed, render
from ._span import SECOND, allocate, span
from ._value import Record, field, seal, type_name
from ._zone import ask, check_zone, offset_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LIMITS = {"hour": 23, "minute": 59, "second": 59, "microsecond": 999999}
_WIDTHS = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}


def time_fields(hour: Any, minute: Any, second: Any, micro: Any, zone: Any, fold: Any) -> tuple[Any, ...]:
    if not type(hour) is type(minute) is type(second) is type(micro) is type(fold) is int:
        hour, minute, second, micro, fold = map(index, (hour, minute, second, micro, fold))
    if not (0 <= hour < 24 and 0 <= minute < 60 and 0 <= second < 60 and 0 <= micro < SECOND):
        for number, (name, limit) in zip((hour, minute, second, micro), _LIMITS.items(), strict=True):
            if not 0 <= number <= limit:
                raise ValueError(f"{name} must be in 0..{limit}, not {number}")
    if not 0 <= fold <= 1:
        raise ValueError(f"fold must be either 0 or 1, not {fold}")
    if zone is not None:
        check_zone(zone)
    return hour, minute, second, micro, zone, fold


class Clocked(Record):
    """A record whose last six fields are those of a time."""

    __slots__ = ()
    hour, minute, second, microsecond, tzinfo, fold = map(field, range(-6, 0))
    _plural_: str
    _ask: Any

    def utcoffset(self) -> Any:
        """How far ahead of UTC this is, or `None` if that is not known."""
        return self._ask("utcoffset")

    def dst(self) -> Any:
        """How much of the offset is daylight saving, or `None`."""
        return self._ask("dst")

    def tzname(self) -> Any:
        """What the zone is called, or `None`."""
        return self._ask("tzname")

    def _lead(self, other: Any) -> Any:
        """How many microseconds later this is, or `None` if only one of the two has an offset."""
        lead = self._micros_ - other._micros_
        if self._zone_ is other._zone_ or (mine := self._ask("utcoffset")) == (
            theirs := other._ask("utcoffset")
        ):
            return lead
        return None if mine is None or theirs is None else lead - mine._micros_ + theirs._micros_

    def _depends_on_fold(self) -> bool:
        return bool(self.replace(fold=1 - self._fields_[-1])._ask("utcoffset") != self._ask("utcoffset"))

    def _compare(self, other: object, test: Any) -> Any:
        if not isinstance(other, Clocked) or other._plural_ != self._plural_:
            return NotImplemented
        if self._zone_ is other._zone_:
            return test(self._micros_, other._micros_)
        lead = self._lead(other)
        if test is eq:
            # The hash ignores `fold`, so a time that it would move equals nothing in another zone.
            return lead == 0 and not self._depends_on_fold() and not other._depends_on_fold()
        if lead is None:
            raise TypeError(f"can't compare offset-naive and offset-aware {self._plural_}")
        return test(lead, 0)

    def __hash__(self) -> int:
        if self._zone_ is None:
            return hash(self._micros_)
        offset = (self.replace(fold=0) if self._fields_[-1] else self)._ask("utcoffset")
        return hash(self._micros_ - (offset._micros_ if offset else 0))

    def _clock_text(self, timespec: str) -> str:
        width = (15 if self._fields_[-3] else 8) if timespec == "auto" else _WIDTHS.get(timespec)
        if width is None:
            raise ValueError("Unknown timespec value")
        text = ("%02d:%02d:%02d.%06d" % self._fields_[-6:-2])[:width]  # noqa: UP031
        return text if self._zone_ is None else text + offset_text(self._ask("utcoffset"))

    def __reduce_ex__(self, protocol: Any) -> Any:
        *numbers, micro, zone, fold = self._fields_
        if dated := len(numbers) > 3:
            numbers[:1] = divmod(numbers[0], 256)
        numbers[2 * dated] += 128 * (fold and protocol > 3)
        state = bytes(numbers) + micro.to_bytes(3)
        return type(self), (state,) if zone is None else (state, zone)

    def __reduce__(self) -> Any:
        return self.__reduce_ex__(2)

    def __repr__(self) -> str:
        *numbers, zone, fold = self._fields_
        shown = numbers[
            : len(numbers) - (not self._fields_[-3]) - (not self._fields_[-3] and not self._fields_[-4])
        ]
        extras = [f"tzinfo={zone!r}"] * (zone is not None)
        if fold:
            extras.insert(len(numbers) == 4, "fold=1")
        return f"{type_name(self)}({', '.join([*map(str, shown), *extras])})"


class time(Clocked):
    """A time of day, with or without a zone."""

    __module__ = "datetime"
    __slots__ = ()
    _names_, _plural_ = (*_LIMITS, "tzinfo", "fold"), "times"
    min: time
    max: time
    resolution = span(1)

    def __new__(
        cls,
        hour: Any = 0,
        minute: Any = 0,
        second: Any = 0,
        microsecond: Any = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        if state := packed(hour, 6):
            tzinfo = None if minute == 0 else minute
            (fold, hour), minute, second, microsecond = (
                divmod(state[0], 128),
                state[1],
                state[2],
                int.from_bytes(state[3:]),
            )
        made = allocate(cls)
        made._fields_ = time_fields(hour, minute, second, microsecond, tzinfo, fold)
        hour, minute, second, microsecond, made._zone_, _ = made._fields_
        made._micros_ = (hour * 3600 + minute * 60 + second) * SECOND + microsecond
        return made

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        """Reads ISO 8601."""
        return cls(*iso().read_time(text))

    @classmethod
    def strptime(cls, text: str, template: str, /) -> Any:
        """Reads text that is laid out as a template says."""
        from ._strptime import parse

        return cls(*parse(text, template)[3:])

    def _ask(self, question: str) -> Any:
        return ask(self._zone_, question, None)

    def isoformat(self, timespec: str = "auto") -> str:
        """Text such as `04:05:06.000007+01:00`."""
        return self._clock_text(timespec)

    def strftime(self, format: str) -> str:
        """Text that is laid out as a template says."""
        return render(self, format, (1900, 1, 1, *self._fields_[:3], 0, 1, -1))


time.min, time.max = time(), time(*_LIMITS.values())
seal(time)
