"""`Generic`, and what subscripting a generic class or a special form makes."""

from ._parameters import (
    ParamSpec,
    TypeVar,
    TypeVarTuple,
    _as_tuple,
    _as_type,
    _BuiltinAlias,
    _is_spread,
    _Unitable,
    _unpacked,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__name__ = "typing"
_CACHE_SIZE = 512
_recent: dict[object, Any] = {}


def _cached(subscript: Any) -> Any:
    """Remembers recent results. The types count too, as `Literal[1]` is not `Literal[True]`."""

    def __getitem__(self: object, key: object) -> Any:
        question = (id(self), key, *map(type, key)) if type(key) is tuple else (id(self), key, type(key))
        try:
            known = _recent.get(question)
        except TypeError:
            return subscript(self, key)
        if known is None:
            if len(_recent) >= _CACHE_SIZE:
                _recent.clear()
            # Holding `self` keeps its id from being used again.
            known = _recent[question] = subscript(self, key), self
        return known[0]

    return __getitem__


def _type_repr(arg: object) -> str:
    if isinstance(arg, (tuple, list)):
        return f"[{', '.join(map(_type_repr, arg))}]"
    if isinstance(arg, (type, type(_type_repr))):
        return f"{arg.__module__}.{arg.__qualname__}".removeprefix("builtins.")
    return "..." if arg is ... else repr(arg)


def _is_forwarded(name: str) -> bool:
    return not (name.startswith("__") and name.endswith("__")) and name != "_name"


class _Final:
    """A class that only a library of types may extend, which it says with `_root=True`."""

    __slots__ = ("__weakref__",)

    def __init_subclass__(cls, _root: bool = False) -> None:
        if not _root:
            raise TypeError("Cannot subclass special typing classes")


class _SpecialForm(_Unitable, _Final, _root=True):
    """A name such as `ClassVar`, whose function says what subscripting it makes."""

    def __init__(self, subscript: Callable[[Any, Any], Any], name: str = "") -> None:
        self._subscript, self.__doc__ = subscript, subscript.__doc__
        self._name = self.__name__ = self.__qualname__ = name or subscript.__name__

    @_cached
    def __getitem__(self, key: object) -> Any:
        return self._subscript(self, key)

    __iter__ = None

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> str:
        return self._name

    def __call__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __mro_entries__(self, bases: object) -> None:
        raise TypeError(f"Cannot subclass {self!r}")

    def __instancecheck__(self, subject: object) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, subject: object) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")


class _BaseGenericAlias(_Unitable, _Final, _root=True):
    """Stands for a class, its origin. It has a `_name` if `typing` has a name of its own for that."""

    __origin__: Any
    _name: str | None

    def __call__(self, /, *args: object, **kwargs: object) -> Any:
        if self._name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type"):
            raise TypeError(
                f"Type {self._name} cannot be instantiated; use {self.__origin__.__name__}() instead"
            )
        made = self.__origin__(*args, **kwargs)
        try:
            made.__orig_class__ = self
        except Exception:  # noqa: BLE001, S110
            pass
        return made

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if _is_forwarded(name) and "__origin__" in vars(self):
            return getattr(self.__origin__, name)
        raise AttributeError(name)

    def __setattr__(self, name: str, value: object) -> None:
        if _is_forwarded(name):
            setattr(self.__origin__, name, value)
        else:
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *filter(_is_forwarded, dir(self.__origin__))})

    def __mro_entries__(self, bases: tuple[Any, ...]) -> tuple[type, ...]:
        origin = self.__origin__
        if isinstance(origin, _SpecialForm):
            raise TypeError(f"Cannot subclass {self!r}")
        # A later base that brings `Generic` along must come before it.
        later = bases[next(at for at, base in enumerate(bases) if base is self) + 1 :]
        classes = [base.__origin__ if isinstance(base, _BuiltinAlias) else base for base in later]
        is_brought = any(
            isinstance(base, _BaseGenericAlias) or (isinstance(base, type) and issubclass(base, Generic))
            for base in classes
        )
        if origin is Generic:
            return () if is_brought or any(map(_is_protocol_root, bases)) else (Generic,)
        if not self._name:
            return (origin,)
        return (origin,) * (origin not in bases) + (Generic,) * (not is_brought)

    def __instancecheck__(self, subject: object) -> bool:
        return self.__subclasscheck__(type(subject))

    def __subclasscheck__(self, subject: Any) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


class _GenericAlias(_BaseGenericAlias, _root=True):
    """A generic class or a special form, together with its arguments."""

    __args__: tuple[Any, ...]

    def __init__(self, origin: Any, args: Any, *, inst: bool = True, name: str | None = None) -> None:
        plain = _BuiltinAlias(origin, args)
        vars(self).update(
            __origin__=origin, __args__=plain.__args__, __parameters__=plain.__parameters__, _name=name
        )
        if isinstance(origin, type) and not name:
            self.__module__ = origin.__module__

    def copy_with(self, args: tuple[Any, ...]) -> Any:
        """The same alias with other arguments."""
        return type(self)(self.__origin__, args, name=self._name)

    def _key(self) -> object:
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, _GenericAlias) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        head = f"typing.{self._name}" if self._name else _type_repr(self.__origin__)
        return head + (_type_repr(self.__args__) if self.__args__ else "[()]")

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_alias, (type(self), vars(self))

    def __getitem__(self, key: object) -> Any:
        if self.__origin__ is Generic or _is_protocol_root(self.__origin__):
            raise TypeError(f"Cannot subscript already-subscripted {self}")
        if not vars(self)["__parameters__"]:
            raise TypeError(f"{self} is not a generic class")
        return self.copy_with(_BuiltinAlias(self.__origin__, self.__args__)[key].__args__)

    def __iter__(self) -> Iterator[Any]:
        yield _unpacked(self)


