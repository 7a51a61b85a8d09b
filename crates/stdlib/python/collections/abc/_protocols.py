"""The classes that take in whatever has their methods."""

from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "collections.abc"
_GenericAlias: Any = type(list[int])
_subscript: Any = classmethod(_GenericAlias)
_MISSING: Any = object()


def _recognized_by(owner: str, methods: str) -> Any:
    """A `__subclasshook__` by which the class `owner` here takes in whatever has the methods."""

    def __subclasshook__(cls: type, candidate: type) -> Any:
        if cls is not globals()[owner]:
            return NotImplemented
        for name in methods.split():
            for ancestor in candidate.__mro__:
                if (method := ancestor.__dict__.get(name, _MISSING)) is not _MISSING:
                    break
            if method is None or method is _MISSING:
                return NotImplemented
        return True

    return classmethod(__subclasshook__)


def _throw(kind: Any, value: Any, traceback: Any) -> None:
    if value is None and traceback is None:
        raise kind
    error = kind() if value is None else value
    raise error if traceback is None else error.with_traceback(traceback)


def _close(resumable: Any, noun: str) -> None:
    try:
        resumable.throw(GeneratorExit)
    except GeneratorExit, StopIteration:
        return
    raise RuntimeError(f"{noun} ignored GeneratorExit")


class Hashable(metaclass=ABCMeta):
    """What `hash()` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Hashable", "__hash__")

    @abstractmethod
    def __hash__(self) -> int:
        return 0


class Awaitable(metaclass=ABCMeta):
    """What `await` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Awaitable", "__await__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __await__(self) -> Any:
        yield


class Coroutine(Awaitable):
    """What an `async def` function returns."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Coroutine", "__await__ send throw close")

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        _throw(typ, val, tb)

    def close(self) -> None:
        _close(self, "coroutine")


class AsyncIterable(metaclass=ABCMeta):
    """What `async for` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("AsyncIterable", "__aiter__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __aiter__(self) -> Any:
        raise NotImplementedError


class AsyncIterator(AsyncIterable):
    """What `anext()` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("AsyncIterator", "__aiter__ __anext__")

    @abstractmethod
    async def __anext__(self) -> Any:
        raise StopAsyncIteration

    def __aiter__(self) -> Any:
        return self


class AsyncGenerator(AsyncIterator):
    """What an `async def` function that yields returns."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("AsyncGenerator", "__aiter__ __anext__ asend athrow aclose")

    async def __anext__(self) -> Any:
        return await self.asend(None)

    @abstractmethod
    async def asend(self, value: Any) -> Any:
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        _throw(typ, val, tb)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except GeneratorExit, StopAsyncIteration:
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


class Iterable(metaclass=ABCMeta):
    """What has an `__iter__` method."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Iterable", "__iter__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __iter__(self) -> Any:
        yield from ()


class Iterator(Iterable):
    """What `next()` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Iterator", "__iter__ __next__")

    @abstractmethod
    def __next__(self) -> Any:
        raise StopIteration

    def __iter__(self) -> Any:
        return self


class Reversible(Iterable):
    """What can also be iterated backwards."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Reversible", "__iter__ __reversed__")

    @abstractmethod
    def __reversed__(self) -> Any:
        yield from ()


class Generator(Iterator):
    """What a function that yields returns."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Generator", "__iter__ __next__ send throw close")

    def __next__(self) -> Any:
        return self.send(None)

    @abstractmethod
    def send(self, value: Any) -> Any:
        raise StopIteration

    @abstractmethod
    def throw(self, typ: Any, val: Any = None, tb: Any = None) -> Any:
        _throw(typ, val, tb)

    def close(self) -> None:
        _close(self, "generator")


class Sized(metaclass=ABCMeta):
    """What `len()` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Sized", "__len__")

    @abstractmethod
    def __len__(self) -> int:
        return 0


class Container(metaclass=ABCMeta):
    """What has a `__contains__` method."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Container", "__contains__")
    __class_getitem__ = _subscript

    @abstractmethod
    def __contains__(self, x: Any) -> bool:
        return False


class Collection(Sized, Iterable, Container):
    """A container with a length, which can be iterated."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Collection", "__len__ __iter__ __contains__")


class Buffer(metaclass=ABCMeta):
    """What `memoryview()` accepts."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Buffer", "__buffer__")

    @abstractmethod
    def __buffer__(self, flags: int, /) -> memoryview:
        raise NotImplementedError


def _is_parameter_list(value: Any) -> bool:
    """Whether a value stands for all of a callable's parameters."""
    return value is ... or type(value).__name__ in ("ParamSpec", "_ConcatenateGenericAlias")


class _CallableGenericAlias(_GenericAlias):  # type: ignore[misc]
    """`Callable[[int, str], float]`, whose `__args__` are flat: `(int, str, float)`."""

    __slots__ = ()

    def __new__(cls, origin: type, args: Any) -> Any:
        if not isinstance(args, tuple) or len(args) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        if isinstance(args[0], (list, tuple)):
            args = (*args[0], args[1])
        elif not _is_parameter_list(args[0]):
            raise TypeError(
                f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {args[0]}"
            )
        return super().__new__(cls, origin, args)

    def __repr__(self) -> str:
        return repr(_GenericAlias(self.__origin__, _as_written(self.__args__)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _CallableGenericAlias, (self.__origin__, _as_written(self.__args__))

    def __getitem__(self, key: Any) -> Any:
        return _CallableGenericAlias(self.__origin__, _as_written(super().__getitem__(key).__args__))


def _as_written(args: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(args) == 2 and (isinstance(args[0], (list, tuple)) or _is_parameter_list(args[0])):
        return args
    return list(args[:-1]), args[-1]


class Callable(metaclass=ABCMeta):
    """What can be called."""

    __slots__ = ()
    __subclasshook__ = _recognized_by("Callable", "__call__")
    __class_getitem__: Any = classmethod(_CallableGenericAlias)

    @abstractmethod
    def __call__(self, *args: Any, **kwds: Any) -> Any:
        return False
