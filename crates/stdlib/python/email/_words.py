"""The encoded words of RFC 2047."""

import re
from binascii import b2a_base64

from . import errors, quoprimime
from ._text import UNKNOWN_8BIT, from_bytes, has_raw_bytes, lenient_base64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ENCODED_WORD = re.compile(r"=\?([^?\s]*)\?([qQbB])\?([^?]*)\?=")
_ESCAPE = re.compile(rb"=([0-9A-Fa-f]{2})")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def check_text(text: str, defects: list[Any]) -> None:
    """Notes control characters and undecoded bytes."""
    if controls := _CONTROL.findall(text):
        defects.append(errors.NonPrintableDefect(controls))
    if has_raw_bytes(text):
        defects.append(errors.UndecodableBytesDefect("Non-ASCII characters found in header token"))


def decode(word: re.Match[str], defects: list[Any]) -> str | None:
    """The text of a match of `ENCODED_WORD`, or None if it is not one after all."""
    charset = word[1].partition("*")[0]
    try:
        data = word[3].encode("ascii", "surrogateescape")
    except UnicodeEncodeError:
        return None
    if word[2] in "qQ":
        data = _ESCAPE.sub(lambda found: bytes([int(found[1], 16)]), data.replace(b"_", b" "))
    else:
        data, faults = lenient_base64(data)
        defects += faults
    try:
        text = data.decode(charset)
    except UnicodeDecodeError:
        defects.append(
            errors.UndecodableBytesDefect(
                f"Encoded word contains bytes not decodable using {charset!r} charset"
            )
        )
        try:
            text = data.decode(charset, "surrogateescape")
        except UnicodeError:
            return None
    except LookupError, ValueError:
        text = from_bytes(data)
        if charset.lower() != UNKNOWN_8BIT:
            defects.append(
                errors.CharsetError(f"Unknown charset {charset!r} in encoded word; decoded as unknown bytes")
            )
    check_text(text, defects)
    return text


def encode(text: str, charset: str) -> str:
    """One encoded word, in Q unless B is clearly shorter."""
    data = text.encode("utf-8", "surrogateescape")
    as_q = quoprimime.header_encode(data, charset)
    as_b = f"=?{charset}?b?{b2a_base64(data, newline=False).decode()}?="
    return as_q if len(as_q) < len(as_b) + 5 else as_b


def split_text(value: str, defects: list[Any]) -> list[str]:
    """Free text as words and runs of blanks, decoded. Blanks between encoded words are dropped."""
    pieces: list[str] = []
    at, follows_word = 0, False
    for word in ENCODED_WORD.finditer(value):
        if (text := decode(word, defects)) is None:
            continue
        before = value[at : word.start()]
        if word.start() and value[word.start() - 1] not in " \t":
            defects.append(errors.InvalidHeaderDefect("missing whitespace before encoded word"))
        if value[word.end() : word.end() + 1] not in " \t":
            defects.append(errors.InvalidHeaderDefect("missing trailing whitespace after encoded-word"))
        check_text(before, defects)
        pieces += "" if follows_word and not before.strip(" \t") else before, text
        at, follows_word = word.end(), True
    check_text(value[at:], defects)
    return re.findall(r"[ \t]+|[^ \t]+", "".join(pieces) + value[at:])
