"""The TZif format of RFC 9636, and the POSIX rule in its footer. Times are seconds since 1970."""

import re
import struct
from datetime import date, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import datetime

    # The offset from UTC, how much of that is daylight saving, and the name.
    type Period = tuple[timedelta, timedelta, str]

_DAY, _EPOCH = 86400, date(1970, 1, 1).toordinal()
_HEADER = struct.Struct(">4sB15x6L")
_NAME, _CLOCK = r"(<[-+\w]+>|[A-Za-z]+)", r"([-+]?\d{1,3}(?::\d\d){0,2})"
_CHANGE = rf",(M(?:1[0-2]|[1-9])\.[1-5]\.[0-6]|J?\d{{1,3}})(?:/{_CLOCK})?"
_MAX_YEARS_CACHED = 64


def seconds_of(moment: datetime) -> int:
    return (moment.toordinal() - _EPOCH) * _DAY + moment.hour * 3600 + moment.minute * 60 + moment.second


class History:
    """Periods, and the instants between them."""

    def __init__(self, instants: list[int], periods: list[Period]) -> None:
        self.instants, self.periods = instants, periods
        offsets = [int(period[0].total_seconds()) for period in periods]
        # By `fold`, the local time from which each change counts.
        self.walls = [
            [instant + choose(offsets[at : at + 2]) for at, instant in enumerate(instants)]
            for choose in (max, min)
        ]


def _duration(text: str) -> int:
    size = sum(
        int(part) * unit for part, unit in zip(text.lstrip("+-").split(":"), (3600, 60, 1), strict=False)
    )
    return -size if text[0] == "-" else size


def _midnight(day: str, year: int) -> int:
    """When a day such as `M3.5.0`, `J60` or `59` starts."""
    if day[0] == "M":
        month, week, weekday = map(int, day[1:].split("."))
        if week < 5:
            earliest = date(year, month, 7 * week - 6).toordinal()
        else:
            earliest = (
                date(year, 12, 25).toordinal() if month == 12 else date(year, month + 1, 1).toordinal() - 7
            )
        number = earliest + (weekday - earliest) % 7
    elif day[0] == "J":
        count = int(day[1:])
        number = (
            date(year, 3, 1).toordinal() + count - 60
            if count >= 60
            else date(year, 1, 1).toordinal() + count - 1
        )
    else:
        number = date(year, 1, 1).toordinal() + int(day)
    return (number - _EPOCH) * _DAY


class Rule:
    """Daylight saving that starts and ends alike each year."""

    def __init__(self, changes: list[tuple[str, int, Period]]) -> None:
        self._changes = changes
        self._years: dict[int, History] = {}

    def around(self, year: int) -> History:
        if year not in self._years:
            if len(self._years) >= _MAX_YEARS_CACHED:
                self._years.clear()
            years = range(max(year - 1, 1), min(year + 2, 10000))
            changes = [
                (_midnight(day, near) + delay, period)
                for near in years
                for day, delay, period in self._changes
            ]
            changes.sort(key=lambda change: change[0])
            self._years[year] = History(
                [at for at, _ in changes], [changes[1][1], *(period for _, period in changes)]
            )
        return self._years[year]


def _footer(text: str) -> Period | Rule:
    if not (found := re.fullmatch(f"{_NAME}{_CLOCK}(?:{_NAME}{_CLOCK}?{_CHANGE}{_CHANGE})?", text, re.ASCII)):
        raise ValueError(f"Invalid TZ string: {text!r}")
    name, west, summer_name, summer_west, start, start_time, end, end_time = found.groups()
    offset = -_duration(west)
    standard = timedelta(0, offset), timedelta(), name.strip("<>")
    if not summer_name:
        return standard
    summer_offset = -_duration(summer_west) if summer_west else offset + 3600
    summer = timedelta(0, summer_offset), timedelta(0, summer_offset - offset), summer_name.strip("<>")
    return Rule(
        [
            (start, _duration(start_time or "2") - offset, summer),
            (end, _duration(end_time or "2") - summer_offset, standard),
        ]
    )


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
        [periods[kind] for kind in (0, *sequence)],
        start + _HEADER.size + struct.calcsize(layout),
    )


def read_zone(data: bytes) -> tuple[History, Rule | None]:
    if not data.startswith(b"TZif"):
        raise ValueError("Invalid TZif file: magic not found")
    try:
        instants, periods, end = _read_block(data, 0, 4)
        footer = b""
        if data[4]:
            instants, periods, end = _read_block(data, end, 8)
            footer, _ = data[end + 1 :].split(b"\n", 1)
    except (struct.error, IndexError, ValueError) as error:
        raise ValueError("Invalid TZif file: it is cut short or damaged") from error
    future = _footer(footer.decode()) if footer else periods[-1]
    if isinstance(future, Rule):
        return History(instants, periods), future
    return History(instants, [*periods[:-1], future]), None
