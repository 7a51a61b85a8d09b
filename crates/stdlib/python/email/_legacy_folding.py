"""How `Header` lays out its text: it breaks at blanks, and prefers those that follow punctuation."""

import re
from itertools import chain, repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BLANKS_AND_WORD = re.compile(r"([ \t]*)([^ \t]*)")
_SEPARATOR = " ", ""


class Layout:
    """Finished lines, and the words of the current one, each with the blanks before it."""

    def __init__(self, taken: int, width: int, indent: str, preferred: str) -> None:
        self.taken, self.width, self.indent, self.preferred = taken, width, indent, preferred
        self.lines: list[str] = []
        self.words: list[tuple[str, str]] = []
        self.length = 0

    def _push(self, blanks: str, word: str) -> None:
        self.words.append((blanks, word))
        self.length += len(blanks) + len(word)

    def _pop(self) -> tuple[str, str]:
        blanks, word = self.words.pop()
        self.length -= len(blanks) + len(word)
        return blanks, word

    def _restart(self, words: list[tuple[str, str]]) -> None:
        self.taken, self.words, self.length = 0, words, sum(len(a) + len(b) for a, b in words)

    def separate(self) -> None:
        """Puts a space between two runs in different character sets."""
        self.words.append(_SEPARATOR)
        self.length += 1

    def end_line(self) -> None:
        """Starts a new line, unless this one is empty."""
        if self.words and self.words[-1] is _SEPARATOR:
            self._pop()
        text = "".join(chain.from_iterable(self.words))
        if self.lines and not self.taken and not text.strip():
            self.lines[-1] += text
        elif text or self.taken:
            self.lines.append(text)
        self._restart([])

    def add(self, blanks: str, text: str, charset: Any) -> None:
        """Adds text, encoded as its character set requires."""
        if charset.header_encoding is None:
            for before, word in _BLANKS_AND_WORD.findall(blanks + text)[:-1] or [("", "")]:
                self._add_word(before, word)
            return
        widths = chain([self.width - self.taken - self.length], repeat(self.width - len(self.indent)))
        first, *others = charset.header_encode_lines(text, widths)
        if first is not None:
            self._add_word(blanks, first)
        for word in others:
            self.end_line()
            self._push(self.indent, word)

    def _break_point(self) -> int:
        for mark in self.preferred:
            for at in range(len(self.words) - 1, 0, -1):
                if self.words[at - 1][1].endswith(mark) or self.words[at][0].startswith(mark):
                    return at
        return 0

    def _add_word(self, blanks: str, word: str) -> None:
        self._push(blanks, word)
        if self.taken + self.length <= self.width:
            return
        if at := self._break_point():
            self.lines.append("".join(chain.from_iterable(self.words[:at])))
            self._restart(self.words[at:])
        elif self.taken:
            self._pop()
            self.end_line()
            self._push(blanks or " ", word)

    def finish(self, linesep: str) -> str:
        """The whole text."""
        self.end_line()
        return linesep.join(self.lines)
