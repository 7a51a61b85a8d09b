"""A parser with the interface of Expat. It checks that XML is well formed, and reads only what it is fed."""

from _xml import ExpatError, ParserCreate
from _xml import xmlparser as XMLParserType

from . import errors, model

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
error = ExpatError
features = [("XML_DTD", 0), ("XML_NS", 0)]


def ErrorString(code: int, /) -> str | None:
    """The message for a fault's number."""
    return errors.messages.get(code)
