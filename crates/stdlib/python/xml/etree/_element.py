"""Comments, qualified names and indenting."""

from functools import total_ordering

from _xml import Element

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def iselement(element: Any) -> bool:
    """Whether an object acts as an element."""
    return hasattr(element, "tag")


def Comment(text: Any = None) -> Any:
    """An element that stands for a comment. Its tag is this function."""
    (element := Element(Comment)).text = text
    return element


def ProcessingInstruction(target: str, text: Any = None) -> Any:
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
    root = tree.getroot() if hasattr(tree, "getroot") else tree
    margin, parents = "\n" + space * level, [root] if len(root) else []
    while parents:
        inner = margin + space
        for parent in parents:
            if not (parent.text or "").strip():
                parent.text = inner
            for child in parent:
                if not (child.tail or "").strip():
                    child.tail = inner
            if child.tail is inner:
                child.tail = margin
        margin, parents = inner, [child for parent in parents for child in parent if len(child)]
