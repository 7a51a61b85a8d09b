"""What `bz2`, `lzma` and `zstd` share: objects that work a piece at a time, and files of several streams."""

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PIECE = 1 << 16


class _Unpicklable:
    _stream: Any

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot pickle {type(self).__name__!r} object")


class Compressor(_Unpicklable):
    """Compresses one stream."""

    def _run(self, data: Any, is_last: bool) -> Any:
        if self._stream.eof:
            raise ValueError("Repeated call to flush()" if is_last else "Compressor has been flushed")
        return self._stream.run(data, -1, is_last)

    def compress(self, data: Any, /) -> Any:
        """Takes in data, and returns whatever output is ready."""
        return self._run(data, False)

    def flush(self) -> Any:
        """Ends the stream, and returns the rest of the output."""
        return self._run(b"", True)


class Decompressor(_Unpicklable):
    """Decompresses one stream."""

    eof = property(lambda self: bool(self._stream and self._stream.eof))
    needs_input = property(lambda self: not self._stream or self._stream.needs_input)
    unused_data = property(lambda self: self._stream.unused_data if self._stream else b"")

    def decompress(self, data: Any, max_length: int = -1) -> Any:
        """Takes in data, and returns up to `max_length` bytes. Input that was not needed is kept."""
        if self.eof:
            raise EOFError("Already at end of stream")
        return self._stream.run(data, max_length, False)


class Streams(io.RawIOBase):
    """The contents of a file's streams, one after another. Whatever else follows them is ignored."""

    def __init__(self, source: Any, make: Any, damage: Any) -> None:
        self._source, self._make, self._damage = source, make, damage
        self._decoder, self._position, self._is_done = make(), 0, False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._source.seekable())

    def _next_stream(self, size: int) -> Any:
        start = self._decoder.unused_data or self._source.read(_PIECE)
        self._decoder, self._is_done = self._make(), not start
        try:
            return self._decoder.decompress(start, size)
        except self._damage:
            self._is_done = True
            return b""

    def take(self, size: int) -> Any:
        """Up to `size` bytes, which are empty at the end."""
        data = b""
        while size and not data and not self._is_done:
            if self._decoder.eof:
                data = self._next_stream(size)
            elif not self._decoder.needs_input:
                data = self._decoder.decompress(b"", size)
            elif piece := self._source.read(_PIECE):
                data = self._decoder.decompress(piece, size)
            else:
                raise EOFError("Compressed file ended before the end-of-stream marker was reached")
        self._position += len(data)
        return data

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.take(sys.maxsize), b""))

    def readinto(self, buffer: Any) -> int:
        with memoryview(buffer) as whole, whole.cast("B") as view:
            data = self.take(len(view))
            view[: len(data)] = data
        return len(data)

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = 0) -> int:
        while whence == io.SEEK_END and self.take(_PIECE):
            pass
        if (target := offset + self._position if whence else offset) < self._position:
            self._source.seek(0)
            self._decoder, self._position, self._is_done = self._make(), 0, False
        while self._position < target and self.take(min(_PIECE, target - self._position)):
            pass
        return self._position


def decompress_all(data: Any, make: Any, damage: Any, cut_short: Any) -> bytes:
    """The contents of the streams in some bytes."""
    try:
        return Streams(io.BytesIO(memoryview(data)), make, damage).readall()
    except EOFError:
        raise cut_short("Compressed data ended before the end-of-stream marker was reached") from None


def _on_reader(name: str) -> Any:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not self.readable():
            raise io.UnsupportedOperation("File not open for reading")
        return getattr(self._reader, name)(*args, *kwargs.values())

    method.__name__ = name
    return method


class CompressedFile(io.BufferedIOBase):
    """A binary file that compresses what is written to it, or decompresses what is read."""

    _fp: Any = None
    _reader: Any = None
    _compressor: Any
    read, read1, readinto, readline = map(_on_reader, ("read", "read1", "readinto", "readline"))
    readinto1, readlines, peek, seek = map(_on_reader, ("readinto1", "readlines", "peek", "seek"))
    closed = property(lambda self: self._fp is None)
    name = property(lambda self: self._file().name)
    mode = property(lambda self: "rb" if self._reader else "wb")

    def _open(self, file: Any, mode: str, compressor: Any, decompressor: Any, damage: Any) -> None:
        if mode not in ("r", "rb", "w", "wb", "x", "xb", "a", "ab"):
            raise ValueError(f"Invalid mode: {mode!r}")
        self._compressor, self._size = None if mode[0] == "r" else compressor(), 0
        first = decompressor() if mode[0] == "r" else None
        self._owns_file = isinstance(file, (str, bytes, os.PathLike))
        if not (self._owns_file or hasattr(file, "read") or hasattr(file, "write")):
            raise TypeError("filename must be a str, bytes, file or PathLike object")
        self._fp = builtins.open(file, f"{mode[0]}b") if self._owns_file else file  # noqa: SIM115
        if first:
            self._reader = io.BufferedReader(Streams(self._fp, decompressor, damage))

    def _file(self) -> Any:
        if self._fp is None:
            raise ValueError("I/O operation on closed file")
        return self._fp

    def fileno(self) -> Any:
        return self._file().fileno()

    def readable(self) -> bool:
        return self._file() is not None and self._reader is not None

    def writable(self) -> bool:
        return not self.readable()

    def seekable(self) -> bool:
        return self.readable() and bool(self._fp.seekable())

    def tell(self) -> Any:
        return self._reader.tell() if self.readable() else self._size

    def write(self, data: Any) -> int:
        if self._compressor is None or not self.writable():
            self._file()
            raise io.UnsupportedOperation("File not open for writing")
        size = memoryview(data).nbytes
        self._fp.write(self._compressor.compress(data))
        self._size += size
        return size

    def _ending(self) -> Any:
        return self._compressor.flush()

    def close(self) -> None:
        if (file := self._fp) is None:
            return
        try:
            self._reader.close() if self._compressor is None else file.write(self._ending())
        finally:
            self._fp = self._compressor = None
            if self._owns_file:
                file.close()


def open_file(make: Any, mode: str, encoding: Any, errors: Any, newline: Any) -> Any:
    """What `make(mode)` opens, as text if the mode has a "t"."""
    if "t" in mode and "b" in mode:
        raise ValueError(f"Invalid mode: {mode!r}")
    for name, value in {"encoding": encoding, "errors": errors, "newline": newline}.items():
        if value is not None and "t" not in mode:
            raise ValueError(f"Argument '{name}' not supported in binary mode")
    file = make(mode.replace("t", ""))
    return io.TextIOWrapper(file, encoding, errors, newline) if "t" in mode else file
