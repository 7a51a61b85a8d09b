"""Classes to derive from that keep a dict, a list or a string in `data`."""

import operator
from collections.abc import MutableMapping, MutableSequence, Sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "collections"
_ORDER = "__eq__ __lt__ __le__ __gt__ __ge__"


def _bare(self: Any, value: Any) -> Any:
    """The contents of `value`, if it is the same kind of wrapper as `self`."""
    kind = UserString if isinstance(self, UserString) else UserList
    return value.data if isinstance(value, kind) else value


def _forward(name: str, is_wrapped: bool = False) -> Any:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = getattr(self.data, name)(*args, **kwargs)
        return type(self)(result) if is_wrapped else result

    return method


def _forward_bare(name: str, is_wrapped: bool = False) -> Any:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        args = tuple([_bare(self, arg) for arg in args])
        if name in _ORDER.split():
            return getattr(operator, name)(self.data, *args)
        result = getattr(self.data, name)(*args, **kwargs)
        return type(self)(result) if is_wrapped else result

    return method


def _base(abstract: Any, *groups: Any) -> Any:
    """A base class whose methods, named in groups, are those of `data`."""
    body = {}
    for make, is_wrapped, names in groups:
        for name in names.split():
            method = body[name] = make(name, is_wrapped)
            method.__name__ = method.__qualname__ = name
    return type(abstract)(f"_Wrapped{abstract.__name__}", (abstract,), body)


def _clone(self: Any) -> Any:
    made = object.__new__(type(self))
    vars(made).update(vars(self), data=self.data.copy())
    return made


_Dict: Any = _base(MutableMapping, (_forward, False, "__len__ __iter__ __delitem__ __repr__"))
_List: Any = _base(
    MutableSequence,
    (_forward, False, "__len__ __repr__ __contains__ __setitem__ __delitem__ append insert pop remove"),
    (_forward, False, "clear count index reverse sort"),
    (_forward_bare, False, f"{_ORDER} extend"),
)
_String: Any = _base(
    Sequence,
    (_forward, False, "__len__ __repr__ __hash__ format format_map join splitlines isalnum isalpha isascii"),
    (_forward, False, "isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper"),
    (_forward, True, "__getitem__ __mod__ capitalize casefold center expandtabs ljust lower rjust swapcase"),
    (_forward, True, "title translate upper zfill"),
    (_forward_bare, False, f"{_ORDER} __contains__ count find rfind index rindex startswith endswith"),
    (_forward_bare, False, "partition rpartition split rsplit"),
    (_forward_bare, True, "removeprefix removesuffix replace strip lstrip rstrip"),
)


class UserDict(_Dict):  # type: ignore[misc]
    """A mapping that keeps its pairs in the dict `data`."""

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data: Any = {}
        for source in dict, kwargs or None:
            if source is not None:
                self.update(source)

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        made = cls()
        made.update((key, value) for key in iterable)
        return made

    def __contains__(self, key: Any) -> bool:
        return key in self.data

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __setitem__(self, key: Any, item: Any) -> None:
        self.data[key] = item

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    __copy__ = _clone

    def copy(self) -> Any:
        made = _clone(self)
        made.data = {}
        made.update(self)
        return made

    def __or__(self, other: Any) -> Any:
        other = other.data if isinstance(other, UserDict) else other
        return type(self)(self.data | other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        other = other.data if isinstance(other, UserDict) else other
        return type(self)(other | self.data) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: Any) -> Any:
        self.data |= other.data if isinstance(other, UserDict) else other
        return self


class _Concatenating:
    data: Any
    _convert: Any

    def _like(self, data: Any) -> Any:
        kind: Any = type(self)
        return kind(data)

    def __add__(self, other: Any) -> Any:
        return self._like(self.data + self._convert(_bare(self, other)))

    def __radd__(self, other: Any) -> Any:
        return self._like(self._convert(_bare(self, other)) + self.data)

    def __mul__(self, n: Any) -> Any:
        return self._like(self.data * n)

    __rmul__ = __mul__


class UserList(_Concatenating, _List):  # type: ignore[misc]
    """A sequence that keeps its items in the list `data`."""

    _convert = list
    __copy__ = _clone

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(_bare(self, initlist))

    def __getitem__(self, i: Any) -> Any:
        return self._like(self.data[i]) if isinstance(i, slice) else self.data[i]

    def __iadd__(self, other: Any) -> Any:
        self.data += list(_bare(self, other))
        return self

    def __imul__(self, n: Any) -> Any:
        self.data *= n
        return self

    def copy(self) -> Any:
        return self._like(self)


class UserString(_Concatenating, _String):  # type: ignore[misc]
    """A sequence that keeps its characters in the string `data`."""

    _convert = str
    maketrans = str.maketrans

    def __init__(self, seq: Any) -> None:
        self.data = seq if isinstance(seq, str) else str(_bare(self, seq))

    def __str__(self) -> str:
        return str(self.data)

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __getnewargs__(self) -> Any:
        return (self.data,)

    def __rmod__(self, template: Any) -> Any:
        return self._like(str(template) % self)

    def encode(self, encoding: str = "utf-8", errors: str = "strict") -> Any:
        return self.data.encode(encoding or "utf-8", errors or "strict")
