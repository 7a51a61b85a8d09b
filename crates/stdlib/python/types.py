"""Names for the built-in types that have none, and ways to make classes at run time."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

_GENERATOR, _COROUTINE, _ITERABLE_COROUTINE = 0x20, 0x80, 0x100


class _Sample:
    __slots__ = ("slot",)

    def generator(self) -> Any:
        yield __class__  # type: ignore[name-defined]

    async def coroutine(self) -> None: ...

    async def async_generator(self) -> Any:
        yield


def _sample_traceback() -> object:
    try:
        raise ValueError
    except ValueError as error:
        return error.__traceback__


_sample: Any = _Sample()
_coroutine = _sample.coroutine()
_coroutine.close()

AsyncGeneratorType: Any = type(_sample.async_generator())
BuiltinFunctionType: Any = type(len)
BuiltinMethodType: Any = type([].append)
CellType: Any = type(_sample.generator.__closure__[0])
ClassMethodDescriptorType: Any = type(vars(dict)["fromkeys"])
CodeType: Any = type(_sample_traceback.__code__)
CoroutineType: Any = type(_coroutine)
EllipsisType: Any = type(...)
FrameType: Any = type(sys._getframe())
FunctionType: Any = type(_sample_traceback)
GeneratorType: Any = type(_sample.generator())
GenericAlias: Any = type(list[int])
GetSetDescriptorType: Any = type(FunctionType.__code__)
LambdaType = FunctionType
MappingProxyType: Any = type(vars(type))
MemberDescriptorType: Any = type(vars(_Sample)["slot"])
MethodDescriptorType: Any = type(str.join)
MethodType: Any = type(_sample.generator)
MethodWrapperType: Any = type(object().__str__)
ModuleType: Any = type(sys)
NoneType: Any = type(None)
NotImplementedType: Any = type(NotImplemented)
TracebackType: Any = type(_sample_traceback())
UnionType: Any = type(int | str)
WrapperDescriptorType: Any = type(object.__init__)

del _Sample, _sample, _coroutine, _sample_traceback


class CapsuleType:
    """The type of a C extension's opaque pointers, of which there are none here."""

    def __init__(self) -> None:
        raise TypeError("cannot create 'PyCapsule' instances")


_NO_PAIRS = ()
_being_shown: set[object] = set()


class SimpleNamespace:
    """An object that is nothing but its attributes."""

    def __init__(self, mapping_or_iterable: Any = _NO_PAIRS, /, **kwargs: object) -> None:
        if mapping_or_iterable is not _NO_PAIRS:
            kwargs = dict(mapping_or_iterable) | kwargs
            if not all(isinstance(name, str) for name in kwargs):
                raise TypeError("keywords must be strings")
        self.__dict__.update(kwargs)

    def __repr__(self) -> str:
        title = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        if (key := sys._repr_key(self)) in _being_shown:  # type: ignore[attr-defined]
            return f"{title}(...)"
        _being_shown.add(key)
        try:
            items = list(self.__dict__.items())
            shown = [f"{name}={value!r}" for name, value in items if name and isinstance(name, str)]
        finally:
            _being_shown.discard(key)
        return f"{title}({', '.join(shown)})"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if issubclass(type(other), SimpleNamespace) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), self.__dict__

    def __replace__(self, /, **changes: object) -> SimpleNamespace:
        made = type(self)()
        made.__dict__.update(self.__dict__, **changes)
        return made


def resolve_bases(bases: Iterable[Any]) -> Any:
    """Replaces each base that is not a class by its `__mro_entries__`."""
    resolved: list[Any] = []
    is_changed = False
    for base in bases:
        if isinstance(base, type) or not hasattr(base, "__mro_entries__"):
            resolved.append(base)
        elif isinstance(entries := base.__mro_entries__(bases), tuple):
            resolved += entries
            is_changed = True
        else:
            raise TypeError("__mro_entries__ must return a tuple")
    return tuple(resolved) if is_changed else bases


def _calculate_meta(meta: type, bases: Iterable[Any]) -> type:
    for rival in map(type, bases):
        if issubclass(rival, meta):
            meta = rival
        elif not issubclass(meta, rival):
            raise TypeError(
                "metaclass conflict: the metaclass of a derived class must be a (non-strict) "
                "subclass of the metaclasses of all its bases"
            )
    return meta


def prepare_class(
    name: str, bases: tuple[Any, ...] = (), kwds: dict[str, Any] | None = None
) -> tuple[Any, dict[str, Any], dict[str, Any]]:
    """The metaclass, the empty namespace and the other keywords of a class statement."""
    keywords = dict(kwds or {})
    meta = keywords.pop("metaclass", type(bases[0]) if bases else type)
    if isinstance(meta, type):
        meta = _calculate_meta(meta, bases)
    prepare = getattr(meta, "__prepare__", None)
    return meta, {} if prepare is None else prepare(name, bases, **keywords), keywords


