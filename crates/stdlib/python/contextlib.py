"""Helpers for `with` statements."""

# ruff: noqa: PYI036 (exits here pass their arguments on, whatever they are)

import sys
from abc import ABC, abstractmethod
from functools import wraps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AbstractAsyncContextManager",
    "AbstractContextManager",
    "AsyncContextDecorator",
    "AsyncExitStack",
    "ContextDecorator",
    "ExitStack",
    "aclosing",
    "asynccontextmanager",
    "chdir",
    "closing",
    "contextmanager",
    "nullcontext",
    "redirect_stderr",
    "redirect_stdout",
    "suppress",
]  # fmt: skip

_subscript: Any = classmethod(type(list[int]))


def _recognize(candidate: Any, *names: Any) -> Any:
    for name in names:
        if next((vars(base)[name] for base in candidate.__mro__ if name in vars(base)), None) is None:
            return NotImplemented
    return True


class AbstractContextManager(ABC):
    """Whatever `with` accepts."""

    __slots__ = ()
    __class_getitem__ = _subscript

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None

    @classmethod
    def __subclasshook__(cls, other: Any) -> Any:
        return _recognize(other, "__enter__", "__exit__") if cls is AbstractContextManager else NotImplemented


class AbstractAsyncContextManager(ABC):
    """Whatever `async with` accepts."""

    __slots__ = ()
    __class_getitem__ = _subscript

    async def __aenter__(self) -> Any:
        return self

    @abstractmethod
    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any:
        return None

    @classmethod
    def __subclasshook__(cls, other: Any) -> Any:
        is_own = cls is AbstractAsyncContextManager
        return _recognize(other, "__aenter__", "__aexit__") if is_own else NotImplemented


class _Decorator:
    def _recreate_cm(self) -> Any:
        return self


class ContextDecorator(_Decorator):
    """A base that lets a context manager decorate a function."""

    def __call__(self, func: Any) -> Any:
        def managed(*args: Any, **kwargs: Any) -> Any:
            with self._recreate_cm():
                return func(*args, **kwargs)

        return wraps(func)(managed)


class AsyncContextDecorator(_Decorator):
    """A base that lets an asynchronous context manager decorate a coroutine function."""

    def __call__(self, func: Any) -> Any:
        async def managed(*args: Any, **kwargs: Any) -> Any:
            async with self._recreate_cm():
                return await func(*args, **kwargs)

        return wraps(func)(managed)


class _FromGenerator(_Decorator):
    def __init__(self, func: Any, args: Any, kwds: Any) -> None:
        self.gen = func(*args, **kwds) if kwds else func(*args)
        self._recipe: Any = func, args, kwds
        if doc := getattr(func, "__doc__", None):
            self.__doc__ = doc

    def _recreate_cm(self) -> Any:
        return type(self)(*self._recipe)


def _came_back(raised: Any, thrown: Any, traceback: Any) -> bool:
    """Whether the generator merely let `thrown` pass, in which case its traceback is restored."""
    was_wrapped = isinstance(thrown, (StopIteration, StopAsyncIteration)) and isinstance(raised, RuntimeError)
    if raised is thrown or (was_wrapped and raised.__cause__ is thrown):
        thrown.__traceback__ = traceback
        return True
    return False


class _GeneratorContextManager(_FromGenerator, AbstractContextManager, ContextDecorator):
    def __enter__(self) -> Any:
        self._recipe = None
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield") from None

    def __exit__(self, typ: Any, value: Any, traceback: Any) -> Any:
        if typ is None:
            for _ in self.gen:
                break
            else:
                return False
        else:
            thrown = typ() if value is None else value
            try:
                self.gen.throw(thrown)
            except StopIteration as stop:
                return stop is not thrown
            except BaseException as raised:
                if _came_back(raised, thrown, traceback):
                    return False
                raise
        try:
            raise RuntimeError("generator didn't stop" + (" after throw()" if typ else ""))
        finally:
            self.gen.close()


