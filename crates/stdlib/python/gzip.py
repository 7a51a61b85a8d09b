"""Files in the gzip format of RFC 1952."""

import builtins
import io
import os
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BadGzipFile", "GzipFile", "compress", "decompress", "open"]

READ, WRITE = "rb", "wb"
FTEXT, FHCRC, FEXTRA, FNAME, FCOMMENT = 1, 2, 4, 8, 16

_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 16


class BadGzipFile(OSError):
    """The data is not in the gzip format, or is damaged."""


def _word(number: int) -> bytes:
    return (number & 0xFFFF_FFFF).to_bytes(4, "little")


def _header(level: int, mtime: float | None, name: bytes = b"") -> bytes:
    if mtime is None:
        import time

        mtime = time.time()
    start = _MAGIC + bytes([zlib.DEFLATED, FNAME if name else 0])
    return start + _word(int(mtime)) + bytes([{9: 2, 1: 4}.get(level, 0), 255]) + (name and name + b"\0")


class _Members(io.RawIOBase):
    """The contents of a file's members, one after another."""

    def __init__(self, source: Any) -> None:
        self._source, self.mtime = source, None
        self._restart()

    def _restart(self) -> None:
        self._ahead, self._position = b"", 0
        self._inflater: Any = None

    def _has_input(self) -> bool:
        self._ahead = self._ahead or self._source.read(_CHUNK >> 3)
        return bool(self._ahead)

    def _take(self, size: int, is_required: bool = True) -> bytes:
        taken = b""
        while len(taken) < size and self._has_input():
            cut = size - len(taken)
            taken, self._ahead = taken + self._ahead[:cut], self._ahead[cut:]
        if is_required and len(taken) < size:
            raise EOFError("Compressed file ended before the end-of-stream marker was reached")
        return taken

    def _number(self, size: int) -> Any:
        return int.from_bytes(self._take(size), "little")

    def _begin_member(self) -> None:
        if (magic := self._take(2, is_required=False)) != _MAGIC:
            raise BadGzipFile(f"Not a gzipped file ({magic!r})")
        method, flags, self.mtime, _ = map(self._number, (1, 1, 4, 2))
        if method != zlib.DEFLATED:
            raise BadGzipFile("Unknown compression method")
        self._take(self._number(2) if flags & FEXTRA else 0)
        for text_flag in FNAME, FCOMMENT:
            while flags & text_flag and self._number(1):
                pass
        self._take(flags & FHCRC)
        self._inflater, self._crc, self._start = zlib.decompressobj(-zlib.MAX_WBITS), 0, self._position

    def _end_member(self) -> None:
        crc, size = self._number(4), self._take(4)
        if crc != self._crc:
            raise BadGzipFile(f"CRC check failed {crc:#x} != {self._crc:#x}")
        if size != _word(self._position - self._start):
            raise BadGzipFile("Incorrect length of data produced")
        self._inflater = None
        while self._has_input() and self._ahead[0] == 0:
            self._ahead = self._ahead.lstrip(b"\0")

    def read(self, size: int = -1, /) -> bytes:
        if size < 0:
            return self.readall()
        while size and ((had_input := self._has_input()) or self._inflater):
            if not self._inflater:
                self._begin_member()
            elif self._inflater.eof:
                self._end_member()
            else:
                data: bytes = self._inflater.decompress(self._ahead, size)
                self._ahead = self._inflater.unconsumed_tail or self._inflater.unused_data
                if data:
                    self._crc, self._position = zlib.crc32(data, self._crc), self._position + len(data)
                    return data
                if not had_input:
                    self._take(1)
        return b""

    def readinto(self, buffer: Any, /) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = 0, /) -> int:
        while whence == io.SEEK_END and self.read(_CHUNK):
            pass
        target = offset + self._position if whence else offset
        if target < self._position:
            self._source.seek(0)
            self._restart()
        while self._position < target and self.read(min(_CHUNK, target - self._position)):
            pass
        return self._position


