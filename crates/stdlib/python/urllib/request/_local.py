"""The handlers for file: and data: URLs."""

import os
import re
import socket
from io import BytesIO

from ..error import URLError
from ..parse import quote, unquote, unquote_to_bytes, urlsplit
from ..response import addinfourl
from ._director import BaseHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def headers_of(fields: dict[str, Any]) -> Any:
    """A message with the fields that are not None."""
    from email.message import Message

    message = Message()
    for name, value in fields.items():
        if value is not None:
            message[name] = str(value)
    return message


def _is_this_machine(host: str, resolves: bool) -> bool:
    try:
        if host in ("", "localhost") or host == socket.gethostname():
            return True
        return resolves and socket.gethostbyname(host) in (
            "127.0.0.1",
            socket.gethostbyname(socket.gethostname()),
        )
    except OSError, UnicodeError:
        return False


def url2pathname(url: str, *, require_scheme: bool = False, resolve_host: bool = False) -> str:
    """The path that a file: URL names. Unless `require_scheme` is true, the URL is given without `file:`."""
    parts = urlsplit(url if require_scheme else f"file:{url}")
    if parts.scheme != "file":
        raise URLError("URL is missing a 'file:' scheme")
    if not _is_this_machine(parts.netloc, resolve_host):
        raise URLError("file:// scheme is supported only on localhost")
    return unquote(parts.path, errors="surrogateescape")


def pathname2url(pathname: Any, *, add_scheme: bool = False) -> str:
    """The URL for a path."""
    path = quote(os.fspath(pathname), errors="surrogateescape")
    return "file:" * add_scheme + "//" * path.startswith("/") + path


class FileHandler(BaseHandler):
    """Opens file: URLs."""

    def open_local_file(self, req: Any) -> Any:
        """Opens a file on this machine."""
        import mimetypes
        from email.utils import formatdate

        path = url2pathname(req.full_url, require_scheme=True, resolve_host=True)
        try:
            status = os.stat(path)
            fields = {
                "Content-type": mimetypes.guess_file_type(path)[0] or "text/plain",
                "Content-length": status.st_size,
            }
            headers = headers_of(fields | {"Last-modified": formatdate(status.st_mtime, usegmt=True)})
            return addinfourl(open(path, "rb"), headers, pathname2url(path, add_scheme=True))
        except OSError as error:
            raise URLError(error, error.filename) from error

    file_open = open_local_file


class DataHandler(BaseHandler):
    """Opens the data: URLs of RFC 2397."""

    def data_open(self, req: Any) -> Any:
        """The data in the URL."""
        from binascii import a2b_base64

        kind, text = req.full_url.partition(":")[2].split(",", 1)
        if re.search(r"[\x00-\x1f\x7f]", kind):
            raise ValueError("Control characters not allowed in data: mediatype")
        data = a2b_base64(unquote_to_bytes(text)) if kind.endswith(";base64") else unquote_to_bytes(text)
        kind = kind.removesuffix(";base64") or "text/plain;charset=US-ASCII"
        return addinfourl(
            BytesIO(data), headers_of({"Content-type": kind, "Content-length": len(data)}), req.full_url
        )
