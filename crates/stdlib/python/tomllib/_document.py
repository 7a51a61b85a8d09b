"""Tables and arrays, and the rules on which of them may still be added to."""

from ._values import Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    type Table = dict[str, Any]
    type Key = tuple[str, ...]


class Document(Scanner):
    """Containers are marked by their `id`, which is safe because none is ever dropped."""

    def read(self) -> Table:
        # Those that were written out as a value, and so are complete.
        self.sealed: set[int] = set()
        # Tables that have had a header, or that dotted keys made under an earlier header.
        self.defined: set[int] = set()
        self.dotted: list[int] = []
        self.root: Table = {}
        table = self.root
        title: Key = ()
        while True:
            self.skip_lines()
            if not (first := self.peek()):
                return self.root
            if first == "[":
                title, table = self._header()
            elif first in "\"'-_" or (first.isascii() and first.isalnum()):
                self._assignment(table, title)
            else:
                raise self.error("Invalid statement")
            self.run()
            self.skip_comment()
            if self.peek() not in "\n":
                raise self.error("Expected newline or end of document after a statement")

    def _descend(self, table: Table, path: Key, if_sealed: str) -> Table:
        for name in path:
            table = table.setdefault(name, {})
            if id(table) in self.sealed:
                raise self.error(if_sealed)
            table = table[-1] if isinstance(table, list) else table
            if not isinstance(table, dict):
                raise self.error("Cannot overwrite a value")
        return table

    def _header(self) -> tuple[Key, Table]:
        self.defined.update(self.dotted)
        self.dotted.clear()
        is_array = self.take("[") and self.take("[")
        key = self.key()
        complaint = f"Cannot mutate immutable namespace {key}" if is_array else f"Cannot declare {key} twice"
        found = self._descend(self.root, key[:-1], complaint).setdefault(key[-1], [] if is_array else {})
        if id(found) in self.sealed or (id(found) in self.defined and not is_array):
            raise self.error(complaint)
        if not isinstance(found, list if is_array else dict):
            raise self.error("Cannot overwrite a value")
        self.defined.add(id(found))
        if isinstance(found, list):
            found.append({})
        if not self.take("]]" if is_array else "]"):
            raise self.error(
                "Expected ']]' at the end of an array declaration"
                if is_array
                else "Expected ']' at the end of a table declaration"
            )
        return key, found[-1] if isinstance(found, list) else found

    def _pair(self) -> tuple[Key, Any]:
        key = self.key()
        if not self.take("="):
            raise self.error("Expected '=' after a key in a key/value pair")
        self.run()
        if self.peek() not in ("[", "{"):
            return key, self.scalar()
        return key, self._container()

    def _assignment(self, table: Table, title: Key) -> None:
        key, value = self._pair()
        complaint = f"Cannot mutate immutable namespace {title + key[:-1]}" if key[1:] else ""
        for depth, name in enumerate(key[:-1], 1):
            if id(table.get(name)) in self.defined:
                raise self.error(f"Cannot redefine namespace {title + key[:depth]}")
            table = self._descend(table, (name,), complaint)
            self.dotted.append(id(table))
        if key[-1] in table:
            raise self.error("Cannot overwrite a value")
        table[key[-1]] = value

    def _container(self) -> Any:
        made = self._array() if self.take("[") else self._inline_table()
        self.sealed.add(id(made))
        return made

    def _array(self) -> list[Any]:
        items: list[Any] = []
        self.skip_lines()
        while not self.take("]"):
            items.append(self._container() if self.peek() in ("[", "{") else self.scalar())
            self.skip_lines()
            if not self.take(",") and self.peek() != "]":
                raise self.error("Unclosed array")
            self.skip_lines()
        return items

    def _inline_table(self) -> Table:
        table: Table = {}
        self.take("{")
        self.run()
        while not self.take("}"):
            if table and not self.take(","):
                raise self.error("Unclosed inline table")
            key, value = self._pair()
            complaint = f"Cannot mutate immutable namespace {key}"
            if key[-1] in (inner := self._descend(table, key[:-1], complaint)):
                raise self.error(
                    complaint
                    if id(inner[key[-1]]) in self.sealed
                    else f"Duplicate inline table key {key[-1]!r}"
                )
            inner[key[-1]] = value
            self.run()
        return table
