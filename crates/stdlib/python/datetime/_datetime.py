"""Moments: a day with a time."""

import time as clock
from operator import index

from ._date import MAXYEAR, REQUIRED, civil, date, date_fields, iso, moved, ordinal, packed
from ._span import DAY, SECOND, allocate, span, timedelta
from ._time import Clocked, time, time_fields
from ._value import seal, type_name
from ._zone import UTC, ask, check_zone, timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EPOCH = ordinal(1970, 1, 1) * DAY
_Date, _Time = date, time


def _local_offset(micros: int) -> int:
    """How far ahead of UTC the local clock is, at a time in UTC."""
    return clock.localtime((micros - _EPOCH) // SECOND).tm_gmtoff * SECOND


def _local_to_utc(wall: int, fold: int) -> int:
    before, after = _local_offset(wall - DAY), _local_offset(wall + DAY)
    preferred, other = (after, before) if fold else (before, after)
    only_other_fits = _local_offset(wall - preferred) != preferred and _local_offset(wall - other) == other
    return wall - (other if only_other_fits else preferred)


def _from_seconds(timestamp: Any) -> int:
    if not isinstance(timestamp, float):
        timestamp = index(timestamp)
    elif timestamp != timestamp:  # noqa: PLR0124
        raise ValueError("Invalid value NaN (not a number)")
    if abs(timestamp) >= 2**63:
        raise OverflowError("timestamp out of range for platform time_t")
    micros: int = _EPOCH + int(timestamp) * SECOND + round((timestamp - int(timestamp)) * SECOND)
    date_fields(*civil(micros // DAY))
    return micros


def _deprecated(name: str, replacement: str) -> None:
    from warnings import warn

    warn(
        f"datetime.datetime.{name}() is deprecated and scheduled for removal in a future version. "
        f"Use timezone-aware objects to represent datetimes in UTC: datetime.datetime.{replacement}.",
        DeprecationWarning,
        stacklevel=3,
    )


class datetime(Clocked, date):
    """A day and a time, with or without a zone."""

    __module__ = "datetime"
    __slots__ = ()
    _names_, _plural_ = date._names_ + time._names_, "datetimes"
    resolution = span(1)

    def __new__(
        cls,
        year: Any,
        month: Any = REQUIRED,
        day: Any = REQUIRED,
        hour: Any = 0,
        minute: Any = 0,
        second: Any = 0,
        microsecond: Any = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        if day is REQUIRED and (state := packed(year, 10)):
            tzinfo = None if month is REQUIRED else month
            year, microsecond = int.from_bytes(state[:2]), int.from_bytes(state[7:])
            fold, month = divmod(state[2], 128)
            day, hour, minute, second = state[3:7]
        made = allocate(cls)
        made._fields_ = date_fields(year, month, day) + time_fields(
            hour, minute, second, microsecond, tzinfo, fold
        )
        year, month, day, hour, minute, second, microsecond, made._zone_, _ = made._fields_
        made._micros_ = (
            ordinal(year, month, day) * DAY + (hour * 3600 + minute * 60 + second) * SECOND + microsecond
        )
        return made

    @classmethod
    def _wall(cls, micros: int, zone: Any, fold: int = 0) -> Any:
        """The moment that has these `_micros_`."""
        year, month, day = moved(micros // DAY)
        seconds = micros % DAY // SECOND
        fields = (
            year,
            month,
            day,
            seconds // 3600,
            seconds // 60 % 60,
            seconds % 60,
            micros % SECOND,
            zone,
            fold,
        )
        if cls is not datetime:
            return cls(*fields[:-1], fold=1) if fold else cls(*fields[:-1])
        made = allocate(cls)
        made._fields_, made._micros_, made._zone_ = fields, micros, zone
        return made

    def _universal(self) -> int:
        offset: timedelta | None = self._ask("utcoffset")
        return (
            _local_to_utc(self._micros_, self._fields_[-1])
            if offset is None
            else self._micros_ - offset._micros_
        )

    def _ask(self, question: str) -> Any:
        return ask(self._zone_, question, self)

    @classmethod
    def _at(cls, micros: int, zone: Any) -> Any:
        check_zone(zone)
        if zone is not None:
            return zone.fromutc(cls._wall(micros, zone))
        offset = _local_offset(micros)
        # A local time repeats only if the clocks have just gone back.
        is_second = _local_offset(micros - DAY) > offset and _local_to_utc(micros + offset, 0) != micros
        return cls._wall(micros + offset, None, int(is_second))

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        """The present, in a zone or in local time."""
        return cls._at(_EPOCH + clock.time_ns() // 1000, tz)

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: Any = None) -> Any:
        """The moment at a number of seconds since 1970, in a zone or in local time."""
        return cls._at(_from_seconds(timestamp), tz)

    @classmethod
    def utcnow(cls) -> Any:
        """The present in UTC, without a zone. Deprecated."""
        _deprecated("utcnow", "now(datetime.UTC)")
        return cls.now(UTC).replace(tzinfo=None)

    @classmethod
    def utcfromtimestamp(cls, timestamp: float, /) -> Any:
        """A timestamp in UTC, without a zone. Deprecated."""
        _deprecated("utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)")
        return cls._wall(_from_seconds(timestamp), None)

    @classmethod
    def combine(cls, date: Any, time: Any, tzinfo: Any = REQUIRED) -> Any:
        """A time on a day."""
        for place, part, kind in (1, date, _Date), (2, time, _Time):
            if not isinstance(part, kind):
                raise TypeError(
                    f"combine() argument {place} must be datetime.{kind.__name__}, not {type_name(part)}"
                )
        fields = (*date._fields_[:3], *time._fields_[:4], time.tzinfo if tzinfo is REQUIRED else tzinfo)
        return cls(*fields, fold=1) if time.fold else cls(*fields)

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        return cls(*iso().read_moment(text))

    def date(self) -> Any:
        """The day alone."""
        return _Date(*self._fields_[:3])

    def time(self) -> Any:
        """The time alone, without the zone."""
        return _Time(*self._fields_[3:7], fold=self._fields_[-1])

    def timetz(self) -> Any:
        """The time and the zone."""
        return _Time(*self._fields_[3:8], fold=self._fields_[-1])

    def timestamp(self) -> float:
        """Seconds since 1970 began in UTC."""
        return (self._universal() - _EPOCH) / SECOND

    def astimezone(self, tz: Any = None) -> Any:
        """The same moment in another zone, by default the local one."""
        check_zone(tz)
        if tz is not None and tz is self._zone_:
            return self
        micros = self._universal()
        if tz is None:
            local = clock.localtime((micros - _EPOCH) // SECOND)
            tz = timezone(span(local.tm_gmtoff * SECOND), local.tm_zone)
        return self._at(micros, tz)

    def timetuple(self) -> clock.struct_time:
        saving = self._ask("dst")
        return self._struct(-1 if saving is None else int(bool(saving)))

    def utctimetuple(self) -> Any:
        """As `timetuple`, but in UTC if the offset is known."""
        return (self - (self._ask("utcoffset") or span(0)))._struct(0)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        """Text such as `2002-12-04T04:05:06+01:00`."""
        if not isinstance(sep, str) or len(sep) != 1:
            found = f"a string of length {len(sep)}" if isinstance(sep, str) else type_name(sep)
            raise TypeError(f"isoformat() argument 1 must be a unicode character, not {found}")
        return _Date.isoformat(self) + sep + self._clock_text(timespec)

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __add__(self, other: object) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return self._wall(self._micros_ + other._micros_, self._zone_)

    __radd__ = __add__

    def __sub__(self, other: object) -> Any:
        if isinstance(other, timedelta):
            return self._wall(self._micros_ - other._micros_, self._zone_)
        if not isinstance(other, datetime):
            return NotImplemented
        if (lead := self._lead(other)) is None:
            raise TypeError("can't subtract offset-naive and offset-aware datetimes")
        return span(lead)


datetime.min, datetime.max = datetime(1, 1, 1), datetime(MAXYEAR, 12, 31, 23, 59, 59, 999999)
seal(datetime)
