"""Syntax trees as objects: making, walking, changing and printing them."""

import _syntax

from ._nodes import AST
from ._nodes import CLASSES as _CLASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

globals().update(_CLASSES)

PyCF_ONLY_AST, PyCF_TYPE_COMMENTS, PyCF_ALLOW_TOP_LEVEL_AWAIT, PyCF_OPTIMIZED_AST = (
    0x400,
    0x1000,
    0x2000,
    0x8400,
)


class Index(AST):
    """Deprecated: a subscript is now the expression itself."""

    def __new__(cls, value: Any, **kwargs: Any) -> Any:
        return value


class ExtSlice(AST):
    """Deprecated: several slices now make a `Tuple`."""

    def __new__(cls, dims: Any = (), **kwargs: Any) -> Any:
        return _CLASSES["Tuple"](list(dims), _CLASSES["Load"](), **kwargs)


# Deprecated classes that no tree holds any more.
Suite: Any = type("Suite", (_CLASSES["mod"],), {})
AugLoad, AugStore, Param = (
    type(name, (_CLASSES["expr_context"],), {}) for name in ("AugLoad", "AugStore", "Param")
)


def _is(node: Any, *kinds: str) -> bool:
    return isinstance(node, tuple([_CLASSES[kind] for kind in kinds]))


def parse(
    source: Any,
    filename: Any = "<unknown>",
    mode: str = "exec",
    *,
    type_comments: bool = False,
    feature_version: Any = None,
    optimize: int = -1,
) -> Any:
    """The tree of some source, in the grammar of this version of Python."""
    if type_comments:
        raise NotImplementedError("type comments are not supported")
    return source if isinstance(source, AST) else _syntax.parse(source, str(filename), mode, _CLASSES)


def unparse(ast_obj: Any) -> str:
    """Source that would give this tree."""
    from ._statements import Writer

    return Writer().source(ast_obj).replace("\0", "")


def _source_to_compile(tree: Any, filename: str, mode: str) -> tuple[str, list[int]]:
    """What `compile` reads in place of a tree, and the tree's line for each of its lines.

    A name that is not an identifier is written as `_odd_name_` and its code points.
    """
    from ._statements import Writer

    wanted = {"exec": "Module", "eval": "Expression", "single": "Interactive"}[mode]
    if not _is(tree, wanted):
        raise TypeError(f"expected {wanted} node, got {type(tree).__name__}")
    writer = Writer(keeps_lines=True)
    parts = writer.source(tree).split("\0")
    parts[1::2] = ["_odd_name_" + "_".join(str(ord(it)) for it in name) for name in parts[1::2]]
    return "".join(parts) + "\n", writer.line_numbers


def literal_eval(node_or_string: Any) -> Any:
    """The value of a literal, or of a display that holds only literals. No code is run."""
    node = (
        parse(node_or_string.lstrip(" \t"), mode="eval")
        if isinstance(node_or_string, str)
        else node_or_string
    )
    return _literal(node.body if _is(node, "Expression") else node)


def _number(node: Any, kinds: tuple[type, ...], allows_sign: bool) -> Any:
    if allows_sign and _is(node, "UnaryOp") and _is(node.op, "UAdd", "USub"):
        number = _number(node.operand, kinds, False)
        return -number if _is(node.op, "USub") else +number
    if _is(node, "Constant") and type(node.value) in kinds:
        return node.value
    raise _malformed(node)


def _malformed(node: Any) -> ValueError:
    line = getattr(node, "lineno", None)
    return ValueError(f"malformed node or string{f' on line {line}' if line else ''}: {node!r}")


def _literal(node: Any) -> Any:
    numbers = int, float, complex
    match type(node).__name__ if isinstance(node, AST) else None:
        case "Constant":
            return node.value
        case "Tuple" | "List" | "Set" as kind:
            return {"Tuple": tuple, "List": list, "Set": set}[kind](map(_literal, node.elts))
        case "Dict" if len(node.keys) == len(node.values):
            return dict(zip(map(_literal, node.keys), map(_literal, node.values), strict=True))
        case "Call" if getattr(node.func, "id", None) == "set" and not node.args and not node.keywords:
            return set()
        case "BinOp" if _is(node.op, "Add", "Sub"):
            real, imaginary = _number(node.left, numbers, True), _number(node.right, numbers, False)
            if type(real) is not complex and type(imaginary) is complex:
                return real + imaginary if _is(node.op, "Add") else real - imaginary
    return _number(node, numbers, True)


