"""Months and years laid out in weeks, as lists, text or HTML. Names are those of the C locale."""

from datetime import date, timedelta
from enum import IntEnum, global_enum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

error = ValueError


class IllegalMonthError(ValueError, IndexError):
    """A month is outside 1 to 12."""

    def __init__(self, month: object) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    """A weekday is outside 0 to 6."""

    def __init__(self, weekday: object) -> None:
        self.weekday = weekday

    def __str__(self) -> str:
        return f"bad weekday number {self.weekday!r}; must be 0 (Monday) to 6 (Sunday)"


day_name = [f"{date(1, 1, day):%A}" for day in range(1, 8)]
month_name = ["", *(f"{date(1, month, 1):%B}" for month in range(1, 13))]
day_abbr, month_abbr = [name[:3] for name in day_name], [name[:3] for name in month_name]
mdays = [0, *(28 if month == 2 else 30 + (month + month // 8) % 2 for month in range(1, 13))]


def _constants(title: str, names: list[str], start: int) -> Any:
    make: Any = IntEnum
    return global_enum(make(title, [name.upper() for name in names], module=__name__, start=start))


Day, Month = _constants("Day", day_name, 0), _constants("Month", month_name[1:], 1)


def isleap(year: int) -> bool:
    """Whether a year has 366 days."""
    return year % (4 if year % 100 else 400) == 0


def leapdays(y1: int, y2: int) -> int:
    """How many leap years there are from `y1` up to, but not including, `y2`."""
    return sum(
        sign * ((y2 - 1) // cycle - (y1 - 1) // cycle) for sign, cycle in ((1, 4), (-1, 100), (1, 400))
    )


def weekday(year: int, month: int, day: int) -> Any:
    """The day of the week, in any year."""
    return Day(date(year if 1 <= year <= 9999 else 400 + year % 400, month, day).weekday())


def _check_month(month: int) -> int:
    if month not in range(1, 13):
        raise IllegalMonthError(month)
    return month


def monthrange(year: int, month: int) -> tuple[Any, int]:
    """The weekday on which a month starts, and its length."""
    return weekday(year, _check_month(month), 1), mdays[month] + (month == 2 and isleap(year))


def timegm(tuple: Any) -> Any:
    """Seconds since 1970, for fields that are in UTC."""
    days = (date(tuple[0], tuple[1], 1) - date(1970, 1, 1)).days + tuple[2] - 1
    return days * 86400 + tuple[3] * 3600 + tuple[4] * 60 + tuple[5]


def _rows(items: Iterable[Any], width: int) -> list[list[Any]]:
    flat = list(items)
    return [flat[start : start + width] for start in range(0, len(flat), width)]


class Calendar:
    """Arranges days in whole weeks. Where only a day's number is given, 0 stands for another month's."""

    def __init__(self, firstweekday: int = 0) -> None:
        self.firstweekday = firstweekday

    def getfirstweekday(self) -> int:
        return self._first % 7

    def setfirstweekday(self, firstweekday: int) -> None:
        self._first = firstweekday

    firstweekday: Any = property(getfirstweekday, setfirstweekday)

    def iterweekdays(self) -> Iterator[int]:
        return ((self.firstweekday + column) % 7 for column in range(7))

    def itermonthdays4(self, year: int, month: int) -> Iterator[tuple[int, int, int, int]]:
        start, length = monthrange(year, month)
        lead = (start - self.firstweekday) % 7
        # The calendar repeats every 400 years, which brings any year within the range of `date`.
        first = date(400 + year % 400, month, 1)
        for offset in range(-lead, length + -(lead + length) % 7):
            day = first + timedelta(offset)
            yield year + day.year - first.year, day.month, day.day, day.weekday()

    def itermonthdays3(self, year: int, month: int) -> Iterator[tuple[int, int, int]]:
        return (day[:3] for day in self.itermonthdays4(year, month))

    def itermonthdays2(self, year: int, month: int) -> Iterator[tuple[int, int]]:
        return ((day[2] * (day[1] == month), day[3]) for day in self.itermonthdays4(year, month))

    def itermonthdays(self, year: int, month: int) -> Iterator[int]:
        return (day for day, _ in self.itermonthdays2(year, month))

    def itermonthdates(self, year: int, month: int) -> Iterator[date]:
        return (date(*day) for day in self.itermonthdays3(year, month))

    def monthdatescalendar(self, year: int, month: int) -> list[list[Any]]:
        return _rows(self.itermonthdates(year, month), 7)

    def monthdays2calendar(self, year: int, month: int) -> list[list[Any]]:
        return _rows(self.itermonthdays2(year, month), 7)

    def monthdayscalendar(self, year: int, month: int) -> list[list[Any]]:
        return _rows(self.itermonthdays(year, month), 7)

    def yeardatescalendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _rows((self.monthdatescalendar(year, month) for month in Month), width)

    def yeardays2calendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _rows((self.monthdays2calendar(year, month) for month in Month), width)

    def yeardayscalendar(self, year: int, width: int = 3) -> list[list[Any]]:
        return _rows((self.monthdayscalendar(year, month) for month in Month), width)


class TextCalendar(Calendar):
    """Plain text: `w` columns to a day, `l` lines to a week, `c` between months and `m` months abreast."""

    def formatday(self, day: int, weekday: int, width: int) -> str:
        return (f"{day:2}" if day else "").center(width)

    def formatweek(self, theweek: Any, width: int) -> str:
        return " ".join(self.formatday(day, column, width) for day, column in theweek)

    def formatweekday(self, day: int, width: int) -> str:
        return (day_name if width > 8 else day_abbr)[day][:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join(self.formatweekday(day, width) for day in self.iterweekdays())

    def formatmonthname(self, theyear: int, themonth: int, width: int, withyear: bool = True) -> str:
        return (month_name[_check_month(themonth)] + (f" {theyear!r}" if withyear else "")).center(width)

    def _lines(self, year: int, month: int, width: int, withyear: bool) -> list[str]:
        title = self.formatmonthname(year, month, 7 * width + 6, withyear)
        weeks = [self.formatweek(week, width) for week in self.monthdays2calendar(year, month)]
        return [title, self.formatweekheader(width), *weeks]

    def formatmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> str:  # noqa: E741
        return "".join(
            line.rstrip() + "\n" * max(l, 1) for line in self._lines(theyear, themonth, max(w, 2), True)
        )

    def formatyear(self, theyear: int, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:  # noqa: E741
        width, gap = 7 * max(w, 2) + 6, max(c, 2)
        lines = [repr(theyear).center((width + gap) * m - gap)]
        for band in _rows((self._lines(theyear, month, max(w, 2), False) for month in Month), m):
            lines.append("")
            for row in range(max(map(len, band))):
                lines.append((" " * gap).join("".join(block[row : row + 1]).center(width) for block in band))
        return "".join(line.rstrip() + "\n" * max(l, 1) for line in lines)

    def prweek(self, theweek: Any, width: int) -> None:
        print(end=self.formatweek(theweek, width))

    def prmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> None:  # noqa: E741
        print(end=self.formatmonth(theyear, themonth, w, l))

    def pryear(self, theyear: int, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:  # noqa: E741
        print(end=self.formatyear(theyear, w, l, c, m))


_TABLE = '<table border="0" cellpadding="0" cellspacing="0" class="{}">\n{}</table>'


class HTMLCalendar(Calendar):
    """HTML tables, whose CSS classes are named by the attributes."""

    cssclasses = cssclasses_weekday_head = [name.lower() for name in day_abbr]  # noqa: RUF012
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: int, weekday: int) -> str:
        return (
            f'<td class="{self.cssclasses[weekday] if day else self.cssclass_noday}">{day or "&nbsp;"}</td>'
        )

    def formatweek(self, theweek: Any) -> str:
        return f"<tr>{''.join(self.formatday(*day) for day in theweek)}</tr>"

    def formatweekday(self, day: int) -> str:
        return f'<th class="{self.cssclasses_weekday_head[day]}">{day_abbr[day]}</th>'

    def formatweekheader(self) -> str:
        return f"<tr>{''.join(map(self.formatweekday, self.iterweekdays()))}</tr>"

    def formatmonthname(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        title = month_name[_check_month(themonth)] + (f" {theyear}" if withyear else "")
        return f'<tr><th colspan="7" class="{self.cssclass_month_head}">{title}</th></tr>'

    def formatmonth(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        rows = [self.formatmonthname(theyear, themonth, withyear=withyear), self.formatweekheader()]
        rows += map(self.formatweek, self.monthdays2calendar(theyear, themonth))
        return _TABLE.format(self.cssclass_month, "\n".join(rows) + "\n") + "\n"

    def formatyear(self, theyear: int, width: int = 3) -> str:
        width = max(width, 1)
        cells = (f"<td>{self.formatmonth(theyear, month, withyear=False)}</td>" for month in Month)
        rows = [
            [f'<th colspan="{width}" class="{self.cssclass_year_head}">{theyear}</th>'],
            *_rows(cells, width),
        ]
        return _TABLE.format(self.cssclass_year, "".join(f"<tr>{''.join(row)}</tr>" for row in rows))

    def formatyearpage(
        self, theyear: int, width: int = 3, css: str | None = "calendar.css", encoding: str | None = None
    ) -> bytes:
        encoding = encoding or "utf-8"
        link = "" if css is None else f'<link rel="stylesheet" type="text/css" href="{css}" />\n'
        return (
            f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE html PUBLIC '
            '"-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">\n'
            f'<html>\n<head>\n<meta http-equiv="Content-Type" content="text/html; charset={encoding}" />\n'
            f"{link}<title>Calendar for {theyear}</title>\n</head>\n"
            f"<body>\n{self.formatyear(theyear, width)}</body>\n</html>\n"
        ).encode(encoding, "xmlcharrefreplace")


class _Localized(Calendar):
    def __init__(self, firstweekday: int = 0, locale: Any = None) -> None:
        super().__init__(firstweekday)
        self.locale = locale or "C"
        language = self.locale if isinstance(self.locale, str) else self.locale[0] or "C"
        if language not in ("C", "POSIX") and not language.startswith(("C.", "en_")):
            raise NotImplementedError(f"locale {locale!r} is not supported: names are only known in English")


class LocaleTextCalendar(_Localized, TextCalendar):
    """A `TextCalendar` for a locale, which must be C or English."""


class LocaleHTMLCalendar(_Localized, HTMLCalendar):
    """An `HTMLCalendar` for a locale, which must be C or English."""


_shared = TextCalendar()
firstweekday, monthcalendar, weekheader = (
    _shared.getfirstweekday,
    _shared.monthdayscalendar,
    _shared.formatweekheader,
)
week, month, calendar = _shared.formatweek, _shared.formatmonth, _shared.formatyear
prweek, prmonth, prcal = _shared.prweek, _shared.prmonth, _shared.pryear


def setfirstweekday(firstweekday: int) -> None:
    """Chooses the day on which the module's functions start a week."""
    if firstweekday not in range(7):
        raise IllegalWeekdayError(firstweekday)
    _shared.setfirstweekday(firstweekday)


__all__ = [
    name
    for name in dir()
    if name[0] != "_"
    and name
    not in (
        "TYPE_CHECKING",
        "date",
        "timedelta",
        "IntEnum",
        "global_enum",
        "error",
        "mdays",
        "week",
        "prweek",
    )
]


if __name__ == "__main__":
    __import__("_commands").run("calendar")
