"""A parser that checks that XML is well formed. It reads nothing but what it is fed."""

import codecs
import re
from collections import deque

from ._element import TreeBuilder
from ._writer import XML_NAMESPACE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAME = r"(?![\d.-])[-.:\w\xb7\u0300-\u036f]++"
_VALUE = r"""(?:"[^<"]*+"|'[^<']*+')"""
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_TOKEN = re.compile(
    rf"""(?P<text>[^<]++)|<(?P<start>{_NAME})(?P<attributes>(?:\s++{_NAME}\s*+=\s*+{_VALUE})*+)\s*+(?P<empty>/?)>
    |</(?P<end>{_NAME})\s*+>|<!--(?P<comment>(?:[^-]++|-(?!-))*+)-->|<!\[CDATA\[(?P<raw>.*?)\]\]>
    |<\?(?P<target>{_NAME})(?:\s++(?P<orders>.*?))?\?>
    |<!DOCTYPE\s(?:[^]["'>]|{_QUOTED})*+(?:\[(?P<subset>(?:<!--.*?-->|[^]"']|{_QUOTED})*+)\]\s*+)?>""",
    re.VERBOSE | re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"({_NAME})\s*=\s*({_VALUE})")
_REFERENCE = re.compile(rf"&(?:(#[0-9]{{1,20}}|#x[0-9a-fA-F]{{1,20}}|{_NAME});)?")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# As much of a tag as is right so far.
_TAG_SO_FAR = re.compile(
    rf"""</(?:{_NAME}\s*+)?|<(?:{_NAME}(?:\s++{_NAME}\s*+=\s*+{_VALUE})*+(?:\s*+/|\s++(?:{_NAME}\s*+(?:=\s*+(?:"[^<"]*+|'[^<']*+)?)?)?)?)?"""
)
_SPACES = str.maketrans("\t\n", "  ")
_FAULTS = {
    2: "syntax error",
    3: "no element found",
    4: "not well-formed (invalid token)",
    5: "unclosed token",
    7: "mismatched tag",
    8: "duplicate attribute",
    9: "junk after document element",
    11: "undefined entity",
    14: "reference to invalid character number",
    17: "XML or text declaration not at start of entity",
    18: "unknown encoding",
    27: "unbound prefix",
    43: "limit on input amplification factor (from DTD and entities) breached",
}
_MAX_EXPANSION, _MAX_ENTITY_DEPTH = 8 << 20, 32


class ParseError(SyntaxError):
    """A document is not well formed. `position` has the line and the column."""

    code: int
    position: tuple[int, int]


