"""Receiving configurations on a socket: four bytes of length, then JSON or an INI file."""

import io
import json
import socketserver
import threading
import traceback

from .config import dictConfig, fileConfig

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_running: list[Any] = []


class _Server(socketserver.ThreadingTCPServer):
    allow_reuse_address, timeout = True, 0.1


class Listener(threading.Thread):
    """The serving thread. `ready` is set once `port` is the one that it listens on."""

    def __init__(self, port: int, verify: Any) -> None:
        super().__init__()
        self.port, self.verify, self.ready = port, verify, threading.Event()

    def run(self) -> None:
        with _Server(("localhost", self.port), self._receive) as server:
            self.port = server.server_address[1]
            _running.append(self)
            self.ready.set()
            while self in _running:
                server.handle_request()

    def _receive(self, connection: Any, address: Any, server: Any) -> Any:
        with connection.makefile("rb") as file:
            size, data = int.from_bytes(file.read(4)), b""
            while len(data) < size and (piece := file.read(min(size - len(data), 1 << 16))):
                data += piece
        accepted = data if self.verify is None else self.verify(data)
        if accepted:
            text = accepted.decode()
            try:
                dictConfig(json.loads(text)) if text.lstrip()[:1] == "{" else fileConfig(io.StringIO(text))
            except Exception:  # noqa: BLE001
                traceback.print_exc()
        self.ready.set()

    @staticmethod
    def stop_all() -> None:
        """Tells every listener to end."""
        _running.clear()
