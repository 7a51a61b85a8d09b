"""Writing events out, passing them on, and opening a source."""

import codecs
import io
import os
import sys

from .handler import ContentHandler
from .saxutils import escape, quoteattr
from .xmlreader import InputSource, XMLReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class XMLGenerator(ContentHandler):
    """Writes the events that it hears as XML, to a text file or a binary one."""

    def __init__(
        self, out: Any = None, encoding: str = "iso-8859-1", short_empty_elements: bool = False
    ) -> None:
        out = sys.stdout if out is None else out
        encode = codecs.getincrementalencoder(encoding)("xmlcharrefreplace")
        if hasattr(out, "seekable") and not isinstance(out, io.TextIOBase) and out.seekable() and out.tell():
            encode.setstate(0)  # A byte order mark belongs only at the start.
        is_text = isinstance(out, (io.TextIOBase, codecs.StreamWriter, codecs.StreamReaderWriter))
        self._write = out.write if is_text else lambda text: out.write(encode.encode(text))
        self._flush, self._encoding = getattr(out, "flush", lambda: None), encoding
        self._short_empty_elements, self._pending_start_element = short_empty_elements, False
        self._scopes: list[dict[Any, Any]] = [{"http://www.w3.org/XML/1998/namespace": "xml"}]
        self._undeclared: list[Any] = []

    def _finish_pending_start_element(self, endElement: bool = False) -> None:
        if self._pending_start_element:
            self._pending_start_element = False
            self._write(">")

    def _put(self, text: Any) -> None:
        if text:
            self._finish_pending_start_element()
            self._write(text)

    def _qname(self, name: Any) -> Any:
        prefix = name[0] and self._scopes[-1][name[0]]
        return f"{prefix}:{name[1]}" if prefix else name[1]

    def _open(self, name: str, attributes: Any) -> None:
        written = "".join(f" {key}={quoteattr(value)}" for key, value in attributes)
        self._put(f"<{name}{written}{'' if self._short_empty_elements else '>'}")
        self._pending_start_element = self._short_empty_elements

    def startDocument(self) -> None:
        self._put(f'<?xml version="1.0" encoding="{self._encoding}"?>\n')

    def endDocument(self) -> None:
        self._flush()

    def startPrefixMapping(self, prefix: Any, uri: Any) -> None:
        self._scopes.append(self._scopes[-1] | {uri: prefix})
        self._undeclared.append((f"xmlns:{prefix}" if prefix else "xmlns", uri or ""))

    def endPrefixMapping(self, prefix: Any) -> None:
        self._scopes.pop()

    def startElement(self, name: str, attrs: Any) -> None:
        self._open(name, attrs.items())

    def endElement(self, name: str) -> None:
        is_empty, self._pending_start_element = self._pending_start_element, False
        self._write("/>" if is_empty else f"</{name}>")

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        bindings, self._undeclared = self._undeclared, []
        self._open(self._qname(name), bindings + [(self._qname(key), value) for key, value in attrs.items()])

    def endElementNS(self, name: Any, qname: Any) -> None:
        XMLGenerator.endElement(self, self._qname(name))

    def _as_text(self, content: Any) -> Any:
        return content if isinstance(content, str) or not content else str(content, self._encoding)

    def characters(self, content: str) -> None:
        self._put(content and escape(self._as_text(content)))

    def ignorableWhitespace(self, whitespace: str) -> None:
        self._put(self._as_text(whitespace))

    def processingInstruction(self, target: str, data: str) -> None:
        self._put(f"<?{target} {data}?>")


class XMLFilterBase(XMLReader):
    """Stands between a parser and its handlers, and passes everything on until a subclass steps in."""

    def __init__(self, parent: Any = None) -> None:
        super().__init__()
        self._parent = parent

    def getParent(self) -> Any:
        """The parser."""
        return self._parent

    def setParent(self, parent: Any) -> None:
        """Sets the parser."""
        self._parent = parent

    def parse(self, source: Any) -> None:
        for role in "ContentHandler", "DTDHandler", "EntityResolver", "ErrorHandler":
            getattr(self._parent, f"set{role}")(self)
        self._parent.parse(source)


def _passing(owner: str, name: str) -> Any:
    return lambda self, *args: getattr(getattr(self, owner), name)(*args)


for _owner, _names in {
    "_cont_handler": [it for it in vars(ContentHandler) if it[0] != "_"],
    "_dtd_handler": ["notationDecl", "unparsedEntityDecl"],
    "_ent_handler": ["resolveEntity"],
    "_err_handler": ["error", "fatalError", "warning"],
    "_parent": ["setLocale", "getFeature", "setFeature", "getProperty", "setProperty"],
}.items():
    for _name in _names:
        setattr(XMLFilterBase, _name, _passing(_owner, _name))


def prepare_input_source(source: Any, base: str = "") -> Any:
    """An `InputSource` with an open stream, from a path, a URL, a file or another `InputSource`."""
    if isinstance(source, (str, os.PathLike)):
        source = InputSource(os.fspath(source))
    elif hasattr(file := source, "read"):
        source = InputSource(file.name if isinstance(getattr(file, "name", None), str) else None)
        (source.setCharacterStream if isinstance(file.read(0), str) else source.setByteStream)(file)
    if source.getCharacterStream() is None and source.getByteStream() is None:
        if os.path.isfile(path := os.path.join(os.path.dirname(base), source.getSystemId())):
            source.setByteStream(open(path, "rb"))  # noqa: SIM115
        else:
            from urllib.parse import urljoin
            from urllib.request import urlopen

            source.setByteStream(urlopen(path := urljoin(base, source.getSystemId())))
        source.setSystemId(path)
    return source
