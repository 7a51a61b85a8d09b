"""Canonical XML 2.0, in which equal documents are equal text."""

import io
import re

from ._parser import XMLParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_XML = "http://www.w3.org/XML/1998/namespace"
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#xD;"})
_IN_VALUE = str.maketrans(
    {"&": "&amp;", "<": "&lt;", '"': "&quot;", "\t": "&#x9;", "\n": "&#xA;", "\r": "&#xD;"}
)
_PREFIXED = re.compile(r"(\w+):(\w+)")


def _split(name: str) -> tuple[str, str]:
    space, _, local = name.removeprefix("{").rpartition("}")
    return space, local


class C14NWriterTarget:
    """A parser's target that passes the canonical text to `write`."""

    def __init__(
        self,
        write: Any,
        *,
        with_comments: bool = False,
        strip_text: bool = False,
        rewrite_prefixes: bool = False,
        qname_aware_tags: Any = None,
        qname_aware_attrs: Any = None,
        exclude_attrs: Any = None,
        exclude_tags: Any = None,
    ) -> None:
        self._write, self._with_comments, self._strips = write, with_comments, strip_text
        self._name_tags, self._name_attributes = set(qname_aware_tags or ()), set(qname_aware_attrs or ())
        self._dropped_tags, self._dropped_attributes = set(exclude_tags or ()), set(exclude_attrs or ())
        self._numbered: dict[str, str] | None = {} if rewrite_prefixes else None
        # For each open element: its written name, the prefixes read and those written, and `xml:space`.
        self._open: list[Any] = [("", {"": "", "xml": _XML}, {"": "", "xml": _XML}, False)]
        self._declared: dict[str, str] = {}
        self._text: list[str] = []
        self._held: Any = None  # A start tag, whose declarations depend on the text after it.
        self._hidden, self._has_ended = 0, False

    def _prefix(self, space: str, read: Any, is_attribute: bool) -> str:
        if space == _XML:
            return "xml"
        if self._numbered is not None:
            return self._numbered.setdefault(space, f"n{len(self._numbered)}")
        for prefix in reversed(read):
            if read[prefix] == space and (prefix or not is_attribute):
                return str(prefix)
        raise ValueError(f'Namespace "{space}" is not declared in scope')

    def _write_start(self, tag: str, attributes: Any, read: Any, text: str) -> str:
        def resolved(value: str) -> tuple[str, str] | None:
            if (name := _PREFIXED.fullmatch(value)) and name[1] not in read:
                raise ValueError(f'Prefix {name[1]} of QName "{value}" is not declared in scope')
            return name and (read[name[1]], name[2])

        content = resolved(text) if tag in self._name_tags else None
        values = {key: resolved(value) for key, value in attributes.items() if key in self._name_attributes}
        used = {(_split(tag), False), *((it, True) for it in map(_split, attributes) if it[0])}
        used.update((it, True) for it in (content, *values.values()) if it)
        _, _, written, keeps_space = self._open[-1]
        names, declarations = {}, {}
        for (space, local), is_attribute in sorted(used):
            prefix = self._prefix(space, read, is_attribute)
            names[(space, local), is_attribute] = f"{prefix}:{local}" if prefix else local
            if written.get(prefix) != space:
                declarations[prefix] = space

        pairs = [(f"xmlns:{prefix}".rstrip(":"), space) for prefix, space in sorted(declarations.items())]
        for key in sorted(attributes, key=_split):
            value = values.get(key)
            pairs.append(
                (names.get((_split(key), True), key), names[value, True] if value else attributes[key])
            )
        name = names[_split(tag), False]
        self._write(
            f"<{name}" + "".join(f' {key}="{value.translate(_IN_VALUE)}"' for key, value in pairs) + ">"
        )
        keeps_space = attributes.get(f"{{{_XML}}}space", "preserve" * keeps_space) == "preserve"
        self._open.append((name, read, written | declarations if declarations else written, keeps_space))
        return names[content, True] if content else text

    def _flush(self) -> None:
        text, self._text = "".join(self._text), []
        if self._held:
            text, self._held = self._write_start(*self._held, text), None  # type: ignore[call-arg]
        if self._strips and not self._open[-1][3]:
            text = text.strip()
        if text and len(self._open) > 1:
            self._write(text.translate(_IN_TEXT))

    def _write_aside(self, markup: str) -> None:
        if not self._hidden:
            self._flush()
            self._write(
                markup if len(self._open) > 1 else "\n" + markup if self._has_ended else markup + "\n"
            )

    def start_ns(self, prefix: str, uri: str) -> None:
        """Notes a declaration of the next element."""
        self._declared[prefix] = uri

    def start(self, tag: str, attrs: Any) -> None:
        """Opens an element."""
        declared, self._declared = self._declared, {}
        if self._hidden or tag in self._dropped_tags:
            self._hidden += 1
            return
        self._flush()
        read = self._open[-1][1]
        if declared:
            read = {prefix: read[prefix] for prefix in read if prefix not in declared} | declared
        self._held = tag, {key: attrs[key] for key in attrs if key not in self._dropped_attributes}, read

    def end(self, tag: str) -> None:
        """Closes an element."""
        if self._hidden:
            self._hidden -= 1
            return
        self._flush()
        self._write(f"</{self._open.pop()[0]}>")
        self._has_ended = len(self._open) == 1

    def data(self, data: str) -> None:
        """Adds text."""
        if not self._hidden:
            self._text.append(data)

    def comment(self, text: str) -> None:
        """Adds a comment, if those are kept."""
        if self._with_comments:
            self._write_aside(f"<!--{text.translate(_IN_TEXT)}-->")

    def pi(self, target: str, data: str) -> None:
        """Adds a processing instruction."""
        self._write_aside(f"<?{target} {data.translate(_IN_TEXT)}?>" if data else f"<?{target}?>")


def canonicalize(
    xml_data: Any = None, *, out: Any = None, from_file: Any = None, **options: Any
) -> str | None:
    """The canonical form of a document, returned or written to `out`."""
    from .ElementTree import parse

    if xml_data is None and from_file is None:
        raise ValueError("Either 'xml_data' or 'from_file' must be provided as input")
    file = io.StringIO() if out is None else out
    parser = XMLParser(target=C14NWriterTarget(file.write, **options))
    if xml_data is None:
        parse(from_file, parser)
    else:
        parser.feed(xml_data)
        parser.close()
    return file.getvalue() if out is None else None
