"""A small implementation of the Document Object Model."""

from ._elements import CONTENT, Attr, Element, NamedNodeMap, Searchable  # noqa: F401
from ._nodes import (
    CDATASection,
    Comment,
    Node,
    NodeList,
    ProcessingInstruction,
    Text,
    alias,
    dom,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class DocumentFragment(Node):
    """Nodes that are inserted together."""

    nodeType, nodeName, _holds = Node.DOCUMENT_FRAGMENT_NODE, "#document-fragment", CONTENT

    def __init__(self) -> None:
        self.childNodes = NodeList()

    def _twin(self, document: Any) -> Any:
        return DocumentFragment()


class Notation(Node):
    """A notation that a document's type declares."""

    nodeType = Node.NOTATION_NODE

    def __init__(self, name: str, publicId: Any, systemId: Any) -> None:
        self.nodeName, self.publicId, self.systemId = name, publicId, systemId


class Entity(Notation):
    """An entity that a document's type declares."""

    nodeType, encoding, version, actualEncoding = Node.ENTITY_NODE, None, None, None

    def __init__(self, name: str, publicId: Any, systemId: Any, notation: Any) -> None:
        super().__init__(name, publicId, systemId)
        self.notationName, self.childNodes = notation, NodeList()


class _Declared(NodeList):
    def getNamedItem(self, name: str) -> Any:
        return next((it for it in self if it.nodeName == name), None)

    def __getitem__(self, key: Any) -> Any:
        return {it.nodeName: it for it in self}[key] if isinstance(key, str) else super().__getitem__(key)


class DocumentType(Node):
    """A document's type."""

    nodeType, nodeName = Node.DOCUMENT_TYPE_NODE, alias("name")
    publicId: Any = None
    systemId: Any = None
    internalSubset: Any = None

    def __init__(self, qualifiedName: Any) -> None:
        self.name, self.entities, self.notations = qualifiedName, _Declared(), _Declared()

    def _twin(self, document: Any) -> Any:
        twin = DocumentType(self.name)
        twin.publicId, twin.systemId, twin.internalSubset = self.publicId, self.systemId, self.internalSubset
        return twin

    def _copy(self, document: Any, deep: Any) -> Any:
        twin = super()._copy(document, deep)
        if deep:
            twin.entities, twin.notations = _Declared(self.entities), _Declared(self.notations)
        return twin

    def cloneNode(self, deep: Any) -> Any:
        return self._copy(None, deep) if self.ownerDocument is None else None

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        """Writes the node."""
        system = f"'{self.systemId}'"
        place = (
            f"{newl}  PUBLIC '{self.publicId}'{newl}  {system}"
            if self.publicId
            else f"{newl}  SYSTEM {system}"
            if self.systemId
            else ""
        )
        subset = "" if self.internalSubset is None else f" [{self.internalSubset}]"
        writer.write(f"<!DOCTYPE {self.name}{place}{subset}>{newl}")


class DOMImplementation:
    """Makes documents."""

    def hasFeature(self, feature: str, version: Any) -> bool:
        """Whether it has a feature."""
        return feature.lower() in ("core", "xml") and version in ("1.0", "2.0", "", None)

    def createDocumentType(self, qualifiedName: str, publicId: Any, systemId: Any) -> DocumentType:
        """A type for `createDocument`."""
        made = DocumentType(qualifiedName)
        made.publicId, made.systemId = publicId, systemId
        return made

    def createDocument(self, namespaceURI: Any, qualifiedName: Any, doctype: Any) -> Document:
        """A document with a root element, unless all three are None."""
        document = Document()
        if doctype and doctype.parentNode is not None:
            raise dom.WrongDocumentErr("doctype object owned by another DOM tree")
        if doctype:
            document.appendChild(doctype).ownerDocument = document
        if qualifiedName:
            if ":" in qualifiedName and not namespaceURI:
                raise dom.NamespaceErr("illegal use of prefix without namespaces")
            document.appendChild(document.createElementNS(namespaceURI, qualifiedName))
        elif namespaceURI is not None or doctype is not None:
            raise dom.InvalidCharacterErr("Element with no name")
        return document


def _maker(kind: Any) -> Any:
    def create(self: Any, *args: Any) -> Any:
        if kind in (Text, CDATASection) and not isinstance(args[0], str):
            raise TypeError("node contents must be a string")
        node = kind(*args)
        node.ownerDocument = self
        return node

    return create


class Document(Searchable):
    """A whole document, which also makes the nodes for it."""

    nodeType, nodeName, implementation = Node.DOCUMENT_NODE, "#document", DOMImplementation()
    _holds = (Node.ELEMENT_NODE, Node.PROCESSING_INSTRUCTION_NODE, Node.COMMENT_NODE, Node.DOCUMENT_TYPE_NODE)
    version = encoding = standalone = actualEncoding = documentURI = _origin = None
    documentElement = property(
        lambda self: next((it for it in self.childNodes if isinstance(it, Element)), None)
    )
    doctype = property(
        lambda self: next((it for it in self.childNodes if isinstance(it, DocumentType)), None)
    )
    createElement, createAttribute, createDocumentFragment = map(_maker, (Element, Attr, DocumentFragment))
    createTextNode, createCDATASection, createComment = map(_maker, (Text, CDATASection, Comment))
    createProcessingInstruction = _maker(ProcessingInstruction)

    def __init__(self) -> None:
        self.childNodes = NodeList()
        # The names of each element and attribute that its type declares as an ID.
        self._id_attributes: set[tuple[str, str]] = set()

    def _check_child(self, child: Any) -> None:
        super()._check_child(child)
        if isinstance(child, Element) and self.documentElement not in (None, child):
            raise dom.HierarchyRequestErr("two document elements disallowed")

    def _twin(self, document: Any) -> Any:
        twin: Any = Document()
        vars(twin).update(
            {name: getattr(self, name) for name in ("version", "encoding", "standalone", "_id_attributes")},
            _origin=self,
        )
        return twin

    def cloneNode(self, deep: Any) -> Any:
        return self._copy(None, True) if deep else None

    def createElementNS(self, namespaceURI: Any, qualifiedName: str) -> Any:
        """An element in a namespace."""
        return self.createElement(qualifiedName, namespaceURI, qualifiedName.rpartition(":")[0] or None)

    def createAttributeNS(self, namespaceURI: Any, qualifiedName: str) -> Any:
        """An attribute in a namespace."""
        return self.createAttribute(
            qualifiedName, namespaceURI, None, qualifiedName.rpartition(":")[0] or None
        )

    def getElementById(self, id: str) -> Any:
        """The element with an ID, or None."""
        every = self.getElementsByTagName("*")
        return next(
            (it for it in every if any(own.value == id and own.isId for own in it._attrs.values())), None
        )

    def importNode(self, node: Any, deep: Any) -> Any:
        """A copy, for this document, of a node of another."""
        if isinstance(node, (Document, DocumentType)):
            raise dom.NotSupportedErr("cannot import documents or their types")
        return node._copy(self, deep)

    def renameNode(self, n: Any, namespaceURI: Any, name: str) -> Any:
        """Gives an element or an attribute another name."""
        if n.ownerDocument is not self:
            raise dom.WrongDocumentErr("cannot rename nodes from other documents")
        if not isinstance(n, (Element, Attr)):
            raise dom.NotSupportedErr("renameNode() only applies to element and attribute nodes")
        if name.partition(":")[0] == "xmlns" and namespaceURI != dom.XMLNS_NAMESPACE:
            raise dom.NamespaceErr("illegal use of 'xmlns'")
        if owner := getattr(n, "ownerElement", None):
            owner.removeAttributeNode(n)
        n.nodeName, n.namespaceURI, n.prefix = name, namespaceURI, name.rpartition(":")[0] or None
        if owner:
            owner.setAttributeNode(n)
        return n

    def writexml(
        self,
        writer: Any,
        indent: str = "",
        addindent: str = "",
        newl: str = "",
        encoding: Any = None,
        standalone: Any = None,
    ) -> None:
        """Writes the document, after its declaration."""
        settings = [f'encoding="{encoding}"'] if encoding else []
        settings += [] if standalone is None else [f'standalone="{"yes" if standalone else "no"}"']
        writer.write(f'<?xml version="1.0" {" ".join(settings)}?>{newl}')
        for child in self.childNodes:
            child.writexml(writer, indent, addindent, newl)


def getDOMImplementation(features: Any = None) -> Any:
    """The implementation, or None if it lacks one of some features."""
    has_all = all(Document.implementation.hasFeature(*it) for it in dom._feature_pairs(features))
    return Document.implementation if has_all else None


def _do_pulldom_parse(func: Any, args: Any, kwargs: Any) -> Any:
    events = func(*args, **kwargs)
    events.expandNode(document := events.getEvent()[1])
    return document


def parse(file: Any, parser: Any = None, bufsize: Any = None) -> Any:
    """The document in a file or at a path. `parser` is one of SAX."""
    from . import expatbuilder, pulldom

    return (
        expatbuilder.parse(file)
        if parser is None
        else _do_pulldom_parse(pulldom.parse, (file, parser, bufsize), {})
    )


def parseString(string: Any, parser: Any = None) -> Any:
    """The document in some text or bytes."""
    from . import expatbuilder, pulldom

    return (
        expatbuilder.parseString(string)
        if parser is None
        else _do_pulldom_parse(pulldom.parseString, (string, parser), {})
    )
