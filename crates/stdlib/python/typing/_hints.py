"""Evaluating annotations as type hints."""

import sys
from _typing._aliases import Unpack, _GenericAlias
from _typing._parameters import Union, _as_type, _BuiltinAlias
from annotationlib import Format, ForwardRef, get_annotations

from ._forms import NotRequired, ReadOnly, Required, _AnnotatedAlias, _split_callable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"


def _map_arguments(hint: Any, convert: Any) -> Any:
    if not isinstance(hint, (_GenericAlias, _BuiltinAlias, Union)):
        return hint
    args = tuple(map(convert, hint.__args__))
    if all(new is old for new, old in zip(args, hint.__args__, strict=True)):
        return hint
    if isinstance(hint, _GenericAlias):
        return hint.copy_with(args)
    if type(hint).__name__ == "_CallableGenericAlias":
        return hint.__origin__[_split_callable(args)]
    return Union[args] if isinstance(hint, Union) else _BuiltinAlias(hint.__origin__, args)


def _eval_type(
    t: Any,
    globalns: Any,
    localns: Any,
    type_params: Any = None,
    *,
    recursive_guard: Any = frozenset(),
    format: Any = None,
    owner: Any = None,
) -> Any:
    """Evaluates the forward references in a hint, except inside themselves."""
    if isinstance(t, ForwardRef):
        if t.__forward_arg__ in recursive_guard:
            return t
        scope, owner = None if t.__forward_module__ else globalns, owner or getattr(t, "__owner__", None)
        value = t.evaluate(
            globals=scope, locals=localns, type_params=type_params, owner=owner, format=format or Format.VALUE
        )
        t, recursive_guard = _as_type(value), recursive_guard | {t.__forward_arg__}
        return _eval_type(
            t, globalns, localns, type_params, recursive_guard=recursive_guard, format=format, owner=owner
        )

    def evaluate(arg: Any) -> Any:
        arg = ForwardRef(arg) if isinstance(arg, str) and isinstance(t, _BuiltinAlias) else arg
        return _eval_type(
            arg, globalns, localns, type_params, recursive_guard=recursive_guard, format=format, owner=owner
        )

    if isinstance(t, _BuiltinAlias) and t.__unpacked__:
        return Unpack[evaluate(_BuiltinAlias(t.__origin__, t.__args__))]
    return _map_arguments(t, evaluate)


def evaluate_forward_ref(
    forward_ref: Any,
    *,
    owner: Any = None,
    globals: Any = None,
    locals: Any = None,
    type_params: Any = None,
    format: Any = None,
) -> Any:
    """Evaluates a forward reference, and those inside its value."""
    if format == Format.STRING:
        return forward_ref.__forward_arg__
    value = forward_ref.evaluate(
        globals=globals, locals=locals, type_params=type_params, owner=owner, format=format or Format.VALUE
    )
    if isinstance(value, ForwardRef) and value.__forward_arg__ == forward_ref.__forward_arg__:
        return forward_ref
    if forward_ref.__forward_module__ and globals is None:
        globals = vars(sys.modules[forward_ref.__forward_module__])
    inner, guard = ForwardRef(value) if isinstance(value, str) else value, {forward_ref.__forward_arg__}
    owner = owner or forward_ref.__owner__
    return _eval_type(inner, globals, locals, type_params, recursive_guard=guard, format=format, owner=owner)


def _without_extras(hint: Any) -> Any:
    if isinstance(hint, _AnnotatedAlias):
        return _without_extras(hint.__origin__)
    if getattr(hint, "__origin__", None) in (Required, NotRequired, ReadOnly):
        return _without_extras(hint.__args__[0])
    return _map_arguments(hint, _without_extras)


def _scopes(owner: Any, globalns: Any, localns: Any) -> Any:
    parameters = {it.__name__: it for it in getattr(owner, "__type_params__", ())}
    if isinstance(owner, type):
        module = getattr(sys.modules.get(owner.__module__), "__dict__", {})
        if globalns is None and localns is None:
            # The module comes first, so that a field's default does not hide the type of the same name.
            return dict(vars(owner)), module | {
                name: vars(owner).get(name, it) for name, it in parameters.items()
            }
        return module if globalns is None else globalns, parameters | dict(
            vars(owner) if localns is None else localns
        )
    if globalns is None:
        seen = set()
        while hasattr(owner, "__wrapped__") and id(owner) not in seen:
            seen.add(id(owner))
            owner = owner.__wrapped__
        globalns = vars(owner) if isinstance(owner, type(sys)) else getattr(owner, "__globals__", {})
    return globalns, parameters | dict(localns or ())


def get_type_hints(
    obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False, *, format: Any = None
) -> Any:
    """The annotations of a function, a module, or a class and its bases, with their strings evaluated."""
    if getattr(obj, "__no_type_check__", None):
        return {}
    hints: dict[str, Any] = {}
    for owner in reversed(obj.__mro__) if isinstance(obj, type) else (obj,):
        found = get_annotations(owner, format=format or Format.VALUE)
        if found and format != Format.STRING:
            outer, inner = _scopes(owner, globalns, localns)
            found = {
                name: _eval_type(_as_type(it), outer, inner, format=format) for name, it in found.items()
            }
        hints |= found
    return hints if include_extras else {name: _without_extras(hint) for name, hint in hints.items()}
