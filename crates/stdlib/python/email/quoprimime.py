"""Quoted-printable for headers and bodies. In text, each character stands for the byte of its number."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "body_decode", "body_encode", "body_length", "decode", "decodestring", "header_decode", "header_encode",
    "header_length", "quote", "unquote",
]  # fmt: skip

_ESCAPE = re.compile("=[0-9A-Fa-f]{2}")
_IN_HEADER = [
    "_" if it == " " else it if it in "-!*+/" or (it.isascii() and it.isalnum()) else f"={ord(it):02X}"
    for it in map(chr, range(256))
]
_IN_BODY = {octet: f"={octet:02X}" for octet in (*range(9), *range(10, 32), ord("="), *range(127, 256))}
_IN_LINES = {octet: escape for octet, escape in _IN_BODY.items() if octet not in b"\r\n"}


def header_check(octet: int) -> bool:
    """Whether a byte is changed in a header."""
    return _IN_HEADER[octet] != chr(octet)


def body_check(octet: int) -> bool:
    """Whether a byte is escaped in a body."""
    return octet in _IN_BODY


def header_length(bytearray: Any) -> int:
    """How long some bytes are in a header."""
    return sum(len(_IN_HEADER[octet]) for octet in bytearray)


def body_length(bytearray: Any) -> int:
    """How long some bytes are in a body."""
    return sum(3 if octet in _IN_BODY else 1 for octet in bytearray)


def quote(c: str) -> str:
    """The escape of a character."""
    return f"={ord(c):02X}"


def unquote(s: str) -> str:
    """The character of an escape."""
    return chr(int(s[1:3], 16))


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: unquote(found[0]), text)


def header_encode(header_bytes: bytes, charset: str = "iso-8859-1") -> str:
    """One encoded word."""
    return f"=?{charset}?q?{header_bytes.decode('latin-1').translate(_IN_HEADER)}?=" if header_bytes else ""


def header_decode(s: str) -> str:
    """Decodes the inside of an encoded word."""
    return _unescape(s.replace("_", " "))


def _wrapped(line: str, width: int) -> Any:
    """The pieces of an escaped line. All but the last are to end in a soft break."""
    start = 0
    # A blank at the end would be dropped in transit, so it needs room for its protection.
    ends_blank = line.endswith((" ", "\t"))
    while len(line) - start > width:
        stop = start + width - 1
        if (escape := line.find("=", stop - 2, stop)) >= 0:
            stop = escape
        yield line[start:stop]
        start = stop
    rest = line[start:]
    if not ends_blank:
        yield rest
    elif len(rest) + 2 <= width:
        yield rest[:-1] + quote(rest[-1])
    else:
        yield from (rest, "") if len(rest) < width else (rest[:-1], quote(rest[-1]))


def body_encode(body: str, maxlinelen: int = 76, eol: str = "\n") -> str:
    """Encodes text as lines of at most `maxlinelen` characters."""
    if maxlinelen < 4:
        raise ValueError("maxlinelen must be at least 4")
    lines = re.split(r"\r\n?|\n", body.translate(_IN_LINES))
    return eol.join(f"={eol}".join(_wrapped(line, maxlinelen)) for line in lines)


def decode(encoded: str, eol: str = "\n") -> str:
    """Decodes a body, and ends its lines with `eol`."""
    if not encoded:
        return encoded
    lines = map(str.rstrip, encoded.splitlines())
    text = "".join(_unescape(it[:-1]) if it.endswith("=") else _unescape(it) + eol for it in lines)
    return text if encoded[-1] in "\r\n" else text.removesuffix(eol)


body_decode = decodestring = decode
