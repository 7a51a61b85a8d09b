"""The codecs of Chinese, Japanese and Korean. Each step also takes and gives a state, which starts at 0."""

from ._charsets import CHARSETS
from ._errors import handle
from ._incremental import BufferedIncrementalDecoder, CodecInfo, IncrementalEncoder
from ._streams import StreamReader, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ILLEGAL, _INCOMPLETE = "illegal multibyte sequence", "incomplete multibyte sequence"


class _Plain:
    """An encoding in which a code always means the same."""

    def __init__(self, name: str) -> None:
        self.name, self._charset = name, CHARSETS.get(name, CHARSETS["euc_jp"])

    def _read(self, data: bytes, at: int, state: int) -> tuple[str | None, int, int]:
        """The text at a place or None, its size or 0 if it is cut short, and the next state."""
        match: Any = self._charset.pattern.match(data, at)
        try:
            return self._charset[match[0]], len(match[0]), 0
        except KeyError:
            longer: Any = self._charset.pattern.match(data[at : at + 4] + b"@")
            return None, int(longer.end() <= len(data) - at), 0

    def _write(self, character: str, state: int) -> tuple[bytes | None, int]:
        return self._charset.code_of(character), 0

    def decode(self, input: Any, errors: str, final: bool, state: int) -> tuple[str, int, int]:
        data, parts, at = bytes(memoryview(input)), [], 0
        while at < len(data):
            text, size, state = self._read(data, at, state)
            if not size and not final:
                break
            if text is None:
                end, reason = (at + size, _ILLEGAL) if size else (len(data), _INCOMPLETE)
                text, at = handle(errors, UnicodeDecodeError(self.name, data, at, end, reason))
            else:
                at += size
            parts.append(text)
        return "".join(parts), at, state

    def encode(self, text: str, errors: str, final: bool, state: int) -> tuple[bytes, int]:
        data, at = bytearray(), 0
        while at < len(text):
            code, state = self._write(text[at], state)
            at += 1
            if code is None:
                code, at = handle(errors, UnicodeEncodeError(self.name, text, at - 1, at, _ILLEGAL))
                if isinstance(code, str):
                    code, state = self.encode(code, "strict", False, state)
            data += code
        return (bytes(data) + _SHIFTS[0], 0) if final and state else (bytes(data), state)


_SHIFTS = b"\x1b(B", b"\x1b(J", b"\x1b$B", b"\x1b$@"
_ASCII, _ROMAN, _KANJI = range(3)
_IN_ROMAN = {0x5C: "\xa5", 0x7E: "\u203e"}


class _Shifting(_Plain):
    """ISO-2022-JP, in which escapes choose between ASCII, its Japanese variant and the pairs of EUC-JP."""

    def _read(self, data: bytes, at: int, state: int) -> tuple[str | None, int, int]:
        first = data[at]
        if first == 0x1B and data[at + 1 : at + 2] in b"($":
            if (shift := data[at : at + 3]) in _SHIFTS:
                return "", 3, min(_SHIFTS.index(shift), _KANJI)
            return None, 3 * (len(shift) == 3), state
        if first > 0x7F:
            return None, 1, state
        if state != _KANJI or first < 0x20:
            return (state == _ROMAN and _IN_ROMAN.get(first)) or chr(first), 1, state
        if len(pair := data[at : at + 2]) < 2:
            return None, 0, state
        return super()._read(bytes([first + 0x80, pair[1] ^ 0x80]), 0, 0)[0], 2, state

    def _write(self, character: str, state: int) -> tuple[bytes | None, int]:
        code = self._charset.code_of(character)
        if not code or code[0] in (0x8E, 0x8F):
            return None, state
        wanted = _KANJI if len(code) == 2 else _ASCII if character.isascii() else _ROMAN
        return _SHIFTS[wanted] * (wanted != state) + bytes(it & 0x7F for it in code), wanted


def search(name: str) -> CodecInfo | None:
    if name not in (*CHARSETS, "iso2022_jp"):
        return None
    codec = (_Plain if name in CHARSETS else _Shifting)(name)

    def encode(input: str, errors: str | None = None) -> tuple[bytes, int]:
        return codec.encode(input, errors or "strict", True, 0)[0], len(input)

    def decode(input: Any, errors: str | None = None) -> tuple[str, int]:
        return codec.decode(input, errors or "strict", True, 0)[:2]

    class Stateful:
        state = 0

        def _buffer_decode(self, input: Any, errors: str = "strict", final: bool = False) -> tuple[str, int]:
            text, taken, self.state = codec.decode(input, errors, final, self.state)
            return text, taken

        def reset(self) -> None:
            self.state = 0
            super().reset()  # type: ignore[misc]

    class Encoder(Stateful, IncrementalEncoder):
        def encode(self, input: str, final: bool = False) -> bytes:
            data, self.state = codec.encode(input, self.errors, final, self.state)
            return data

        def getstate(self) -> int:
            return self.state

        def setstate(self, state: int) -> None:
            self.state = state

    class Decoder(Stateful, BufferedIncrementalDecoder):
        def getstate(self) -> tuple[bytes, int]:
            return self.buffer, self.state

        def setstate(self, state: tuple[bytes, int]) -> None:
            self.buffer, self.state = state

    reader = type("StreamReader", (Stateful, StreamReader), {"decode": Stateful._buffer_decode})
    writer = type("StreamWriter", (StreamWriter,), {"encode": staticmethod(encode)})
    return CodecInfo(encode, decode, reader, writer, Encoder, Decoder, name)
