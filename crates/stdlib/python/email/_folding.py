"""Laying a parsed header out in lines, with encoded words where its text needs them.

A header is a nested list of tokens. A list stays on one line if it can. A token of the kind `TEXT` may
be encoded just to make it fit, and any other only if it cannot be sent as it is.
"""

import re
import sys
from bisect import bisect_right

from . import _words
from ._parameters import write_parameter
from ._text import UNKNOWN_8BIT, escape, has_raw_bytes
from ._tokens import BLANK, COMMENT, QUOTED, Token
from .errors import HeaderParseError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TEXT = "text"
_RUNS = re.compile(r"[ \t]+|[^ \t]+")
# A line break would end the header, and what looks like an encoded word would be decoded.
_UNSAFE = re.compile(r"[\r\n]|=\?[^?\s]*\?[qQbB]\?")


def text_tokens(pieces: Any, kind: str = TEXT) -> list[Token]:
    """Words and runs of blanks as tokens."""
    return [Token(BLANK if it[0] in " \t" else kind, it) for it in pieces]


def flat_text(node: Any) -> str:
    """The text of a token or a list."""
    return node.text if isinstance(node, Token) else "".join(map(flat_text, node))


class Folder:
    """The lines so far."""

    def __init__(self, name: str, policy: Any) -> None:
        self.lines, self.policy = [f"{name}:"], policy
        self.width = policy.max_line_length or sys.maxsize
        # Where this line's last encoded word starts, and the text from there, if more could join it.
        self.open_word: tuple[int, str] | None = None
        self.ends_encoded = False

    def _is_sendable(self, text: str) -> bool:
        is_allowed = text.isascii() or (self.policy.utf8 and not has_raw_bytes(text))
        return is_allowed and not _UNSAFE.search(text)

    def _append(self, text: str, joins: bool) -> None:
        self.lines[-1] += text
        self.open_word = (self.open_word[0], self.open_word[1] + text) if self.open_word and joins else None
        self.ends_encoded &= not text.strip(" \t")

    def _break_before(self, text: str, insists: bool = False) -> bool:
        """Starts a line with text, if there is a blank to break at. `insists` adds one if not."""
        line = self.lines[-1]
        if not line.strip(" \t") or not text.strip(" \t"):
            return False
        if line[-1] in " \t":
            self.lines[-1], text = line[:-1], line[-1] + text
        elif text[0] not in " \t":
            if not insists:
                return False
            text = f" {text}"
        self.lines.append(text)
        self.open_word, self.ends_encoded = None, False
        return True

    def add(self, node: Any) -> None:
        """Adds a token or a list."""
        text, kind = flat_text(node), getattr(node, "kind", None)
        is_sendable = self._is_sendable(text)
        if is_sendable and len(self.lines[-1]) + len(text) <= self.width:
            self._append(text, kind in (TEXT, BLANK))
        elif is_sendable and len(text) < self.width and self._break_before(text):
            pass
        elif kind is None:
            self.open_word = None
            for child in node:
                self.add(child)
        elif kind == COMMENT and not is_sendable:
            self._append("(", False)
            self._encode(re.sub(r"\\(.)", r"\1", text[1:-1]))
            self._append(")", False)
        elif not is_sendable or (kind == TEXT and len(text) >= self.width):
            self._encode(node.value)
        elif kind in (QUOTED, COMMENT):
            inner = f'"{escape(node.value)}"' if kind == QUOTED else text
            self.add(text_tokens(_RUNS.findall(inner), "piece"))
        elif not self._break_before(text):
            self._append(text, kind == BLANK)

    def _encode(self, text: str) -> None:
        if self.open_word and has_raw_bytes(self.open_word[1]) == has_raw_bytes(text):
            start, earlier = self.open_word
            self.lines[-1], text = self.lines[-1][:start], earlier + text
        elif self.ends_encoded:
            # Blanks between encoded words are dropped by the reader, so these go inside.
            line = self.lines[-1].rstrip(" \t")
            self.lines[-1], text = f"{line} ", self.lines[-1][len(line) :] + text
        charset = UNKNOWN_8BIT if has_raw_bytes(text) else "utf-8"
        if len(f" =?{charset}?q??=") >= self.width:
            raise HeaderParseError("max_line_length is too small to fit an encoded word")
        at = 0
        while at < len(text):
            room = self.width - len(self.lines[-1])
            sizes = range(1, min(room, len(text) - at) + 1)
            size = bisect_right(sizes, room, key=lambda it: len(_words.encode(text[at : at + it], charset)))
            if size or not self.lines[-1].strip(" \t"):
                piece = text[at : at + (size or 1)]
                self.open_word, at = (len(self.lines[-1]), piece), at + len(piece)
                self.lines[-1] += _words.encode(piece, charset)
            if at < len(text):
                self.lines[-1] = self.lines[-1].removesuffix(" ")
                self.lines.append(" ")
        self.ends_encoded = True

    def add_parameter(self, name: str, value: str) -> None:
        """Adds a MIME parameter."""
        sections = write_parameter(name, value, self.width, self.policy.utf8)
        for section in sections:
            if not self.lines[-1].rstrip().endswith(";"):
                self.lines[-1] += ";"
            if len(sections) == 1 and len(self.lines[-1]) + len(section) + 1 < self.width:
                self.lines[-1] += f" {section}"
            else:
                self.lines.append(f" {section}")

    def finish(self) -> str:
        """The header, with its last line ending."""
        return str(self.policy.linesep.join([*self.lines, ""]))


class ParsedValue:
    """A header's value as it is kept for writing: tokens, and perhaps MIME parameters after them."""

    def __init__(self, nodes: list[Any], defects: list[Any], parameters: Any = ()) -> None:
        self.nodes, self.all_defects, self.parameters = nodes, defects, parameters

    def __str__(self) -> str:
        written = (f' {name}="{escape(value)}"' if value else f" {name}" for name, value in self.parameters)
        return ";".join([flat_text(self.nodes), *written])

    def fold_as(self, name: str, policy: Any) -> str:
        """The whole header."""
        folder = Folder(name, policy)
        if flat_text(self.nodes) or self.parameters:
            folder.lines[-1] += " "
            folder.add(self.nodes)
        for parameter in self.parameters:
            folder.add_parameter(*parameter)
        return folder.finish()