class _AsyncGeneratorContextManager(_FromGenerator, AbstractAsyncContextManager, AsyncContextDecorator):
    async def __aenter__(self) -> Any:
        self._recipe = None
        async for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield") from None

    async def __aexit__(self, typ: Any, value: Any, traceback: Any) -> Any:
        thrown = typ() if typ and value is None else value
        try:
            await (self.gen.athrow(thrown) if typ else anext(self.gen))
        except StopAsyncIteration as stop:
            return typ is not None and stop is not thrown
        except BaseException as raised:
            if _came_back(raised, thrown, traceback):
                return False
            raise
        try:
            raise RuntimeError("generator didn't stop" + (" after athrow()" if typ else ""))
        finally:
            await self.gen.aclose()


def contextmanager(func: Any) -> Any:
    """Turns a generator function that yields once into a maker of context managers."""
    return wraps(func)(lambda *args, **kwds: _GeneratorContextManager(func, args, kwds))


def asynccontextmanager(func: Any) -> Any:
    """`contextmanager` for an asynchronous generator function."""
    return wraps(func)(lambda *args, **kwds: _AsyncGeneratorContextManager(func, args, kwds))


class _Holder:
    def __init__(self, thing: Any) -> None:
        self.thing = thing


class closing(_Holder, AbstractContextManager):
    """Calls `thing.close()` on the way out."""

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *details: object) -> None:
        self.thing.close()


class aclosing(_Holder, AbstractAsyncContextManager):
    """Awaits `thing.aclose()` on the way out."""

    async def __aenter__(self) -> Any:
        return self.thing

    async def __aexit__(self, *details: object) -> None:
        await self.thing.aclose()


class nullcontext(AbstractContextManager, AbstractAsyncContextManager):
    """Does nothing but give `enter_result`."""

    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    async def __aenter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: object) -> None:
        pass

    async def __aexit__(self, *details: object) -> None:
        pass


class _Redirection(AbstractContextManager):
    _stream: str

    def __init__(self, new_target: Any) -> None:
        self._target = new_target
        self._earlier: list[Any] = []

    def __enter__(self) -> Any:
        self._earlier.append(getattr(sys, self._stream))
        sys._restore_at_halt(self, vars(sys), {self._stream: self._earlier[-1]})  # type: ignore[attr-defined]
        setattr(sys, self._stream, self._target)
        return self._target

    def __exit__(self, *details: object) -> None:
        setattr(sys, self._stream, self._earlier.pop())
        sys._restore_at_halt(self)  # type: ignore[attr-defined]


class redirect_stdout(_Redirection):
    """Replaces `sys.stdout` for a while."""

    _stream = "stdout"


class redirect_stderr(_Redirection):
    """Replaces `sys.stderr` for a while."""

    _stream = "stderr"


class chdir(AbstractContextManager):
    """Changes the working directory for a while."""

    def __init__(self, path: Any) -> None:
        self.path = path
        self._earlier: list[str] = []

    def __enter__(self) -> None:
        import os

        self._earlier.append(os.getcwd())
        os.chdir(self.path)

    def __exit__(self, *details: object) -> None:
        import os

        os.chdir(self._earlier.pop())


class suppress(AbstractContextManager):
    """Swallows the given kinds of exception, also inside groups."""

    def __init__(self, *exceptions: Any) -> None:
        self._kinds = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        if kind is None:
            return None
        if (is_listed := issubclass(kind, self._kinds)) or not issubclass(kind, BaseExceptionGroup):
            return is_listed
        if (rest := error.split(self._kinds)[1]) is not None:
            raise rest
        return True


