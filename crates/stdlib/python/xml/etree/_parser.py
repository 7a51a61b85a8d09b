"""Passing what the parser finds to a target."""

from collections import deque

from _xml import TreeBuilder

from ..parsers import expat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ParseError(SyntaxError):
    """A document is not well formed. `position` has the line and the column."""

    code: int
    position: tuple[int, int]


def _relay(target: Any, event: str, events: Any) -> Any:
    """What calls the target's method for an event, and notes its result if there is a queue for that."""
    method = getattr(target, event.replace("-", "_"), None)
    if events is None:
        return method
    if method and event == "start":
        return lambda tag, attributes: events.append(("start", method(tag, attributes)))
    if method and event == "end":
        return lambda tag: events.append(("end", method(tag)))
    return lambda *args: events.append(
        (event, method(*args) if method else args if event == "start-ns" else None)
    )


class XMLParser:
    """Reports a document to a target, by default a `TreeBuilder`."""

    version = "Expat {}.{}.{}".format(*expat.version_info)

    def __init__(self, *, target: Any = None, encoding: Any = None) -> None:
        self.target = target = TreeBuilder() if target is None else target
        self.entity: dict[str, str] = {}
        self.events: Any = deque()
        self.parser = self._parser = parser = expat.ParserCreate(encoding, "}", None)
        parser.buffer_text = parser._uses_braces = True
        parser.CharacterDataHandler = getattr(target, "data", None)
        parser.SkippedEntityHandler = self._undeclared
        parser.ExternalEntityRefHandler = lambda name, *_: self._undeclared(name) or 1
        if hasattr(target, "doctype"):
            parser.StartDoctypeDeclHandler = lambda name, system, public, _: (
                system is None or target.doctype(name, public, system)
            )
        self._listen(())

    def _listen(self, wanted: Any) -> None:
        parser = self.parser
        start, end, start_ns, end_ns, parser.CommentHandler, parser.ProcessingInstructionHandler = [
            _relay(self.target, it, self.events if it in wanted else None)
            for it in ("start", "end", "start-ns", "end-ns", "comment", "pi")
        ]
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.StartNamespaceDeclHandler = start_ns and (
            lambda prefix, uri: start_ns(prefix or "", uri or "")
        )
        parser.EndNamespaceDeclHandler = end_ns and (lambda prefix: end_ns(prefix or ""))

    def _undeclared(self, name: str, is_parameter: int = 0) -> Any:
        if name not in self.entity:
            line, column = self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber
            fault = ParseError(f"undefined entity &{name};: line {line}, column {column}")
            fault.code, fault.position = 11, (line, column)
            raise fault
        if hasattr(self.target, "data"):
            self.target.data(self.entity[name])

    def _parse(self, data: Any, is_last: bool) -> None:
        try:
            self.parser.Parse(data, is_last)
        except expat.ExpatError as error:
            fault = ParseError(str(error))
            fault.code, fault.position = error.code, (error.lineno, error.offset)
            raise fault from None

    def feed(self, data: Any) -> None:
        """Takes more of the document, as text or as bytes."""
        self._parse(data, False)

    def flush(self) -> None:
        """Reads whatever can be read so far."""
        self.parser.SetReparseDeferralEnabled(False)
        self._parse("", False)
        self.parser.SetReparseDeferralEnabled(True)

    def close(self) -> Any:
        """Says that the document has ended, and returns what the target made of it."""
        self._parse("", True)
        # These refer back to this object, which would keep the tree until the next collection.
        self.parser.SkippedEntityHandler = self.parser.ExternalEntityRefHandler = None
        return self.target.close() if hasattr(self.target, "close") else None
