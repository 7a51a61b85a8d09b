"""The handlers that a parser calls. Each method does nothing until a subclass gives it a body."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

version = "2.0beta"
all_features = [
    f"http://xml.org/sax/features/{it}"
    for it in (
        "namespaces",
        "namespace-prefixes",
        "string-interning",
        "validation",
        "external-general-entities",
        "external-parameter-entities",
    )
]
feature_namespaces, feature_namespace_prefixes, feature_string_interning = all_features[:3]
feature_validation, feature_external_ges, feature_external_pes = all_features[3:]
all_properties = [
    f"http://xml.org/sax/properties/{it}"
    for it in ("lexical-handler", "dom-node", "declaration-handler", "xml-string")
]
all_properties += [f"http://www.python.org/sax/properties/{it}" for it in ("encoding", "interning-dict")]
property_lexical_handler, property_dom_node, property_declaration_handler = all_properties[:3]
property_xml_string, property_encoding, property_interning_dict = all_properties[3:]


class ErrorHandler:
    """Raises errors, and prints warnings."""

    def error(self, exception: Any) -> None:
        """A fault that could be passed over."""
        raise exception

    def fatalError(self, exception: Any) -> None:
        """A fault that ends the parsing."""
        raise exception

    def warning(self, exception: Any) -> None:
        """Something doubtful."""
        print(exception)


class ContentHandler:
    """Hears what a document holds."""

    _locator: Any = None

    def setDocumentLocator(self, locator: Any) -> None:
        """Gets what tells the place of each event."""
        self._locator = locator

    def startDocument(self) -> None:
        """The document starts."""

    def endDocument(self) -> None:
        """The document ends."""

    def startPrefixMapping(self, prefix: Any, uri: Any) -> None:
        """A prefix is bound to a namespace."""

    def endPrefixMapping(self, prefix: Any) -> None:
        """That binding ends."""

    def startElement(self, name: str, attrs: Any) -> None:
        """An element starts."""

    def endElement(self, name: str) -> None:
        """An element ends."""

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        """An element starts, whose name is a namespace and a local name."""

    def endElementNS(self, name: Any, qname: Any) -> None:
        """Such an element ends."""

    def characters(self, content: str) -> None:
        """Some text, which may come in several pieces."""

    def ignorableWhitespace(self, whitespace: str) -> None:
        """Blanks between elements."""

    def processingInstruction(self, target: str, data: str) -> None:
        """An instruction."""

    def skippedEntity(self, name: str) -> None:
        """An entity that was not read."""


class DTDHandler:
    """Hears the declarations that an application may need."""

    def notationDecl(self, name: str, publicId: Any, systemId: Any) -> None:
        """A notation."""

    def unparsedEntityDecl(self, name: str, publicId: Any, systemId: Any, ndata: str) -> None:
        """An entity that is not XML."""


class EntityResolver:
    """Finds external entities."""

    def resolveEntity(self, publicId: Any, systemId: Any) -> Any:
        """The identifier or the source to read."""
        return systemId


class LexicalHandler:
    """Hears how a document is written."""

    def comment(self, content: str) -> None:
        """A comment."""

    def startDTD(self, name: str, public_id: Any, system_id: Any) -> None:
        """The document's type starts."""

    def endDTD(self) -> None:
        """The document's type ends."""

    def startCDATA(self) -> None:
        """A CDATA section starts."""

    def endCDATA(self) -> None:
        """A CDATA section ends."""
