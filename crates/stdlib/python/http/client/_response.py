"""Reading a response. Packages use `fp`, `length`, `chunked`, `_method`, `_read_status` and `_safe_read`."""

import io
import re
import sys
from email.message import Message
from email.parser import HeaderParser

from ._errors import (
    BadStatusLine,
    HTTPException,
    IncompleteRead,
    LineTooLong,
    RemoteDisconnected,
    ResponseNotReady,
    UnknownProtocol,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The most that is asked for at once, so that a length which is merely claimed costs no memory.
_PIECE = 1 << 20
_CHUNK_SIZE = re.compile(rb"\s*([0-9A-Fa-f]{1,32})\s*(?:;.*)?", re.DOTALL)
_BLANK_LINES = (b"\r\n", b"\n", b"")


def _limit(name: str) -> Any:
    """Programs raise the limits by assigning to them in the public module."""
    return getattr(sys.modules["http.client"], name)


def read_line(file: Any, what: str) -> Any:
    """One line of bounded length."""
    most = _limit("_MAXLINE")
    if len(line := file.readline(most + 1)) > most:
        raise LineTooLong(what)
    return line


def _header_lines(file: Any, what: str = "header") -> list[bytes]:
    lines, most = [], _limit("_MAXHEADERS")
    while (line := read_line(file, f"{what} line")) not in _BLANK_LINES:
        lines.append(line)
        if len(lines) >= most:
            raise HTTPException(f"got more than {most} {what}s")
    return lines


class HTTPMessage(Message):
    """The headers of a request or a response."""

    def getallmatchingheaders(self, name: str) -> list[str]:
        """The lines of the headers of a name."""
        return [f"{key}: {value}" for key, value in self.items() if key.lower() == name.lower()]


def parse_headers(fp: Any, _class: Any = HTTPMessage) -> Any:
    """Reads headers from a binary file, up to the blank line."""
    text = b"".join(_header_lines(fp)).decode("latin-1")
    return HeaderParser(_class).parsestr(text)


class HTTPResponse(io.BufferedIOBase):
    """A status, headers, and a body that is read as a file."""

    fp: Any = None

    def __init__(self, sock: Any, debuglevel: int = 0, method: Any = None, url: Any = None) -> None:
        self.fp, self.debuglevel, self._method = sock.makefile("rb"), debuglevel, method
        self.headers: Any = None
        self.msg: Any = None
        unknown: Any = "UNKNOWN"
        self.version = self.status = self.reason = self.will_close = unknown
        self.chunked = self.chunk_left = self.length = unknown
        if url is not None:
            self.url = url

    def _read_status(self) -> tuple[str, int, str]:
        line = read_line(self.fp, "status line").decode("latin-1")
        if self.debuglevel > 0:
            print("reply:", repr(line))
        if not line:
            raise RemoteDisconnected("Remote end closed connection without response")
        if not (found := re.fullmatch(r"(?s)\s*(HTTP/\S*)\s+([1-9][0-9][0-9])(?:\s+(.*))?", line)):
            self._close_conn()
            raise BadStatusLine(line)
        return found[1], int(found[2]), found[3] or ""

    def begin(self) -> None:
        """Reads the status and the headers."""
        if self.headers is not None:
            return
        for _ in range(100):
            version, status, reason = self._read_status()
            if status != 100:
                break
            skipped = _header_lines(self.fp)
            if self.debuglevel > 0:
                print("headers:", skipped)
        else:
            raise HTTPException("got more than 100 interim responses")
        self.code = self.status = status
        self.reason = reason.strip()
        if not version.startswith(("HTTP/1.", "HTTP/0.9")):
            raise UnknownProtocol(version)
        self.version = 10 if version in ("HTTP/1.0", "HTTP/0.9") else 11
        self.headers = self.msg = headers = parse_headers(self.fp)
        for name, value in headers.items() if self.debuglevel > 0 else ():
            print("header:", f"{name}:", value)
        self.chunked, self.chunk_left = (
            headers.get("transfer-encoding", "").strip().lower() == "chunked",
            None,
        )
        length = headers.get("content-length", "").strip()
        self.length = int(length) if re.fullmatch("[0-9]{1,100}", length) and not self.chunked else None
        if status < 200 or status in (204, 304) or self._method == "HEAD":
            self.length, self.chunked = 0, self.chunked and self._method == "HEAD"
        self.will_close = not self._stays_open() or (self.length is None and not self.chunked)

    def _stays_open(self) -> bool:
        options = self.headers.get("connection", "").lower()
        if self.version == 11:
            return "close" not in options
        options += self.headers.get("proxy-connection", "").lower()
        return "keep-alive" in options or bool(self.headers.get("keep-alive"))

    def _close_conn(self) -> None:
        file, self.fp = self.fp, None
        if file is not None:
            file.close()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._close_conn()

    def flush(self) -> None:
        super().flush()
        if self.fp:
            self.fp.flush()

    def readable(self) -> bool:
        return True

    def isclosed(self) -> bool:
        """Whether the body has been read or given up."""
        return self.fp is None

    def fileno(self) -> Any:
        return self.fp.fileno()

    def _safe_read(self, amt: int) -> bytes:
        pieces: list[bytes] = []
        left = amt
        while left > 0:
            if not (piece := self.fp.read(min(left, _PIECE))):
                raise IncompleteRead(b"".join(pieces), left)
            pieces.append(piece)
            left -= len(piece)
        return b"".join(pieces)

    def _next_chunk(self) -> None:
        if self.chunk_left == 0:
            self._safe_read(2)
        if not (size := _CHUNK_SIZE.fullmatch(read_line(self.fp, "chunk size"))):
            self._close_conn()
            raise IncompleteRead(b"")
        self.chunk_left = int(size[1], 16) or None
        if not self.chunk_left:
            _header_lines(self.fp, "trailer")
            self._close_conn()

    def _room(self) -> Any:
        """How much can be read before the next framing. It is 0 at the end of the body."""
        if self.fp is not None and self.length == 0:
            self._close_conn()
        if self.fp is not None and self.chunked and not self.chunk_left:
            self._next_chunk()
        return 0 if self.fp is None else self.chunk_left if self.chunked else self.length or sys.maxsize

    def _take(self, method: str, size: int) -> Any:
        """Reads once from the socket's file. A negative size sets no limit."""
        if not size or not (room := self._room()):
            return b""
        data = getattr(self.fp, method)(min(room, _PIECE, room if size < 0 else size))
        if self.chunked:
            if not data:
                raise IncompleteRead(b"")
            self.chunk_left -= len(data)
        elif self.length is not None:
            self.length -= len(data)
        if not data or self.length == 0:
            self._close_conn()
        return data

    def _gather(self, method: str, size: int | None) -> bytes:
        pieces: list[bytes] = []
        left = -1 if size is None else size
        try:
            while piece := self._take(method, left):
                pieces.append(piece)
                left -= len(piece)
                if method == "readline" and piece.endswith(b"\n"):
                    break
        except IncompleteRead as error:
            raise IncompleteRead(b"".join(pieces)) from error
        return b"".join(pieces)

    def read(self, amt: int | None = None) -> bytes:
        """The rest of the body, or up to `amt` bytes of it."""
        was_open = self.fp is not None
        data = self._gather("read", amt)
        if was_open and self.length and (amt is None or amt < 0):
            raise IncompleteRead(data, self.length)
        if self.length == 0 and self.fp is not None:
            self._close_conn()
        return data

    def readinto(self, b: Any) -> int:
        view = memoryview(b).cast("B")
        data = self.read(len(view))
        view[: len(data)] = data
        return len(data)

    def read1(self, n: int = -1) -> Any:
        return self._take("read1", n)

    def readline(self, limit: int | None = -1) -> bytes:
        return self._gather("readline", limit)

    def peek(self, n: int = -1) -> Any:
        """Some of what is next, without taking it."""
        try:
            room = self._room()
        except IncompleteRead:
            return b""
        return self.fp.peek(min(n, room))[:room] if room else b""

    def getheader(self, name: str, default: Any = None) -> Any:
        """The values of the headers of a name, joined by commas."""
        if self.headers is None:
            raise ResponseNotReady
        values = self.headers.get_all(name) or default
        return ", ".join(values) if hasattr(values, "__iter__") and not isinstance(values, str) else values

    def getheaders(self) -> Any:
        """Every name and value."""
        if self.headers is None:
            raise ResponseNotReady
        return list(self.headers.items())

    def info(self) -> Any:
        """The same as `headers`."""
        return self.headers

    def geturl(self) -> Any:
        """The same as `url`."""
        return self.url

    def getcode(self) -> Any:
        """The same as `status`."""
        return self.status