def dump(
    node: Any,
    annotate_fields: bool = True,
    include_attributes: bool = False,
    *,
    indent: Any = None,
    show_empty: bool = False,
) -> str:
    """The tree as the calls that would make it."""
    step = " " * indent if isinstance(indent, int) else indent

    def is_leaf(value: Any) -> bool:
        return not (entries(value) if isinstance(value, AST) else isinstance(value, list) and value)

    def entries(value: Any) -> list[tuple[str, Any]]:
        found: list[tuple[str, Any]] = []
        empty: list[tuple[str, Any]] = []
        is_named = annotate_fields
        for name in value._fields + value._attributes * bool(include_attributes):
            item = getattr(value, name, None)
            if item is None and (not hasattr(value, name) or hasattr(type(value), name)):
                is_named = True
            elif item == [] and not show_empty and name in value._lists:
                empty.append(("", item))
            elif is_named or name not in value._fields:
                found.append((name + "=", item))
            else:
                found, empty = [*found, *empty, ("", item)], []
        return found

    def spell(value: Any, level: int) -> str:
        if not isinstance(value, (AST, list)):
            return repr(value)
        is_list = isinstance(value, list)
        items = [("", item) for item in value] if isinstance(value, list) else entries(value)
        is_flat = (
            step is None
            or not items
            or not is_list
            and len(items) <= 3
            and all(is_leaf(it) for _, it in items)
        )
        margin = "" if is_flat else "\n" + step * level
        inside = margin + ("," + (margin or " ")).join(
            [label + spell(item, level + 1) for label, item in items]
        )
        return f"[{inside}]" if is_list else f"{type(value).__name__}({inside})"

    if not isinstance(node, AST):
        raise TypeError(f"expected AST, got {type(node).__name__!r}")
    return spell(node, 1)


def compare(a: Any, b: Any, /, *, compare_attributes: bool = False) -> bool:
    """Whether two trees have the same shape and contents, and if asked the same positions."""
    if type(a) is not type(b):
        return False
    if isinstance(a, AST):
        names = a._fields + a._attributes * bool(compare_attributes)
        a, b = ([getattr(node, name, ...) for name in names] for node in (a, b))
    if isinstance(a, list):
        return len(a) == len(b) and all(
            compare(*pair, compare_attributes=compare_attributes) for pair in zip(a, b, strict=True)
        )
    return bool(a == b)


def iter_fields(node: Any) -> Iterator[tuple[str, Any]]:
    """The name and the value of each field that is set."""
    return ((name, getattr(node, name)) for name in node._fields if hasattr(node, name))


def iter_child_nodes(node: Any) -> Iterator[Any]:
    """The nodes directly below this one."""
    for _, value in iter_fields(node):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, AST):
                yield item


def walk(node: Any) -> Iterator[Any]:
    """This node and all below it, a level at a time."""
    level = [node]
    while level:
        below: list[Any] = []
        for member in level:
            below += iter_child_nodes(member)
            yield member
        level = below


def copy_location(new_node: Any, old_node: Any) -> Any:
    """Gives one node the position of another, and returns it."""
    for name in new_node._attributes:
        if name in old_node._attributes and hasattr(old_node, name):
            setattr(new_node, name, getattr(old_node, name))
    return new_node


def fix_missing_locations(node: Any) -> Any:
    """Gives each node that has no position that of its parent, and returns the tree."""
    pending = [(node, {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0})]
    while pending:
        member, place = pending.pop()
        for name in member._attributes:
            if name in place and getattr(member, name, None) is None:
                setattr(member, name, place[name])
        place = place | {name: getattr(member, name) for name in member._attributes if name in place}
        pending += [(child, place) for child in iter_child_nodes(member)]
    return node


def increment_lineno(node: Any, n: int = 1) -> Any:
    """Moves a whole tree down by `n` lines, and returns it."""
    for member in walk(node):
        if "lineno" in member._attributes:
            member.lineno = getattr(member, "lineno", 0) + n
            if member.end_lineno is not None:
                member.end_lineno += n
    return node


def get_docstring(node: Any, clean: bool = True) -> Any:
    """The docstring of a module, a class or a function, or None."""
    if not _is(node, "Module", "ClassDef", "FunctionDef", "AsyncFunctionDef"):
        raise TypeError(f"{type(node).__name__!r} can't have docstrings")
    first = node.body[0].value if node.body and _is(node.body[0], "Expr") else None
    text = first.value if first and _is(first, "Constant") and isinstance(first.value, str) else None
    if text and clean:
        import inspect

        return inspect.cleandoc(text)
    return text


def get_source_segment(source: str, node: Any, *, padded: bool = False) -> str | None:
    """The source of a node, or None if it has no position. `padded` keeps several lines aligned."""
    if getattr(node, "end_lineno", None) is None or getattr(node, "end_col_offset", None) is None:
        return None
    lines = source.encode().splitlines(keepends=True)[node.lineno - 1 : node.end_lineno]
    lines[-1] = lines[-1][: node.end_col_offset]
    lead = lines[0][: node.col_offset].decode() if padded and len(lines) > 1 else ""
    return "".join([c if c in "\t\f" else " " for c in lead]) + b"".join(lines)[node.col_offset :].decode()


class NodeVisitor:
    """Walks a tree, calling `visit_` and the name of each node's class where a subclass has that."""

    def visit(self, node: Any) -> Any:
        return getattr(self, f"visit_{type(node).__name__}", self.generic_visit)(node)

    def generic_visit(self, node: Any) -> Any:
        for child in iter_child_nodes(node):
            self.visit(child)


class NodeTransformer(NodeVisitor):
    """A visitor whose results replace the nodes. None removes one, and a list stands for several."""

    def generic_visit(self, node: Any) -> Any:
        for name, value in iter_fields(node):
            if isinstance(value, list):
                items: list[Any] = []
                for item in value:
                    if not isinstance(item, AST):
                        items.append(item)
                    elif (result := self.visit(item)) is not None:
                        items += [result] if isinstance(result, AST) else result
                value[:] = items
            elif isinstance(value, AST) and (result := self.visit(value)) is not None:
                setattr(node, name, result)
            elif isinstance(value, AST):
                delattr(node, name)
        return node
