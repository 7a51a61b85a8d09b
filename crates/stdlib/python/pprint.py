"""Printing nested data so that it fits the page."""

import sys

from _pprint import plain_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["PrettyPrinter", "isreadable", "isrecursive", "pformat", "pp", "pprint", "saferepr"]

# The types whose representation is known, with the brackets of those that are taken apart.
_PLAIN: dict[Any, Any] = {dict: ("{", "}"), list: ("[", "]"), tuple: ("(", ")")}
_SIMPLE = frozenset([int, str, float, bool, bytes, type(None)])
_PLAIN |= dict.fromkeys(_SIMPLE)
# Keys that are all of one of these types compare without fail.
_ORDERLY = {str}, {int}


class _Sortable:
    """Orders any two objects: by themselves if they can, or else by type and identity."""

    __slots__ = ("obj",)

    def __init__(self, obj: Any) -> None:
        self.obj = obj

    def __lt__(self, other: Any) -> Any:
        try:
            return self.obj < other.obj
        except TypeError:
            return (str(type(self.obj)), id(self.obj)) < (str(type(other.obj)), id(other.obj))


def _recursion(value: Any) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


def _pack(parts: Any, room: int, reserve: int) -> Any:
    """Joins parts into runs whose representations fit. The last must also leave `reserve` free."""
    run = parts[0][:0]
    for at, part in enumerate(parts, 1):
        if run and len(repr(run + part)) > room - (reserve if at == len(parts) else 0):
            yield run
            run = run[:0]
        run += part
    yield run


