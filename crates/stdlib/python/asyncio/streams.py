"""Connections as a reader and a writer that tasks can await."""

from _weakref import ref

from ._reader import DEFAULT_LIMIT, StreamReader
from .coroutines import iscoroutine
from .events import get_event_loop, get_running_loop
from .futures import release
from .protocols import Protocol
from .tasks import sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["StreamReader", "StreamReaderProtocol", "StreamWriter", "open_connection", "open_unix_connection"]
__all__ += ["start_server", "start_unix_server"]


class FlowControlMixin(Protocol):
    """The part of a protocol that a `StreamWriter` waits on."""

    _paused = _connection_lost = False
    _loss: Any = None

    def __init__(self, loop: Any = None) -> None:
        self._loop = get_event_loop() if loop is None else loop
        self._sleepers: list[Any] = []

    def pause_writing(self) -> None:
        self._paused = True

    def resume_writing(self) -> None:
        self._paused = False
        self._wake_all()

    def connection_lost(self, exc: Any) -> None:
        self._connection_lost, self._loss = True, exc
        self._wake_all()

    def _wake_all(self) -> None:
        sleepers, self._sleepers = self._sleepers, []
        for sleeper in sleepers:
            release(sleeper)

    async def _sleep_until(self, is_over: Any) -> None:
        while not (self._connection_lost or is_over()):
            self._sleepers.append(sleeper := self._loop.create_future())
            try:
                await sleeper
            finally:
                if sleeper.cancelled() and sleeper in self._sleepers:
                    self._sleepers.remove(sleeper)
        if self._loss is not None:
            raise self._loss

    async def _drain_helper(self) -> None:
        if self._connection_lost:
            raise ConnectionResetError("Connection lost")
        await self._sleep_until(lambda: not self._paused)


class StreamReaderProtocol(FlowControlMixin):
    """Feeds a reader. Given a callback, it calls that with the reader and a writer once it is connected."""

    _transport: Any = None
    _task: Any = None

    def __init__(self, stream_reader: Any, client_connected_cb: Any = None, loop: Any = None) -> None:
        super().__init__(loop)
        # A connection whose reader has been dropped must not keep gathering bytes for it.
        self._reader: Any = type(None) if stream_reader is None else ref(stream_reader)
        self._greeting = client_connected_cb and (client_connected_cb, stream_reader)

    _stream_reader = property(lambda self: self._reader())

    def connection_made(self, transport: Any) -> None:
        self._transport = transport
        if (reader := self._reader()) is not None:
            reader.set_transport(transport)
        if self._greeting:
            callback = self._greeting[0]
            self._greeting = True
            if iscoroutine(handling := callback(reader, StreamWriter(transport, self, reader, self._loop))):
                self._task = self._loop.create_task(handling)
                self._task.add_done_callback(lambda task: self._check_handler(task, transport))

    def _check_handler(self, task: Any, transport: Any) -> None:
        if not task.cancelled():
            if (error := task.exception()) is None:
                return
            message = "Unhandled exception in client_connected_cb"
            self._loop.call_exception_handler(
                {"message": message, "exception": error, "transport": transport}
            )
        transport.close()

    def data_received(self, data: bytes) -> None:
        if (reader := self._reader()) is not None:
            reader.feed_data(data)

    def eof_received(self) -> bool:
        if (reader := self._reader()) is not None:
            reader.feed_eof()
        # The writer may have more to say.
        return True

    def connection_lost(self, exc: Any) -> None:
        if (reader := self._reader()) is not None:
            reader.feed_eof() if exc is None else reader.set_exception(exc)
        self._transport = self._task = None
        super().connection_lost(exc)


