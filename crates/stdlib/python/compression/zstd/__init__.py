"""Data and files compressed with Zstandard."""

from collections import namedtuple

import _compressed
import _zstandard
from _zstandard import ZstdError

from ._settings import CompressionParameter, DecompressionParameter, Strategy, ZstdDict, checked, content_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "COMPRESSION_LEVEL_DEFAULT", "CompressionParameter", "DecompressionParameter", "Strategy",
    "ZstdCompressor", "ZstdDecompressor", "ZstdDict", "ZstdError", "ZstdFile", "compress", "decompress",
    "finalize_dict", "get_frame_info", "get_frame_size", "open", "train_dict", "zstd_version",
    "zstd_version_info",
]  # fmt: skip

COMPRESSION_LEVEL_DEFAULT = 3
zstd_version = _zstandard.version
zstd_version_info = tuple(map(int, zstd_version.split(".")))
FrameInfo = namedtuple("FrameInfo", "decompressed_size dictionary_id")


class ZstdCompressor(_compressed.Compressor):
    """Compresses any number of frames."""

    CONTINUE, FLUSH_BLOCK, FLUSH_FRAME = range(3)
    last_mode = property(lambda self: self._mode)

    def __init__(self, level: Any = None, options: Any = None, zstd_dict: Any = None) -> None:
        if level is not None:
            if options is not None:
                raise TypeError("Only one of level or options should be used.")
            if not isinstance(level, int):
                raise TypeError("invalid type for level, expected int")
            low, high = CompressionParameter.compression_level.bounds()
            if not low <= level <= high:
                raise ValueError(f"illegal compression level {level}; the valid range is [{low}, {high}]")
            options = {CompressionParameter.compression_level: level}
        self._stream = _zstandard.Encoder(checked(options, CompressionParameter))
        self._mode, self._pledge = self.FLUSH_FRAME, -1
        content, self._has_prefix = content_of(zstd_dict, False)
        self._stream.use_dictionary(content)

    def compress(self, data: Any, mode: int = CONTINUE) -> Any:
        """Takes in data, and returns what output is ready. `mode` can end a block or the frame."""
        if range(mode).stop not in range(3):
            raise ValueError(
                "mode argument wrong value, it should be one of CONTINUE, FLUSH_BLOCK, FLUSH_FRAME."
            )
        size = memoryview(data).nbytes
        if self._mode == self.FLUSH_FRAME:
            self._stream.begin(size if mode == self.FLUSH_FRAME and self._pledge < 0 else self._pledge)
        # After a failure, the next call starts another frame.
        self._mode, self._pledge = self.FLUSH_FRAME, -1
        output, self._mode = self._stream.run(data, mode), mode
        if mode == self.FLUSH_FRAME and self._has_prefix:
            self._stream.use_dictionary(b"")
        return output

    def flush(self, mode: int = FLUSH_FRAME) -> Any:
        """Ends the frame, or only the block, and returns the rest of the output."""
        if range(mode).stop not in (self.FLUSH_BLOCK, self.FLUSH_FRAME):
            raise ValueError("mode argument wrong value, it should be FLUSH_FRAME or FLUSH_BLOCK.")
        return self.compress(b"", mode)

    def set_pledged_input_size(self, size: int | None, /) -> None:
        """Says how long the next frame's content will be, so that its header can tell."""
        if size is not None and not 0 <= range(size).stop < 1 << 63:
            raise ValueError(f"size argument should be a positive int less than {1 << 63}")
        if self._mode != self.FLUSH_FRAME:
            raise ValueError("set_pledged_input_size() method must be called when last_mode == FLUSH_FRAME")
        self._pledge = -1 if size is None else size


class ZstdDecompressor(_compressed.Decompressor):
    """Decompresses one frame."""

    def __init__(self, zstd_dict: Any = None, options: Any = None) -> None:
        window = checked(options, DecompressionParameter).get(DecompressionParameter.window_log_max, 0)
        self._stream = _zstandard.decoder(content_of(zstd_dict, True)[0], window)


class ZstdFile(_compressed.CompressedFile):
    """A binary file in the Zstandard format, at a path or within another file."""

    FLUSH_BLOCK, FLUSH_FRAME = ZstdCompressor.FLUSH_BLOCK, ZstdCompressor.FLUSH_FRAME
    _is_started = False

    def __init__(
        self, file: Any, /, mode: str = "r", *, level: Any = None, options: Any = None, zstd_dict: Any = None
    ) -> None:
        if mode in ("r", "rb") and level is not None:
            raise TypeError("level is illegal in read mode")
        self._open(
            file,
            mode,
            lambda: ZstdCompressor(level, options, zstd_dict),
            lambda: ZstdDecompressor(zstd_dict, options),
            (),
        )

    def _ending(self) -> Any:
        is_ended = self._is_started and self._compressor.last_mode == self.FLUSH_FRAME
        return b"" if is_ended else self._compressor.flush()

    def flush(self, mode: int = FLUSH_BLOCK) -> None:
        """Writes out what has been given so far, as a whole block or frame."""
        if mode not in (self.FLUSH_BLOCK, self.FLUSH_FRAME):
            raise ValueError(
                "Invalid mode argument, expected either ZstdFile.FLUSH_FRAME or ZstdFile.FLUSH_BLOCK"
            )
        if self.writable() and self._compressor.last_mode not in (mode, self.FLUSH_FRAME):
            self._fp.write(self._compressor.flush(mode))
            self._is_started = True
            getattr(self._fp, "flush", int)()


def open(
    file: Any,
    /,
    mode: str = "rb",
    *,
    level: Any = None,
    options: Any = None,
    zstd_dict: Any = None,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
) -> Any:
    """Opens a compressed file, as text if the mode has a "t"."""
    return _compressed.open_file(
        lambda it: ZstdFile(file, it, level=level, options=options, zstd_dict=zstd_dict),
        mode,
        encoding,
        errors,
        newline,
    )


def compress(data: Any, level: Any = None, options: Any = None, zstd_dict: Any = None) -> Any:
    """Some bytes as one frame."""
    return ZstdCompressor(level, options, zstd_dict).compress(data, ZstdCompressor.FLUSH_FRAME)


def decompress(data: Any, zstd_dict: Any = None, options: Any = None) -> bytes:
    """The contents of one or more frames."""
    return _compressed.decompress_all(data, lambda: ZstdDecompressor(zstd_dict, options), (), ZstdError)


def get_frame_info(frame_buffer: Any) -> FrameInfo:
    """What the header at the start of some bytes says."""
    return FrameInfo(*_zstandard.frame_info(frame_buffer))


def get_frame_size(frame_buffer: Any) -> Any:
    """How many bytes the frame at the start of some bytes takes."""
    return _zstandard.frame_size(frame_buffer)


def train_dict(samples: Any, dict_size: int) -> ZstdDict:
    """A dictionary of at most that size, made from what samples have in common."""
    samples = [bytes(memoryview(it)) for it in samples]
    if range(dict_size).stop <= 0:
        raise ValueError("dict_size argument should be positive number.")
    if not any(samples):
        raise ValueError("samples contained no data; can't train dictionary.")
    return ZstdDict(_zstandard.train(b"".join(samples), [*map(len, samples)], dict_size))


def finalize_dict(zstd_dict: ZstdDict, /, samples: Any, dict_size: int, level: int) -> ZstdDict:
    """Not supported."""
    raise NotImplementedError(
        "finalize_dict() is not supported; use train_dict(), or the content with is_raw=True"
    )
