"""Reads text by a template of `%` directives, with the names of the C locale."""

import re
import time as clock
from _datetime import _civil, _ordinal, date, timedelta, timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_PATTERNS = 100
_DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday".split("|")  # noqa: SIM905
_MONTHS = [clock.strftime("%B", (2000, month, 1, 0, 0, 0, 0, 1, 0)).lower() for month in range(1, 13)]
_NAMES = {"A": _DAYS, "a": [name[:3] for name in _DAYS], "B": _MONTHS, "b": [name[:3] for name in _MONTHS]}
_SHORTHANDS = {"c": "%a %b %d %H:%M:%S %Y", "x": "%m/%d/%y", "X": "%H:%M:%S", "T": "%H:%M:%S", "R": "%H:%M"}
_SHORTHANDS |= {"r": "%I:%M:%S %p", "e": "%d", "h": "%b", "k": "%H", "l": "%I", "P": "%p"}
_FIELDS = {code: "|".join(names) for code, names in _NAMES.items()} | {
    **dict.fromkeys("YG", r"\d{4}"),
    "y": r"\d\d",
    **dict.fromkeys("UW", r"5[0-3]|[0-4]?\d"),
    "V": r"5[0-3]|[1-4]\d|0[1-9]|\d",
    "m": "1[0-2]|0?[1-9]",
    "d": r"3[01]|[12]\d|[0 ]?[1-9]",
    "j": r"36[0-6]|3[0-5]\d|[12]\d\d|0?[1-9]\d|0{0,2}[1-9]",
    "H": r"2[0-3]|[01 ]?\d",
    "I": "1[0-2]|[0 ]?[1-9]",
    "M": r"[0-5]?\d",
    "S": r"6[01]|[0-5]?\d",
    "f": "[0-9]{1,6}",
    "p": "am|pm",
    "u": "[1-7]",
    "w": "[0-6]",
    "z": r"[-+]\d\d:?[0-5]\d(?::?[0-5]\d(?:\.\d{1,6})?)?|(?-i:Z)",
    "Z": "|".join(map(re.escape, sorted({"UTC", "GMT", *clock.tzname}, key=len, reverse=True))),
}
_SAME_AS = dict(zip("yBbIAawW", "YmmHuuuU", strict=True))
_patterns: dict[str, re.Pattern[str]] = {}


def _translate(template: str) -> str:
    def piece(found: re.Match[str]) -> str:
        code = found[1]
        if code is None:
            return r"\s+" if found[0].isspace() else re.escape(found[0])
        if code in _SHORTHANDS:
            return _translate(_SHORTHANDS[code])
        if code in _FIELDS:
            return f"(?P<{code}>{_FIELDS[code]})"
        if not code.strip():
            raise ValueError(f"stray % in format {template!r}")
        if code != "%":
            raise ValueError(f"{code!r} is a bad directive in format {template!r}")
        return code

    return re.sub(r"(?s)%[-_0^#]*[OE]?(.?)|\s+|[^%\s]+", piece, template)


def _zone(text: str, name: str | None) -> Any:
    digits, _, fraction = text[1:].partition(".")
    if digits.count(":") == 1 and len(digits) > 5:
        raise ValueError(f"Inconsistent use of : in {text}")
    digits = digits.replace(":", "").ljust(6, "0")
    offset = timedelta(
        0, int(digits[:2]) * 3600 + int(digits[2:4]) * 60 + int(digits[4:]), int(fraction.ljust(6, "0"))
    )
    offset = -offset if text[0] == "-" else offset
    return timezone(offset, name) if name else timezone(offset)


