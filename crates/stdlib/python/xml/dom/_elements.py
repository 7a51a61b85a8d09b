"""Elements and their attributes."""

from ._nodes import Node, NodeList, Text, alias, dom, escaped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONTENT = (
    Node.ELEMENT_NODE,
    Node.TEXT_NODE,
    Node.CDATA_SECTION_NODE,
    Node.PROCESSING_INSTRUCTION_NODE,
    Node.COMMENT_NODE,
)


class _Named(Node):
    localName = property(lambda self: self.nodeName.split(":", 1)[-1])


class Attr(_Named):
    """An attribute."""

    nodeType, nodeName, nodeValue, specified = Node.ATTRIBUTE_NODE, alias("name"), alias("value"), False
    ownerElement: Any = None
    _is_id = False

    def __init__(
        self, qName: str, namespaceURI: Any = None, localName: Any = None, prefix: Any = None
    ) -> None:
        self.name, self.namespaceURI, self.prefix, self.value = qName, namespaceURI, prefix, ""

    @property
    def childNodes(self) -> Any:
        """The value as a text node."""
        return NodeList([Text(self.value)])

    @property
    def isId(self) -> bool:
        """Whether `getElementById` goes by it."""
        owner, document = self.ownerElement, self.ownerDocument
        return self._is_id or bool(
            owner and document and (owner.tagName, self.name) in document._id_attributes
        )

    def _twin(self, document: Any) -> Any:
        twin = Attr(self.name, self.namespaceURI, None, self.prefix)
        twin.value, twin.specified = self.value, True
        return twin

    def unlink(self) -> None:
        if self.ownerElement is not None:
            self.ownerElement.removeAttributeNode(self)


class NamedNodeMap:
    """An element's attributes, by name or by a namespace and a local name."""

    length = property(len)

    def __init__(self, owner: Any) -> None:
        self._owner, self._attrs = owner, owner._attrs

    def __len__(self) -> int:
        return len(self._attrs)

    def get(self, name: Any, value: Any = None) -> Any:
        """An attribute."""
        return (
            self._owner.getAttributeNodeNS(*name) if isinstance(name, tuple) else self._attrs.get(name)
        ) or value

    getNamedItem = get

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: Any) -> Any:
        if key not in self:
            raise KeyError(key)
        return self.get(key)

    def __setitem__(self, attname: str, value: Any) -> None:
        if not isinstance(value, (str, Attr)):
            raise TypeError("value must be a string or Attr object")
        self._owner.setAttribute(attname, value) if isinstance(value, str) else self.setNamedItem(value)

    def __delitem__(self, key: Any) -> None:
        self._owner.removeAttributeNode(self[key])

    def item(self, index: int) -> Any:
        """An attribute by its place, or None."""
        return NodeList(self._attrs.values()).item(index)

    def keys(self) -> Any:
        """The names."""
        return self._attrs.keys()

    def values(self) -> Any:
        """The attributes."""
        return self._attrs.values()

    def items(self) -> list[tuple[str, str]]:
        """Each name and its text."""
        return [(name, it.value) for name, it in self._attrs.items()]

    def itemsNS(self) -> list[Any]:
        """Each pair of a namespace and a local name, and its text."""
        return [((it.namespaceURI, it.localName), it.value) for it in self._attrs.values()]

    def keysNS(self) -> Any:
        """Each pair of a namespace and a local name."""
        return dict(self.itemsNS()).keys()

    def getNamedItemNS(self, namespaceURI: Any, localName: str) -> Any:
        """An attribute, or None."""
        return self.get((namespaceURI, localName))

    def removeNamedItem(self, name: Any) -> Any:
        """Removes an attribute, and returns it."""
        return self._owner.removeAttributeNode(self.get(name))

    def removeNamedItemNS(self, namespaceURI: Any, localName: str) -> Any:
        """Removes an attribute, and returns it."""
        return self.removeNamedItem((namespaceURI, localName))

    def setNamedItem(self, node: Any) -> Any:
        """Adds an attribute, and returns the one that it replaces."""
        if not isinstance(node, Attr):
            raise dom.HierarchyRequestErr(f"{node!r} cannot be child of {self!r}")
        return self._owner.setAttributeNode(node)

    setNamedItemNS = setNamedItem


class Searchable(Node):
    """A node in which elements can be looked for."""

    def getElementsByTagName(self, name: str) -> NodeList:
        """The elements below that have a name, or all for "*"."""
        return NodeList(
            it for it in self._descendants() if isinstance(it, Element) and name in ("*", it.tagName)
        )

    def getElementsByTagNameNS(self, namespaceURI: Any, localName: str) -> NodeList:
        """The same, by a namespace and a local name."""
        every = self.getElementsByTagName("*")
        return NodeList(
            it for it in every if localName in ("*", it.localName) and namespaceURI in ("*", it.namespaceURI)
        )


