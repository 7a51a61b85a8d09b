"""The codecs from bytes to bytes, and ROT13."""

import binascii

from ._incremental import IncrementalDecoder, IncrementalEncoder
from ._stateless import assemble, nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NAMES = "rot_13", "hex_codec", "quopri_codec", "base64_codec", "uu_codec", "zlib_codec", "bz2_codec"


def _rotate(text: str) -> str:
    table = {start + index: start + (index + 13) % 26 for start in b"Aa" for index in range(26)}
    return str.translate(text, table)


def _to_uu(data: Any) -> bytes:
    lines = (binascii.b2a_uu(data[at : at + 45]) for at in range(0, len(data), 45))
    return b"".join([b"begin 666 <data>\n", *lines, b" \nend\n"])


def _from_uu(data: Any) -> bytes:
    lines = iter(bytes(data).splitlines())
    parts: list[bytes] = []
    if not any(line.startswith(b"begin") for line in lines):
        raise ValueError('Missing "begin" line in input data')
    for line in lines:
        if line == b"end":
            return b"".join(parts)
        # Some encoders write more characters than the line's count calls for.
        parts.append(binascii.a2b_uu(line[: ((line[0] - 32) % 64 * 4 + 5) // 3]) if line else b"")
    raise ValueError("Truncated input data")


def _whole_lines(data: bytes) -> int:
    return data.rfind(b"\n") + 1


def _simple(name: str, forth: Any, back: Any, ready: Any) -> Any:
    return assemble(name, lambda data, _: forth(data), lambda data, _: back(data), ready, is_text=False)


def _compressing(name: str, compressor: str, decompressor: str) -> Any:
    module = __import__(name)

    class Encoder(IncrementalEncoder):
        _stream: Any = None

        def encode(self, input: Any, final: bool = False) -> Any:
            self._stream = self._stream or getattr(module, compressor)()
            return self._stream.compress(input) + (self._stream.flush() if final else b"")

        def reset(self) -> None:
            self._stream = None

    class Decoder(IncrementalDecoder):
        _stream: Any = None

        def decode(self, input: Any, final: bool = False) -> Any:
            self._stream = self._stream or getattr(module, decompressor)()
            return b"" if self._stream.eof else self._stream.decompress(input)

        def reset(self) -> None:
            self._stream = None

    info = _simple(name, module.compress, module.decompress, (nothing, nothing))
    info.incrementalencoder, info.incrementaldecoder = Encoder, Decoder
    return info


def search(name: str) -> Any:
    match name:
        case "rot_13":
            return _simple("rot-13", _rotate, _rotate, (len, len))
        case "hex_codec":
            return _simple("hex", binascii.hexlify, binascii.unhexlify, (len, lambda data: len(data) & ~1))
        case "quopri_codec":
            return _simple(
                "quopri", lambda data: binascii.b2a_qp(data, True), binascii.a2b_qp, (len, _whole_lines)
            )
        case "base64_codec":
            import base64

            return _simple("base64", base64.encodebytes, base64.decodebytes, (len, _whole_lines))
        case "uu_codec":
            return _simple("uu", _to_uu, _from_uu, (nothing, nothing))
        case "zlib_codec":
            return _compressing("zlib", "compressobj", "decompressobj")
    return _compressing("bz2", "BZ2Compressor", "BZ2Decompressor")
