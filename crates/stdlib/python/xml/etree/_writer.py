"""Elements as text."""

from _xml import escaped, write_tree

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
prefixes = {
    XML_NAMESPACE: "xml",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://schemas.xmlsoap.org/wsdl/": "wsdl",
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
    "http://www.w3.org/1999/xhtml": "html",
    "http://www.w3.org/2001/XMLSchema": "xs",
    "http://www.w3.org/2001/XMLSchema-instance": "xsi",
}
IN_TEXT, IN_VALUE, IN_HTML_VALUE = 1, 2, 3


def register_namespace(prefix: str, uri: str) -> None:
    """Chooses the prefix with which a namespace is written."""
    if prefix.startswith("ns") and prefix[2:].isdecimal():
        raise ValueError("Prefix format reserved for internal use")
    for taken in [known for known, it in prefixes.items() if it == prefix]:
        del prefixes[taken]
    prefixes[uri] = prefix


def serialize(root: Any, method: str, default_namespace: Any, shortens: bool) -> str:
    if method == "text":
        return "".join([*root.itertext(), root.tail or ""])
    if method not in ("xml", "html"):
        raise ValueError(f"unknown method {method!r}")
    used = {default_namespace: ""} if default_namespace else {}
    head, rest = write_tree(root, method == "html", shortens, used)
    pairs = sorted((prefix, escaped(IN_VALUE, uri)) for uri, prefix in used.items())
    return "".join([head, *(f' xmlns{prefix and ":"}{prefix}="{uri}"' for prefix, uri in pairs), rest])
