"""The parameters of MIME headers, with the sections and character sets of RFC 2231."""

import re
from urllib.parse import quote, unquote_to_bytes

from ._text import UNKNOWN_8BIT, has_raw_bytes, quoted
from ._tokens import ATOM, QUOTED, Token, significant, split
from .errors import InvalidHeaderDefect, UndecodableBytesDefect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAME = re.compile(r"([^*'%]+)(?:\*([0-9]{1,9}))?(\*?)")


def _section(tokens: list[Token], defects: list[Any]) -> tuple[str, int, str | None, str] | None:
    """A parameter's name, section number, character set (None unless it is encoded) and text."""
    if not (name := tokens[0].kind == ATOM and _NAME.fullmatch(tokens[0].value)):
        defects.append(InvalidHeaderDefect(f"invalid parameter {tokens[0].text!r}"))
        return None
    number, values = int(name[2] or 0), tokens[2:]
    if len(tokens) == 1 or tokens[1].kind != "=" or not values or values[0].kind not in (ATOM, QUOTED):
        defects.append(InvalidHeaderDefect(f"Parameter contains name ({name[1]}) but no value"))
        return name[1], number, None, ""
    text, is_quoted = values[0].value, values[0].kind == QUOTED
    if len(values) > 1:
        defects.append(InvalidHeaderDefect("parameter with invalid trailing text"))
    if not name[3]:
        return name[1], number, None, text
    if is_quoted:
        defects.append(InvalidHeaderDefect("Quoted string value for extended parameter is invalid"))
    if name[2] and name[2] != str(number):
        defects.append(InvalidHeaderDefect("section number has an invalid leading 0"))
    if number:
        return name[1], number, "", text
    if len(fields := text.split("'", 2)) < 3:
        defects.append(InvalidHeaderDefect("Missing required charset/lang delimiters"))
        return name[1], number, "", text
    return name[1], number, fields[0], fields[2]


def _joined(sections: list[Any], defects: list[Any]) -> str:
    sections.sort(key=lambda it: it[0])
    if sections[0][1] is None and len(sections) > 1 and sections[1][0] == 0:
        defects.append(InvalidHeaderDefect("duplicate parameter name; duplicate(s) ignored"))
        del sections[1:]
    charset, pending, text, expected = sections[0][1] or "us-ascii", b"", "", 0
    # A character can be cut between two sections, so neighbours are decoded together.
    for number, coding, piece in [*sections, (None, None, "")]:
        if number not in (expected, None):
            defects.append(InvalidHeaderDefect("inconsistent RFC2231 parameter numbering"))
            if coding is None:
                continue
        expected += 1
        if coding is not None:
            pending += unquote_to_bytes(piece.encode("utf-8", "surrogateescape"))
            continue
        try:
            decoded = pending.decode(charset, "surrogateescape")
        except LookupError, ValueError:
            decoded = pending.decode("ascii", "surrogateescape")
        if has_raw_bytes(decoded):
            defects.append(UndecodableBytesDefect())
        text, pending = text + decoded + piece, b""
    return text


def read_parameters(tokens: list[Token], defects: list[Any]) -> list[tuple[str, str]]:
    """The names and values in what follows a header's first semicolon."""
    by_name: dict[str, list[Any]] = {}
    runs = [significant(it) for it in split(tokens, ";")]
    for at, run in enumerate(runs, 1):
        if not run and at < len(runs):
            defects.append(InvalidHeaderDefect("parameter entry with no content"))
        elif run and (found := _section(run, defects)):
            by_name.setdefault(found[0], []).append(found[1:])
    return [(name, _joined(sections, defects)) for name, sections in by_name.items()]


def _escaped(text: str) -> str:
    return quote(text, safe="", errors="surrogateescape")


def write_parameter(name: str, value: str, width: int, allows_utf8: bool) -> list[str]:
    """A parameter, cut into sections if it does not fit on a line of its own."""
    charset = UNKNOWN_8BIT if has_raw_bytes(value) else "us-ascii" if value.isascii() else "utf-8"
    if re.search(r"[\r\n]", value) or charset == UNKNOWN_8BIT or (charset == "utf-8" and not allows_utf8):
        whole = f"{name}*={charset}''{_escaped(value)}"
    else:
        whole, charset = f"{name}={quoted(value)}", "utf-8" if allows_utf8 else charset
    if len(whole) + 2 <= width or not value:
        return [whole]
    sections = [f"{name}*0*={charset}''"]
    room, is_empty = (width if width > len(sections[0]) + 6 else 78) - 2, True
    for character in map(_escaped, value):
        if len(sections[-1]) + len(character) > room and not is_empty:
            sections.append(f"{name}*{len(sections)}*=")
        sections[-1] += character
        is_empty = False
    return sections