def _day(numbers: dict[str, int]) -> tuple[int, ...]:
    year = numbers.get("Y")
    if "y" in numbers:
        year = numbers["y"] + (2000 if numbers["y"] < 69 else 1900)
    weekdays = [numbers[code] - 1 for code in "Aauw" if code in numbers]
    if "G" in numbers:
        if "j" in numbers:
            raise ValueError(
                "Day of the year directive '%j' is not compatible with ISO year directive '%G'. "
                "Use '%Y' instead."
            )
        if "V" not in numbers or not weekdays:
            raise ValueError(
                "ISO year directive '%G' must be used with the ISO week directive '%V' "
                "and a weekday directive ('%A', '%a', '%w', or '%u')."
            )
        by_week = date.fromisocalendar(numbers["G"], numbers["V"], weekdays[0] % 7 + 1)
        return by_week.year, by_week.month, by_week.day
    if "V" in numbers:
        raise ValueError(
            "ISO week directive '%V' is incompatible with the year directive '%Y'. "
            "Use the ISO year '%G' instead."
            if weekdays and year is not None
            else "ISO week directive '%V' must be used with the ISO year directive '%G' "
            "and a weekday directive ('%A', '%a', '%w', or '%u')."
        )
    year = 1900 if year is None else year
    first = _ordinal(year, 1, 1)
    if "j" in numbers:
        return _civil(first + numbers["j"] - 1)
    if weekdays and ("U" in numbers or "W" in numbers):
        week, sunday_first = numbers.get("U", numbers.get("W", 0)), "U" in numbers
        late = (first - 1 + sunday_first) % 7
        start = first + -late % 7 + 7 * (week - 1) if week else first - late
        return _civil(start + (weekdays[0] + sunday_first) % 7)
    return year, numbers.get("m") or numbers.get("B") or numbers.get("b", 1), numbers.get("d", 1)


def _match(text: str, template: str) -> dict[str, str]:
    for place, argument in enumerate((text, template), 1):
        if not isinstance(argument, str):
            raise TypeError(f"strptime() argument {place} must be str, not {type(argument).__name__}")
    if template not in _patterns:
        if len(_patterns) >= _MAX_PATTERNS:
            _patterns.clear()
        _patterns[template] = re.compile(_translate(template), re.IGNORECASE)
        codes = {_SAME_AS.get(code, code) for code in _patterns[template].groupindex}
        if "d" in codes and codes.isdisjoint("YyG"):
            from warnings import warn

            warn(
                "A day of month without a year is ambiguous, and cannot be a leap day: add the year",
                DeprecationWarning,
                stacklevel=3,
            )
    if not (found := _patterns[template].match(text)):
        raise ValueError(f"time data {text!r} does not match format {template!r}")
    if found.end() < len(text):
        raise ValueError(f"unconverted data remains: {text[found.end() :]}")
    # Of directives that give the same field, the last counts.
    return dict({_SAME_AS.get(code, code): (code, word) for code, word in found.groupdict().items()}.values())


def _fields(words: dict[str, str]) -> tuple[Any, ...]:
    numbers = {
        code: _NAMES[code].index(word.lower()) + 1 if code in _NAMES else int(word)
        for code, word in words.items()
        if code not in "pzZ"
    }
    hour = (
        numbers["I"] % 12 + 12 * (words.get("p", "").lower() == "pm")
        if "I" in numbers
        else numbers.get("H", 0)
    )
    micros = int(words.get("f", "").ljust(6, "0"))
    zone = _zone(words["z"], words.get("Z")) if "z" in words else None
    return *_day(numbers), hour, numbers.get("M", 0), numbers.get("S", 0), micros, zone


def parse(text: str, template: str) -> tuple[Any, ...]:
    """The arguments for a `datetime`."""
    return _fields(_match(text, template))


def parse_struct(text: str, template: str = "%a %b %d %H:%M:%S %Y", /) -> clock.struct_time:
    """What `time.strptime` gives."""
    words = _match(text, template)
    year, month, day, hour, minute, second, _, zone = _fields(words)
    # Without a year, the 29th of February is allowed.
    is_leap_day = (month, day) == (2, 29) and words.keys().isdisjoint("YyG")
    *_, weekday, day_of_year, _ = date(1904 if is_leap_day else year, month, day).timetuple()
    for code in words.keys() & "Aauw":
        weekday = _NAMES[code].index(words[code].lower()) if code in _NAMES else (int(words[code]) - 1) % 7
    name = words.get("Z")
    saving = -1 if name is None else int(name.upper() == clock.tzname[1] != clock.tzname[0])
    offset = zone and int(zone.utcoffset(None).total_seconds())
    return clock.struct_time(
        (year, month, day, hour, minute, second, weekday, day_of_year, saving, name, offset)
    )
