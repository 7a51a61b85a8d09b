"""Dates, flags and strings as IMAP writes them."""

import re
import time
from datetime import datetime, timedelta, timezone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Months = ["", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def Internaldate2tuple(resp: bytes) -> time.struct_time | None:
    """The local time of the INTERNALDATE in a response, if it has one."""
    pattern = rb'INTERNALDATE "([ \d]?\d)-(\w{3})-(\d{4}) (\d\d):(\d\d):(\d\d) ([-+]\d\d)(\d\d)"'
    if not (found := re.search(pattern, resp)) or (month := found[2].decode().title()) not in Months:
        return None
    day, year, hour, minute, second = map(int, found.group(1, 3, 4, 5, 6))
    zone = timezone(timedelta(hours=int(found[7]), minutes=int(found[7][:1] + found[8])))
    moment = datetime(year, Months.index(month), day, hour, minute, tzinfo=zone)
    return time.localtime(moment.timestamp() + second)


def Time2Internaldate(date_time: Any) -> str:
    """A timestamp, a local time tuple or an aware datetime as a quoted date."""
    match date_time:
        case str() if date_time[:1] == date_time[-1:] == '"':
            return date_time
        case int() | float():
            moment = datetime.fromtimestamp(date_time).astimezone()
        case tuple() if (offset := getattr(date_time, "tm_gmtoff", None)) is not None:
            moment = datetime(*date_time[:6]).replace(tzinfo=timezone(timedelta(seconds=offset)))
        case tuple():
            moment = datetime.fromtimestamp(time.mktime(date_time)).astimezone()
        case datetime() if date_time.tzinfo is None:
            raise ValueError("date_time must be aware")
        case datetime():
            moment = date_time
        case _:
            raise ValueError("date_time not of a known type")
    return f'"{moment:%d}-{Months[moment.month]}-{moment:%Y %H:%M:%S %z}"'


def Int2AP(num: int) -> bytes:
    """A number in base 16, with the digits A to P."""
    return bytes(ord("A") + int(digit, 16) for digit in f"{abs(int(num)):x}".lstrip("0"))


def ParseFlags(resp: bytes) -> tuple[bytes, ...]:
    """The flags in a response."""
    return tuple(resp.rpartition(b"FLAGS (")[2].partition(b")")[0].split()) if b"FLAGS (" in resp else ()


def quoted(text: Any) -> Any:
    """Text or bytes as a quoted string."""
    if not isinstance(text, str):
        return quoted(str(text, "latin-1")).encode("latin-1")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def one_word(text: Any) -> Any:
    """A name as one argument: it is quoted, unless it already is or need not be."""
    if not isinstance(text, (str, bytes)):
        return text
    plain = text if isinstance(text, str) else text.decode("latin-1")
    return text if re.fullmatch(r'[^\0- (){"\\\x7f-\U0010ffff]+|"(?:[^"\\]|\\.)*"', plain) else quoted(text)


def listed(text: Any) -> Any:
    """Flags in parentheses."""
    text = text.decode() if isinstance(text, bytes) else text
    return text if text[:1] + text[-1:] == "()" else f"({text})"
