"""Variables whose values belong to a context, such as that of one task."""

from collections.abc import Mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = ["Context", "ContextVar", "Token", "copy_context"]

_GenericAlias: Any = type(list[int])


class _Missing:
    def __repr__(self) -> str:
        return "<Token.MISSING>"


_MISSING = _Missing()


class _Final:
    __slots__ = ()

    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__:
            raise TypeError(f"type '_contextvars.{cls.__mro__[1].__name__}' is not an acceptable base type")

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot pickle '_contextvars.{type(self).__name__}' object")


class Context(_Final, Mapping):  # type: ignore[type-arg]
    """The values of the variables that have been set."""

    __slots__ = ("__weakref__", "_entered", "_values")

    def __init__(self) -> None:
        self._values: dict[ContextVar, Any] = {}
        self._entered = False

    def run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Calls a function with this as the current context."""
        global _current
        if self._entered:
            raise RuntimeError(f"cannot enter context: {self!r} is already entered")
        outer, _current, self._entered = _current, self, True
        try:
            return function(*args, **kwargs)
        finally:
            _current, self._entered = outer, False

    def copy(self) -> Context:
        """A context that starts with the same values."""
        twin = Context()
        twin._values = self._values.copy()
        return twin

    def __getitem__(self, variable: ContextVar) -> Any:
        if not isinstance(variable, ContextVar):
            raise TypeError(f"a ContextVar key was expected, got {variable!r}")
        return self._values[variable]

    def __iter__(self) -> Iterator[ContextVar]:
        return iter(list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return self._values == other._values if isinstance(other, Context) else NotImplemented


_current = Context()


def copy_context() -> Context:
    """A copy of the current context."""
    return _current.copy()


class ContextVar(_Final):
    """A key into the current context."""

    __slots__ = ("_default", "_name")
    __class_getitem__: Any = classmethod(_GenericAlias)
    name = property(lambda self: self._name)

    def __init__(self, name: str, /, *, default: Any = _MISSING) -> None:
        if not isinstance(name, str):
            raise TypeError("context variable name must be a str")
        self._name, self._default = name, default

    def get(self, default: Any = _MISSING, /) -> Any:
        """The current value, or else the default given here, or else the variable's own."""
        value = _current._values.get(self, self._default if default is _MISSING else default)
        if value is _MISSING:
            raise LookupError(self)
        return value

    def set(self, value: Any, /) -> Token:
        """Sets the value, and returns a token that can undo that."""
        token = object.__new__(Token)
        token._variable, token._context, token._used = self, _current, False
        token._old = _current._values.get(self, _MISSING)
        _current._values[self] = value
        return token

    def reset(self, token: Token, /) -> None:
        """Restores the value from before the `set` that returned the token."""
        if not isinstance(token, Token):
            raise TypeError(f"expected an instance of Token, got {token!r}")
        if token._used:
            raise RuntimeError(f"{token!r} has already been used once")
        if token._variable is not self or token._context is not _current:
            origin = "in a different Context" if token._variable is self else "by a different ContextVar"
            raise ValueError(f"{token!r} was created {origin}")
        token._used = True
        if token._old is not _MISSING:
            _current._values[self] = token._old
        elif _current._values.pop(self, token) is token:
            raise LookupError(self)

    def __repr__(self) -> str:
        default = "" if self._default is _MISSING else f" default={self._default!r}"
        return f"<ContextVar name={self._name!r}{default} at {id(self):#x}>"


class Token(_Final):
    """Undoes a `set`, through `reset` or at the end of a `with` block."""

    __slots__ = ("_context", "_old", "_used", "_variable")
    __class_getitem__: Any = classmethod(_GenericAlias)
    __hash__: Any = None
    _context: Context
    _old: Any
    _used: bool
    _variable: ContextVar
    MISSING = _MISSING
    var = property(lambda self: self._variable)
    old_value = property(lambda self: self._old)

    def __init__(self) -> None:
        raise RuntimeError("Tokens can only be created by ContextVars")

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *exception: object) -> None:
        self._variable.reset(self)

    def __repr__(self) -> str:
        return f"<Token{' used' * self._used} var={self._variable!r} at {id(self):#x}>"
