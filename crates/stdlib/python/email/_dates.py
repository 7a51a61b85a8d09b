"""The dates of RFC 5322, and the looser forms that are met in practice."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
_MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
)  # fmt: skip
_MONTHS = {name[:size].lower(): number for number, name in enumerate(_MONTH_NAMES, 1) for size in (3, None)}
_ZONE_HOURS = dict.fromkeys(("UT", "UTC", "GMT", "Z"), 0)
_ZONE_HOURS |= {f"{it}{kind}T": -4 - at + (kind == "D") for at, it in enumerate("AECMP") for kind in "SD"}


def _zone_seconds(zone: str) -> int | None:
    """None stands for an unknown zone, which is also what -0000 means."""
    if zone.upper() in _ZONE_HOURS:
        return _ZONE_HOURS[zone.upper()] * 3600
    try:
        hours, minutes = divmod(abs(int(zone)), 100)
    except ValueError:
        return None
    seconds = hours * 3600 + minutes * 60
    return (-seconds or None) if zone[0] == "-" else seconds


def _fields(text: str) -> list[str]:
    """The day, month, year, time and zone, though perhaps not in that order."""
    first, *words = text.split()
    if not first.endswith(",") and first.capitalize() not in _DAYS:
        words.insert(0, first.rpartition(",")[2])
    if len(words) == 3 and words[0].count("-") == 2:
        words[:1] = words[0].split("-")
    if len(words) == 4:
        sign = max(words[3].find("+"), words[3].find("-"))
        words[3:] = [words[3][:sign], words[3][sign:]] if sign > 0 else [words[3], ""]
    return words[:5]


def _read(text: Any) -> tuple[Any, ...] | None:
    """The year, month, day, hour, minute, second and zone."""
    try:
        day, month, year, clock, zone = _fields(text or "")
        if month.lower() not in _MONTHS:
            day, month = month, day
        if ":" in year[1:]:
            year, clock = clock, year
        if not year[0].isdigit():
            year, zone = zone, year
        clock = clock.removesuffix(",")
        hour, minute, *rest = map(int, clock.split(":" if ":" in clock else "."))
        (second,) = rest or [0]
        number = int(year.removesuffix(","))
        number += 0 if number >= 100 else 1900 if number > 68 else 2000
        date = number, _MONTHS[month.lower()], int(day.removesuffix(","))
    except ValueError, LookupError:
        return None
    return *date, hour, minute, second, _zone_seconds(zone)


def parsedate_tz(data: Any) -> Any:
    """A time tuple followed by the zone's offset in seconds, or None if the text is no date."""
    found = _read(data)
    return found and (*found[:6], 0, 1, -1, found[6] or 0)


def parsedate(data: Any) -> Any:
    """A time tuple, or None if the text is no date."""
    found = parsedate_tz(data)
    return found and found[:9]


def parsedate_to_datetime(data: Any) -> Any:
    """A `datetime`, which is naive if the zone is unknown."""
    from datetime import datetime, timedelta, timezone

    if not (found := _read(data)):
        raise ValueError(f'Invalid date value or format "{data}"')
    zone = None if found[6] is None else timezone(timedelta(seconds=found[6]))
    return datetime(*found[:6]).replace(tzinfo=zone)


def mktime_tz(data: Any) -> Any:
    """The timestamp of what `parsedate_tz` gave."""
    from calendar import timegm

    return time.mktime(data[:8] + (-1,)) if data[9] is None else timegm(data) - data[9]


def _written(when: Any, zone: str) -> str:
    year, month, day, hour, minute, second, weekday = when[:7]
    date = f"{day:02} {_MONTH_NAMES[month - 1][:3]} {year:04}"
    return f"{_DAYS[weekday]}, {date} {hour:02}:{minute:02}:{second:02} {zone}"


def format_datetime(dt: Any, usegmt: bool = False) -> str:
    """A `datetime` as it stands in a header. `usegmt` gives the form that HTTP uses."""
    from datetime import UTC

    if usegmt and dt.tzinfo != UTC:
        raise ValueError("usegmt option requires a UTC datetime")
    return _written(dt.timetuple(), "GMT" if usegmt else dt.strftime("%z") or "-0000")


def formatdate(timeval: float | None = None, localtime: bool = False, usegmt: bool = False) -> str:
    """A timestamp, or the present, as it stands in a header."""
    moment = time.time() if timeval is None else timeval
    if localtime:
        local = time.localtime(moment)
        return _written(local, time.strftime("%z", local))
    return _written(time.gmtime(moment), "GMT" if usegmt else "-0000")


def localtime(dt: Any = None) -> Any:
    """A `datetime`, or the present, in the local zone."""
    from datetime import datetime

    return (datetime.now() if dt is None else dt).astimezone()
