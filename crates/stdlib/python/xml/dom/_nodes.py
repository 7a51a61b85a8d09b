"""What all nodes share: their place in a tree, copying and writing."""

import io
import xml.dom

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

dom: Any = xml.dom
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_IN_VALUE = _IN_TEXT | str.maketrans({'"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"})


def escaped(text: str, is_value: bool = False) -> str:
    """Text as it is written."""
    return (text or "").translate(_IN_VALUE if is_value else _IN_TEXT)


def alias(name: str) -> Any:
    """Another name for an attribute."""
    return property(lambda self: getattr(self, name), lambda self, it: setattr(self, name, it))


class NodeList(list["Any"]):
    """Nodes in order."""

    length = property(len)

    def item(self, index: int) -> Any:
        """One node, or None."""
        return self[index] if 0 <= index < len(self) else None


class Node(xml.dom.Node):
    """A part of a document."""

    nodeType: int
    nodeName: Any
    childNodes: Any = NodeList()
    # The kinds of node that it may hold.
    _holds: tuple[int, ...] = ()
    parentNode: Any = None
    previousSibling: Any = None
    nextSibling: Any = None
    ownerDocument: Any = None
    namespaceURI: Any = None
    prefix: Any = None
    localName: Any = None
    nodeValue: Any = None
    attributes: Any = None
    firstChild = property(lambda self: self.childNodes[0] if self.childNodes else None)
    lastChild = property(lambda self: self.childNodes[-1] if self.childNodes else None)

    def __bool__(self) -> bool:
        return True

    def toxml(self, encoding: str | None = None, standalone: bool | None = None) -> Any:
        """The node as text, or with an encoding as bytes."""
        return self.toprettyxml("", "", encoding, standalone)

    def toprettyxml(
        self: Any, indent: str = "\t", newl: str = "\n", encoding: Any = None, standalone: Any = None
    ) -> Any:
        """The same, with each element on a line of its own."""
        extra = (encoding, standalone) if self.nodeType == self.DOCUMENT_NODE else ()
        self.writexml(file := io.StringIO(newline=""), "", indent, newl, *extra)
        return file.getvalue() if encoding is None else file.getvalue().encode(encoding, "xmlcharrefreplace")

    def hasChildNodes(self) -> bool:
        """Whether it holds any node."""
        return bool(self.childNodes)

    def isSameNode(self, other: Any) -> bool:
        """Whether another is this very node."""
        return self is other

    def isSupported(self, feature: str, version: Any) -> Any:
        """Whether the implementation has a feature."""
        return dom.getDOMImplementation("minidom").hasFeature(feature, version)

    def _position(self, child: Any) -> Any:
        if child.parentNode is not self:
            raise dom.NotFoundErr
        return len(self.childNodes) - 1 if child.nextSibling is None else self.childNodes.index(child)

    def _check_child(self, child: Any) -> None:
        if child.nodeType not in self._holds:
            raise dom.HierarchyRequestErr(f"{child!r} cannot be child of {self!r}")
        above = self if child.childNodes or child is self else None
        while above is not None:
            if above is child:
                raise dom.HierarchyRequestErr(f"{child!r} cannot be put inside itself")
            above = above.parentNode

    def insertBefore(self, newChild: Any, refChild: Any) -> Any:
        """Puts a node, or a fragment's nodes, before a child, or at the end for None."""
        if newChild.nodeType == self.DOCUMENT_FRAGMENT_NODE and self._holds:
            for child in list(newChild.childNodes):
                self.insertBefore(child, refChild)
            return newChild
        self._check_child(newChild)
        if refChild is not None and self._position(refChild) >= 0 and refChild is newChild:
            return newChild
        if newChild.parentNode is not None:
            newChild.parentNode.removeChild(newChild)
        before = self.lastChild if refChild is None else refChild.previousSibling
        self.childNodes.insert(
            len(self.childNodes) if refChild is None else self._position(refChild), newChild
        )
        newChild.parentNode, newChild.previousSibling, newChild.nextSibling = self, before, refChild
        _join(before, newChild)
        _join(newChild, refChild)
        return newChild

    def appendChild(self, node: Any) -> Any:
        """Puts a node at the end."""
        return self.insertBefore(node, None)

    def removeChild(self, oldChild: Any) -> Any:
        """Takes a child out, and returns it."""
        del self.childNodes[self._position(oldChild)]
        _join(oldChild.previousSibling, oldChild.nextSibling)
        oldChild.parentNode = oldChild.previousSibling = oldChild.nextSibling = None
        return oldChild

    def replaceChild(self, newChild: Any, oldChild: Any) -> Any:
        """Puts a node in a child's place, and returns that child."""
        if newChild is oldChild:
            return None
        if not self._holds:
            self._check_child(newChild)
        following = oldChild.nextSibling
        self.removeChild(oldChild)
        try:
            self.insertBefore(newChild, following)
        except dom.DOMException:
            self.insertBefore(oldChild, following)
            raise
        return oldChild

    def _descendants(self) -> Any:
        pending = self.childNodes[::-1]
        while pending:
            yield (node := pending.pop())
            pending += node.childNodes[::-1]

    def normalize(self) -> None:
        """Joins neighbouring texts, and drops empty ones, at every depth."""
        for node in [it for it in self._descendants() if it.nodeType == self.TEXT_NODE]:
            before = node.previousSibling
            if joins := before is not None and before.nodeType == self.TEXT_NODE:
                before.data += node.data
            if joins or not node.data:
                node.parentNode.removeChild(node)

    def _twin(self, document: Any) -> Any:
        raise dom.NotSupportedErr(f"Cannot clone node {self!r}")

    def _copy(self, document: Any, deep: Any) -> Any:
        twin = self._twin(document)
        twin.ownerDocument = document
        for child in self.childNodes if deep and self.nodeType != self.ATTRIBUTE_NODE else ():
            twin.appendChild(
                child._copy(
                    twin if document is None and self.nodeType == self.DOCUMENT_NODE else document, True
                )
            )
        own = (
            self.ownerDocument in (document, None)
            or document.nodeType == self.DOCUMENT_NODE
            and document._origin is self.ownerDocument
        )
        for key, (data, handler) in list(vars(self).get("_user_data", {}).items()):
            if handler is not None:
                handler.handle(
                    dom.UserDataHandler.NODE_CLONED if own else dom.UserDataHandler.NODE_IMPORTED,
                    key,
                    data,
                    self,
                    twin,
                )
        return twin

    def cloneNode(self, deep: Any) -> Any:
        """A copy, with copies of what it holds if `deep` is true."""
        return self._copy(self.ownerDocument, deep)

    def getUserData(self, key: str) -> Any:
        """What was stored under a key, or None."""
        return vars(self).get("_user_data", {}).get(key, [None])[0]

    def setUserData(self, key: str, data: Any, handler: Any) -> Any:
        """Stores something under a key, and returns what was there."""
        old = vars(self).setdefault("_user_data", {}).pop(key, [None])[0]
        if data is not None:
            vars(self)["_user_data"][key] = data, handler
        return old

    def unlink(self) -> None:
        """Takes the tree apart, so that it is freed at once."""
        for node in [self, *self._descendants()]:
            node.parentNode = node.ownerDocument = node.previousSibling = node.nextSibling = None
            node.childNodes = NodeList()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.unlink()


def _join(before: Any, after: Any) -> None:
    if before is not None:
        before.nextSibling = after
    if after is not None:
        after.previousSibling = before


class CharacterData(Node):
    """A node that is only some text."""

    nodeValue, length = alias("data"), property(lambda self: len(self.data))

    def __init__(self, data: str = "") -> None:
        self.data = data

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return f'<DOM {type(self).__name__} node "{self.data[:10]!r}{"..." * (len(self.data) > 10)}">'

    def _twin(self, document: Any) -> Any:
        return type(self)(self.data)

    def substringData(self, offset: int, count: int) -> str:
        """Part of the text."""
        if not 0 <= offset < len(self.data) or count < 0:
            raise dom.IndexSizeErr("the offset or the count is out of range")
        return self.data[offset : offset + count]

    def replaceData(self, offset: int, count: int, arg: str) -> None:
        """Replaces part of the text."""
        self.substringData(offset, count)
        self.data = self.data[:offset] + arg + self.data[offset + count :]

    def appendData(self, arg: str) -> None:
        """Adds to the end of the text."""
        self.data += arg

    def insertData(self, offset: int, arg: str) -> None:
        """Adds within the text."""
        self.replaceData(offset, 0, arg)

    def deleteData(self, offset: int, count: int) -> None:
        """Removes part of the text."""
        self.replaceData(offset, count, "")


class Text(CharacterData):
    """Text."""

    nodeType, nodeName = Node.TEXT_NODE, "#text"
    wholeText = property(lambda self: "".join(it.data for it in self._run()))

    def _run(self) -> list[Any]:
        first, run = self, []
        while isinstance(first.previousSibling, Text):
            first = first.previousSibling
        while isinstance(first, Text):
            run.append(first)
            first = first.nextSibling
        return run

    def replaceWholeText(self, content: str) -> Any:
        """Replaces this and the texts beside it. Returns this, or None if the content is empty."""
        for node in self._run():
            if node is not self or not content:
                node.parentNode.removeChild(node)
        self.data = content
        return self if content else None

    def splitText(self, offset: int) -> Any:
        """Moves the text from an offset on into a new node after this one."""
        if not 0 <= offset <= len(self.data):
            raise dom.IndexSizeErr("illegal offset value")
        rest, self.data = type(self)(self.data[offset:]), self.data[:offset]
        rest.ownerDocument = self.ownerDocument
        return self.parentNode.insertBefore(rest, self.nextSibling) if self.parentNode else rest

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        """Writes the node."""
        writer.write(escaped(f"{indent}{self.data}{newl}"))


class CDATASection(Text):
    """Text that is written without escapes."""

    nodeType, nodeName = Node.CDATA_SECTION_NODE, "#cdata-section"

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        if "]]>" in self.data:
            raise ValueError("']]>' not allowed in a CDATA section")
        writer.write(f"<![CDATA[{self.data}]]>")


class Comment(CharacterData):
    """A comment."""

    nodeType, nodeName = Node.COMMENT_NODE, "#comment"

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        """Writes the node."""
        if "--" in self.data:
            raise ValueError("'--' is not allowed in a comment node")
        writer.write(f"{indent}<!--{self.data}-->{newl}")


class ProcessingInstruction(Node):
    """An instruction for some program."""

    nodeType, nodeName, nodeValue = Node.PROCESSING_INSTRUCTION_NODE, alias("target"), alias("data")

    def __init__(self, target: str, data: str) -> None:
        self.target, self.data = target, data

    def _twin(self, document: Any) -> Any:
        return type(self)(self.target, self.data)

    def writexml(self, writer: Any, indent: str = "", addindent: str = "", newl: str = "") -> None:
        """Writes the node."""
        if "?>" in self.data:
            raise ValueError("'?>' is not allowed in a processing instruction")
        writer.write(f"{indent}<?{self.target} {self.data}?>{newl}")
