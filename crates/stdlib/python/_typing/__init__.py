"""What the syntax for type parameters and `type` statements calls. `typing` builds on this package."""

from ._aliases import Generic, _GenericAlias
from ._parameters import NoDefault, ParamSpec, TypeAliasType, TypeVar, TypeVarTuple, _Lazy, _spread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._parameters import Evaluator

# What is made here takes its `__module__` from this.
__name__ = "typing"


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
