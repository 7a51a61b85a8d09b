"""Elements as text."""

import re

from ._element import Comment, ProcessingInstruction, QName, walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HTML_EMPTY = {
    "area",
    "base",
    "basefont",
    "br",
    "col",
    "embed",
    "frame",
    "hr",
    "img",
    "input",
    "isindex",
    "link",
}
HTML_EMPTY |= {"meta", "param", "source", "track", "wbr"}
XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
_prefixes = {
    XML_NAMESPACE: "xml",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://schemas.xmlsoap.org/wsdl/": "wsdl",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
    "http://www.w3.org/1999/xhtml": "html",
    "http://www.w3.org/2001/XMLSchema": "xs",
    "http://www.w3.org/2001/XMLSchema-instance": "xsi",
}
_ESCAPES = {
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    '"': "&quot;",
    "\r": "&#13;",
    "\n": "&#10;",
    "\t": "&#09;",
}
_IN_TEXT, _IN_VALUE, _IN_HTML_VALUE = (
    str.maketrans({it: _ESCAPES[it] for it in which}) for which in ("&<>", _ESCAPES, '&>"')
)


def register_namespace(prefix: str, uri: str) -> None:
    """Chooses the prefix with which a namespace is written."""
    if re.fullmatch(r"ns\d+", prefix):
        raise ValueError("Prefix format reserved for internal use")
    for taken in [known for known, it in _prefixes.items() if it == prefix]:
        del _prefixes[taken]
    _prefixes[uri] = prefix


def _escaped(text: Any, table: Any) -> str:
    if not isinstance(text, str):
        raise TypeError(f"cannot serialize {text!r} (type {type(text).__name__})")
    return text.translate(table)


class _Names:
    """Gives each namespace a prefix when it is first met."""

    def __init__(self, default: Any) -> None:
        self.default, self.used = default, {default: ""} if default else {}

    def spell(self, name: Any) -> str:
        name = _escaped(name.text if isinstance(name, QName) else name, {})
        if not name.startswith("{"):
            if self.default:
                raise ValueError("cannot use non-qualified names with default_namespace option")
            return str(name)
        uri, _, local = name[1:].rpartition("}")
        prefix = self.used.get(uri, _prefixes.get(uri, f"ns{len(self.used)}"))
        if prefix != "xml":
            self.used[uri] = prefix
        return f"{prefix}:{local}" if prefix else local

    def declarations(self) -> str:
        pairs = sorted((prefix, _escaped(uri, _IN_VALUE)) for uri, prefix in self.used.items())
        return "".join(f' xmlns{prefix and ":"}{prefix}="{uri}"' for prefix, uri in pairs)


def serialize(root: Any, method: str, default_namespace: Any, shortens: bool) -> str:
    if method == "text":
        return "".join([*root.itertext(), root.tail or ""])
    if method not in ("xml", "html"):
        raise ValueError(f"unknown method {method!r}")
    names, is_html = _Names(default_namespace), method == "html"
    parts: list[str] = []
    closings: list[str] = []
    for element, is_start in walk(root):
        tag, text = element.tag, element.text or ""
        if not is_start:
            parts += closings.pop(), _escaped(element.tail or "", _IN_TEXT)
        elif tag is Comment or tag is ProcessingInstruction or tag is None:
            parts += (
                "",
                f"<!--{text}-->" if tag is Comment else f"<?{text}?>" if tag else _escaped(text, _IN_TEXT),
            )
            closings.append("")
        else:
            parts.append(f"<{(tag := names.spell(tag))}")
            for key, value in element.items():
                key, value = names.spell(key), names.spell(value) if isinstance(value, QName) else value
                parts.append(f' {key}="{_escaped(value, _IN_HTML_VALUE if is_html else _IN_VALUE)}"')
            is_short = shortens and not (is_html or text or len(element))
            is_raw = is_html and tag.lower() in ("script", "style")
            parts += " />" if is_short else ">", _escaped(text, {} if is_raw else _IN_TEXT)
            closings.append("" if is_short or (is_html and tag.lower() in HTML_EMPTY) else f"</{tag}>")
    parts[0] += names.declarations() if parts[0] else ""
    return "".join(parts)