class _Layout:
    """Writes one object. `column` is where a value starts, and `reserve` is what must fit after it."""

    def __init__(self, printer: Any) -> None:
        self.printer, self.width, self.step = printer, printer._width, printer._indent_per_level
        self.path: dict[int, int] = {}

    def flat(self, value: Any) -> str:
        path = self.path if type(self.printer) is PrettyPrinter else dict(self.path)
        return str(self.printer.format(value, path, self.printer._depth, len(path))[0])

    def show(self, value: Any, column: int, reserve: int) -> str:
        if id(value) in self.path:
            return _recursion(value)
        text = self.flat(value)
        if len(text) <= self.width - column - reserve or (method := self.method_for(value)) is None:
            return text
        self.path[id(value)] = 1
        text = str(method(value, column, reserve))
        del self.path[id(value)]
        return text

    def method_for(self, value: Any) -> Any:
        """Only a class that has kept a standard `__repr__` can be spread over lines."""
        if type(value) in _PLAIN:
            return getattr(self, f"show_{type(value).__name__}", None)
        owner = next(base for base in type(value).__mro__ if "__repr__" in vars(base))
        for base in type(value).__mro__:
            is_standard = base.__module__ in ("builtins", "collections", "types")
            method = is_standard and getattr(self, f"show_{base.__name__.lower()}", None)
            if method and base.__repr__ is owner.__repr__:
                return method
        is_generated = getattr(owner.__repr__, "__module__", None) == "dataclasses"
        return self.show_dataclass if is_generated and value.__dataclass_params__.repr else None

    def items(self, items: Any, column: int, reserve: int) -> str:
        column += self.step
        lines: list[str] = []
        items, room = list(items), -1
        for at, item in enumerate(items, 1):
            after = reserve if at == len(items) else 1
            if self.printer._compact:
                text = self.flat(item)
                if len(text) + 2 + after - 1 <= room:
                    lines[-1] += f", {text}"
                    room -= len(text) + 2
                    continue
                room = self.width - column + 1 - len(text) - 2
                if room >= after - 1:
                    lines.append(text)
                    continue
                room = -1
            lines.append(self.show(item, column, after))
        lead: str = " " * (self.step - 1)
        return lead + f",\n{' ' * column}".join(lines)

    def labelled(self, pairs: Any, column: int, reserve: int) -> str:
        lines = []
        for at, (label, value) in enumerate(pairs, 1):
            is_cycle = label[-1] == "=" and id(value) in self.path
            after = reserve if at == len(pairs) else 1
            lines.append(label + ("..." if is_cycle else self.show(value, column + len(label), after)))
        return f",\n{' ' * column}".join(lines)

    def pairs(self, pairs: Any, column: int, reserve: int) -> str:
        labelled = [(f"{self.flat(key)}: ", value) for key, value in pairs]
        return f"{{{' ' * (self.step - 1)}{self.labelled(labelled, column + self.step, reserve + 1)}}}"

    def call(self, name: str, args: Any, column: int, reserve: int) -> str:
        column += len(name) + 1
        shown = [
            self.show(arg, column, reserve + 1 if at == len(args) else 1) for at, arg in enumerate(args, 1)
        ]
        return f"{name}({f',\n{" " * column}'.join(shown)})"

    def record(self, name: str, pairs: Any, column: int, reserve: int) -> str:
        labelled = [(f"{key}=", it) for key, it in pairs]
        return f"{name}({self.labelled(labelled, column + len(name) + 1, reserve)})"

    def show_dict(self, value: Any, column: int, reserve: int) -> str:
        return self.pairs(self.printer._pairs_of(value), column, reserve)

    def show_list(self, value: Any, column: int, reserve: int) -> str:
        return f"[{self.items(value, column, reserve + 1)}]"

    def show_tuple(self, value: Any, column: int, reserve: int) -> str:
        end = ",)" if len(value) == 1 else ")"
        return f"({self.items(value, column, reserve + len(end))}{end}"

    def show_set(self, value: Any, column: int, reserve: int) -> str:
        start, end = ("{", "}") if type(value) is set else (f"{type(value).__name__}({{", "})")
        inside = self.items(sorted(value, key=_Sortable), column + len(start) - 1, reserve + len(end))
        return start + inside + end if value else repr(value)

    show_frozenset = show_set

    def literals(self, runs: Any, column: int, is_outermost: bool) -> str:
        text = f"\n{' ' * column}".join(map(repr, runs))
        return f"({text})" if is_outermost else text

    def show_str(self, value: Any, column: int, reserve: int) -> str:
        import re

        is_outermost, lines, runs = len(self.path) == 1, value.splitlines(keepends=True), []
        column, reserve = column + is_outermost, reserve + is_outermost
        for at, line in enumerate(lines, 1):
            runs += _pack(
                re.findall(r"\S*\s*", line)[:-1], self.width - column, reserve if at == len(lines) else 0
            )
        return self.literals(runs, column, is_outermost) if len(runs) > 1 else repr(value)

    def show_bytes(self, value: Any, column: int, reserve: int, may_enclose: bool = True) -> str:
        if len(value) <= 4:
            return repr(value)
        is_outermost = may_enclose and len(self.path) == 1
        column, reserve = column + is_outermost, reserve + is_outermost
        parts = [value[at : at + 4] for at in range(0, len(value), 4)]
        return self.literals(
            _pack(parts, self.width - column, reserve if len(value) % 4 else 0), column, is_outermost
        )

    def show_bytearray(self, value: Any, column: int, reserve: int) -> str:
        return f"bytearray({self.show_bytes(bytes(value), column + 10, reserve + 1, False)})"

    def show_mappingproxy(self, value: Any, column: int, reserve: int) -> str:
        return self.call("mappingproxy", [value.copy()], column, reserve)

    def show_simplenamespace(self, value: Any, column: int, reserve: int) -> str:
        name = "namespace" if type(value).__module__ == "types" else type(value).__name__
        return self.record(name, vars(value).items(), column, reserve)

    def show_dataclass(self, value: Any, column: int, reserve: int) -> str:
        pairs = [
            (it.name, getattr(value, it.name)) for it in sys.modules["dataclasses"].fields(value) if it.repr
        ]
        return self.record(type(value).__name__, pairs, column, reserve)

    def show_ordereddict(self, value: Any, column: int, reserve: int) -> str:
        return (
            self.call(type(value).__name__, [list(value.items())], column, reserve) if value else repr(value)
        )

    def show_chainmap(self, value: Any, column: int, reserve: int) -> str:
        return self.call(type(value).__name__, value.maps, column, reserve)

    def show_counter(self, value: Any, column: int, reserve: int) -> str:
        name = type(value).__name__
        return (
            f"{name}({self.pairs(value.most_common(), column + len(name) + 1, reserve + 1)})"
            if value
            else repr(value)
        )

    def show_defaultdict(self, value: Any, column: int, reserve: int) -> str:
        name = type(value).__name__
        column += len(name) + 1
        inside = (
            f"{self.flat(value.default_factory)},\n{' ' * column}{self.show_dict(value, column, reserve + 1)}"
        )
        return f"{name}({inside})" if value else repr(value)

    def show_deque(self, value: Any, column: int, reserve: int) -> str:
        name = type(value).__name__
        column += len(name) + 1
        limit = "" if value.maxlen is None else f",\n{' ' * column}maxlen={value.maxlen}"
        return (
            f"{name}([{self.items(value, column, 2 if limit else reserve + 2)}]{limit})"
            if value
            else repr(value)
        )

    def show_userdict(self, value: Any, column: int, reserve: int) -> str:
        del self.path[id(value)]
        text = self.show(value.data, column, reserve)
        self.path[id(value)] = 1
        return text

    show_userlist = show_userstring = show_userdict