class StreamWriter:
    """Writes to a transport, and waits for that to have room."""

    def __init__(self, transport: Any, protocol: Any, reader: Any, loop: Any) -> None:
        self._transport, self._protocol, self._reader, self._loop = transport, protocol, reader, loop

    def __repr__(self) -> str:
        reader = "" if self._reader is None else f" reader={self._reader!r}"
        return f"<{type(self).__name__} transport={self._transport!r}{reader}>"

    transport = property(lambda self: self._transport, doc="The transport that it writes to.")

    def write(self, data: Any) -> None:
        """Sends bytes, or keeps them until they can be sent. Follow it with `drain`."""
        self._transport.write(data)

    def writelines(self, data: Any) -> None:
        """Like `write`, for several pieces."""
        self._transport.writelines(data)

    def write_eof(self) -> None:
        """Tells the peer that no more is coming."""
        self._transport.write_eof()

    def can_write_eof(self) -> Any:
        """Whether `write_eof` works."""
        return self._transport.can_write_eof()

    def close(self) -> None:
        """Closes the connection. Follow it with `wait_closed`."""
        self._transport.close()

    def is_closing(self) -> Any:
        """Whether the connection is closed, or soon will be."""
        return self._transport.is_closing()

    async def wait_closed(self) -> None:
        """Waits for the connection to end."""
        await self._protocol._sleep_until(bool)

    def get_extra_info(self, name: str, default: Any = None) -> Any:
        """A detail of the connection."""
        return self._transport.get_extra_info(name, default)

    async def drain(self) -> None:
        """Waits until the transport has room."""
        reader, protocol = self._reader, self._protocol
        if reader is not None and reader._exception is not None:
            raise reader._exception
        if self._transport.is_closing():
            # Otherwise a loop of writes would never let the protocol hear of the loss.
            await sleep(0)
        if protocol._paused or protocol._connection_lost:
            await protocol._drain_helper()

    async def start_tls(self, sslcontext: Any, **options: Any) -> None:
        """Goes on under TLS. The options are `server_hostname` and the two timeouts of `loop.start_tls`."""
        protocol = self._protocol
        await self.drain()
        is_server = bool(protocol._greeting)
        secure = await self._loop.start_tls(
            self._transport, protocol, sslcontext, server_side=is_server, **options
        )
        self._transport = protocol._transport = secure
        if self._reader is not None:
            self._reader._transport, self._reader._paused = secure, False

    def __del__(self) -> None:
        if not self._transport.is_closing():
            import warnings

            is_too_late = self._loop.is_closed()
            if not is_too_late:
                self.close()
            message = "loop is closed" if is_too_late else f"unclosed {self!r}"
            warnings.warn(message, ResourceWarning, stacklevel=1)


async def _connect(
    method: str, limit: int, *address: Any, **options: Any
) -> tuple[StreamReader, StreamWriter]:
    loop = get_running_loop()
    protocol = StreamReaderProtocol(reader := StreamReader(limit, loop), loop=loop)
    transport, _ = await getattr(loop, method)(lambda: protocol, *address, **options)
    return reader, StreamWriter(transport, protocol, reader, loop)


async def _serve(method: str, callback: Any, limit: int, *address: Any, **options: Any) -> Any:
    loop = get_running_loop()
    make = getattr(loop, method)
    return await make(
        lambda: StreamReaderProtocol(StreamReader(limit, loop), callback, loop), *address, **options
    )


async def open_connection(
    host: Any = None, port: Any = None, *, limit: int = DEFAULT_LIMIT, **kwds: Any
) -> Any:
    """Connects, and gives a reader and a writer. The options are those of `loop.create_connection`."""
    return await _connect("create_connection", limit, host, port, **kwds)


async def open_unix_connection(path: Any = None, *, limit: int = DEFAULT_LIMIT, **kwds: Any) -> Any:
    """Like `open_connection`, for a path."""
    return await _connect("create_unix_connection", limit, path, **kwds)


async def start_server(
    client_connected_cb: Any, host: Any = None, port: Any = None, *, limit: int = DEFAULT_LIMIT, **kwds: Any
) -> Any:
    """A server that calls back with a reader and a writer for each connection."""
    return await _serve("create_server", client_connected_cb, limit, host, port, **kwds)


async def start_unix_server(
    client_connected_cb: Any, path: Any = None, *, limit: int = DEFAULT_LIMIT, **kwds: Any
) -> Any:
    """Like `start_server`, for a path."""
    return await _serve("create_unix_server", client_connected_cb, limit, path, **kwds)
