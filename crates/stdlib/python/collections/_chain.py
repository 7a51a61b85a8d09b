"""`ChainMap`."""

from collections.abc import Mapping, MutableMapping
from reprlib import recursive_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "collections"
_Base: Any = MutableMapping


def _absent(key: Any) -> KeyError:
    return KeyError(f"Key not found in the first mapping: {key!r}")


class ChainMap(_Base):  # type: ignore[misc]
    """Several mappings seen as one. Reads search them in order, and writes go to the first."""

    def __init__(self, *maps: Any) -> None:
        self.maps = [*maps] if maps else [{}]

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> Any:
        return cls(dict.fromkeys(iterable, value))

    def new_child(self, m: Any = None, **kwargs: Any) -> Any:
        """A longer chain, with `m` or a new dict in front."""
        front = {} if m is None else m
        if kwargs:
            front.update(kwargs)
        return type(self)(front, *self.maps)

    @property
    def parents(self) -> Any:
        """The chain without its first mapping."""
        return type(self)(*self.maps[1:])

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            try:
                return layer[key]
            except KeyError:
                continue
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __contains__(self, key: Any) -> bool:
        return any(key in layer for layer in self.maps)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __iter__(self) -> Any:
        return iter({key: None for layer in self.maps[::-1] for key in layer})

    def __len__(self) -> int:
        return len({key for layer in self.maps for key in layer})

    def __bool__(self) -> bool:
        return any(self.maps)

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        if key not in self.maps[0]:
            raise _absent(key)
        del self.maps[0][key]

    def pop(self, key: Any, *default: Any) -> Any:
        if not default and key not in self.maps[0]:
            raise _absent(key)
        return self.maps[0].pop(key, *default)

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def copy(self) -> Any:
        """A chain with a copy of the first mapping, and the others shared."""
        first, *others = self.maps
        return type(self)(first.copy(), *others)

    __copy__ = copy

    @recursive_repr()
    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(list(self.maps))[1:-1]})"

    def __or__(self, other: Any) -> Any:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        return type(self)({key: layer[key] for layer in (other, *self.maps[::-1]) for key in layer})

    def __ior__(self, other: Any) -> Any:
        self.maps[0].update(other)
        return self