def _restore_alias(kind: type, state: dict[str, Any]) -> object:
    made: object = object.__new__(kind)
    vars(made).update(state)
    return made


def _is_protocol_root(kind: object) -> bool:
    return isinstance(kind, type) and (kind.__module__, kind.__name__) == ("typing", "Protocol")


class _UnpackGenericAlias(_GenericAlias, _root=True):
    """`*Ts`."""

    @property
    def __typing_is_unpacked_typevartuple__(self) -> bool:
        return isinstance(self.__args__[0], TypeVarTuple)

    @property
    def __typing_unpacked_tuple_args__(self) -> Any:
        packed = self.__args__[0]
        return packed.__args__ if getattr(packed, "__origin__", None) is tuple else None

    def __getitem__(self, key: object) -> Any:
        return key if _is_spread(self) else super().__getitem__(key)


@_SpecialForm
def Unpack(self: Any, packed: object) -> Any:
    """`Unpack[Ts]` is another way to write `*Ts`."""
    if type(packed) is tuple:
        raise TypeError(f"{self} accepts only single type. Got {packed!r}.")
    return _unpacked(_as_type(packed))


def _has_default(parameter: Any) -> bool:
    return bool((parameter.__args__[0] if _is_spread(parameter) else parameter).has_default())


class Generic:
    """The base of classes that have type parameters."""

    __slots__ = ()
    __parameters__: tuple[Any, ...]

    @_cached
    def __class_getitem__(cls, key: object) -> Any:
        args = tuple(map(_as_type, _as_tuple(key)))
        if cls is Generic or _is_protocol_root(cls):
            if not args:
                raise TypeError(f"Parameter list to {cls.__name__}[...] cannot be empty")
            if not all(isinstance(arg, (TypeVar, ParamSpec)) or _is_spread(arg) for arg in args):
                raise TypeError(
                    f"Parameters to {cls.__name__}[...] must all be type variables "
                    "or parameter specification variables."
                )
            if len(set(args)) < len(args):
                raise TypeError(f"Parameters to {cls.__name__}[...] must all be unique")
            for earlier, later in zip(args, args[1:], strict=False):  # noqa: RUF007
                if _has_default(later) and _is_spread(earlier) and isinstance(later, TypeVar):
                    raise TypeError("Type parameter with a default follows TypeVarTuple")
                if _has_default(earlier) and not _has_default(later):
                    raise TypeError(
                        f"Type parameter {later!r} without a default follows type parameter with a default"
                    )
            return _GenericAlias(cls, args)
        return _GenericAlias(cls, _match_arguments(cls, args))

    def __init_subclass__(cls, /, **kwargs: object) -> None:
        super().__init_subclass__(**kwargs)
        written = vars(cls).get("__orig_bases__")
        is_exempt = cls.__name__ == "Protocol" or type(cls).__name__ == "_TypedDictMeta"
        if Generic in (cls.__bases__ if written is None else written) and not is_exempt:
            raise TypeError("Cannot inherit from plain Generic")
        used = _BuiltinAlias(cls, written or ()).__parameters__
        origins = [(it, getattr(it, "__origin__", None)) for it in written or ()]
        declared = [it.__parameters__ for it, origin in origins if origin is Generic]
        declared = declared or [it.__parameters__ for it, origin in origins if _is_protocol_root(origin)]
        if len(declared) > 1:
            raise TypeError("Cannot inherit from Generic[...] multiple times.")
        cls.__parameters__ = declared[0] if declared else used
        if unlisted := ", ".join(str(it) for it in used if it not in cls.__parameters__):
            listed = ", ".join(map(str, cls.__parameters__))
            raise TypeError(f"Some type variables ({unlisted}) are not listed in Generic[{listed}]")


def _match_arguments(cls: type[Generic], args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Checks the arguments of a generic class against its parameters, and adds the defaults."""
    parameters = cls.__parameters__
    if not parameters:
        raise TypeError(f"{cls} is not a generic class")
    for parameter in parameters:
        args = parameter.__typing_prepare_subst__(cls, args)
    if len(args) != len(parameters):
        amount = "many" if len(args) > len(parameters) else "few"
        required = sum(not parameter.has_default() for parameter in parameters)
        expected = f"at least {required}" if len(args) < required < len(parameters) else len(parameters)
        raise TypeError(f"Too {amount} arguments for {cls}; actual {len(args)}, expected {expected}")
    groups = (
        arg if isinstance(it, TypeVarTuple) else (arg,) for it, arg in zip(parameters, args, strict=True)
    )
    return tuple(arg for group in groups for arg in group)
