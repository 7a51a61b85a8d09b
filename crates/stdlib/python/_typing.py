"""What the syntax for type parameters and `type` statements makes. `typing` builds on it."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    type Evaluator = Callable[..., Any] | None

# Classes take their `__module__` from this, and belong to `typing` as far as programs can see.
__name__ = "typing"

Union: Any = type(int | str)
_BuiltinAlias: Any = type(list[int])


class NoDefaultType:
    """The type of the default of a type parameter that has none."""

    __module__ = "builtins"
    __slots__ = ()

    def __new__(cls) -> Any:
        return NoDefault

    def __repr__(self) -> str:
        return "typing.NoDefault"

    def __reduce__(self) -> str:
        return "NoDefault"


NoDefault: Any = object.__new__(NoDefaultType)


class _Lazy:
    """A value that is given, or else is worked out when it is first wanted."""

    __slots__ = ("evaluate", "is_known", "value")

    def __init__(self, value: Any, evaluate: Evaluator = None) -> None:
        self.value, self.evaluate, self.is_known = value, evaluate, evaluate is None

    def get(self) -> Any:
        if self.evaluate and not self.is_known:
            self.value, self.is_known = self.evaluate(), True
        return self.value

    def evaluator(self, absent: object) -> Evaluator:
        return self.evaluate or (None if self.value is absent else lambda format=1, /: self.value)


def _as_type(value: Any) -> Any:
    if isinstance(value, str):
        from annotationlib import ForwardRef

        return ForwardRef(value)
    return type(None) if value is None else value


def _as_tuple(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _is_parameter_list(value: object) -> bool:
    is_concatenation = type(value).__name__ == "_ConcatenateGenericAlias"
    return value is ... or isinstance(value, (tuple, list, ParamSpec)) or is_concatenation


class _Unitable:
    __slots__ = ()

    def __or__(self, other: object) -> Any:
        return Union[self, other]

    def __ror__(self, other: object) -> Any:
        return Union[other, self]


class _Named(_Unitable):
    """A type parameter or a type alias. Its classes are final, and its dunder attributes fixed."""

    def __init_subclass__(cls) -> None:
        if cls.__module__ != "typing":
            raise TypeError(f"type 'typing.{cls.__mro__[1].__name__}' is not an acceptable base type")

    def _set_up(self, name: str, **attributes: object) -> None:
        if not isinstance(name, str):
            raise TypeError(
                f"{type(self).__name__.lower()}() argument 'name' must be str, not {type(name).__name__}"
            )
        vars(self).update(attributes, __name__=name, __module__=sys._getframemodulename(2))

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("__name__", "__covariant__", "__contravariant__", "__infer_variance__"):
            raise AttributeError("readonly attribute")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return self.__reduce__()

    def __reduce__(self) -> str:
        return str(vars(self)["__name__"])


class _Parameter(_Named):
    _default: _Lazy

    __default__ = property(lambda self: self._default.get())
    evaluate_default = property(lambda self: self._default.evaluator(NoDefault))

    def has_default(self) -> bool:
        """Whether an argument for this parameter may be left out."""
        return self._default.evaluator(NoDefault) is not None

    def __mro_entries__(self, bases: object) -> None:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")

    def _fill_in(self, alias: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        """Adds the default, if the arguments end just before this parameter."""
        is_next = alias.__parameters__.index(self) == len(args)
        return (*args, self.__default__) if is_next and self.has_default() else args


def _variance(covariant: bool, contravariant: bool, infer_variance: bool) -> dict[str, bool]:
    if covariant and contravariant:
        raise ValueError("Bivariant types are not supported.")
    if infer_variance and (covariant or contravariant):
        raise ValueError("Variance cannot be specified with infer_variance.")
    return {
        "__covariant__": bool(covariant),
        "__contravariant__": bool(contravariant),
        "__infer_variance__": bool(infer_variance),
    }


def _with_variance(self: Any) -> str:
    sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
    return f"{'' if self.__infer_variance__ else sign}{self.__name__}"


class TypeVar(_Parameter):
    """A parameter that stands for one type."""

    def __init__(
        self,
        name: str,
        *constraints: object,
        bound: object = None,
        default: object = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self._set_up(name, **_variance(covariant, contravariant, infer_variance))
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        self._bound = _Lazy(None if bound is None else _as_type(bound))
        self._constraints, self._default = _Lazy(constraints), _Lazy(default)

    __bound__ = property(lambda self: self._bound.get())
    __constraints__ = property(lambda self: self._constraints.get())
    evaluate_bound = property(lambda self: self._bound.evaluator(None))
    evaluate_constraints = property(lambda self: self._constraints.evaluator(()))
    __repr__ = _with_variance
    __typing_prepare_subst__ = _Parameter._fill_in

    def __typing_subst__(self, arg: object) -> Any:
        if type(arg) is tuple:
            raise TypeError(f"Parameters to generic types must be types. Got {arg!r}.")
        if getattr(arg, "__unpacked__", False) or _is_spread(arg):
            raise TypeError(f"{arg} is not valid as type argument")
        return _as_type(arg)


class _ParamSpecPart:
    _suffix: str

    def __init__(self, origin: Any) -> None:
        self.__origin__ = origin

    def __repr__(self) -> str:
        origin: Any = self.__origin__
        return f"{vars(origin)['__name__'] if isinstance(origin, ParamSpec) else repr(origin)}.{self._suffix}"

    def __eq__(self, other: object) -> bool:
        return self.__origin__ == other.__origin__ if isinstance(other, type(self)) else NotImplemented

    def __mro_entries__(self, bases: object) -> None:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


class ParamSpecArgs(_ParamSpecPart):
    """`P.args`, which annotates `*args`."""

    _suffix = "args"


class ParamSpecKwargs(_ParamSpecPart):
    """`P.kwargs`, which annotates `**kwargs`."""

    _suffix = "kwargs"


class ParamSpec(_Parameter):
    """A parameter that stands for all the parameters of a callable."""

    def __init__(
        self,
        name: str,
        *,
        bound: object = None,
        default: object = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        self._set_up(name, __bound__=bound, **_variance(covariant, contravariant, infer_variance))
        self._default = _Lazy(default)

    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)
    __repr__ = _with_variance

    def __typing_prepare_subst__(self, alias: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        args, position = self._fill_in(alias, args), alias.__parameters__.index(self)
        if position >= len(args):
            raise TypeError(f"Too few arguments for {alias}")
        if len(alias.__parameters__) == 1 and not _is_parameter_list(args[0]):
            return (args,)
        return tuple(
            tuple(arg) if at == position and isinstance(arg, list) else arg for at, arg in enumerate(args)
        )

    def __typing_subst__(self, arg: Any) -> Any:
        if not _is_parameter_list(arg):
            raise TypeError(f"Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got {arg}")
        return tuple(map(_as_type, arg)) if isinstance(arg, (list, tuple)) else arg


class TypeVarTuple(_Parameter):
    """A parameter that stands for any number of types."""

    def __init__(self, name: str, *, default: object = NoDefault) -> None:
        self._set_up(name)
        self._default = _Lazy(default)

    def __iter__(self) -> Iterator[Any]:
        yield _unpacked(self)

    def __typing_prepare_subst__(self, alias: Any, args: tuple[Any, ...]) -> tuple[Any, ...]:
        """Gathers this parameter's arguments into one tuple."""
        parameters = alias.__parameters__
        if sum(isinstance(parameter, TypeVarTuple) for parameter in parameters) > 1:
            raise TypeError(f"More than one TypeVarTuple parameter in {alias}")
        start, others = parameters.index(self), len(parameters) - 1
        if len(args) < others:
            raise TypeError(f"Too few arguments for {alias}; actual {len(args)}, expected at least {others}")
        end = start + len(args) - others
        own = args[start:end]
        if not own and self.has_default():
            own = getattr(self.__default__, "__typing_unpacked_tuple_args__", None) or ()
            own = own if own and own[-1] is not ... else (self.__default__,)
        return (*args[:start], own, *args[end:])

    def __typing_subst__(self, arg: object) -> None:
        raise TypeError("Substitution of bare TypeVarTuple is not supported")


