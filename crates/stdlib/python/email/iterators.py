"""Ways to go through the parts of a message."""

from io import StringIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["body_line_iterator", "typed_subpart_iterator", "walk"]


def walk(self: Any) -> Any:
    """Yields a message and all its parts, depth first."""
    yield self
    for part in self.get_payload() if self.is_multipart() else ():
        yield from part.walk()


def body_line_iterator(msg: Any, decode: bool = False) -> Any:
    """Yields the lines of every payload that is text."""
    for part in msg.walk():
        if isinstance(payload := part.get_payload(decode=decode), str):
            yield from StringIO(payload)


def typed_subpart_iterator(msg: Any, maintype: str = "text", subtype: str | None = None) -> Any:
    """Yields the parts of one type."""
    for part in msg.walk():
        if part.get_content_maintype() == maintype and subtype in (None, part.get_content_subtype()):
            yield part


def _structure(msg: Any, fp: Any = None, level: int = 0, include_default: bool = False) -> None:
    """Prints the types of the parts as a tree."""
    default = f" [{msg.get_default_type()}]" if include_default else ""
    print("    " * level + msg.get_content_type() + default, file=fp)
    for part in msg.get_payload() if msg.is_multipart() else ():
        _structure(part, fp, level + 1, include_default)
