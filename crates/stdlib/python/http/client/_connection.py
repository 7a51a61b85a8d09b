"""Sending requests. Packages use `_buffer`, `_send_request`, `_send_output` and the names of the tunnel."""

import errno
import io
import re
import socket
import sys
from urllib.parse import urlsplit

from ._errors import CannotSendHeader, CannotSendRequest, InvalidURL, NotConnected, ResponseNotReady
from ._response import HTTPResponse, parse_headers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HTTP_PORT, HTTPS_PORT = 80, 443
DEFAULT_TIMEOUT = vars(socket)["_GLOBAL_DEFAULT_TIMEOUT"]
_IDLE, _STARTED, _SENT = "Idle", "Request-started", "Request-sent"
_BLANK_OR_CONTROL = re.compile(r"[\x00-\x20\x7f]")
is_legal_name = re.compile(rb"[^:\s][^:\r\n]*").fullmatch
# A line break is allowed only where it folds the header.
is_illegal_value = re.compile(rb"\n(?![ \t])|\r(?![ \t\n])").search


def _check_url_part(text: str, what: str = "URL") -> None:
    if found := _BLANK_OR_CONTROL.search(text):
        raise InvalidURL(f"{what} can't contain control characters. {text!r} (found at least {found[0]!r})")


def _header_line(name: Any, values: Any) -> bytes:
    name = name.encode("ascii") if hasattr(name, "encode") else name
    if not is_legal_name(name):
        raise ValueError(f"Invalid header name {name!r}")
    lines: list[Any] = [str(it) if isinstance(it, int) else it for it in values]
    lines = [it.encode("latin-1") if hasattr(it, "encode") else it for it in lines]
    for line in filter(is_illegal_value, lines):
        raise ValueError(f"Invalid header value {line!r}")
    return b"%s: %s" % (name, b"\r\n\t".join(lines))


def _ascii_host(host: str) -> str:
    return host if host.isascii() else host.encode("idna").decode()


def _authority(host: str, port: int | None) -> str:
    host = f"[{host.partition('%')[0]}]" if ":" in host else _ascii_host(host)
    return host if port is None else f"{host}:{port}"


def _body_bytes(text: str) -> bytes:
    try:
        return text.encode("latin-1")
    except UnicodeEncodeError as error:
        error.reason = (
            f"Body ({text[error.start : error.end]!r:.20}) is not valid Latin-1. "
            "Use body.encode('utf-8') if you want to send it encoded in UTF-8."
        )
        raise


def _is_buffer(data: Any) -> bool:
    return hasattr(type(data), "__buffer__") or isinstance(data, (bytes, bytearray, memoryview))


def content_length(body: Any, method: str) -> int | None:
    """The length to declare, or None if there is none or it is not known."""
    if body is None:
        return 0 if method.upper() in ("PATCH", "POST", "PUT") else None
    if isinstance(body, str):
        return len(body)
    return memoryview(body).nbytes if _is_buffer(body) and not hasattr(body, "read") else None


