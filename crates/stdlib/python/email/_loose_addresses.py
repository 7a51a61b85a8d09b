"""Finding names and addresses in a header without judging it, as `parseaddr` and `getaddresses` do."""

import re

from ._text import quoted

_BLANKS = re.compile(r"[ \t\r\n]*")
_ATOM = re.compile(r'[^][()<>@,:;." \t\r\n]*')
_PHRASE_WORD = re.compile(r'[^][()<>@,:;" \t\r\n]*')
_QUOTED = re.compile(r'"((?:[^"\\\r]|\\.?)*+)["\r]?', re.DOTALL)
_LITERAL = re.compile(r"\[((?:[^]\\\r]|\\.?)*+)[]\r]?", re.DOTALL)
_IN_COMMENT = re.compile(r"\\(.?)|([()\r])|([^\\()\r]+)", re.DOTALL)
_PAIR = re.compile(r"\\(.?)", re.DOTALL)


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.comments: list[str] = []

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        assert found
        self.at = found.end()
        return _PAIR.sub(r"\1", found[1]) if pattern.groups else found[0]

    def comment(self) -> None:
        depth, pieces = 0, []
        for found in _IN_COMMENT.finditer(self.text, self.at):
            self.at = found.end()
            pieces.append(found[1] or found[3] or "")
            depth += {"(": 1, ")": -1, "\r": -1}.get(found[2], 0)
            if not depth:
                break
        self.comments.append("".join(pieces))

    def skip(self) -> str:
        """Passes blanks and comments, and gives the blanks."""
        blanks = self.take(_BLANKS)
        while self.peek() == "(":
            self.comment()
            blanks += self.take(_BLANKS)
        return blanks.replace("\r", "").replace("\n", "")

    def phrase(self) -> list[str]:
        words = []
        while True:
            self.skip()
            if self.peek() == '"':
                words.append(self.take(_QUOTED))
            elif word := self.take(_PHRASE_WORD):
                words.append(word)
            else:
                return words

    def domain(self) -> str:
        pieces = []
        while True:
            self.skip()
            if self.peek() == "[":
                pieces.append(f"[{self.take(_LITERAL)}]")
            elif word := self.take(_PHRASE_WORD):
                pieces.append(word)
            else:
                # With a second @, no reading is safe.
                return "" if self.peek() == "@" else "".join(pieces)

    def address(self) -> str:
        local = ""
        self.skip()
        while True:
            if self.peek() == ".":
                local, self.at = local.rstrip(" \t") + ".", self.at + 1
                self.skip()
            elif word := quoted(self.take(_QUOTED)) if self.peek() == '"' else self.take(_ATOM):
                local += word + self.skip()
            else:
                break
        local = local.rstrip(" \t")
        if self.peek() != "@":
            return local
        self.at += 1
        domain = self.domain()
        return domain and f"{local}@{domain}"

    def angled(self) -> str:
        """The address between angle brackets, without its route."""
        while True:
            self.at += 1
            self.skip()
            if self.peek() == "@":
                self.at += 1
                self.domain()
                if self.peek() in (",", ":"):
                    continue
            if self.peek() != ":":
                break
        address = self.address()
        self.at += bool(self.peek())
        return address

    def entry(self) -> list[tuple[str, str]]:
        """One mailbox, or the members of one group."""
        self.comments = []
        start, found = self.at, []
        words = self.phrase()
        match self.peek():
            case "@":
                self.at, self.comments = start, []
                address = self.address()
                found = [(" ".join(self.comments), address)]
            case ":":
                self.at += 1
                while self.skip() is not None and self.peek() not in ("", ";"):
                    found += self.entry()
                self.at += bool(self.peek())
            case "<":
                address = self.angled()
                note = f" ({' '.join(self.comments)})" if self.comments else ""
                found = [(" ".join(words) + note, address)]
            case _ if words:
                found = [(" ".join(self.comments), words[0])]
            case other:
                self.at += bool(other)
        self.skip()
        self.at += self.peek() == ","
        return found


def read_addresses(text: str) -> list[tuple[str, str]]:
    """Each name and address. Whatever is neither gives a pair of empty strings."""
    reader, found = _Reader("".join(text)), []
    try:
        while reader.peek():
            found += reader.entry() or [("", "")]
    except RecursionError:
        return [("", "")]
    return found


def outside_quotes(text: str) -> str:
    """The text without its quoted strings and escaped characters."""
    return re.sub(r'(?s)\\.|"(?:[^"\\]|\\.)*+"', "", text)


def is_balanced(text: str) -> bool:
    """Whether every parenthesis has its partner."""
    depth = 0
    for bracket in re.findall("[()]", outside_quotes(text)):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            break
    return depth == 0
