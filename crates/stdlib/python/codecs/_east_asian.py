"""The codecs of Chinese, Japanese and Korean, made from the steps that each encoding supplies."""

from ._charsets import charset
from ._east_asian_tables import SETS
from ._errors import handle
from ._incremental import BufferedIncrementalDecoder, CodecInfo, IncrementalEncoder
from ._shifting import NAMES, shifting
from ._streams import StreamReader, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ILLEGAL, _INCOMPLETE = "illegal multibyte sequence", "incomplete multibyte sequence"


def _decode(steps: Any, input: Any, errors: str, is_last: bool, state: int) -> tuple[str, int, int]:
    """The text, how many bytes it took, and the next state."""
    data, parts, at = input if type(input) is bytes else bytes(memoryview(input)), [], 0
    while at < len(data):
        if steps.table:
            text, at = steps.table.decode(data, at)
            parts.append(text)
            if at == len(data):
                break
        text, size, state = steps.read(data, at, state)
        if not size and not is_last:
            break
        if text is None:
            end, reason = (at + size, _ILLEGAL) if size else (len(data), _INCOMPLETE)
            text, at = handle(errors, error := UnicodeDecodeError(steps.name, data, at, end, reason))
            data = error.object
        else:
            at += size
        parts.append(text)
    return "".join(parts), at, state


def _encode(steps: Any, text: str, errors: str, is_last: bool, state: int) -> tuple[bytes, int, int]:
    """The bytes, how many characters they took, and the next state."""
    parts, at = [], 0
    while at < len(text):
        if steps.table:
            code, at = steps.table.encode(text, at)
            parts.append(code)
            if at == len(text):
                break
        code, size, state = steps.write(text, at, state, is_last)
        if not size:
            break
        at += size
        if code is None:
            code, at = handle(errors, UnicodeEncodeError(steps.name, text, at - size, at, _ILLEGAL))
            if isinstance(code, str):
                code, _, state = _encode(steps, code, "strict", True, state)
        parts.append(code)
    return b"".join(parts), at, state


class _Encoder(IncrementalEncoder):
    _steps: Any
    # A letter waits in case an accent follows.
    _state, _waiting = 0, ""

    def encode(self, input: str, final: bool = False) -> bytes:
        text = self._waiting + input
        data, taken, state = _encode(self._steps, text, self.errors, final, self._state)
        ending, self._state = self._steps.finish(state) if final else (b"", state)
        self._waiting = text[taken:]
        return data + ending

    def _encode_promptly(self, input: str) -> bytes:
        """For a text file, which never says that a piece is its last."""
        data, _, self._state = _encode(self._steps, input, self.errors, True, self._state)
        return data

    def reset(self) -> None:
        self._state, self._waiting = 0, ""

    def getstate(self) -> int:
        return self._state | ord(self._waiting or "\0") << 8

    def setstate(self, state: int) -> None:
        self._state, self._waiting = state & 0xFF, chr(state >> 8).strip("\0")


class _Reading:
    _steps: Any
    _state = 0

    def _buffer_decode(self, input: Any, errors: str = "strict", final: bool = False) -> tuple[str, int]:
        text, taken, self._state = _decode(self._steps, input, errors, final, self._state)
        return text, taken

    def reset(self) -> None:
        self._state = 0
        super().reset()  # type: ignore[misc]


class _Decoder(_Reading, BufferedIncrementalDecoder):
    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, self._state

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.buffer, self._state = state


class _Reader(_Reading, StreamReader):
    decode = _Reading._buffer_decode


class _Writer(StreamWriter):
    _kind: Any

    def __init__(self, stream: Any, errors: str = "strict") -> None:
        super().__init__(stream, errors)
        self._encoder = self._kind()

    def write(self, object: str, final: bool = False) -> None:
        self._encoder.errors = self.errors
        if data := self._encoder.encode(object, final):
            self.stream.write(data)

    def reset(self) -> None:
        self.write("", True)

    def close(self) -> None:
        """Writes what is waiting, and closes the stream."""
        self.reset()
        self.stream.close()

    def __exit__(self, *details: object) -> None:
        self.close()


def search(name: str) -> CodecInfo | None:
    if name not in (*SETS, *NAMES):
        return None
    steps: Any = charset(name) if name in SETS else shifting(name)

    def encode(input: str, errors: str | None = None) -> tuple[bytes, int]:
        data, taken, state = _encode(steps, str(input), errors or "strict", True, 0)
        return data + steps.finish(state)[0], taken

    def decode(input: Any, errors: str | None = None) -> Any:
        if steps.table and (converted := steps.table.decode(input, 0))[1] == memoryview(input).nbytes:
            return converted
        return _decode(steps, input, errors or "strict", True, 0)[:2]

    kinds = {"StreamReader": _Reader, "StreamWriter": _Writer}
    bases = kinds | {"IncrementalEncoder": _Encoder, "IncrementalDecoder": _Decoder}
    classes: Any = [type(title, (base,), {"_steps": steps}) for title, base in bases.items()]
    classes[1].encode, classes[1]._kind = staticmethod(encode), classes[2]
    return CodecInfo(encode, decode, classes[0], classes[1], classes[2], classes[3], name)
