"""Parsing, building and writing email messages."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "base64mime", "charset", "encoders", "errors", "feedparser", "generator", "header", "iterators",
    "message", "message_from_binary_file", "message_from_bytes", "message_from_file", "message_from_string",
    "mime", "parser", "quoprimime", "utils",
]  # fmt: skip


def _parsers() -> Any:
    return __import__("email.parser").parser


def message_from_string(s: str, *args: Any, **kws: Any) -> Any:
    """Parses text. The other arguments are those of `Parser`."""
    return _parsers().Parser(*args, **kws).parsestr(s)


def message_from_bytes(s: bytes, *args: Any, **kws: Any) -> Any:
    """Parses bytes."""
    return _parsers().BytesParser(*args, **kws).parsebytes(s)


def message_from_file(fp: Any, *args: Any, **kws: Any) -> Any:
    """Parses a text file."""
    return _parsers().Parser(*args, **kws).parse(fp)


def message_from_binary_file(fp: Any, *args: Any, **kws: Any) -> Any:
    """Parses a binary file."""
    return _parsers().BytesParser(*args, **kws).parse(fp)
