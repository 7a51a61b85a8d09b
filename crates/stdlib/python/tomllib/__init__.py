"""Reads TOML 1.0."""

from ._document import Document
from ._values import TOMLDecodeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["TOMLDecodeError", "load", "loads"]


def loads(s: str, /, *, parse_float: Any = float) -> dict[str, Any]:
    """The tables in a text. `parse_float` is given each float as it was written."""
    if not isinstance(s, str):
        raise TypeError(f"Expected str object, not '{type(s).__qualname__}'")
    return Document(s.replace("\r\n", "\n"), parse_float).read()


def load(fp: Any, /, *, parse_float: Any = float) -> dict[str, Any]:
    """The tables in a binary file."""
    if not hasattr(data := fp.read(), "decode"):
        raise TypeError("File must be opened in binary mode, e.g. use `open('foo.toml', 'rb')`")
    return loads(data.decode(), parse_float=parse_float)
