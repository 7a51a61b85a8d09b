"""The names that programs use to reach a network. Reaching one is not supported."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6 = 0, 1, 2, 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = 1, 2, 3
IPPROTO_IP, IPPROTO_TCP, IPPROTO_UDP = 0, 6, 17
SOL_SOCKET, SO_REUSEADDR, SO_KEEPALIVE, TCP_NODELAY = 1, 2, 9, 1
SHUT_RD, SHUT_WR, SHUT_RDWR = range(3)
has_ipv6 = False
error, timeout = OSError, TimeoutError


class herror(OSError):
    """A host could not be looked up."""


class gaierror(OSError):
    """An address could not be looked up."""


def _refuse(*args: Any, **options: Any) -> None:
    """Raises `OSError`, which is how a network that cannot be reached is always reported."""
    from errno import ENOTSUP

    raise OSError(ENOTSUP, "sockets are not supported")


def gethostname() -> str:
    """This machine's name, or nothing if the host does not tell it."""
    from platform import node

    return node()


class socket:
    """An end of a connection. Making one raises `OSError`."""

    __init__ = _refuse


SocketType = socket
create_connection = create_server = socketpair = fromfd = getaddrinfo = getnameinfo = getfqdn = _refuse
gethostbyname = gethostbyname_ex = gethostbyaddr = getservbyname = getservbyport = _refuse
getdefaulttimeout = setdefaulttimeout = _refuse
