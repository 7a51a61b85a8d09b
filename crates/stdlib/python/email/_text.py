"""Text as the package holds it: bytes that are not yet decoded stand in it as lone surrogates."""

import re
from binascii import Error, a2b_base64

from . import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNKNOWN_8BIT = "unknown-8bit"
LINE_END = re.compile(r"\r\n?|\n")
SPECIAL = re.compile(r'[][()<>@,:;\\".]')
_OUTSIDE_BASE64 = bytes(
    set(range(256)) - set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=")
)


def has_raw_bytes(text: str) -> bool:
    """Whether text holds undecoded bytes."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return True
    return False


def to_bytes(text: str) -> bytes:
    """The bytes that text was parsed from. Text that was never bytes is escaped."""
    try:
        return text.encode("ascii", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("raw-unicode-escape")


def from_bytes(data: Any) -> str:
    """Holds bytes as text."""
    return str(data, "ascii", "surrogateescape")


def readable(text: str) -> str:
    """Reads undecoded bytes as UTF-8, and replaces those that are not."""
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def escape(text: str) -> str:
    """Escapes text to stand between double quotes."""
    return text.replace("\\", "\\\\").replace('"', '\\"')


def quoted(text: Any) -> str:
    """A quoted string."""
    return f'"{escape(str(text))}"'


def phrase(text: str) -> str:
    """A display name, quoted if it has to be."""
    return quoted(text) if SPECIAL.search(text) else text


def lenient_base64(data: bytes) -> tuple[bytes, list[Any]]:
    """Decodes what it can, and tells what was wrong."""
    missing = -len(data) % 4
    try:
        decoded = a2b_base64(data + b"=" * missing, strict_mode=True)
        return decoded, [errors.InvalidBase64PaddingDefect()] if missing else []
    except Error:
        clean = data.translate(None, _OUTSIDE_BASE64)
    for padding in b"", b"==":
        try:
            decoded = a2b_base64(clean + padding)
        except Error:
            continue
        defects: list[Any] = [errors.InvalidBase64CharactersDefect()]
        return decoded, defects + [errors.InvalidBase64PaddingDefect()] * bool(padding)
    return data, [errors.InvalidBase64LengthDefect()]
