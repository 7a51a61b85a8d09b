"""The special forms, and what they make."""

import sys
from _typing._aliases import (
    Generic,
    _BaseGenericAlias,
    _cached,
    _GenericAlias,
    _is_protocol_root,
    _SpecialForm,
    _type_repr,
)
from _typing._parameters import (
    ParamSpec,
    ParamSpecArgs,
    ParamSpecKwargs,
    Union,
    _as_tuple,
    _as_type,
    _BuiltinAlias,
    _is_parameter_list,
    _is_spread,
    _Unitable,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing

__name__ = "typing"


def _type_check(
    arg: typing.Any,
    msg: str,
    is_argument: bool = True,
    module: typing.Any = None,
    *,
    allow_special_forms: bool = False,
    owner: typing.Any = None,
) -> typing.Any:
    """`arg` as a type, if it may be used as one."""
    if isinstance(arg, str):
        from annotationlib import ForwardRef

        arg = ForwardRef(arg, module=module, owner=owner)
    arg = _as_type(arg)
    qualifiers = () if allow_special_forms else (ClassVar, Final) if is_argument else (ClassVar,)
    if isinstance(arg, _GenericAlias) and arg.__origin__ in (Generic, *qualifiers):
        raise TypeError(f"{arg} is not valid as type argument")
    is_form = isinstance(arg, _SpecialForm) and arg not in (LiteralString, NoReturn, Never, Self, TypeAlias)
    if (
        (is_form and not (allow_special_forms and arg in (ClassVar, Final)))
        or arg is Generic
        or _is_protocol_root(arg)
    ):
        raise TypeError(f"Plain {arg} is not valid as type argument")
    if type(arg) is tuple:
        raise TypeError(f"{msg} Got {arg!r:.100}.")
    return arg


def _refuse_argument(self: typing.Any, key: typing.Any) -> typing.Any:
    """A special form that takes no argument."""
    raise TypeError(f"{self} is not subscriptable")


def _wrap_argument(self: typing.Any, key: typing.Any) -> typing.Any:
    """A special form that takes one type."""
    amount = "a single" if self in (Required, NotRequired, ReadOnly) else "single"
    checked = _type_check(
        key, f"{self} accepts only {amount} type.", allow_special_forms=self in (ClassVar, Final)
    )
    return _GenericAlias(self, (checked,))


NoReturn, Never, Self, LiteralString, TypeAlias = (
    _SpecialForm(_refuse_argument, name)
    for name in ("NoReturn", "Never", "Self", "LiteralString", "TypeAlias")
)
ClassVar, Final, Required, NotRequired, ReadOnly, TypeGuard, TypeIs = (
    _SpecialForm(_wrap_argument, name)
    for name in ("ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "TypeGuard", "TypeIs")
)


@_SpecialForm
def Optional(self: typing.Any, key: typing.Any) -> typing.Any:
    """`Optional[X]` is `X | None`."""
    return Union[_type_check(key, f"{self} requires a single type."), None]


class _LiteralGenericAlias(_GenericAlias, _root=True):
    def _key(self) -> typing.Any:
        return frozenset((value, type(value)) for value in self.__args__)


@_SpecialForm
def Literal(self: typing.Any, key: typing.Any) -> typing.Any:
    """The type whose only values are those given."""
    values = [
        it
        for arg in _as_tuple(key)
        for it in (arg.__args__ if isinstance(arg, _LiteralGenericAlias) else (arg,))
    ]
    try:
        values = list({(type(value), value): value for value in values}.values())
    except TypeError:
        pass
    return _LiteralGenericAlias(self, tuple(values))


class _ConcatenateGenericAlias(_GenericAlias, _root=True):
    def copy_with(self, args: typing.Any) -> typing.Any:
        *first, last = args
        if isinstance(last, (list, tuple)):
            return (*first, *last)
        return super().copy_with(
            (*first, *last.__args__) if isinstance(last, _ConcatenateGenericAlias) else args
        )


@_SpecialForm
def Concatenate(self: typing.Any, key: typing.Any) -> typing.Any:
    """Some leading parameters, and then those of a `ParamSpec`."""
    if key == ():
        raise TypeError("Cannot take a Concatenate of no types.")
    *first, last = _as_tuple(key)
    if last is not ... and not isinstance(last, ParamSpec):
        raise TypeError("The last parameter to Concatenate should be a ParamSpec variable or ellipsis.")
    checked = [_type_check(it, "Concatenate[arg, ...]: each arg must be a type.") for it in first]
    return _ConcatenateGenericAlias(self, (*checked, last))


class _AnnotatedAlias(_GenericAlias, _root=True):
    def __init__(self, origin: typing.Any, metadata: typing.Any) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), name="Annotated")
        self.__metadata__ = metadata

    def copy_with(self, args: typing.Any) -> typing.Any:
        return _AnnotatedAlias(args[0], self.__metadata__)

    def _key(self) -> typing.Any:
        return Annotated, self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        return f"typing.Annotated[{_type_repr(self.__origin__)}, {', '.join(map(repr, self.__metadata__))}]"

    def __mro_entries__(self, bases: typing.Any) -> typing.Any:
        return (self.__origin__,)


