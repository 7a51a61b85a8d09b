"""Statements back to source."""

from ._expressions import OPERATORS, TUPLE, YIELD, after, commas, escaped, kind_of, spell, variable
from ._nodes import CLASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DEFINITIONS = "FunctionDef", "AsyncFunctionDef", "ClassDef"
_BLOCKS = tuple(CLASSES[name] for name in ("mod", "stmt", "excepthandler", "match_case"))


def _docstring(text: str) -> str:
    inside = escaped(text, "\n\t")
    quotes = [quote for quote in ('"""', "'''") if quote not in inside]
    quote = next((quote for quote in quotes if not inside.endswith(quote[0])), None)
    return quote + inside + quote if quote else repr(text)


def _generics(node: Any) -> str:
    return f"[{commas(node.type_params)}]" if getattr(node, "type_params", None) else ""


def _simple(node: Any) -> str:
    match kind := kind_of(node):
        case "Expr":
            return spell(node.value, YIELD)
        case "Assign":
            return "".join([spell(target, TUPLE) + " = " for target in node.targets]) + spell(node.value)
        case "AugAssign":
            return f"{spell(node.target)} {OPERATORS[kind_of(node.op)][0]}= {spell(node.value)}"
        case "AnnAssign":
            target = (
                f"({node.target.id})"
                if kind_of(node.target) == "Name" and not node.simple
                else spell(node.target)
            )
            return f"{target}: {spell(node.annotation)}{after(' = ', node.value)}"
        case "TypeAlias":
            return f"type {spell(node.name)}{_generics(node)} = {spell(node.value)}"
        case "Return":
            return "return" + after(" ", node.value)
        case "Delete":
            return "del " + commas(node.targets)
        case "Raise":
            return "raise" + after(" ", node.exc) + after(" from ", node.cause)
        case "Assert":
            return "assert " + spell(node.test) + after(", ", node.msg)
        case "Import":
            return "import " + commas(node.names)
        case "ImportFrom":
            return f"from {'.' * (node.level or 0)}{node.module or ''} import {commas(node.names)}"
        case "Global" | "Nonlocal":
            return f"{kind.lower()} {', '.join(node.names)}"
        case "Pass" | "Break" | "Continue":
            return kind.lower()
    raise TypeError(f"expected some sort of stmt, but got {node!r}")


class Writer:
    def __init__(self, keeps_lines: bool = False) -> None:
        self._keeps_lines, self._depth = keeps_lines, 0
        self._lines: list[str] = []
        # With `keeps_lines`, the line in the tree that each written line stands for.
        self.line_numbers: list[int] = []

    def source(self, node: Any) -> str:
        if isinstance(node, list):
            self._body(node)
        elif kind_of(node) == "Expression":
            self._line(spell(node.body), node.body)
        elif kind_of(node) in ("Module", "Interactive"):
            self._body(node.body, kind_of(node) == "Module")
        elif isinstance(node, _BLOCKS):
            self._statement(node)
        else:
            return spell(node)
        return "\n".join(self._lines)

    def _line(self, text: str, node: Any = None) -> None:
        if self._keeps_lines:
            number = getattr(node, "lineno", None) or (self.line_numbers or [1])[-1]
            gap = max(number - len(self.line_numbers) - 1, 0)
            self._lines += [""] * gap
            self.line_numbers += [number] * (gap + 1 + text.count("\n"))
        self._lines.append("    " * self._depth + text)

    def _body(self, statements: list[Any], has_docstring: bool = False) -> None:
        for statement in statements:
            value = statement.value if kind_of(statement) == "Expr" else None
            is_text = value is not None and kind_of(value) == "Constant" and isinstance(value.value, str)
            if value is not None and is_text and has_docstring and not self._keeps_lines:
                self._line((value.kind or "") + _docstring(value.value))
            else:
                self._statement(statement)
            has_docstring = False

    def _block(self, header: str, statements: list[Any], node: Any = None) -> None:
        """A clause that has no `node` is left out if it is empty."""
        if statements or node:
            self._line(header + ":", node)
            self._depth += 1
            self._body(statements, kind_of(node) in _DEFINITIONS)
            self._depth -= 1

    def _statement(self, node: Any, handler_word: str = "except") -> None:
        kind = kind_of(node)
        prefix = "async " * kind.startswith("Async")
        if kind in _DEFINITIONS:
            self._lines += [""] * bool(self._lines and not self._keeps_lines)
            for decorator in node.decorator_list:
                self._line("@" + spell(decorator), decorator)
        match kind.removeprefix("Async"):
            case "FunctionDef":
                signature = f"{_generics(node)}({spell(node.args)}){after(' -> ', node.returns)}"
                self._block(f"{prefix}def {variable(node.name)}{signature}", node.body, node)
            case "ClassDef":
                bases = commas(node.bases + node.keywords)
                self._block(f"class {node.name}{_generics(node)}{bases and f'({bases})'}", node.body, node)
            case "If":
                self._block("if " + spell(node.test), node.body, node)
                while list(map(kind_of, node.orelse)) == ["If"]:
                    node = node.orelse[0]
                    self._block("elif " + spell(node.test), node.body, node)
            case "While":
                self._block("while " + spell(node.test), node.body, node)
            case "For":
                self._block(f"{prefix}for {spell(node.target, TUPLE)} in {spell(node.iter)}", node.body, node)
            case "With":
                self._block(f"{prefix}with {commas(node.items)}", node.body, node)
            case "Try" | "TryStar":
                self._block("try", node.body, node)
                for handler in node.handlers:
                    self._statement(handler, "except" if kind == "Try" else "except*")
            case "ExceptHandler":
                self._block(handler_word + after(" ", node.type) + after(" as ", node.name), node.body, node)
            case "Match":
                self._block("match " + spell(node.subject), node.cases, node)
            case "match_case":
                self._block(f"case {spell(node.pattern)}{after(' if ', node.guard)}", node.body, node.pattern)
            case _:
                self._line(_simple(node), node)
        self._block("else", getattr(node, "orelse", []))
        self._block("finally", getattr(node, "finalbody", []))
