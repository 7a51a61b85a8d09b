"""The codecs that need no registering: the interpreter's own encodings, and some that are written here."""

import sys
from _codecs import decode_part, usual_name

from ._errors import handle
from ._incremental import BufferedIncrementalDecoder, CodecInfo, IncrementalEncoder
from ._streams import StreamReader, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_NATIVE, _OTHER = ("le", "be") if sys.byteorder == "little" else ("be", "le")
# What an encoding with a byte order mark goes on as, by the number of its state.
_AFTER_MARK = {name: [f"{name}-{_NATIVE}", f"{name}-{_OTHER}"] for name in ("utf-16", "utf-32")}
_AFTER_MARK["utf-8-sig"] = ["utf-8"]


def partial_decoder(name: str) -> Callable[..., tuple[str, int]]:
    def decode(data: Any, errors: str | None = None, final: bool = "escape" in name, /) -> tuple[str, int]:
        return decode_part(name, data.encode() if isinstance(data, str) else data, errors or "strict", final)[
            :2
        ]

    return decode


def _built_in(name: str) -> CodecInfo:
    states = [*_AFTER_MARK.get(name, ()), name]

    class Stateful:
        encoding = name

        def _encode(self, input: str, errors: str = "strict") -> tuple[bytes, int]:
            data, self.encoding = str.encode(input, self.encoding, errors), states[0]
            return data, len(input)

        def _buffer_decode(self, input: Any, errors: str = "strict", final: bool = False) -> tuple[str, int]:
            text, taken, self.encoding = decode_part(self.encoding, input, errors, final, True)
            return text, taken

        def reset(self) -> None:
            self.encoding = name
            super().reset()  # type: ignore[misc]

    class Encoder(Stateful, IncrementalEncoder):
        def encode(self, input: str, final: bool = False) -> bytes:
            return self._encode(input, self.errors)[0]

        def getstate(self) -> int:
            return states.index(self.encoding)

        def setstate(self, state: int) -> None:
            self.encoding = name if state else states[0]

    class Decoder(Stateful, BufferedIncrementalDecoder):
        def getstate(self) -> tuple[bytes, int]:
            return self.buffer, states.index(self.encoding)

        def setstate(self, state: tuple[bytes, int]) -> None:
            self.buffer, self.encoding = state[0], states[min(state[1], len(states) - 1)]

    def encode(input: str, errors: str | None = None) -> tuple[bytes, int]:
        if not isinstance(input, str):
            raise TypeError(
                f"{name.replace('-', '_')}_encode() argument 1 must be str, not {type(input).__name__}"
            )
        return str.encode(input, name, errors or "strict"), len(input)

    def decode(input: Any, errors: str | None = None) -> tuple[str, int]:
        data = input.encode() if isinstance(input, str) and "escape" in name else input
        return decode_part(name, data, errors or "strict", True)[:2]

    reader = type("StreamReader", (Stateful, StreamReader), {"decode": Stateful._buffer_decode})
    writer = type("StreamWriter", (Stateful, StreamWriter), {"encode": Stateful._encode})
    return CodecInfo(encode, decode, reader, writer, Encoder, Decoder, name)


def _from_functions(name: str, forth: Any, back: Any, source: type, is_text: bool = False) -> CodecInfo:
    """A codec that converts only whole inputs, so that its incremental forms wait for the last piece."""

    def encode(input: Any, errors: str = "strict") -> tuple[Any, int]:
        return forth(input), len(input)

    def decode(input: Any, errors: str = "strict") -> tuple[Any, int]:
        return back(input), len(input)

    class Encoder(IncrementalEncoder):
        def __init__(self, errors: str = "strict") -> None:
            self.errors, self._waiting = errors, source()

        def encode(self, input: Any, final: bool = False) -> Any:
            self._waiting += input
            if not final and name in ("zlib", "idna", "punycode"):
                return b""
            whole, self._waiting = self._waiting, source()
            return forth(whole)

        def getstate(self) -> Any:
            return self._waiting or 0

    class Decoder(BufferedIncrementalDecoder):
        def decode(self, input: Any, final: bool = False) -> Any:
            return back(input) if name == "rot-13" else super().decode(input, final)

        def _buffer_decode(self, input: Any, errors: str, final: bool) -> Any:
            return decode(input) if final else (source(), 0)

    reader = type("StreamReader", (StreamReader,), {"decode": staticmethod(decode), "charbuffertype": source})
    writer = type("StreamWriter", (StreamWriter,), {"encode": staticmethod(encode)})
    return CodecInfo(encode, decode, reader, writer, Encoder, Decoder, name, _is_text_encoding=is_text)