def new_class(
    name: str,
    bases: tuple[Any, ...] = (),
    kwds: dict[str, Any] | None = None,
    exec_body: Callable[[dict[str, Any]], object] | None = None,
) -> Any:
    """Does what a class statement does. `exec_body` fills the namespace."""
    resolved = resolve_bases(bases)
    meta, namespace, keywords = prepare_class(name, resolved, kwds)
    if exec_body is not None:
        exec_body(namespace)
    if resolved is not bases:
        namespace["__orig_bases__"] = bases
    return meta(name, resolved, namespace, **keywords)


def get_original_bases(cls: type, /) -> Any:
    """A class's bases as they were written, such as `list[int]` for `list`."""
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return vars(cls).get("__orig_bases__", cls.__bases__)


class DynamicClassAttribute:
    """A property that, when read from the class, leaves the answer to the metaclass."""

    def __init__(self, fget: Any = None, fset: Any = None, fdel: Any = None, doc: str | None = None) -> None:
        self.fget, self.fset, self.fdel = fget, fset, fdel
        self.overwrite_doc = doc is None
        self.__doc__ = doc or fget.__doc__
        self.__isabstractmethod__ = bool(getattr(fget, "__isabstractmethod__", False))

    def __get__(self, instance: object, ownerclass: type | None = None) -> Any:
        if instance is not None:
            return _required(self.fget, "unreadable attribute")(instance)
        if not self.__isabstractmethod__:
            raise AttributeError
        return self

    def __set__(self, instance: object, value: object) -> None:
        _required(self.fset, "can't set attribute")(instance, value)

    def __delete__(self, instance: object) -> None:
        _required(self.fdel, "can't delete attribute")(instance)

    def _with(self, fget: Any, fset: Any, fdel: Any) -> DynamicClassAttribute:
        made = type(self)(fget, fset, fdel, (self.overwrite_doc and fget.__doc__) or self.__doc__)
        made.overwrite_doc = self.overwrite_doc
        return made

    def getter(self, fget: Any) -> DynamicClassAttribute:
        return self._with(fget, self.fset, self.fdel)

    def setter(self, fset: Any) -> DynamicClassAttribute:
        return self._with(self.fget, fset, self.fdel)

    def deleter(self, fdel: Any) -> DynamicClassAttribute:
        return self._with(self.fget, self.fset, fdel)


def _required(accessor: Any, complaint: str) -> Any:
    if accessor is None:
        raise AttributeError(complaint)
    return accessor


class _GeneratorWrapper:
    """Makes a generator, or something like one, awaitable."""

    def __init__(self, generator: Any) -> None:
        self._generator = generator
        self.__name__ = getattr(generator, "__name__", None)
        self.__qualname__ = getattr(generator, "__qualname__", None)

    gi_code = cr_code = property(lambda self: self._generator.gi_code)
    gi_frame = cr_frame = property(lambda self: self._generator.gi_frame)
    gi_running = cr_running = property(lambda self: self._generator.gi_running)
    gi_suspended = cr_suspended = property(lambda self: self._generator.gi_suspended)
    gi_yieldfrom = cr_await = property(lambda self: self._generator.gi_yieldfrom)

    def send(self, value: object) -> Any:
        return self._generator.send(value)

    def throw(self, *exception: object) -> Any:
        return self._generator.throw(*exception)

    def close(self) -> Any:
        return self._generator.close()

    def __next__(self) -> Any:
        return next(self._generator)

    def __iter__(self) -> Any:
        return self._generator if type(self._generator) is GeneratorType else self

    __await__ = __iter__


def coroutine(func: Any) -> Any:
    """Makes the generators that a function returns awaitable."""
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")
    flags = func.__code__.co_flags if type(func) is FunctionType else 0
    if flags & _GENERATOR:
        func.__code__ = func.__code__.replace(co_flags=flags | _ITERABLE_COROUTINE)
    if flags & (_GENERATOR | _COROUTINE):
        return func

    from collections.abc import Coroutine, Generator

    def wrapper(*args: object, **kwargs: object) -> Any:
        result = func(*args, **kwargs)
        is_awaitable = isinstance(result, Coroutine) or (
            type(result) is GeneratorType and result.gi_code.co_flags & _ITERABLE_COROUTINE
        )
        return _GeneratorWrapper(result) if isinstance(result, Generator) and not is_awaitable else result

    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(wrapper, name, getattr(func, name, getattr(wrapper, name)))
    vars(wrapper).update(getattr(func, "__dict__", {}), __wrapped__=func)
    return wrapper


__all__ = [name for name in globals() if name[0] != "_" and name not in ("sys", "TYPE_CHECKING")]
