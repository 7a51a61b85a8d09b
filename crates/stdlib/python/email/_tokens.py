"""The tokens of a structured header. Each keeps what is needed to write it again."""

import re

from . import _words, errors
from ._text import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BLANK, COMMENT, END = "blank", "comment", "end"
ATOM, ENCODED, QUOTED, LITERAL = "atom", "encoded", "quoted", "literal"
WORDS = (ATOM, ENCODED, QUOTED)

# A special character is a token of its own kind. MIME and RFC 5322 differ on which those are.
ADDRESS_ATOM = re.compile(r'[^][()<>@,:;.\\" \t]+')
MIME_ATOM = re.compile(r'[^][()<>@,:;\\"/?= \t]+')
_BLANKS = re.compile(r"[ \t]+")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.?)*+)("?)', re.DOTALL)
_LITERAL = re.compile(r"\[(?:[^][\\]|\\.)*+\]", re.DOTALL)
_IN_COMMENT = re.compile(r"\\.|[()]", re.DOTALL)
_PAIR = re.compile(r"\\(.?)", re.DOTALL)


class Token:
    """`value` is what the token means, and `text` how it is written without any encoding."""

    def __init__(self, kind: str, value: str, text: str | None = None) -> None:
        self.kind, self.value, self.text = kind, value, value if text is None else text


def _comment(value: str, start: int, defects: list[Any]) -> tuple[Token, int]:
    depth = 0
    for found in _IN_COMMENT.finditer(value, start):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if not depth:
            return Token(COMMENT, " ", value[start : found.end()]), found.end()
    defects.append(errors.InvalidHeaderDefect("end of header inside comment"))
    return Token(COMMENT, " ", _PAIR.sub(lambda pair: pair[1] and pair[0], value[start:]) + ")" * depth), len(
        value
    )


def _quoted_string(found: re.Match[str], defects: list[Any]) -> Token:
    text = _PAIR.sub(r"\1", found[1])
    if words := _words.ENCODED_WORD.findall(text):
        defects += [errors.InvalidHeaderDefect("encoded word inside quoted string") for _ in words]
        text = "".join(_words.split_text(text, []))
    if not found[2]:
        defects.append(errors.InvalidHeaderDefect("end of header inside quoted string"))
    return Token(QUOTED, text, quoted(text))


def tokenize(value: str, atom: re.Pattern[str], defects: list[Any]) -> list[Token]:
    """Every token of a value."""
    tokens: list[Token] = []
    at, is_address = 0, atom is ADDRESS_ATOM
    while at < len(value):
        if value[at] == "(":
            token, at = _comment(value, at, defects)
            tokens.append(token)
            continue
        if found := _BLANKS.match(value, at):
            token = Token(BLANK, " ", found[0])
        elif found := _QUOTED.match(value, at):
            token = _quoted_string(found, defects)
        elif is_address and (found := _LITERAL.match(value, at)):
            token = Token(LITERAL, _BLANKS.sub("", found[0]), found[0])
        elif (
            is_address
            and (found := _words.ENCODED_WORD.match(value, at))
            and (text := _words.decode(found, defects)) is not None
        ):
            token = Token(ENCODED, text)
            if [it.kind for it in tokens[-2:]] == [ENCODED, BLANK]:
                tokens.pop()
                token = Token(ENCODED, tokens.pop().value + text)
        elif found := atom.match(value, at):
            token = Token(ATOM, found[0])
        else:
            token = Token(value[at], value[at])
        if token.kind != ENCODED:
            _words.check_text(token.value, defects)
        tokens.append(token)
        at = found.end() if found else at + 1
    return tokens


def significant(tokens: list[Token]) -> list[Token]:
    """The tokens that are neither blanks nor comments."""
    return [it for it in tokens if it.kind not in (BLANK, COMMENT)]


def written(tokens: list[Token]) -> str:
    """The text of some tokens."""
    return "".join(it.text for it in tokens)


def split(tokens: list[Token], kind: str) -> list[list[Token]]:
    """The runs between the tokens of one kind."""
    runs: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == kind:
            runs.append([])
        else:
            runs[-1].append(token)
    return runs
