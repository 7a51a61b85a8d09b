"""The parts of the parser that deal with input, places, faults and references."""

import codecs
import re

from . import errors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_START = r":A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f"
_START += r"\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
NAME_PART = rf"[-.0-9\xb7\u0300-\u036f\u203f\u2040{_START}]"
NAME, S, QUOTED = rf"[{_START}]{NAME_PART}*+", r"[ \t\n]", r"""(?:"[^"]*+"|'[^']*+')"""
REFERENCE = re.compile(rf"&(?:(#[0-9]++|#x[0-9a-fA-F]++|{NAME});)?")
PREDEFINED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
FORBIDDEN = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
HANDLERS = [
    f"{it}Handler"
    for it in (
        "StartElement", "EndElement", "ProcessingInstruction", "CharacterData", "UnparsedEntityDecl",
        "NotationDecl", "StartNamespaceDecl", "EndNamespaceDecl", "Comment", "StartCdataSection",
        "EndCdataSection", "Default", "NotStandalone", "ExternalEntityRef", "StartDoctypeDecl",
        "EndDoctypeDecl", "EntityDecl", "XmlDecl", "ElementDecl", "AttlistDecl", "SkippedEntity",
    )
] + ["DefaultHandlerExpand"]  # fmt: skip
_BLANKS = str.maketrans("\t\n\r", "   ")
_MARKS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
# Entities may add this many characters, or a hundred times the document's own if that is more.
_FREE_EXPANSION, _DEEPEST_ENTITY = 8 << 20, 40


class ExpatError(Exception):
    """A document is not well formed. It has a `code`, a `lineno` and an `offset`."""


class Declarations:
    """What a document's type has declared. The parsers of its external entities share this."""

    def __init__(self) -> None:
        # By name, which starts with % for a parameter entity: the text, the two identifiers and the notation.
        self.entities: dict[str, tuple[Any, ...]] = {}
        # By element and then attribute: whether it is CDATA, and its default.
        self.attributes: dict[str, dict[str, tuple[bool, str | None]]] = {}
        self.expanding: list[str] = []
        self.read = self.expanded = 0
        self.is_standalone = self.is_partial = self.ignores_rest = False


