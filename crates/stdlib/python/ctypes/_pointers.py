"""Pointers. Each is a place in a block, and cannot reach outside that."""

from functools import cache

from ._data import Array, Block, CData, sizeof

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Pointer(CData):
    """A pointer to `_type_`."""

    _size_ = _alignment_ = 8
    _type_: Any

    def __init__(self, *target: Any) -> None:
        if target:
            (self.contents,) = target

    def _place(self, index: int = 0) -> tuple[Block, int]:
        if not self or (place := self._block_.held.get(self._offset_)) is None:
            raise ValueError("NULL pointer access")
        at = place[1] + index * sizeof(self._type_)
        return place[0], self._type_._at(place[0], at)._offset_

    @property
    def contents(self) -> Any:
        """What it points to."""
        return self._type_._at(*self._place())

    @contents.setter
    def contents(self, target: Any) -> None:
        if not isinstance(target, self._type_):
            raise TypeError(f"expected {self._type_.__name__} instead of {type(target).__name__}")
        self._block_.hold(self._offset_, (target._block_, target._offset_))

    def __bool__(self) -> bool:
        return any(bytes(self))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return (self._type_ * index.stop)._at(*self._place())[index]
        return self._type_._load_(*self._place(index))

    def __setitem__(self, index: int, value: Any) -> None:
        self._type_._store_(*self._place(index), value)

    @classmethod
    def _store_(cls, block: Block, at: int, value: Any) -> None:
        if value is None or (isinstance(value, Array) and value._type_ is cls._type_):
            block.hold(at, None if value is None else _target(value))
        else:
            super()._store_(block, at, value)


@cache
def POINTER(type: Any, /) -> Any:
    """The type of pointers to a type."""
    if type is None:
        return __import__("ctypes").c_void_p
    return Pointer.__class__(f"LP_{type.__name__}", (Pointer,), {"_type_": type})  # type: ignore[call-overload]


def pointer(obj: Any, /) -> Any:
    """A pointer to an object."""
    return POINTER(obj.__class__)(obj)


def byref(obj: Any, offset: int = 0, /) -> Any:
    """A pointer to some way into an object."""
    (made := pointer(obj))._block_.hold(0, (obj._block_, obj._offset_ + offset))
    return made


def _target(source: Any) -> tuple[Block, int]:
    if isinstance(source, bytes):
        return Block(source + b"\0"), 0
    if not isinstance(source, CData):
        raise NotImplementedError("objects have no addresses here")
    if not isinstance(source, Pointer):
        return source._block_, source._offset_
    if not source or (place := source._block_.held.get(source._offset_)) is None:
        raise ValueError("NULL pointer access")
    return place[0], place[1]


def cast(obj: Any, typ: Any) -> Any:
    """A pointer of another type to the same place."""
    if not issubclass(typ, Pointer):
        raise NotImplementedError("objects have no addresses here")
    (made := typ())._block_.hold(0, None if obj is None else _target(obj))
    return made


def _span(source: Any, size: int) -> memoryview:
    block, at = _target(source)
    if at < 0 or at + size > len(block.data):
        raise ValueError("that is beyond the end of the object")
    return memoryview(block.data)[at : None if size < 0 else at + size]


def string_at(ptr: Any, size: int = -1) -> bytes:
    """Some bytes, or those up to the first zero."""
    return bytes(_span(ptr, size)) if size >= 0 else bytes(_span(ptr, size)).partition(b"\0")[0]


def memmove(dst: Any, src: Any, count: int) -> None:
    """Copies bytes."""
    _span(dst, count)[:] = bytes(_span(src, count))


def memset(dst: Any, c: int, count: int) -> None:
    """Fills bytes."""
    _span(dst, count)[:] = bytes([c & 255]) * count
