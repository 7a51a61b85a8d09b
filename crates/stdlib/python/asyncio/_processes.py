"""The transport to a child process. A thread waits for each child."""

import subprocess
from _thread import start_new_thread

from ._pipes import ReadPipeTransport, WritePipeTransport
from .futures import call_if_open, release
from .protocols import Protocol
from .transports import SubprocessTransport

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _PipeEvents(Protocol):
    """Passes what happens on one of a child's pipes to the child's protocol."""

    def __init__(self, process: ProcessTransport, number: int) -> None:
        self._process, self._number = process, number

    def data_received(self, data: bytes) -> None:
        self._process._protocol.pipe_data_received(self._number, data)

    def pause_writing(self) -> None:
        self._process._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._process._protocol.resume_writing()

    def connection_lost(self, error: Any) -> None:
        self._process._part_ended(self._process._protocol.pipe_connection_lost, self._number, error)


class ProcessTransport(SubprocessTransport):
    """A child and its pipes. The connection is lost once all of them have ended."""

    _is_closed = True
    _returncode: int | None = None

    def __init__(self, loop: Any, protocol: Any, child: Any, waiter: Any) -> None:
        super().__init__({"subprocess": child})
        self._loop, self._protocol, self._proc, self._is_closed = loop, protocol, child, False
        self._pipes: dict[int, Any] = {}
        self._exit_waiters: list[Any] = []
        loop.call_soon(protocol.connection_made, self)
        for number, pipe in enumerate((child.stdin, child.stdout, child.stderr)):
            if pipe is not None:
                kind = ReadPipeTransport if number else WritePipeTransport
                self._pipes[number] = kind(loop, pipe, _PipeEvents(self, number), None)
        self._parts_left = len(self._pipes) + 1
        loop.call_soon(release, waiter)
        start_new_thread(lambda: call_if_open(loop, self._exited, child.wait()), ())

    def _exited(self, returncode: int) -> None:
        self._returncode = returncode
        self._part_ended(self._protocol.process_exited)

    def _part_ended(self, event: Any, *details: Any) -> None:
        self._parts_left -= 1
        if not self._parts_left:
            self._loop.call_soon(self._end)
        event(*details)

    def _end(self) -> None:
        protocol, self._protocol, self._is_closed = self._protocol, None, True
        while self._exit_waiters:
            release(self._exit_waiters.pop(0))
        protocol.connection_lost(None)

    async def _wait(self) -> int | None:
        if self._returncode is None:
            self._exit_waiters.append(ended := self._loop.create_future())
            await ended
        return self._returncode

    def get_protocol(self) -> Any:
        return self._protocol

    def set_protocol(self, protocol: Any) -> None:
        self._protocol = protocol

    def get_pid(self) -> Any:
        return self._proc.pid

    def get_returncode(self) -> int | None:
        return self._returncode

    def get_pipe_transport(self, fd: int) -> Any:
        return self._pipes.get(fd)

    def _child(self) -> Any:
        if not self._parts_left:
            raise ProcessLookupError
        return self._proc

    def send_signal(self, signal: int) -> None:
        self._child().send_signal(signal)

    def terminate(self) -> None:
        self._child().terminate()

    def kill(self) -> None:
        self._child().kill()

    def is_closing(self) -> bool:
        return self._is_closed

    def close(self) -> None:
        """Closes the pipes, and kills the child if it is still running."""
        if not self._is_closed:
            self._is_closed = True
            for pipe in () if self._loop.is_closed() else self._pipes.values():
                pipe.close()
            if self._returncode is None:
                self._proc.kill()

    def __repr__(self) -> str:
        state = "running" if self._returncode is None else f"returncode={self._returncode}"
        return f"<{type(self).__name__}{' closed' * self._is_closed} pid={self._proc.pid} {state}>"

    def __del__(self) -> None:
        if not self._is_closed:
            import warnings

            warnings.warn(f"unclosed transport {self!r}", ResourceWarning, stacklevel=1, source=self)
            self.close()


async def _start(loop: Any, protocol_factory: Any, args: Any, shell: bool, options: dict[str, Any]) -> Any:
    fixed = {"shell": shell, "bufsize": 0, "universal_newlines": False, "text": False, "encoding": None}
    for name, value in (fixed | {"errors": None}).items():
        if (options.pop(name, value) or None) != (value or None):
            raise ValueError(f"{name} must be {value}")
    streams: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    protocol, waiter = protocol_factory(), loop.create_future()
    child = subprocess.Popen(args, shell=shell, bufsize=0, **streams | options)  # noqa: ASYNC220
    transport = ProcessTransport(loop, protocol, child, waiter)
    try:
        await waiter
    except BaseException:
        transport.close()
        await transport._wait()
        raise
    return transport, protocol


async def subprocess_exec(loop: Any, protocol_factory: Any, program: Any, *args: Any, **kwargs: Any) -> Any:
    """Starts a program, with pipes unless told otherwise. Gives the transport and the protocol."""
    return await _start(loop, protocol_factory, (program, *args), False, kwargs)


async def subprocess_shell(loop: Any, protocol_factory: Any, cmd: Any, **kwargs: Any) -> Any:
    """Like `subprocess_exec`, for a command of the shell."""
    if not isinstance(cmd, str | bytes):
        raise ValueError("cmd must be a string")  # noqa: TRY004
    return await _start(loop, protocol_factory, cmd, True, kwargs)
