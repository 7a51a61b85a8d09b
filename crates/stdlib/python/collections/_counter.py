"""`Counter`."""

from _collections import _count_elements
from itertools import chain, repeat, starmap
from operator import add, eq, ge, itemgetter, le, sub

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "collections"
_dict: Any = dict


def _is_mapping(source: Any) -> bool:
    if isinstance(source, dict):
        return True
    if not hasattr(source, "items"):
        return False
    from collections.abc import Mapping

    return isinstance(source, Mapping)


def _comparison(holds: Any) -> Any:
    def compare(self: Any, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        for key in chain(self, other):
            if not holds(self[key], other[key]):
                return False
        return True

    return compare


def _operators(merge: Any) -> Any:
    """An operator that merges the counts key by key and keeps the positive ones, and its in-place form."""

    def binary(self: Any, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        made = _dict.__new__(Counter)
        for key in {**self, **other}:
            if (count := merge(self[key], other[key])) > 0:
                made[key] = count
        return made

    def in_place(self: Any, other: Any) -> Any:
        for key in list(self if merge is min else other):
            self[key] = merge(self[key], other[key])
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    return binary, in_place


class Counter(_dict):  # type: ignore[misc]
    """A dict from items to how often they occur."""

    def __init__(self, iterable: Any = None, /, **kwds: Any) -> None:
        super().__init__()
        self.update(iterable, **kwds) if kwds else self.update(iterable)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        _dict.pop(self, key, None)

    def update(self, iterable: Any = None, /, **kwds: Any) -> None:
        """Adds the counts of a mapping, or counts the items of any other iterable."""
        if not _is_mapping(iterable):
            _count_elements(self, () if iterable is None else iterable)
        elif self:
            for key, count in iterable.items():
                self[key] = count + self.get(key, 0)
        else:
            super().update(iterable)
        if kwds:
            self.update(kwds)

    def subtract(self, iterable: Any = None, /, **kwds: Any) -> None:
        """Takes counts away, even below zero."""
        source: Any
        for source in () if iterable is None else iterable, kwds:
            for key, count in source.items() if _is_mapping(source) else zip(source, repeat(1)):
                self[key] = self.get(key, 0) - count

    def total(self) -> Any:
        """The sum of the counts."""
        return sum(self.values())

    def most_common(self, n: Any = None) -> Any:
        """The `n` commonest items with their counts, or all of them, commonest first."""
        return sorted(self.items(), key=itemgetter(1), reverse=True)[: None if n is None else max(n, 0)]

    def elements(self) -> Any:
        """Each item as many times as it was counted."""
        return chain.from_iterable(starmap(repeat, self.items()))

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError("Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")

    def copy(self) -> Any:
        return type(self)(self)

    def __reduce__(self) -> Any:
        return type(self), (dict(self),)

    def __repr__(self) -> str:
        try:
            pairs = self.most_common()
        except TypeError:
            pairs = self.items()
        return f"{type(self).__name__}({dict(pairs) or ''})"

    __eq__, __le__, __ge__ = _comparison(eq), _comparison(le), _comparison(ge)
    __add__, __iadd__ = _operators(add)
    __sub__, __isub__ = _operators(sub)
    __or__, __ior__ = _operators(max)
    __and__, __iand__ = _operators(min)

    def __ne__(self, other: object) -> Any:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return self != other and self <= other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return self != other and self >= other if isinstance(other, Counter) else NotImplemented

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self
