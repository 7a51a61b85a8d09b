"""The interfaces of parsers, and of what they take and give."""

from . import handler
from ._exceptions import SAXNotRecognizedException, SAXNotSupportedException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _accessors(name: str) -> Any:
    return (lambda self: getattr(self, name, None)), (lambda self, value: setattr(self, name, value))


class XMLReader:
    """A parser, with its four handlers."""

    getContentHandler, setContentHandler = _accessors("_cont_handler")
    getDTDHandler, setDTDHandler = _accessors("_dtd_handler")
    getEntityResolver, setEntityResolver = _accessors("_ent_handler")
    getErrorHandler, setErrorHandler = _accessors("_err_handler")

    def __init__(self) -> None:
        self._cont_handler: Any = handler.ContentHandler()
        self._err_handler: Any = handler.ErrorHandler()
        self._dtd_handler, self._ent_handler = handler.DTDHandler(), handler.EntityResolver()

    def parse(self, source: Any) -> None:
        """Reports a whole document."""
        raise NotImplementedError("This method must be implemented!")

    def setLocale(self, locale: Any) -> None:
        """Raises `SAXNotSupportedException`."""
        raise SAXNotSupportedException("Locale support not implemented")

    def getFeature(self, name: str) -> Any:
        """Whether a feature is on."""
        raise SAXNotRecognizedException(f"Feature '{name}' not recognized")

    def setFeature(self, name: str, state: Any) -> None:
        """Turns a feature on or off."""
        XMLReader.getFeature(self, name)

    def getProperty(self, name: str) -> Any:
        """The value of a property."""
        raise SAXNotRecognizedException(f"Property '{name}' not recognized")

    def setProperty(self, name: str, value: Any) -> None:
        """Sets a property."""
        XMLReader.getProperty(self, name)


class IncrementalParser(XMLReader):
    """A parser that can be fed. A subclass supplies `feed`, `close`, `reset` and `prepareParser`."""

    def __init__(self, bufsize: int = 1 << 16) -> None:
        super().__init__()
        self._bufsize = bufsize

    def parse(self: Any, source: Any) -> None:
        from .saxutils import prepare_input_source

        self.prepareParser(source := prepare_input_source(source))
        file = source.getCharacterStream() or source.getByteStream()
        while data := file.read(self._bufsize):
            self.feed(data)
        self.close()

    def _missing(self, *args: Any) -> None:
        raise NotImplementedError("This method must be implemented!")

    feed: Any = _missing
    close: Any = _missing
    reset: Any = _missing
    prepareParser: Any = _missing


class Locator:
    """Tells where the current event is."""

    def getColumnNumber(self) -> Any:
        """The column, or -1."""
        return -1

    def getLineNumber(self) -> Any:
        """The line, or -1."""
        return -1

    def getPublicId(self) -> Any:
        """The public identifier, or None."""

    def getSystemId(self) -> Any:
        """The system identifier, or None."""


class InputSource:
    """Where a document is: a stream of text, a stream of bytes, or an identifier to open."""

    getPublicId, setPublicId = _accessors("_public_id")
    getSystemId, setSystemId = _accessors("_system_id")
    getEncoding, setEncoding = _accessors("_encoding")
    getByteStream, setByteStream = _accessors("_bytes")
    getCharacterStream, setCharacterStream = _accessors("_characters")

    def __init__(self, system_id: Any = None) -> None:
        self._system_id = system_id


def _forwarded(name: str) -> Any:
    return lambda self, *args: getattr(self._attrs, name)(*args)


class AttributesImpl:
    """An element's attributes, as a mapping that cannot be changed."""

    __len__, __getitem__, __contains__, get = map(
        _forwarded, ("__len__", "__getitem__", "__contains__", "get")
    )
    getLength, getValue = __len__, __getitem__

    def __init__(self, attrs: Any) -> None:
        self._attrs = attrs

    def _written(self) -> Any:
        return {name: name for name in self._attrs}

    def keys(self) -> list[Any]:
        """The names."""
        return list(self._attrs)

    getNames = keys

    def values(self) -> list[str]:
        """The values."""
        return list(self._attrs.values())

    def items(self) -> list[Any]:
        """The names and values."""
        return list(self._attrs.items())

    def copy(self) -> Any:
        """One that stays valid after the event."""
        return type(self)(self._attrs)

    def getType(self, name: Any) -> str:
        """Always CDATA."""
        return "CDATA"

    def getQNames(self) -> list[str]:
        """The names as they are written."""
        return list(self._written().values())

    def getQNameByName(self, name: Any) -> Any:
        """How a name is written."""
        return self._written()[name]

    def getNameByQName(self, name: str) -> Any:
        """The name that is written in some way."""
        return {written: key for key, written in self._written().items()}[name]

    def getValueByQName(self, name: str) -> Any:
        """The value of a name as it is written."""
        return self._attrs[self.getNameByQName(name)]


class AttributesNSImpl(AttributesImpl):
    """Attributes whose names are each a namespace and a local name."""

    def __init__(self, attrs: Any, qnames: Any) -> None:
        self._attrs, self._qnames = attrs, qnames

    def _written(self) -> Any:
        return self._qnames

    def copy(self) -> Any:
        return type(self)(self._attrs, self._qnames)
