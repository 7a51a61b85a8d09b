"""Days of the Gregorian calendar, extended backwards to year 1."""

import sys
import time as clock
from operator import index

from ._span import DAY, allocate, span, timedelta
from ._value import Record, field, seal, type_name
from ._zone import offset_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MINYEAR, MAXYEAR, LAST_DAY = 1, 9999, 3652059
REQUIRED: Any = object()


def ordinal(year: int, month: int, day: int) -> int:
    # Years that start in March have their leap day last, and 153 days in every five months.
    if month < 3:
        year -= 1
    return (
        year * 365 + year // 4 - year // 100 + year // 400 + (153 * ((month + 9) % 12) + 2) // 5 + day - 306
    )


def civil(number: int) -> tuple[int, int, int]:
    """The inverse of `ordinal`."""
    quarters = 4 * number + 1223
    in_century = quarters % 146097 | 3
    fifths = in_century % 1461 // 4 * 5 + 2
    month = fifths // 153
    year = quarters // 146097 * 100 + in_century // 1461
    return year + 1 if month > 9 else year, (month + 2) % 12 + 1, fifths % 153 // 5 + 1


def moved(number: int) -> tuple[int, int, int]:
    if not 1 <= number <= LAST_DAY:
        raise OverflowError("date value out of range")
    return civil(number)


def _first_monday(year: int) -> int:
    """Where the year's first ISO week starts."""
    fourth = ordinal(year, 1, 4)
    return fourth - (fourth - 1) % 7


