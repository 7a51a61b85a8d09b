"""Making a whole codec of two functions."""

from ._incremental import BufferedIncrementalDecoder, BufferedIncrementalEncoder, CodecInfo
from ._streams import StreamReader, StreamWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def nothing(data: Any) -> int:
    return 0


def assemble(name: str, forth: Any, back: Any, ready: Any = (len, len), is_text: bool = True) -> Any:
    """The functions take the input and the handler's name. `ready` say how much of it needs no more."""
    plain: Any = str if is_text or name == "rot-13" else bytes
    coded: Any = str if name == "rot-13" else bytes

    def encode(input: Any, errors: str | None = None) -> tuple[Any, int]:
        return forth(input, errors or "strict"), len(input)

    def decode(input: Any, errors: str | None = None) -> tuple[Any, int]:
        return back(input, errors or "strict"), len(input)

    class IncrementalEncoder(BufferedIncrementalEncoder):
        def __init__(self, errors: str = "strict") -> None:
            self.errors, self.buffer = errors, plain()

        def reset(self) -> None:
            self.buffer = plain()

        def _buffer_encode(self, input: Any, errors: str, final: bool) -> Any:
            part = input if final else input[: ready[0](input)]
            return encode(part, errors) if part else (coded(), 0)

    class IncrementalDecoder(BufferedIncrementalDecoder):
        def __init__(self, errors: str = "strict") -> None:
            self.errors, self.buffer = errors, coded()

        def reset(self) -> None:
            self.buffer = coded()

        def _buffer_decode(self, input: Any, errors: str, final: bool) -> Any:
            part = input if final else input[: ready[1](input)]
            return decode(part, errors) if part else (plain(), 0)

    def read(self: Any, input: Any, errors: str = "strict") -> tuple[Any, int]:
        return decode(input, errors) if input else (plain(), 0)

    reader = type("StreamReader", (StreamReader,), {"decode": read, "charbuffertype": plain})
    writer = type("StreamWriter", (StreamWriter,), {"encode": staticmethod(encode)})
    return CodecInfo(
        encode,
        decode,
        reader,
        writer,
        IncrementalEncoder,
        IncrementalDecoder,
        name,
        _is_text_encoding=is_text,
    )
