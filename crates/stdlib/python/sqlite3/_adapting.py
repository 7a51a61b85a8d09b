"""Adapters, which turn objects into values that SQLite has, and converters, which turn those back."""

import _sqlite3
import re
from datetime import date, datetime, time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PARSE_DECLTYPES, PARSE_COLNAMES = 1, 2
Date, Time, Timestamp = date, time, datetime
adapters: dict[tuple[type, Any], Any] = {}
converters: dict[str, Any] = {}


class PrepareProtocol:
    """What `__conform__` is asked for."""


def register_adapter(type: Any, adapter: Any, /) -> None:
    """Sets how objects of exactly one class are stored."""
    if type in (bool, bytes, float, int, str, None.__class__):
        _sqlite3.adapt_basic_types()
    adapters[type, PrepareProtocol] = adapter


def register_converter(typename: str, converter: Any, /) -> None:
    """Sets what makes an object from the bytes in a column of a named type."""
    converters[typename.upper()] = converter


def adapt(obj: Any, proto: Any = PrepareProtocol, /, *alt: Any) -> Any:
    """An object as its adapter, the protocol or the object itself would have it."""
    if adapter := adapters.get((type(obj), proto)):
        return adapter(obj)
    for asked, method, argument in (proto, "__adapt__", obj), (obj, "__conform__", proto):
        try:
            if hasattr(asked, method) and (adapted := getattr(asked, method)(argument)) is not None:
                return adapted
        except TypeError:
            continue
    if not alt:
        raise _sqlite3.ProgrammingError("can't adapt type")
    return alt[0]


def prepare(value: Any) -> Any:
    """A parameter as it is to be bound."""
    return adapt(value, PrepareProtocol, value)


def choose_converters(columns: Any, detect_types: int) -> tuple[Any, ...]:
    """The converter, or None, for each pair of a column's name and its declared type."""

    def choose(name: str, declared: str) -> Any:
        hint = detect_types & PARSE_COLNAMES and re.search(r"\[([^][]*)\]", name)
        found = converters.get(hint[1].upper()) if hint else None
        if found is None and detect_types & PARSE_DECLTYPES:
            return converters.get(re.split("[ (]", declared)[0].upper())
        return found

    return tuple(choose(*column) for column in columns)


def DateFromTicks(ticks: float) -> date:
    """The local date of a timestamp."""
    return TimestampFromTicks(ticks).date()


def TimeFromTicks(ticks: float) -> time:
    """The local time of a timestamp."""
    return TimestampFromTicks(ticks).time()


def TimestampFromTicks(ticks: float) -> datetime:
    """The local date and time of a timestamp, in whole seconds."""
    return datetime.fromtimestamp(ticks // 1)


def _deprecated(what: str, function: Any, depth: int) -> Any:
    def call(value: Any) -> Any:
        import warnings

        advice = "see the sqlite3 documentation for suggested replacement recipes"
        warnings.warn(
            f"The default {what} is deprecated as of Python 3.12; {advice}",
            DeprecationWarning,
            stacklevel=depth,
        )
        return function(value)

    return call


def _timestamp(text: bytes) -> datetime:
    whole, _, fraction = text.decode().partition(".")
    year, month, day, hour, minute, second = map(int, re.split("[- :]", whole))
    return datetime(year, month, day, hour, minute, second, int(fraction.ljust(6, "0")[:6]))


register_adapter(date, _deprecated("date adapter", date.isoformat, 4))
register_adapter(datetime, _deprecated("datetime adapter", lambda moment: moment.isoformat(" "), 4))
register_converter("date", _deprecated("date converter", lambda text: date(*map(int, text.split(b"-"))), 2))
register_converter("timestamp", _deprecated("timestamp converter", _timestamp, 2))
