"""Addresses, networks and interfaces of IPv4 and IPv6."""

from ._addresses import IPv4Address, IPv6Address, _BaseAddress
from ._networks import IPv4Interface, IPv4Network, IPv6Interface, IPv6Network, _BaseNetwork
from ._text import AddressValueError, NetmaskValueError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

IPV4LENGTH, IPV6LENGTH = 32, 128

for _class in [it for it in globals().values() if isinstance(it, type)]:
    _class.__module__ = __name__


def _either(noun: str, kinds: Any, address: Any, *options: Any) -> Any:
    for kind in kinds:
        try:
            return kind(address, *options)
        except AddressValueError, NetmaskValueError:
            continue
    raise ValueError(f"{address!r} does not appear to be an IPv4 or IPv6 {noun}")


def ip_address(address: Any) -> Any:
    """An address of whichever version fits."""
    return _either("address", (IPv4Address, IPv6Address), address)


def ip_network(address: Any, strict: bool = True) -> Any:
    """A network of whichever version fits."""
    return _either("network", (IPv4Network, IPv6Network), address, strict)


def ip_interface(address: Any) -> Any:
    """An interface of whichever version fits."""
    return _either("interface", (IPv4Interface, IPv6Interface), address)


def _packed(address: int, size: int, version: int) -> bytes:
    if not 0 <= address < 1 << 8 * size:
        raise ValueError(f"Address negative or too large for IPv{version}")
    return address.to_bytes(size)


def v4_int_to_packed(address: int) -> bytes:
    """A number as four bytes."""
    return _packed(address, 4, 4)


def v6_int_to_packed(address: int) -> bytes:
    """A number as sixteen bytes."""
    return _packed(address, 16, 6)


def _cover(sample: Any, first: int, last: int) -> Any:
    make = IPv4Network if sample.version == 4 else IPv6Network
    while first <= last:
        # The largest block that starts here and does not overshoot.
        size = min(first & -first or last + 1, last - first + 1).bit_length() - 1
        yield make((first, sample.max_prefixlen - size))
        first += 1 << size


def summarize_address_range(first: Any, last: Any) -> Any:
    """The fewest networks that cover exactly a range of addresses."""
    if not (isinstance(first, _BaseAddress) and isinstance(last, _BaseAddress)):
        raise TypeError("first and last must be IP addresses, not networks")
    first._require_version_of(last)
    if first > last:
        raise ValueError("last IP address must be greater than first")
    yield from _cover(first, int(first), int(last))


def collapse_addresses(addresses: Any) -> Any:
    """The fewest networks that cover the same as some addresses and networks."""
    given = list(addresses)
    spans: list[list[int]] = []
    for it in given:
        given[0]._require_version_of(it)
    for first, last in sorted(it._span() for it in given):
        if spans and first <= spans[-1][1] + 1:
            spans[-1][1] = max(spans[-1][1], last)
        else:
            spans.append([first, last])
    # One that comes through whole keeps its zone.
    whole = {it._span(): it for it in given if isinstance(it, _BaseNetwork)}
    return (whole.get(it._span(), it) for span in spans for it in _cover(given[0], *span))


def get_mixed_type_key(obj: Any) -> Any:
    """A key for sorting addresses and networks together."""
    if isinstance(obj, _BaseNetwork):
        return obj.version, obj.network_address, obj.netmask
    return (obj.version, obj) if isinstance(obj, _BaseAddress) else NotImplemented
