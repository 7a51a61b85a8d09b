"""A client for HTTP/1.1."""

from .. import HTTPStatus
from . import _connection
from ._connection import HTTP_PORT as HTTP_PORT
from ._connection import HTTPS_PORT as HTTPS_PORT
from ._connection import HTTPConnection, HTTPSConnection
from ._errors import (
    BadStatusLine,
    CannotSendHeader,
    CannotSendRequest,
    HTTPException,
    ImproperConnectionState,
    IncompleteRead,
    InvalidURL,
    LineTooLong,
    NotConnected,
    RemoteDisconnected,
    ResponseNotReady,
    UnimplementedFileMode,
    UnknownProtocol,
    UnknownTransferEncoding,
)
from ._response import HTTPMessage as HTTPMessage
from ._response import HTTPResponse
from ._response import parse_headers as parse_headers

__all__ = [
    "BadStatusLine", "CannotSendHeader", "CannotSendRequest", "HTTPConnection", "HTTPException",
    "HTTPResponse", "HTTPSConnection", "ImproperConnectionState", "IncompleteRead", "InvalidURL",
    "LineTooLong", "NotConnected", "RemoteDisconnected", "ResponseNotReady", "UnimplementedFileMode",
    "UnknownProtocol", "UnknownTransferEncoding", "error", "responses",
]  # fmt: skip

# Packages read and change these by name.
_MAXLINE, _MAXHEADERS = 65536, 100
_is_legal_header_name, _is_illegal_header_value = _connection.is_legal_name, _connection.is_illegal_value

for _class in [it for it in globals().values() if isinstance(it, type) and it is not HTTPStatus]:
    _class.__module__ = __name__
error, responses = HTTPException, {status: status.phrase for status in HTTPStatus}
globals().update(HTTPStatus.__members__)
