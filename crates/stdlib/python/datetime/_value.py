"""What the module's immutable types have in common."""

import sys
from operator import eq, ge, gt, le, lt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


seal: Any = sys._seal  # type: ignore[attr-defined]


def type_name(value: object) -> str:
    cls = type(value)
    return f"datetime.{cls.__name__}" if cls.__module__ == "datetime" else cls.__name__


def field(position: int) -> Any:
    """A read-only attribute for one item of `_fields`."""
    return property(lambda self: self._fields[position])


class Ordered:
    """Compares by `_micros` within one class and zone, and otherwise by `_compare(other, test)`.

    A subclass must set `__hash__` again.
    """

    __slots__ = ("_micros",)
    _micros: int
    _zone: Any = None
    _compare: Any

    def __eq__(self, other: Any) -> Any:  # noqa: PYI032
        if type(other) is type(self) and self._zone is other._zone:
            return self._micros == other._micros
        return self._compare(other, eq)

    def __lt__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone is other._zone:
            return self._micros < other._micros
        return self._compare(other, lt)

    def __le__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone is other._zone:
            return self._micros <= other._micros
        return self._compare(other, le)

    def __gt__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone is other._zone:
            return self._micros > other._micros
        return self._compare(other, gt)

    def __ge__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone is other._zone:
            return self._micros >= other._micros
        return self._compare(other, ge)


class Record(Ordered):
    """A value whose `_fields` are the arguments of its constructor, which `_names` lists.

    Its `_micros` are those on the local clock since day zero began, or for a time since midnight.
    """

    __slots__ = ("_fields", "_zone")
    _fields: tuple[Any, ...]
    _names: tuple[str, ...]
    isoformat: Any
    strftime: Any

    def replace(self, /, *args: Any, **changes: Any) -> Any:
        """A copy with some fields changed."""
        names, values = self._names, list(self._fields)
        has_fold = len(names) > 3
        if len(args) > len(names) - has_fold:
            raise TypeError(f"replace() takes at most {len(names) - has_fold} arguments ({len(args)} given)")
        values[: len(args)] = args
        for name, value in changes.items():
            if name not in names:
                raise TypeError(f"replace() got an unexpected keyword argument '{name}'")
            if (place := names.index(name)) < len(args):
                raise TypeError(f"argument for replace() given by name ('{name}') and position ({place + 1})")
            values[place] = value
        cls: Any = type(self)
        if has_fold and (fold := values.pop()):
            return cls(*values, fold=fold)
        return cls(*values)

    __replace__ = replace

    def __str__(self) -> Any:
        return self.isoformat()

    def __format__(self, spec: str, /) -> Any:
        if not isinstance(spec, str):
            raise TypeError(f"__format__() argument 1 must be str, not {type(spec).__name__}")
        return self.strftime(spec) if spec else str(self)
