"""A parser with the interface of Expat. It checks that XML is well formed, and reads only what it is fed."""

from . import errors, model
from ._base import ExpatError
from ._content import XMLParserType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "EXPAT_VERSION",
    "ErrorString",
    "ExpatError",
    "ParserCreate",
    "XMLParserType",
    "error",
    "errors",
    "model",
]
__all__ += ["XML_PARAM_ENTITY_PARSING_ALWAYS", "XML_PARAM_ENTITY_PARSING_NEVER", "features", "version_info"]
__all__ += ["XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE", "native_encoding"]

EXPAT_VERSION, version_info, native_encoding = "expat_2.7.0", (2, 7, 0), "UTF-8"
(
    XML_PARAM_ENTITY_PARSING_NEVER,
    XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE,
    XML_PARAM_ENTITY_PARSING_ALWAYS,
) = range(3)
error, ExpatError.__module__ = ExpatError, __name__
features = [("XML_DTD", 0), ("XML_NS", 0)]


def ErrorString(code: int, /) -> str | None:
    """The message for a fault's number."""
    return errors.messages.get(code)


def ParserCreate(
    encoding: str | None = None, namespace_separator: str | None = None, intern: Any = ...
) -> Any:
    """A parser. With a separator, each name is given after the URI of its namespace and that separator."""
    for name, value in {"encoding": encoding, "namespace_separator": namespace_separator}.items():
        if value is not None and not isinstance(value, str):
            raise TypeError(
                f"ParserCreate() argument '{name}' must be str or None, not {type(value).__name__}"
            )
    if len(namespace_separator or "") > 1:
        raise ValueError("namespace_separator must be at most one character, omitted, or None")
    return XMLParserType(encoding, namespace_separator, {} if intern is ... else intern)
