"""Writing to a child and reading from it at once, so that neither is left waiting for the other."""

import io
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PIPE_ROOM = 1 << 16


class Patience:
    """What is left of a timeout."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout, self._start = timeout, None if timeout is None else self._now()

    @staticmethod
    def _now() -> float:
        try:
            return time.monotonic()
        except PermissionError:
            # Without a clock, each wait has the whole timeout.
            return 0.0

    def left(self) -> float | None:
        if self._timeout is None or self._start is None:
            return None
        return max(self._timeout - (self._now() - self._start), 0)


def _ignoring_broken_pipe(action: Any) -> None:
    try:
        action()
    except BrokenPipeError:
        pass


class Exchange:
    """It keeps its place, so that it can go on after a timeout."""

    def __init__(self, stdin: Any, data: Any, *outputs: Any) -> None:
        self._stdin, self._outputs = stdin, outputs
        if stdin and data and isinstance(stdin, io.TextIOWrapper):
            data = data.encode(stdin.encoding, stdin.errors or "strict")
        self._unsent = memoryview(data if stdin and data else b"").cast("B")
        self._parts: list[list[bytes]] = [[] for _ in outputs]
        if stdin and not stdin.closed:
            _ignoring_broken_pipe(stdin.flush)
        if stdin and not self._unsent:
            _ignoring_broken_pipe(stdin.close)

    def _send(self, fd: int) -> bool:
        """Whether there is more to send."""
        os.set_blocking(fd, False)
        try:
            self._unsent = self._unsent[os.write(fd, self._unsent[: 16 * _PIPE_ROOM]) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            return False
        return bool(self._unsent)

    def run(self, patience: Patience) -> bool:
        """False if the time runs out first."""
        pairs = zip(self._outputs, self._parts, strict=True)
        pending = {
            stream.fileno(): (stream, parts) for stream, parts in pairs if stream and not stream.closed
        }
        is_sending = self._stdin and not self._stdin.closed
        if len(pending) == 1 and not is_sending and patience.left() is None and not any(self._parts):
            # The file itself can do this, and it has whatever it read ahead for the script.
            stream, parts = pending.popitem()[1]
            with stream:
                parts.append(stream.read())
        if not pending and not is_sending:
            return True
        import select

        poller = select.poll()
        for fd in pending:
            poller.register(fd, select.POLLIN)
        if is_sending:
            pending[self._stdin.fileno()] = self._stdin, []
            poller.register(self._stdin, select.POLLOUT)
        while pending:
            left = patience.left()
            ready = poller.poll(left and min(left * 1000, 2**30))
            for fd, _ in ready:
                stream, parts = pending[fd]
                if stream is not self._stdin:
                    parts.append(os.read(fd, _PIPE_ROOM))
                if not (self._send(fd) if stream is self._stdin else parts[-1]):
                    poller.unregister(fd)
                    _ignoring_broken_pipe(pending.pop(fd)[0].close)
            if pending and left is not None and (left == 0 or not ready and left * 1000 < 2**30):
                return False
        return True

    def received(self) -> list[Any]:
        """What has come so far from each output."""
        return [parts[0] if len(parts) == 1 else b"".join(parts) for parts in self._parts]

    def results(self) -> tuple[Any, ...]:
        """What has come from each output, as text if it is read so, or None if it is no pipe."""

        def finish(stream: Any, data: Any) -> Any:
            if isinstance(data, bytes) and isinstance(stream, io.TextIOWrapper):
                text = data.decode(stream.encoding, stream.errors or "strict")
                return text.replace("\r\n", "\n").replace("\r", "\n")
            return data if stream else None

        return tuple(map(finish, self._outputs, self.received(), strict=True))
