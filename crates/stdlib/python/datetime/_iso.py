"""Reads ISO 8601 into the arguments of constructors."""

import re

from ._date import civil, date
from ._span import timedelta
from ._zone import timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DATE = r"(\d{4})(?P<dash>-?)(?:(\d\d)(?P=dash)(\d\d)|W(\d\d)(?:(?P=dash)(\d))?)"
_CLOCK = r"(\d\d)(?:(?P<@>:?)(\d\d)(?:(?P=@)(\d\d)(?:[.,](\d+))?)?)?"
_TIME = rf"{_CLOCK.replace('@', 'colon')}(?:(Z)|([-+]){_CLOCK.replace('@', 'offset_colon')})?"

# What `isoformat` writes is read by a shorter way. Offsets that it matches are few enough to keep.
_usual_date = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII).fullmatch
_usual_moment = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)[T ](?!24)(\d\d):(\d\d):(\d\d)(?:\.(\d{1,6}))?(Z|[-+]\d\d:(?:00|15|30|45))?",
    re.ASCII,
).fullmatch
_zones: dict[str, Any] = {}


def _groups(pattern: str, text: str) -> tuple[Any, ...]:
    if not isinstance(text, str):
        raise TypeError("fromisoformat: argument must be str")
    if not (found := re.fullmatch(pattern, text, re.ASCII | re.DOTALL)):
        raise ValueError(f"Invalid isoformat string: {text!r}")
    return found.groups("")


def _day(year: str, _: str, month: str, day: str, week: str, weekday: str) -> tuple[int, ...]:
    if week:
        by_week: date = date.fromisocalendar(int(year), int(week), int(weekday or 1))
        return by_week._fields_
    return int(year), int(month), int(day)


def _clock(hour: str, _: str, minute: str, second: str, fraction: str) -> list[int]:
    return [int(hour or 0), int(minute or 0), int(second or 0), int(fraction[:6].ljust(6, "0"))]


def _time(groups: tuple[Any, ...]) -> list[Any]:
    numbers, zone = _clock(*groups[:5]), None
    if groups[5] or groups[6]:
        hours, minutes, seconds, micros = _clock(*groups[7:])
        offset = timedelta(0, hours * 3600 + minutes * 60 + seconds, micros)
        zone = timezone(-offset if groups[6] == "-" else offset)
    if numbers[0] == 24 and any(numbers[1:]):
        raise ValueError("minute, second, and microsecond must be 0 when hour is 24")
    return [0 if numbers[0] == 24 else numbers[0], *numbers[1:], zone]


def read_date(text: str) -> tuple[int, ...]:
    if type(text) is str and _usual_date(text):
        return int(text[:4]), int(text[5:7]), int(text[8:])
    return _day(*_groups(_DATE, text))


def read_time(text: str) -> list[Any]:
    return _time(_groups("T?" + _TIME, text))


def read_moment(text: str) -> list[Any]:
    if type(text) is str and (found := _usual_moment(text)):
        year, month, day_of_month, hour, minute, second, fraction, offset = found.groups()
        micros = int(fraction.ljust(6, "0")) if fraction else 0
        zone = offset and (_zones.get(offset) or _zones.setdefault(offset, read_time("00" + offset)[-1]))
        return [int(year), int(month), int(day_of_month), int(hour), int(minute), int(second), micros, zone]
    groups = _groups(f"{_DATE}(?:.{_TIME})?", text)
    day = _day(*groups[:6])
    return [*(civil(date(*day).toordinal() + 1) if groups[6] == "24" else day), *_time(groups[6:])]
