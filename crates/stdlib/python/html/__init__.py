"""Escaping and unescaping text for HTML."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match
    from typing import Any

__all__ = ["escape", "unescape"]

# Browsers read the references from 128 to 159 as Windows-1252.
_WINDOWS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"


def escape(s: str, quote: bool = True) -> str:
    """Makes text safe inside an element, and with `quote` inside a quoted attribute too."""
    s = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return s.replace('"', "&quot;").replace("'", "&#x27;") if quote else s


def _numbered(code: int) -> str:
    if not 0 < code <= 0x10FFFF or 0xD800 <= code < 0xE000:
        return "\ufffd"
    if 128 <= code < 160:
        return _WINDOWS[code - 128]
    is_control = code == 127 or (code < 32 and chr(code) not in "\t\n\f\r")
    return "" if is_control or 0xFDD0 <= code < 0xFDF0 or code & 0xFFFE == 0xFFFE else chr(code)


_entities: dict[str, str] = {}
_reference: Any = None


def _load_entities() -> dict[str, str]:
    global _entities
    from .entities import html5

    _entities = html5
    return html5


def _replace_charref(found: Match[str]) -> str:
    """The text for a match whose first group is a reference without its "&". Markdown packages call this."""
    name = found[1]
    if name[0] == "#":
        base = 16 if name[1] in "xX" else 10
        return _numbered(int(name.lstrip("#xX0").rstrip(";")[:8] or "0", base))
    html5 = _entities or _load_entities()
    if (whole := html5.get(name)) is not None:
        return whole
    # Some old names need no semicolon, so the longest that starts the word counts.
    for end in range(len(name), 1, -1):
        if name[:end] in html5:
            return html5[name[:end]] + name[end:]
    return "&" + name


def unescape(s: str) -> str:
    """Replaces named and numeric character references, by the rules of HTML5."""
    global _reference
    if "&" not in s:
        return s
    if _reference is None:
        import re

        _reference = re.compile(r"&((?:#[0-9]+|#[xX][0-9a-fA-F]+|[0-9A-Za-z]{1,32});?)")
    return _reference.sub(_replace_charref, s)  # type: ignore[no-any-return]
