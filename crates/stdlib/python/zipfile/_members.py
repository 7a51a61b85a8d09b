"""A member as a file, for reading or for writing."""

import io
import struct
import zlib
from _weakref import proxy

from . import _methods
from ._info import HAS_DESCRIPTOR, METHOD_NAMES, BadZipFile, limit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PIECE = 1 << 16


class ZipExtFile(io.BufferedIOBase):
    """Decompresses a member as it is read, and checks it at its end."""

    _archive: Any = None
    mode, newlines = "rb", None

    def __init__(self, archive: Any, info: Any, start: int, password: bytes | None) -> None:
        self._file, self._info, self._start, self._password = archive.fp, info, start, password
        self._lock, self.name = archive._lock, info.filename
        self._rewind()
        archive._users += 1
        self._archive = archive

    def _rewind(self) -> None:
        info = self._info
        self._taken = self._made = self._check = self._used = 0
        self._buffer, self._is_done = b"", False
        self._decrypt = _methods.decrypter(self._password) if self._password else bytes
        if self._password:
            expected = info._raw_time >> 8 if info.flag_bits & HAS_DESCRIPTOR else info.CRC >> 24
            if self._raw(12)[11:] != bytes([expected]):
                raise RuntimeError(f"Bad password for file {info.orig_filename!r}")
        _methods.library(info.compress_type)
        # The generator must not keep this file alive.
        owner = proxy(self)
        self._pieces = _methods.decompressed(info.compress_type, lambda size: owner._raw(size), _PIECE)

    def _raw(self, size: int) -> Any:
        if (size := min(size, self._info.compress_size - self._taken)) <= 0:
            return b""
        with self._lock:
            if self._archive and self._archive._writing:
                raise ValueError("Can't read from the ZIP file while there is an open writing handle on it.")
            self._file.seek(self._start + self._taken)
            if not (data := self._file.read(size)):
                raise EOFError(f"The data of {self.name!r} is cut short")
        self._taken += len(data)
        return self._decrypt(data)

    def _ahead(self) -> int:
        """How many bytes are in the buffer, which is filled if it is empty."""
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        while self._used == len(self._buffer) and not self._is_done:
            piece = next(self._pieces, None)
            self._buffer, self._used = (piece or b"")[: self._info.file_size - self._made], 0
            self._made += len(self._buffer)
            self._check = zlib.crc32(self._buffer, self._check)
            self._is_done = piece is None or self._made == self._info.file_size
            if self._is_done and self._check != self._info.CRC:
                raise BadZipFile(f"Bad CRC-32 for file {self.name!r}")
        return len(self._buffer) - self._used

    def peek(self, n: int = 1) -> bytes:
        """Some of what is next, without taking it."""
        return self._ahead() and self._buffer[self._used : self._used + max(n, 512)] or b""

    def read1(self, n: int | None = -1) -> bytes:
        size = self._ahead() if n is None or n < 0 else min(n, self._ahead())
        self._used += size
        return self._buffer[self._used - size : self._used]

    def read(self, n: int | None = -1) -> bytes:
        pieces, left = [], -1 if n is None else n
        while piece := self.read1(left):
            pieces.append(piece)
            left -= len(piece)
        return b"".join(pieces)

    def readline(self, limit: int | None = -1) -> bytes:
        pieces, left = [], -1 if limit is None else limit
        while size := self._ahead():
            end = self._buffer.find(b"\n", self._used) + 1
            size = end - self._used if end else size
            pieces.append(self.read1(size if left < 0 else min(size, left)))
            if not (left := left - len(pieces[-1])) or end:
                break
        return b"".join(pieces)

    def readable(self) -> bool:
        self.tell()
        return True

    seekable = readable

    def tell(self) -> int:
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        return self._made - len(self._buffer) + self._used

    def seek(self, offset: int, whence: int = 0) -> int:
        if whence not in (0, 1, 2):
            raise ValueError("whence must be os.SEEK_SET (0), os.SEEK_CUR (1), or os.SEEK_END (2)")
        target = min(max((0, self.tell(), self._info.file_size)[whence] + offset, 0), self._info.file_size)
        if target < self._made - len(self._buffer):
            self._rewind()
        self._used = min(target - self._made + len(self._buffer), len(self._buffer))
        while self.tell() < target and self.read1(target - self.tell()):
            pass
        return self.tell()

    def close(self) -> None:
        archive, self._archive = self._archive, None
        super().close()
        if archive:
            archive._release(self._file)

    def __repr__(self) -> str:
        if self.closed:
            return "<zipfile.ZipExtFile [closed]>"
        method = (
            f" compress_type={METHOD_NAMES.get(self._info.compress_type)}" if self._info.compress_type else ""
        )
        return f"<zipfile.ZipExtFile name={self.name!r}{method}>"


class MemberWriter(io.BufferedIOBase):
    """Compresses a new member. Its sizes are recorded when it is closed."""

    mode = "wb"
    _archive: Any = None

    def __init__(self, archive: Any, info: Any, is_large: bool) -> None:
        self._compressor, head = _methods.compressor(info.compress_type, info.compress_level)
        self._info, self._is_large, self.name = info, is_large, info.filename
        self._size = self._check = 0
        archive.fp.write(info.FileHeader(is_large) + head)
        self._stored, self._archive, archive._writing = len(head), archive, True

    def writable(self) -> bool:
        return True

    def _store(self, data: Any) -> None:
        self._archive.fp.write(data)
        self._stored += len(data)

    def write(self, data: Any) -> int:
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        data = data if isinstance(data, bytes) else memoryview(data).tobytes()
        self._size, self._check = self._size + len(data), zlib.crc32(data, self._check)
        self._store(self._compressor.compress(data) if self._compressor else data)
        return len(data)

    def close(self) -> None:
        if self.closed or not (archive := self._archive):
            return
        info, file = self._info, archive.fp
        try:
            super().close()
            self._store(self._compressor.flush() if self._compressor else b"")
            info.CRC, info.compress_size, info.file_size = self._check, self._stored, self._size
            if not self._is_large and max(self._size, self._stored) > limit():
                raise RuntimeError("File size too large, try using force_zip64")
            if info.flag_bits & HAS_DESCRIPTOR:
                file.write(
                    struct.pack(
                        "<4sLQQ" if self._is_large else "<4sLLL",
                        b"PK\7\10",
                        self._check,
                        self._stored,
                        self._size,
                    )
                )
            end = file.tell()
            if not info.flag_bits & HAS_DESCRIPTOR:
                file.seek(info.header_offset)
                file.write(info.FileHeader(self._is_large))
                file.seek(end)
            archive._record(info, end)
        finally:
            archive._writing = False
