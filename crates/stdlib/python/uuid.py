"""Universally unique identifiers, as RFC 9562 defines them."""

import builtins
import operator
import os
import time
from enum import Enum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RESERVED_NCS, RFC_4122 = "reserved for NCS compatibility", "specified in RFC 4122"
RESERVED_MICROSOFT, RESERVED_FUTURE = "reserved for Microsoft compatibility", "reserved for future definition"
_FIELD_WIDTHS = 32, 16, 16, 8, 8, 48
# Tenths of a microsecond from the start of the Gregorian calendar to 1970.
_GREGORIAN_TICKS = 141427 * 86400 * 10**7

# Libraries that fake the time look for the system's generator, and there is none.
_generate_time_safe = _UuidCreate = None


class SafeUUID(Enum):
    """Whether an identifier was made in a way that is safe between processes."""

    safe = 0
    unsafe = -1
    unknown = None


def _bits(low: int, width: int) -> Any:
    return property(lambda self: self.int >> low & (1 << width) - 1)


def _comparison(holds: Any) -> Any:
    return lambda self, other: holds(self.int, other.int) if isinstance(other, UUID) else NotImplemented


def _swap_order(data: bytes) -> bytes:
    return data[3::-1] + data[5:3:-1] + data[7:5:-1] + data[8:]


def _from_hex(text: str) -> int:
    digits = text.replace("urn:", "").replace("uuid:", "").strip("{}").replace("-", "")
    if len(digits) != 32:
        raise ValueError("badly formed hexadecimal UUID string")
    return int(digits, 16)


def _from_bytes(data: bytes, name: str) -> int:
    if len(data) != 16:
        raise ValueError(f"{name} is not a 16-char string")
    return int.from_bytes(data if name == "bytes" else _swap_order(data))


def _from_fields(fields: Any) -> int:
    if len(fields) != 6:
        raise ValueError("fields is not a 6-tuple")
    number = 0
    for place, (value, width) in enumerate(zip(fields, _FIELD_WIDTHS, strict=True), 1):
        if not 0 <= value < 1 << width:
            raise ValueError(
                f"field {place} out of range (need {'an' if width == 8 else 'a'} {width}-bit value)"
            )
        number = number << width | value
    return number


