"""What the module's immutable types have in common.

Their private data has names that end in an underscore, which leaves the ordinary ones to subclasses.
"""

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
    """A read-only attribute for one item of `_fields_`."""
    return property(lambda self: self._fields_[position])


class Ordered:
    """Compares by `_micros_` within one class and zone, and otherwise by `_compare(other, test)`.

    A subclass must set `__hash__` again.
    """

    __slots__ = ("_micros_",)
    _micros_: int
    _zone_: Any = None
    _compare: Any

    def __eq__(self, other: Any) -> Any:  # noqa: PYI032
        if type(other) is type(self) and self._zone_ is other._zone_:
            return self._micros_ == other._micros_
        return self._compare(other, eq)

    def __lt__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone_ is other._zone_:
            return self._micros_ < other._micros_
        return self._compare(other, lt)

    def __le__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone_ is other._zone_:
            return self._micros_ <= other._micros_
        return self._compare(other, le)

    def __gt__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone_ is other._zone_:
            return self._micros_ > other._micros_
        return self._compare(other, gt)

    def __ge__(self, other: Any) -> Any:
        if type(other) is type(self) and self._zone_ is other._zone_:
            return self._micros_ >= other._micros_
        return self._compare(other, ge)


class Record(Ordered):
    """A value whose `_fields_` are the arguments of its constructor, which `_names_` lists.

    Its `_micros_` are those on the local clock since day zero began, or for a time since midnight.
    """

    __slots__ = ("_fields_", "_zone_")
    _fields_: tuple[Any, ...]
    _names_: tuple[str, ...]
    isoformat: Any
    strftime: Any

    def replace(self, /, *args: Any, **changes: Any) -> Any:
        """A copy with some fields changed."""
        names, values = self._names_, list(self._fields_)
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


seal(Ordered, Record)