class Input:
    """Holds the text that has not been parsed, and the place that has been reached in it."""

    def __init__(self: Any, encoding: str | None) -> None:
        vars(self).update(dict.fromkeys(HANDLERS))
        self._encoding, self._decoder, self._head, self._held, self._base = encoding, None, b"", "", None
        # `_known` is a place in the text, with its line, column and byte.
        self._text, self._at, self._known, self._declared = "", 0, (0, 1, 0, 0), Declarations()
        self._pending: list[str] = []
        self._buffers, self._buffer_size, self._buffer_used = False, 8192, 0
        self.ErrorCode = 0

    def _place(self: Any) -> Any:
        start, line, column, byte = self._known
        if self._at > start:
            passed = self._text[start : self._at]
            column = len(passed) - passed.rfind("\n") - 1 + ("\n" not in passed) * column
            self._known = (
                self._at,
                line + passed.count("\n"),
                column,
                byte + len(passed.encode("utf-8", "replace")),
            )
        return self._known

    CurrentLineNumber = ErrorLineNumber = property(lambda self: self._place()[1])
    CurrentColumnNumber = ErrorColumnNumber = property(lambda self: self._place()[2])
    CurrentByteIndex = ErrorByteIndex = property(lambda self: self._place()[3])

    def _fault(self: Any, name: str, offset: int = 0) -> ExpatError:
        """The exception for a fault some way into the current token. In an entity, that is its reference."""
        self._at += 0 if self._declared.expanding else offset
        message = getattr(errors, f"XML_ERROR_{name}")
        _, line, column, _ = self._place()
        fault: Any = ExpatError(f"{message}: line {line}, column {column}")
        fault.code = self.ErrorCode = errors.codes[message]
        fault.lineno, fault.offset = line, column
        return fault  # type: ignore[no-any-return]

    def _decode(self: Any, data: bytes, is_last: bool) -> Any:
        if self._decoder is None:
            data = self._head = self._head + data
            if not is_last and (
                len(data) < 2
                or (b"<?xml".startswith(data[:5]) and b">" not in data[:1024] and len(data) < 1024)
            ):
                return ""
            declared = re.match(rb"""<\?xml[^>]*encoding\s*=\s*["']([A-Za-z][-\w.]*)["']""", data)
            name = _MARKS.get(data[:2]) or self._encoding or (declared[1].decode() if declared else "utf-8")
            if data[:2] not in _MARKS and name.lower().startswith(("utf-16", "utf-32")):
                raise self._fault("INCORRECT_ENCODING")
            "".encode(name)
            self._decoder, self._head = codecs.getincrementaldecoder(name)("surrogateescape"), b""
        try:
            return self._decoder.decode(data, is_last)
        except UnicodeError:
            raise self._fault("INVALID_TOKEN") from None

    def _receive(self: Any, data: Any, is_last: bool) -> None:
        more = self._held + (
            data if isinstance(data, str) else self._decode(bytes(memoryview(data)), is_last)
        )
        if is_last and self._head:
            more += self._decode(b"", True)
        self._held = "\r" * (more.endswith("\r") and not is_last)
        more = more.removesuffix(self._held).replace("\r\n", "\n").replace("\r", "\n")
        if not (self._text or self._known[3]):
            more = more.removeprefix("\ufeff")
        self._declared.read += len(more)
        self._known, self._text, self._at = (0, *self._place()[1:]), self._text[self._at :] + more, 0

    @property
    def buffer_text(self: Any) -> Any:
        """Whether neighbouring pieces of text are reported as one."""
        return self._buffers

    @buffer_text.setter
    def buffer_text(self: Any, wanted: Any) -> None:
        self._flush()
        self._buffers = bool(wanted)

    @property
    def buffer_size(self: Any) -> Any:
        """How much text is held back at most."""
        return self._buffer_size

    @buffer_size.setter
    def buffer_size(self: Any, size: int) -> None:
        if not isinstance(size, int):
            raise TypeError("buffer_size must be an integer")
        if not 0 < size < 1 << 31:
            raise ValueError("buffer_size must be greater than zero, and fit in 31 bits")
        if size != self._buffer_size:
            self._flush()
        self._buffer_size = size

    buffer_used = property(lambda self: self._buffer_used)

    def _flush(self: Any) -> None:
        if self._pending:
            text, self._pending, self._buffer_used = "".join(self._pending), [], 0
            if self.CharacterDataHandler:
                self.CharacterDataHandler(text)

    def _characters(self: Any, text: str, source: str) -> None:
        if not self.CharacterDataHandler:
            self._tell(None, source)
        elif not self._buffers:
            for piece in re.findall("\n|[^\n]+", text) if "\n" in text else [text]:
                if self.CharacterDataHandler:
                    self.CharacterDataHandler(piece)
        else:
            if self._buffer_used + len(text) > self._buffer_size:
                self._flush()
            self._pending.append(text)
            self._buffer_used += len(text)
            if self._buffer_used > self._buffer_size:
                self._flush()

    def _tell(self: Any, handler: Any, source: str, *args: Any) -> Any:
        """Calls a handler. Without one, the text itself goes to the default handler."""
        if handler is None and source:
            handler, args = self.DefaultHandlerExpand or self.DefaultHandler, (source,)
        if handler is not None:
            self._flush()
            return handler(*args)
        return None

    def _character(self, reference: str, offset: int) -> str:
        digits = reference.lstrip("#x").lstrip("0")
        code = int(digits[:9] or "0", 16 if reference[1] == "x" else 10)
        if code > 0x10FFFF or FORBIDDEN.match(chr(code)):
            raise self._fault("BAD_CHAR_REF", offset)
        return chr(code)

    def _expand(self: Any, name: str, work: Any) -> Any:
        """Does something with an entity's text, if that stays within bounds."""
        declared, text = self._declared, self._declared.entities[name][0] or ""
        if name in declared.expanding:
            raise self._fault("RECURSIVE_ENTITY_REF")
        # Each use costs something, so that empty entities cannot multiply without limit either.
        declared.expanded += len(text) + 32
        if (
            declared.expanded > max(_FREE_EXPANSION, 100 * declared.read)
            or len(declared.expanding) > _DEEPEST_ENTITY
        ):
            raise self._fault("AMPLIFICATION_LIMIT_BREACH")
        declared.expanding.append(name)
        try:
            return work(text)
        finally:
            declared.expanding.pop()

    def _must_be_declared(self: Any) -> bool:
        return bool(self._declared.is_standalone or not self._declared.is_partial)

    def _attribute_value(self: Any, text: str) -> Any:
        def meaning(found: Any) -> Any:
            if not (name := found[1]):
                raise self._fault("INVALID_TOKEN")
            if name[0] == "#" or name in PREDEFINED:
                return PREDEFINED.get(name) or self._character(name, 0)
            if (entity := self._declared.entities.get(name)) is None:
                if self._must_be_declared():
                    raise self._fault("UNDEFINED_ENTITY")
                return ""
            if entity[0] is None:
                raise self._fault("BINARY_ENTITY_REF" if entity[3] else "ATTRIBUTE_EXTERNAL_ENTITY_REF")
            return self._expand(name, self._attribute_value)

        if "<" in text:
            raise self._fault("INVALID_TOKEN")
        return REFERENCE.sub(meaning, text.translate(_BLANKS))
