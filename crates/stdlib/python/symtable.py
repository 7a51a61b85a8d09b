"""What the compiler knows of the names in each scope."""

from enum import StrEnum

import _syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Class", "Function", "Symbol", "SymbolTable", "SymbolTableType", "symtable"]


class SymbolTableType(StrEnum):
    """The kinds of scope."""

    MODULE = "module"
    FUNCTION = "function"
    CLASS = "class"
    ANNOTATION = "annotation"
    TYPE_ALIAS = "type alias"
    TYPE_PARAMETERS = "type parameters"
    TYPE_VARIABLE = "type variable"


def _tells(fact: str) -> Any:
    return lambda self: fact in self._facts


class Symbol:
    """One name in one scope."""

    def __init__(self, name: str, facts: set[str], namespaces: list[SymbolTable]) -> None:
        self._name, self._facts, self._namespaces = name, facts, namespaces

    def __repr__(self) -> str:
        return f"<symbol {self._name!r}: {', '.join(sorted(self._facts))}>"

    is_referenced, is_imported, is_assigned = _tells("referenced"), _tells("imported"), _tells("assigned")
    is_parameter, is_type_parameter = _tells("parameter"), _tells("type_parameter")
    is_global, is_declared_global, is_nonlocal = (
        _tells("global"),
        _tells("declared_global"),
        _tells("nonlocal"),
    )
    is_local, is_free, is_free_class = _tells("local"), _tells("free"), _tells("free_class")
    is_annotated, is_comp_iter, is_comp_cell = _tells("annotated"), _tells("comp_iter"), _tells("comp_cell")

    def get_name(self) -> str:
        return self._name

    def is_namespace(self) -> bool:
        return bool(self._namespaces)

    def get_namespaces(self) -> list[SymbolTable]:
        return self._namespaces

    def get_namespace(self) -> SymbolTable:
        if len(self._namespaces) != 1:
            raise ValueError(
                f"name is {'bound to multiple' if self._namespaces else 'not bound to any'} namespaces"
            )
        return self._namespaces[0]


class SymbolTable:
    """The names of one scope."""

    def __init__(self, name: str, kind: str, line: int, filename: str, parent: SymbolTable | None) -> None:
        self._name, self._kind, self._line, self._filename = name, SymbolTableType(kind), line, filename
        self._is_nested: bool = parent is not None and (parent._is_nested or parent.is_optimized())
        self._facts: dict[str, set[str]] = {}
        self._children: list[SymbolTable] = []

    def __repr__(self) -> str:
        kind = "" if type(self) is SymbolTable else f"{type(self).__name__} "
        place = f"module {self._filename}" if self._kind == "module" else f"{self._name} in {self._filename}"
        return f"<{kind}SymbolTable for {place}>"

    def get_type(self) -> SymbolTableType:
        return self._kind

    def get_id(self) -> int:
        return id(self)

    def get_name(self) -> str:
        return self._name

    def get_lineno(self) -> int:
        return self._line

    def is_optimized(self) -> bool:
        return self._kind == "function"

    def is_nested(self) -> bool:
        return self._is_nested

    def has_children(self) -> bool:
        return bool(self._children)

    def get_children(self) -> list[SymbolTable]:
        return list(self._children)

    def get_identifiers(self) -> Any:
        return self._facts.keys()

    def get_symbols(self) -> list[Symbol]:
        return [*map(self.lookup, self._facts)]

    def lookup(self, name: str) -> Symbol:
        return Symbol(name, self._facts[name], [it for it in self._children if it._name == name])

    def _with(self, fact: str) -> tuple[str, ...]:
        return tuple(name for name, facts in self._facts.items() if fact in facts)


class Function(SymbolTable):
    """The names of a function."""

    def get_parameters(self) -> tuple[str, ...]:
        return self._with("parameter")

    def get_locals(self) -> tuple[str, ...]:
        return self._with("local")

    def get_globals(self) -> tuple[str, ...]:
        return self._with("global")

    def get_nonlocals(self) -> tuple[str, ...]:
        return self._with("nonlocal")

    def get_frees(self) -> tuple[str, ...]:
        return self._with("free")


class Class(SymbolTable):
    """The names of a class body."""

    def get_methods(self) -> tuple[str, ...]:
        import warnings

        message = "symtable.Class.get_methods() is deprecated and will be removed in Python 3.16."
        warnings.warn(message, DeprecationWarning, stacklevel=2)
        bodies = [it._children[-1] if it._kind == "type parameters" else it for it in self._children]
        return (
            *dict.fromkeys(it._name for it in bodies if it._kind == "function" and it._name in self._facts),
        )


def symtable(code: Any, filename: Any, compile_type: str) -> SymbolTable:
    """The table of the top level of some source."""
    import os

    path, tables = os.fsdecode(filename), list[SymbolTable]()
    for name, kind, line, parent, symbols in _syntax.scopes(code, path, compile_type):
        outer = tables[parent] if tables else None
        if name is None:
            # A comprehension's names are shown as those of the code around it.
            table = tables[parent]
        else:
            table = {"function": Function, "class": Class}.get(kind, SymbolTable)(
                name, kind, line, path, outer
            )
            if outer:
                outer._children.append(table)
        tables.append(table)
        for symbol, words in symbols.items():
            facts = set(words.split())
            if "bound" in facts and name is None:
                facts.add("comp_iter")
            elif "bound" in facts and not outer:
                facts |= {"local", "global"}
            table._facts.setdefault(symbol, facts)
    return tables[0]


def _show(table: SymbolTable, margin: str) -> None:
    kind = "nested " * table.is_nested() + table.get_type()
    place = repr(table.get_name()) if margin else f"from file {table._filename!r}"
    print(f"{margin}symbol table for {kind} {place}:")
    for name, facts in table._facts.items():
        scope = next(it for it in ("local", "free", "global") if it in facts)
        uses = ", ".join(sorted(facts - {"local", "free", "global", "bound"}))
        print(f"{margin}    {scope} symbol {name!r}: {uses}")
    for child in table.get_children():
        print()
        _show(child, margin + "    ")


if __name__ == "__main__":
    import sys

    for _path in sys.argv[1:] or ["-"]:
        with open(0 if _path == "-" else _path, "rb") as _file:
            _show(symtable(_file.read(), "<stdin>" if _path == "-" else _path, "exec"), "")
