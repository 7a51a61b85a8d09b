"""What is known about each character set: its codec, and how headers and bodies in it are encoded."""

from . import base64mime, quoprimime
from ._text import UNKNOWN_8BIT, from_bytes
from .encoders import encode_7or8bit
from .errors import CharsetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Charset", "add_alias", "add_charset", "add_codec"]

QP, BASE64, SHORTEST = 1, 2, 3
DEFAULT_CHARSET, UNKNOWN8BIT = "us-ascii", UNKNOWN_8BIT

_LATIN = [f"iso-8859-{part}" for part in (1, 2, 3, 4, 9, 10, 13, 14, 15, 16)]
CHARSETS: dict[str, Any] = {
    **dict.fromkeys([*_LATIN, "windows-1252", "viscii"], (QP, QP, None)),
    **dict.fromkeys(["big5", "gb2312", "koi8-r"], (BASE64, BASE64, None)),
    **dict.fromkeys(["euc-jp", "shift_jis"], (BASE64, None, "iso-2022-jp")),
    "iso-2022-jp": (BASE64, None, None),
    "us-ascii": (None, None, None),
    "utf-8": (SHORTEST, BASE64, "utf-8"),
}
ALIASES = {f"latin{dash}{number}": name for number, name in enumerate(_LATIN, 1) for dash in "_-"}
ALIASES |= {"ascii": "us-ascii", "cp949": "ks_c_5601-1987", "euc_jp": "euc-jp", "euc_kr": "euc-kr"}
CODEC_MAP: dict[str, str | None] = {"us-ascii": None}


def add_charset(
    charset: str, header_enc: Any = None, body_enc: Any = None, output_charset: Any = None
) -> None:
    """Says how a character set is encoded, and which one it is converted to for output."""
    if body_enc == SHORTEST:
        raise ValueError("SHORTEST not allowed for body_enc")
    CHARSETS[charset] = header_enc, body_enc, output_charset


def add_alias(alias: str, canonical: str) -> None:
    """Gives a character set another name."""
    ALIASES[alias] = canonical


def add_codec(charset: str, codecname: str) -> None:
    """Names the codec of a character set."""
    CODEC_MAP[charset] = codecname


class Charset:
    """A character set, as email uses it."""

    def __init__(self, input_charset: Any = DEFAULT_CHARSET) -> None:
        if not input_charset.isascii():
            raise CharsetError(input_charset)
        name = (input_charset if isinstance(input_charset, str) else input_charset.decode()).lower()
        self.input_charset = name = ALIASES.get(name, name)
        self.header_encoding, self.body_encoding, output = CHARSETS.get(name, (SHORTEST, BASE64, None))
        self.output_charset = output = ALIASES.get(output, output) if output else name
        self.input_codec, self.output_codec = CODEC_MAP.get(name, name), CODEC_MAP.get(output, output)

    def __repr__(self) -> str:
        return self.input_charset.lower()

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other).lower()

    def get_body_encoding(self) -> Any:
        """The name of the transfer encoding, or a function that finds it for a message."""
        return {QP: "quoted-printable", BASE64: "base64"}.get(self.body_encoding, encode_7or8bit)

    def get_output_charset(self) -> str:
        """The character set that is written."""
        return self.output_charset or self.input_charset

    def _header_bytes(self, text: str) -> bytes:
        if self.output_codec == UNKNOWN_8BIT:
            return text.encode("ascii", "surrogateescape")
        return text.encode(self.output_codec or "ascii")

    def _header_coder(self, data: bytes) -> Any:
        if self.header_encoding == SHORTEST:
            return min(quoprimime, base64mime, key=lambda coder: coder.header_length(data))
        return {QP: quoprimime, BASE64: base64mime}.get(self.header_encoding)

    def header_encode(self, string: str) -> Any:
        """Text as one encoded word."""
        coder = self._header_coder(data := self._header_bytes(string))
        return coder.header_encode(data, self.output_codec or "us-ascii") if coder else string

    def header_encode_lines(self, string: str, maxlengths: Any) -> list[Any]:
        """Text as encoded words of at most the given lengths. The first is None if nothing fits there."""
        coder, codec = self._header_coder(self._header_bytes(string)), self.output_codec or "us-ascii"
        overhead = len(f"=?{self.get_output_charset()}?q??=")
        words: list[Any] = []
        start, room = 0, next(maxlengths) - overhead
        for end in range(len(string)):
            if coder.header_length(self._header_bytes(string[start : end + 1])) > room:
                words.append(coder.header_encode(self._header_bytes(string[start:end]), codec) or None)
                start, room = end, next(maxlengths) - overhead
        return [*words, coder.header_encode(self._header_bytes(string[start:]), codec)]

    def body_encode(self, string: Any) -> Any:
        """Text or bytes in the body's transfer encoding."""
        if not string:
            return string
        data = string.encode(self.output_charset) if isinstance(string, str) else string
        if self.body_encoding == BASE64:
            return base64mime.body_encode(data)
        if self.body_encoding == QP:
            return quoprimime.body_encode(data.decode("latin-1"))
        return from_bytes(data) if isinstance(string, str) else string