class XMLParser:
    """Reports a document to a target, by default a `TreeBuilder`."""

    def __init__(self, *, target: Any = None, encoding: Any = None) -> None:
        self.target, self._encoding = TreeBuilder() if target is None else target, encoding
        self.entity = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
        self.events: Any = deque()
        self.wanted_events: Any = ()
        self._declared: dict[str, str] = {}
        self._defaults: dict[str, dict[str, str]] = {}
        # For each open element: its name as written and in full, and the bindings that its own hide.
        self._open: list[Any] = []
        self._scope: dict[str, Any] = {"xml": XML_NAMESPACE}
        self._decoder: Any = None
        self._text, self._at, self._line, self._column, self._expanded = "", 0, 1, 0, 0
        self._head, self._held_return, self._has_root = b"", "", False

    def _place(self, at: int) -> tuple[int, int]:
        lines = self._text.count("\n", 0, at)
        return self._line + lines, at - self._text.rfind("\n", 0, at) - 1 + (0 if lines else self._column)

    def _fault(self, code: int, offset: int = 0) -> ParseError:
        line, column = self._place(self._at + offset)
        fault = ParseError(f"{_FAULTS[code]}: line {line}, column {column}")
        fault.code, fault.position = code, (line, column)
        return fault

    def _decode(self, data: Any, is_last: bool) -> Any:
        if self._decoder is None:
            data = self._head = self._head + data
            if b">" not in data and not is_last:
                return ""
            declared = re.match(rb"""<\?xml[^>]*encoding\s*=\s*["']([-\w.]+)""", data)
            name = (
                "utf-16"
                if data[:2] in (b"\xff\xfe", b"\xfe\xff")
                else declared[1].decode()
                if declared
                else "utf-8"
            )
            try:
                self._decoder = codecs.getincrementaldecoder(self._encoding or name)("surrogateescape")
            except LookupError:
                raise self._fault(18) from None
        return self._decoder.decode(data, is_last)

    def feed(self, data: Any) -> None:
        """Takes more of the document, as text or as bytes."""
        self._read(data if isinstance(data, str) else self._decode(data, False), False)

    def flush(self) -> None:
        """Returns at once, because whatever can be read already has been."""

    def close(self) -> Any:
        """Says that the document has ended, and returns what the target made of it."""
        self._read(self._decode(b"", True) if self._head else "", True)
        if self._open or not self._has_root:
            raise self._fault(3)
        return self.target.close() if hasattr(self.target, "close") else None

    def _read(self, more: str, is_last: bool) -> None:
        more, self._held_return = self._held_return + more, "\r" * (more.endswith("\r") and not is_last)
        more = more.removesuffix(self._held_return).replace("\r\n", "\n").replace("\r", "\n")
        self._line, self._column = self._place(self._at)
        text = self._text[self._at :] + more
        self._text, self._at = (text := text.removeprefix("\ufeff") if self._place(0) == (1, 0) else text), 0
        forbidden = _FORBIDDEN.search(text)
        while self._at < len(text):
            token = _TOKEN.match(text, self._at)
            if forbidden and (token.end() if token else len(text)) > forbidden.start():
                raise self._fault(4, forbidden.start() - self._at)
            if not token:
                so_far: Any = _TAG_SO_FAR.match(text, self._at)
                if so_far.end() < len(text) and text[self._at + 1] not in "!?":
                    raise self._fault(4, len(so_far[0]))
                if is_last:
                    raise self._fault(5)
            # Text at the end may stop in the middle of a reference.
            if not token or (token["text"] and token.end() == len(text) and not is_last):
                return
            self._act(token)
            self._at = token.end()

    def _tell(self, event: str, *args: Any, subject: Any = None) -> None:
        if method := getattr(self.target, event.replace("-", "_"), None):
            subject = method(*args)
        if event in self.wanted_events:
            self.events.append((event, subject))

    def _act(self, token: Any) -> None:
        content = token["text"] or token["raw"]
        if self._open and content is not None:
            self._tell("data", self._resolve(content, 0) if token["text"] else content)
        elif (content or "").strip() or (token["start"] and self._has_root and not self._open):
            raise self._fault(9 if self._has_root else 2, len(token[0]) - len(token[0].lstrip()))
        elif token["start"]:
            self._start(token)
        elif token["end"]:
            if not self._open or self._open[-1][0] != token["end"]:
                raise self._fault(7, 2) if self._open else self._fault(4, 1)
            self._end()
        elif token["comment"] is not None:
            self._tell("comment", token["comment"])
        elif token["target"] == "xml":
            if self._place(self._at) != (1, 0):
                raise self._fault(17)
        elif token["target"]:
            self._tell("pi", token["target"], token["orders"] or "")
        elif token["subset"]:
            self._declare(re.sub("(?s)<!--.*?-->", "", token["subset"]))

    def _declare(self, subset: str) -> None:
        for name, value in re.findall(rf"<!ENTITY\s+({_NAME})\s+({_QUOTED})", subset):
            self._declared.setdefault(name, value[1:-1])
        for tag, rules in re.findall(rf"""<!ATTLIST\s+({_NAME})((?:[^>"']|{_QUOTED})*+)>""", subset):
            for name, value in re.findall(
                rf"\s({_NAME})\s+(?:\w+|\([^)]*\))\s+(?:#FIXED\s+)?({_VALUE})", rules
            ):
                self._defaults.setdefault(tag, {}).setdefault(name, self._resolve(value[1:-1], 1))

    def _resolve(self, text: str, depth: int) -> str:
        def meaning(reference: Any) -> str:
            name, offset = reference[1], 0 if depth else reference.start()
            if not name:
                raise self._fault(4, offset + 1)
            if name[0] == "#":
                number = int(f"0{name[1:]}", 16) if name[1] == "x" else int(name[1:])
                if number > 0x10FFFF or _FORBIDDEN.match(chr(number)):
                    raise self._fault(14, offset)
                return chr(number)
            if name in self.entity:
                return self.entity[name]
            if name not in self._declared:
                raise self._fault(11, offset)
            if "<" in self._declared[name]:
                raise NotImplementedError(f"the entity {name!r} holds markup, which is not supported")
            # Each use costs something, so that empty entities cannot multiply without limit either.
            self._expanded += len(self._declared[name]) + 32
            if self._expanded > _MAX_EXPANSION or depth > _MAX_ENTITY_DEPTH:
                raise self._fault(43, offset)
            return self._resolve(self._declared[name], depth + 1)

        return _REFERENCE.sub(meaning, text) if "&" in text else text

    def _qualify(self, name: str, is_tag: bool) -> str:
        prefix, _, local = name.rpartition(":")
        uri = self._scope.get(prefix) if prefix or is_tag else None
        if prefix and not uri:
            raise self._fault(27)
        return f"{{{uri}}}{local}" if uri else local

    def _start(self, token: Any) -> None:
        written, hidden = {}, {}
        for found in _ATTRIBUTE.finditer(token["attributes"]):
            if found[1] in written:
                raise self._fault(8, token.start("attributes") - self._at + found.start())
            written[found[1]] = self._resolve(found[2][1:-1].translate(_SPACES), 1)
        for name, value in self._defaults.get(token["start"], {}).items():
            written.setdefault(name, value)
        for name in [it for it in written if it.partition(":")[0] == "xmlns"]:
            prefix, uri = name[6:], written.pop(name)
            hidden[prefix], self._scope[prefix] = self._scope.get(prefix), uri
            self._tell("start-ns", prefix, uri, subject=(prefix, uri))
        self._open.append((token["start"], tag := self._qualify(token["start"], True), hidden))
        self._has_root = True
        self._tell("start", tag, {self._qualify(name, False): value for name, value in written.items()})
        if token["empty"]:
            self._end()

    def _end(self) -> None:
        _, tag, hidden = self._open.pop()
        self._tell("end", tag)
        self._scope |= hidden
        for prefix in reversed(hidden):
            self._tell("end-ns", prefix)
