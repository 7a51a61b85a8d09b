"""What a codec consists of, and the bases of those that work a piece at a time."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__name__ = "codecs"


class CodecInfo(tuple):  # type: ignore[type-arg]
    """The parts of a codec."""

    _is_text_encoding = True
    name: str

    def __new__(
        cls,
        encode: Any,
        decode: Any,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: str | None = None,
        *,
        _is_text_encoding: bool | None = None,
    ) -> Self:
        parts = {
            "encode": encode,
            "decode": decode,
            "streamreader": streamreader,
            "streamwriter": streamwriter,
        }
        info = super().__new__(cls, parts.values())
        vars(info).update(
            parts, name=name, incrementalencoder=incrementalencoder, incrementaldecoder=incrementaldecoder
        )
        if _is_text_encoding is not None:
            info._is_text_encoding = _is_text_encoding
        return info

    def __repr__(self) -> str:
        kind = type(self)
        return f"<{kind.__module__}.{kind.__qualname__} object for encoding {self.name} at {id(self):#x}>"

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


class Codec:
    """Converts whole inputs. Each method gives the output, and how much input that took."""

    def encode(self, input: Any, errors: str = "strict") -> Any:
        raise NotImplementedError

    def decode(self, input: Any, errors: str = "strict") -> Any:
        raise NotImplementedError


class _Incremental:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def reset(self) -> None:
        """Goes back to the state at the start of a stream."""

    def setstate(self, state: Any) -> None:
        """Goes back to a state that `getstate` gave."""


class IncrementalEncoder(_Incremental):
    """Encodes a stream, a piece at a time."""

    def encode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> Any:
        """The present state, of which 0 is the commonest."""
        return 0


class IncrementalDecoder(_Incremental):
    """Decodes a stream, a piece at a time."""

    def decode(self, input: Any, final: bool = False) -> Any:
        raise NotImplementedError

    def getstate(self) -> tuple[bytes, int]:
        """The input that is still waiting, and a number for the rest of the state."""
        return b"", 0


class BufferedIncrementalEncoder(IncrementalEncoder):
    """Keeps whatever a subclass's `_buffer_encode` leaves over for the next piece."""

    buffer = ""

    def _buffer_encode(self, input: Any, errors: str, final: bool) -> Any:
        raise NotImplementedError

    def encode(self, input: Any, final: bool = False) -> Any:
        waiting = self.buffer + input
        output, taken = self._buffer_encode(waiting, self.errors, final)
        self.buffer = waiting[taken:]
        return output

    def reset(self) -> None:
        self.buffer = ""

    def getstate(self) -> Any:
        return self.buffer or 0

    def setstate(self, state: Any) -> None:
        self.buffer = state or ""


class BufferedIncrementalDecoder(IncrementalDecoder):
    """Keeps whatever a subclass's `_buffer_decode` leaves over for the next piece."""

    buffer = b""

    def _buffer_decode(self, input: Any, errors: str, final: bool) -> Any:
        raise NotImplementedError

    def decode(self, input: Any, final: bool = False) -> Any:
        waiting = self.buffer + input
        output, taken = self._buffer_decode(waiting, self.errors, final)
        self.buffer = waiting[taken:]
        return output

    def reset(self) -> None:
        self.buffer = b""

    def getstate(self) -> tuple[bytes, int]:
        return self.buffer, 0

    def setstate(self, state: Any) -> None:
        self.buffer = state[0]