class Element(_Named, Searchable):
    """An element."""

    nodeType, nodeName, _holds = Node.ELEMENT_NODE, alias("tagName"), CONTENT
    attributes = property(NamedNodeMap)

    def __init__(
        self, tagName: str, namespaceURI: Any = None, prefix: Any = None, localName: Any = None
    ) -> None:
        self.tagName, self.namespaceURI, self.prefix, self.childNodes = (
            tagName,
            namespaceURI,
            prefix,
            NodeList(),
        )
        self._attrs: dict[str, Any] = {}

    def __repr__(self) -> str:
        return f"<DOM Element: {self.tagName} at {id(self):#x}>"

    def _twin(self, document: Any) -> Any:
        twin = Element(self.tagName, self.namespaceURI, self.prefix)
        twin.ownerDocument = document
        for attribute in self._attrs.values():
            twin.setAttributeNode(attribute._copy(document, False))
        return twin

    def hasAttributes(self) -> bool:
        """Whether it has any attribute."""
        return bool(self._attrs)

    def getAttributeNode(self, attrname: str) -> Any:
        """An attribute, or None."""
        return self._attrs.get(attrname)

    def getAttributeNodeNS(self, namespaceURI: Any, localName: str) -> Any:
        """An attribute, or None."""
        return next(
            (
                it
                for it in self._attrs.values()
                if (it.namespaceURI, it.localName) == (namespaceURI, localName)
            ),
            None,
        )

    def hasAttribute(self, name: str) -> bool:
        """Whether it has an attribute."""
        return name in self._attrs

    def hasAttributeNS(self, namespaceURI: Any, localName: str) -> bool:
        """Whether it has an attribute."""
        return self.getAttributeNodeNS(namespaceURI, localName) is not None

    def getAttribute(self, attname: str) -> Any:
        """An attribute's text, which is empty if there is none."""
        return getattr(self._attrs.get(attname), "value", "")

    def getAttributeNS(self, namespaceURI: Any, localName: str) -> Any:
        """An attribute's text, which is empty if there is none."""
        return getattr(self.getAttributeNodeNS(namespaceURI, localName), "value", "")

    def setAttribute(self, attname: str, value: str) -> None:
        """Sets an attribute's text."""
        if attname not in self._attrs:
            self.setAttributeNode(Attr(attname))
        self._attrs[attname].value = value

    def setAttributeNS(self, namespaceURI: Any, qualifiedName: str, value: str) -> None:
        """Sets an attribute's text."""
        prefix, _, local = qualifiedName.rpartition(":")
        old = self.getAttributeNodeNS(namespaceURI, local)
        if old is None or old.name != qualifiedName:
            self.setAttributeNode(Attr(qualifiedName, namespaceURI, None, prefix or None))
        self._attrs[qualifiedName].value = value

    def setAttributeNode(self, attr: Any) -> Any:
        """Adds an attribute, and returns the one that it replaces."""
        if attr.ownerElement not in (None, self):
            raise dom.InuseAttributeErr("attribute node already owned")
        rivals = (
            self._attrs.get(attr.name),
            attr.namespaceURI and self.getAttributeNodeNS(attr.namespaceURI, attr.localName),
        )
        replaced = [self.removeAttributeNode(it) for it in dict.fromkeys(rivals) if it and it is not attr]
        self._attrs[attr.name], attr.ownerElement, attr.ownerDocument = attr, self, self.ownerDocument
        return replaced[0] if replaced else None

    setAttributeNodeNS = setAttributeNode

    def removeAttributeNode(self, node: Any) -> Any:
        """Removes an attribute, and returns it."""
        if getattr(node, "ownerElement", None) is not self:
            raise dom.NotFoundErr
        node.ownerElement = None
        return self._attrs.pop(node.name)

    removeAttributeNodeNS = removeAttributeNode

    def removeAttribute(self, name: str) -> None:
        """Removes an attribute."""
        self.removeAttributeNode(self._attrs.get(name))

    def removeAttributeNS(self, namespaceURI: Any, localName: str) -> None:
        """Removes an attribute."""
        self.removeAttributeNode(self.getAttributeNodeNS(namespaceURI, localName))

    def setIdAttributeNode(self, idAttr: Any) -> None:
        """Has `getElementById` go by an attribute."""
        if idAttr is None or idAttr.ownerElement is not self:
            raise dom.NotFoundErr
        idAttr._is_id = True

    def setIdAttribute(self, name: str) -> None:
        """Has `getElementById` go by an attribute."""
        self.setIdAttributeNode(self._attrs.get(name))

    def setIdAttributeNS(self, namespaceURI: Any, localName: str) -> None:
        """Has `getElementById` go by an attribute."""
        self.setIdAttributeNode(self.getAttributeNodeNS(namespaceURI, localName))

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        """Writes the node."""
        attributes = "".join(f' {name}="{escaped(it.value, True)}"' for name, it in self._attrs.items())
        if not self.childNodes:
            writer.write(f"{indent}<{self.tagName}{attributes}/>{newl}")
            return
        is_inline = len(self.childNodes) == 1 and isinstance(self.firstChild, Text)
        writer.write(f"{indent}<{self.tagName}{attributes}>{'' if is_inline else newl}")
        for child in self.childNodes:
            child.writexml(writer, *(("", "", "") if is_inline else (indent + addindent, addindent, newl)))
        writer.write(f"{'' if is_inline else indent}</{self.tagName}>{newl}")
