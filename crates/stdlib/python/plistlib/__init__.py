"""Apple's property lists, in XML or in binary."""

import enum
from io import BytesIO

from . import _binary, _text
from ._common import UID, InvalidFileException, Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["FMT_BINARY", "FMT_XML", "UID", "InvalidFileException", "dump", "dumps", "load", "loads"]

PlistFormat = enum.Enum("PlistFormat", "FMT_XML FMT_BINARY")
FMT_XML, FMT_BINARY = PlistFormat
UID.__module__ = InvalidFileException.__module__ = __name__


def loads(value: Any, *, fmt: Any = None, dict_type: Any = dict, aware_datetime: bool = False) -> Any:
    """The object in some bytes, or in XML as text."""
    if isinstance(value, str) and fmt == FMT_BINARY:
        raise TypeError("value must be bytes-like object when fmt is FMT_BINARY")
    data, options = (
        value.encode() if isinstance(value, str) else bytes(value),
        Options(aware_datetime, dict_type),
    )
    if fmt == FMT_BINARY or (fmt is None and data.startswith(b"bplist00")):
        return _binary.read(data, options)
    if fmt is None and not data[:32].translate(None, b"\0\xef\xbb\xbf\xfe\xff").startswith(
        (b"<?xml", b"<plist")
    ):
        raise InvalidFileException
    return _text.read(data, options)


def load(fp: Any, **options: Any) -> Any:
    """The object in a binary file. The options are those of `loads`."""
    return loads(fp.read(), **options)


def dump(
    value: Any,
    fp: Any,
    *,
    fmt: Any = FMT_XML,
    sort_keys: bool = True,
    skipkeys: bool = False,
    aware_datetime: bool = False,
) -> None:
    """Writes an object to a binary file."""
    if not isinstance(fmt, PlistFormat):
        raise ValueError(f"Unsupported format: {fmt!r}")  # noqa: TRY004
    fp.write(
        (_text if fmt == FMT_XML else _binary).write(
            value, Options(aware_datetime, dict, sort_keys, skipkeys)
        )
    )


def dumps(value: Any, **options: Any) -> bytes:
    """An object as bytes. The options are those of `dump`."""
    dump(value, file := BytesIO(), **options)
    return file.getvalue()
