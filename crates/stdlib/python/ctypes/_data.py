"""Numbers and arrays. Each object is a place in a block of bytes, which several may share."""

import operator
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The values of these are objects, which the block keeps beside its bytes.
_HELD = {"z": bytes, "Z": str, "O": object}
_FORMATS = {"l": "q", "L": "Q", "P": "Q", "u": "I"} | dict.fromkeys(_HELD, "Q")
_arrays: dict[Any, Any] = {}


class Block:
    """Some bytes, and by their offsets the objects that the pointers among them refer to."""

    def __init__(self, data: Any) -> None:
        self.data = data
        self.held: dict[int, Any] = {}

    def hold(self, at: int, target: Any) -> None:
        """Stores a pointer. In the bytes it is 1, or 0 for none."""
        self.data[at : at + 8], self.held[at] = int(target is not None).to_bytes(8, "little"), target


class DataType(type):
    """The class of the types."""

    def __mul__(cls, length: int) -> Any:
        if (cls, length) not in _arrays:
            _arrays[cls, length] = type(Array)(  # type: ignore[misc]
                f"{cls.__name__}_Array_{length}", (Array,), {"_type_": cls, "_length_": length}
            )
        return _arrays[cls, length]

    __rmul__ = __mul__

    def _at(cls: Any, block: Block, offset: int) -> Any:
        if not 0 <= offset <= len(block.data) - sizeof(cls):
            raise ValueError(
                f"Buffer size too small ({len(block.data)} instead of at least {offset + sizeof(cls)} bytes)"
            )
        made = object.__new__(cls)
        vars(made).update(_block_=block, _offset_=offset)
        return made

    def from_buffer(cls, source: Any, offset: int = 0) -> Any:
        """An object over the memory of a writable buffer."""
        if (view := memoryview(source)).readonly:
            raise TypeError("underlying buffer is not writable")
        return cls._at(Block(view.cast("B")), offset)

    def from_buffer_copy(cls, source: Any, offset: int = 0) -> Any:
        """An object with a copy of some bytes."""
        return cls._at(Block(bytearray(bytes(cls._at(Block(memoryview(source).cast("B")), offset)))), 0)


def sizeof(obj_or_type: Any, /) -> Any:
    """The bytes that a type or an object takes."""
    if not hasattr(obj_or_type, "_size_"):
        raise TypeError("this type has no size")
    return obj_or_type._size_


def alignment(obj_or_type: Any, /) -> Any:
    """What the offset of a type or an object is a multiple of."""
    sizeof(obj_or_type)
    return obj_or_type._alignment_


def _restore(kind: Any, data: bytes) -> Any:
    return kind.from_buffer_copy(data)


class CData(metaclass=DataType):
    """The base of the types."""

    _size_: int
    _alignment_: int
    _block_: Block
    _offset_: int
    __hash__: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(cls, "_size_"):
            raise TypeError("abstract class")
        return cls._at(Block(bytearray(cls._size_)), 0)

    def __buffer__(self, flags: int) -> memoryview:
        return memoryview(self._block_.data)[self._offset_ : self._offset_ + self._size_]

    def __reduce__(self) -> Any:
        if any(0 <= at - self._offset_ < self._size_ for at in self._block_.held):
            raise ValueError("ctypes objects containing pointers cannot be pickled")
        return _restore, (type(self), bytes(self))

    @classmethod
    def _load_(cls, block: Block, at: int) -> Any:
        """A field or an item of this type."""
        return cls._at(block, at)

    @classmethod
    def _store_(cls: Any, block: Block, at: int, value: Any) -> None:
        value = cls(*value) if isinstance(value, tuple) else value
        if not isinstance(value, cls):
            raise TypeError(f"expected {cls.__name__} instance, got {type(value).__name__}")
        block.data[at : at + cls._size_] = bytes(value)
        inside = {place - value._offset_: it for place, it in value._block_.held.items()}
        block.held |= {at + place: it for place, it in inside.items() if 0 <= place < cls._size_}


