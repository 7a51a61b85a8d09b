"""UTF-7 (RFC 2152): ASCII, with everything else as runs of base64 that start with a plus sign."""

import re
from binascii import a2b_base64, b2a_base64

from ._errors import handle
from ._incremental import BufferedIncrementalDecoder, CodecInfo, IncrementalEncoder
from ._streams import StreamReader, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A lone plus sign, or a run of characters to hide and whether what follows could be taken for more of it.
_TO_HIDE = re.compile(r"\+|([^\t\n\r -\[\]-}][^\t\n\r -*,-\[\]-}]*)(?=([-/0-9A-Za-z]|\Z)?)")
_PIECE = re.compile(rb"([\0-*,-\x7f]+)|\+([+/0-9A-Za-z]*)(-?)|.", re.DOTALL)


def _hide(run: re.Match[str]) -> str:
    if run[1] is None:
        return "+-"
    digits = b2a_base64(run[1].encode("utf-16-be", "surrogatepass")).rstrip(b"=\n").decode()
    return f"+{digits}" if run[2] is None else f"+{digits}-"


def encode(text: str, errors: str | None = None) -> tuple[bytes, int]:
    return _TO_HIDE.sub(_hide, text).encode(), len(text)


def _reveal(digits: bytes) -> tuple[str, str | None]:
    """The text of a run, and what is wrong with its end."""
    units, spare_bits = divmod(6 * len(digits), 16)
    data = a2b_base64(digits + b"A" * (-len(digits) % 4))
    text = data[: 2 * units].decode("utf-16-be", "surrogatepass")
    if spare_bits >= 6:
        return text, "partial character in shift sequence"
    return text, "non-zero padding bits in shift sequence" if any(data[2 * units :]) else None


def decode_part(data: Any, errors: str | None = None, final: bool = False) -> tuple[str, int]:
    data, position = bytes(memoryview(data)), 0
    parts: list[str] = []
    while piece := _PIECE.match(data, position):
        plain, digits, dash = piece.groups()
        start, position = piece.span()
        is_open = digits is not None and not dash and position == len(data)
        if is_open and not final:
            return "".join(parts), start
        if plain:
            text, fault = plain.decode(), None
        elif digits is None:
            text, fault = "", "unexpected special character"
        elif dash and not digits:
            text, fault = "+", None
        else:
            text, fault = _reveal(digits)
            if is_open:
                is_cut = fault or "\ud800" <= text[-1:] < "\udc00"
                fault = "unterminated shift sequence" if is_cut else None
            elif not digits:
                fault = "ill-formed sequence"
            is_broken_off = fault or (not dash and data[position : position + 1] > b"\x7f")
            if is_broken_off and "\ud800" <= text[-1:] < "\udc00":
                text = text[:-1]
            position += bool(fault and not is_open and not dash)
        parts.append(text)
        if fault:
            error = UnicodeDecodeError("utf7", data, start, position, fault)
            (text, position), data = handle(errors or "strict", error), error.object
            parts.append(text)
    return "".join(parts), len(data)


def decode(data: Any, errors: str | None = None) -> tuple[str, int]:
    return decode_part(data, errors, True)


class Encoder(IncrementalEncoder):
    def encode(self, input: str, final: bool = False) -> bytes:
        return encode(input)[0]


class Decoder(BufferedIncrementalDecoder):
    def _buffer_decode(self, input: Any, errors: str, final: bool) -> Any:
        return decode_part(input, errors, final)


_READER = type("StreamReader", (StreamReader,), {"decode": staticmethod(decode_part)})
_WRITER = type("StreamWriter", (StreamWriter,), {"encode": staticmethod(encode)})
INFO = CodecInfo(encode, decode, _READER, _WRITER, Encoder, Decoder, "utf-7")
