"""Compression, and archives on streams that cannot seek."""

import builtins
import os
import re
from importlib import import_module

from ._constants import BLOCKSIZE, CompressionError, ReadError, StreamError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each method's module, class of file, noun, and first bytes.
METHODS = {
    "gz": ("gzip", "GzipFile", "a gzip", rb"\x1f\x8b\x08"),
    "bz2": ("bz2", "BZ2File", "a bzip2", rb"BZh.1AY&SY"),
    "xz": ("lzma", "LZMAFile", "an lzma", rb"\x5d\x00\x00\x80|\xfd7zXZ"),
    "zst": ("compression.zstd", "ZstdFile", "a zstd", rb"\x28\xb5\x2f\xfd"),
}


def compressed(method: str, name: Any, mode: str, file: Any, options: dict[str, Any]) -> Any:
    """A file that compresses into another, or into the one at a path, or reads from it."""
    if method not in METHODS:
        raise CompressionError(f"unknown compression type {method!r}")
    module, kind = METHODS[method][:2]
    try:
        make = getattr(import_module(module), kind)
    except ImportError:
        raise CompressionError(f"{module} module is not available") from None
    if method == "gz":
        return make(name, f"{mode}b", fileobj=file, **options)
    return make(name if file is None else file, mode, **options)


def is_damage(error: Exception) -> bool:
    """Whether a decompressor has refused its data, as opposed to the system refusing to read."""
    if isinstance(error, OSError):
        return error.errno is None
    return isinstance(error, EOFError) or type(error).__module__.lstrip("_") in (
        "zlib",
        "lzma",
        "compression.zstd",
    )


class _Records:
    """Reads or writes a stream in pieces of one size."""

    def __init__(self, file: Any, size: int) -> None:
        self.file, self.size, self.held = file, size, bytearray()

    def peek(self, size: int) -> bytes:
        while len(self.held) < size and (piece := self.file.read(self.size)):
            self.held += piece
        return bytes(self.held[:size])

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        del self.held[:size]
        return data

    def write(self, data: Any) -> int:
        self.held += data
        whole = len(self.held) - len(self.held) % self.size
        for at in range(0, whole, self.size):
            self.file.write(bytes(self.held[at : at + self.size]))
        del self.held[:whole]
        return len(data)

    def flush(self) -> None:
        if self.held:
            self.file.write(bytes(self.held))
            self.held.clear()


class Stream:
    """A file that only goes forward."""

    closed = True

    def __init__(
        self, name: Any, mode: str, method: str, file: Any, size: int, options: dict[str, Any]
    ) -> None:
        self.name, self.mode, self._position = os.fspath(name or ""), mode, 0
        self._own = builtins.open(name, f"{mode}b") if file is None else None  # noqa: SIM115
        self._records = _Records(self._own or file, size)
        try:
            if method == "*":
                start = self._records.peek(BLOCKSIZE)
                method = next(
                    (key for key, it in METHODS.items() if re.match(it[3], start, re.DOTALL)), "tar"
                )
            self._file: Any = (
                self._records
                if method == "tar"
                else compressed(method, self.name, mode, self._records, options)
            )
        except BaseException:
            if self._own:
                self._own.close()
            raise
        self.closed = False

    def __del__(self) -> None:
        self.close()

    def seekable(self) -> bool:
        """False."""
        return False

    def tell(self) -> int:
        """How much has been read or written."""
        return self._position

    def seek(self, position: int = 0) -> int:
        """Skips ahead."""
        if position < self._position:
            raise StreamError("seeking backwards is not allowed")
        while self._position < position and self.read(min(position - self._position, 1 << 16)):
            pass
        return self._position

    def read(self, size: int) -> Any:
        """The next bytes."""
        try:
            data = self._file.read(size)
        except Exception as error:
            if is_damage(error):
                raise ReadError(f"invalid compressed data: {error}") from error
            raise
        self._position += len(data)
        return data

    def write(self, data: bytes) -> None:
        """Adds bytes."""
        self._file.write(data)
        self._position += len(data)

    def close(self) -> None:
        """Writes what is held back."""
        if self.closed:
            return
        self.closed = True
        try:
            if self._file is not self._records:
                self._file.close()
            if self.mode == "w":
                self._records.flush()
        finally:
            if self._own:
                self._own.close()
