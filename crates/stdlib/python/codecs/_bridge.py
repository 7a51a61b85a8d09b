"""What the interpreter calls for an encoding or an error handler that it does not have built in.

It knows a codec by a number, and keeps its place in a stream as the number from `getstate`.
"""

from . import _convert, _found, lookup
from ._errors import handle  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_in_use: list[tuple[str, Any]] = []
_numbers: dict[str, int] = {}


def enlist(name: str) -> int:
    if (number := _numbers.get(name)) is not None and _in_use[number][1] is _found.get(name):
        return number
    info = lookup(name)
    if not getattr(info, "_is_text_encoding", True):
        advice = "use codecs.encode() or codecs.decode() to handle arbitrary codecs"
        raise LookupError(f"'{name}' is not a text encoding; {advice}")
    if (name, info) not in _in_use:
        _in_use.append((name, info))
    number = _numbers[name] = _in_use.index((name, info))
    return number


def _misfit(name: str, action: str, result: object, wanted: str) -> TypeError:
    problem = f"'{name}' {action}r returned '{type(result).__name__}' instead of '{wanted}'"
    return TypeError(f"{problem}; use codecs.{action}() to {action} to arbitrary types")


def encode(number: int, text: str, errors: str) -> Any:
    name, info = _in_use[number]
    if not isinstance(data := _convert(info[0], text, errors, "encoding", name), bytes):
        raise _misfit(name, "encode", data, "bytes")
    return data


def decode(number: int, data: bytes, errors: str) -> Any:
    name, info = _in_use[number]
    if not isinstance(text := _convert(info[1], memoryview(data), errors, "decoding", name), str):
        raise _misfit(name, "decode", text, "str")
    return text


def encode_part(place: tuple[int, int | None], text: str, errors: str) -> tuple[bytes, int]:
    encoder = _in_use[place[0]][1].incrementalencoder(errors)
    if place[1] is not None:
        encoder.setstate(place[1])
    data = getattr(encoder, "_encode_promptly", encoder.encode)(text)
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