class HTTPConnection:
    """A connection to one server, for one request at a time."""

    _http_vsn, _http_vsn_str = 11, "HTTP/1.1"
    response_class, default_port, auto_open, debuglevel = HTTPResponse, HTTP_PORT, 1, 0

    def __init__(
        self,
        host: str,
        port: int | None = None,
        timeout: Any = DEFAULT_TIMEOUT,
        source_address: Any = None,
        blocksize: int = 8192,
    ) -> None:
        self.timeout, self.source_address, self.blocksize = timeout, source_address, blocksize
        self.sock: Any = None
        self._buffer: list[bytes] = []
        self.__state = _IDLE
        self.__response: Any = None
        self._method: str | None = None
        self._tunnel_host: Any = None
        self._tunnel_port: int | None = None
        self._tunnel_headers: dict[str, str] = {}
        self._proxy_headers: Any = None
        self._create_connection = socket.create_connection
        self.host, self.port = self._get_hostport(host, port)
        self._validate_host(self.host)

    def _get_hostport(self, host: str, port: int | None) -> tuple[str, int]:
        if port is None:
            port = self.default_port
            if host.rfind(":") > host.rfind("]"):
                host, _, digits = host.rpartition(":")
                try:
                    port = int(digits or port)
                except ValueError:
                    raise InvalidURL(f"nonnumeric port: '{digits}'") from None
        return host[1:-1] if host and host[0] + host[-1] == "[]" else host, port

    def set_debuglevel(self, level: int) -> None:
        """Above 0, prints what is sent and received."""
        self.debuglevel = level

    def set_tunnel(self, host: str, port: int | None = None, headers: Any = None) -> None:
        """Treats the server as a proxy, and reaches another through it."""
        if self.sock:
            raise RuntimeError("Can't set up tunnel for established connection")
        self._tunnel_host, self._tunnel_port = self._get_hostport(host, port)
        self._tunnel_headers = dict(headers or {})
        if "host" not in map(str.lower, self._tunnel_headers):
            self._tunnel_headers["Host"] = _authority(self._tunnel_host, self._tunnel_port)

    def _tunnel(self) -> None:
        _check_url_part(self._tunnel_host, "Tunnel host")
        lines = [f"CONNECT {_authority(self._tunnel_host, self._tunnel_port)} {self._http_vsn_str}".encode()]
        lines += [_header_line(name, [value]) for name, value in self._tunnel_headers.items()]
        self.send(b"\r\n".join([*lines, b"", b""]))
        with self.response_class(self.sock, method=self._method) as response:
            _, status, reason = response._read_status()
            self._proxy_headers = parse_headers(response.fp)
        for name, value in self._proxy_headers.items() if self.debuglevel > 0 else ():
            print("header:", f"{name}: {value}")
        if status != 200:
            self.close()
            raise OSError(f"Tunnel connection failed: {status} {reason.strip()}")

    def get_proxy_response_headers(self) -> Any:
        """The headers with which the proxy answered, or None."""
        return self._proxy_headers

    def connect(self) -> None:
        """Connects. A request does this by itself."""
        sys.audit("http.client.connect", self, self.host, self.port)
        self.sock = self._create_connection((self.host, self.port), self.timeout, self.source_address)
        try:
            self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        except OSError as error:
            if error.errno != errno.ENOPROTOOPT:
                raise
        if self._tunnel_host:
            self._tunnel()

    def close(self) -> None:
        """Closes the socket and any response that is being read."""
        sock, response, self.sock, self.__response, self.__state = (
            self.sock,
            self.__response,
            None,
            None,
            _IDLE,
        )
        try:
            if sock:
                sock.close()
        finally:
            if response:
                response.close()

    def _pieces(self, data: Any) -> Any:
        if hasattr(data, "read"):
            while piece := data.read(self.blocksize):
                yield piece.encode("latin-1") if isinstance(data, io.TextIOBase) else piece
        elif _is_buffer(data):
            yield data
        elif hasattr(data, "__iter__") and not isinstance(data, str):
            yield from data
        else:
            raise TypeError(f"data should be a bytes-like object or an iterable, got {type(data)!r}")

    def send(self, data: Any) -> None:
        """Sends bytes, a file's contents or an iterable of bytes."""
        if self.sock is None:
            if not self.auto_open:
                raise NotConnected
            self.connect()
        if self.debuglevel > 0:
            print("send:", repr(data))
        sys.audit("http.client.send", self, data)
        for piece in self._pieces(data):
            self.sock.sendall(piece)

    def _output(self, s: bytes) -> None:
        self._buffer.append(s)

    def _forget_finished_response(self) -> None:
        if self.__response and self.__response.isclosed():
            self.__response = None

    def _validate_path(self, url: str) -> None:
        _check_url_part(url)

    def _validate_host(self, host: str) -> None:
        _check_url_part(host)

    def _encode_request(self, request: str) -> bytes:
        return request.encode("ascii")

    def putrequest(
        self, method: str, url: str, skip_host: bool = False, skip_accept_encoding: bool = False
    ) -> None:
        """Starts a request."""
        self._forget_finished_response()
        if self.__state != _IDLE:
            raise CannotSendRequest(self.__state)
        if found := _BLANK_OR_CONTROL.search(method):
            raise ValueError(
                f"method can't contain control characters. {method!r} (found at least {found[0]!r})"
            )
        self._validate_path(url := url or "/")
        self._buffer[:] = [self._encode_request(f"{method} {url} {self._http_vsn_str}")]
        self.__state, self._method = _STARTED, method
        if self._http_vsn != 11:
            return
        if not skip_host:
            host, port = (
                (self._tunnel_host, self._tunnel_port) if self._tunnel_host else (self.host, self.port)
            )
            named = re.sub(r"%.*(?=\])", "", urlsplit(url).netloc) if url.startswith("http") else ""
            self.putheader(
                "Host", _ascii_host(named) or _authority(host, None if port == self.default_port else port)
            )
        if not skip_accept_encoding:
            self.putheader("Accept-Encoding", "identity")

    def putheader(self, header: Any, *values: Any) -> None:
        """Adds a header, with a line for each value."""
        if self.__state != _STARTED:
            raise CannotSendHeader
        self._output(_header_line(header, values))

    def endheaders(self, message_body: Any = None, *, encode_chunked: bool = False) -> None:
        """Sends the headers, and the body if there is one."""
        if self.__state != _STARTED:
            raise CannotSendHeader
        self.__state = _SENT
        self._send_output(message_body, encode_chunked=encode_chunked)

    def _send_output(self, message_body: Any = None, encode_chunked: bool = False) -> None:
        head, self._buffer[:] = b"\r\n".join([*self._buffer, b"", b""]), []
        self.send(head)
        if message_body is None:
            return
        is_framed = encode_chunked and self._http_vsn == 11
        for piece in filter(None, self._pieces(message_body)):
            self.send(b"%X\r\n%s\r\n" % (memoryview(piece).nbytes, piece) if is_framed else piece)
        if is_framed:
            self.send(b"0\r\n\r\n")

    def request(
        self, method: str, url: str, body: Any = None, headers: Any = None, *, encode_chunked: bool = False
    ) -> None:
        """Sends a whole request. A body of unknown length goes in chunks."""
        self._send_request(method, url, body, headers or {}, encode_chunked)

    def _send_request(self, method: str, url: str, body: Any, headers: Any, encode_chunked: bool) -> None:
        given = {(it.decode("latin-1") if isinstance(it, bytes) else it).lower() for it in headers}
        skips = {f"skip_{it.replace('-', '_')}": True for it in ("host", "accept-encoding") if it in given}
        self.putrequest(method, url, **skips)
        if "content-length" in given:
            encode_chunked = False
        elif "transfer-encoding" not in given:
            length = content_length(body, method)
            if encode_chunked := length is None and body is not None:
                self.putheader("Transfer-Encoding", "chunked")
            elif length is not None:
                self.putheader("Content-Length", str(length))
        for name, value in headers.items():
            self.putheader(name, value)
        self.endheaders(_body_bytes(body) if isinstance(body, str) else body, encode_chunked=encode_chunked)

    def getresponse(self) -> Any:
        """The response to the request that was sent."""
        self._forget_finished_response()
        if self.__state != _SENT or self.__response:
            raise ResponseNotReady(self.__state)
        level: Any = [self.debuglevel] if self.debuglevel > 0 else []
        kind: Any = self.response_class
        response = kind(self.sock, *level, method=self._method)
        try:
            response.begin()
        except BaseException as error:
            if isinstance(error, ConnectionError):
                self.close()
            response.close()
            raise
        self.__state = _IDLE
        if response.will_close:
            self.close()  # The response's file keeps the socket open.
        else:
            self.__response = response
        return response


class HTTPSConnection(HTTPConnection):
    """A connection through TLS. By default, the server is checked against the system's certificates."""

    default_port = HTTPS_PORT

    def __init__(
        self,
        host: str,
        port: int | None = None,
        *,
        timeout: Any = DEFAULT_TIMEOUT,
        source_address: Any = None,
        context: Any = None,
        blocksize: int = 8192,
    ) -> None:
        super().__init__(host, port, timeout, source_address, blocksize=blocksize)
        if context is None:
            import ssl

            context = ssl._create_default_https_context()
            context.set_alpn_protocols(["http/1.1"])
        self._context = context

    def connect(self) -> None:
        super().connect()
        self.sock = self._context.wrap_socket(self.sock, server_hostname=self._tunnel_host or self.host)