def date_fields(year: Any, month: Any, day: Any) -> tuple[int, int, int]:
    if day is REQUIRED or month is REQUIRED:
        missing = "'month' (pos 2)" if month is REQUIRED else "'day' (pos 3)"
        raise TypeError(f"function missing required argument {missing}")
    if not type(year) is type(month) is type(day) is int:
        year, month, day = index(year), index(month), index(day)
    if not MINYEAR <= year <= MAXYEAR:
        raise ValueError(f"year must be in {MINYEAR}..{MAXYEAR}, not {year}")
    if not 1 <= month <= 12:
        raise ValueError(f"month must be in 1..12, not {month}")
    if not 1 <= day <= 28:
        last = ordinal(year + month // 12, month % 12 + 1, 0) - ordinal(year, month, 0)
        if not 1 <= day <= last:
            raise ValueError(f"day {day} must be in range 1..{last} for month {month} in year {year}")
    return year, month, day


def packed(state: object, size: int) -> bytes:
    """The bytes that a pickle passes in place of the fields, or nothing."""
    if isinstance(state, str) and len(state) == size and min(state) < " ":
        return state.encode("latin-1")  # As Python 2 wrote it.
    return state if isinstance(state, bytes) and len(state) == size else b""


def iso() -> Any:
    """The reader of ISO 8601, which is loaded late since it needs `re`."""
    return sys.modules.get("datetime._iso") or __import__("datetime._iso", fromlist=["read_date"])


def render(value: Any, template: str, fields: Any) -> str:
    """Fills in the directives that `time.strftime` cannot know, and leaves the rest to it."""
    if not isinstance(template, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type_name(template)}")
    zoned = hasattr(value, "tzinfo")
    done, rest = "", template
    if fields[0] > 1000 and "%f" not in rest and "z" not in rest and "%Z" not in rest:
        return clock.strftime(template, fields)
    while rest:
        text, percent, rest = rest.partition("%")
        code = ":z" if rest.startswith(":z") else rest[:1]
        rest = rest[len(code) :]
        match code:
            case "f":
                done += f"{text}{getattr(value, 'microsecond', 0):06}"
            case "z" | ":z":
                done += text + offset_text(value._ask("utcoffset") if zoned else None, code[:-1])
            case "Z":
                done += text + (zoned and value._ask("tzname") or "").replace("%", "%%")
            case "Y" | "G":
                done += text + clock.strftime("%" + code, fields).zfill(4)
            case "F":
                done += f"{text}{fields[0]:04}-%m-%d"
            case _:
                done += text + percent + code
    return clock.strftime(done, fields)


class IsoCalendarDate(tuple):  # type: ignore[type-arg]
    """A day as ISO 8601 numbers it."""

    __module__ = "datetime"
    __slots__ = ()
    year, week, weekday = (property(lambda self, at=at: self[at]) for at in range(3))  # type: ignore[misc]

    def __reduce__(self) -> Any:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return "datetime.IsoCalendarDate(year={}, week={}, weekday={})".format(*self)


class date(Record):
    """A year, a month and a day."""

    __module__ = "datetime"
    __slots__ = ()
    _names_: tuple[str, ...] = ("year", "month", "day")
    min: Any
    max: Any
    resolution = span(DAY)
    year, month, day = map(field, range(3))

    def __new__(cls, year: Any, month: Any = REQUIRED, day: Any = REQUIRED) -> Any:
        if month is REQUIRED and (state := packed(year, 4)):
            year, month, day = int.from_bytes(state[:2]), state[2], state[3]
        made = allocate(cls)
        made._fields_ = year, month, day = date_fields(year, month, day)
        made._micros_, made._zone_ = ordinal(year, month, day) * DAY, None
        return made

    def _plus(self, days: int) -> Any:
        fields = moved(self._micros_ // DAY + days)
        if type(self) is not date:
            return type(self)(*fields)
        made = allocate(date)
        made._fields_, made._micros_, made._zone_ = fields, self._micros_ + days * DAY, None
        return made

    @classmethod
    def today(cls) -> Any:
        """The present, in local time."""
        return cls.fromtimestamp(clock.time())

    @classmethod
    def fromtimestamp(cls, timestamp: float, /) -> Any:
        """The local day at a number of seconds since 1970."""
        return cls(*clock.localtime(timestamp if isinstance(timestamp, float) else index(timestamp))[:3])

    @classmethod
    def fromordinal(cls, number: int, /) -> Any:
        """The day that has this number, counting the first of year 1 as 1."""
        if index(number) < 1:
            raise ValueError("ordinal must be >= 1")
        return cls(*civil(index(number)))

    @classmethod
    def fromisocalendar(cls, year: int, week: int, day: int) -> Any:
        """The inverse of `isocalendar`."""
        start = _first_monday(date_fields(year, 1, 1)[0])
        if not 0 < index(week) <= (_first_monday(year + 1) - start) // 7:
            raise ValueError(f"Invalid week: {week}")
        if not 1 <= index(day) <= 7:
            raise ValueError(f"Invalid weekday: {day} (range is [1, 7])")
        return cls(*civil(start + 7 * week + day - 8))

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        """Reads ISO 8601."""
        return cls(*iso().read_date(text))

    @classmethod
    def strptime(cls, text: str, template: str, /) -> Any:
        """Reads text that is laid out as a template says."""
        from ._strptime import parse

        return cls(*parse(text, template)[: len(cls._names_)])

    def toordinal(self) -> int:
        """The inverse of `fromordinal`."""
        return self._micros_ // DAY

    def weekday(self) -> int:
        """From 0 for Monday to 6 for Sunday."""
        return (self._micros_ // DAY - 1) % 7

    def isoweekday(self) -> int:
        """From 1 for Monday to 7 for Sunday."""
        return date.weekday(self) + 1

    def isocalendar(self) -> IsoCalendarDate:
        """The ISO year, week and weekday. A week belongs to the year of its Thursday."""
        year = civil(date.toordinal(self) - date.weekday(self) + 3)[0]
        return IsoCalendarDate(
            (year, (date.toordinal(self) - _first_monday(year)) // 7 + 1, date.isoweekday(self))
        )

    def _struct(self, saving: int) -> clock.struct_time:
        day_of_year = date.toordinal(self) - ordinal(self._fields_[0], 1, 0)
        return clock.struct_time((*(*self._fields_, 0, 0, 0)[:6], date.weekday(self), day_of_year, saving))

    def timetuple(self) -> clock.struct_time:
        """The fields in the form that the `time` module uses."""
        return self._struct(-1)

    def ctime(self) -> str:
        """Text such as `Wed Dec  4 00:00:00 2002`."""
        return render(self, "%a %b %e %H:%M:%S %Y", self._struct(-1))

    def strftime(self, format: str) -> str:
        """Text that is laid out as a template says."""
        return render(self, format, self.timetuple())

    def isoformat(self) -> str:
        """Text such as `2002-12-04`."""
        return "%04d-%02d-%02d" % self._fields_[:3]  # noqa: UP031

    def _is_peer(self, other: object) -> bool:
        return isinstance(other, date) and len(other._fields_) == len(self._fields_)

    def _compare(self, other: Any, test: Any) -> Any:
        return test(self._fields_, other._fields_) if self._is_peer(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._micros_)

    def __add__(self, other: object) -> Any:
        return self._plus(other._micros_ // DAY) if isinstance(other, timedelta) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._plus(-(other._micros_ // DAY))
        return span(self._micros_ - other._micros_) if self._is_peer(other) else NotImplemented

    def __reduce__(self) -> Any:
        return type(self), (bytes((*divmod(self._fields_[0], 256), *self._fields_[1:3])),)

    def __repr__(self) -> str:
        return f"{type_name(self)}{self._fields_}"


date.min, date.max = date(MINYEAR, 1, 1), date(MAXYEAR, 12, 31)
seal(date)
