"""Abstract base classes for containers, iterators and their like."""

import sys
from _abc import match_as_mapping, match_as_sequence
from _collections import deque
from abc import ABCMeta, abstractmethod
from array import array

from ._protocols import (
    _MISSING,
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Awaitable,
    Buffer,
    Callable,
    Collection,
    Container,
    Coroutine,
    Generator,
    Hashable,
    Iterable,
    Iterator,
    Reversible,
    Sized,
    _subscript,
)  # fmt: skip
from ._protocols import _CallableGenericAlias as _CallableGenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AsyncGenerator", "AsyncIterable", "AsyncIterator", "Awaitable", "Buffer", "ByteString", "Callable",
    "Collection", "Container", "Coroutine", "Generator", "Hashable", "ItemsView", "Iterable", "Iterator",
    "KeysView", "Mapping", "MappingView", "MutableMapping", "MutableSequence", "MutableSet", "Reversible",
    "Sequence", "Set", "Sized", "ValuesView",
]  # fmt: skip


def _is_within(items: Any, container: Any) -> bool:
    return all(item in container for item in items)


class Set(Collection):
    """A collection of distinct items. Operators build their results with `_from_iterable`."""

    __slots__ = ()

    @classmethod
    def _from_iterable(cls: Any, it: Any) -> Any:
        return cls(it)

    def _as_set(self, items: Any) -> Any:
        return items if isinstance(items, Set) else self._from_iterable(items)

    def __le__(self, other: Any) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and _is_within(self, other)

    def __ge__(self, other: Any) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) >= len(other) and _is_within(other, self)

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __gt__(self, other: Any) -> bool:
        return len(self) > len(other) and self.__ge__(other) if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return len(self) == len(other) and self.__le__(other) if isinstance(other, Set) else NotImplemented

    def __and__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for side in (self, other) for item in side)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        unwanted = self._as_set(other)
        return self._from_iterable(item for item in self if item not in unwanted)

    def __rsub__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in self._as_set(other) if item not in self)

    def __xor__(self, other: Any) -> Any:
        if not isinstance(other, Iterable):
            return NotImplemented
        items = self._as_set(other)
        return (self - items) | (items - self)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def isdisjoint(self, other: Any) -> bool:
        """Whether no item of `other` is in this set."""
        return not any(item in self for item in other)

    def _hash(self) -> int:
        """The hash of an equal `frozenset`, for a subclass to use as its `__hash__`."""
        return hash(frozenset(self))


class MutableSet(Set):
    """A set that `add` and `discard` change."""

    __slots__ = ()

    @abstractmethod
    def add(self, value: Any) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: Any) -> None:
        raise NotImplementedError

    def remove(self, value: Any) -> None:
        """Discards an item that must be there."""
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        """Removes and returns the first item."""
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        _drain(self.pop, KeyError)

    def __ior__(self, it: Any) -> Any:
        for item in it:
            self.add(item)
        return self

    def __iand__(self, it: Any) -> Any:
        for item in self - it:
            self.discard(item)
        return self

    def __ixor__(self, it: Any) -> Any:
        if it is self:
            self.clear()
            return self
        for item in self._as_set(it):
            (self.discard if item in self else self.add)(item)
        return self

    def __isub__(self, it: Any) -> Any:
        if it is self:
            self.clear()
            return self
        for item in it:
            self.discard(item)
        return self


def _drain(pop: Any, when_empty: type[Exception]) -> None:
    try:
        while True:
            pop()
    except when_empty:
        pass


def _look_up(mapping: Any, key: Any) -> Any:
    try:
        return mapping[key]
    except KeyError:
        return _MISSING


class Mapping(Collection):
    """A collection of keys, each with a value."""

    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: Any) -> Any:
        raise KeyError

    def get(self, key: Any, default: Any = None) -> Any:
        """The value for a key, or `default`."""
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return _look_up(self, key) is not _MISSING

    def keys(self) -> KeysView:
        return KeysView(self)

    def items(self) -> ItemsView:
        return ItemsView(self)

    def values(self) -> ValuesView:
        return ValuesView(self)

    def __eq__(self, other: object) -> bool:
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MappingView(Sized):
    """A live view of part of a mapping."""

    __slots__ = ("_mapping",)
    __class_getitem__ = _subscript

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


class KeysView(MappingView, Set):
    """A mapping's keys."""

    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return set(it)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        yield from self._mapping


class ItemsView(MappingView, Set):
    """A mapping's pairs of key and value."""

    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it: Any) -> Any:
        return set(it)

    def __contains__(self, item: Any) -> bool:
        key, value = item
        found = _look_up(self._mapping, key)
        return found is not _MISSING and value in (found,)

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


