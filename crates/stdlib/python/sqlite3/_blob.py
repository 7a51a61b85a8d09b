"""One stored value, as a file of fixed length."""

import _sqlite3
import operator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _bytes(data: Any) -> bytes:
    with memoryview(data) as view:
        if not view.c_contiguous:
            raise BufferError("memoryview: underlying buffer is not C-contiguous")
        return view.tobytes()


def open_blob(connection: Any, *place: Any) -> Blob:
    """A blob, by its schema, table, column and row, and whether it is to be written."""
    blob = object.__new__(Blob)
    blob._connection, blob._position = connection, 0
    blob._handle, blob._size = _sqlite3.open_blob(connection, *place)
    return blob


class Blob:
    """What `Connection.blobopen` gives."""

    _connection: Any
    _handle: Any
    _position: int
    _size: int
    __iter__ = __contains__ = None

    def __init__(self, *args: Any) -> None:
        raise TypeError("cannot create 'sqlite3.Blob' instances")

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'sqlite3.Blob' object")

    def _checked(self) -> tuple[Any, Any]:
        _sqlite3.check(self._connection)
        if self._handle is None:
            raise _sqlite3.ProgrammingError("Cannot operate on a closed blob.")
        return self._connection, self._handle

    def close(self) -> None:
        """Ends the use of the blob."""
        _sqlite3.check(self._connection)
        self._handle = None

    def __enter__(self) -> Any:
        self._checked()
        return self

    def __exit__(self, *details: object) -> None:
        self._checked()
        self.close()

    def __len__(self) -> int:
        self._checked()
        return self._size

    def tell(self) -> int:
        """The position."""
        self._checked()
        return self._position

    def seek(self, offset: int, origin: int = 0, /) -> None:
        """Moves to an offset from the start (0), the position (1) or the end (2)."""
        starts = {0: 0, 1: self._position, 2: len(self)}
        if origin not in starts:
            raise ValueError("'origin' should be os.SEEK_SET, os.SEEK_CUR, or os.SEEK_END")
        if (position := starts[origin] + operator.index(offset)) >= 1 << 31:
            raise OverflowError("seek offset results in overflow")
        if not 0 <= position <= self._size:
            raise ValueError("offset out of blob range")
        self._position = position

    def read(self, length: int = -1, /) -> Any:
        """Up to `length` bytes, or all the rest."""
        left = len(self) - self._position
        data = _sqlite3.read_blob(*self._checked(), self._position, left if length < 0 else min(length, left))
        self._position += len(data)
        return data

    def write(self, data: Any, /) -> None:
        """Overwrites bytes. The blob cannot grow."""
        if len(self) - self._position < len(data := _bytes(data)):
            raise ValueError("data longer than blob length")
        _sqlite3.write_blob(*self._checked(), self._position, data)
        self._position += len(data)

    def _select(self, key: Any) -> range:
        places = range(len(self))
        if isinstance(key, slice):
            return places[key]
        if not hasattr(key, "__index__"):
            raise TypeError("Blob indices must be integers")
        if abs(at := operator.index(key)) >= 1 << 63:
            raise IndexError("cannot fit 'int' into an index-sized integer")
        if not -len(places) <= at < len(places):
            raise IndexError("Blob index out of range")
        return range(places[at], places[at] + 1)

    def _span(self, places: range) -> tuple[int, Any]:
        first, last = sorted((places[0], places[-1]))
        return first, _sqlite3.read_blob(*self._checked(), first, last - first + 1)

    def __getitem__(self, key: Any) -> Any:
        data = self._span(places)[1][:: places.step] if (places := self._select(key)) else b""
        return data if isinstance(key, slice) else data[0]

    def __setitem__(self, key: Any, value: Any) -> None:
        places = self._select(key)
        data = _bytes(value) if isinstance(key, slice) else bytearray([operator.index(value)])
        if len(data) != len(places):
            raise IndexError("Blob slice assignment is wrong size")
        if places:
            first, old = self._span(places)
            (changed := bytearray(old))[:: places.step] = data
            _sqlite3.write_blob(*self._checked(), first, bytes(changed))

    def __delitem__(self, key: Any) -> None:
        self._select(key)
        raise TypeError(f"Blob doesn't support {'slice' if isinstance(key, slice) else 'item'} deletion")
