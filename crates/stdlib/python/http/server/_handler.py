"""Reading a request and writing the head of its response."""

import html
import re
import socketserver
import sys
import time
from email.utils import formatdate

from .. import HTTPStatus, client

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_ERROR_CONTENT_TYPE = "text/html;charset=utf-8"
DEFAULT_ERROR_MESSAGE = """\
<!DOCTYPE HTML>
<html lang="en">
<meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>Error response</title>
<h1>Error response</h1>
<p>Error code: %(code)d</p><p>Message: %(message)s.</p>
<p>Error code explanation: %(code)s - %(explain)s.</p>
</html>
"""
_LOG_ESCAPES = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))} | {ord("\\"): "\\\\"}
_VERSION = re.compile(r"HTTP/([0-9]{1,10})\.([0-9]{1,10})")
_UNFOLDED_BREAK = re.compile(r"\n(?![ \t])|\r(?![ \t\n])")


class BaseHTTPRequestHandler(socketserver.StreamRequestHandler):
    """Calls `do_GET` for a GET, and so on, for each request on a connection."""

    server_version, sys_version = "BaseHTTP/0.6", f"Python/{sys.version.split()[0]}"
    error_message_format, error_content_type = DEFAULT_ERROR_MESSAGE, DEFAULT_ERROR_CONTENT_TYPE
    default_request_version, protocol_version = "HTTP/0.9", "HTTP/1.0"
    MessageClass = client.HTTPMessage
    responses: Any = {status: (status.phrase, status.description) for status in HTTPStatus}  # noqa: RUF012
    weekdayname = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
    monthname = (None, "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
    command: Any
    raw_requestline: bytes

    def handle(self) -> None:
        self.close_connection = True
        while True:
            self.handle_one_request()
            if self.close_connection:
                return

    def _read_request(self) -> bool:
        self.raw_requestline = self.rfile.readline(65537)
        if len(self.raw_requestline) > 65536:
            self.requestline = self.request_version = self.command = ""
            return self._refuse(HTTPStatus.REQUEST_URI_TOO_LONG)
        if not self.raw_requestline:
            self.close_connection = True
            return False
        return self.parse_request()

    def handle_one_request(self) -> None:
        """Reads a request and calls its method."""
        try:
            if not self._read_request():
                return
            if method := getattr(self, f"do_{self.command}", None):
                method()
                self.wfile.flush()
            else:
                self.send_error(HTTPStatus.NOT_IMPLEMENTED, f"Unsupported method ({self.command!r})")
        except TimeoutError as error:
            self.log_error("Request timed out: %r", error)
            self.close_connection = True

    def _refuse(self, *details: Any) -> bool:
        self.send_error(*details)
        return False

    def parse_request(self) -> bool:
        """Reads `raw_requestline` and the headers. If they are wrong, it answers so and returns False."""
        self.command, self.request_version, self.close_connection = None, self.default_request_version, True
        self.requestline = self.raw_requestline.decode("latin-1").rstrip("\r\n")
        if not (words := self.requestline.split()):
            return False
        version, can_persist = (0, 9), self.protocol_version >= "HTTP/1.1"
        if len(words) > 2:
            if not (found := _VERSION.fullmatch(words[-1])):
                return self._refuse(HTTPStatus.BAD_REQUEST, f"Bad request version ({words[-1]!r})")
            if (version := (int(found[1]), int(found[2]))) >= (2, 0):
                return self._refuse(
                    HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, f"Invalid HTTP version ({words[-1][5:]})"
                )
            self.request_version = words[-1]
        if len(words) not in (2, 3):
            return self._refuse(HTTPStatus.BAD_REQUEST, f"Bad request syntax ({self.requestline!r})")
        if len(words) == 2 and words[0] != "GET":
            return self._refuse(HTTPStatus.BAD_REQUEST, f"Bad HTTP/0.9 request type ({words[0]!r})")
        # In a redirect, a path that starts with two slashes would name another host.
        self.command, self.path = words[0], re.sub("^/+", "/", words[1])
        try:
            self.headers = (
                client.parse_headers(self.rfile, self.MessageClass) if words[2:] else self.MessageClass()
            )
        except client.HTTPException as error:
            fault = "Line too long" if isinstance(error, client.LineTooLong) else "Too many headers"
            return self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, fault, str(error))
        wish = self.headers.get("Connection", "").lower()
        self.close_connection = (
            not can_persist or wish == "close" or (version < (1, 1) and wish != "keep-alive")
        )
        if can_persist and version >= (1, 1) and self.headers.get("Expect", "").lower() == "100-continue":
            return self.handle_expect_100()
        return True

    def handle_expect_100(self) -> bool:
        """Tells the client to send its body. An override that refuses returns False."""
        self.send_response_only(HTTPStatus.CONTINUE)
        self.end_headers()
        return True

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        """Sends a whole error page, and logs it."""
        phrase, description = self.responses.get(code, ("???", "???"))
        message, explain = phrase if message is None else message, description if explain is None else explain
        self.log_error("code %d, message %s", code, message)
        self.send_response(code, message)
        self.send_header("Connection", "close")
        body = b""
        if code >= 200 and code not in (204, 205, 304):
            fields = {
                "code": code,
                "message": html.escape(message, False),
                "explain": html.escape(explain, False),
            }
            body = (self.error_message_format % fields).encode("utf-8", "replace")
            self.send_header("Content-Type", self.error_content_type)
            self.send_header("Content-Length", len(body))
        self.end_headers()
        if body and self.command != "HEAD":
            self.wfile.write(body)

    def send_response(self, code: int, message: str | None = None) -> None:
        """Starts a response with its status, the server's name and the date, and logs it."""
        self.log_request(code)
        self.send_response_only(code, message)
        self.send_header("Server", self.version_string())
        self.send_header("Date", self.date_time_string())

    def _add_line(self, line: str) -> None:
        if self.request_version != "HTTP/0.9":
            vars(self).setdefault("_headers_buffer", []).append(f"{line}\r\n".encode("latin-1"))

    def send_response_only(self, code: int, message: str | None = None) -> None:
        """Starts a response with its status. Line breaks in the message become spaces."""
        phrase = self.responses.get(code, [""])[0] if message is None else re.sub("[\r\n]", " ", str(message))
        self._add_line(f"{self.protocol_version} {code:d} {phrase}")

    def send_header(self, keyword: str, value: Any) -> None:
        """Adds a header. One that would be read as two is refused."""
        if _UNFOLDED_BREAK.search(line := f"{keyword}: {value}"):
            raise ValueError(f"Invalid header {line!r}")
        self._add_line(line)
        if keyword.lower() == "connection" and value.lower() in ("close", "keep-alive"):
            self.close_connection = value.lower() == "close"

    def end_headers(self) -> None:
        """Ends the headers, and sends them."""
        self._add_line("")
        self.flush_headers()

    def flush_headers(self) -> None:
        """Sends the headers so far."""
        if lines := vars(self).get("_headers_buffer"):
            self.wfile.write(b"".join(lines))
            lines.clear()

    def log_request(self, code: Any = "-", size: Any = "-") -> None:
        """Logs a request that was answered."""
        self.log_message('"%s" %s %s', self.requestline, str(getattr(code, "value", code)), str(size))

    def log_error(self, format: str, *args: Any) -> None:
        """Logs a failure."""
        self.log_message(format, *args)

    def log_message(self, format: str, *args: Any) -> None:
        """Writes a line to standard error, with control characters escaped."""
        text = (format % args).translate(_LOG_ESCAPES)
        sys.stderr.write(f"{self.address_string()} - - [{self.log_date_time_string()}] {text}\n")

    def version_string(self) -> str:
        """The value of the Server header."""
        return f"{self.server_version} {self.sys_version}"

    def date_time_string(self, timestamp: float | None = None) -> str:
        """A time, or the present, for a header."""
        return formatdate(timestamp, usegmt=True)

    def log_date_time_string(self) -> str:
        """The present, for the log."""
        now = time.localtime()
        return time.strftime(f"%d/{self.monthname[now.tm_mon]}/%Y %H:%M:%S", now)

    def address_string(self) -> Any:
        """The client's address."""
        return self.client_address[0]
