"""What kind of thing an object is, and what state a generator is in."""

import functools
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CO_OPTIMIZED, CO_NEWLOCALS, CO_VARARGS, CO_VARKEYWORDS, CO_NESTED, CO_GENERATOR = 1, 2, 4, 8, 0x10, 0x20
CO_NOFREE, CO_COROUTINE, CO_ITERABLE_COROUTINE, CO_ASYNC_GENERATOR = 0x40, 0x80, 0x100, 0x200
CO_HAS_DOCSTRING, CO_METHOD = 1 << 26, 1 << 27
TPFLAGS_IS_ABSTRACT = 1 << 20
_COROUTINE_MARK = object()


def _test_for(name: str, kind: type) -> Any:
    def test(object: Any) -> bool:
        return isinstance(object, kind)

    test.__name__ = test.__qualname__ = name
    test.__doc__ = f"Whether an object is a `{kind.__name__}`."
    return test


isasyncgen = _test_for("isasyncgen", types.AsyncGeneratorType)
isbuiltin = _test_for("isbuiltin", types.BuiltinFunctionType)
isclass = _test_for("isclass", type)
iscode = _test_for("iscode", types.CodeType)
iscoroutine = _test_for("iscoroutine", types.CoroutineType)
isframe = _test_for("isframe", types.FrameType)
isfunction = _test_for("isfunction", types.FunctionType)
isgenerator = _test_for("isgenerator", types.GeneratorType)
isgetsetdescriptor = _test_for("isgetsetdescriptor", types.GetSetDescriptorType)
ismemberdescriptor = _test_for("ismemberdescriptor", types.MemberDescriptorType)
ismethod = _test_for("ismethod", types.MethodType)
ismethodwrapper = _test_for("ismethodwrapper", types.MethodWrapperType)
ismodule = _test_for("ismodule", types.ModuleType)
istraceback = _test_for("istraceback", types.TracebackType)


def ispackage(object: Any) -> bool:
    """Whether an object is a module that holds others."""
    return ismodule(object) and hasattr(object, "__path__")


def isdatadescriptor(object: Any) -> bool:
    """Whether an object is a descriptor that can set or delete."""
    return not isclass(object) and (hasattr(type(object), "__set__") or hasattr(type(object), "__delete__"))


def ismethoddescriptor(object: Any) -> bool:
    """Whether an object is a descriptor that can only get, and is no function or method."""
    is_plain = isinstance(object, type | types.FunctionType | types.MethodType)
    return not is_plain and hasattr(type(object), "__get__") and not isdatadescriptor(object)


def isroutine(object: Any) -> bool:
    """Whether an object is a function or a method of any kind."""
    return any(
        test(object) for test in (isfunction, ismethod, isbuiltin, ismethodwrapper, ismethoddescriptor)
    )


def isabstract(object: Any) -> bool:
    """Whether an object is a class with abstract methods."""
    from abc import ABCMeta

    if not isinstance(object, ABCMeta):
        return False
    if "__abstractmethods__" in vars(object):
        return bool(object.__abstractmethods__)
    # The class is still being made, and `__init_subclass__` is asking.
    names = [
        *vars(object),
        *(it for base in object.__bases__ for it in getattr(base, "__abstractmethods__", ())),
    ]
    return any(getattr(getattr(object, name, None), "__isabstractmethod__", False) for name in names)


def isawaitable(object: Any) -> bool:
    """Whether an object can be awaited."""
    if isgenerator(object):
        return bool(object.gi_code.co_flags & CO_ITERABLE_COROUTINE)
    return iscoroutine(object) or getattr(type(object), "__await__", None) is not None


def _layers(function: Any) -> Any:
    """A callable, and those inside it if it is a method or a partial application."""
    while True:
        yield function
        if ismethod(function):
            function = function.__func__
        elif isinstance(function, functools.partial | functools.partialmethod):
            function = function.func
        elif isinstance(inner := getattr(function, "__partialmethod__", None), functools.partialmethod):
            function = inner
        else:
            return


def _has_flag(function: Any, flag: int) -> bool:
    *_, innermost = _layers(function)
    code: Any = getattr(innermost, "__code__", None)
    return not isclass(innermost) and iscode(code) and bool(code.co_flags & flag)


def isgeneratorfunction(obj: Any) -> bool:
    """Whether calling an object gives a generator."""
    return _has_flag(obj, CO_GENERATOR)


def isasyncgenfunction(obj: Any) -> bool:
    """Whether calling an object gives an asynchronous generator."""
    return _has_flag(obj, CO_ASYNC_GENERATOR)


def iscoroutinefunction(obj: Any) -> bool:
    """Whether calling an object gives a coroutine."""
    marks = (getattr(layer, "_is_coroutine_marker", None) for layer in _layers(obj))
    return _has_flag(obj, CO_COROUTINE) or any(mark is _COROUTINE_MARK for mark in marks)


def markcoroutinefunction(func: Any) -> Any:
    """Declares that a function returns a coroutine."""
    func = getattr(func, "__func__", func)
    func._is_coroutine_marker = _COROUTINE_MARK
    return func


def unwrap(func: Any, *, stop: Any = None) -> Any:
    """The function at the end of a chain of `__wrapped__` attributes."""
    import sys

    inner = func
    for _ in range(sys.getrecursionlimit()):
        if isclass(inner) or not hasattr(inner, "__wrapped__") or (stop and stop(inner)):
            return inner
        inner = inner.__wrapped__
    raise ValueError(f"wrapper loop when unwrapping {func!r}")


def _observers(kind: str, prefix: str, label: str) -> Any:
    """The functions that give the state and the variables of one kind of generator."""
    states = [f"{label}_{state}" for state in ("RUNNING", "SUSPENDED", "CREATED", "CLOSED")]
    globals().update(zip(states, states, strict=True))

    def state(generator: Any) -> str:
        """Whether it is created, running, suspended or closed."""
        signs = [bool(getattr(generator, f"{prefix}_{sign}")) for sign in ("running", "suspended", "frame")]
        return states[[*signs, True].index(True)]

    def variables(generator: Any) -> Any:
        """Its variables, or none once it has ended."""
        if not hasattr(generator, f"{prefix}_frame"):
            raise TypeError(f"{generator!r} is not a Python {kind}")
        frame = getattr(generator, f"{prefix}_frame")
        return frame.f_locals if frame else {}

    return state, variables


getgeneratorstate, getgeneratorlocals = _observers("generator", "gi", "GEN")
getcoroutinestate, getcoroutinelocals = _observers("coroutine", "cr", "CORO")
getasyncgenstate, getasyncgenlocals = _observers("async generator", "ag", "AGEN")

__all__ = [
    name
    for name in dir()
    if name.startswith(("is", "get", "mark", "unwrap")) or "_" in name[1:] and name[0].isupper()
]
