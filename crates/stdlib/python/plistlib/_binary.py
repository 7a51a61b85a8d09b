"""The binary format: objects that refer to one another by number, a table of their places, and a trailer."""

import struct
from datetime import datetime, timedelta

from ._common import UID, InvalidFileException, Options, checked_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TRAILER, _EPOCH = struct.Struct(">6xBBQQQ"), datetime(2001, 1, 1)
_INTEGER, _REAL, _DATE, _DATA, _ASCII, _UTF16, _UID, _ARRAY, _DICT = 1, 2, 3, 4, 5, 6, 8, 10, 13


class _Reader:
    def __init__(self, data: bytes, options: Options) -> None:
        place_size, self.size, count, self.root, self.at = _TRAILER.unpack(data[-_TRAILER.size :])
        self.data, self.options = data, options
        self.places = self.numbers(count, place_size)
        self.made: dict[int, Any] = {}

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise InvalidFileException
        return self.data[self.at - size : self.at]

    def numbers(self, count: int, size: int) -> list[int]:
        data = self.take(count * size)
        return [int.from_bytes(data[at : at + size]) for at in range(0, len(data), size)]

    def scalar(self, kind: int, small: int) -> Any:
        if kind == _INTEGER:
            return int.from_bytes(self.take(1 << small), signed=small >= 3)
        if kind in (_REAL, _DATE):
            (number,) = struct.unpack({2: ">f", 3: ">d"}[small], self.take(1 << small))
            return (
                number
                if kind == _REAL
                else (_EPOCH + timedelta(seconds=number)).replace(tzinfo=self.options.zone)
            )
        if kind == _UID:
            return UID(int.from_bytes(self.take(small + 1)))
        return {0: None, 8: False, 9: True, 15: b""}[kind << 4 | small]

    def object(self, number: int) -> Any:
        if number in self.made:
            return self.made[number]
        self.at = self.places[number]
        kind, count = divmod(self.take(1)[0], 16)
        if kind not in (_DATA, _ASCII, _UTF16, _ARRAY, _DICT):
            return self.scalar(kind, count)
        if count == 15:
            count = int.from_bytes(self.take(1 << (self.take(1)[0] & 3)))
        if kind < _ARRAY:
            data = self.take(count * (1 + (kind == _UTF16)))
            return self.made.setdefault(
                number, data if kind == _DATA else data.decode("ascii" if kind == _ASCII else "utf-16-be")
            )
        parts = self.numbers(count * (1 + (kind == _DICT)), self.size)
        made = self.made[number] = [] if kind == _ARRAY else self.options.dict_type()
        for at in range(count):
            if kind == _ARRAY:
                made.append(self.object(parts[at]))
            else:
                made[self.object(parts[at])] = self.object(parts[count + at])
        return made


def read(data: bytes, options: Options) -> Any:
    """The object in some bytes."""
    try:
        return (reader := _Reader(data, options)).object(reader.root)
    except LookupError, OverflowError, TypeError, ValueError, struct.error:
        raise InvalidFileException from None


def _width(number: int) -> int:
    return next(it for it in (1, 2, 4, 8) if number < 1 << 8 * it)


def _integer(number: int) -> bytes:
    size = 8 if number < 0 else 16 if number >= 1 << 63 else _width(number)
    return bytes([_INTEGER << 4 | size.bit_length() - 1]) + number.to_bytes(size, signed=number < 0)


def _head(kind: int, count: int) -> bytes:
    return bytes([kind << 4 | min(count, 15)]) + (_integer(count) if count >= 15 else b"")


def _scalar(value: Any, options: Options) -> bytes:
    match value:
        case None | bool():
            return bytes([0 if value is None else 8 + value])
        case int():
            return _integer(checked_integer(value))
        case float():
            return struct.pack(">Bd", 0x23, value)
        case datetime():
            return struct.pack(">Bd", 0x33, (options.naive(value) - _EPOCH).total_seconds())
        case bytes() | bytearray():
            return _head(_DATA, len(value)) + value
        case str() if value.isascii():
            return _head(_ASCII, len(value)) + value.encode()
        case str():
            return _head(_UTF16, len(data := value.encode("utf-16-be")) // 2) + data
        case UID():
            return bytes([_UID << 4 | _width(value.data) - 1]) + value.data.to_bytes(_width(value.data))
    raise TypeError(value)


def write(root: Any, options: Options) -> bytes:
    """The bytes for an object. Equal values, and a container that is met again, are stored once."""
    numbers: dict[Any, int] = {}
    records: list[tuple[bytes, list[int]]] = []

    def number(value: Any) -> int:
        key = id(value) if isinstance(value, (dict, list, tuple)) else _scalar(value, options)
        if key not in numbers:
            numbers[key] = len(records)
            parts: list[Any] = []
            if isinstance(key, bytes):
                records.append((key, []))
            else:
                pairs = options.items(value) if isinstance(value, dict) else None
                records.append(
                    (_head(_ARRAY, len(value)) if pairs is None else _head(_DICT, len(pairs)), parts)
                )
                parts += map(
                    number, value if pairs is None else [it[side] for side in (0, 1) for it in pairs]
                )
        return numbers[key]

    number(root)
    data, places, size = bytearray(b"bplist00"), [], _width(len(records))
    for head, parts in records:
        places.append(len(data))
        data += head + b"".join(it.to_bytes(size) for it in parts)
    table = b"".join(it.to_bytes(_width(len(data))) for it in places)
    return bytes(data + table + _TRAILER.pack(_width(len(data)), size, len(records), 0, len(data)))
