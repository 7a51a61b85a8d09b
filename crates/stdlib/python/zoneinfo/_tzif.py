"""The TZif format of RFC 9636, and the POSIX rule in its footer. Times are seconds since 1970."""

import re
import struct
from datetime import date, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # The offset from UTC, how much of that is daylight saving, and the name.
    type Period = tuple[timedelta, timedelta, str]

_HEADER = struct.Struct(">4sB15x6L")
_NAME, _CLOCK = r"(<[-+\w]+>|[A-Za-z]+)", r"([-+]?\d{1,3}(?::\d\d){0,2})"
_CHANGE = rf",(M(?:1[0-2]|[1-9])\.[1-5]\.[0-6]|J?\d{{1,3}})(?:/{_CLOCK})?"


def _duration(text: str, most_hours: int) -> int:
    hours, minutes, seconds, *_ = *map(int, text.lstrip("+-").split(":")), 0, 0
    if hours > most_hours or minutes > 59 or seconds > 59:
        raise ValueError
    return (hours * 3600 + minutes * 60 + seconds) * (-1 if text[0] == "-" else 1)


def _day(text: str) -> tuple[int, int, int]:
    """For `M3.5.0`, `J60` or `59`: a month, a day in it or beyond it, and the weekday to wait for or -1."""
    if text[0] == "M":
        month, week, weekday = map(int, text[1:].split("."))
        return (month, 7 * week - 6, weekday) if week < 5 else (month + 1, -6, weekday)
    if not (text[0] == "J") <= (count := int(text.lstrip("J"))) <= 365:
        raise ValueError
    if text[0] != "J":
        return 1, count + 1, -1
    day = date.fromordinal(count)
    return day.month, day.day, -1


def _footer(text: str) -> tuple[list[Period], list[tuple[int, ...]]]:
    """Standard time, perhaps daylight saving time too, and then when each of them starts."""
    if not (found := re.fullmatch(f"{_NAME}{_CLOCK}(?:{_NAME}{_CLOCK}?{_CHANGE}{_CHANGE})?", text, re.ASCII)):
        raise ValueError
    name, west, summer_name, summer_west, start, start_time, end, end_time = found.groups()
    offset = -_duration(west, 24)
    standard = timedelta(0, offset), timedelta(), name.strip("<>")
    if not summer_name:
        return [standard], []
    summer_offset = -_duration(summer_west, 24) if summer_west else offset + 3600
    summer = timedelta(0, summer_offset), timedelta(0, summer_offset - offset), summer_name.strip("<>")
    return [summer, standard], [
        (*_day(start), _duration(start_time or "2", 167) - offset),
        (*_day(end), _duration(end_time or "2", 167) - summer_offset),
    ]


def _savings(kinds: list[tuple[int, int, int]], sequence: bytes) -> dict[int, int]:
    """A file only says whether there is daylight saving. How much shows in the standard time beside it."""
    savings: dict[int, int] = {}
    for at, kind in enumerate(sequence[1:], 1):
        for neighbour in sequence[at - 1 : at + 2 : 2] if kinds[kind][1] else ():
            if not kinds[neighbour][1] and (gap := kinds[kind][0] - kinds[neighbour][0]):
                savings.setdefault(kind, gap)
    return savings


def _read_block(data: bytes, start: int, width: int) -> tuple[list[int], list[Period], int]:
    """The instants, the periods, and where the block ends."""
    _, _, universals, standards, leaps, changes, kind_count, letters = _HEADER.unpack_from(data, start)
    unused = leaps * (width + 4) + standards + universals
    layout = f">{changes * width}s{changes}s{kind_count * 6}s{letters}s{unused}x"
    instants, sequence, records, names = struct.unpack_from(layout, data, start + _HEADER.size)
    kinds = list(struct.iter_unpack(">lBB", records))
    savings = _savings(kinds, sequence)
    periods = [
        (
            timedelta(0, offset),
            timedelta(0, savings.get(kind, 3600 * is_summer)),
            names[at:].partition(b"\0")[0].decode(),
        )
        for kind, (offset, is_summer, at) in enumerate(kinds)
    ]
    times = struct.unpack(f">{changes}{'l' if width == 4 else 'q'}", instants)
    return (
        list(times),
        [periods[kind] for kind in (0, *sequence)] if kinds or sequence else [],
        start + _HEADER.size + struct.calcsize(layout),
    )


def read_zone(data: bytes) -> tuple[list[Period], Any, Any]:
    """The distinct periods, each change with the period that it starts, and the same for yearly changes."""
    if not data.startswith(b"TZif"):
        raise ValueError("Invalid TZif file: magic not found")
    try:
        instants, periods, end = _read_block(data, 0, 4)
        footer = ""
        if data[4]:
            instants, periods, end = _read_block(data, end, 8)
            footer = data[end + 1 : data.index(b"\n", end + 1)].decode()
    except (struct.error, IndexError, ValueError) as error:
        raise ValueError("Invalid TZif file: it is cut short or damaged") from error
    try:
        future, yearly = _footer(footer) if footer else (periods[-1:], [])
    except ValueError:
        raise ValueError(f"Invalid TZ string: {footer!r}") from None
    if not yearly:
        periods[-1:] = future
    elif not instants:
        periods = future[1:]
    places = {period: at for at, period in enumerate(dict.fromkeys(periods + future))}
    changes = [(instant, places[period]) for instant, period in zip(instants, periods[1:], strict=True)]
    return [*places], changes, [(*when, places[period]) for when, period in zip(yearly, future, strict=False)]
