"""Elements, and building trees of them."""

from functools import total_ordering

from .ElementPath import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def iselement(element: Any) -> bool:
    """Whether an object acts as an element."""
    return hasattr(element, "tag")


def _checked(child: Any) -> Any:
    if not isinstance(child, Element):
        raise TypeError(f"expected an Element, not {type(child).__name__}")
    return child


class Element:
    """A tag with attributes and children. `text` comes before the first child, and `tail` after it all."""

    def __init__(self, tag: Any, attrib: Any = None, **extra: Any) -> None:
        if not isinstance(attrib, dict | None):
            raise TypeError(f"Element() argument 2 must be dict, not {type(attrib).__name__}")
        self.tag, self.attrib = tag, (attrib or {}) | extra
        self.text: Any = None
        self.tail: Any = None
        self._children_: list[Any] = []

    def __repr__(self) -> str:
        return f"<Element {self.tag!r} at {id(self):#x}>"

    def makeelement(self, tag: Any, attrib: Any) -> Any:
        """Another element of the same class."""
        return type(self)(tag, attrib)

    def __copy__(self) -> Any:
        twin = self.makeelement(self.tag, self.attrib)
        twin.text, twin.tail, twin[:] = self.text, self.tail, self
        return twin

    def __getstate__(self) -> Any:
        # Pickles keep the children under CPython's name for them.
        state = dict(vars(self))
        state["_children"] = state.pop("_children_")
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, "_children_" if name == "_children" else name, value)

    def __len__(self) -> int:
        return len(self._children_)

    def __iter__(self) -> Any:
        return iter(self._children_)

    def __getitem__(self, index: Any) -> Any:
        try:
            return self._children_[index]
        except IndexError:
            raise IndexError("child index out of range") from None

    def __setitem__(self, index: Any, value: Any) -> None:
        self._children_[index] = [*map(_checked, value)] if isinstance(index, slice) else _checked(value)

    def __delitem__(self, index: Any) -> None:
        del self._children_[index]

    def append(self, subelement: Any) -> None:
        """Adds a child at the end."""
        self._children_.append(_checked(subelement))

    def extend(self, elements: Any) -> None:
        """Adds several."""
        self._children_ += [*map(_checked, elements)]

    def insert(self, index: int, subelement: Any) -> None:
        """Adds a child at a place."""
        self._children_.insert(index, _checked(subelement))

    def remove(self, subelement: Any) -> None:
        """Removes a child."""
        if subelement not in self._children_:
            raise ValueError(f"{subelement!r} not in {self!r}")
        self._children_.remove(subelement)

    def clear(self) -> None:
        """Removes all but the tag."""
        self.attrib, self._children_, self.text, self.tail = {}, [], None, None

    def get(self, key: Any, default: Any = None) -> Any:
        """An attribute's value."""
        return self.attrib.get(key, default)

    def set(self, key: Any, value: Any) -> None:
        """Sets an attribute."""
        self.attrib[key] = value

    def keys(self) -> list[Any]:
        """The names of the attributes."""
        return [*self.attrib]

    def items(self) -> list[Any]:
        """The names and values of the attributes."""
        return [*self.attrib.items()]

    def iter(self, tag: Any = None) -> Any:
        """This element and those inside it, if they have the tag or none is given."""
        return (it for it, is_start in walk(self) if is_start and (tag in (None, "*") or it.tag == tag))

    def itertext(self) -> Any:
        """Each piece of text inside this element."""
        for element, is_start in walk(self):
            if is_start and element.text and isinstance(element.tag, str | None):
                yield element.text
            elif not is_start and element.tail and element is not self:
                yield element.tail

    def iterfind(self, path: Any, namespaces: Any = None) -> Any:
        """The elements that a path leads to."""
        return select(self, str(path), namespaces or {})

    def findall(self, path: Any, namespaces: Any = None) -> list[Any]:
        """A list of them."""
        return [*self.iterfind(path, namespaces)]

    def find(self, path: Any, namespaces: Any = None) -> Any:
        """The first of them, or None."""
        return next(self.iterfind(path, namespaces), None)

    def findtext(self, path: Any, default: Any = None, namespaces: Any = None) -> Any:
        """The text of the first."""
        found = self.find(path, namespaces)
        return default if found is None else "" if found.text is None else found.text


