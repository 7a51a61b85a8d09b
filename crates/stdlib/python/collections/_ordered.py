"""`OrderedDict`, which keeps its order in the dict that it is."""

import _collections
from collections.abc import ItemsView, KeysView, ValuesView
from reprlib import recursive_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "collections"
_MISSING: Any = object()
_NO_PAIRS = ()
_dict: Any = dict


def _view(name: str, base: Any, plain: Any) -> Any:
    body = {
        "__slots__": (),
        "__module__": "builtins",
        "__iter__": lambda self: iter(plain(self._mapping)),
        "__reversed__": lambda self: reversed(plain(self._mapping)),
        "__repr__": recursive_repr()(lambda self: f"{name}({list(self)!r})"),
        "mapping": property(lambda self: plain(self._mapping).mapping),
    }
    return type(base)(name, (base,), body)


_Keys = _view("odict_keys", KeysView, dict.keys)
_Values = _view("odict_values", ValuesView, dict.values)
_Items = _view("odict_items", ItemsView, dict.items)


class OrderedDict(_dict):  # type: ignore[misc]
    """A dict that can be reordered, and whose order counts in comparisons."""

    def __init__(self, other: Any = _NO_PAIRS, /, **kwargs: Any) -> None:
        if other is not _NO_PAIRS or kwargs:
            OrderedDict.update(self, other, **kwargs)

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        """Stores each pair in turn."""
        if type(other) is dict:
            other = other.items()
        elif hasattr(other, "keys"):
            other = [(key, other[key]) for key in other.keys()]  # noqa: SIM118
        elif hasattr(other, "items"):
            other = other.items()
        for pairs in other, kwargs.items():
            for key, value in pairs:
                self[key] = value

    def __iter__(self) -> Any:
        return _dict.__iter__(self)

    def keys(self) -> Any:
        return _Keys(self)

    def values(self) -> Any:
        return _Values(self)

    def items(self) -> Any:
        return _Items(self)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        """Makes an existing key the last, or else the first."""
        _dict.__setitem__(self, key, _dict.pop(self, key))
        if not last:
            _collections._rotate(self)

    def popitem(self, last: bool = True) -> Any:
        """Removes and returns the last pair, or else the first."""
        for key in _dict.__reversed__(self) if last else _dict.__iter__(self):
            return _dict.popitem(self) if last else (key, _dict.pop(self, key))
        raise KeyError("dictionary is empty")

    def pop(self, key: Any, default: Any = _MISSING) -> Any:
        """Removes a key and returns its value."""
        return _dict.pop(self, key) if default is _MISSING else _dict.pop(self, key, default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        """The key's value, which becomes `default` if there was none."""
        if key not in self:
            self[key] = default
            return default
        return self[key]

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        """An instance in which all the keys have one value."""
        return super().fromkeys(iterable, value)

    def copy(self) -> Any:
        return type(self)(self)

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict(self.items()) or ''})"

    def __reduce__(self) -> Any:
        return type(self), (), self.__getstate__() or None, None, iter(self.items())

    def __eq__(self, other: object) -> Any:
        is_same = _dict.__eq__(self, other)
        return list(self) == list(other) if is_same is True and isinstance(other, OrderedDict) else is_same

    def __ne__(self, other: object) -> Any:
        is_same = OrderedDict.__eq__(self, other)
        return is_same if is_same is NotImplemented else not is_same

    def __or__(self, other: Any) -> Any:
        return type(self)(self).__ior__(other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return type(self)(other).__ior__(self) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        OrderedDict.update(self, other)
        return self
