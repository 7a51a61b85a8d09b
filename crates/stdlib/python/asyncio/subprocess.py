"""Child processes, with streams for their pipes."""

from subprocess import DEVNULL, PIPE, STDOUT  # noqa: F401

from ._reader import DEFAULT_LIMIT
from ._waiting import gather
from .events import get_running_loop
from .protocols import SubprocessProtocol
from .streams import FlowControlMixin, StreamReader, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["create_subprocess_exec", "create_subprocess_shell"]


class SubprocessStreamProtocol(FlowControlMixin, SubprocessProtocol):
    """Feeds a child's output to readers, and steers the writer of its input."""

    stdin: Any = None
    stdout: Any = None
    stderr: Any = None

    def __init__(self, limit: int, loop: Any) -> None:
        super().__init__(loop)
        self._limit = limit

    def connection_made(self, transport: Any) -> None:
        if pipe := transport.get_pipe_transport(0):
            self.stdin = StreamWriter(pipe, self, None, self._loop)
        for number, name in ((1, "stdout"), (2, "stderr")):
            if pipe := transport.get_pipe_transport(number):
                setattr(self, name, reader := StreamReader(self._limit, self._loop))
                reader.set_transport(pipe)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        (self.stdout if fd == 1 else self.stderr).feed_data(data)

    def pipe_connection_lost(self, fd: int, exc: Any) -> None:
        if fd == 0:
            super().connection_lost(exc)
        else:
            reader = self.stdout if fd == 1 else self.stderr
            reader.feed_eof() if exc is None else reader.set_exception(exc)


class Process:
    """A child process."""

    def __init__(self, transport: Any, protocol: Any, loop: Any) -> None:
        self._transport, self._protocol, self._loop = transport, protocol, loop
        self.stdin, self.stdout, self.stderr = protocol.stdin, protocol.stdout, protocol.stderr
        self.pid = transport.get_pid()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.pid}>"

    @property
    def returncode(self) -> Any:
        """Its exit status, or None while it runs."""
        return self._transport.get_returncode()

    async def wait(self) -> Any:
        """Waits for it to end, and gives its exit status."""
        return await self._transport._wait()

    def send_signal(self, signal: int) -> None:
        """Sends it a signal."""
        self._transport.send_signal(signal)

    def terminate(self) -> None:
        """Sends it SIGTERM."""
        self._transport.terminate()

    def kill(self) -> None:
        """Sends it SIGKILL."""
        self._transport.kill()

    async def _feed(self, data: Any) -> None:
        if self.stdin is not None:
            try:
                if data is not None:
                    self.stdin.write(data)
                await self.stdin.drain()
            except BrokenPipeError, ConnectionResetError:
                # A child need not read all of its input.
                pass
            self.stdin.close()

    async def communicate(self, input: Any = None) -> tuple[Any, Any]:
        """Sends the input, reads both outputs to their ends, and waits for the child."""

        async def read(reader: Any) -> Any:
            return reader and await reader.read()

        _, output, errors = await gather(self._feed(input), read(self.stdout), read(self.stderr))
        await self.wait()
        return output, errors


async def _create(method: str, args: Any, limit: int, options: dict[str, Any]) -> Process:
    loop = get_running_loop()
    start = getattr(loop, method)
    return Process(*await start(lambda: SubprocessStreamProtocol(limit, loop), *args, **options), loop)  # type: ignore[call-arg]


async def create_subprocess_exec(
    program: Any,
    *args: Any,
    stdin: Any = None,
    stdout: Any = None,
    stderr: Any = None,
    limit: int = DEFAULT_LIMIT,
    **kwds: Any,
) -> Process:
    """Starts a program."""
    streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
    return await _create("subprocess_exec", (program, *args), limit, kwds | streams)


async def create_subprocess_shell(
    cmd: Any,
    stdin: Any = None,
    stdout: Any = None,
    stderr: Any = None,
    limit: int = DEFAULT_LIMIT,
    **kwds: Any,
) -> Process:
    """Starts a command of the shell."""
    streams = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
    return await _create("subprocess_shell", (cmd,), limit, kwds | streams)
