"""Support for type hints."""

import sys

from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing

# The private names are those that other packages look for.
_HOMES = {
    "typing._any": "Any",
    "_typing._parameters": "NoDefault ParamSpec ParamSpecArgs ParamSpecKwargs TypeAliasType TypeVar "
    "TypeVarTuple Union",
    "_typing._aliases": "Generic Unpack _BaseGenericAlias _Final _GenericAlias _restore_alias _SpecialForm "
    "_type_repr _UnpackGenericAlias",
    "typing._forms": "Annotated ClassVar Concatenate Final Literal LiteralString Never NewType NoReturn "
    "NotRequired Optional ReadOnly Required Self TypeAlias TypeGuard TypeIs get_args get_origin _type_check "
    "_AnnotatedAlias _CallableGenericAlias _ConcatenateGenericAlias _LiteralGenericAlias "
    "_SpecialGenericAlias",
    "typing._names": "AnyStr T KT VT List Dict Set FrozenSet Tuple Type Deque DefaultDict OrderedDict "
    "Counter ChainMap AbstractSet AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString Callable "
    "Collection Container Coroutine Generator Hashable ItemsView Iterable Iterator KeysView Mapping "
    "MappingView MutableMapping MutableSequence MutableSet Reversible Sequence Sized ValuesView "
    "ContextManager AsyncContextManager Pattern Match",
    "typing._hints": "get_type_hints evaluate_forward_ref _eval_type",
    "typing._protocols": "Protocol runtime_checkable is_protocol get_protocol_members _ProtocolMeta "
    "EXCLUDED_ATTRIBUTES SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex SupportsInt "
    "SupportsRound",
    "typing._records": "NamedTuple TypedDict is_typeddict _TypedDictMeta",
    "typing._streams": "IO BinaryIO TextIO",
    "annotationlib": "ForwardRef",
}
__getattr__, __dir__ = exports(globals(), {**_HOMES, "types": "GenericAlias"})

__all__ = [
    "TYPE_CHECKING", "Text", "assert_never", "assert_type", "cast", "clear_overloads", "dataclass_transform",
    "final", "get_overloads", "no_type_check", "no_type_check_decorator", "overload", "override",
    "reveal_type",
]  # fmt: skip
__all__ += [
    name
    for name in " ".join(_HOMES.values()).split()
    if name == "IO" or not (name[0] == "_" or name.isupper())
]

_ASSERT_NEVER_REPR_MAX_LENGTH = 100
Text = str
_overloads: dict[tuple[str, str], dict[int, typing.Any]] = {}


def _tp_cache(func: typing.Any = None, /, *, typed: bool = False) -> typing.Any:
    """Packages put this on their own forms. It changes nothing."""
    return func or _tp_cache


def cast(typ: typing.Any, val: typing.Any) -> typing.Any:
    """Returns `val`, which a checker then takes to be a `typ`."""
    return val


def assert_type(val: typing.Any, typ: typing.Any, /) -> typing.Any:
    """Returns `val`, whose type a checker compares with `typ`."""
    return val


def assert_never(arg: typing.Any, /) -> typing.Any:
    """Marks code that a checker should find unreachable."""
    shown, limit = repr(arg), _ASSERT_NEVER_REPR_MAX_LENGTH
    raise AssertionError(
        f"Expected code to be unreachable, but got: {shown[:limit]}{'...' * (len(shown) > limit)}"
    )


def reveal_type(obj: typing.Any, /) -> typing.Any:
    """Prints the name of an object's type, and returns the object."""
    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def _mark(target: typing.Any, name: str) -> typing.Any:
    try:
        setattr(target, name, True)
    except AttributeError, TypeError:
        pass
    return target


def final(f: typing.Any) -> typing.Any:
    """Marks a method as not to be overridden, or a class as not to be subclassed."""
    return _mark(f, "__final__")


def override(method: typing.Any, /) -> typing.Any:
    """Marks a method as replacing one of a base class."""
    return _mark(method, "__override__")


def no_type_check(arg: typing.Any) -> typing.Any:
    """Marks the annotations of a function, or of all that a class defines, as not being hints."""
    for name in dir(arg) if isinstance(arg, type) else ():
        inner = getattr(arg, name, None)
        is_own = (
            getattr(inner, "__qualname__", None) == f"{arg.__qualname__}.{getattr(inner, '__name__', '')}"
        )
        if is_own and getattr(inner, "__module__", None) == arg.__module__:
            no_type_check(getattr(inner, "__func__", inner))
    return _mark(arg, "__no_type_check__")


def no_type_check_decorator(decorator: typing.Any) -> typing.Any:
    """Makes a decorator also apply `no_type_check`. Deprecated."""
    from functools import wraps
    from warnings import warn

    message = "'typing.no_type_check_decorator' is deprecated and slated for removal in Python 3.15"
    warn(message, DeprecationWarning, stacklevel=2)
    return wraps(decorator)(lambda *args, **kwargs: no_type_check(decorator(*args, **kwargs)))


def _overload_dummy(*args: typing.Any, **kwds: typing.Any) -> typing.Any:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions outside a "
        "stub module should always be followed by an implementation that is not @overload-ed."
    )


def overload(func: typing.Any) -> typing.Any:
    """Declares one of a function's signatures."""
    plain = getattr(func, "__func__", func)
    if hasattr(plain, "__code__"):
        _overloads.setdefault((plain.__module__, plain.__qualname__), {})[plain.__code__.co_firstlineno] = (
            func
        )
    return _overload_dummy


def get_overloads(func: typing.Any) -> typing.Any:
    """The signatures that `overload` declared for a function."""
    plain = getattr(func, "__func__", func)
    return list(_overloads.get((plain.__module__, plain.__qualname__), {}).values())


def clear_overloads() -> None:
    """Forgets all that `overload` declared."""
    _overloads.clear()


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    frozen_default: bool = False,
    field_specifiers: typing.Any = (),
    **kwargs: typing.Any,
) -> typing.Any:
    """Tells checkers that a decorator or class acts as `dataclass` does."""
    settings = dict(locals())

    def decorate(target: typing.Any) -> typing.Any:
        target.__dataclass_transform__ = settings
        return target

    return decorate