class _Unwinding:
    """The exception in flight while a stack's exits are called."""

    def __init__(self, error: Any) -> None:
        self.given, self.error, self.is_new, self.ambient = error, error, False, sys.exception()

    def details(self) -> Any:
        error = self.error
        return (None, None, None) if error is None else (type(error), error, error.__traceback__)

    def replace(self, raised: Any) -> None:
        """Chains `raised` to the exception in flight, as nested `with` statements would."""
        link = raised
        while link.__context__ is not None and link.__context__ is not self.error:
            if link.__context__ is self.ambient:
                link.__context__ = None if link is self.error else self.error
                break
            link = link.__context__
        self.error, self.is_new = raised, True

    def finish(self) -> bool:
        if self.error is None or not self.is_new:
            return self.error is None and self.given is not None
        context = self.error.__context__
        try:
            raise self.error
        finally:
            self.error.__context__ = context


def _special(manager: Any, name: str) -> Any:
    """A special method, looked up on the class and bound, or None."""
    for base in type(manager).__mro__:
        if name in vars(base):
            found = vars(base)[name]
            return found.__get__(manager, type(manager)) if hasattr(found, "__get__") else found
    return None


def _protocol(manager: Any, kind: str, *names: Any) -> Any:
    methods = [_special(manager, name) for name in names]
    if None in methods:
        owner = f"{type(manager).__module__}.{type(manager).__qualname__}"
        raise TypeError(f"'{owner}' object does not support the {kind}context manager protocol")
    return methods


class _Stack:
    def __init__(self) -> None:
        # Each exit, with whether it must be awaited.
        self._exits: list[tuple[Any, bool]] = []

    def enter_context(self, cm: Any) -> Any:
        """Enters a context manager, and leaves it when the stack unwinds."""
        enter, leave = _protocol(cm, "", "__enter__", "__exit__")
        result = enter()
        self._exits.append((leave, False))
        return result

    def push(self, exit: Any) -> Any:
        """Adds a context manager's exit, or a function that acts as one."""
        self._exits.append((_special(exit, "__exit__") or exit, False))
        return exit

    def callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        """Adds a call to make on the way out."""

        def leave(*details: Any) -> None:
            callback(*args, **kwds)

        self._exits.append((leave, False))
        return callback

    def pop_all(self) -> Any:
        """Moves all the exits to a new stack."""
        heir = type(self)()
        heir._exits, self._exits = self._exits, []
        return heir


class ExitStack(_Stack, AbstractContextManager):
    """Any number of context managers and clean-ups, left in reverse order."""

    def __exit__(self, *details: object) -> Any:
        state = _Unwinding(details[1])
        while self._exits:
            try:
                if self._exits.pop()[0](*state.details()):
                    state.error = None
            except BaseException as raised:  # noqa: BLE001
                state.replace(raised)
        return state.finish()

    def close(self) -> None:
        """Unwinds the stack now."""
        self.__exit__(None, None, None)


class AsyncExitStack(_Stack, AbstractAsyncContextManager):
    """An `ExitStack` that also takes asynchronous managers and clean-ups."""

    async def enter_async_context(self, cm: Any) -> Any:
        """Enters an asynchronous context manager, and leaves it when the stack unwinds."""
        enter, leave = _protocol(cm, "asynchronous ", "__aenter__", "__aexit__")
        result = await enter()
        self._exits.append((leave, True))
        return result

    def push_async_exit(self, exit: Any) -> Any:
        """Adds an asynchronous manager's exit, or a coroutine function that acts as one."""
        self._exits.append((_special(exit, "__aexit__") or exit, True))
        return exit

    def push_async_callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        """Adds a call to await on the way out."""

        async def leave(*details: Any) -> None:
            await callback(*args, **kwds)

        self._exits.append((leave, True))
        return callback

    async def __aexit__(self, *details: object) -> Any:
        state = _Unwinding(details[1])
        while self._exits:
            leave, is_async = self._exits.pop()
            try:
                outcome = leave(*state.details())
                if await outcome if is_async else outcome:
                    state.error = None
            except BaseException as raised:  # noqa: BLE001
                state.replace(raised)
        return state.finish()

    async def aclose(self) -> None:
        """Unwinds the stack now."""
        await self.__aexit__(None, None, None)
