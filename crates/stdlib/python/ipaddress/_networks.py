"""Networks, and addresses that know their network."""

from ._addresses import IPv4Address, IPv6Address, Ranged, _BaseAddress
from ._text import AddressValueError, NetmaskValueError, read_v4

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _split(given: Any) -> Any:
    """An address and a mask, which is None if there is none."""
    parts = (
        given
        if isinstance(given, tuple)
        else [given]
        if isinstance(given, int | bytes)
        else str(given).split("/")
    )
    if len(parts) > 2:
        raise AddressValueError(f"Only one '/' permitted in {given!r}")
    return (*parts, None)[:2]


def _prefix_length(mask: Any, width: int) -> Any:
    if isinstance(mask, int) or (mask.isascii() and mask.isdigit()):
        if 0 <= int(mask) <= width:
            return int(mask)
    elif width == 32:
        try:
            # It may be the mask of the network or that of its hosts.
            for hosts in read_v4(mask) ^ 0xFFFFFFFF, read_v4(mask):
                if not hosts & hosts + 1:
                    return width - hosts.bit_length()
        except AddressValueError:
            pass
    raise NetmaskValueError(f"{mask!r} is not a valid netmask")


def _joined(address: str, mask: str) -> Any:
    return property(lambda self: f"{getattr(self, address)}/{getattr(self, mask)}")


class _BaseNetwork(Ranged):
    _address: Any
    num_addresses = property(lambda self: 1 << self.max_prefixlen - self.prefixlen)
    hostmask = property(lambda self: self._address(self.num_addresses - 1))
    netmask = property(lambda self: self._address((1 << self.max_prefixlen) - self.num_addresses))
    broadcast_address = property(lambda self: self[-1])
    exploded = property(lambda self: f"{self.network_address.exploded}/{self.prefixlen}")
    with_prefixlen, with_netmask, with_hostmask = (
        _joined("network_address", it) for it in ("prefixlen", "netmask", "hostmask")
    )

    def __init__(self, address: Any, strict: bool = True) -> None:
        start, mask = _split(address)
        self.network_address = self._address(start)
        self.prefixlen = self.max_prefixlen if mask is None else _prefix_length(mask, self.max_prefixlen)
        if stray := int(self.network_address) % self.num_addresses:
            if strict:
                raise ValueError(f"{self} has host bits set")
            self.network_address -= stray

    def _family(self) -> type:
        return _BaseNetwork

    def _span(self) -> Any:
        return (first := int(self.network_address)), first + self.num_addresses - 1

    def _key(self) -> Any:
        return self.network_address._key(), self.prefixlen

    def _numbers(self) -> range:
        return range(self._span()[0], self._span()[1] + 1)

    def __str__(self) -> str:
        return str(self.with_prefixlen)

    def __iter__(self) -> Any:
        return map(self._address, self._numbers())

    def __getitem__(self, n: int) -> Any:
        if not -self.num_addresses <= n < self.num_addresses:
            raise IndexError("address out of range")
        return self._address(self._numbers()[n])

    def __contains__(self, other: Any) -> bool:
        return (
            self.version == other.version
            and isinstance(other, _BaseAddress)
            and int(other) in self._numbers()
        )

    def hosts(self) -> Any:
        """The addresses that a host may have."""
        usable = slice(None) if self.num_addresses <= 2 else slice(1, -1 if self.version == 4 else None)
        return map(self._address, self._numbers()[usable])

    def overlaps(self, other: Any) -> bool:
        """Whether two networks share an address."""
        return self.network_address in other or other.network_address in self

    def subnet_of(self, other: Any) -> bool:
        """Whether this lies inside another network."""
        self._require_version_of(other)
        return self.network_address in other and self.prefixlen >= other.prefixlen

    def supernet_of(self, other: Any) -> Any:
        """Whether another lies inside this."""
        return other.subnet_of(self)

    def compare_networks(self, other: Any) -> Any:
        """-1, 0 or 1."""
        return (other < self) - (self < other)

    def _step(self, difference: int, new_prefix: Any, direction: int) -> Any:
        if new_prefix is not None:
            if (new_prefix - self.prefixlen) * direction < 0:
                raise ValueError(f"new prefix must be {'longer' if direction > 0 else 'shorter'}")
            if difference != 1:
                raise ValueError("cannot set prefixlen_diff and new_prefix")
        return self.prefixlen + difference * direction if new_prefix is None else new_prefix

    def subnets(self, prefixlen_diff: int = 1, new_prefix: Any = None) -> Any:
        """The equal parts of the network, by default its halves."""
        if self.num_addresses == 1:
            yield self
            return
        length = self._step(prefixlen_diff, new_prefix, 1)
        if length < self.prefixlen:
            raise ValueError("prefix length diff must be > 0")
        if length > self.max_prefixlen:
            raise ValueError(f"prefix length diff {length} is invalid for netblock {self}")
        for start in self._numbers()[:: 1 << self.max_prefixlen - length]:
            yield type(self)((start, length))

    def supernet(self, prefixlen_diff: int = 1, new_prefix: Any = None) -> Any:
        """A larger network around this one, by default twice the size."""
        if (length := self.prefixlen and self._step(prefixlen_diff, new_prefix, -1)) < 0:
            raise ValueError(
                f"current prefixlen is {self.prefixlen}, cannot have a prefixlen_diff of {prefixlen_diff}"
            )
        return type(self)((self._span()[0], length), False)

    def address_exclude(self, other: Any) -> Any:
        """The networks that are left when one is taken out."""
        self._require_version_of(other)
        if not isinstance(other, _BaseNetwork):
            raise TypeError(f"{other} is not a network object")
        if not other.subnet_of(self):
            raise ValueError(f"{other} not contained in {self}")
        for length in range(self.prefixlen + 1, other.prefixlen + 1):
            yield type(self)((other._span()[0] ^ 1 << self.max_prefixlen - length, length), False)


class IPv4Network(_BaseNetwork):
    """A block of IPv4 addresses."""

    version, max_prefixlen, _address = 4, 32, IPv4Address


class IPv6Network(_BaseNetwork):
    """A block of IPv6 addresses."""

    version, max_prefixlen, _address = 6, 128, IPv6Address


class _Interface(_BaseAddress):
    _network: Any
    ip = property(lambda self: self._network._address(self._ip))
    netmask = property(lambda self: self.network.netmask)
    hostmask = property(lambda self: self.network.hostmask)
    exploded = property(lambda self: f"{self.ip.exploded}/{self.network.prefixlen}")
    with_prefixlen = property(lambda self: f"{self.ip}/{self.network.prefixlen}")
    with_netmask, with_hostmask = _joined("ip", "netmask"), _joined("ip", "hostmask")

    def __init__(self, address: Any) -> None:
        super().__init__(_split(address)[0])
        self.network = self._network(address, False)

    def _key(self: Any) -> Any:
        return self.version, self.network._span()[0], self.network.prefixlen, self._ip, self._scope

    def __str__(self) -> str:
        return f"{super().__str__()}/{self.network.prefixlen}"


class IPv4Interface(_Interface, IPv4Address):
    """An IPv4 address with its network."""

    _network = IPv4Network


class IPv6Interface(_Interface, IPv6Address):
    """An IPv6 address with its network."""

    _network = IPv6Network
