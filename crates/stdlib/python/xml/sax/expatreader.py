"""The SAX parser. It reads no external entity unless `feature_external_ges` is set."""

from ..parsers import expat
from . import handler
from ._exceptions import SAXNotSupportedException, SAXParseException
from .saxutils import prepare_input_source
from .xmlreader import AttributesImpl, AttributesNSImpl, IncrementalParser, InputSource, Locator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SWITCHES = (handler.feature_namespaces, handler.feature_external_ges, handler.feature_string_interning)


def _split(name: str) -> tuple[tuple[str | None, str], str]:
    """The namespace and local name in what the parser gives, and the name as it was written."""
    uri, local, prefix = [*name.split(" "), None][:3] if " " in name else (None, name, None)
    return (uri, str(local)), f"{prefix}:{local}" if prefix else str(local)


class ExpatParser(IncrementalParser, Locator):
    """A parser that can be fed, and that is its own locator."""

    def __init__(self, namespaceHandling: Any = 0, bufsize: int = 1 << 16) -> None:
        super().__init__(bufsize)
        self._features = dict.fromkeys(handler.all_features, 0) | {
            handler.feature_namespaces: namespaceHandling
        }
        self._properties: dict[str, Any] = dict.fromkeys(
            (handler.property_lexical_handler, handler.property_interning_dict)
        )
        self._source, self._parsing = InputSource(), False
        self._parser: Any = None

    def getFeature(self, name: str) -> Any:
        return self._features[name] if name in self._features else super().getFeature(name)

    def setFeature(self, name: str, state: Any) -> None:
        self.getFeature(name)
        if self._parsing:
            raise SAXNotSupportedException("Cannot set features while parsing")
        if state and name not in _SWITCHES:
            raise SAXNotSupportedException(f"Feature '{name}' is not supported")
        self._features[name] = state

    def getProperty(self, name: str) -> Any:
        if name == handler.property_xml_string and self._parser:
            return self._parser.GetInputContext()
        return self._properties[name] if name in self._properties else super().getProperty(name)

    def setProperty(self, name: str, value: Any) -> None:
        if name not in self._properties:
            super().setProperty(name, value)
        self._properties[name] = value

    def getColumnNumber(self) -> Any:
        return self._parser and self._parser.CurrentColumnNumber

    def getLineNumber(self) -> Any:
        return self._parser.CurrentLineNumber if self._parser else 1

    def getPublicId(self) -> Any:
        return self._source.getPublicId()

    def getSystemId(self) -> Any:
        return self._source.getSystemId()

    def parse(self, source: Any) -> None:
        self._source = prepare_input_source(source)
        try:
            self._begin()
            super().parse(self._source)
        finally:
            self._parsing = False
            self._close_source()

    def _close_source(self) -> None:
        for stream in filter(None, (self._source.getCharacterStream(), self._source.getByteStream())):
            stream.close()

    def prepareParser(self, source: Any) -> None:
        """Notes where the document is."""
        if source.getSystemId() is not None:
            self._parser.SetBase(source.getSystemId())

    def _lexical(self, name: str) -> Any:
        def relay(*args: Any) -> None:
            if (listener := self._properties[handler.property_lexical_handler]) is not None:
                getattr(listener, name)(*((args[0], args[2], args[1]) if name == "startDTD" else args))

        return relay

    def reset(self) -> None:
        """Gets ready for another document."""
        has_namespaces = self._features[handler.feature_namespaces]
        self._parser = parser = expat.ParserCreate(
            self._source.getEncoding(), " " if has_namespaces else None
        )
        parser.namespace_prefixes, self._parsing = True, False
        parser.StartElementHandler = self.start_element_ns if has_namespaces else self.start_element
        parser.EndElementHandler = self.end_element_ns if has_namespaces else self.end_element
        parser.CharacterDataHandler = lambda text: self._cont_handler.characters(text)
        parser.ProcessingInstructionHandler = lambda *given: self._cont_handler.processingInstruction(*given)
        parser.StartNamespaceDeclHandler = lambda *given: self._cont_handler.startPrefixMapping(*given)
        parser.EndNamespaceDeclHandler = lambda prefix: self._cont_handler.endPrefixMapping(prefix)
        parser.SkippedEntityHandler = lambda name, is_parameter: self._cont_handler.skippedEntity(
            "%" * is_parameter + name
        )
        parser.NotationDeclHandler = lambda name, _, system, public: self._dtd_handler.notationDecl(
            name, public, system
        )
        parser.UnparsedEntityDeclHandler = self.unparsed_entity_decl
        parser.ExternalEntityRefHandler, parser.CommentHandler = (
            self.external_entity_ref,
            self._lexical("comment"),
        )
        parser.StartCdataSectionHandler, parser.EndCdataSectionHandler = map(
            self._lexical, ("startCDATA", "endCDATA")
        )
        parser.StartDoctypeDeclHandler, parser.EndDoctypeDeclHandler = map(
            self._lexical, ("startDTD", "endDTD")
        )
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE)

    def _begin(self) -> None:
        self.reset()
        self._parsing = True
        self._cont_handler.setDocumentLocator(self)
        self._cont_handler.startDocument()

    def feed(self, data: Any, isFinal: bool = False) -> None:
        """Takes more of the document."""
        if not self._parsing:
            self._begin()
        try:
            self._parser.Parse(data, isFinal)
        except expat.ExpatError as error:
            self._err_handler.fatalError(
                SAXParseException(str(expat.ErrorString(vars(error)["code"])), error, self)
            )

    def flush(self) -> None:
        """Reads whatever can be read so far."""
        if self._parsing:
            self._parser.SetReparseDeferralEnabled(False)
            self.feed("")
            self._parser.SetReparseDeferralEnabled(True)

    def close(self) -> None:
        """Says that the document has ended."""
        try:
            if self._parsing:
                self.feed("", True)
                self._cont_handler.endDocument()
        finally:
            self._parsing = False

    def start_element(self, name: str, attrs: Any) -> None:
        """Passes on the start of an element."""
        self._cont_handler.startElement(name, AttributesImpl(attrs))

    def end_element(self, name: str) -> None:
        """Passes on the end of an element."""
        self._cont_handler.endElement(name)

    def start_element_ns(self, name: str, attrs: Any) -> None:
        """Passes on the start of an element, with its namespaces."""
        written = dict(map(_split, attrs))
        self._cont_handler.startElementNS(
            _split(name)[0], None, AttributesNSImpl(dict(zip(written, attrs.values(), strict=False)), written)
        )

    def end_element_ns(self, name: str) -> None:
        """Passes on the end of an element, with its namespace."""
        self._cont_handler.endElementNS(_split(name)[0], None)

    def unparsed_entity_decl(self, name: str, base: Any, sysid: Any, pubid: Any, notation_name: str) -> None:
        """Passes on the declaration of an entity that is not XML."""
        self._dtd_handler.unparsedEntityDecl(name, pubid, sysid, notation_name)

    def external_entity_ref(self, context: Any, base: Any, sysid: Any, pubid: Any) -> int:
        """Reads an external entity, if that has been allowed."""
        if not self._features[handler.feature_external_ges]:
            return 1
        source = prepare_input_source(
            self._ent_handler.resolveEntity(pubid, sysid), self._source.getSystemId() or ""
        )
        outer = self._parser, self._source
        self._parser, self._source = self._parser.ExternalEntityParserCreate(context), source
        try:
            file = source.getCharacterStream() or source.getByteStream()
            while data := file.read(self._bufsize):
                self.feed(data)
            self.feed("", True)
        finally:
            self._close_source()
            self._parser, self._source = outer
        return 1


def create_parser(*args: Any, **kwargs: Any) -> ExpatParser:
    """A new parser."""
    return ExpatParser(*args, **kwargs)
