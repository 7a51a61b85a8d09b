"""The codecs that need no registering: the interpreter's own encodings, and some that are written here."""

import sys
from _codecs import decode_part, usual_name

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
        source = data.encode() if isinstance(data, str) and "escape" in name else data
        return decode_part(name, source, errors or "strict", final)[:2]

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


def _refuse(*_: object) -> None:
    raise UnicodeError("undefined encoding")


def search(name: str) -> Any:
    if usual := usual_name(name):
        return _built_in(usual)
    from encodings.aliases import aliases

    from . import _mapped, _stateless, _transforms

    match name := aliases.get(name) or aliases.get(name.replace(".", "_"), name):
        case "utf_7":
            from ._utf7 import INFO

            return INFO
        case "punycode" | "idna":
            from ._domains import CODECS

            return CODECS[name]
        case "undefined":
            return _stateless.assemble(name, _refuse, _refuse)
    if name in _transforms.NAMES:
        return _transforms.search(name)
    return _mapped.search(name) or __import__("codecs._east_asian", fromlist=["search"]).search(name)


def order_finder(name: str) -> Callable[..., tuple[str, int, int]]:
    def decode(
        data: Any, errors: Any = None, byteorder: int = 0, final: bool = False, /
    ) -> tuple[str, int, int]:
        """Also gives the byte order: -1 for little, 1 for big, and 0 if there has been no mark."""
        suffix = "-le" if byteorder < 0 else "-be" if byteorder else ""
        text, taken, found = decode_part(name + suffix, data, errors or "strict", final)
        is_known = suffix or bytes(data).startswith("\ufeff".encode(found))
        return text, taken, (-1 if found.endswith("le") else 1) if is_known else 0

    return decode


def readbuffer_encode(data: Any, errors: str | None = None, /) -> tuple[bytes, int]:
    """The bytes of a buffer, or those of a string in UTF-8."""
    return (made := data.encode() if isinstance(data, str) else bytes(memoryview(data))), len(made)


def escape_encode(data: bytes, errors: str | None = None, /) -> tuple[bytes, int]:
    """Bytes as they are written between single quotes."""
    return repr(b'"' + bytes.__bytes__(data))[3:-1].encode(), len(data)


def escape_decode(data: Any, errors: str | None = None, /) -> tuple[bytes, int]:
    """The bytes that the inside of a literal stands for."""
    source = data.encode() if isinstance(data, str) else bytes(data)
    parts = source.split(b"\\\\")
    for letter in b"u", b"U", b"N":
        parts = [part.replace(b"\\" + letter, b"\\\\" + letter) for part in parts]
    text = b"\\\\".join(parts).decode("unicode_escape", errors or "strict")
    return bytes([ord(c) & 255 for c in text.replace("\ufffd", "?")]), len(source)
