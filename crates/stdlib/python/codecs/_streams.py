"""Codecs that wrap a file."""

from ._incremental import Codec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

__name__ = "codecs"


class _Wrapper:
    """Leaves to the stream whatever it does not do itself."""

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        self.stream, self.errors = stream, errors

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "stream"), name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.stream.close()

    def __reduce_ex__(self, protocol: object) -> Any:
        raise TypeError(f"can't serialize {type(self).__name__}")


class _Lines(_Wrapper):
    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration


class StreamWriter(_Wrapper, Codec):
    """Encodes what is written. A subclass defines `encode`."""

    def write(self, object: Any) -> None:
        self.stream.write(self.encode(object, self.errors)[0])

    def writelines(self, list: Iterable[str]) -> None:
        self.write("".join(list))

    def reset(self) -> None:
        """Goes back to the state at the start of a stream."""

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        if offset == whence == 0:
            self.reset()


class StreamReader(_Lines, Codec):
    """Decodes what is read. A subclass defines `decode`."""

    charbuffertype: Any = str

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        super().__init__(stream, errors)
        StreamReader.reset(self)

    def reset(self) -> None:
        """Forgets whatever has been read ahead."""
        self.bytebuffer, self.charbuffer = b"", self.charbuffertype()

    def _fill(self, size: int, stops_at_line: bool = False) -> bool:
        """Decodes some more, and tells whether there was any."""
        more = self.stream.read() if size < 0 else self.stream.read(size)
        self.bytebuffer += more
        try:
            text, taken = self.decode(self.bytebuffer, self.errors)
        except UnicodeDecodeError as error:
            # A fault in a later line waits until that line is wanted.
            text, taken = self.decode(self.bytebuffer[: error.start], self.errors)
            if not stops_at_line or len((self.charbuffer + text + ".").splitlines()) < 2:
                raise
        self.bytebuffer = self.bytebuffer[taken:]
        self.charbuffer += text
        return bool(more)

    def _take(self, count: int) -> Any:
        taken, self.charbuffer = self.charbuffer[:count], self.charbuffer[count:]
        return taken

    def read(self, size: int = -1, chars: int = -1, firstline: bool = False) -> Any:
        """At most `chars` characters, or else `size`, for which the stream is read `size` bytes at a time."""
        size = -1 if size is None else size
        wanted = size if chars < 0 else chars
        while not 0 <= wanted <= len(self.charbuffer) and self._fill(size, firstline):
            pass
        return self._take(len(self.charbuffer) if wanted < 0 else wanted)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        """The next line, or about `size` characters of it."""
        has_more = True
        while True:
            line, *others = self.charbuffer.splitlines(keepends=True) or [self.charbuffer]
            bare = line.splitlines()[0] if line else line
            if others or not has_more or line[len(bare) :] not in ("", "\r", b"", b"\r"):
                self._take(len(line))
                return line if keepends else bare
            has_more = self._fill(size or 72 + len(line), True)
            # A carriage return may be half of a line's ending.
            has_more &= size is None or len(self.charbuffer) < size or self.charbuffer[-1:] in ("\r", b"\r")

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.read().splitlines(keepends)

    def seek(self, offset: int, whence: int = 0) -> None:
        self.stream.seek(offset, whence)
        self.reset()


class StreamReaderWriter(_Lines):
    """A reader and a writer of one stream."""

    encoding = "unknown"

    def __init__(self, stream: Any, Reader: Any, Writer: Any, errors: str = "strict") -> None:
        super().__init__(stream, errors)
        self.reader, self.writer = Reader(stream, errors), Writer(stream, errors)

    def read(self, size: int = -1) -> Any:
        return self.reader.read(size)

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readline(size, keepends)

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.reader.readlines(sizehint, keepends)

    def write(self, data: Any) -> Any:
        return self.writer.write(data)

    def writelines(self, list: Iterable[Any]) -> Any:
        return self.writer.writelines(list)

    def reset(self) -> None:
        self.reader.reset()
        self.writer.reset()

    def close(self) -> None:
        """Closes the stream, after the writer has written whatever it holds back."""
        self.writer.close()

    def __exit__(self, *details: object) -> None:
        self.close()

    def seek(self, offset: int, whence: int = 0) -> None:
        self.reader.seek(offset, whence)
        if offset == whence == 0:
            self.writer.reset()


class StreamRecoder(StreamReaderWriter):
    """Reads and writes bytes in the encoding of `encode` and `decode`, over a stream in another."""

    data_encoding = file_encoding = "unknown"

    def __init__(
        self, stream: Any, encode: Any, decode: Any, Reader: Any, Writer: Any, errors: str = "strict"
    ) -> None:
        super().__init__(stream, Reader, Writer, errors)
        self.encode, self.decode = encode, decode

    def read(self, size: int = -1) -> Any:
        return self.encode(super().read(size), self.errors)[0]

    def readline(self, size: int | None = None, keepends: bool = True) -> Any:
        return self.encode(super().readline(size, keepends), self.errors)[0]

    def readlines(self, sizehint: int | None = None, keepends: bool = True) -> Any:
        return self.read().splitlines(keepends)

    def write(self, data: Any) -> Any:
        return super().write(self.decode(data, self.errors)[0])

    def writelines(self, list: Iterable[Any]) -> Any:
        return self.write(b"".join(list))
