"""The interfaces of transports, which carry bytes for protocols."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseTransport", "DatagramTransport", "ReadTransport", "SubprocessTransport", "Transport"]
__all__ += ["WriteTransport"]


def _abstract(self: Any, *args: Any, **kwargs: Any) -> Any:
    """An operation, which a transport must supply."""
    raise NotImplementedError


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
