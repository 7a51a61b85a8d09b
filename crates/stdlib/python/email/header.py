"""Headers in several character sets, for the `compat32` policy."""

import re
from binascii import Error
from itertools import groupby

from . import base64mime, quoprimime
from ._legacy_folding import Layout
from ._text import UNKNOWN_8BIT, from_bytes
from .charset import Charset
from .errors import HeaderParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Header", "decode_header", "make_header"]

MAXLINELEN = 78
USASCII, UTF8 = Charset("us-ascii"), Charset("utf-8")
ecre = re.compile(r"=\?(?P<charset>[^?]*?)\?(?P<encoding>[qQbB])\?(?P<encoded>.*?)\?=")
_SECOND_HEADER = re.compile(r"\n[^ \t]+:")


def _word_bytes(encoding: str, text: str) -> bytes:
    if encoding in "qQ":
        return quoprimime.header_decode(text).encode("raw-unicode-escape")
    try:
        return base64mime.decode(text + "=" * (-len(text) % 4))
    except Error:
        raise HeaderParseError("Base64 decoding error") from None


def decode_header(header: Any) -> list[tuple[Any, str | None]]:
    """The runs of a header, as bytes and a character set. A header with no encoded word stays text."""
    if isinstance(header, Header):
        return [(_run_bytes(text, str(charset)), str(charset)) for text, charset in header._chunks]
    if not ecre.search(header):
        return [(header, None)]
    runs: list[tuple[bytes, str | None]] = []
    for line in header.splitlines():
        fields = ecre.split(line.lstrip())
        for at in range(0, len(fields), 4):
            plain, word = fields[at], fields[at + 1 : at + 4]
            if plain:
                runs.append((plain.encode("raw-unicode-escape"), None))
            if word:
                if (
                    len(runs) > 1
                    and runs[-1][1] is None
                    and runs[-1][0].isspace()
                    and runs[-2][1] is not None
                ):
                    runs.pop()
                runs.append((_word_bytes(word[1], word[2]), word[0].lower()))
    return [
        ((b" " if charset is None else b"").join(data for data, _ in alike), charset)
        for charset, alike in groupby(runs, lambda run: run[1])
    ]


def _run_bytes(text: str, charset: str) -> bytes:
    return text.encode("ascii", "surrogateescape") if charset == UNKNOWN_8BIT else text.encode(charset)


def make_header(
    decoded_seq: Any, maxlinelen: Any = None, header_name: Any = None, continuation_ws: str = " "
) -> Header:
    """A header from what `decode_header` gave."""
    header = Header(None, None, maxlinelen, header_name, continuation_ws)
    for text, charset in decoded_seq:
        header.append(text, charset)
    return header


def _as_charset(charset: Any) -> Charset:
    return charset if isinstance(charset, Charset) else Charset(charset)


def _needs_space(before: Any, after: Any) -> bool:
    """Whether two runs would touch where one is plain, and no blank or bracket parts them."""
    if (before[1] == USASCII) == (after[1] == USASCII):
        return bool(before[1] != USASCII)
    edge = before[0][-1:] if before[1] == USASCII else after[0][:1]
    return not (edge.isspace() or edge in ("(", ")", "\\"))


class Header:
    """A sequence of runs of text, each with its character set."""

    def __init__(
        self,
        s: Any = None,
        charset: Any = None,
        maxlinelen: int | None = None,
        header_name: str | None = None,
        continuation_ws: str = " ",
        errors: str = "strict",
    ) -> None:
        self._charset = USASCII if charset is None else _as_charset(charset)
        self._chunks: list[tuple[str, Charset]] = []
        self._maxlinelen = MAXLINELEN if maxlinelen is None else maxlinelen
        self._name_width = 0 if header_name is None else len(f"{header_name}: ")
        self._indent = continuation_ws
        if s is not None:
            self.append(s, charset, errors)

    def _runs(self) -> list[tuple[str, Charset]]:
        runs = groupby(self._chunks, lambda run: run[1])
        self._chunks = [(" ".join(text for text, _ in alike), charset) for charset, alike in runs]
        return self._chunks

    def __str__(self) -> str:
        pieces, last = [], None
        for run in self._runs():
            text, charset = run
            if last and USASCII in (last[1], charset) and _needs_space(last, run):
                pieces.append(" ")
            if charset == UNKNOWN_8BIT:
                text = text.encode("ascii", "surrogateescape").decode("ascii", "replace")
            pieces.append(text)
            last = run
        return "".join(pieces)

    def __eq__(self, other: object) -> bool:
        return other == str(self)

    def append(self, s: Any, charset: Any = None, errors: str = "strict") -> None:
        """Adds text, or bytes in the character set."""
        charset = self._charset if charset is None else _as_charset(charset)
        if not isinstance(s, str):
            codec = charset.input_codec or "ascii"
            s = from_bytes(s) if codec == UNKNOWN_8BIT else s.decode(codec, errors)
        if charset.output_codec != UNKNOWN_8BIT:
            try:
                s.encode(charset.output_codec or "ascii", errors)
            except UnicodeEncodeError:
                if charset.output_codec not in (None, "us-ascii"):
                    raise
                charset = UTF8
        self._chunks.append((s, charset))

    def encode(self, splitchars: str = ";, \t", maxlinelen: int | None = None, linesep: str = "\n") -> str:
        """The header as it is sent. `splitchars` lists, best first, where a line may be broken."""
        width = self._maxlinelen if maxlinelen is None else maxlinelen
        layout, last = Layout(self._name_width, width or 1_000_000, self._indent, splitchars), None
        for run in self._runs():
            text, charset = run
            if last and _needs_space(last, run):
                layout.separate()
            first, *others = text.splitlines() or [""]
            layout.add("", first, charset)
            for line in others:
                layout.end_line()
                words = line.lstrip()
                if charset.header_encoding is None:
                    layout.add(line[: len(line) - len(words)], words, charset)
                else:
                    layout.add(self._indent, f" {words}", charset)
            if others:
                layout.end_line()
            last = run
        value = layout.finish(linesep)
        if _SECOND_HEADER.search(value):
            raise HeaderParseError(f"header value appears to contain an embedded header: {value!r}")
        return value
