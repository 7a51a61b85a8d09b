"""The parser's loop, and the part of it that reads elements and text."""

import re

from ._base import FORBIDDEN, HANDLERS, NAME, PREDEFINED, S
from ._doctype import DECLARATION, DOCTYPE, DoctypeReader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VALUE = r"""(?:"[^<"]*+"|'[^<']*+')"""
_TOKEN = re.compile(
    rf"([^<&]++)|<({NAME})((?:{S}++{NAME}{S}*+={S}*+{_VALUE})*+){S}*+(/?)>|</({NAME}){S}*+>"
    rf"|&(#[0-9]++|#x[0-9a-fA-F]++|{NAME});|<!--((?:[^-]++|-(?!-))*+)-->|<!\[CDATA\[(.*?)\]\]>"
    rf"|<\?({NAME})((?:{S}.*?)?)\?>",
    re.DOTALL,
)
_TEXT, _START_TAG, _END_TAG, _REFERENCE, _COMMENT, _CDATA, _INSTRUCTION = 1, 4, 5, 6, 7, 8, 10
_ATTRIBUTE = re.compile(r"""([^ \t\n=]++)[^"']++(?:"([^"]*+)"|'([^']*+)')""")
# As much of a token as is right so far.
_SO_FAR = re.compile(
    rf"""</(?:{NAME}{S}*+)?|&(?:\#x[0-9a-fA-F]*+|\#[0-9]*+|{NAME})?|%(?:{NAME})?|\]{S}*+|<\?(?:{NAME}(?:{S}.*|\?)?)?
    |<!--(?:[^-]++|-(?!-))*+(?:--)?|<!\[CDATA\[.*|<!(?:-|\[[CDAT]{{0,5}}|(?:[^"'<>\[]|"[^"]*+"?|'[^']*+'?)*+)
    |<(?:{NAME}(?:{S}++{NAME}{S}*+={S}*+{_VALUE})*+
        (?:{S}*+/|{S}++(?:{NAME}{S}*+(?:={S}*+(?:"[^<"]*+|'[^<']*+)?)?)?)?)?|""",
    re.DOTALL | re.VERBOSE,
)
_SETTING = r"""(?:\s+{}\s*=\s*(?:"({})"|'({})'))?"""
_XML_DECLARATION = re.compile(
    "".join(
        _SETTING.format(name, it, it)
        for name, it in {
            "version": r"[-\w.]+",
            "encoding": r"[A-Za-z][-\w.]*",
            "standalone": "yes|no",
        }.items()
    )
    + r"\s*"
)
_XML, _XMLNS = "http://www.w3.org/XML/1998/namespace", "http://www.w3.org/2000/xmlns/"
_SWITCHES = ("ordered_attributes", "specified_attributes", "namespace_prefixes")


def _switch(name: str) -> Any:
    return property(lambda self: vars(self)[f"_{name}"], lambda self, it: setattr(self, f"_{name}", bool(it)))


