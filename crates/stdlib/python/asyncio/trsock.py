"""A transport's socket, as its user may see it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHOWN = """dup family fileno get_inheritable getpeername getsockname getsockopt gettimeout proto setsockopt
    shutdown type"""


class TransportSocket:
    """Offers only what cannot get in the way of the transport."""

    __slots__ = ("_sock",)

    def __init__(self, sock: Any) -> None:
        self._sock = sock

    def __getattr__(self, name: str) -> Any:
        if name not in _SHOWN.split():
            raise AttributeError(f"'TransportSocket' object has no attribute {name!r}")
        return getattr(self._sock, name)

    def settimeout(self, value: float | None) -> None:
        """Accepts only 0."""
        if value != 0:
            raise ValueError("settimeout(): only 0 timeout is allowed on transport sockets")

    def setblocking(self, flag: bool) -> None:
        """Accepts only False."""
        if flag:
            raise ValueError("setblocking(): transport sockets cannot be blocking")

    def __getstate__(self) -> Any:
        raise TypeError("Cannot serialize asyncio.TransportSocket object")

    def __repr__(self) -> str:
        return f"<asyncio.TransportSocket {repr(self._sock).partition(' ')[2]}"
