"""Reading, searching, changing and writing XML documents."""  # noqa: N999

from contextlib import nullcontext
from functools import partial

from _xml import Element, SubElement, TreeBuilder, escaped

from . import ElementPath, _writer  # noqa: F401
from ._canonical import C14NWriterTarget, canonicalize
from ._element import PI, Comment, ProcessingInstruction, QName, indent, iselement
from ._parser import ParseError, XMLParser
from ._writer import HTML_EMPTY, register_namespace, serialize  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "PI",
    "VERSION",
    "XML",
    "XMLID",
    "Comment",
    "Element",
    "ElementTree",
    "ParseError",
    "ProcessingInstruction",
]
__all__ += [
    "QName",
    "SubElement",
    "TreeBuilder",
    "XMLParser",
    "XMLPullParser",
    "dump",
    "fromstring",
    "fromstringlist",
]
__all__ += ["indent", "iselement", "iterparse", "parse", "register_namespace", "tostring", "tostringlist"]
__all__ += ["C14NWriterTarget", "canonicalize"]

VERSION = "1.3.0"

# Packages with serializers of their own use these by name.
_namespace_map = vars(register_namespace)["_namespace_map"] = _writer.prefixes
_escape_cdata, _escape_attrib, _escape_attrib_html = (
    partial(escaped, it) for it in (_writer.IN_TEXT, _writer.IN_VALUE, _writer.IN_HTML_VALUE)
)

for _class in ParseError, QName, XMLParser, Comment, ProcessingInstruction:
    _class.__module__ = __name__


def _opened(file: Any, mode: str) -> Any:
    return nullcontext(file) if hasattr(file, "read" if mode == "rb" else "write") else open(file, mode)


def fromstringlist(sequence: Any, parser: Any = None) -> Any:
    """The root of a document that is given in pieces."""
    parser = parser or XMLParser()
    for piece in sequence:
        parser.feed(piece)
    return parser.close()


def fromstring(text: Any, parser: Any = None) -> Any:
    """The root of a document."""
    return fromstringlist([text], parser)


XML = fromstring


def XMLID(text: Any, parser: Any = None) -> Any:
    """The root of a document, and its elements by their `id` attributes."""
    root = fromstring(text, parser)
    return root, {it.get("id"): it for it in root.iter() if it.get("id")}


def tostring(
    element: Any,
    encoding: Any = None,
    method: Any = None,
    *,
    xml_declaration: Any = None,
    default_namespace: Any = None,
    short_empty_elements: bool = True,
) -> Any:
    """An element as bytes, or with the encoding "unicode" as text."""
    encoding, method = encoding or "us-ascii", method or "xml"
    text, is_text = (
        serialize(element, method, default_namespace, short_empty_elements),
        encoding.lower() == "unicode",
    )
    if xml_declaration is None:
        xml_declaration = encoding.lower() not in ("unicode", "utf-8", "us-ascii")
    if xml_declaration and method == "xml":
        text = f"<?xml version='1.0' encoding='{'utf-8' if is_text else encoding}'?>\n{text}"
    return text if is_text else text.encode(encoding, "xmlcharrefreplace")


def tostringlist(element: Any, *args: Any, **options: Any) -> list[Any]:
    """The same, as a list of pieces."""
    return [tostring(element, *args, **options)]


def dump(elem: Any) -> None:
    """Prints an element or a tree."""
    print(tostring(elem.getroot() if isinstance(elem, ElementTree) else elem, "unicode").removesuffix("\n"))


def _on_root(name: str) -> Any:
    def method(self: Any, path: Any, *args: Any, **kwargs: Any) -> Any:
        if path[:1] == "/":
            from warnings import warn

            path = f".{path}"
            warn(f"A search from the root is taken as {path!r}, which may change", FutureWarning, 2)
        return getattr(self._root, name)(path, *args, **kwargs)

    return method


class ElementTree:
    """A whole document."""

    find, findall, findtext, iterfind = map(_on_root, ("find", "findall", "findtext", "iterfind"))

    def __init__(self, element: Any = None, file: Any = None) -> None:
        if element is not None and not iselement(element):
            raise TypeError(f"expected an Element, not {type(element).__name__}")
        self._root = element
        if file:
            self.parse(file)

    def getroot(self) -> Any:
        """The outermost element."""
        return self._root

    def _setroot(self, element: Any) -> None:
        self._root = element

    def iter(self, tag: Any = None) -> Any:
        """The elements with a tag, or all of them, in the document's order."""
        return self._root.iter(tag)

    def parse(self, source: Any, parser: Any = None) -> Any:
        """Reads a file, and returns its root."""
        with _opened(source, "rb") as file:
            parser = parser or XMLParser()
            while data := file.read(1 << 16):
                parser.feed(data)
        self._root = parser.close()
        return self._root

    def write(
        self,
        file_or_filename: Any,
        encoding: Any = None,
        xml_declaration: Any = None,
        default_namespace: Any = None,
        method: Any = None,
        *,
        short_empty_elements: bool = True,
    ) -> None:
        """Writes the document to a file, which is left alone if the document cannot be written."""
        data = tostring(
            self._root,
            encoding,
            method,
            xml_declaration=xml_declaration,
            default_namespace=default_namespace,
            short_empty_elements=short_empty_elements,
        )
        with _opened(file_or_filename, "wb") as file:
            file.write(data.encode() if isinstance(data, str) and file is not file_or_filename else data)


def parse(source: Any, parser: Any = None) -> ElementTree:
    """The document in a file."""
    return ElementTree(ElementTree().parse(source, parser))


class XMLPullParser:
    """Is fed a document, and tells what it has met so far."""

    def __init__(self, events: Any = None, *, _parser: Any = None) -> None:
        self._parser = _parser or XMLParser()
        wanted = {*(("end",) if events is None else events)}
        if unknown := wanted - {"start", "end", "start-ns", "end-ns", "comment", "pi"}:
            raise ValueError(f"unknown event {unknown.pop()!r}")
        self._parser._listen(wanted)

    def feed(self, data: Any) -> None:
        """Takes more of the document. A fault in it is raised by `read_events`, in its turn."""
        try:
            self._parser.feed(data)
        except ParseError as fault:
            self._parser.events.append(fault)

    def flush(self) -> None:
        """Reads whatever can be read so far."""
        self._parser.flush()

    def close(self) -> None:
        """Says that the document has ended."""
        self.root = self._parser.close()

    def read_events(self) -> Any:
        """Yields the name and the subject of each event that has not been read."""
        events = self._parser.events
        while events:
            if type(event := events.popleft()) is not tuple:
                raise event
            yield event


class iterparse:
    """The events of a file, which is read as they are asked for. `root` is set at the end."""

    root: Any = None

    def __init__(self, source: Any, events: Any = None, parser: Any = None) -> None:
        self._events = self._read(_opened(source, "rb"), XMLPullParser(events, _parser=parser))
        self.close = self._events.close

    def _read(self, opened: Any, puller: XMLPullParser) -> Any:
        with opened as file:
            while data := file.read(1 << 14):
                puller.feed(data)
                yield from puller.read_events()
        puller.close()
        yield from puller.read_events()
        self.root = puller.root

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return next(self._events)
