"""A document as a stream of events, in which any element can be expanded into a tree."""

import io
from collections import deque

from ..sax import make_parser
from ..sax.handler import ContentHandler, feature_namespaces
from . import XMLNS_NAMESPACE, minidom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

START_ELEMENT, END_ELEMENT, COMMENT, CHARACTERS = "START_ELEMENT", "END_ELEMENT", "COMMENT", "CHARACTERS"
START_DOCUMENT, END_DOCUMENT, PROCESSING_INSTRUCTION = (
    "START_DOCUMENT",
    "END_DOCUMENT",
    "PROCESSING_INSTRUCTION",
)
IGNORABLE_WHITESPACE, default_bufsize = "IGNORABLE_WHITESPACE", 1 << 14


class PullDOM(ContentHandler):
    """Makes a node for each event of SAX, and queues the two."""

    def __init__(self, documentFactory: Any = None) -> None:
        self.document = (documentFactory or minidom.Document.implementation).createDocument(None, None, None)
        self.events: Any = deque()
        self.elementStack: list[Any] = []
        self._prefixes: list[dict[Any, Any]] = [{"http://www.w3.org/XML/1998/namespace": "xml"}]
        self._bindings: list[Any] = []

    def _note(self, event: str, node: Any) -> None:
        self.events.append((event, node))

    def startDocument(self) -> None:
        self._note(START_DOCUMENT, self.document)

    def endDocument(self) -> None:
        self._note(END_DOCUMENT, self.document)

    def startPrefixMapping(self, prefix: Any, uri: Any) -> None:
        self._prefixes.append(self._prefixes[-1] | {uri: prefix})
        self._bindings.append((f"xmlns:{prefix}" if prefix else "xmlns", uri))

    def endPrefixMapping(self, prefix: Any) -> None:
        self._prefixes.pop()

    def _written(self, uri: Any, local: str) -> tuple[Any, str]:
        prefix = self._prefixes[-1].get(uri)
        return uri, f"{prefix}:{local}" if prefix else local

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        element = self.document.createElementNS(*self._written(*name))
        while self._bindings:
            element.setAttributeNS(XMLNS_NAMESPACE, *self._bindings.pop(0))
        for key, value in attrs.items():
            element.setAttributeNS(*self._written(*key), value)
        if not self.elementStack:
            self.document.appendChild(element)
        self.elementStack.append(element)
        self._note(START_ELEMENT, element)

    def startElement(self, name: str, attrs: Any) -> None:
        self.startElementNS((None, name), name, {(None, key): value for key, value in attrs.items()})

    def endElementNS(self, name: Any, qname: Any = None) -> None:
        self._note(END_ELEMENT, self.elementStack.pop())

    endElement = endElementNS

    def comment(self, s: str) -> None:
        """Queues a comment."""
        self._note(COMMENT, self.document.createComment(s))

    def processingInstruction(self, target: str, data: str) -> None:
        self._note(PROCESSING_INSTRUCTION, self.document.createProcessingInstruction(target, data))

    def characters(self, content: str) -> None:
        self._note(CHARACTERS, self.document.createTextNode(content))

    def ignorableWhitespace(self, whitespace: str) -> None:
        self._note(IGNORABLE_WHITESPACE, self.document.createTextNode(whitespace))


class DOMEventStream:
    """Iterates over pairs of an event and a node."""

    def __init__(self, stream: Any, parser: Any, bufsize: int) -> None:
        self.stream, self.parser, self.bufsize = stream, parser, bufsize
        self.reset()

    def reset(self) -> None:
        """Starts afresh."""
        self.pulldom, self._has_ended = PullDOM(), False
        self.parser.setFeature(feature_namespaces, 1)
        self.parser.setContentHandler(self.pulldom)

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if event := self.getEvent():
            return event
        raise StopIteration

    def getEvent(self) -> Any:
        """The next event and its node, or None."""
        while not self.pulldom.events and not self._has_ended:
            data = self.stream.read(self.bufsize)
            self._has_ended = not data
            self.parser.feed(data) if data else self.parser.close()
        return self.pulldom.events.popleft() if self.pulldom.events else None

    def expandNode(self, node: Any) -> None:
        """Reads on to the end of an element, and gives it all that it holds."""
        parents = [node]
        for event, inner in self:
            if inner is node:
                return
            if event == END_ELEMENT:
                parents.pop()
            else:
                parents[-1].appendChild(inner)
                parents += [inner] * (event == START_ELEMENT)

    def clear(self) -> None:
        """Lets go of the stream and the parser."""
        self.stream = self.parser = None


def parse(stream_or_string: Any, parser: Any = None, bufsize: int | None = None) -> DOMEventStream:
    """The events of a file, or of the one at a path."""
    stream = open(stream_or_string, "rb") if isinstance(stream_or_string, str) else stream_or_string  # noqa: SIM115
    return DOMEventStream(stream, parser or make_parser(), bufsize or default_bufsize)


def parseString(string: Any, parser: Any = None) -> DOMEventStream:
    """The events of some text or bytes."""
    return parse(io.StringIO(string) if isinstance(string, str) else io.BytesIO(string), parser)