def walk(root: Any) -> Any:
    """Each element with True at its start and with False at its end. Depth costs no recursion."""
    yield root, True
    path = [(root, iter(root))]
    while path:
        if (child := next(path[-1][1], None)) is None:
            yield path.pop()[0], False
        else:
            yield child, True
            path.append((child, iter(child)))


def SubElement(parent: Any, tag: Any, attrib: Any = None, /, **extra: Any) -> Any:
    """Makes an element the last child of another."""
    attrib = extra.pop("attrib", {}) if attrib is None else attrib
    parent.append(child := parent.makeelement(tag, attrib | extra))
    return child


def Comment(text: Any = None) -> Element:
    """An element that stands for a comment. Its tag is this function."""
    (element := Element(Comment)).text = text
    return element


def ProcessingInstruction(target: str, text: Any = None) -> Element:
    """The same for a processing instruction."""
    (element := Element(ProcessingInstruction)).text = f"{target} {text}" if text else target
    return element


PI = ProcessingInstruction


@total_ordering
class QName:
    """A name in a namespace, which is written with a prefix even as the value of an attribute."""

    def __init__(self, text_or_uri: str, tag: Any = None) -> None:
        self.text = f"{{{text_or_uri}}}{tag}" if tag else text_or_uri

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<QName {self.text!r}>"

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return self.text == (other.text if isinstance(other, QName) else other)

    def __lt__(self, other: Any) -> Any:
        return self.text < (other.text if isinstance(other, QName) else other)


def indent(tree: Any, space: str = "  ", level: int = 0) -> None:
    """Puts each element on a line of its own, where that changes only white space."""
    if level < 0:
        raise ValueError(f"Initial indentation level must be >= 0, got {level}")
    for element, is_start in walk(tree.getroot() if hasattr(tree, "getroot") else tree):
        level += 1 if is_start else -1
        if is_start and len(element):
            if not (element.text or "").strip():
                element.text = "\n" + space * level
            for child in element:
                if not (child.tail or "").strip():
                    child.tail = "\n" + space * (level - (child is element[-1]))


class TreeBuilder:
    """Makes a tree from what a parser reports."""

    def __init__(
        self,
        element_factory: Any = None,
        *,
        comment_factory: Any = None,
        pi_factory: Any = None,
        insert_comments: bool = False,
        insert_pis: bool = False,
    ) -> None:
        self._make, self._comments = element_factory or Element, (comment_factory or Comment, insert_comments)
        self._instructions = pi_factory or ProcessingInstruction, insert_pis
        self._open: list[Any] = []
        self._pieces: list[str] = []
        self._root: Any = None
        self._place: Any = None

    def _move_to(self, element: Any, slot: str) -> Any:
        """Stores the text so far, and says where the next goes."""
        if self._pieces and self._place:
            setattr(self._place[0], self._place[1], "".join(self._pieces))
        self._pieces, self._place = [], (element, slot)
        return element

    def data(self, data: str) -> None:
        """Adds text."""
        self._pieces.append(data)

    def start(self, tag: Any, attrs: Any) -> Any:
        """Opens an element."""
        element = self._make(tag, attrs)
        if self._open:
            self._open[-1].append(element)
        elif self._root is None:
            self._root = element
        self._open.append(element)
        return self._move_to(element, "text")

    def end(self, tag: Any) -> Any:
        """Closes the innermost element."""
        return self._move_to(self._open.pop(), "tail")

    def _aside(self, kind: Any, *args: Any) -> Any:
        element, is_kept = kind[0](*args), kind[1]
        if is_kept and self._open:
            self._open[-1].append(self._move_to(element, "tail"))
        return element

    def comment(self, text: str) -> Any:
        """Makes a comment, which is added only if that was asked for."""
        return self._aside(self._comments, text)

    def pi(self, target: str, text: Any = None) -> Any:
        """The same for a processing instruction."""
        return self._aside(self._instructions, target, text)

    def close(self) -> Any:
        """The outermost element."""
        return self._root
