"""Records of calls, and the special values that go with them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_dunder(name: str) -> bool:
    return len(name) > 4 and name[:2] == name[-2:] == "__"


def spell_call(name: str, args: Any, kwargs: Any) -> str:
    return f"{name}({', '.join([*map(repr, args), *(f'{key}={it!r}' for key, it in kwargs.items())])})"


def join_path(outer: str, inner: str) -> str:
    return outer + "." * bool(outer and inner and inner[0] != "(") + inner


class _SentinelObject:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return f"sentinel.{self.name}"

    __reduce__ = __repr__


class _Sentinels:
    """Has a unique object under every name."""

    def __getattr__(self, name: str) -> Any:
        if name == "__bases__":
            raise AttributeError(name)
        return vars(self).setdefault(name, _SentinelObject(name))

    def __reduce__(self) -> str:
        return "sentinel"


class _Anything:
    """Is equal to everything."""

    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


sentinel, ANY = _Sentinels(), _Anything()
DEFAULT = sentinel.DEFAULT


def _parts(value: Any) -> Any:
    """The name, the arguments and the keywords in a tuple that may leave any of them out."""
    if len(value) == 3:
        return (*value,)
    name, args, kwargs = "", (), {}
    for part in value:
        if isinstance(part, str):
            name = part
        elif isinstance(part, tuple):
            args = part
        else:
            kwargs = part
    return name, args, kwargs


class _Call(tuple):  # type: ignore[type-arg]
    """`(name, args, kwargs)`, or `(args, kwargs)`. Its attributes and calls describe further calls."""

    # What it was reached through, if it is written as `call.first().second()`.
    _mock_earlier: Any = None
    _mock_is_made = True
    args = property(lambda self: self[-2])
    kwargs = property(lambda self: self[-1])

    def __new__(cls, value: Any = (), two: bool = False) -> Any:
        return tuple.__new__(cls, _parts(value)[two:])

    def __getnewargs__(self) -> Any:
        return (*self,), len(self) == 2

    def _follow(self, step: str, *arguments: Any) -> Any:
        path = _parts(self)[0] + "()" * self._mock_is_made
        later = _Call((join_path(path, step), *arguments))
        later._mock_earlier = self if self._mock_is_made else self._mock_earlier
        later._mock_is_made = bool(arguments)
        return later

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._follow("", args, kwargs)

    def __getattribute__(self, name: str) -> Any:
        if name in vars(tuple) and name != "__getnewargs__":
            return self._follow(name)
        return tuple.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if name in ("_fields", "__wrapped__", "__deepcopy__", "__setstate__"):
            raise AttributeError(name)
        return self._follow(name)

    def call_list(self) -> Any:
        """The calls that a chain of them would record, one for each link."""
        link, links = self, []
        while link is not None:
            links += [link] * link._mock_is_made
            link = link._mock_earlier
        return _CallList(reversed(links))

    def __eq__(self, other: object) -> Any:
        try:
            size = len(other)  # type: ignore[arg-type]
        except TypeError:
            return NotImplemented
        if size > 3:
            return False
        (name, *mine), (other_name, *theirs) = _parts(self), _parts(other)
        if name and name != other_name:
            return False
        earlier = self._mock_earlier, getattr(other, "_mock_earlier", None)
        # The other side goes first, because that is where ANY usually is.
        return (None in map(_unless_call, earlier) or earlier[0] == earlier[1]) and theirs == mine

    __ne__ = object.__ne__
    __hash__: Any = None

    def __repr__(self) -> str:
        name, args, kwargs = _parts(self)
        if self._mock_is_made:
            return spell_call(join_path("call", name), args, kwargs)
        return name if name[:1] not in "(" else f"call{name}"


def _unless_call(value: Any) -> Any:
    return True if isinstance(value, _Call) else None


call = _Call()
call._mock_is_made = False


class _CallList(list):  # type: ignore[type-arg]
    """A list of calls, in which a list is found if its items occur in a row."""

    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, list):
            return super().__contains__(value)
        return any(self[at : at + len(value)] == value for at in range(len(self) - len(value) + 1))

    def __repr__(self) -> str:
        from pprint import pformat

        return pformat([*self])
