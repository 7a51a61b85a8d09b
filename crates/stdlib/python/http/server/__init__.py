"""Servers for HTTP. They suit tests and tools, and are not meant to face the open internet."""

import socket
import socketserver

from .. import HTTPStatus as HTTPStatus
from ._cgi import CGIHTTPRequestHandler
from ._files import SimpleHTTPRequestHandler
from ._handler import DEFAULT_ERROR_CONTENT_TYPE as DEFAULT_ERROR_CONTENT_TYPE
from ._handler import DEFAULT_ERROR_MESSAGE as DEFAULT_ERROR_MESSAGE
from ._handler import BaseHTTPRequestHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "BaseHTTPRequestHandler", "CGIHTTPRequestHandler", "HTTPSServer", "HTTPServer",
    "SimpleHTTPRequestHandler", "ThreadingHTTPSServer", "ThreadingHTTPServer",
]  # fmt: skip

for _class in BaseHTTPRequestHandler, CGIHTTPRequestHandler, SimpleHTTPRequestHandler:
    _class.__module__ = __name__


class HTTPServer(socketserver.TCPServer):
    """A server that knows its own name and port."""

    allow_reuse_address = True

    def server_bind(self) -> None:
        super().server_bind()
        self.server_name, self.server_port = (
            socket.getfqdn(str(self.server_address[0])),
            self.server_address[1],
        )


class ThreadingHTTPServer(socketserver.ThreadingMixIn, HTTPServer):
    """Serves each connection in a thread."""

    daemon_threads = True


class HTTPSServer(HTTPServer):
    """Serves through TLS."""

    def __init__(
        self,
        server_address: Any,
        RequestHandlerClass: Any,
        bind_and_activate: bool = True,
        *,
        certfile: Any,
        keyfile: Any = None,
        password: Any = None,
        alpn_protocols: Any = None,
    ) -> None:
        self.certfile, self.keyfile, self.password = certfile, keyfile, password
        self.alpn_protocols = ["http/1.1"] if alpn_protocols is None else alpn_protocols
        super().__init__(server_address, RequestHandlerClass, bind_and_activate)

    def server_activate(self) -> None:
        import ssl

        super().server_activate()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self.certfile, self.keyfile, self.password)
        context.set_alpn_protocols(self.alpn_protocols)
        self.socket = context.wrap_socket(self.socket, server_side=True)


class ThreadingHTTPSServer(socketserver.ThreadingMixIn, HTTPSServer):
    """Serves each TLS connection in a thread."""

    daemon_threads = True


def test(
    HandlerClass: Any = BaseHTTPRequestHandler,
    ServerClass: Any = ThreadingHTTPServer,
    protocol: str = "HTTP/1.0",
    port: int = 8000,
    bind: str | None = None,
    tls_cert: Any = None,
    tls_key: Any = None,
    tls_password: Any = None,
) -> None:
    """Serves until Ctrl-C, as the command line does."""
    found = socket.getaddrinfo(bind, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    ServerClass.address_family, HandlerClass.protocol_version = found[0][0], protocol
    tls = {"certfile": tls_cert, "keyfile": tls_key, "password": tls_password} if tls_cert else {}
    with ServerClass(found[0][4], HandlerClass, **tls) as server:
        host, port = server.socket.getsockname()[:2]
        scheme, shown = "https" if tls else "http", f"[{host}]" if ":" in host else host
        print(f"Serving {scheme.upper()} on {host} port {port} ({scheme}://{shown}:{port}/) ...", flush=True)
        try:
            server.serve_forever()
        except KeyboardInterrupt:
            print("\nKeyboard interrupt received, exiting.")
            raise SystemExit(0) from None