class UUID:
    """128 bits, given in one of five forms. A `version` overwrites the bits of the variant and version."""

    __slots__ = ("__weakref__", "int", "is_safe")
    int: builtins.int
    is_safe: SafeUUID

    def __init__(
        self,
        hex: Any = None,
        bytes: Any = None,
        bytes_le: Any = None,
        fields: Any = None,
        int: Any = None,
        version: Any = None,
        *,
        is_safe: SafeUUID = SafeUUID.unknown,
    ) -> None:
        if (hex, bytes, bytes_le, fields, int).count(None) != 4:
            raise TypeError("one of the hex, bytes, bytes_le, fields, or int arguments must be given")
        if hex is not None:
            int = _from_hex(hex)
        elif fields is not None:
            int = _from_fields(fields)
        elif int is None:
            int = _from_bytes(bytes_le, "bytes_le") if bytes is None else _from_bytes(bytes, "bytes")
        if not 0 <= int < 1 << 128:
            raise ValueError("int is out of range (need a 128-bit value)")
        if version is not None:
            if not 1 <= version <= 8:
                raise ValueError("illegal version number")
            int = int & ~(15 << 76 | 3 << 62) | version << 76 | 2 << 62
        object.__setattr__(self, "int", int)
        object.__setattr__(self, "is_safe", is_safe)

    time_low, time_mid, time_hi_version = _bits(96, 32), _bits(80, 16), _bits(64, 16)
    clock_seq_hi_variant, clock_seq_low, clock_seq, node = (
        _bits(56, 8),
        _bits(48, 8),
        _bits(48, 14),
        _bits(0, 48),
    )
    bytes = property(lambda self: self.int.to_bytes(16))
    bytes_le = property(lambda self: _swap_order(self.bytes))
    hex = property(lambda self: f"{self.int:032x}")
    urn = property(lambda self: f"urn:uuid:{self}")
    version = property(lambda self: self.int >> 76 & 15 if self.variant == RFC_4122 else None)
    __eq__, __lt__, __le__, __gt__, __ge__ = map(
        _comparison, (operator.eq, operator.lt, operator.le, operator.gt, operator.ge)
    )

    @property
    def fields(self) -> tuple[builtins.int, ...]:
        """The six fields of the first version's layout."""
        return (
            self.time_low,
            self.time_mid,
            self.time_hi_version,
            self.clock_seq_hi_variant,
            self.clock_seq_low,
            self.node,
        )

    @property
    def time(self) -> Any:
        """The timestamp: in version 7 milliseconds since 1970, or else tenths of a microsecond since 1582."""
        if self.version == 7:
            return self.int >> 80
        rest = self.time_hi_version & 0xFFF
        return (
            self.int >> 80 << 12 | rest
            if self.version == 6
            else rest << 48 | self.time_mid << 32 | self.time_low
        )

    @property
    def variant(self) -> str:
        """Whose layout the other bits follow."""
        return ([RESERVED_NCS] * 4 + [RFC_4122, RFC_4122, RESERVED_MICROSOFT, RESERVED_FUTURE])[
            self.int >> 61 & 7
        ]

    def __setattr__(self, name: str, value: object) -> None:
        raise TypeError("UUID objects are immutable")

    def __getstate__(self) -> dict[str, Any]:
        return {"int": self.int} | (
            {} if self.is_safe is SafeUUID.unknown else {"is_safe": self.is_safe.value}
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        UUID.__init__(self, int=state["int"], is_safe=SafeUUID(state.get("is_safe")))

    def __hash__(self) -> builtins.int:
        return hash(self.int)

    def __int__(self) -> builtins.int:
        return self.int

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"

    def __str__(self) -> str:
        digits = self.hex
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


def _random(width: int, given: int | None = None) -> int:
    return (int.from_bytes(os.urandom(-(-width // 8))) if given is None else given) & (1 << width) - 1


_node: int | None = None
_last_tick = _last_sequence = 0


def getnode() -> int:
    """A random 48-bit number that stays the same. Its multicast bit shows that it is no hardware address."""
    global _node
    _node = _node or _random(48) | 1 << 40
    return _node


def _next_tick() -> int:
    global _last_tick
    _last_tick = max(time.time_ns() // 100 + _GREGORIAN_TICKS, _last_tick + 1)
    return _last_tick


def uuid1(node: int | None = None, clock_seq: int | None = None) -> UUID:
    """From the time, a sequence number and a node."""
    tick, sequence = _next_tick(), divmod(_random(14, clock_seq), 256)
    return UUID(
        fields=(
            tick & 0xFFFFFFFF,
            tick >> 32 & 0xFFFF,
            tick >> 48,
            *sequence,
            getnode() if node is None else node,
        ),
        version=1,
    )


def _from_name(algorithm: str, namespace: UUID, name: str | bytes, version: int) -> UUID:
    import hashlib

    data = namespace.bytes + (name.encode() if isinstance(name, str) else name)
    return UUID(bytes=hashlib.new(algorithm, data).digest()[:16], version=version)


def uuid3(namespace: UUID, name: str | bytes) -> UUID:
    """From the MD5 hash of a name."""
    return _from_name("md5", namespace, name, 3)


def uuid4() -> UUID:
    """At random."""
    return UUID(int=_random(128), version=4)


def uuid5(namespace: UUID, name: str | bytes) -> UUID:
    """From the SHA-1 hash of a name."""
    return _from_name("sha1", namespace, name, 5)


def uuid6(node: int | None = None, clock_seq: int | None = None) -> UUID:
    """As `uuid1`, but laid out to sort by time."""
    tick, ending = (
        _next_tick(),
        _random(14, clock_seq) << 48 | _random(48, getnode() if node is None else node),
    )
    return UUID(int=tick >> 12 << 80 | (tick & 0xFFF) << 64 | ending, version=6)


def uuid7() -> UUID:
    """From the time in milliseconds, a 42-bit counter that keeps them in order, and random bits."""
    global _last_sequence
    now = time.time_ns() // 10**6
    sequence = _last_sequence = now << 42 | _random(41) if now > _last_sequence >> 42 else _last_sequence + 1
    return UUID(
        int=sequence >> 42 << 80 | (sequence >> 30 & 0xFFF) << 64 | sequence % 2**30 << 32 | _random(32),
        version=7,
    )


def uuid8(a: int | None = None, b: int | None = None, c: int | None = None) -> UUID:
    """From blocks of 48, 12 and 62 bits, which are random unless given."""
    return UUID(int=_random(48, a) << 80 | _random(12, b) << 64 | _random(62, c), version=8)


NAMESPACE_DNS, NAMESPACE_URL, NAMESPACE_OID, NAMESPACE_X500 = (
    UUID(f"6ba7b81{digit}-9dad-11d1-80b4-00c04fd430c8") for digit in "0124"
)
NIL, MAX = UUID(int=0), UUID(int=(1 << 128) - 1)


if __name__ == "__main__":
    __import__("_commands").run("uuid")