class ValuesView(MappingView, Collection):
    """A mapping's values."""

    __slots__ = ()

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)


class MutableMapping(Mapping):
    """A mapping whose items can be set and deleted."""

    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: Any, value: Any) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: Any) -> None:
        raise KeyError

    def pop(self, key: Any, default: Any = _MISSING) -> Any:
        """Removes a key and returns its value, or returns `default` if one is given."""
        value = self[key] if default is _MISSING else _look_up(self, key)
        if value is _MISSING:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        """Removes and returns the first pair."""
        for key in self:
            pair = key, self[key]
            del self[key]
            return pair
        raise KeyError from None

    def clear(self) -> None:
        _drain(self.popitem, KeyError)

    def update(self, other: Any = (), /, **kwds: Any) -> None:
        """Sets items from a mapping or from pairs, and then from keywords."""
        if isinstance(other, Mapping) or hasattr(other, "keys"):
            for key in other if isinstance(other, Mapping) else other.keys():
                self[key] = other[key]
            other = ()
        for pairs in (other, kwds.items()):
            for key, value in pairs:
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        """The value for a key, which is first set to `default` if it is absent."""
        if (value := _look_up(self, key)) is _MISSING:
            value = self[key] = default
        return value


class Sequence(Reversible, Collection):
    """A collection whose items are numbered from zero."""

    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index: Any) -> Any:
        raise IndexError

    def __iter__(self) -> Any:
        return _items_from(self, 0)

    def __contains__(self, value: Any) -> bool:
        return value in iter(self)

    def __reversed__(self) -> Any:
        return (self[index] for index in range(len(self) - 1, -1, -1))

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """The first position of a value, from `start` and before `stop`."""
        if start < 0:
            start = max(start + len(self), 0)
        if stop is not None and stop < 0:
            stop += len(self)
        for position, item in enumerate(_items_from(self, start, stop), start):
            if item is value or item == value:
                return position
        raise ValueError

    def count(self, value: Any) -> int:
        """How many items are equal to a value."""
        return sum(1 for item in self if item is value or item == value)


def _items_from(sequence: Sequence, position: int, stop: int | None = None) -> Any:
    while stop is None or position < stop:
        try:
            item = sequence[position]
        except IndexError:
            return
        yield item
        position += 1


def _deprecate_byte_string() -> None:
    from warnings import warn

    message = "'collections.abc.ByteString' is deprecated and slated for removal in Python 3.17"
    warn(message, DeprecationWarning, stacklevel=3)


class _ByteStringMeta(ABCMeta):
    def __init__(cls, name: str, bases: Any, namespace: Any, **kwargs: Any) -> None:
        if cls.__module__ != __name__:
            _deprecate_byte_string()

    def __instancecheck__(cls, instance: object) -> bool:
        _deprecate_byte_string()
        return super().__instancecheck__(instance)


class ByteString(Sequence, metaclass=_ByteStringMeta):
    """The deprecated common base of `bytes` and `bytearray`."""

    __slots__ = ()


class MutableSequence(Sequence):
    """A sequence whose items can be set, deleted and inserted."""

    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: Any, value: Any) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: Any) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: Any) -> None:
        raise IndexError

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def clear(self) -> None:
        _drain(self.pop, IndexError)

    def reverse(self) -> None:
        last = len(self) - 1
        for low in range((last + 1) // 2):
            self[low], self[last - low] = self[last - low], self[low]

    def extend(self, values: Any) -> None:
        for item in list(values) if values is self else values:
            self.append(item)

    def pop(self, index: int = -1) -> Any:
        """Removes and returns an item, by default the last."""
        item = self[index]
        del self[index]
        return item

    def remove(self, value: Any) -> None:
        """Removes the first item that is equal to a value."""
        del self[self.index(value)]

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self


def _register_built_ins() -> None:
    match_as_sequence(Sequence)
    match_as_mapping(Mapping)
    sample: dict[Any, Any] = {}
    members: dict[Any, tuple[type, ...]] = {
        Set: (frozenset,),
        MutableSet: (set,),
        Mapping: (type(type.__dict__), type(sys._getframe().f_locals)),
        KeysView: (type(sample.keys()),),
        ItemsView: (type(sample.items()),),
        ValuesView: (type(sample.values()),),
        MutableMapping: (dict,),
        Sequence: (tuple, str, bytes, range, memoryview),
        ByteString: (bytes, bytearray),
        MutableSequence: (list, bytearray, array, deque),
    }
    for abstract, classes in members.items():
        for concrete in classes:
            abstract.register(concrete)


_register_built_ins()
