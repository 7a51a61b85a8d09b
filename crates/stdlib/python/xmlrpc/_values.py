"""Turning values into the XML of XML-RPC, and back."""

import base64
from datetime import datetime
from decimal import Decimal
from functools import total_ordering
from xml.parsers import expat
from xml.sax.saxutils import escape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAXINT, MININT = 2**31 - 1, -(2**31)


class Error(Exception):
    """The base of the others."""

    def __str__(self) -> str:
        return repr(self)


class ResponseError(Error):
    """A response is malformed."""


class Fault(Error):
    """The server reports a failure."""

    def __init__(self, faultCode: Any, faultString: Any, **extra: Any) -> None:
        self.faultCode, self.faultString = faultCode, faultString

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.faultCode}: {self.faultString!r}>"


def _iso(moment: Any) -> str:
    return "{:04}{:02}{:02}T{:02}:{:02}:{:02}".format(
        *(moment.timetuple() if hasattr(moment, "timetuple") else moment)
    )


@total_ordering
class DateTime:
    """A time, from its text, a `datetime`, a time tuple or a timestamp. 0 is the present."""

    def __init__(self, value: Any = 0) -> None:
        import time

        self.value = (
            value
            if isinstance(value, str)
            else _iso(time.localtime(value or None) if isinstance(value, (int, float)) else value)
        )

    def _other(self, other: Any) -> Any:
        return other if isinstance(other, str) else _iso(other) if hasattr(other, "timetuple") else None

    def __eq__(self, other: object) -> Any:
        return NotImplemented if (text := self._other(other)) is None else self.value == text

    def __lt__(self, other: object) -> Any:
        return NotImplemented if (text := self._other(other)) is None else self.value < text

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.value!r} at {id(self):#x}>"

    def timetuple(self) -> Any:
        """The time as a tuple."""
        return _moment(self.value).timetuple()

    def decode(self, data: Any) -> None:
        """Takes another time from its text."""
        self.value = str(data).strip()

    def encode(self, out: Any) -> None:
        """Writes the value's XML."""
        out.write(f"<value><dateTime.iso8601>{escape(self.value)}</dateTime.iso8601></value>\n")


def _moment(text: str) -> datetime:
    return datetime.strptime(text.strip(), "%Y%m%dT%H:%M:%S")


class Binary:
    """Some bytes."""

    def __init__(self, data: Any = None) -> None:
        if not isinstance(data, (bytes, bytearray, type(None))):
            raise TypeError(f"expected bytes or bytearray, not {type(data).__name__}")
        self.data = bytes(data or b"")

    def __str__(self) -> str:
        return self.data.decode("latin-1")

    def __eq__(self, other: object) -> bool:
        return self.data == (other.data if isinstance(other, Binary) else other)

    def decode(self, data: bytes) -> None:
        """Takes other bytes from their base64."""
        self.data = base64.decodebytes(data)

    def encode(self, out: Any) -> None:
        """Writes the value's XML."""
        out.write(f"<value><base64>\n{base64.encodebytes(self.data).decode()}</base64></value>\n")


class Marshaller:
    """Writes parameters. `dispatch` has a function for each type, which gets this, a value and `write`."""

    def __init__(self, encoding: Any = None, allow_none: bool = False) -> None:
        self.encoding, self.allow_none = encoding, allow_none
        self._within: set[int] = set()

    def dumps(self, values: Any) -> str:
        """The XML of some parameters, or of a fault."""
        pieces: list[str] = []
        if isinstance(values, Fault):
            self._dump({"faultCode": values.faultCode, "faultString": values.faultString}, pieces.append)
            return f"<fault>\n{''.join(pieces)}</fault>\n"
        for value in values:
            pieces.append("<param>\n")
            self._dump(value, pieces.append)
            pieces.append("</param>\n")
        return f"<params>\n{''.join(pieces)}</params>\n"

    def _dump(self, value: Any, write: Any) -> None:
        if type(value) in self.dispatch:
            self.dispatch[type(value)](self, value, write)
        elif hasattr(value, "__dict__") and not isinstance(value, tuple(self.dispatch)):
            self._container(vars(value), write)
        else:
            raise TypeError(f"cannot marshal {type(value)} objects")

    def _scalar(self, value: Any, write: Any) -> None:
        if value is None and not self.allow_none:
            raise TypeError("cannot marshal None unless allow_none is enabled")
        if type(value) is int and not MININT <= value <= MAXINT:
            raise OverflowError("int exceeds XML-RPC limits")
        tag = {bool: "boolean", int: "int", float: "double", str: "string"}.get(type(value))
        text = escape(value) if tag == "string" else int(value) if tag == "boolean" else value
        write(f"<value><{tag}>{text}</{tag}></value>\n" if tag else "<value><nil/></value>")

    def _wrapped(self, value: Any, write: Any) -> None:
        from types import SimpleNamespace

        wrapper = (
            value
            if isinstance(value, (Binary, DateTime))
            else DateTime(value)
            if isinstance(value, datetime)
            else Binary(value)
        )
        wrapper.encode(SimpleNamespace(write=write))

    def _container(self, value: Any, write: Any) -> None:
        is_struct = isinstance(value, dict)
        if id(value) in self._within:
            raise TypeError(f"cannot marshal recursive {'dictionaries' if is_struct else 'sequences'}")
        self._within.add(id(value))
        write("<value><struct>\n" if is_struct else "<value><array><data>\n")
        for item in value:
            if is_struct and not isinstance(item, str):
                raise TypeError("dictionary key must be string")
            write(f"<member>\n<name>{escape(item)}</name>\n" if is_struct else "")
            self._dump(value[item] if is_struct else item, write)
            write("</member>\n" if is_struct else "")
        write("</struct></value>\n" if is_struct else "</data></array></value>\n")
        self._within.remove(id(value))

    dispatch: dict[Any, Any] = dict.fromkeys((type(None), bool, int, float, str), _scalar)
    dispatch |= dict.fromkeys((bytes, bytearray, datetime, Binary, DateTime), _wrapped)
    dispatch |= dict.fromkeys((dict, list, tuple), _container)


class Unmarshaller:
    """Collects the values in a call or a response, from a parser's events."""

    def __init__(self, use_datetime: bool = False, use_builtin_types: bool = False) -> None:
        self._readers: dict[str, Any] = dict.fromkeys(("i1", "i2", "i4", "i8", "int", "biginteger"), int)
        self._readers |= {"double": float, "float": float, "bigdecimal": Decimal, "string": str, "name": str}
        self._readers |= {
            "nil": lambda _: None,
            "boolean": lambda text: {"0": False, "1": True}[text.strip()],
        }
        self._readers["dateTime.iso8601"] = (
            _moment if use_datetime or use_builtin_types else lambda text: DateTime(text.strip())
        )
        self._readers["base64"] = lambda text: (bytes if use_builtin_types else Binary)(
            base64.decodebytes(text.encode())
        )
        self._levels: list[list[Any]] = [[]]
        self._text: list[str] = []
        self._is_bare, self._kind, self._method = False, "", ""

    def xml(self, encoding: Any, standalone: Any) -> None:
        """The declaration, which changes nothing."""

    def start(self, tag: str, attrs: Any) -> None:
        """An element starts."""
        tag = tag.rpartition(":")[2]
        if tag in ("array", "struct"):
            self._levels.append([])
        elif self._is_bare and tag not in self._readers:
            raise ResponseError(f"unknown tag {tag!r}")
        self._text, self._is_bare = [], tag == "value"

    def data(self, text: str) -> None:
        """Some text."""
        self._text.append(text)

    def end(self, tag: str) -> None:
        """An element ends."""
        tag, text = tag.rpartition(":")[2], "".join(self._text)
        if tag in ("array", "struct"):
            items = self._levels.pop()
            self._levels[-1].append(
                items if tag == "array" else dict(zip(items[::2], items[1::2], strict=False))
            )
        elif tag in self._readers or self._is_bare:
            try:
                self._levels[-1].append(self._readers.get(tag, str)(text))
            except KeyError:
                raise TypeError("bad boolean value") from None
        elif tag in ("params", "fault", "methodName"):
            self._kind, self._method = tag, text if tag == "methodName" else self._method
        self._is_bare = False

    def getmethodname(self) -> str | None:
        """The method that a call names."""
        return self._method or None

    def close(self) -> tuple[Any, ...]:
        """The values. A fault is raised."""
        if not self._kind or len(self._levels) > 1:
            raise ResponseError
        if self._kind == "fault":
            raise Fault(**self._levels[0][0])
        return tuple(self._levels[0])


class ExpatParser:
    """Passes a document's events to an `Unmarshaller`."""

    def __init__(self, target: Any) -> None:
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = (
            target.start,
            target.end,
            target.data,
        )

    def feed(self, data: Any) -> None:
        """Takes more of the document."""
        self._parser.Parse(data)

    def close(self) -> None:
        """Says that it has ended."""
        self._parser.Parse(b"", True)
