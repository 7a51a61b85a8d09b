"""The older ways to look up hosts, services and interfaces, and the network's byte order."""

import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {None: 0, "tcp": socket.SOCK_STREAM, "udp": socket.SOCK_DGRAM}


def gethostbyname_ex(host: str, /) -> tuple[str, list[str], list[Any]]:
    """A host's own name, its other names, and its IPv4 addresses."""
    found = socket.getaddrinfo(host, None, socket.AF_INET, socket.SOCK_STREAM, 0, socket.AI_CANONNAME)
    name = found[0][3] or host
    return name, [host] * (host != name), [*dict.fromkeys(entry[4][0] for entry in found)]


def gethostbyaddr(host: str, /) -> tuple[str, list[str], list[Any]]:
    """Like `gethostbyname_ex`, from a host's address."""
    address = socket.getaddrinfo(host or "0.0.0.0", 0, 0, socket.SOCK_STREAM)[0][4]
    try:
        name, _ = socket.getnameinfo(address, socket.NI_NAMEREQD | socket.NI_NUMERICSERV)
    except socket.gaierror:
        raise socket.herror(1, "Unknown host") from None
    return name, [], [address[0]]


def getfqdn(name: str = "") -> str:
    """The full name of a host, or of this one. It stays as it is if none is found."""
    name = socket.gethostname() if name.strip() in ("", "0.0.0.0", "::") else name.strip()
    try:
        return gethostbyaddr(name)[0]
    except OSError:
        return name


def getservbyname(servicename: str, protocolname: str | None = None, /) -> Any:
    """The port of a service."""
    try:
        if not servicename.isdigit():
            return socket.getaddrinfo(None, servicename, socket.AF_INET, _KINDS[protocolname])[0][4][1]
    except KeyError, socket.gaierror:
        pass
    raise OSError("service/proto not found")


def getservbyport(port: int, protocolname: str | None = None, /) -> str:
    """The name of the service at a port."""
    for protocol in {None: ["tcp", "udp"], "tcp": ["tcp"], "udp": ["udp"]}.get(protocolname, ()):
        flags = socket.NI_NUMERICHOST | (socket.NI_DGRAM if protocol == "udp" else 0)
        if not (name := socket.getnameinfo(("127.0.0.1", port), flags)[1]).isdigit():
            return name
    raise OSError("port/proto not found")


def getprotobyname(name: str, /) -> Any:
    """The number of a protocol, such as "icmp"."""
    if (number := vars(socket).get("IPPROTO_" + name.upper().replace("IPV6-ICMP", "ICMPV6"))) is None:
        raise OSError("protocol not found")
    return number


def if_nametoindex(name: str, /) -> int:
    """The number of a network interface."""
    import os

    wanted = os.fsdecode(name)
    for index, known in socket.if_nameindex():
        if known == wanted:
            return index
    raise OSError("no interface with this name")


def if_indextoname(index: int, /) -> str:
    """The name of a network interface."""
    if (name := dict(socket.if_nameindex()).get(_reordered(_reordered(index, 4), 4))) is None:
        raise OSError(6, "No such device or address")
    return name


def inet_ntoa(packed_ip: Any, /) -> str:
    """The text of an IPv4 address that is given as bytes."""
    if memoryview(packed_ip).nbytes != 4:
        raise OSError("packed IP wrong length")
    return socket.inet_ntop(socket.AF_INET, packed_ip)


def _reordered(number: int, size: int) -> int:
    if (number := range(number).stop) < 0:
        raise ValueError("Cannot convert negative int")
    return int.from_bytes(number.to_bytes(size), sys.byteorder)


def htons(x: int, /) -> int:
    """A number of 16 bits, from this machine's byte order to the network's or back."""
    return _reordered(x, 2)


def htonl(x: int, /) -> int:
    """A number of 32 bits, from this machine's byte order to the network's or back."""
    return _reordered(x, 4)


ntohs, ntohl = htons, htonl
