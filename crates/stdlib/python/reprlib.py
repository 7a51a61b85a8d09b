"""Representations of limited size."""

import builtins
from itertools import islice
from sys import _repr_key  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Repr", "recursive_repr", "repr"]

_HOMES = {"array": "array", "deque": "collections"} | dict.fromkeys(
    ["tuple", "list", "set", "frozenset", "dict", "str", "int"], "builtins"
)


def recursive_repr(fillvalue: str = "...") -> Any:
    """Decorates a `__repr__` so that an object inside itself appears as `fillvalue`."""

    def decorate(function: Any) -> Any:
        active: set[object] = set()

        def guarded(self: Any) -> Any:
            if (key := _repr_key(self)) in active:
                return fillvalue
            active.add(key)
            try:
                return function(self)
            finally:
                active.remove(key)

        for name in ["__module__", "__doc__", "__name__", "__qualname__", "__annotate__", "__type_params__"]:
            if hasattr(function, name):
                setattr(guarded, name, getattr(function, name))
        vars(guarded)["__wrapped__"] = function
        return guarded

    return decorate


def _in_order(items: Any) -> Any:
    try:
        return sorted(items)
    except Exception:  # noqa: BLE001
        return list(items)


class Repr:
    """A set of limits, with a method `repr_TYPE` for each type that it shortens."""

    def __init__(
        self,
        *,
        maxlevel: int = 6,
        maxtuple: int = 6,
        maxlist: int = 6,
        maxarray: int = 5,
        maxdict: int = 4,
        maxset: int = 6,
        maxfrozenset: int = 6,
        maxdeque: int = 6,
        maxstring: int = 30,
        maxlong: int = 40,
        maxother: int = 30,
        fillvalue: str = "...",
        indent: Any = None,
    ) -> None:
        self.maxlevel, self.maxtuple, self.maxlist, self.maxarray = maxlevel, maxtuple, maxlist, maxarray
        self.maxdict, self.maxset, self.maxfrozenset, self.maxdeque = maxdict, maxset, maxfrozenset, maxdeque
        self.maxstring, self.maxlong, self.maxother = maxstring, maxlong, maxother
        self.fillvalue, self.indent = fillvalue, indent

    def repr(self, x: Any) -> Any:
        """The shortened representation of `x`."""
        return self.repr1(x, self.maxlevel)

    def repr1(self, x: Any, level: Any) -> Any:
        """The same, with `level` levels of nesting left."""
        name, module = "_".join(type(x).__name__.split()), getattr(type(x), "__module__", None)
        method = getattr(self, f"repr_{name}", None) if _HOMES.get(name, module) == module else None
        return (method or self.repr_instance)(x, level)

    def _enclose(self, form: str, items: Any, level: int, limit: int, show: Any = None) -> str:
        """Puts the items in place of the `@` in `form`."""
        opening, _, closing = form.partition("@")
        if level <= 0 and len(items):
            return opening + self.fillvalue + closing
        shown = [(show or self.repr1)(item, level - 1) for item in islice(items, limit)]
        shown += [self.fillvalue] * (len(items) > limit)
        if self.indent is None or not shown:
            return opening + ", ".join(shown) + "," * (form == "(@)" and len(items) == 1) + closing
        if not isinstance(self.indent, (int, str)):
            raise TypeError(f"Repr.indent must be a str, int or None, not {type(self.indent)}")
        if isinstance(self.indent, int) and self.indent < 0:
            raise ValueError(f"Repr.indent cannot be negative int (was {self.indent!r})")
        step = " " * self.indent if isinstance(self.indent, int) else self.indent
        margin = "\n" + step * (self.maxlevel - level)
        return opening + "".join(f"{margin}{step}{item}," for item in shown) + margin + closing

    def _shorten(self, text: str, limit: int) -> str:
        if len(text) <= limit:
            return text
        room = max(limit - 3, 0)
        return text[: room // 2] + self.fillvalue + text[len(text) - (room + 1) // 2 :]

    def repr_tuple(self, x: Any, level: Any) -> Any:
        return self._enclose("(@)", x, level, self.maxtuple)

    def repr_list(self, x: Any, level: Any) -> Any:
        return self._enclose("[@]", x, level, self.maxlist)

    def repr_array(self, x: Any, level: Any) -> Any:
        return (
            self._enclose(f"array('{x.typecode}', [@])", x, level, self.maxarray) if x else builtins.repr(x)
        )

    def repr_set(self, x: Any, level: Any) -> Any:
        return self._enclose("{@}" if x else "set(@)", _in_order(x), level, self.maxset)

    def repr_frozenset(self, x: Any, level: Any) -> Any:
        return self._enclose(
            "frozenset({@})" if x else "frozenset(@)", _in_order(x), level, self.maxfrozenset
        )

    def repr_deque(self, x: Any, level: Any) -> Any:
        return self._enclose("deque([@])", x, level, self.maxdeque)

    def repr_dict(self, x: Any, level: Any) -> Any:
        def show(key: Any, left: int) -> str:
            return f"{self.repr1(key, left)}: {self.repr1(x[key], left)}"

        return self._enclose("{@}", _in_order(x), level, self.maxdict, show)

    def repr_str(self, x: Any, level: Any) -> Any:
        limit = self.maxstring
        return self._shorten(builtins.repr(x if len(x) <= 2 * limit else x[:limit] + x[-limit:]), limit)

    def repr_int(self, x: Any, level: Any) -> Any:
        try:
            return self._shorten(builtins.repr(x), self.maxlong)
        except ValueError:
            import math
            import sys

            size = f"roughly {1 + int(math.log10(abs(x)))} digits (limit at {sys.get_int_max_str_digits()})"
            return f"<{type(x).__name__} instance with {size} at {id(x):#x}>"

    def repr_instance(self, x: Any, level: Any) -> Any:
        try:
            return self._shorten(builtins.repr(x), self.maxother)
        except Exception:  # noqa: BLE001
            return f"<{type(x).__name__} instance at {id(x):#x}>"


aRepr = Repr()
repr = aRepr.repr
