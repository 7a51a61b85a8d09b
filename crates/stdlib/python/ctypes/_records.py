"""Structures and unions, laid out as GCC does on 64-bit Linux."""

from functools import cache

from ._data import Array, CData, DataType, Simple, alignment, sizeof

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


@cache
def _big_endian(kind: Any) -> Any:
    if issubclass(kind, Array):
        return _big_endian(kind._type_) * kind._length_
    return type(kind)(f"{kind.__name__}_be", (kind,), {"_order_": ">"}) if issubclass(kind, Simple) else kind


class CField:
    """One field. A bit field is `bit_size` bits from `bit_offset` up, in the number at `offset`."""

    def __init__(
        self, name: str, kind: Any, offset: int, bit_offset: int = 0, bit_size: int | None = None
    ) -> None:
        self.name, self.type, self.offset, self.bit_offset = name, kind, offset, bit_offset
        self.byte_offset, self.size, self.byte_size, self.is_bitfield = (
            offset,
            sizeof(kind),
            sizeof(kind),
            bit_size is not None,
        )
        self.bit_size = 8 * sizeof(kind) if bit_size is None else bit_size

    def _is_text(self) -> bool:
        return issubclass(self.type, Array) and self.type._text_() is not None

    def __get__(self, record: Any, owner: Any = None) -> Any:
        if record is None:
            return self
        value = self.type._load_(record._block_, record._offset_ + self.offset)
        if not self.is_bitfield:
            return value.value if self._is_text() else value
        bits = value >> self.bit_offset & (1 << self.bit_size) - 1
        is_negative = self.type._type_ in "bhil" and bits >> self.bit_size - 1
        return type(value)(bits - (1 << self.bit_size) if is_negative else bits)

    def __set__(self, record: Any, value: Any) -> None:
        place = record._block_, record._offset_ + self.offset
        if self.is_bitfield:
            mask = (1 << self.bit_size) - 1 << self.bit_offset
            value = self.type._load_(*place) & ~mask | value << self.bit_offset & mask
        if self._is_text() and isinstance(value, (bytes, str)):
            self.type._load_(*place).value = value
        else:
            self.type._store_(*place, value)


class _RecordType(DataType):
    def __init__(cls, name: str, bases: Any, namespace: dict[str, Any], **options: Any) -> None:
        super().__init__(name, bases, namespace)
        if "_fields_" in namespace:
            cls._lay_out(namespace["_fields_"])

    def __setattr__(cls, name: str, value: Any) -> None:
        if name == "_fields_":
            if name in vars(cls):
                raise AttributeError("_fields_ is final")
            cls._lay_out(value)
        super().__setattr__(name, value)

    def _lay_out(cls: Any, fields: Any) -> None:
        end, strictest, made = 8 * cls._size_, max(cls._alignment_, getattr(cls, "_align_", 1)), []
        for name, kind, *width in fields:
            kind, bits = _big_endian(kind) if cls._is_big_ else kind, 8 * sizeof(kind)
            if width and not 0 < width[0] <= bits:
                raise ValueError(f"number of bits invalid for bit field {name!r}")
            step = 8 * min(alignment(kind), getattr(cls, "_pack_", 0) or 8)
            start = 0 if cls._is_union_ else end
            # A bit field shares the unit before it if it fits there.
            if not width or start % step + width[0] > bits:
                start += -start % step
            shift = bits - start % step - width[0] if width and cls._is_big_ else start % step
            made.append(CField(name, kind, start // step * step // 8, shift, *width))
            end, strictest = max(end, start + (width[0] if width else bits)), max(strictest, step // 8)
        for field in made:
            setattr(cls, field.name, field)
            for inner in field.type._members_ if field.name in getattr(cls, "_anonymous_", ()) else ():
                width = [inner.bit_size] if inner.is_bitfield else []
                setattr(
                    cls,
                    inner.name,
                    CField(inner.name, inner.type, field.offset + inner.offset, inner.bit_offset, *width),
                )
        size = max([(end + 7) // 8, *(it.offset + it.size for it in made)])
        cls._size_, cls._alignment_, cls._members_ = (
            size + -size % strictest,
            strictest,
            (*cls._members_, *made),
        )


class _Record(CData, metaclass=_RecordType):
    _size_, _alignment_, _is_union_, _is_big_ = 0, 1, False, False
    _members_: Any = ()

    def __init__(self, *values: Any, **named: Any) -> None:
        if len(values) > len(self._members_):
            raise TypeError("too many initializers")
        for field, value in zip(self._members_, values, strict=False):
            if field.name in named:
                raise TypeError(f"duplicate values for field {field.name!r}")
            setattr(self, field.name, value)
        for name, value in named.items():
            setattr(self, name, value)


class Structure(_Record):
    """Fields one after another. A subclass lists them in `_fields_`."""


class Union(_Record):
    """Fields in the same place."""

    _is_union_ = True


class BigEndianStructure(Structure):
    """A structure whose numbers have their highest byte first."""

    _is_big_ = True


class BigEndianUnion(Union):
    """A union whose numbers have their highest byte first."""

    _is_big_ = True
