"""Running an application for one request, as a server or a gateway."""

import os
import re
import sys

from .headers import Headers
from .util import FileWrapper, guess_scheme, is_hop_by_hop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseCGIHandler", "BaseHandler", "CGIHandler", "IISCGIHandler", "SimpleHandler", "read_environ"]


def format_date_time(timestamp: float | None) -> str:
    """A time for a header."""
    from email.utils import formatdate

    return formatdate(timestamp, usegmt=True)


def read_environ() -> dict[str, str]:
    """The process's environment, with each byte as one character, as WSGI has it."""
    return {name: os.fsencode(value).decode("latin-1") for name, value in os.environ.items()}


def _check_status(status: Any) -> None:
    if type(status) is not str:
        raise AssertionError(f"Status must be of type str (got {status!r})")
    if re.search(r"[\x00-\x1f\x7f]", status):
        raise ValueError("Control characters are not allowed in status")
    if len(status) < 4:
        raise AssertionError("Status must be at least 4 characters")
    if not status[:3].isdigit():
        raise AssertionError("Status message must begin w/3-digit code")
    if status[3] != " ":
        raise AssertionError("Status message must have a space after code")


class BaseHandler:
    """A subclass supplies `_write`, `_flush`, `get_stdin`, `get_stderr` and `add_cgi_vars`."""

    wsgi_version, wsgi_multithread, wsgi_multiprocess, wsgi_run_once = (1, 0), True, True, False
    origin_server, http_version, os_environ = True, "1.0", read_environ()
    wsgi_file_wrapper: Any = FileWrapper
    headers_class: Any = Headers
    server_software: str | None = None
    traceback_limit: int | None = None
    error_status, error_body = (
        "500 Internal Server Error",
        b"A server error occurred.  Please contact the administrator.",
    )
    error_headers = [("Content-Type", "text/plain")]  # noqa: RUF012
    status: Any = None
    result: Any = None
    headers: Any = None
    environ: Any
    headers_sent, bytes_sent = False, 0

    def run(self, application: Any) -> None:
        """Calls an application, and sends its response or an error page."""
        try:
            self.setup_environ()
            self.result = application(self.environ, self.start_response)
            self.finish_response()
        except ConnectionAbortedError, ConnectionResetError, BrokenPipeError:
            pass  # The client has gone, so there is no one to tell.
        except BaseException:  # noqa: BLE001
            try:
                self.handle_error()
            except BaseException:
                self.close()
                raise

    def setup_environ(self) -> None:
        """Makes `environ`."""
        self.environ = dict(self.os_environ)
        self.add_cgi_vars()
        own = {"input": self.get_stdin(), "errors": self.get_stderr(), "url_scheme": self.get_scheme()}
        own |= {
            name: getattr(self, f"wsgi_{name}")
            for name in ("version", "run_once", "multithread", "multiprocess")
        }
        if self.wsgi_file_wrapper is not None:
            own["file_wrapper"] = self.wsgi_file_wrapper
        self.environ.update({f"wsgi.{name}": value for name, value in own.items()})
        if self.origin_server and self.server_software:
            self.environ.setdefault("SERVER_SOFTWARE", self.server_software)

    def get_scheme(self) -> str:
        """The scheme of the request's URL."""
        return guess_scheme(self.environ)

    def start_response(self, status: str, headers: Any, exc_info: Any = None) -> Any:
        """What the application calls before its body."""
        if exc_info and self.headers_sent:
            raise exc_info[1]
        if not exc_info and self.headers is not None:
            raise AssertionError("Headers already set!")
        _check_status(status)
        self.status, self.headers = status, self.headers_class(headers)
        for name, value in headers:
            assert not is_hop_by_hop(name), f"Hop-by-hop header, '{name}: {value}', not allowed"
        return self.write

    def write(self, data: bytes) -> None:
        """Sends some of the body, after the headers if they have not gone."""
        assert type(data) is bytes, "write() argument must be a bytes instance"
        if not self.status:
            raise AssertionError("write() before start_response()")
        self.bytes_sent = len(data) + (self.bytes_sent if self.headers_sent else 0)
        if not self.headers_sent:
            self.send_headers()
        self._write(data)
        self._flush()

    def finish_response(self) -> None:
        """Sends `result`, and closes it."""
        try:
            if not (self.result_is_file() and self.sendfile()):
                for data in self.result:
                    self.write(data)
                self.finish_content()
        except BaseException:
            self._close_result()
            raise
        self.close()

    def finish_content(self) -> None:
        """Sends the headers of a response that had no body."""
        if not self.headers_sent:
            self.headers.setdefault("Content-Length", "0")
            self.send_headers()

    def result_is_file(self) -> bool:
        """Whether the application returned a wrapped file."""
        return self.wsgi_file_wrapper is not None and isinstance(self.result, self.wsgi_file_wrapper)

    def sendfile(self) -> bool:
        """An override can send a wrapped file in a faster way, and return True."""
        return False

    def set_content_length(self) -> None:
        """Declares the length, if the body is one block."""
        if hasattr(self.result, "__len__") and len(self.result) == 1:
            self.headers["Content-Length"] = str(self.bytes_sent)

    def cleanup_headers(self) -> None:
        """Makes the last changes to the headers."""
        if "Content-Length" not in self.headers:
            self.set_content_length()

    def client_is_modern(self) -> bool:
        """Whether the client understands headers."""
        return bool(self.environ["SERVER_PROTOCOL"].upper() != "HTTP/0.9")

    def send_preamble(self) -> None:
        """Sends the status, and the headers that are the server's to add."""
        if not self.origin_server:
            self._write(f"Status: {self.status}\r\n".encode("latin-1"))
        elif self.client_is_modern():
            own = {"Date": format_date_time(None), "Server": self.server_software}
            lines = [f"{name}: {value}" for name, value in own.items() if value and name not in self.headers]
            self._write(
                "\r\n".join([f"HTTP/{self.http_version} {self.status}", *lines, ""]).encode("latin-1")
            )

    def send_headers(self) -> None:
        """Sends the status and the headers."""
        self.cleanup_headers()
        self.headers_sent = True
        if not self.origin_server or self.client_is_modern():
            self.send_preamble()
            self._write(bytes(self.headers))

    def _close_result(self) -> None:
        if hasattr(self.result, "close"):
            self.result.close()

    def close(self) -> None:
        """Closes `result`, and forgets the request."""
        try:
            self._close_result()
        finally:
            self.status = self.headers = self.result = self.environ = None
            self.headers_sent, self.bytes_sent = False, 0

    def log_exception(self, exc_info: Any) -> None:
        """Writes a traceback to the error stream."""
        from traceback import print_exception

        print_exception(
            exc_info[0], exc_info[1], exc_info[2], self.traceback_limit, stream := self.get_stderr()
        )
        stream.flush()

    def handle_error(self) -> None:
        """Logs the exception, and sends an error page if it is not too late."""
        self.log_exception(sys.exc_info())
        if not self.headers_sent:
            self.result = self.error_output(self.environ, self.start_response)
            self.finish_response()

    def error_output(self, environ: Any, start_response: Any) -> list[bytes]:
        """The application that makes the error page."""
        start_response(self.error_status, list(self.error_headers), sys.exc_info())
        return [self.error_body]

    def _missing(self, *args: Any) -> Any:
        raise NotImplementedError

    _write: Any = _missing
    _flush: Any = _missing
    get_stdin: Any = _missing
    get_stderr: Any = _missing
    add_cgi_vars: Any = _missing


