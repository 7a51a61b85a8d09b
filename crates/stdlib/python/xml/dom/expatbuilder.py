"""Building a document from what the parser finds."""

import os
from types import SimpleNamespace

from ..parsers import expat
from . import XMLNS_NAMESPACE, minidom
from ._nodes import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ExpatBuilder:
    """Takes names as they are written. Packages extend `install` to change the parser's handlers."""

    def __init__(self, options: Any = None) -> None:
        self._options = options or SimpleNamespace(namespace_declarations=True)
        self._parser: Any = None
        self.reset()

    def reset(self) -> None:
        """Starts a new document."""
        self.document: Any = minidom.Document()
        self.curNode: Any = self.document
        self._in_cdata = False
        self._bindings: list[tuple[Any, Any]] = []

    def createParser(self) -> Any:
        """A new parser."""
        return expat.ParserCreate()

    def getParser(self) -> Any:
        """The parser, with its handlers."""
        if not self._parser:
            self._parser = self.createParser()
            self._parser.buffer_text = self._parser.specified_attributes = True
            self.install(self._parser)
        return self._parser

    def install(self, parser: Any) -> None:
        """Sets a parser's handlers."""
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.EndElementHandler = lambda _: setattr(self, "curNode", self.curNode.parentNode)
        parser.CommentHandler = lambda text: self._aside(self.document.createComment(text))
        parser.ProcessingInstructionHandler = lambda *given: self._aside(
            self.document.createProcessingInstruction(*given)
        )
        parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = self._start_cdata, self._end_cdata
        parser.StartDoctypeDeclHandler, parser.EndDoctypeDeclHandler = self._start_doctype, self._end_doctype
        parser.EntityDeclHandler, parser.AttlistDeclHandler, parser.XmlDeclHandler = (
            self._entity,
            self._attribute,
            self._declaration,
        )
        parser.NotationDeclHandler = lambda name, _, system, public: self.document.doctype.notations.append(
            minidom.Notation(name, public, system)
        )

    def _declaration(self, version: str, encoding: Any, standalone: int) -> None:
        vars(self.document).update(
            version=version, encoding=encoding, standalone=None if standalone < 0 else bool(standalone)
        )

    def _start_doctype(self, name: str, system: Any, public: Any, has_subset: int) -> None:
        self.curNode = self.document.appendChild(
            self.document.implementation.createDocumentType(name, public, system)
        )
        self.curNode.ownerDocument = self.document
        self._source = self._parser.GetInputContext() if has_subset else None

    def _end_doctype(self) -> None:
        if self._source is not None:
            subset = self._source[1 : -len(self._parser.GetInputContext())].decode().rpartition("]")[0]
            self.curNode.internalSubset = subset.replace("\r\n", "\n").replace("\r", "\n")
        self.curNode = self.document

    def _entity(
        self, name: str, is_parameter: int, value: Any, base: Any, system: Any, public: Any, notation: Any
    ) -> None:
        if not is_parameter:
            self.curNode.entities.append(entity := minidom.Entity(name, public, system, notation))
            entity.childNodes += [] if value is None else [self.document.createTextNode(value)]

    def _attribute(self, element: str, name: str, kind: str, *details: Any) -> None:
        if kind == "ID":
            self.document._id_attributes.add((element, name))

    def _aside(self, node: Any) -> None:
        if self.curNode.nodeType != node.DOCUMENT_TYPE_NODE:
            self.curNode.appendChild(node)

    def _start_cdata(self) -> None:
        self._in_cdata, self._before_cdata = True, self.curNode.lastChild

    def _end_cdata(self) -> None:
        self._in_cdata = False

    def _text(self, text: str) -> None:
        last = self.curNode.lastChild
        if last is not self._before_cdata if self._in_cdata else type(last) is Text:
            last.data += text
        else:
            self.curNode.appendChild(
                (self.document.createCDATASection if self._in_cdata else self.document.createTextNode)(text)
            )

    def _split(self, name: str) -> tuple[Any, str]:
        uri, local, *prefix = name.split(" ") if " " in name else (None, name)
        return uri, ":".join([*prefix, str(local)])

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.curNode = element = self.curNode.appendChild(self.document.createElementNS(*self._split(name)))
        for prefix, uri in self._bindings:
            element.setAttributeNS(XMLNS_NAMESPACE, f"xmlns:{prefix}" if prefix else "xmlns", uri)
        self._bindings.clear()
        for key, value in attributes.items():
            element.setAttributeNS(*self._split(key), value) if " " in key else element.setAttribute(
                key, value
            )

    def parseString(self, string: Any) -> Any:
        """The document in some text or bytes."""
        self.getParser().Parse(string, True)
        document, self._parser = self.document, None
        self.reset()
        return document

    def parseFile(self, file: Any) -> Any:
        """The document in an open file."""
        return self.parseString(file.read())


class Namespaces:
    """Makes a builder resolve namespaces."""

    def createParser(self) -> Any:
        """A new parser."""
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.namespace_prefixes = True
        parser.StartNamespaceDeclHandler = self.start_namespace_decl_handler
        return parser

    def start_namespace_decl_handler(self, prefix: Any, uri: Any) -> None:
        """Notes a declaration, which becomes an attribute of the next element."""
        vars(self)["_bindings"].append((prefix, uri))

    def _initNamespaces(self) -> None:
        vars(self)["_bindings"] = []


class ExpatBuilderNS(Namespaces, ExpatBuilder):
    """The usual builder."""


def parse(file: Any, namespaces: bool = True) -> Any:
    """The document in a file or at a path."""
    if not isinstance(file, (str, os.PathLike)):
        return parseString(file.read(), namespaces)
    with open(file, "rb") as opened:
        return parseString(opened.read(), namespaces)


def parseString(string: Any, namespaces: bool = True) -> Any:
    """The document in some text or bytes."""
    return (ExpatBuilderNS if namespaces else ExpatBuilder)().parseString(string)