def _spread(parameters: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(_unpacked(it) if isinstance(it, TypeVarTuple) else it for it in parameters)


def _is_spread(arg: object) -> bool:
    return getattr(arg, "__typing_is_unpacked_typevartuple__", False)


class TypeAliasType(_Named):
    """What a `type` statement makes."""

    def __init__(self, name: str, value: object, *, type_params: tuple[Any, ...] = ()) -> None:
        if not isinstance(type_params, tuple):
            raise TypeError("type_params must be a tuple")
        self._set_up(
            name, _value=_Lazy(value), __type_params__=type_params, __parameters__=_spread(type_params)
        )

    __value__ = property(lambda self: self._value.get())
    evaluate_value = property(lambda self: self._value.evaluator(NoDefault))

    def __setattr__(self, name: str, value: object) -> None:
        if name == "__name__":
            raise AttributeError("readonly attribute")
        if hasattr(type(self), name) or name in vars(self):
            raise AttributeError(f"attribute '{name}' of 'typing.TypeAliasType' objects is not writable")
        raise AttributeError(f"'typing.TypeAliasType' object has no attribute '{name}'")

    def __getitem__(self, key: object) -> Any:
        if not vars(self)["__type_params__"]:
            raise TypeError("Only generic type aliases are subscriptable")
        return _BuiltinAlias(self, key)

    def __iter__(self) -> Iterator[Any]:
        yield _unpacked(self)


def _spell(arg: object) -> str:
    if isinstance(arg, (tuple, list)):
        return f"[{', '.join(map(_spell, arg))}]"
    if isinstance(arg, (type, type(_spell))):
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


class _BaseGenericAlias(_Unitable):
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
        is_brought = any(
            isinstance(base, _BaseGenericAlias) or (isinstance(base, type) and issubclass(base, Generic))
            for base in later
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


class _GenericAlias(_BaseGenericAlias):
    """A generic class or a special form, together with its arguments."""

    __args__: tuple[Any, ...]

    def __init__(self, origin: Any, args: Any, *, name: str | None = None) -> None:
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
        head = f"typing.{self._name}" if self._name else _spell(self.__origin__)
        return head + (_spell(self.__args__) if self.__args__ else "[()]")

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


class _UnpackGenericAlias(_GenericAlias):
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


def _unpacked(packed: object) -> _UnpackGenericAlias:
    return _UnpackGenericAlias(Unpack, (packed,))


class Generic:
    """The base of classes that have type parameters."""

    __slots__ = ()
    __parameters__: tuple[Any, ...]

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


def _make_type_var(name: str, bound: Evaluator, constraints: Evaluator, default: Evaluator) -> TypeVar:
    made = TypeVar(name, infer_variance=True)
    made._bound, made._constraints = _Lazy(None, bound), _Lazy((), constraints)
    made._default = _Lazy(NoDefault, default)
    return made


def _make_type_var_tuple(name: str, _bound: None, _constraints: None, default: Evaluator) -> TypeVarTuple:
    made = TypeVarTuple(name)
    made._default = _Lazy(NoDefault, default)
    return made


def _make_param_spec(name: str, _bound: None, _constraints: None, default: Evaluator) -> ParamSpec:
    made = ParamSpec(name, infer_variance=True)
    made._default = _Lazy(NoDefault, default)
    return made


def _make_type_alias(
    name: str, type_params: tuple[Any, ...] | None, evaluate: Callable[..., Any]
) -> TypeAliasType:
    made = TypeAliasType(name, None, type_params=type_params or ())
    vars(made).update(_value=_Lazy(None, evaluate), __module__=evaluate.__module__)
    return made


def _make_generic_base(type_params: tuple[Any, ...]) -> Any:
    return _GenericAlias(Generic, _spread(type_params))
