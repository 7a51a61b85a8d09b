"""What the interpreter calls for an encoding or an error handler that it does not have built in.

It knows a codec by a number, and keeps its place in a stream as the number from `getstate`.
"""

from . import decode as _decode
from . import encode as _encode
from . import lookup
from ._errors import handle  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_in_use: list[tuple[str, Any]] = []


def enlist(name: str) -> int:
    info = lookup(name)
    if not getattr(info, "_is_text_encoding", True):
        advice = "use codecs.encode() or codecs.decode() to handle arbitrary codecs"
        raise LookupError(f"'{name}' is not a text encoding; {advice}")
    if (name, info) not in _in_use:
        _in_use.append((name, info))
    return _in_use.index((name, info))


def _checked(number: int, action: str, value: Any, errors: str, wanted: type) -> Any:
    name = _in_use[number][0]
    result = (_encode if action == "encode" else _decode)(value, name, errors)
    if not isinstance(result, wanted):
        problem = f"'{name}' {action}r returned '{type(result).__name__}' instead of '{wanted.__name__}'"
        raise TypeError(f"{problem}; use codecs.{action}() to {action} to arbitrary types")
    return result


def encode(number: int, text: str, errors: str) -> Any:
    return _checked(number, "encode", text, errors, bytes)


def decode(number: int, data: bytes, errors: str) -> Any:
    return _checked(number, "decode", memoryview(data), errors, str)


def encode_part(place: tuple[int, int | None], text: str, errors: str) -> tuple[bytes, int]:
    encoder = _in_use[place[0]][1].incrementalencoder(errors)
    if place[1] is not None:
        encoder.setstate(place[1])
    data = encoder.encode(text)
    # A state that is not a number cannot be kept, so whatever it holds back goes out now.
    if not isinstance(encoder.getstate(), int):
        return data + encoder.encode("", True), 0
    return data, encoder.getstate()


def decode_part(
    place: tuple[int, int | None], data: bytes, errors: str, is_last: bool
) -> tuple[str, int, int]:
    decoder = _in_use[place[0]][1].incrementaldecoder(errors)
    if place[1] is not None:
        decoder.setstate((b"", place[1]))
    text = decoder.decode(data, is_last)
    left_over, state = decoder.getstate()
    return text, len(left_over), state
