"""Cuts lines into tokens."""

import re
import token

from . import TokenError, TokenInfo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DIGITS = r"[0-9](?:_?[0-9])*"
_PREFIX = "(?i:[fbt]r?|r[fbt]?|u)?"
_TOKEN = re.compile(
    rf"""[ \t\f]*(?:(?P<COMMENT>\#[^\r\n]*)|(?P<NEWLINE>\r?\n|\Z)|(?P<joint>\\\r?\n)
    |(?P<STRING>{_PREFIX}(?P<quote>'''|\"\"\"|['"]))
    |(?P<NUMBER>(?i:0x(?:_?[0-9a-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+
        |(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:e[-+]?{_DIGITS})?j?))
    |(?P<NAME>[\w\x80-\U0010ffff]+)|(?P<OP>\.\.\.|->|<>|(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!:])=?|.))""",
    re.VERBOSE,
)
_NAMED_ESCAPE = re.compile(r"\\N\{[^{}\n]*\}")
_MAX_NESTING = 150


class Scanner:
    """Reads a line only when a token of it is asked for."""

    def __init__(self, lines: Any) -> None:
        self.source, self.line, self.row, self.column, self.nesting = lines, "", 0, 0, 0
        self.lines: list[str] = []

    def advance(self) -> bool:
        self.line, self.row, self.column = next(self.source, ""), self.row + 1, 0
        self.lines.append(self.line)
        return bool(self.line)

    def text_since(self, start: Any) -> tuple[str, str]:
        """The text from a place up to here, and the whole lines that it is on."""
        lines = "".join(self.lines[start[0] - 1 :])
        return lines[start[1] : len(lines) - len(self.line) + self.column], lines

    def token(self, kind: str, start: Any) -> TokenInfo:
        text, lines = self.text_since(start)
        return TokenInfo(getattr(token, kind), text, start, (self.row, self.column), lines)

    def take(self, kind: str, width: int) -> TokenInfo:
        self.column += width
        return self.token(kind, (self.row, self.column - width))

    def tokens(self) -> Any:
        indents = [0]
        while self.advance():
            code = self.line.lstrip(" \t\f")
            is_blank = code[:1] in "#\r\n"
            if not is_blank:
                margin = self.line.removesuffix(code)
                width = len(margin.rpartition("\f")[2].expandtabs())
                if width > indents[-1]:
                    indents.append(width)
                    yield self.take("INDENT", len(margin))
                elif width not in indents:
                    place = "<string>", self.row, len(self.line), self.line.rstrip("\n")
                    raise IndentationError("unindent does not match any outer indentation level", place)
                self.column = len(margin)
                while width < indents[-1]:
                    indents.pop()
                    yield self.take("DEDENT", 0)
            yield from self.code("NL" if is_blank else "NEWLINE")
        for kind in ["DEDENT"] * (len(indents) - 1) + ["ENDMARKER"]:
            yield self.take(kind, 0)

    def code(self, ending: str | None) -> Any:
        """A logical line, which ends with an `ending`; or without one, the expression in a string's field."""
        depth = 0
        while found := _TOKEN.match(self.line, self.column):
            kind: Any = found.lastgroup
            self.column, text = found.start(kind), found[kind]
            if kind in ("NEWLINE", "joint"):
                is_last = kind == "NEWLINE" and ending and not depth
                if kind == "NEWLINE":
                    made = self.take(ending if ending and is_last else "NL", len(text))
                    yield (made._replace(end=(self.row, self.column + 1)) if not text and self.line else made)
                if is_last:
                    return
                if not self.advance():
                    raise TokenError("unexpected EOF in multi-line statement", (self.row - 1, 0))
            elif kind == "STRING":
                yield from self.string(text.lower(), found["quote"])
            elif not (ending or depth) and text in ("}", ":", ":="):
                return
            else:
                depth = max(0, depth + (text in ("(", "[", "{")) - (text in (")", "]", "}")))
                yield self.take(kind, len(text))

    def string(self, opening: str, quote: str) -> Any:
        start = self.row, self.column
        letter = "F" if "f" in opening else "T" if "t" in opening else ""
        if letter:
            yield self.take(f"{letter}STRING_START", len(opening))
            yield from self.fields(letter, quote, "r" in opening, start, False)
            yield self.take(f"{letter}STRING_END", len(quote))
        else:
            self.column += len(opening)
            self.literal("", quote, True, start)
            self.column += len(quote)
            yield self.token("STRING", start)

    def literal(self, letter: str, quote: str, is_raw: bool, start: Any) -> None:
        """Goes up to the closing quote, or to a brace if the string has fields."""
        is_continued = False
        while not self.line.startswith((quote, "{", "}") if letter else quote, self.column):
            pair = self.line[self.column : self.column + 2]
            if not pair:
                if not ((is_continued or len(quote) == 3) and self.advance()):
                    kind = f"{letter.lower()}-string" if letter else "string"
                    message = f"unterminated {kind} literal (detected at line {self.row})"
                    message = "EOF in multi-line string" if len(quote) == 3 else message
                    raise TokenError(message, (start[0], start[1] + 1))
                is_continued = False
            elif pair == "\\N" and not is_raw and (named := _NAMED_ESCAPE.match(self.line, self.column)):
                self.column = named.end()
            else:
                is_continued |= pair in ("\\\n", "\\\r")
                self.column += len(pair) if pair[0] == "\\" and pair[-1] not in "{}" else 1

    def fields(self, letter: str, quote: str, is_raw: bool, opening: Any, is_format: bool) -> Any:
        """The inside of an f-string or a t-string, or of the format in one of its fields."""
        while True:
            start = self.row, self.column
            self.literal(letter, quote, is_raw, opening)
            pair = self.line[self.column : self.column + 2]
            is_doubled = pair in ("{{", "}}") and not is_format
            self.column += is_doubled
            if start != (self.row, self.column) or (is_format and pair[0] == "}"):
                yield self.token(f"{letter}STRING_MIDDLE", start)
            if is_doubled:
                self.column += 1
            elif pair[0] == "{":
                if self.nesting == _MAX_NESTING:
                    raise TokenError("too many nested f-strings or t-strings", start)
                self.nesting += 1
                yield self.take("OP", 1)
                yield from self.code(None)
                if self.line[self.column] == ":":
                    yield self.take("OP", 1)
                    yield from self.fields(letter, quote, is_raw, opening, True)
                yield self.take("OP", 1)
                self.nesting -= 1
            elif (pair[0] == "}") == is_format:
                return
            else:
                fault = "expecting '}'" if is_format else "single '}' is not allowed"
                raise TokenError(f"{letter.lower()}-string: {fault}", (self.row, self.column + 1))
