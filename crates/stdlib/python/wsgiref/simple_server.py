"""An HTTP server for one WSGI application."""

import platform
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote

from .handlers import SimpleHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["WSGIRequestHandler", "WSGIServer", "demo_app", "make_server"]
__version__ = "0.2"

server_version = f"WSGIServer/{__version__}"
sys_version = f"{platform.python_implementation()}/{sys.version.split()[0]}"
software_version = f"{server_version} {sys_version}"


class ServerHandler(SimpleHandler):
    """Also logs the request."""

    server_software = software_version
    request_handler: Any

    def close(self) -> None:
        try:
            self.request_handler.log_request(self.status.partition(" ")[0], self.bytes_sent)
        finally:
            super().close()


class WSGIServer(HTTPServer):
    """Holds the application."""

    application: Any = None

    def server_bind(self) -> None:
        super().server_bind()
        self.setup_environ()

    def setup_environ(self) -> None:
        """Makes the variables that every request shares."""
        self.base_environ = dict.fromkeys(("CONTENT_LENGTH", "REMOTE_HOST", "SCRIPT_NAME"), "")
        self.base_environ.update(
            GATEWAY_INTERFACE="CGI/1.1", SERVER_NAME=self.server_name, SERVER_PORT=str(self.server_port)
        )

    def get_app(self) -> Any:
        """The application."""
        return self.application

    def set_app(self, application: Any) -> None:
        """Sets the application."""
        self.application = application


class WSGIRequestHandler(BaseHTTPRequestHandler):
    """Passes one request to the server's application."""

    server_version = server_version
    server: Any

    def get_environ(self) -> Any:
        """The request's variables."""
        path, _, query = self.path.partition("?")
        environ = self.server.base_environ | {
            "CONTENT_LENGTH": self.headers.get("content-length", ""),
            "CONTENT_TYPE": self.headers.get("content-type", "text/plain"),
            "PATH_INFO": unquote(path, "latin-1"),
            "QUERY_STRING": query,
            "REMOTE_ADDR": self.client_address[0],
            "REQUEST_METHOD": self.command,
            "SERVER_PROTOCOL": self.request_version,
            "SERVER_SOFTWARE": self.server_version,
        }
        for name, value in self.headers.items():
            if (key := name.upper().replace("-", "_")) not in environ:
                earlier = environ.get(f"HTTP_{key}")
                environ[f"HTTP_{key}"] = value.strip() if earlier is None else f"{earlier},{value.strip()}"
        return environ

    def get_stderr(self) -> Any:
        """Where errors go."""
        return sys.stderr

    def handle(self) -> None:
        if self._read_request():  # type: ignore[attr-defined]
            handler = ServerHandler(self.rfile, self.wfile, self.get_stderr(), self.get_environ(), False)
            handler.request_handler = self
            handler.run(self.server.get_app())


def demo_app(environ: Any, start_response: Any) -> list[bytes]:
    """An application that greets, and lists its environment."""
    start_response("200 OK", [("Content-Type", "text/plain; charset=utf-8")])
    return [
        "".join(["Hello world!\n\n", *(f"{name} = {environ[name]!r}\n" for name in sorted(environ))]).encode()
    ]


def make_server(
    host: str, port: int, app: Any, server_class: Any = WSGIServer, handler_class: Any = WSGIRequestHandler
) -> Any:
    """A server for an application."""
    server = server_class((host, port), handler_class)
    server.set_app(app)
    return server
