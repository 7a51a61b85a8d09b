"""Type parameters, and what a `type` statement makes."""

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

    def __getattribute__(self, name: str) -> Any:
        # The class says it is built in, but `pickle` must find the instance in `typing`.
        return "typing" if name == "__module__" else object.__getattribute__(self, name)


NoDefault: Any = object.__new__(NoDefaultType)
sys._seal(NoDefaultType)  # type: ignore[attr-defined]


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
        if name in ("__name__", "__covariant__", "__contravariant__", "__infer_variance__") and name in vars(
            self
        ):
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
        if type(bound) is tuple:
            raise TypeError(f"Bound must be a type. Got {bound!r}.")
        if type(bound).__name__ == "_SpecialForm":
            sys.modules["typing"]._type_check(bound, "Bound must be a type.")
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
        args = _stretch(args, start, others - start)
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


def _stretch(args: tuple[Any, ...], before: int, after: int) -> tuple[Any, ...]:
    """Lets a `*tuple[X, ...]` supply an `X` for each parameter that the other arguments do not reach."""
    inner = [getattr(arg, "__typing_unpacked_tuple_args__", None) for arg in args]
    match [(at, types[0]) for at, types in enumerate(inner) if types and types[-1] is ...]:
        case []:
            return args
        case [(at, item)]:
            left, right = (item,) * (before - at), (item,) * (after - (len(args) - 1 - at))
            return (*args[:at], *left, args[at], *right, *args[at + 1 :])
    raise TypeError("More than one unpacked arbitrary-length tuple argument")


def _unpacked(packed: object) -> Any:
    from ._aliases import Unpack, _UnpackGenericAlias

    return _UnpackGenericAlias(Unpack, (packed,))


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


sys._seal(TypeVar, ParamSpec, TypeVarTuple, TypeAliasType)  # type: ignore[attr-defined]