@_SpecialForm
def Annotated(self: typing.Any, key: typing.Any) -> typing.Any:
    """A type, with values that other tools may read."""
    if len(_as_tuple(key)) < 2:
        raise TypeError(
            "Annotated[...] should be used with at least two arguments (a type and an annotation)."
        )
    if _is_spread(key[0]):
        raise TypeError("Annotated[...] should not be used with an unpacked TypeVarTuple")
    return _AnnotatedAlias(
        _type_check(key[0], "Annotated[t, ...]: t must be a type.", allow_special_forms=True), key[1:]
    )


def _split_callable(args: typing.Any) -> typing.Any:
    """The parameters and the result, from the flat arguments of a `Callable`."""
    *parameters, result = args
    return parameters[0] if len(parameters) == 1 and _is_parameter_list(parameters[0]) else parameters, result


class _CallableGenericAlias(_GenericAlias, _root=True):
    def copy_with(self, args: typing.Any) -> typing.Any:
        return super().copy_with((*args[0], *args[1:]) if isinstance(args[0], tuple) else args)

    def __repr__(self) -> str:
        return f"typing.Callable{_type_repr(_split_callable(self.__args__))}"


class _SpecialGenericAlias(_BaseGenericAlias, _root=True):
    """A name such as `List`, as yet without arguments."""

    def __init__(self, origin: typing.Any, nparams: int, *, name: str, defaults: typing.Any = ()) -> None:
        self.__dict__.update(__origin__=origin, _nparams=nparams, _name=name, _defaults=defaults)

    __iter__ = None

    @_cached
    def __getitem__(self, key: typing.Any) -> typing.Any:
        args, wanted = _as_tuple(key), self._nparams
        if self._name == "Callable":
            return self._callable(args)
        if self._name == "Tuple":
            is_open = len(args) >= 2 and args[-1] is ...
            message = (
                "Tuple[t, ...]: t must be a type."
                if is_open
                else "Tuple[t0, t1, ...]: each t must be a type."
            )
            return self.copy_with(tuple(_type_check(arg, message) for arg in args))
        args = tuple(_type_check(arg, "Parameters to generic types must be types.") for arg in args)
        least = wanted - len(self._defaults)
        if not wanted:
            raise TypeError(f"{self} is not a generic class")
        if not least <= len(args) <= wanted:
            expected = f"at least {least}" if len(args) < least < wanted else wanted
            amount = "many" if len(args) > wanted else "few"
            raise TypeError(f"Too {amount} arguments for {self}; actual {len(args)}, expected {expected}")
        return self.copy_with(args + self._defaults[len(args) - least :])

    def _callable(self, args: typing.Any) -> typing.Any:
        if len(args) != 2:
            raise TypeError("Callable must be used as Callable[[arg, ...], result].")
        result = _type_check(args[1], "Callable[args, result]: result must be a type.")
        return self.copy_with(
            (*map(_as_type, args[0] if isinstance(args[0], (list, tuple)) else args[:1]), result)
        )

    def copy_with(self, args: typing.Any) -> typing.Any:
        return (_CallableGenericAlias if self._name == "Callable" else _GenericAlias)(
            self.__origin__, args, name=self._name
        )

    def __subclasscheck__(self, subject: typing.Any) -> bool:
        if isinstance(subject, _GenericAlias):
            return super().__subclasscheck__(subject)
        return issubclass(
            subject.__origin__ if isinstance(subject, _SpecialGenericAlias) else subject, self.__origin__
        )

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> typing.Any:
        return self._name


class NewType(_Unitable):
    """A type that checkers treat as distinct, and whose call returns its argument."""

    def __init__(self, name: str, tp: typing.Any) -> None:
        self.__qualname__, self.__name__, self.__supertype__ = name, name.rpartition(".")[2], tp
        self.__module__ = sys._getframemodulename(1) or "__main__"

    def __call__(self, x: typing.Any, /) -> typing.Any:
        return x

    def __mro_entries__(self, bases: typing.Any) -> typing.Any:
        advice = f"Perhaps you were looking for: `{{0}} = NewType({{0!r}}, {self.__name__})`"

        def refuse(kind: typing.Any) -> typing.Any:
            raise TypeError(f"Cannot subclass an instance of NewType. {advice.format(kind.__name__)}")

        return (type("Refusal", (), {"__init_subclass__": refuse}),)

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"

    def __reduce__(self) -> typing.Any:
        return self.__qualname__


def get_origin(tp: typing.Any) -> typing.Any:
    """What was subscripted to make a hint, or None."""
    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if isinstance(tp, (_BaseGenericAlias, _BuiltinAlias, ParamSpecArgs, ParamSpecKwargs, Union)):
        return tp.__origin__
    return tp if tp is Generic else None


def get_args(tp: typing.Any) -> typing.Any:
    """What a hint was subscripted with."""
    if isinstance(tp, _AnnotatedAlias):
        return tp.__origin__, *tp.__metadata__
    if not isinstance(tp, (_GenericAlias, _BuiltinAlias, Union)):
        return ()
    is_callable = tp.__origin__ is getattr(sys.modules.get("collections.abc"), "Callable", None)
    return _split_callable(tp.__args__) if is_callable else tp.__args__
