"""Wrapping, filling and indenting text."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["TextWrapper", "dedent", "fill", "indent", "shorten", "wrap"]

_BLANKS = "\t\n\v\f\r "
_TO_SPACES = dict.fromkeys(map(ord, _BLANKS), " ")


def _is_word(character: str) -> bool:
    return character.isalnum() or character == "_"


def _dash_at(word: str, at: int) -> int:
    """The length of the dash, of two hyphens or more between words, that starts here, or zero."""
    if not at or word[at : at + 2] != "--" or not (_is_word(word[at - 1]) or word[at - 1] in "!\"'&.,?"):
        return 0
    end = at
    while word[end : end + 1] == "-":
        end += 1
    return end - at if _is_word(word[end : end + 1]) else 0


def _pieces(word: str) -> Any:
    """Splits around dashes, and after each hyphen that has two letters on either side."""
    shape = "".join("a" if _is_word(it) and not it.isdecimal() else it for it in word)
    start = at = 0
    while at < len(word):
        if length := _dash_at(word, at):
            yield from (word[start:at], word[at : at + length])
            start = at = at + length
            continue
        at += 1
        if at - start > 1 and shape.endswith(("aa-", "a-a-"), 0, at) and shape.startswith(("aa", "a-a"), at):
            yield word[start:at]
            start = at
    yield word[start:]


def _ends_sentence(chunk: str) -> bool:
    chunk = chunk[:-1] if chunk[-1] in "\"'" else chunk
    return len(chunk) > 1 and chunk[-1] in ".!?" and "a" <= chunk[-2] <= "z"


class TextWrapper:
    """A set of options for wrapping paragraphs."""

    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: Any = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width, self.max_lines, self.placeholder = width, max_lines, placeholder
        self.initial_indent, self.subsequent_indent = initial_indent, subsequent_indent
        self.expand_tabs, self.tabsize, self.fix_sentence_endings = expand_tabs, tabsize, fix_sentence_endings
        self.replace_whitespace, self.drop_whitespace = replace_whitespace, drop_whitespace
        self.break_long_words, self.break_on_hyphens = break_long_words, break_on_hyphens

    def _split(self, text: str) -> list[str]:
        import re

        runs = re.findall(f"[{_BLANKS}]+|[^{_BLANKS}]+", text)
        if not self.break_on_hyphens:
            return runs
        return [piece for run in runs for piece in (_pieces(run) if "-" in run else (run,)) if piece]

    def _handle_long_word(self, reversed_chunks: Any, cur_line: Any, cur_len: Any, width: Any) -> None:
        """Moves as much as it may of a word that is too long for any line."""
        word = reversed_chunks[-1]
        if not self.break_long_words:
            cur_line += [] if cur_line else [reversed_chunks.pop()]
        elif (cut := 1 if width < 1 else width - cur_len) > 0:
            hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens and len(word) > cut else -1
            cut = hyphen + 1 if hyphen > 0 and word[:hyphen].strip("-") else cut
            cur_line.append(word[:cut])
            reversed_chunks[-1] = word[cut:]

    def _take_line(self, waiting: list[str], room: int) -> list[str]:
        line, used = [], 0
        while waiting and used + len(waiting[-1]) <= room:
            used += len(waiting[-1])
            line.append(waiting.pop())
        if waiting and len(waiting[-1]) > room:
            self._handle_long_word(waiting, line, used, room)
        return line[:-1] if self.drop_whitespace and line and not line[-1].strip() else line

    def _truncate(self, lines: list[str], line: list[str], margin: str) -> list[str]:
        """Ends the text with the placeholder, after the last word that leaves room for it."""
        room = self.width - len(self.placeholder)
        while line and (not line[-1].strip() or len(margin) + sum(map(len, line)) > room):
            line.pop()
        if line:
            return [*lines, margin + "".join(line) + self.placeholder]
        if lines and len(lines[-1].rstrip()) <= room:
            return [*lines[:-1], lines[-1].rstrip() + self.placeholder]
        return [*lines, margin + self.placeholder.lstrip()]

    def _wrap_chunks(self, chunks: list[str]) -> list[str]:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            margin = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(margin + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")
        lines: list[str] = []
        waiting = chunks[::-1]
        while waiting:
            margin = self.subsequent_indent if lines else self.initial_indent
            if lines and self.drop_whitespace and not waiting[-1].strip():
                waiting.pop()
            if not (line := self._take_line(waiting, self.width - len(margin))):
                if waiting and not waiting[-1]:
                    waiting.pop()
                continue
            text = margin + "".join(line)
            if self.max_lines is not None and len(lines) + 1 >= self.max_lines:
                is_last = not waiting or (
                    self.drop_whitespace and len(waiting) == 1 and not waiting[0].strip()
                )
                if not is_last or len(text) > self.width:
                    return self._truncate(lines, line, margin)
            lines.append(text)
        return lines

    def wrap(self, text: str) -> list[str]:
        """The lines of a paragraph, without line endings."""
        text = text.expandtabs(self.tabsize) if self.expand_tabs else text
        chunks = self._split(text.translate(_TO_SPACES) if self.replace_whitespace else text)
        for at in range(1, len(chunks)) if self.fix_sentence_endings else ():
            if chunks[at] == " " and _ends_sentence(chunks[at - 1]):
                chunks[at] = "  "
        return self._wrap_chunks(chunks)

    def fill(self, text: str) -> str:
        """The wrapped paragraph as one string."""
        return "\n".join(self.wrap(text))


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    """The lines of a paragraph, none longer than `width`."""
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    """The wrapped paragraph as one string."""
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: Any, **kwargs: Any) -> str:
    """The text on one line, with words dropped from its end until it fits."""
    return fill(" ".join(text.split()), width, max_lines=1, **kwargs)


def dedent(text: str) -> str:
    """Removes the indentation that all lines share, and empties the blank ones."""
    if not isinstance(text, str):
        raise TypeError(f"expected str object, not {type(text).__qualname__!r}")
    lines = ["" if line.isspace() else line for line in text.split("\n")]
    margins = {line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line} or {""}
    shared, last = min(margins), max(margins)
    while not last.startswith(shared):
        shared = shared[:-1]
    return "\n".join([line[len(shared) :] for line in lines])


def indent(text: str, prefix: Any, predicate: Any = None) -> str:
    """Puts a prefix before the lines that `predicate` chooses, by default those that are not blank."""
    is_chosen = str.strip if predicate is None else predicate
    return "".join([prefix + line if is_chosen(line) else line for line in text.splitlines(keepends=True)])