class XMLParserType(DoctypeReader):
    """Calls its handlers for what it is fed.

    `_stage` goes from "prolog", perhaps through "subset" and "typed", to "content" and then "epilog".
    """

    ordered_attributes, specified_attributes, namespace_prefixes = map(_switch, _SWITCHES)

    def __init__(self: Any, encoding: str | None, separator: str | None, intern: Any) -> None:
        DoctypeReader.__init__(self, encoding)
        vars(self).update({f"_{name}": False for name in _SWITCHES})
        self.intern, self._separator, self._stage, self._external = intern, separator, "prolog", (None, None)
        # Each open element's name as written and as reported, and the bindings that its own hide.
        self._open: list[Any] = []
        self._scope, self._floor = {"xml": _XML}, 0
        self._reads_parameters, self._uses_foreign, self._is_entity = 0, False, False
        self._is_done, self._defers, self._stalled = False, True, 0

    def Parse(self: Any, data: Any, isfinal: Any = False, /) -> int:
        """Takes more of the document, as text or as bytes."""
        if self._is_done:
            raise self._fault("FINISHED")
        self._receive(data, bool(isfinal))
        # Trying a long token again at each small piece would take quadratic time.
        if self._defers and not isfinal and 4096 < len(self._text) < 2 * self._stalled:
            return 1
        self._is_done = True
        forbidden = FORBIDDEN.search(self._text)
        self._at = self._scan(
            self._text[: forbidden.start()] if forbidden else self._text, 0, isfinal and not forbidden
        )
        if forbidden:
            raise self._fault("INVALID_TOKEN", forbidden.start() - self._at)
        self._flush()
        if isfinal and (
            self._open or self._stage not in (("content", "dtd") if self._is_entity else ("epilog",))
        ):
            raise self._fault("ASYNC_ENTITY" if self._is_entity else "NO_ELEMENTS")
        self._is_done, self._stalled = bool(isfinal), len(self._text) - self._at
        return 1

    def ParseFile(self, file: Any, /) -> int:
        """Parses all of a binary file."""
        if not hasattr(file, "read"):
            raise TypeError("argument must have 'read' attribute")
        while data := file.read(1 << 16):
            if isinstance(data, str):
                raise TypeError("read() did not return a bytes object (type=str)")
            self.Parse(data)
        return self.Parse(b"", True)

    def SetBase(self, base: Any, /) -> None:
        """Sets what relative identifiers are relative to, which is only passed on to handlers."""
        self._base = base

    def GetBase(self) -> Any:
        """What `SetBase` was given."""
        return self._base

    def GetInputContext(self: Any) -> Any:
        """The input from the current token on."""
        return self._text[self._at :].encode("utf-8", "replace") if self._is_done else None

    def SetParamEntityParsing(self, flag: int, /) -> int:
        """Sets whether parameter entities and the external subset are read."""
        self._reads_parameters = flag
        return 1

    def UseForeignDTD(self, flag: bool = True, /) -> None:
        """Has an external subset asked for even if the document names none."""
        self._uses_foreign = bool(flag)

    def SetReparseDeferralEnabled(self, flag: bool, /) -> None:
        """Sets whether a long unfinished token is left until much more has come."""
        self._defers = bool(flag)

    def GetReparseDeferralEnabled(self) -> bool:
        """Whether a long unfinished token is left until much more has come."""
        return self._defers

    def ExternalEntityParserCreate(self: Any, context: str | None, encoding: str | None = None, /) -> Any:
        """A parser for the entity that `ExternalEntityRefHandler` was told about."""
        inner: Any = XMLParserType(encoding, self._separator, self.intern)
        for name in *HANDLERS, *_SWITCHES, "buffer_text", "_declared", "_reads_parameters":
            setattr(inner, name, getattr(self, name))
        inner._scope, inner._is_entity, inner._stage = (
            dict(self._scope),
            True,
            "dtd" if context is None else "content",
        )
        return inner

    def _scan(self: Any, text: str, at: int, is_whole: bool) -> int:
        """Acts on each token, and returns where it had to stop."""
        is_input, match, size = (
            len(self._declared.expanding) == 0 or text is self._text,
            _TOKEN.match,
            len(text),
        )
        while at < size:
            if is_input:
                self._at = at
            if self._stage != "content":
                if not (found := self._outside(text, at)):
                    break
            elif not (found := match(text, at)):
                break
            elif (kind := found.lastindex) == _TEXT:
                run = found[0]
                if "]" in run:
                    if "]]>" in run:
                        raise self._fault("INVALID_TOKEN", run.index("]]>") + 2)
                    if not is_whole and found.end() == size and run[-1] == "]":
                        return at
                self._characters(run, run)
            elif kind == _START_TAG:
                self._start(found)
            elif kind == _END_TAG:
                if len(self._open) <= self._floor:
                    raise self._fault("ASYNC_ENTITY")
                if self._open[-1][0] != found[kind]:
                    raise self._fault("TAG_MISMATCH", 2)
                self._end(found[0])
            else:
                self._other(found)
            at = found.end()
        else:
            return at
        right: Any = _SO_FAR.match(text, at)
        if right.end() < size:
            is_declaration = self._stage != "content" and not re.match("<[^!]|<!--", text[at : at + 4])
            raise (
                self._fault("SYNTAX", 0) if is_declaration else self._fault("INVALID_TOKEN", right.end() - at)
            )
        if is_whole:
            raise (
                self._fault("UNCLOSED_CDATA_SECTION", size - at)
                if text.startswith("<![CDATA[", at)
                else self._fault("UNCLOSED_TOKEN")
            )
        return at

    def _outside(self: Any, text: str, at: int) -> Any:
        """Acts on a token that is not within the root element. Gives None if there is no whole one."""
        if self._stage in ("subset", "dtd"):
            if found := DECLARATION.match(text, at):
                self._declare(found)
                return found
        elif self._stage == "prolog" and (found := DOCTYPE.match(text, at)):
            self._begin_doctype(found)
            return found
        if not (found := _TOKEN.match(text, at)) or (text[at] in "%]" and self._stage in ("subset", "dtd")):
            return None
        kind, source = found.lastindex, found[0]
        if kind in (_COMMENT, _INSTRUCTION):
            self._other(found)
        elif kind == _TEXT and not source.strip(" \t\n"):
            self._tell(None, source)
        elif kind == _START_TAG and self._stage in ("prolog", "typed"):
            if self._stage == "prolog":
                self._read_external_subset()
            self._stage = "content"
            self._start(found)
        elif kind == _END_TAG:
            raise self._fault("INVALID_TOKEN", 1)
        else:
            raise self._fault(
                "JUNK_AFTER_DOC_ELEMENT" if self._stage == "epilog" else "SYNTAX",
                len(source) - len(source.lstrip()),
            )
        return found

    def _other(self: Any, found: Any) -> None:
        kind, source = found.lastindex, found[0]
        if kind == _REFERENCE:
            self._reference(found[kind], source)
        elif kind == _COMMENT:
            self._tell(self.CommentHandler, source, found[kind])
        elif kind == _CDATA:
            self._tell(self.StartCdataSectionHandler, "<![CDATA[")
            if found[kind]:
                self._characters(found[kind], found[kind])
            self._tell(self.EndCdataSectionHandler, "]]>")
        elif found[kind - 1].lower() != "xml":
            self._tell(
                self.ProcessingInstructionHandler, source, found[kind - 1], found[kind].lstrip(" \t\n")
            )
        elif self._place()[3] or found.string is not self._text and not self._text.startswith(source):
            raise self._fault("MISPLACED_XML_PI")
        elif found[kind - 1] == "xml" and (parts := _XML_DECLARATION.fullmatch(found[kind])):
            version, encoding, standalone = (parts[at] or parts[at + 1] for at in (1, 3, 5))
            if (standalone or not encoding) if self._is_entity else not version:
                raise self._fault("TEXT_DECL" if self._is_entity else "XML_DECL")
            self._declared.is_standalone |= standalone == "yes"
            self._tell(
                self.XmlDeclHandler, source, version, encoding, {"yes": 1, "no": 0}.get(standalone, -1)
            )
        else:
            raise self._fault("XML_DECL")

    def _reference(self: Any, name: str, source: str) -> None:
        entity = self._declared.entities.get(name)
        if name[0] == "#" or name in PREDEFINED:
            self._characters(PREDEFINED.get(name) or self._character(name, 0), source)
        elif entity is None and self._must_be_declared():
            raise self._fault("UNDEFINED_ENTITY")
        elif entity is None or (entity[0] is not None and self.DefaultHandler):
            self._tell(self.SkippedEntityHandler, source, name, 0)
        elif entity[3]:
            raise self._fault("BINARY_ENTITY_REF")
        elif entity[0] is not None:
            self._expand(name, self._include)
        elif self.ExternalEntityRefHandler:
            self._expand(name, lambda _: self._fetch(name, *entity[1:3]))
        else:
            self._tell(None, source)

    def _include(self: Any, text: str) -> None:
        floor, self._floor = self._floor, len(self._open)
        self._scan(text, 0, True)
        if len(self._open) != self._floor:
            raise self._fault("ASYNC_ENTITY")
        self._floor = floor

    def _attributes(self: Any, found: Any) -> Any:
        pairs = _ATTRIBUTE.findall(source := found[3])
        values = {name: double or single for name, double, single in pairs}
        if len(values) < len(pairs):
            seen: Any = {}
            repeat = next(it for it in _ATTRIBUTE.finditer(source) if seen.setdefault(it[1], it) is not it)
            raise self._fault("DUPLICATE_ATTRIBUTE", found.start(3) - found.start() + repeat.start())
        if "&" in source or "\n" in source or "\t" in source:
            return {name: self._attribute_value(it) for name, it in values.items()}
        return values

    def _start(self: Any, found: Any) -> None:
        written = name = found[2]
        attributes, hidden = self._attributes(found) if found[3] else {}, None
        if written in self._declared.attributes:
            for key, (is_text, default) in self._declared.attributes[written].items():
                if key in attributes and not is_text:
                    attributes[key] = " ".join(filter(None, attributes[key].split(" ")))
                elif default is not None and (not self._specified_attributes or key.startswith("xmlns")):
                    attributes.setdefault(key, default)
        if self._separator is not None:
            if attributes and (":" in (keys := "".join(attributes)) or "xmlns" in keys):
                attributes, hidden = self._bind(attributes)
            if ":" in name or "" in self._scope:
                name = self._qualified(name, "")
        if self.intern is not None:
            name = self.intern.setdefault(name, name)
        self._open.append((written, name, hidden))
        if self._ordered_attributes:
            attributes = [it for pair in attributes.items() for it in pair]
        if self._pending or self.StartElementHandler is None:
            self._tell(
                self.StartElementHandler,
                "" if found[4] and self.EndElementHandler else found[0],
                name,
                attributes,
            )
        else:
            self.StartElementHandler(name, attributes)
        if found[4]:
            self._end("")

    def _bind(self: Any, attributes: dict[str, str]) -> Any:
        hidden = {}
        for key in [it for it in attributes if it.partition(":")[0] == "xmlns"]:
            prefix, uri = key[6:], attributes.pop(key)
            if prefix == "xmlns" or (prefix == "xml") != (uri == _XML) or uri == _XMLNS:
                raise self._fault(
                    f"RESERVED_PREFIX_{prefix.upper()}"
                    if prefix in ("xml", "xmlns")
                    else "RESERVED_NAMESPACE_URI"
                )
            if (prefix and not uri) or (self._separator.isspace() and self._separator in uri):
                raise self._fault("SYNTAX" if uri else "UNDECLARING_PREFIX")
            hidden[prefix], self._scope[prefix] = self._scope.get(prefix), uri
            self._tell(self.StartNamespaceDeclHandler, "", prefix or None, uri or None)
        qualified = {self._qualified(name, None): value for name, value in attributes.items()}
        if len(qualified) < len(attributes):
            raise self._fault("DUPLICATE_ATTRIBUTE")
        return qualified, hidden

    def _qualified(self: Any, name: str, default: str | None) -> Any:
        prefix, colon, local = name.rpartition(":")
        if colon and (not prefix or not local or ":" in prefix):
            raise self._fault("INVALID_TOKEN")
        if not (uri := self._scope.get(prefix or default)):
            if prefix:
                raise self._fault("UNBOUND_PREFIX")
            return name
        return self._separator.join(
            (uri, local, prefix) if prefix and self._namespace_prefixes else (uri, local)
        )

    def _end(self: Any, source: str) -> None:
        _, name, hidden = self._open.pop()
        if not self._open and not self._is_entity:
            self._stage = "epilog"
        self._tell(self.EndElementHandler, source, name)
        if hidden:
            self._scope |= hidden
            for prefix in reversed(hidden):
                self._tell(self.EndNamespaceDeclHandler, "", prefix or None)
