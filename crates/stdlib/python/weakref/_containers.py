"""Containers that drop an entry when its object dies. They iterate over snapshots, so that is safe."""

from _weakref import _key_for, ref  # type: ignore[attr-defined]
from collections.abc import Mapping, MutableMapping, MutableSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "weakref"
_ref: Any = ref
_Mapping: Any = MutableMapping
_Set: Any = MutableSet


class KeyedRef(_ref):  # type: ignore[misc]
    """A weak reference that knows the key it is stored under."""

    __slots__ = ("key",)

    def __new__(cls, ob: Any, callback: Any, key: Any) -> Any:
        made = _ref.__new__(cls, ob, callback)
        made.key = key
        return made

    def __init__(self, ob: Any, callback: Any, key: Any) -> None:
        pass


def _reaper(container: Any) -> Any:
    """A callback that removes a dead reference, without keeping the container alive."""
    handle = ref(container)

    def reap(dead: Any) -> None:
        if (owner := handle()) is not None:
            owner._forget(dead)

    return reap


def _living(references: Any) -> Any:
    for reference in list(references):
        if (target := reference()) is not None:
            yield target


class _WeakMapping(_Mapping):  # type: ignore[misc]
    def __init__(self, other: Any = (), /, **kwargs: Any) -> None:
        self.data: dict[Any, Any] = {}
        self._reap = _reaper(self)
        self.update(other, **kwargs)

    def update(self, other: Any = None, /, **kwargs: Any) -> None:
        super().update(other.items() if hasattr(other, "items") else other or (), **kwargs)

    def __len__(self) -> int:
        return len(self.data)

    def keys(self) -> Any:
        return (key for key, _ in self.items())

    __iter__ = keys

    def values(self) -> Any:
        return (value for _, value in self.items())

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return (WeakKeyDictionary if isinstance(self, WeakKeyDictionary) else WeakValueDictionary)(self)

    __copy__ = copy

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self):#x}>"

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)().__ior__(other).__ior__(self) if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


class WeakValueDictionary(_WeakMapping):
    """A mapping that holds its values weakly."""

    def _forget(self, dead: Any) -> None:
        if self.data.get(key := dead.key) is dead:
            del self.data[key]

    def __getitem__(self, key: Any) -> Any:
        if (value := self.data[key]()) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = KeyedRef(value, self._reap, key)

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def items(self) -> Any:
        for reference in self.valuerefs():
            if (value := reference()) is not None:
                yield reference.key, value

    def popitem(self) -> Any:
        key, reference = self.data.popitem()
        return self.popitem() if (value := reference()) is None else (key, value)

    def valuerefs(self) -> Any:
        """The weak references to the values."""
        return list(self.data.values())

    def itervaluerefs(self) -> Any:
        return iter(self.valuerefs())

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import deepcopy

        return type(self)((deepcopy(key, memo), value) for key, value in self.items())


class WeakKeyDictionary(_WeakMapping):
    """A mapping that holds its keys weakly."""

    def __init__(self, dict: Any = None) -> None:
        super().__init__(dict)

    def _forget(self, dead: Any) -> None:
        self.data.pop(dead, None)

    def __getitem__(self, key: Any) -> Any:
        return self.data[_key_for(key)]

    def get(self, key: Any, default: Any = None) -> Any:
        return self.data.get(_key_for(key), default)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[ref(key, self._reap)] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[_key_for(key)]

    def __contains__(self, key: Any) -> bool:
        return _holds(self.data, key)

    def items(self) -> Any:
        for reference, value in list(self.data.items()):
            if (key := reference()) is not None:
                yield key, value

    def popitem(self) -> Any:
        reference, value = self.data.popitem()
        return self.popitem() if (key := reference()) is None else (key, value)

    def keyrefs(self) -> Any:
        """The weak references to the keys."""
        return list(self.data)

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import deepcopy

        return type(self)((key, deepcopy(value, memo)) for key, value in self.items())


def _holds(references: Any, item: Any) -> bool:
    try:
        reference = _key_for(item)
    except TypeError:
        return False
    return reference in references


class WeakSet(_Set):  # type: ignore[misc]
    """A set that holds its items weakly."""

    __module__ = "_weakrefset"

    def __init__(self, data: Any = None) -> None:
        self.data: set[Any] = set()
        self._reap = _reaper(self)
        self.update(() if data is None else data)

    def _forget(self, dead: Any) -> None:
        self.data.discard(dead)

    def __iter__(self) -> Any:
        return _living(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, item: Any) -> bool:
        return _holds(self.data, item)

    def add(self, item: Any) -> None:
        self.data.add(ref(item, self._reap))

    def discard(self, item: Any) -> None:
        self.data.discard(_key_for(item))

    def remove(self, item: Any) -> None:
        self.data.remove(_key_for(item))

    def pop(self) -> Any:
        while self.data:
            if (item := self.data.pop()()) is not None:
                return item
        raise KeyError("pop from empty WeakSet")

    def clear(self) -> None:
        self.data.clear()

    def copy(self) -> Any:
        return type(self)(self)

    def update(self, other: Any) -> None:
        self.__ior__(other)

    def difference_update(self, other: Any) -> None:
        self.__isub__(other)

    def intersection_update(self, other: Any) -> None:
        self.__iand__(other)

    def symmetric_difference_update(self, other: Any) -> None:
        self.__ixor__(other)

    def issubset(self, other: Any) -> bool:
        return set(self).issubset(other)

    def issuperset(self, other: Any) -> bool:
        return set(self).issuperset(other)

    union, intersection = _Set.__or__, _Set.__and__
    difference, symmetric_difference = _Set.__sub__, _Set.__xor__

    def __eq__(self, other: object) -> Any:
        return set(self) == set(other) if isinstance(other, WeakSet) else NotImplemented

    def __getstate__(self) -> Any:
        state: Any = super().__getstate__()
        attributes, slots = state if isinstance(state, tuple) else (state, None)
        own = {name: value for name, value in attributes.items() if name not in ("data", "_reap")} or None
        return (own, slots) if slots else own

    def __reduce__(self) -> Any:
        return type(self), (list(self),), self.__getstate__()

    def __deepcopy__(self, memo: Any) -> Any:
        from copy import _rebuild  # type: ignore[attr-defined]

        # Copies of the items would die at once, so the items are shared.
        return _rebuild(self, memo | {id(item): item for item in self})

    def __repr__(self) -> str:
        return repr(self.data)
