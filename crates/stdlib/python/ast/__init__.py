"""Syntax trees as objects: making, walking, changing and printing them."""

import _syntax

from ._nodes import AST
from ._nodes import CLASSES as _CLASSES
from ._nodes import is_list_field as _is_list_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

globals().update(_CLASSES)
_MISSING = object()

PyCF_ONLY_AST, PyCF_TYPE_COMMENTS, PyCF_ALLOW_TOP_LEVEL_AWAIT, PyCF_OPTIMIZED_AST = (
    0x400,
    0x1000,
    0x2000,
    0x8400,
)


class slice(AST):
    """Deprecated: the base of the two classes below."""


class Index(slice):
    """Deprecated: a subscript is now the expression itself."""

    def __new__(cls, value: Any, **kwargs: Any) -> Any:
        return value


class ExtSlice(slice):
    """Deprecated: several slices now make a `Tuple`."""

    def __new__(cls, dims: Any = (), **kwargs: Any) -> Any:
        return _CLASSES["Tuple"](list(dims), _CLASSES["Load"](), **kwargs)


# Deprecated classes that no tree holds any more.
Suite: Any = type("Suite", (_CLASSES["mod"],), {})
AugLoad, AugStore, Param = (
    type(name, (_CLASSES["expr_context"],), {}) for name in ("AugLoad", "AugStore", "Param")
)
_CLASSES["Tuple"].dims = property(lambda self: self.elts, lambda self, value: setattr(self, "elts", value))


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
    """The tree of some source. `feature_version`, such as `(3, 10)`, refuses the syntax that came later."""
    if isinstance(feature_version, tuple):
        major, feature_version = feature_version
        if major != 3:
            raise ValueError(f"Unsupported major version: {major}")
    flags = (PyCF_OPTIMIZED_AST if optimize > 0 else PyCF_ONLY_AST) | PyCF_TYPE_COMMENTS * bool(type_comments)
    minor = -1 if feature_version is None else feature_version
    return compile(source, filename, mode, flags, optimize=optimize, _feature_version=minor)


def _parse(source: Any, filename: str, mode: str, details: tuple[int, int, int]) -> Any:
    """`compile`, when it is asked for a tree."""
    flags, level, minor = details
    if isinstance(source, AST):
        from copy import deepcopy

        tree = deepcopy(source)
    elif mode == "func_type":
        tree = _optional_steps().parse_signature(source, filename)
    else:
        tree = _syntax.parse(source, filename, mode, _CLASSES)
        if 0 <= minor < 14:
            _optional_steps().check_version(tree, source, filename, minor)
        if flags & PyCF_TYPE_COMMENTS:
            _optional_steps().add_type_comments(tree, source, filename)
    return (
        _optional_steps().Optimizer(level).visit(tree)
        if flags & PyCF_OPTIMIZED_AST == PyCF_OPTIMIZED_AST
        else tree
    )


def _optional_steps() -> Any:
    return __import__("ast._options", fromlist=["Optimizer"])


def _compile(tree: Any, filename: str, mode: str, details: tuple[bool, int, bool]) -> Any:
    """`compile`, when it is given a tree."""
    if not isinstance(tree, AST):
        raise TypeError("compile() arg 1 must be a string, bytes or AST object")
    return _syntax.compile(tree, filename, mode, _CLASSES, *details)


def unparse(ast_obj: Any) -> str:
    """Source that would give this tree."""
    if _is(ast_obj, "FunctionType"):
        return f"({', '.join(map(unparse, ast_obj.argtypes))}) -> {unparse(ast_obj.returns)}"
    return _syntax.unparse(ast_obj, _CLASSES)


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

    def spell(value: Any, level: int) -> tuple[str, bool]:
        """The text, and whether there is nothing inside it."""
        parts, is_flat = [], True
        if isinstance(value, AST):
            opening, closing, is_named, skipped = f"{type(value).__name__}(", ")", annotate_fields, 0
            for name in (*value._fields, *value._attributes) if include_attributes else value._fields:
                item = getattr(value, name, _MISSING)
                if item is _MISSING or (item is None and getattr(type(value), name, ...) is None):
                    is_named = True
                elif type(item) is list and not item and not show_empty and _is_list_field(value, name):
                    skipped += 1
                else:
                    text, is_leaf = spell(item, level + 1)
                    is_flat &= is_leaf
                    if is_named or name not in value._fields:
                        parts.append(f"{name}={text}")
                    else:
                        parts, skipped = [*parts, *["[]"] * skipped, text], 0
            is_flat &= len(parts) <= 3
        elif isinstance(value, list):
            opening, closing, is_flat = "[", "]", not value
            parts = [spell(item, level + 1)[0] for item in value]
        else:
            return repr(value), True
        if is_flat or step is None:
            return f"{opening}{', '.join(parts)}{closing}", not parts
        margin = "\n" + step * level
        return f"{opening}{margin}{f',{margin}'.join(parts)}{closing}", False

    if not isinstance(node, AST):
        raise TypeError(f"expected AST, got {type(node).__name__!r}")
    return spell(node, 1)[0]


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
    for name in node._fields:
        if (value := getattr(node, name, _MISSING)) is not _MISSING:
            yield name, value


def iter_child_nodes(node: Any) -> Iterator[Any]:
    """The nodes directly below this one."""
    for name in node._fields:
        if isinstance(value := getattr(node, name, None), AST):
            yield value
        elif isinstance(value, list):
            for item in value:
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
        value = getattr(old_node, name, ...) if name in old_node._attributes else ...
        if value is not ... and (value is not None or name.startswith("end_")):
            setattr(new_node, name, value)
    return new_node


def fix_missing_locations(node: Any) -> Any:
    """Gives each node that has no position that of its parent, and returns the tree."""
    pending = [(node, 1, 0, 1, 0)]
    while pending:
        member, line, column, end_line, end_column = pending.pop()
        if "lineno" in member._attributes:
            try:
                line, column = member.lineno, member.col_offset
            except AttributeError:
                line = member.lineno = getattr(member, "lineno", line)
                column = member.col_offset = getattr(member, "col_offset", column)
            if getattr(member, "end_lineno", None) is None:
                member.end_lineno = end_line
            if getattr(member, "end_col_offset", None) is None:
                member.end_col_offset = end_column
            end_line, end_column = member.end_lineno, member.end_col_offset
        for child in iter_child_nodes(member):
            pending.append((child, line, column, end_line, end_column))
    return node


def increment_lineno(node: Any, n: int = 1) -> Any:
    """Moves a whole tree down by `n` lines, and returns it."""
    for member in walk(node):
        if "lineno" in member._attributes:
            member.lineno = getattr(member, "lineno", 0) + n
            if getattr(member, "end_lineno", None) is not None:
                member.end_lineno += n
        elif _is(member, "TypeIgnore"):
            member.lineno += n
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
    if any(getattr(node, name, None) is None for name in _CLASSES["expr"]._attributes):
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


def main(args: list[str] | None = None) -> None:
    """The command line."""
    from .__main__ import main

    main(args)
