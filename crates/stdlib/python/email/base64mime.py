"""Base64 for headers and bodies."""

from binascii import a2b_base64, b2a_base64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["body_decode", "body_encode", "decode", "decodestring", "header_encode", "header_length"]


def header_length(bytearray: Any) -> int:
    """How long some bytes are once encoded."""
    return (len(bytearray) + 2) // 3 * 4


def header_encode(header_bytes: Any, charset: str = "iso-8859-1") -> str:
    """One encoded word."""
    data = header_bytes.encode(charset) if isinstance(header_bytes, str) else header_bytes
    return f"=?{charset}?b?{b2a_base64(data, newline=False).decode()}?=" if data else ""


def body_encode(s: bytes, maxlinelen: int = 76, eol: str = "\n") -> str:
    """Encodes bytes as lines."""
    step = maxlinelen * 3 // 4
    return "".join(
        b2a_base64(s[at : at + step], newline=False).decode() + eol for at in range(0, len(s), step)
    )


def decode(string: Any) -> bytes:
    """Decodes text or bytes."""
    return a2b_base64(string.encode("raw-unicode-escape") if isinstance(string, str) else string or b"")


body_decode = decodestring = decode
