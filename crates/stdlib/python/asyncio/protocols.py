"""The interfaces of protocols, which are told what happens on transports."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseProtocol", "BufferedProtocol", "DatagramProtocol", "Protocol", "SubprocessProtocol"]


def _ignore(self: Any, *details: Any, **named: Any) -> Any:
    """An event, which a protocol need not act on."""


class BaseProtocol:
    """Is told what happens on a connection."""

    __slots__ = ()
    connection_made = connection_lost = pause_writing = resume_writing = _ignore


class Protocol(BaseProtocol):
    """The same for a stream of bytes."""

    __slots__ = ()
    data_received = eof_received = _ignore


class BufferedProtocol(BaseProtocol):
    """The same for a stream that is read into the protocol's own buffer."""

    __slots__ = ()
    get_buffer = buffer_updated = eof_received = _ignore


class DatagramProtocol(BaseProtocol):
    """The same for datagrams."""

    __slots__ = ()
    datagram_received = error_received = _ignore


class SubprocessProtocol(BaseProtocol):
    """The same for the pipes of a process."""

    __slots__ = ()
    pipe_data_received = pipe_connection_lost = process_exited = _ignore