class PrettyPrinter:
    """A set of options for pretty printing."""

    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: Any = None,
        stream: Any = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        self._indent_per_level, self._width, self._depth = int(indent), int(width), depth
        if self._indent_per_level < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if not self._width:
            raise ValueError("width must be != 0")
        self._stream = sys.stdout if stream is None else stream
        self._compact, self._sort_dicts, self._underscore_numbers = compact, sort_dicts, underscore_numbers

    def pformat(self, object: Any) -> str:
        """The object's representation, over as many lines as it needs."""
        return _Layout(self).show(object, 0, 0)

    def pprint(self, object: Any) -> None:
        """Prints that."""
        if self._stream is not None:
            self._stream.write(self.pformat(object) + "\n")

    def isrecursive(self, object: Any) -> Any:
        """Whether the object contains itself."""
        return self.format(object, {}, 0, 0)[2]

    def isreadable(self, object: Any) -> Any:
        """Whether `eval` could make the object again from its representation."""
        _, is_readable, is_recursive = self.format(object, {}, 0, 0)
        return is_readable and not is_recursive

    def _pairs_of(self, mapping: Any) -> Any:
        if not self._sort_dicts:
            return mapping.items()
        if {*map(type, mapping)} in _ORDERLY:
            return sorted(mapping.items())
        return sorted(mapping.items(), key=lambda pair: _Sortable(pair[0]))

    def format(self, object: Any, context: Any, maxlevels: Any, level: Any) -> Any:
        """The representation on one line, whether it is readable, and whether it is recursive."""
        kind: Any = type(object)
        if kind not in _PLAIN:
            kind = next((it for it in _PLAIN if kind.__repr__ is it.__repr__ and issubclass(kind, it)), None)
        if kind is int and self._underscore_numbers:
            return f"{object:_d}", True, False
        if (brackets := _PLAIN.get(kind)) is None or not object:
            text = repr(object)
            return text, bool(text) and text[0] != "<", False
        start, end = ("(", ",)") if kind is tuple and len(object) == 1 else brackets
        if maxlevels and level >= maxlevels:
            return f"{start}...{end}", False, id(object) in context
        if (identity := id(object)) in context:
            return _recursion(object), False, True
        # An override must see every part. Otherwise those that are always readable need no call.
        simple = () if self._underscore_numbers or type(self) is not PrettyPrinter else _SIMPLE
        if simple and not maxlevels and (plain := plain_copy(object, self._sort_dicts)):
            return repr(plain), True, False
        context[identity], texts, is_readable, is_recursive = 1, [], True, False
        for part in [it for pair in self._pairs_of(object) for it in pair] if kind is dict else object:
            if type(part) in simple:
                texts.append(repr(part))
                continue
            text, can_read, recurs = self.format(part, context, maxlevels, level + 1)
            texts.append(text)
            is_readable, is_recursive = is_readable and can_read, is_recursive or recurs
        del context[identity]
        if kind is dict:
            texts = [f"{texts[at]}: {texts[at + 1]}" for at in range(0, len(texts), 2)]
        return f"{start}{', '.join(texts)}{end}", is_readable, is_recursive


def pformat(object: Any, indent: int = 1, width: int = 80, depth: Any = None, **options: Any) -> str:
    """An object's representation, over as many lines as it needs."""
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pprint(
    object: Any, stream: Any = None, indent: int = 1, width: int = 80, depth: Any = None, **options: Any
) -> None:
    """Prints what `pformat` gives."""
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pp(object: Any, *args: Any, sort_dicts: bool = False, **kwargs: Any) -> None:
    """`pprint`, with dicts left in their own order."""
    pprint(object, *args, sort_dicts=sort_dicts, **kwargs)


def saferepr(object: Any) -> Any:
    """A representation on one line that marks where the object contains itself."""
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: Any) -> Any:
    """Whether `eval` could make the object again from its representation."""
    return PrettyPrinter().isreadable(object)


def isrecursive(object: Any) -> Any:
    """Whether the object contains itself."""
    return PrettyPrinter().isrecursive(object)