def _rotate(text: str) -> str:
    table = {start + index: start + (index + 13) % 26 for start in b"Aa" for index in range(26)}
    return str.translate(text, table)


def search(name: str) -> CodecInfo | None:
    if usual := usual_name(name):
        return _built_in(usual)
    match name.removesuffix("_codec"):
        case "rot13" | "rot_13":
            return _from_functions("rot-13", _rotate, _rotate, str)
        case "hex":
            import binascii

            return _from_functions("hex", binascii.hexlify, binascii.unhexlify, bytes)
        case "quopri" | "quotedprintable" | "quoted_printable":
            import binascii

            return _from_functions("quopri", lambda data: binascii.b2a_qp(data, True), binascii.a2b_qp, bytes)
        case "base64" | "base_64":
            import base64

            return _from_functions("base64", base64.encodebytes, base64.decodebytes, bytes)
        case "zlib" | "zip":
            import zlib

            return _from_functions("zlib", zlib.compress, zlib.decompress, bytes)
        case "utf_7" | "utf7" | "u7" | "unicode_1_1_utf_7":
            from ._utf7 import INFO

            return INFO
        case "punycode" | "idna":
            from ._domains import CONVERSIONS

            return _from_functions(name, *CONVERSIONS[name], str, is_text=True)
    from encodings.aliases import aliases

    from . import _east_asian

    return _east_asian.search(aliases.get(name, name))


def charmap_build(map: str, /) -> dict[int, int]:
    """The table for encoding that matches one for decoding."""
    return {ord(character): byte for byte, character in enumerate(map) if character != "\ufffe"}


def _mapped(mapping: Any, key: int) -> Any:
    try:
        found = mapping[key]
    except LookupError:
        return None
    return None if found in ("\ufffe", 0xFFFE) else found


def charmap_decode(data: Any, errors: str | None = None, mapping: Any = None, /) -> tuple[str, int]:
    """Decodes each byte as what `mapping` has for it."""
    data, parts, position = bytes(memoryview(data)), [], 0
    while position < len(data):
        found, position = (
            data[position] if mapping is None else _mapped(mapping, data[position]),
            position + 1,
        )
        if found is None:
            error = UnicodeDecodeError(
                "charmap", data, position - 1, position, "character maps to <undefined>"
            )
            (found, position), data = handle(errors or "strict", error), error.object
        parts.append(chr(found) if isinstance(found, int) else found)
    return "".join(parts), len(data)


def charmap_encode(text: str, errors: str | None = None, mapping: Any = None, /) -> tuple[bytes, int]:
    """Encodes each character as what `mapping` has for its code point."""
    if mapping is None:
        return text.encode("latin-1", errors or "strict"), len(text)
    data, position = bytearray(), 0
    while position < len(text):
        found, position = _mapped(mapping, ord(text[position])), position + 1
        if found is None:
            start = position - 1
            while position < len(text) and _mapped(mapping, ord(text[position])) is None:
                position += 1
            error = UnicodeEncodeError("charmap", text, start, position, "character maps to <undefined>")
            found, position = handle(errors or "strict", error)
        data.extend(
            charmap_encode(found, None, mapping)[0]
            if isinstance(found, str)
            else [found]
            if isinstance(found, int)
            else found
        )
    return bytes(data), len(text)


def escape_encode(data: bytes, errors: str | None = None, /) -> tuple[bytes, int]:
    """Bytes as they are written between single quotes."""
    return repr(b'"' + data)[3:-1].encode(), len(data)


def escape_decode(data: Any, errors: str | None = None, /) -> tuple[bytes, int]:
    """The bytes that the inside of a literal stands for."""
    source = data.encode() if isinstance(data, str) else bytes(data)
    parts = source.split(b"\\\\")
    for letter in b"u", b"U", b"N":
        parts = [part.replace(b"\\" + letter, b"\\\\" + letter) for part in parts]
    return bytes(
        [ord(c) & 255 for c in b"\\\\".join(parts).decode("unicode_escape", errors or "strict")]
    ), len(source)
