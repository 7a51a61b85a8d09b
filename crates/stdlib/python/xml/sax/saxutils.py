"""Escaping text for XML, and other tools for SAX."""

from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _replaced(text: str, *tables: Any) -> str:
    for table in tables:
        for old, new in (table or {}).items():
            text = text.replace(old, new)
    return text


def escape(data: str, entities: Any = None) -> str:
    """Escapes `&`, `<` and `>`, and then makes any further replacements."""
    return _replaced(data, {"&": "&amp;", "<": "&lt;", ">": "&gt;"}, entities)


def unescape(data: str, entities: Any = None) -> str:
    """The reverse."""
    return _replaced(data, {"&lt;": "<", "&gt;": ">"}, entities, {"&amp;": "&"})


def quoteattr(data: str, entities: Any = None) -> str:
    """An attribute's value, escaped and in whichever quotes suit it."""
    text = escape(data, (entities or {}) | {"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
    return f"'{text}'" if '"' in text and "'" not in text else '"' + text.replace('"', "&quot;") + '"'


__getattr__, __dir__ = exports(
    globals(), {"xml.sax._tools": "XMLFilterBase XMLGenerator prepare_input_source"}
)
