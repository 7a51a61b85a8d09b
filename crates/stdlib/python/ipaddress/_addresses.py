"""Single addresses, and what they share with networks."""

import re
from functools import cache, total_ordering

from ._text import AddressValueError, read_v4, read_v6, spell_v4, spell_v6

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The blocks that IANA sets aside, for both versions. Those that are "public" lie inside private ones.
_BLOCKS = {
    "private": """0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
    192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ::/127 ::ffff:0:0/96
    64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 3fff::/20 fc00::/7 fe80::/10""",
    "public": """192.0.0.9/32 192.0.0.10/32 2001:1::1/128 2001:1::2/128 2001:3::/32 2001:4:112::/48
    2001:20::/28 2001:30::/28""",
    "reserved": "240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9",
    "shared": "100.64.0.0/10",
    "multicast": "224.0.0.0/4 ff00::/8",
    "loopback": "127.0.0.0/8 ::1/128",
    "link_local": "169.254.0.0/16 fe80::/10",
    "site_local": "fec0::/10",
    "unspecified": "0.0.0.0/32 ::/128",
}


@cache
def _spans(kind: str, version: int) -> list[range]:
    read, width = (read_v4, 32) if version == 4 else (read_v6, 128)
    blocks = [it.split("/") for it in _BLOCKS[kind].split() if (":" in it) == (version == 6)]
    return [range(read(start), read(start) + (1 << width - int(length))) for start, length in blocks]


def _within(kind: str) -> Any:
    return property(lambda self: self._lies_in(kind), doc=f"Whether it is wholly in a {kind} block.")


@total_ordering
class Ranged:
    """An address or a network: something with a first and a last number."""

    version: int
    max_prefixlen: int
    is_multicast, is_reserved, is_loopback = map(_within, ("multicast", "reserved", "loopback"))
    is_link_local, is_site_local, is_unspecified = map(_within, ("link_local", "site_local", "unspecified"))
    is_private = property(lambda self: self._lies_in("private") and not self._lies_in("public"))
    is_global = property(lambda self: not (self.is_private or self._lies_in("shared")))
    compressed = property(str)

    def _lies_in(self: Any, kind: str) -> Any:
        version, (first, last) = self.version, self._span()
        if first >> 32 == last >> 32 == 0xFFFF:
            # IPv4 addresses that are written as IPv6 keep their nature.
            version, first, last = 4, first & 0xFFFFFFFF, last & 0xFFFFFFFF
        return any(first in block and last in block for block in _spans(kind, version))

    def _require_version_of(self, other: Any) -> None:
        if self.version != other.version:
            raise TypeError(f"{self} and {other} are not of the same version")

    def __eq__(self: Any, other: object) -> Any:
        return self._key() == other._key() if isinstance(other, self._family()) else NotImplemented

    def __lt__(self: Any, other: Any) -> Any:
        if not isinstance(other, self._family()):
            return NotImplemented
        self._require_version_of(other)
        return self._key() < other._key()

    def __hash__(self: Any) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> Any:
        return type(self), (str(self),)


class _BaseAddress(Ranged):
    _scope = ""
    packed = property(lambda self: self._ip.to_bytes(self.max_prefixlen // 8))

    def __init__(self: Any, address: Any) -> None:
        width, version = self.max_prefixlen, self.version
        if isinstance(address, bytes):
            if len(address) != width // 8:
                size = f"(len {len(address)} != {width // 8})"
                raise AddressValueError(f"{address!r} {size} is not permitted as an IPv{version} address")
            address = int.from_bytes(address)
        if isinstance(address, int) and address >> width:
            limit = "< 0" if address < 0 else f">= 2**{width}"
            raise AddressValueError(f"{address} ({limit}) is not permitted as an IPv{version} address")
        if not isinstance(address, int) and "/" in str(address):
            raise AddressValueError(f"Unexpected '/' in {address!r}")
        self._ip = address if isinstance(address, int) else self._read(str(address))

    def _family(self) -> type:
        return _BaseAddress

    def _span(self: Any) -> Any:
        return self._ip, self._ip

    def _key(self: Any) -> Any:
        return self.version, -1, -1, self._ip, self._scope

    def __int__(self: Any) -> Any:
        return self._ip

    def __add__(self: Any, other: Any) -> Any:
        return type(self)(self._ip + other) if isinstance(other, int) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self + -other if isinstance(other, int) else NotImplemented

    def __format__(self: Any, fmt: str) -> str:
        if fmt[-1:] in "s":
            return format(str(self), fmt)
        if not (found := re.fullmatch("(#?)(_?)([xbnX])", fmt)):
            raise TypeError(f"unsupported format string passed to {type(self).__name__}.__format__")
        mark, grouping, base = found.groups()
        base = base.replace("n", "b" if self.version == 4 else "x")
        digits = self.max_prefixlen // (1 if base == "b" else 4)
        return format(
            self._ip, f"{mark}0{digits + 2 * len(mark) + len(grouping) * (digits // 4 - 1)}{grouping}{base}"
        )


class IPv4Address(_BaseAddress):
    """An address of 32 bits."""

    version, max_prefixlen, _read = 4, 32, staticmethod(read_v4)
    exploded = property(str)
    reverse_pointer = property(lambda self: ".".join(map(str, self.packed[::-1])) + ".in-addr.arpa")
    ipv6_mapped = property(lambda self: IPv6Address(0xFFFF << 32 | self._ip))

    def __str__(self: Any) -> str:
        return spell_v4(self._ip)


class IPv6Address(_BaseAddress):
    """An address of 128 bits, perhaps with a zone after a percent sign."""

    version, max_prefixlen = 6, 128
    scope_id = property(lambda self: self._scope or None)
    reverse_pointer = property(lambda self: ".".join(self.packed.hex()[::-1]) + ".ip6.arpa")
    ipv4_mapped = property(lambda self: IPv4Address(self.packed[12:]) if self._ip >> 32 == 0xFFFF else None)
    sixtofour = property(lambda self: IPv4Address(self.packed[2:6]) if self._ip >> 112 == 0x2002 else None)

    def _read(self, text: str) -> int:
        address, percent, self._scope = text.partition("%")
        if percent and (not self._scope or "%" in self._scope):
            raise AddressValueError(f'Invalid IPv6 address: "{text!r}"')
        return read_v6(address)

    @property
    def teredo(self: Any) -> Any:
        """The server and the client in a Teredo address, or None."""
        is_teredo = self._ip >> 96 == 0x20010000
        return (IPv4Address(self.packed[4:8]), IPv4Address(~self._ip & 0xFFFFFFFF)) if is_teredo else None

    @property
    def exploded(self: Any) -> Any:
        """The address with every digit."""
        full = self.packed.hex(":", 2)
        return f"{full[:30]}{self.ipv4_mapped}" if self.ipv4_mapped else full

    def __str__(self: Any) -> str:
        text = f"::ffff:{self.ipv4_mapped}" if self.ipv4_mapped else spell_v6(self._ip)
        return f"{text}%{self._scope}" if self._scope else text
