"""Calling a server's procedures as if they were methods."""

import gzip
import http.client
import sys
from base64 import b64encode
from io import BytesIO
from urllib.parse import unquote_to_bytes, urlsplit
from xml.sax.saxutils import escape

from ._values import (  # noqa: F401
    MAXINT,
    MININT,
    Binary,
    DateTime,
    Error,
    ExpatParser,
    Fault,
    Marshaller,
    ResponseError,
    Unmarshaller,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PARSE_ERROR, SERVER_ERROR, APPLICATION_ERROR, SYSTEM_ERROR, TRANSPORT_ERROR = range(-32700, -32200, 100)
NOT_WELLFORMED_ERROR, UNSUPPORTED_ENCODING, INVALID_ENCODING_CHAR = range(-32700, -32703, -1)
INVALID_XMLRPC, METHOD_NOT_FOUND, INVALID_METHOD_PARAMS, INTERNAL_ERROR = range(-32600, -32604, -1)
Boolean = boolean = bool
FastParser: Any = None
for _class in Binary, DateTime, Error, Fault, Marshaller, ResponseError, Unmarshaller:
    _class.__module__ = __name__


class ProtocolError(Error):
    """The server answered with an error of HTTP."""

    def __init__(self, url: str, errcode: int, errmsg: str, headers: Any) -> None:
        self.url, self.errcode, self.errmsg, self.headers = url, errcode, errmsg, headers

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {self.url}: {self.errcode} {self.errmsg}>"


def getparser(use_datetime: bool = False, use_builtin_types: bool = False) -> tuple[Any, Unmarshaller]:
    """A parser, and what collects its values."""
    return (FastParser or ExpatParser)(target := Unmarshaller(use_datetime, use_builtin_types)), target


def dumps(
    params: Any,
    methodname: Any = None,
    methodresponse: Any = None,
    encoding: Any = None,
    allow_none: bool = False,
) -> str:
    """The XML of a tuple or a fault: alone, or as a call or a response."""
    if not isinstance(params, (tuple, Fault)) or (
        methodresponse and isinstance(params, tuple) and len(params) != 1
    ):
        raise AssertionError("argument must be a tuple, of one item for a response, or a Fault instance")
    body = Marshaller(encoding, allow_none).dumps(params)
    head = "<?xml version='1.0'" + ("" if encoding in (None, "utf-8") else f" encoding='{encoding}'") + "?>\n"
    if methodname:
        return f"{head}<methodCall>\n<methodName>{escape(methodname)}</methodName>\n{body}</methodCall>\n"
    return (
        f"{head}<methodResponse>\n{body}</methodResponse>\n"
        if methodresponse or isinstance(params, Fault)
        else body
    )


def loads(data: Any, use_datetime: bool = False, use_builtin_types: bool = False) -> tuple[Any, Any]:
    """The values in a call or a response, and the method's name."""
    parser, target = getparser(use_datetime, use_builtin_types)
    parser.feed(data)
    parser.close()
    return target.close(), target.getmethodname()


def gzip_encode(data: bytes) -> bytes:
    """A compressed body."""
    return gzip.compress(data, 1)


def gzip_decode(data: bytes, max_decode: int = 20 << 20) -> bytes:
    """A compressed body's contents, which may be at most `max_decode` bytes unless that is negative."""
    try:
        contents = gzip.GzipFile(fileobj=BytesIO(data)).read(-1 if max_decode < 0 else max_decode + 1)
    except OSError, EOFError:
        raise ValueError("invalid data") from None
    if 0 <= max_decode < len(contents):
        raise ValueError("max gzipped payload length exceeded")
    return contents


class GzipDecodedResponse(gzip.GzipFile):
    """A compressed response, as a file."""

    def __init__(self, response: Any) -> None:
        super().__init__(mode="rb", fileobj=BytesIO(response.read()))


class Transport:
    """Carries calls over one connection, which it keeps open."""

    user_agent, accept_gzip_encoding = "Python-xmlrpc/{}.{}".format(*sys.version_info), True
    encode_threshold: int | None = None

    def __init__(
        self, use_datetime: bool = False, use_builtin_types: bool = False, *, headers: Any = ()
    ) -> None:
        self._use_datetime, self._use_builtin_types, self._headers = (
            use_datetime,
            use_builtin_types,
            list(headers),
        )
        self._connection: Any = None, None
        self._extra_headers: Any = []

    def request(self, host: Any, handler: str, request_body: bytes, verbose: bool = False) -> Any:
        """Makes a call. It is made again if a connection that was kept turns out to be closed."""
        was_open = self._connection[1] is not None
        try:
            return self.single_request(host, handler, request_body, verbose)
        except ConnectionResetError, ConnectionAbortedError, BrokenPipeError:
            if not was_open:
                raise
        return self.single_request(host, handler, request_body, verbose)

    def single_request(self, host: Any, handler: str, request_body: bytes, verbose: bool = False) -> Any:
        """Makes a call once."""
        try:
            response = self.send_request(host, handler, request_body, verbose).getresponse()
            if response.status == 200:
                return self.parse_response(response)
            raise ProtocolError(
                f"{host}{handler}".rpartition("@")[2],
                response.status,
                response.reason,
                dict(response.getheaders()),
            )
        except Fault:
            raise
        except BaseException:
            self.close()
            raise

    def getparser(self) -> Any:
        """A parser, and what collects its values."""
        return getparser(self._use_datetime, self._use_builtin_types)

    def get_host_info(self, host: Any) -> tuple[str, Any, Any]:
        """The address, the headers for any credentials before it, and the settings for TLS."""
        host, settings = host if isinstance(host, tuple) else (host, {})
        credentials, _, address = host.rpartition("@")
        return (
            address,
            [("Authorization", "Basic " + b64encode(unquote_to_bytes(credentials)).decode())]
            * bool(credentials),
            settings,
        )

    def _connect(self, address: str) -> Any:
        return http.client.HTTPConnection(address)

    def make_connection(self, host: Any) -> Any:
        """The connection to a host."""
        if host != self._connection[0]:
            address, self._extra_headers, _ = self.get_host_info(host)
            self._connection = host, self._connect(address)
        return self._connection[1]

    def close(self) -> None:
        """Closes the connection."""
        (_, connection), self._connection = self._connection, (None, None)
        if connection:
            connection.close()

    def send_request(self, host: Any, handler: str, request_body: bytes, debug: bool) -> Any:
        """Sends a call, and returns the connection."""
        connection = self.make_connection(host)
        connection.set_debuglevel(debug)
        connection.putrequest("POST", handler, skip_accept_encoding=self.accept_gzip_encoding)
        own = [("Accept-Encoding", "gzip")] * self.accept_gzip_encoding + [
            ("Content-Type", "text/xml"),
            ("User-Agent", self.user_agent),
        ]
        self.send_headers(connection, [*self._headers, *self._extra_headers, *own])
        self.send_content(connection, request_body)
        return connection

    def send_headers(self, connection: Any, headers: Any) -> None:
        """Adds headers to the request."""
        for header in headers:
            connection.putheader(*header)

    def send_content(self, connection: Any, request_body: bytes) -> None:
        """Sends the body."""
        if self.encode_threshold is not None and len(request_body) > self.encode_threshold:
            connection.putheader("Content-Encoding", "gzip")
            request_body = gzip_encode(request_body)
        connection.putheader("Content-Length", len(request_body))
        connection.endheaders(request_body)

    def parse_response(self, response: Any) -> Any:
        """The values in a response."""
        is_packed = hasattr(response, "getheader") and response.getheader("Content-Encoding") == "gzip"
        stream, (parser, target) = GzipDecodedResponse(response) if is_packed else response, self.getparser()
        while data := stream.read(1 << 16):
            parser.feed(data)
        parser.close()
        return target.close()


class SafeTransport(Transport):
    """Carries calls through TLS."""

    def __init__(self, *args: Any, context: Any = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context = context

    def _connect(self, address: str) -> Any:
        return http.client.HTTPSConnection(address, context=self.context)


class _Method:
    def __init__(self, send: Any, name: str) -> None:
        self.__send, self.__name = send, name

    def __getattr__(self, name: str) -> Any:
        return _Method(self.__send, f"{self.__name}.{name}")

    def __call__(self, *args: Any) -> Any:
        return self.__send(self.__name, args)


class ServerProxy:
    """A server, whose procedures are its attributes."""

    def __init__(
        self,
        uri: str,
        transport: Any = None,
        encoding: Any = None,
        verbose: bool = False,
        allow_none: bool = False,
        use_datetime: bool = False,
        use_builtin_types: bool = False,
        *,
        headers: Any = (),
        context: Any = None,
    ) -> None:
        url = urlsplit(uri)
        if url.scheme not in ("http", "https"):
            raise OSError("unsupported XML-RPC protocol")
        kind, extra = (SafeTransport, {"context": context}) if url.scheme == "https" else (Transport, {})
        self.__transport = transport or kind(use_datetime, use_builtin_types, headers=headers, **extra)
        self.__host, self.__handler = url.netloc, url._replace(scheme="", netloc="").geturl() or "/RPC2"
        self.__encoding, self.__verbose, self.__allow_none = encoding or "utf-8", verbose, allow_none

    def __request(self, name: str, params: Any) -> Any:
        body = dumps(params, name, None, self.__encoding, self.__allow_none).encode(
            self.__encoding, "xmlcharrefreplace"
        )
        values = self.__transport.request(self.__host, self.__handler, body, verbose=self.__verbose)
        return values[0] if len(values) == 1 else values

    def __getattr__(self, name: str) -> Any:
        return _Method(self.__request, name)

    def __call__(self, attr: str) -> Any:
        if attr not in ("close", "transport"):
            raise AttributeError(f"Attribute {attr!r} not found")
        return self.__transport.close if attr == "close" else self.__transport

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {self.__host.rpartition('@')[2]}{self.__handler}>"

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: object) -> None:
        self.__transport.close()


Server = ServerProxy


class MultiCallIterator:
    """The results of several calls. Getting one that failed raises its fault."""

    def __init__(self, results: Any) -> None:
        self.results = results

    def __getitem__(self, i: int) -> Any:
        if isinstance(result := self.results[i], dict):
            raise Fault(**result)
        return result[0]


class MultiCall:
    """Collects calls, and when it is called itself makes them all in one request."""

    def __init__(self, server: Any) -> None:
        self.__server = server
        self.__calls: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        return _Method(
            lambda method, params: self.__calls.append({"methodName": method, "params": params}), name
        )

    def __call__(self) -> MultiCallIterator:
        return MultiCallIterator(self.__server.system.multicall(self.__calls))
