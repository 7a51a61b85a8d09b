"""What `parse` does only when it is asked: older grammars, type comments, signatures and optimised trees."""

import _syntax

from . import NodeTransformer, copy_location, literal_eval, walk
from ._nodes import CLASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The kinds of node that came with a version, or the fields that did.
_ARRIVALS = [
    (5, "Async functions are", "AsyncFunctionDef"),
    (5, "Async for loops are", "AsyncFor"),
    (5, "Async with statements are", "AsyncWith"),
    (5, "Await expressions are", "Await"),
    (5, "The '@' operator is", "MatMult"),
    (6, "Variable annotation syntax is", "AnnAssign"),
    (6, "Async comprehensions are", "is_async"),
    (8, "Assignment expressions are", "NamedExpr"),
    (8, "Positional-only parameters are", "posonlyargs"),
    (10, "Pattern matching is", "Match"),
    (11, "Except* expressions are", "TryStar"),
    (12, "Type statement is", "TypeAlias"),
    (12, "Type parameter lists are", "type_params"),
    (13, "Type parameter defaults are", "default_value"),
    (14, "t-strings are", "TemplateStr"),
]


def _refusal(message: str, filename: str, line: int, column: int) -> SyntaxError:
    return SyntaxError(message, (filename, line, column + 1, None))


def _text(source: Any) -> str:
    from importlib.util import decode_source

    return decode_source(source) if not isinstance(source, str) else source.replace("\r\n", "\n")


def _has_bare_types(handler: Any, lines: list[bytes]) -> bool:
    """Whether it is `except A, B:`."""
    several = getattr(handler, "type", None)
    if not isinstance(several, CLASSES["Tuple"]) or not several.elts:
        return False
    return not lines[several.lineno - 1].startswith(b"(", several.col_offset)


def check_version(tree: Any, source: Any, filename: str, minor: int) -> None:
    """Refuses what Python 3.`minor` had no syntax for."""
    later, lines = [row for row in _ARRIVALS if row[0] > minor], _text(source).encode().split(b"\n")
    place = 1, 0
    for node in walk(tree):
        place = (node.lineno, node.col_offset) if node._attributes else place
        found = [row[:2] for row in later if row[2] == type(node).__name__ or getattr(node, row[2], None)]
        if minor < 14 and _has_bare_types(node, lines):
            found.append((14, "except expressions without parentheses are"))
        for version, what in found:
            raise _refusal(f"{what} only supported in Python 3.{version} and greater", filename, *place)


def _comments(text: str) -> Any:
    """Each type comment: where the last token before it starts, what that is, its own place, and its text."""
    import io
    import re
    import tokenize

    before: Any = (0, 0), ""
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        place = token.start[0], len(token.line[: token.start[1]].encode())
        if token.type == tokenize.COMMENT:
            if found := re.match(r"#[ \t]*type:[ \t]*(.*)", token.string):
                yield *before, place, found[1]
        elif token.string.strip():
            before = (place if token.start[0] == token.end[0] else token.start), token.string


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _takes_comment(node: Any, last: Any, last_text: str, place: Any) -> bool:
    """Whether a comment that follows a token inside this node, or just after it, is the node's."""
    kind, end = type(node).__name__, (node.end_lineno, node.end_col_offset)
    if kind == "arg":
        return True
    if kind == "Assign":
        return bool(last < end <= place and end[0] == place[0])
    is_header_end = last_text == ":" and place < _start(node.body[0])
    return bool(is_header_end and (kind.endswith("FunctionDef") or last[0] == place[0]))


def add_type_comments(tree: Any, source: Any, filename: str) -> None:
    """Fills in `type_comment` and `type_ignores`."""
    from bisect import bisect_right

    if "type:" not in (text := _text(source)):
        return
    nodes = sorted((node for node in walk(tree) if "type_comment" in node._fields), key=_start)
    functions = {arg: node for node in nodes if hasattr(node, "args") for arg in walk(node.args)}
    for last, last_text, place, comment in _comments(text):
        if comment.startswith("ignore") and not (comment[6:7].isalnum() or comment[6:7] > "\x7f"):
            getattr(tree, "type_ignores", []).append(CLASSES["TypeIgnore"](place[0], comment[6:]))
            continue
        node = nodes[index - 1] if (index := bisect_right(nodes, last, key=_start)) else None
        if node in functions and (last_text == ":" or place > _start(functions[node].body[0])):
            node = functions[node]
        if node is None or node.type_comment is not None or not _takes_comment(node, last, last_text, place):
            raise _refusal("invalid syntax", filename, *place)
        node.type_comment = comment


def parse_signature(source: Any, filename: str) -> Any:
    """`(int, *str) -> bool`. It is parsed as a call and a comparison, to which the arrow is changed."""
    head, arrow, tail = _text(source).rpartition("->")
    whole = _syntax.parse(f"_{head}<={tail}", filename, "eval", CLASSES).body
    call = getattr(whole, "left", None)
    if not (arrow and head.lstrip()[:1] == "(" and isinstance(getattr(call, "func", None), CLASSES["Name"])):
        raise _refusal("invalid syntax", filename, 1, 0)
    types = [getattr(it, "value", it) if isinstance(it, CLASSES["Starred"]) else it for it in whole.left.args]
    gathering = [it for it in whole.left.args[:-1] if isinstance(it, CLASSES["Starred"])]
    if gathering or [it.arg for it in whole.left.keywords] not in ([], [None]):
        raise _refusal("invalid syntax", filename, 1, 0)
    tree = CLASSES["FunctionType"](types + [it.value for it in whole.left.keywords], whole.comparators[0])
    for node in filter(lambda node: node._attributes, walk(tree)):
        node.col_offset -= node.lineno == 1
        node.end_col_offset -= node.end_lineno == 1
    return tree


class Optimizer(NodeTransformer):
    """Settles `__debug__` and the numbers of patterns, and at level 2 drops docstrings."""

    def __init__(self, level: int) -> None:
        self.level = level

    def _folded(self, node: Any) -> Any:
        is_number = isinstance(node, (CLASSES["UnaryOp"], CLASSES["BinOp"]))
        return copy_location(CLASSES["Constant"](literal_eval(node)), node) if is_number else node

    def generic_visit(self, node: Any) -> Any:
        match type(node).__name__:
            case "Name" if node.id == "__debug__" and isinstance(node.ctx, CLASSES["Load"]):
                return copy_location(CLASSES["Constant"](not self.level), node)
            case "MatchValue":
                node.value = self._folded(node.value)
            case "MatchMapping":
                node.keys = [*map(self._folded, node.keys)]
            case "Module" | "ClassDef" | "FunctionDef" | "AsyncFunctionDef" if self.level > 1:
                self._drop_docstring(node)
        return super().generic_visit(node)

    def _drop_docstring(self, node: Any) -> None:
        from . import get_docstring

        if get_docstring(node, False) is None:
            return
        first = node.body.pop(0)
        if not node.body:
            place = first.lineno, first.col_offset, first.lineno, first.col_offset + len("pass")
            node.body.append(CLASSES["Pass"](**dict(zip(first._attributes, place, strict=True))))
        elif get_docstring(node, False) is not None:
            # The next string must not take its place.
            node.body[0].value = copy_location(CLASSES["JoinedStr"]([node.body[0].value]), node.body[0])
