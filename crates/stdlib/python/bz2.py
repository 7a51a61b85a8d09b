"""Data and files compressed with bzip2."""

import _compressed
import _compression

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BZ2Compressor", "BZ2Decompressor", "BZ2File", "compress", "decompress", "open"]


class BZ2Compressor(_compressed.Compressor):
    """Compresses one stream, at a level from 1 to 9."""

    def __init__(self, compresslevel: int = 9, /) -> None:
        self._stream = _compression.bzip2_encoder(compresslevel)


class BZ2Decompressor(_compressed.Decompressor):
    """Decompresses one stream."""

    def __init__(self) -> None:
        self._stream = _compression.bzip2_decoder()


class BZ2File(_compressed.CompressedFile):
    """A binary file in the bzip2 format, at a path or within another file."""

    def __init__(self, filename: Any, mode: str = "r", *, compresslevel: int = 9) -> None:
        if not 1 <= compresslevel <= 9:
            raise ValueError("compresslevel must be between 1 and 9")
        self._open(filename, mode or "r", lambda: BZ2Compressor(compresslevel), BZ2Decompressor, OSError)


def open(
    filename: Any,
    mode: str = "rb",
    compresslevel: int = 9,
    encoding: Any = None,
    errors: Any = None,
    newline: Any = None,
) -> Any:
    """Opens a compressed file, as text if the mode has a "t"."""
    return _compressed.open_file(
        lambda it: BZ2File(filename, it, compresslevel=compresslevel), mode, encoding, errors, newline
    )


def compress(data: Any, compresslevel: int = 9) -> Any:
    """Some bytes as one stream."""
    compressor = BZ2Compressor(compresslevel)
    return compressor.compress(data) + compressor.flush()


def decompress(data: Any) -> bytes:
    """The contents of one or more streams."""
    return _compressed.decompress_all(data, BZ2Decompressor, OSError, ValueError) if len(data) else b""
