"""Source code as tokens, comments and line ends included."""

import builtins
import token
from collections import namedtuple
from token import *

from _tokens import Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["TokenError", "TokenInfo", "detect_encoding", "generate_tokens", "open", "tokenize", "untokenize"]
__all__ += token.__all__

_BOM = b"\xef\xbb\xbf"


class TokenError(Exception):
    """The source cannot be cut into tokens."""


class TokenInfo(namedtuple("TokenInfo", "type string start end line")):
    """A token, where it starts and ends, and the lines that it is on."""

    @property
    def exact_type(self) -> Any:
        """The type, with each operator told apart."""
        return token.EXACT_TOKEN_TYPES.get(self.string, self.type) if self.type == token.OP else self.type

    def __repr__(self) -> str:
        rest = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields[1:])
        return f"TokenInfo(type={self.type} ({token.tok_name[self.type]}), {rest})"


def _lines(readline: Any) -> Any:
    try:
        while line := readline():
            yield line
    except StopIteration:
        return


def _declared_encoding(comment: bytes) -> str | None:
    import re

    if not (found := re.search(rb"coding[:=][ \t]*([-\w.]+)", comment)):
        return None
    name = found[1].decode()
    plain = name.lower().replace("_", "-") + "-"
    if plain.startswith(("latin-1-", "iso-8859-1-", "iso-latin-1-")):
        return "iso-8859-1"
    try:
        b" ".decode(name := "utf-8" if plain.startswith("utf-8-") else name, "ignore")
    except LookupError:
        raise SyntaxError(f"unknown encoding: {name}") from None
    return name


def detect_encoding(readline: Any) -> tuple[str, list[bytes]]:
    """The encoding of a source file, and the one or two lines that were read to find it."""
    encoding, has_mark = None, False
    seen: list[bytes] = []
    for line in _lines(readline):
        if not seen and line.startswith(_BOM):
            has_mark, line = True, line.removeprefix(_BOM)
        seen.append(line)
        first = line.lstrip()[:1]
        if first == b"#" and b"coding" in line:
            encoding = _declared_encoding(line)
        if encoding or first not in b"#" or len(seen) == 2:
            break
    if has_mark and encoding not in (None, "utf-8"):
        raise SyntaxError("encoding problem: utf-8")
    try:
        b"".join(seen).decode(encoding or "utf-8")
    except UnicodeDecodeError:
        raise SyntaxError("invalid or missing encoding declaration") from None
    return "utf-8-sig" if has_mark else encoding or "utf-8", [line for line in seen if line]


def open(filename: Any) -> Any:
    """Opens a source file for reading, in the encoding that it declares."""
    with builtins.open(filename, "rb") as file:
        encoding, _ = detect_encoding(file.readline)
    return builtins.open(filename, encoding=encoding)


def generate_tokens(readline: Any) -> Any:
    """The tokens of the lines of text that `readline` gives."""
    scanner, row, line = Scanner(TokenInfo), 1, ""
    for row, line in enumerate(_lines(readline), 2):
        if "\0" in line:
            raise TokenError("source code cannot contain null bytes", (row - 1, 0))
        tokens, fault = scanner.feed(line)
        yield from tokens
        if fault:
            break
    else:
        depth, fault = scanner.finish()
    if fault:
        kind, message, place = fault
        if kind:
            raise getattr(builtins, kind)(message, ("<string>", *place, line.rstrip("\n"), None, None))
        raise TokenError(message, place)
    for kind in [token.DEDENT] * depth + [token.ENDMARKER]:
        yield TokenInfo(kind, "", (row, 0), (row, 0), "")


def tokenize(readline: Any) -> Any:
    """The tokens of the lines of bytes that `readline` gives, the first of which names the encoding."""
    encoding, seen = detect_encoding(readline)
    encoding = encoding.removesuffix("-sig")
    yield TokenInfo(token.ENCODING, encoding, (0, 0), (0, 0), "")
    yield from generate_tokens(lambda: (seen.pop(0) if seen else readline()).decode(encoding))


def untokenize(iterable: Any) -> Any:
    """Source that gives these tokens: bytes if they name an encoding. Places are kept where given."""
    parts, indents, encoding = [], [""], None
    row, column, strings, starts_line, before = 1, 0, 0, True, ""
    for kind, text, *place in iterable:
        name = token.tok_name[kind]
        if name == "ENCODING":
            encoding = text
        elif name in ("INDENT", "DEDENT"):
            indents = [*indents, text] if name == "INDENT" else indents[:-1]
        elif name != "ENDMARKER":
            is_literal = name.endswith("_MIDDLE")
            if is_literal:
                text = _escape_braces(text)
            if place:
                (first_row, first_column), line = place[0], place[2]
                if first_row > row:
                    parts.append(" \\\n" * (first_row - row))
                gap = line[column if first_row == row else 0 : first_column]
                width = first_column - (column if first_row == row else 0)
                parts.append(gap if gap.isspace() and len(gap) == width else " " * width * (not strings))
                row, column = (place[1][0] + 1, 0) if name in ("NEWLINE", "NL") else place[1]
            elif starts_line:
                parts.append(indents[-1] * (name != "NL"))
            elif not is_literal and before[-1:] + text[:1] in ("{{", "}}", "''", '""'):
                parts.append(" ")
            parts.append(text + " " * (not place and name in ("NAME", "NUMBER")))
            strings += name.endswith("_START") - name.endswith("_END")
            starts_line, before = name in ("NEWLINE", "NL"), "" if is_literal else text
    return "".join(parts) if encoding is None else "".join(parts).encode(encoding)


def _escape_braces(text: str) -> str:
    import re

    return re.sub(r"\\\\|\\N\{[^{}]*\}|([{}])", lambda found: found[0] * (2 if found[1] else 1), text)


if __name__ == "__main__":
    __import__("_commands").run("tokenize")
