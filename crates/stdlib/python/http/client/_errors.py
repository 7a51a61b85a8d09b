"""The exceptions of the client."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class HTTPException(Exception):
    """The base of the others."""


class NotConnected(HTTPException):
    """There is no connection, and none is opened automatically."""


class InvalidURL(HTTPException):
    """A host, port or path cannot be sent."""


class UnknownProtocol(HTTPException):
    """The server speaks another version."""

    def __init__(self, version: str) -> None:
        self.args, self.version = (version,), version


class UnknownTransferEncoding(HTTPException):
    """No longer raised."""


class UnimplementedFileMode(HTTPException):
    """No longer raised."""


class IncompleteRead(HTTPException):
    """The body ended early."""

    def __init__(self, partial: bytes, expected: int | None = None) -> None:
        self.args, self.partial, self.expected = (partial,), partial, expected

    def __repr__(self) -> str:
        missing = "" if self.expected is None else f", {self.expected} more expected"
        return f"{type(self).__name__}({len(self.partial)} bytes read{missing})"

    def __str__(self) -> str:
        return repr(self)


class ImproperConnectionState(HTTPException):
    """Methods were called out of order."""


class CannotSendRequest(ImproperConnectionState):
    """The last request is not finished."""


class CannotSendHeader(ImproperConnectionState):
    """No request has been started."""


class ResponseNotReady(ImproperConnectionState):
    """No request has been sent, or the last response is still being read."""


class BadStatusLine(HTTPException):
    """The response does not start as HTTP does."""

    def __init__(self, line: Any) -> None:
        self.line = line or repr(line)
        self.args = (self.line,)


class LineTooLong(HTTPException):
    """A line is longer than any that an honest peer sends."""

    def __init__(self, line_type: str) -> None:
        super().__init__(f"got more than 65536 bytes when reading {line_type}")


class RemoteDisconnected(ConnectionResetError, BadStatusLine):
    """The server closed the connection without answering."""

    def __init__(self, *pos: Any, **kw: Any) -> None:
        self.line = "''"
        ConnectionResetError.__init__(self, *pos, **kw)
