"""The dates and the headers that cookies come in."""

import re
import time
from email.utils import formatdate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = (
    r"(?:[\s:T]+(\d\d?):?(\d\d)(?::?(\d\d)(?:\.\d*)?)?)?\s*(?:(?:GMT|UTC?|Z)|([-+])?(\d\d?):?(\d\d)?)?\s*"
)
_HTTP_DATE = re.compile(
    rf"(?ai)\s*(?:[a-z]+,?\s+)?(\d\d?)[-/\s]+(\w+)[-/\s]+(\d{{1,9}}){_CLOCK}(?:\(\w+\)\s*)?"
)
_ISO_DATE = re.compile(rf"(?ai)\s*(\d{{4}})[-/]?(\d\d?)[-/]?(\d\d?){_CLOCK}")
_WORD = re.compile(r'(,)|([^=\s;,]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|([^\s;,]*)))?')
_ATTRIBUTES = {"domain", "expires", "max-age", "path", "port", "secure", "version"}


def _timestamp(year: int, month: int, day: int, clock: Any) -> int | None:
    from calendar import timegm

    hour, minute, second, zone_hours, zone_minutes = (int(it or 0) for it in (*clock[:3], *clock[4:]))
    if not (
        1970 <= year <= 9999
        and 1 <= month <= 12
        and 1 <= day <= 31
        and hour <= 24
        and minute < 60
        and second < 62
    ):
        return None
    offset = (zone_hours * 60 + zone_minutes) * (-60 if clock[3] == "-" else 60)
    return timegm((year, month, day, hour, minute, second)) - offset


def http2time(text: str) -> int | None:
    """The timestamp of a date in one of the forms that servers send, or None."""
    if not (found := _HTTP_DATE.fullmatch(text)):
        return None
    name, year = found[2].lower(), int(found[3])
    month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name[:3]) if name.isdigit() else 0
    year += 0 if year >= 100 else 1900 if year >= 70 else 2000
    return _timestamp(year, month, int(found[1]), found.groups()[3:])


def iso2time(text: str) -> int | None:
    """The timestamp of a date in the form of ISO 8601, or None."""
    found = _ISO_DATE.fullmatch(text)
    return _timestamp(int(found[1]), int(found[2]), int(found[3]), found.groups()[3:]) if found else None


def time2isoz(t: float | None = None) -> str:
    """A timestamp, or the present, as `1994-11-24 08:49:37Z`."""
    return time.strftime("%Y-%m-%d %H:%M:%SZ", time.gmtime(t))


def time2netscape(t: float | None = None) -> str:
    """A timestamp, or the present, as `Thu, 24-Nov-1994 08:49:37 GMT`."""
    return "{} {}-{}-{} {} {}".format(*formatdate(t, usegmt=True).split())


def split_header_words(header_values: Any) -> list[list[tuple[str, Any]]]:
    """The names and values in headers. A comma starts a new list, and a name alone has the value None."""
    lists: list[list[tuple[str, Any]]] = []
    for text in header_values:
        lists.append([])
        for found in _WORD.finditer(text):
            if found[1]:
                lists.append([])
            else:
                lists[-1].append(
                    (found[2], found[4] if found[3] is None else re.sub(r"\\(.)", r"\1", found[3]))
                )
    return list(filter(None, lists))


def quoted(value: str) -> str:
    """A value in double quotes, unless it is one word."""
    return value if re.fullmatch(r"\w+", value) else '"{}"'.format(re.sub(r'(["\\])', r"\\\1", value))


def join_header_words(lists: Any) -> str:
    """The reverse of `split_header_words`."""
    return ", ".join(
        "; ".join(name if it is None else f"{name}={quoted(it)}" for name, it in pairs)
        for pairs in lists
        if pairs
    )


def parse_ns_headers(ns_headers: Any) -> list[list[tuple[str, Any]]]:
    """The name and value of the cookie in each Set-Cookie header, and then its attributes."""
    lists = []
    for header in ns_headers:
        fields = [it.partition("=") for it in header.split(";")]
        pairs: list[tuple[str, Any]] = [
            (name.strip(), it.strip() if mark else None) for name, mark, it in fields
        ]
        if not pairs[0][0]:
            continue
        found = pairs[:1]
        for name, value in filter(lambda pair: pair[0], pairs[1:]):
            name = name.lower() if name.lower() in _ATTRIBUTES else name
            if value is not None and name in ("version", "expires"):
                value = value.strip('"') if name == "version" else http2time(value.strip('"'))
            found.append((name, value))
        lists.append(found if "version" in dict(found[1:]) else [*found, ("version", "0")])
    return lists