class SimpleHandler(BaseHandler):
    """A server's handler, on given streams and variables."""

    def __init__(
        self,
        stdin: Any,
        stdout: Any,
        stderr: Any,
        environ: Any,
        multithread: bool = True,
        multiprocess: bool = False,
    ) -> None:
        self.stdin, self.stdout, self.stderr, self.base_env = stdin, stdout, stderr, environ
        self.wsgi_multithread, self.wsgi_multiprocess = multithread, multiprocess

    def get_stdin(self) -> Any:
        """The request's body."""
        return self.stdin

    def get_stderr(self) -> Any:
        """Where errors go."""
        return self.stderr

    def add_cgi_vars(self) -> None:
        """Adds the request's variables."""
        self.environ.update(self.base_env)

    def _write(self, data: bytes) -> None:
        while (count := self.stdout.write(data)) is not None and (data := data[count:]):
            import warnings

            warnings.warn(
                "SimpleHandler.stdout.write() should not do partial writes", DeprecationWarning, stacklevel=1
            )

    def _flush(self) -> None:
        self.stdout.flush()


class BaseCGIHandler(SimpleHandler):
    """A gateway's handler, which sends the status as a header."""

    origin_server = False


class CGIHandler(BaseCGIHandler):
    """Runs an application as a CGI program."""

    wsgi_run_once, os_environ = True, {}

    def __init__(self) -> None:
        super().__init__(sys.stdin.buffer, sys.stdout.buffer, sys.stderr, read_environ(), False, True)


class IISCGIHandler(CGIHandler):
    """The same under IIS, which repeats the script's name at the start of the path."""

    def __init__(self) -> None:
        super().__init__()
        path, script = self.base_env.get("PATH_INFO", ""), self.base_env.get("SCRIPT_NAME", "")
        if f"{path}/".startswith(f"{script}/"):
            self.base_env["PATH_INFO"] = path.removeprefix(script)