class GzipFile(io.BufferedIOBase):
    """A binary file that compresses what is written to it, or decompresses what is read."""

    fileobj: Any = None

    def __init__(
        self,
        filename: Any = None,
        mode: Any = None,
        compresslevel: int = 9,
        fileobj: Any = None,
        mtime: float | None = None,
    ) -> None:
        if mode and (mode[0] not in "rwax" or "t" in mode or "U" in mode):
            raise ValueError(f"Invalid mode: {mode!r}")
        mode = mode or getattr(fileobj, "mode", READ)
        self.mode = READ if mode.startswith("r") else WRITE
        if self.mode == WRITE:
            self._deflater, self._crc, self._size = (
                zlib.compressobj(compresslevel, wbits=-zlib.MAX_WBITS),
                0,
                0,
            )
        self._owns_file = fileobj is None
        if fileobj is None:
            fileobj = builtins.open(filename, mode if "b" in mode else mode + "b")  # noqa: SIM115
        given = getattr(fileobj, "name", "") if filename is None else os.fspath(filename)
        self.name = given if isinstance(given, (str, bytes)) else ""
        if self.mode == READ:
            self._members = _Members(fileobj)
            self._reader = io.BufferedReader(self._members)
        else:
            name = os.path.basename(os.fsdecode(self.name)).removesuffix(".gz")
            fileobj.write(
                _header(compresslevel, mtime, name.encode("latin-1") if max(name or " ") <= "\xff" else b"")
            )
        self.fileobj = fileobj

    def __repr__(self) -> str:
        return f"<gzip {repr(self.fileobj)[1:-1]} {id(self):#x}>"

    @property
    def mtime(self) -> int | None:
        """The time in the header that was last read."""
        return self._members.mtime

    @property
    def closed(self) -> bool:
        return self.fileobj is None

    def _check(self, mode: str, action: str = "") -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        if mode != self.mode:
            raise OSError(9, f"{action}() on {'read' if mode == WRITE else 'write'}-only GzipFile object")

    def read(self, size: int | None = -1) -> bytes:
        self._check(READ, "read")
        return self._reader.read(size)

    def read1(self, size: int = -1) -> bytes:
        self._check(READ, "read1")
        return self._reader.read1(size)

    def peek(self, n: int) -> bytes:
        self._check(READ, "peek")
        return self._reader.peek(n)

    def readline(self, size: int | None = -1) -> bytes:
        self._check(READ, "readline")
        return self._reader.readline(size)

    def write(self, data: Any) -> int:
        self._check(WRITE, "write")
        size = len(data) if isinstance(data, bytes) else memoryview(data).nbytes
        self.fileobj.write(self._deflater.compress(data))
        self._crc, self._size = zlib.crc32(data, self._crc), self._size + size
        return size

    def flush(self, zlib_mode: int = zlib.Z_SYNC_FLUSH) -> None:
        self._check(self.mode)
        if self.mode == WRITE:
            self.fileobj.write(self._deflater.flush(zlib_mode))
            self.fileobj.flush()

    def close(self) -> None:
        file, self.fileobj = self.fileobj, None
        if file is not None:
            try:
                if self.mode == WRITE:
                    file.write(self._deflater.flush() + _word(self._crc) + _word(self._size))
            finally:
                if self._owns_file:
                    file.close()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._check(self.mode)
        if self.mode == READ:
            return self._reader.seek(offset, whence)
        if whence == io.SEEK_END:
            raise ValueError("Seek from end not supported")
        target = offset + self._size if whence else offset
        if target < self._size:
            raise OSError("Negative seek in write mode")
        while self._size < target:
            self.write(bytes(min(_CHUNK, target - self._size)))
        return target

    def rewind(self) -> None:
        """Goes back to the start of a file that is being read."""
        if self.mode != READ:
            raise OSError("Can't rewind in write mode")
        self.seek(0)

    def fileno(self) -> Any:
        return self.fileobj.fileno()

    def readable(self) -> bool:
        return self.mode == READ

    def writable(self) -> bool:
        return self.mode == WRITE

    def seekable(self) -> bool:
        return True


def open(
    filename: Any,
    mode: str = "rb",
    compresslevel: int = 9,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
) -> Any:
    """Opens a gzip file, given by name or as a file object. It is binary unless the mode has a `t`."""
    if "t" in mode and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for name, value in ("encoding", encoding), ("errors", errors), ("newline", newline):
        if value is not None and "t" not in mode:
            raise ValueError(f"Argument {name!r} not supported in binary mode")
    is_name = isinstance(filename, (str, bytes)) or hasattr(filename, "__fspath__")
    if not (is_name or hasattr(filename, "read") or hasattr(filename, "write")):
        raise TypeError("filename must be a str or bytes object, or a file")
    binary = GzipFile(
        filename if is_name else None, mode.replace("t", ""), compresslevel, None if is_name else filename
    )
    return io.TextIOWrapper(binary, encoding, errors, newline) if "t" in mode else binary


def compress(data: Any, compresslevel: int = 9, *, mtime: float | None = 0) -> bytes:
    """The gzip file that holds `data`."""
    plain = zlib.compress(data, compresslevel, 16 + zlib.MAX_WBITS)
    header = _header(compresslevel, mtime)
    return header + plain[len(header) :]


def decompress(data: Any) -> bytes:
    """What a gzip file holds."""
    return _Members(io.BytesIO(data)).readall()


if __name__ == "__main__":
    __import__("_commands").run("gzip")
