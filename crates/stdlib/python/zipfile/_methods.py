"""The methods of compression, behind one interface, and the traditional encryption."""

import zlib
from importlib import import_module

from ._info import METHOD_NAMES, ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZIP_ZSTANDARD, BadZipFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MODULES = {
    ZIP_STORED: "zlib",
    ZIP_DEFLATED: "zlib",
    ZIP_BZIP2: "bz2",
    ZIP_LZMA: "lzma",
    ZIP_ZSTANDARD: "compression.zstd",
}
# The version of the encoder, the size of the properties, and those: lc 3, lp 0, pb 2 and a window of 8 MB.
_LZMA_HEAD = b"\x09\x04\x05\x00\x5d\x00\x00\x80\x00"


def library(method: int) -> Any:
    """The module for a method."""
    if method not in _MODULES:
        name = f" ({METHOD_NAMES[method]})" if method in METHOD_NAMES else ""
        raise NotImplementedError(f"That compression method is not supported: {method}{name}")
    try:
        return import_module(_MODULES[method])
    except ImportError:
        raise RuntimeError(f"Compression requires the (missing) {_MODULES[method]} module") from None


def _lzma_options(head: bytes) -> dict[str, Any]:
    lzma, shape = library(ZIP_LZMA), head[4]
    options = {"id": lzma.FILTER_LZMA1, "lc": shape % 9, "lp": shape // 9 % 5, "pb": shape // 45}
    return {
        "format": lzma.FORMAT_RAW,
        "filters": [options | {"dict_size": int.from_bytes(head[5:9], "little")}],
    }


def compressor(method: int, level: int | None) -> tuple[Any, bytes]:
    """An object with `compress` and `flush`, or None, and what goes before its output."""
    module, levels = library(method), [] if level is None else [level]
    match _MODULES[method]:
        case "bz2":
            return module.BZ2Compressor(*levels), b""
        case "lzma":
            return module.LZMACompressor(**_lzma_options(_LZMA_HEAD)), _LZMA_HEAD
        case "compression.zstd":
            return module.ZstdCompressor(*levels), b""
    return zlib.compressobj(-1 if level is None else level, zlib.DEFLATED, -15) if method else None, b""


def decompressed(method: int, read: Any, size: int) -> Any:
    """Yields pieces of at most `size` bytes, from what `read(count)` gives."""
    module = library(method)
    if method == ZIP_STORED:
        yield from iter(lambda: read(size), b"")
        return
    try:
        if method == ZIP_DEFLATED:
            inflater, piece = zlib.decompressobj(-15), b""
            while not inflater.eof and ((data := inflater.unconsumed_tail or read(size)) or piece):
                yield (piece := inflater.decompress(data, size))
            return
        if method == ZIP_LZMA:
            stream = module.LZMADecompressor(**_lzma_options(read(9).ljust(9, b"\0")))
        else:
            stream = module.BZ2Decompressor() if method == ZIP_BZIP2 else module.ZstdDecompressor()
        while not stream.eof and (
            (data := read(size) if stream.needs_input else b"") or not stream.needs_input
        ):
            yield stream.decompress(data, size)
    except zlib.error as error:
        raise BadZipFile(f"Bad compressed data: {error}") from error


def decrypter(password: bytes) -> Any:
    """A function that decrypts the next bytes."""
    table = [zlib.crc32(bytes([byte]), 0xFFFF_FFFF) ^ 0xFFFF_FFFF for byte in range(256)]
    keys = [0x12345678, 0x23456789, 0x34567890]

    def run(data: bytes, is_secret: bool = True) -> bytes:
        (first, second, third), plain = keys, bytearray()
        for given in data:
            byte = given ^ ((third | 2) * ((third | 2) ^ 1) >> 8) & 255 if is_secret else given
            first = first >> 8 ^ table[(first ^ byte) & 255]
            second = ((second + (first & 255)) * 134775813 + 1) & 0xFFFF_FFFF
            third = third >> 8 ^ table[(third ^ second >> 24) & 255]
            plain.append(byte)
        keys[:] = first, second, third
        return bytes(plain)

    run(password, False)
    return run
