"""The interfaces of protocols and transports. A program may implement both sides; the loop makes neither."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BaseProtocol",
    "BaseTransport",
    "BufferedProtocol",
    "DatagramProtocol",
    "DatagramTransport",
    "Protocol",
]
__all__ += ["ReadTransport", "SubprocessProtocol", "SubprocessTransport", "Transport", "WriteTransport"]


def _ignore(self: Any, *details: Any) -> None:
    """An event, which a protocol need not act on."""


def _abstract(self: Any, *args: Any, **kwargs: Any) -> Any:
    """An operation, which a transport must supply."""
    raise NotImplementedError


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


class BaseTransport:
    """A connection."""

    is_closing = close = set_protocol = get_protocol = _abstract

    def __init__(self, extra: Any = None) -> None:
        self._extra = {} if extra is None else extra

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        """A detail of the connection."""
        return self._extra.get(name, default)


class ReadTransport(BaseTransport):
    """One that can be read."""

    is_reading = pause_reading = resume_reading = _abstract


class WriteTransport(BaseTransport):
    """One that can be written."""

    write = write_eof = can_write_eof = abort = _abstract
    set_write_buffer_limits = get_write_buffer_limits = get_write_buffer_size = _abstract

    def writelines(self, list_of_data: Any) -> None:
        """Writes several pieces as one."""
        self.write(b"".join(list_of_data))


class Transport(ReadTransport, WriteTransport):
    """One that goes both ways."""


class DatagramTransport(BaseTransport):
    """One for datagrams."""

    sendto = abort = _abstract


class SubprocessTransport(BaseTransport):
    """One to a process."""

    get_pid = get_returncode = get_pipe_transport = send_signal = terminate = kill = _abstract
