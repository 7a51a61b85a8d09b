"""The constants and exceptions of the Document Object Model."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

XML_NAMESPACE, XMLNS_NAMESPACE = "http://www.w3.org/XML/1998/namespace", "http://www.w3.org/2000/xmlns/"
XHTML_NAMESPACE, EMPTY_NAMESPACE, EMPTY_PREFIX = "http://www.w3.org/1999/xhtml", None, None
_factories: dict[str, Any] = {}


class Node:
    """The kinds of node."""

    __slots__ = ()
    ELEMENT_NODE, ATTRIBUTE_NODE, TEXT_NODE, CDATA_SECTION_NODE, ENTITY_REFERENCE_NODE, ENTITY_NODE = range(
        1, 7
    )
    PROCESSING_INSTRUCTION_NODE, COMMENT_NODE, DOCUMENT_NODE, DOCUMENT_TYPE_NODE = range(7, 11)
    DOCUMENT_FRAGMENT_NODE, NOTATION_NODE = 11, 12


class UserDataHandler:
    """The operations that the handler of a node's user data hears about."""

    NODE_CLONED, NODE_IMPORTED, NODE_DELETED, NODE_RENAMED = range(1, 5)


class DOMException(Exception):
    """The base of the exceptions, each of which has a `code`."""

    def __init__(self, *args: Any) -> None:
        if type(self) is DOMException:
            raise RuntimeError("DOMException should not be instantiated directly")
        super().__init__(*args)


_FAULTS = """INDEX_SIZE DOMSTRING_SIZE HIERARCHY_REQUEST WRONG_DOCUMENT INVALID_CHARACTER NO_DATA_ALLOWED
NO_MODIFICATION_ALLOWED NOT_FOUND NOT_SUPPORTED INUSE_ATTRIBUTE INVALID_STATE SYNTAX INVALID_MODIFICATION
NAMESPACE INVALID_ACCESS VALIDATION"""
for _code, _fault in enumerate(_FAULTS.split(), 1):
    _name = _fault.title().replace("_", "") + "Err"
    globals().update({f"{_fault}_ERR": _code, _name: type(_name, (DOMException,), {"code": _code})})


def registerDOMImplementation(name: str, factory: Any) -> None:
    """Makes an implementation available by a name."""
    _factories[name] = factory


def getDOMImplementation(name: str | None = None, features: Any = ()) -> Any:
    """The implementation of a name, or else one that has some features."""
    usual = __import__("xml.dom.minidom").dom.minidom.getDOMImplementation
    if name:
        return (usual if name == "minidom" else _factories[name])()
    for factory in *_factories.values(), usual:
        if all(factory().hasFeature(*it) for it in _feature_pairs(features)):
            return factory()
    raise ImportError("no suitable DOM implementation found")


def _feature_pairs(features: Any) -> Any:
    import re

    pairs = re.findall(r"(\S+)(?:\s+(\d\S*))?", features) if isinstance(features, str) else features or ()
    return [(name, version or None) for name, version in pairs]
