"""The classes and functions of a module, read from its source without running it."""

import ast
import sys
from contextlib import suppress
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Class", "Function", "readmodule", "readmodule_ex"]

_modules: dict[str, dict[str, Any]] = {}


class _Definition:
    def __init__(self, module: str, name: str, file: str, lineno: int, end_lineno: Any, parent: Any) -> None:
        self.module, self.name, self.file, self.parent = module, name, file, parent
        self.lineno, self.end_lineno = lineno, end_lineno
        self.children: dict[str, Any] = {}
        if parent is not None:
            parent.children[name] = self


class Function(_Definition):
    """A `def` statement."""

    def __init__(
        self,
        module: str,
        name: str,
        file: str,
        lineno: int,
        parent: Any = None,
        is_async: bool = False,
        *,
        end_lineno: Any = None,
    ) -> None:
        super().__init__(module, name, file, lineno, end_lineno, parent)
        self.is_async = is_async
        if isinstance(parent, Class):
            parent.methods[name] = lineno


class Class(_Definition):
    """A `class` statement. Each of `super` is a `Class`, or a name if that base was not found."""

    def __init__(
        self,
        module: str,
        name: str,
        super_: Any,
        file: str,
        lineno: int,
        parent: Any = None,
        *,
        end_lineno: Any = None,
    ) -> None:
        super().__init__(module, name, file, lineno, end_lineno, parent)
        self.super = super_ or []
        self.methods: dict[str, int] = {}


def _base(node: ast.expr, names: dict[str, Any]) -> Any:
    text = ast.unparse(node)
    module, _, name = text.rpartition(".")
    return (_modules.get(module, {}) if module else names).get(name, text)


def _follow(node: ast.Import | ast.ImportFrom, spec: Any, path: Any, names: dict[str, Any]) -> None:
    if isinstance(node, ast.Import):
        for alias in node.names:
            with suppress(ImportError, SyntaxError):
                readmodule_ex(alias.name, path)
        return
    package = spec.parent.rsplit(".", node.level - 1)[0] if node.level else ""
    with suppress(ImportError, SyntaxError):
        offered = readmodule_ex(".".join(filter(None, [package, node.module])), path)
        for alias in node.names:
            if alias.name == "*":
                names.update({name: value for name, value in offered.items() if name[0] != "_"})
            elif alias.name in offered:
                names[alias.asname or alias.name] = offered[alias.name]


def _collect(tree: ast.AST, parent: Any, spec: Any, path: Any) -> None:
    names = _modules[spec.name]
    for node in ast.iter_child_nodes(tree):
        found: Any
        if isinstance(node, ast.ClassDef):
            bases = [_base(base, names) for base in node.bases]
            found = Class(
                spec.name, node.name, bases, spec.origin, node.lineno, parent, end_lineno=node.end_lineno
            )
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            is_async = isinstance(node, ast.AsyncFunctionDef)
            found = Function(
                spec.name, node.name, spec.origin, node.lineno, parent, is_async, end_lineno=node.end_lineno
            )
        else:
            if isinstance(node, (ast.Import, ast.ImportFrom)) and node.col_offset == 0:
                _follow(node, spec, path, names)
            elif not isinstance(node, ast.expr):
                _collect(node, parent, spec, path)
            continue
        if parent is None:
            names[node.name] = found
        _collect(node, found, spec, path)


def readmodule_ex(module: str, path: Any = None) -> dict[str, Any]:
    """A module's classes and functions by name, and a package's `__path__`. `path` is searched first."""
    if module in _modules or module in sys.builtin_module_names:
        return _modules.get(module, {})
    package = module.rpartition(".")[0]
    folders = readmodule_ex(package, path).get("__path__", []) if package else [*(path or ()), *sys.path]
    spec: Any = PathFinder.find_spec(module, folders) if module and folders else None
    if spec is None:
        if module.partition(".")[0] in sys.stdlib_module_names:
            raise ImportError(f"the source of {module!r} is not available", name=module)
        raise ModuleNotFoundError(f"no module named {module!r}", name=module)
    tree = ast.parse(spec.loader.get_data(spec.origin) if spec.has_location else "", spec.origin or module)
    inside = spec.submodule_search_locations
    _modules[module] = {} if inside is None else {"__path__": list(inside)}
    _collect(tree, None, spec, path)
    return _modules[module]


def readmodule(module: str, path: Any = None) -> dict[str, Class]:
    """As `readmodule_ex`, but only the classes."""
    return {name: found for name, found in readmodule_ex(module, path).items() if isinstance(found, Class)}


if __name__ == "__main__":
    __import__("_commands").run("pyclbr")
