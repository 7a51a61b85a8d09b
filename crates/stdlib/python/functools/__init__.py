"""Functions that take or make other functions."""

from _functools import Placeholder, _lru_cache_wrapper, cmp_to_key, partial, reduce

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "WRAPPER_ASSIGNMENTS",
    "WRAPPER_UPDATES",
    "Placeholder",
    "cache",
    "cached_property",
    "cmp_to_key",
    "lru_cache",
    "partial",
    "partialmethod",
    "reduce",
    "singledispatch",
    "singledispatchmethod",
    "total_ordering",
    "update_wrapper",
    "wraps",
]  # fmt: skip

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotate__", "__type_params__")
WRAPPER_UPDATES = ("__dict__",)
_MISSING: Any = object()
_subscript: Any = classmethod(type(list[int]))
_CacheInfo: Any = None


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES
) -> Any:
    """Makes `wrapper` look like `wrapped`."""
    for name in assigned:
        if (value := getattr(wrapped, name, _MISSING)) is not _MISSING:
            setattr(wrapper, name, value)
    for name in updated:
        getattr(wrapper, name).update(getattr(wrapped, name, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES) -> Any:
    """`update_wrapper` as a decorator."""
    return partial(update_wrapper, wrapped=wrapped, assigned=assigned, updated=updated)


def _derive(cls: Any, name: str, known: str) -> Any:
    """Writes one ordering method in terms of another."""
    is_opposite, is_strict = name[2] != known[2], name[3] == "t"

    def compare(self: Any, other: Any) -> Any:
        answer = getattr(type(self), known)(self, other)
        if answer is NotImplemented:
            return answer
        answer = not answer if is_opposite else answer
        if is_opposite and name[3] != known[3]:
            return answer
        return (answer and self != other) if is_strict else (answer or self == other)

    compare.__name__, compare.__qualname__, compare.__module__ = (
        name,
        f"{cls.__qualname__}.{name}",
        cls.__module__,
    )
    return compare


def total_ordering(cls: Any) -> Any:
    """Gives a class the ordering methods that it lacks, from one that it has."""
    names = "__lt__", "__le__", "__gt__", "__ge__"
    known = [name for name in names if getattr(cls, name, None) is not getattr(object, name)]
    if not known:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in known:
            setattr(cls, name, _derive(cls, name, known[0]))
    return cls


def _cache_info(*numbers: Any) -> Any:
    global _CacheInfo
    if _CacheInfo is None:
        from collections import namedtuple

        make: Any = namedtuple
        _CacheInfo = make("CacheInfo", "hits misses maxsize currsize")
    return _CacheInfo(*numbers)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    """Makes a function remember the results of its latest `maxsize` distinct calls."""
    if isinstance(maxsize, int):
        maxsize = max(maxsize, 0)
    elif callable(maxsize) and isinstance(typed, bool):
        return lru_cache(128, typed)(maxsize)
    elif maxsize is not None:
        raise TypeError("Expected first argument to be an integer, a callable, or None")

    def decorate(function: Any) -> Any:
        cached = _lru_cache_wrapper(function, maxsize, typed, _cache_info)
        cached.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
        return update_wrapper(cached, function)

    return decorate


def cache(user_function: Any, /) -> Any:
    """Makes a function remember all of its results."""
    return lru_cache(None)(user_function)


class cached_property:
    """A property that is worked out once and then kept in the instance's `__dict__`."""

    __class_getitem__ = _subscript

    def __init__(self, func: Any) -> None:
        self.func, self.__doc__, self.__module__ = func, func.__doc__, func.__module__
        self.attrname: str | None = None

    def __set_name__(self, owner: Any, name: str) -> None:
        if self.attrname not in (None, name):
            both = f"{self.attrname!r} and {name!r}"
            raise TypeError(f"Cannot assign the same cached_property to two different names ({both}).")
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        name, kind, store = self.attrname, type(instance).__name__, getattr(instance, "__dict__", None)
        if name is None:
            raise TypeError("Cannot use cached_property instance without calling __set_name__ on it.")
        if store is None:
            raise TypeError(f"No '__dict__' attribute on {kind!r} instance to cache {name!r} property.")
        if name in store:
            return store[name]
        value = self.func(instance)
        if not hasattr(store, "__setitem__"):
            raise TypeError(
                f"The '__dict__' attribute on {kind!r} instance does not support item assignment "
                f"for caching {name!r} property."
            )
        store[name] = value
        return value


class partialmethod:
    """A method with some of its arguments already given."""

    __class_getitem__ = _subscript
    func: Any
    args: tuple[Any, ...]
    keywords: dict[str, Any]

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not (callable(func) or hasattr(func, "__get__")):
            raise TypeError(f"the first argument {func!r} must be a callable or a descriptor")
        inner: Any = print
        if isinstance(func, partialmethod):
            inner, func = partial(print, *func.args, **func.keywords), func.func
        merged = partial(inner, *args, **keywords)
        self.func, self.args, self.keywords = func, merged.args, merged.keywords

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        bound = self.func.__get__(obj, cls) if hasattr(self.func, "__get__") else self.func
        if bound is not self.func:
            made = partial(bound, *self.args, **self.keywords)
            if hasattr(bound, "__self__"):
                made.__self__ = bound.__self__
            return made

        def method(receiver: Any, /, *args: Any, **keywords: Any) -> Any:
            return partial(self.func, receiver, *self.args, **self.keywords)(*args, **keywords)

        vars(method).update(__isabstractmethod__=self.__isabstractmethod__, __partialmethod__=self)
        return method.__get__(obj, cls)

    @property
    def __isabstractmethod__(self) -> Any:
        return getattr(self.func, "__isabstractmethod__", False)

    def __repr__(self) -> str:
        shown = [*map(repr, (self.func, *self.args)), *(f"{k}={v!r}" for k, v in self.keywords.items())]
        return f"{type(self).__module__}.{type(self).__qualname__}({', '.join(shown)})"


def singledispatch(func: Any) -> Any:
    """Makes a function choose among registered versions by the class of its first argument."""
    from ._dispatch import make_generic

    return update_wrapper(make_generic(func), func)


class singledispatchmethod:
    """`singledispatch` for methods, which looks at the argument after `self` or `cls`."""

    __class_getitem__ = _subscript

    def __init__(self, func: Any) -> None:
        if not (callable(func) or hasattr(func, "__get__")):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.func, self.dispatcher = func, singledispatch(func)

    def register(self, cls: Any, method: Any = None) -> Any:
        """Adds the version for a class."""
        return self.dispatcher.register(cls, method)

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        def method(*args: Any, **kwargs: Any) -> Any:
            if not args:
                name = getattr(self.func, "__name__", "singledispatchmethod method")
                raise TypeError(f"{name} requires at least 1 positional argument")
            chosen = self.dispatcher.dispatch(args[0].__class__)
            return (chosen.__get__(obj, cls) if hasattr(chosen, "__get__") else chosen)(*args, **kwargs)

        vars(method).update(register=self.register, __isabstractmethod__=self.__isabstractmethod__)
        return update_wrapper(method, self.func)

    @property
    def __isabstractmethod__(self) -> Any:
        return getattr(self.func, "__isabstractmethod__", False)

    def __repr__(self) -> str:
        name = getattr(self.func, "__qualname__", None) or getattr(self.func, "__name__", "?")
        return f"<single dispatch method descriptor {name}>"
