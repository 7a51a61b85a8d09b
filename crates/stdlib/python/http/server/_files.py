"""Serving the files in a folder."""

import html
import io
import mimetypes
import os
import posixpath
import re
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import quote, unquote, urlsplit

from .. import HTTPStatus
from ._handler import BaseHTTPRequestHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _unquoted(path: str) -> str:
    return unquote(re.split("[?#]", path)[0], errors="surrogateescape")


class SimpleHTTPRequestHandler(BaseHTTPRequestHandler):
    """Answers GET and HEAD from `directory`, by default the current one. It follows symbolic links."""

    server_version, index_pages = "SimpleHTTP/0.6", ("index.html", "index.htm")
    extensions_map = {  # noqa: RUF012
        ".Z": "application/octet-stream",
        ".bz2": "application/x-bzip2",
        ".gz": "application/gzip",
        ".xz": "application/x-xz",
    }

    def __init__(self, *args: Any, directory: Any = None, **kwargs: Any) -> None:
        self.directory = os.getcwd() if directory is None else os.fspath(directory)
        super().__init__(*args, **kwargs)

    def do_GET(self) -> None:
        """Sends a file or a listing."""
        if file := self.send_head():
            try:
                self.copyfile(file, self.wfile)
            finally:
                file.close()

    def do_HEAD(self) -> None:
        """Sends only the headers."""
        if file := self.send_head():
            file.close()

    def _answer(self, status: int, headers: dict[str, Any]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _is_unchanged(self, modified: float) -> bool:
        since = parsedate_tz(self.headers.get("If-Modified-Since"))
        try:
            return bool(since and "If-None-Match" not in self.headers and int(modified) <= mktime_tz(since))
        except ValueError, OverflowError:
            return False

    def send_head(self) -> Any:
        """Sends the status and the headers. Returns the body as an open file, or None."""
        path = self.translate_path(self.path)
        if os.path.isdir(path):
            url = urlsplit(self.path)
            if not url.path.lower().endswith(("/", "%2f")):
                location = url._replace(path=f"{url.path}/").geturl()
                self._answer(HTTPStatus.MOVED_PERMANENTLY, {"Location": location, "Content-Length": 0})
                return None
            pages = [it for name in self.index_pages if os.path.isfile(it := os.path.join(path, name))]
            if not pages:
                return self.list_directory(path)
            path = pages[0]
        try:
            file = open(path, "rb")  # noqa: SIM115
        except OSError, ValueError:
            self.send_error(HTTPStatus.NOT_FOUND, "File not found")
            return None
        try:
            status = os.fstat(file.fileno())
            if not self._is_unchanged(status.st_mtime):
                headers = {"Content-type": self.guess_type(path), "Content-Length": status.st_size}
                self._answer(
                    HTTPStatus.OK, headers | {"Last-Modified": self.date_time_string(status.st_mtime)}
                )
                return file
            self._answer(HTTPStatus.NOT_MODIFIED, {})
        except BaseException:
            file.close()
            raise
        file.close()
        return None

    def list_directory(self, path: str) -> Any:
        """Sends the headers of a folder's listing, and returns its body as a file."""
        try:
            names = sorted(os.listdir(path), key=str.lower)
        except OSError:
            self.send_error(HTTPStatus.NOT_FOUND, "No permission to list directory")
            return None
        title = f"Directory listing for {html.escape(_unquoted(self.path), False)}"
        page = ['<!DOCTYPE HTML>\n<html lang="en">\n<meta charset="utf-8">']
        page.append(
            f'<meta name="color-scheme" content="light dark">\n<title>{title}</title>\n<h1>{title}</h1>\n<ul>'
        )
        for name in names:
            target = name + "/" * os.path.isdir(whole := os.path.join(path, name))
            label = html.escape(f"{name}@" if os.path.islink(whole) else target, False)
            page.append(f'<li><a href="{quote(target, errors="surrogateescape")}">{label}</a></li>')
        body = "\n".join([*page, "</ul>\n</html>\n"]).encode("utf-8", "surrogateescape")
        self._answer(HTTPStatus.OK, {"Content-type": "text/html; charset=utf-8", "Content-Length": len(body)})
        return io.BytesIO(body)

    def translate_path(self, path: str) -> Any:
        """The file that a URL's path names. It cannot climb out of the folder."""
        path = _unquoted(path)
        names = [it for it in posixpath.normpath(path).split("/") if it not in ("", ".", "..")]
        return os.path.join(self.directory, *names) + "/" * path.endswith("/")

    def copyfile(self, source: Any, outputfile: Any) -> None:
        """Sends a body."""
        while piece := source.read(1 << 16):
            outputfile.write(piece)

    def guess_type(self, path: str) -> str:
        """The media type of a file."""
        extension = posixpath.splitext(path)[1]
        known = self.extensions_map.get(extension) or self.extensions_map.get(extension.lower())
        return known or mimetypes.guess_file_type(path)[0] or "application/octet-stream"