class Simple(CData):
    """A number, a character, or a pointer to text. `_type_` is its letter."""

    _type_: str
    _order_ = "<"

    def __init_subclass__(cls) -> None:
        cls._format_ = struct.Struct(cls._order_ + _FORMATS.get(cls._type_, cls._type_))  # type: ignore[attr-defined]
        cls._size_ = cls._alignment_ = cls._format_.size  # type: ignore[attr-defined]

    def __init__(self, *value: Any) -> None:
        if value:
            (self.value,) = value

    @classmethod
    def _read_(cls: Any, block: Block, at: int) -> Any:
        (value,) = cls._format_.unpack_from(block.data, at)
        if cls._type_ in _HELD:
            return block.held.get(at) if value else None
        return chr(value) if cls._type_ == "u" else value or None if cls._type_ == "P" else value

    @classmethod
    def _load_(cls, block: Block, at: int) -> Any:
        is_plain = Simple in cls.__bases__ or "_order_" in vars(cls)
        return cls._read_(block, at) if is_plain else cls._at(block, at)

    @classmethod
    def _store_(cls: Any, block: Block, at: int, value: Any) -> None:
        code, value = (
            cls._type_,
            value.value if isinstance(value, Simple) and value._type_ == cls._type_ else value,
        )
        if code in _HELD:
            if not isinstance(value, (_HELD[code], type(None))):
                raise TypeError(f"{_HELD[code].__name__} expected instead of {type(value).__name__} instance")
            block.hold(at, value)
        elif code in "fd?":
            try:
                cls._format_.pack_into(block.data, at, value)
            except struct.error:
                raise TypeError(f"must be real number, not {type(value).__name__}") from None
            except OverflowError:
                cls._format_.pack_into(block.data, at, value * float("inf"))
        else:
            number = (
                ord(value)
                if code == "u" or (code == "c" and not isinstance(value, int))
                else operator.index(value or 0 if code == "P" else value)
            )
            block.data[at : at + cls._size_] = (number % 256**cls._size_).to_bytes(
                cls._size_, "little" if cls._order_ == "<" else "big"
            )

    value = property(
        lambda self: self._read_(self._block_, self._offset_),
        lambda self, it: self._store_(self._block_, self._offset_, it),
    )

    def __bool__(self) -> bool:
        return any(bytes(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.value!r})"


class Array(CData):
    """`_length_` items of `_type_`."""

    _type_: Any
    _length_: int

    def __init_subclass__(cls) -> None:
        if operator.index(cls._length_) < 0:
            raise ValueError("The '_length_' attribute must not be negative")
        cls._size_, cls._alignment_ = sizeof(cls._type_) * cls._length_, alignment(cls._type_)

    def __init__(self, *items: Any) -> None:
        for at, item in enumerate(items):
            self[at] = item

    @classmethod
    def _text_(cls) -> Any:
        """The empty text of its kind, if it is an array of characters."""
        return {"c": b"", "u": ""}.get(getattr(cls._type_, "_type_", ""))

    def __len__(self) -> int:
        return self._length_

    def _place(self, index: int) -> Any:
        if not -self._length_ <= index < self._length_:
            raise IndexError("invalid index")
        return self._block_, self._offset_ + index % self._length_ * self._type_._size_

    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self._type_._load_(*self._place(index))
        items = [self[at] for at in range(self._length_)[index]]
        return items if self._text_() is None else self._text_().join(items)

    def __setitem__(self, index: Any, value: Any) -> None:
        if not isinstance(index, slice):
            self._type_._store_(*self._place(index), value)
            return
        if len(places := range(self._length_)[index]) != len(value):
            raise ValueError("Can only assign sequence of same size")
        for at, item in zip(places, value, strict=True):
            self[at] = item

    @property
    def value(self) -> Any:
        """The characters up to the first zero."""
        if (empty := self._text_()) is None:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute 'value'")
        return bytes(self).partition(b"\0")[0] if empty == b"" else self[:].partition("\0")[0]

    @value.setter
    def value(self, text: Any) -> None:
        if not isinstance(text, type(self._text_())):
            raise TypeError(
                f"{type(self._text_()).__name__} expected instead of {type(text).__name__} instance"
            )
        if len(text) > self._length_:
            raise ValueError("string too long")
        self[: len(text) + 1] = (text + (b"\0" if isinstance(text, bytes) else "\0"))[: self._length_]

    @property
    def raw(self) -> bytes:
        """All the bytes."""
        return bytes(self)

    @raw.setter
    def raw(self, data: Any) -> None:
        if len(data) > self._size_:
            raise ValueError("byte string too long")
        memoryview(self)[: len(data)] = data
