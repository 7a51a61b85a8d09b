"""Escaping and unescaping text for HTML."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match

__all__ = ["escape", "unescape"]

# Browsers read the references from 128 to 159 as Windows-1252.
_WINDOWS = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ"


def escape(s: str, quote: bool = True) -> str:
    """Makes text safe inside an element, and with `quote` inside a quoted attribute too."""
    for character, name in (
        ("&", "amp"),
        ("<", "lt"),
        (">", "gt"),
        *(('"', "quot"), ("'", "#x27")) * bool(quote),
    ):
        s = s.replace(character, f"&{name};")
    return s


def _numbered(code: int) -> str:
    if not 0 < code <= 0x10FFFF or 0xD800 <= code < 0xE000:
        return "\ufffd"
    if 128 <= code < 160:
        return _WINDOWS[code - 128]
    is_control = code == 127 or (code < 32 and chr(code) not in "\t\n\f\r")
    return "" if is_control or 0xFDD0 <= code < 0xFDF0 or code & 0xFFFE == 0xFFFE else chr(code)


def unescape(s: str) -> str:
    """Replaces named and numeric character references, by the rules of HTML5."""
    if "&" not in s:
        return s
    import re

    from .entities import html5

    def replace(found: Match[str]) -> str:
        decimal, hexadecimal, name = found.groups()
        if not name:
            return _numbered(int((decimal or hexadecimal).lstrip("0")[:8] or "0", 10 if decimal else 16))
        # Some old names need no semicolon, so the longest that starts the word counts.
        for end in range(len(name), 1, -1):
            if name[:end] in html5:
                return html5[name[:end]] + name[end:]
        return found[0]

    return re.sub(r"&(?:#([0-9]+);?|#[xX]([0-9a-fA-F]+);?|([0-9A-Za-z]{1,32};?))", replace, s)
