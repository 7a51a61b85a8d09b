"""Parsing XML as a stream of events."""

import io

from ._exceptions import (  # noqa: F401
    SAXException,
    SAXNotRecognizedException,
    SAXNotSupportedException,
    SAXParseException,
    SAXReaderNotAvailable,
)
from .handler import ContentHandler, ErrorHandler  # noqa: F401
from .xmlreader import InputSource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

default_parser_list = ["xml.sax.expatreader"]


def make_parser(parser_list: Any = ()) -> Any:
    """A parser from the first of some modules that has one, or else the usual one."""
    for name in *parser_list, *default_parser_list:
        try:
            return __import__(name, fromlist=["create_parser"]).create_parser()
        except ImportError, SAXReaderNotAvailable:
            continue
    raise SAXReaderNotAvailable("No parsers found", None)


def parse(source: Any, handler: Any, errorHandler: Any = None) -> None:
    """Reports a document, from a path or a file, to a handler."""
    parser = make_parser()
    parser.setContentHandler(handler)
    parser.setErrorHandler(errorHandler or ErrorHandler())
    parser.parse(source)


def parseString(string: Any, handler: Any, errorHandler: Any = None) -> None:
    """Reports a document, in text or bytes, to a handler."""
    source = InputSource()
    source.setCharacterStream(io.StringIO(string)) if isinstance(string, str) else source.setByteStream(
        io.BytesIO(string)
    )
    parse(source, handler, errorHandler)
