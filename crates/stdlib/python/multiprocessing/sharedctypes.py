"""Numbers and arrays in memory that a process shares with its children.

A type is given by its `array` code.
"""

import os
import struct
from _multiprocessing import Owned

from . import context, get_context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Array", "RawArray", "RawValue", "Value", "copy", "synchronized"]

# Each code, with the format that it is stored in.
_FORMATS = dict(zip("cbBhHiIlLqQfd?u", "cbBhHiIlLqQfd?I", strict=True))


class _Shared:
    def __init__(self, code: str, length: int, file: Owned | None = None) -> None:
        if code not in _FORMATS:
            raise TypeError(f"{code!r} is not a type code. The types of ctypes are not supported.")
        if not hasattr(os, "memfd_create"):
            raise PermissionError(13, "Permission denied")
        import mmap

        size = struct.calcsize(_FORMATS[code])
        self._code, self._file = code, file or Owned(os.memfd_create("shared"))
        if file is None:
            os.ftruncate(self._file.fd, size * length or 1)
        memory: Any = memoryview(mmap.mmap(self._file.fd, 0, trackfd=False))
        self._items: Any = memory[: size * length].cast(_FORMATS[code]) if length else memoryview(b"")

    def __reduce__(self) -> tuple[Any, ...]:
        context.assert_spawning(self)
        return type(self), (self._code, len(self._items), self._file)

    def __buffer__(self, flags: int) -> Any:
        return self._items[:]

    def _load(self, index: int) -> Any:
        return chr(self._items[index]) if self._code == "u" else self._items[index]

    def _store(self, index: int, item: Any) -> None:
        code = self._code
        if code in "bBhHiIlLqQ":
            # As in C, what does not fit wraps around.
            half = 1 << 8 * self._items.itemsize - 1
            bias = half if code.islower() else 0
            item = (range(item).stop + bias) % (2 * half) - bias
        elif code == "c" and isinstance(item, int):
            item = bytes([item])
        self._items[index] = ord(item) if code == "u" else item


class _Value(_Shared):
    value = property(lambda self: self._load(0), lambda self, item: self._store(0, item))

    def __repr__(self) -> str:
        return f"<shared {self._code!r} {self.value!r}>"


class _Array(_Shared):
    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return self._load(key)
        if self._code == "u":
            return "".join(map(chr, self._items[key]))
        return bytes(self._items[key]) if self._code == "c" else self._items[key].tolist()

    def __setitem__(self, key: Any, item: Any) -> None:
        if not isinstance(key, slice):
            return self._store(key, item)
        if len(places := range(len(self))[key]) != len(item):
            raise ValueError("Can only assign sequence of same size")
        for place, each in zip(places, item, strict=True):
            self._store(place, each)


class _Text(_Array):
    """An array of characters, whose `value` ends at the first zero."""

    @property
    def raw(self) -> Any:
        return self[:]

    @raw.setter
    def raw(self, text: Any) -> None:
        if len(text) > len(self):
            raise ValueError("byte string too long")
        self[: len(text)] = text

    @property
    def value(self) -> Any:
        return self[:].partition(b"\0" if self._code == "c" else "\0")[0]

    @value.setter
    def value(self, text: Any) -> None:
        self.raw = text + (b"\0" if self._code == "c" else "\0") * (len(text) < len(self))


def RawValue(typecode_or_type: str, *args: Any) -> Any:
    """One shared item, with no lock."""
    made = _Value(typecode_or_type, 1)
    if args:
        (made.value,) = args
    return made


def RawArray(typecode_or_type: str, size_or_initializer: Any) -> Any:
    """A shared array, with no lock: of that many zeros, or of these items."""
    kind = _Text if typecode_or_type in ("c", "u") else _Array
    if isinstance(size_or_initializer, int):
        return kind(typecode_or_type, size_or_initializer)
    made = kind(typecode_or_type, len(size_or_initializer))
    made[:] = size_or_initializer
    return made


def copy(obj: Any) -> Any:
    """Another shared object with the same contents."""
    made = type(obj)(obj._code, len(obj._items))
    made._items[:] = obj._items
    return made


def _guarded(name: str) -> Any:
    def get(self: Any) -> Any:
        with self._lock:
            return getattr(self._obj, name)

    def put(self: Any, item: Any) -> None:
        with self._lock:
            setattr(self._obj, name, item)

    return property(get, put)


class SynchronizedBase:
    """Takes a lock around each use of a shared object."""

    def __init__(self, obj: Any, lock: Any = None, ctx: Any = None) -> None:
        self._obj, self._lock = obj, lock or (ctx or get_context()).RLock()
        self.acquire, self.release = self._lock.acquire, self._lock.release

    def __reduce__(self) -> tuple[Any, ...]:
        context.assert_spawning(self)
        return type(self), (self._obj, self._lock)

    def __enter__(self) -> Any:
        return self.acquire()

    def __exit__(self, *details: object) -> None:
        self.release()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} wrapper for {self._obj}>"

    def get_obj(self) -> Any:
        return self._obj

    def get_lock(self) -> Any:
        return self._lock


class Synchronized(SynchronizedBase):
    value = _guarded("value")


class SynchronizedArray(SynchronizedBase):
    def __len__(self) -> int:
        return len(self._obj)

    def __getitem__(self, key: Any) -> Any:
        with self._lock:
            return self._obj[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        with self._lock:
            self._obj[key] = item


class SynchronizedString(SynchronizedArray):
    value, raw = _guarded("value"), _guarded("raw")


def synchronized(obj: Any, lock: Any = None, ctx: Any = None) -> Any:
    """Wraps a shared object so that each use takes a lock."""
    return {_Value: Synchronized, _Array: SynchronizedArray, _Text: SynchronizedString}[type(obj)](
        obj, lock, ctx
    )


def _with_lock(obj: Any, lock: Any, ctx: Any) -> Any:
    if lock not in (True, False, None) and not hasattr(lock, "acquire"):
        raise AttributeError(f"{lock!r} has no method 'acquire'")
    return obj if lock is False else synchronized(obj, None if lock is True else lock, ctx)


def Value(typecode_or_type: str, *args: Any, lock: Any = True, ctx: Any = None) -> Any:
    """Like `RawValue`, with a lock."""
    return _with_lock(RawValue(typecode_or_type, *args), lock, ctx)


def Array(typecode_or_type: str, size_or_initializer: Any, *, lock: Any = True, ctx: Any = None) -> Any:
    """Like `RawArray`, with a lock."""
    return _with_lock(RawArray(typecode_or_type, size_or_initializer), lock, ctx)
