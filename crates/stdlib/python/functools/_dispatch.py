"""Choosing a function by the class of an argument."""

from _abc import get_cache_token
from _weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_Union: Any = type(int | str)
_Proxy: Any = type(vars(type))


def _classes(hint: Any) -> Any:
    """The classes that a hint names, or nothing if it names anything else."""
    members = hint.__args__ if isinstance(hint, _Union) else (hint,)
    return members if all(isinstance(member, type) for member in members) else ()


def _nearest(kind: Any, registry: Any) -> Any:
    """The registered class that is closest to `kind`, counting abstract classes that merely admit it."""
    order = kind.__mro__
    if kind in registry:
        return kind

    def distance(candidate: Any) -> float:
        if candidate in order:
            return float(order.index(candidate))
        # It ranks behind the furthest ancestor that it admits, and behind that one's declared abstract bases.
        admitted = [base for base in order[:-1] if base is kind or issubclass(base, candidate)][-1]
        declared = [base for base in admitted.__bases__ if hasattr(base, "__abstractmethods__")]
        return (
            float(max(map(order.index, [admitted, *(it for base in declared for it in base.__mro__[:-1])])))
            + 0.5
        )

    matches = [it for it in registry if it is not object and issubclass(kind, it)]
    specific = [
        it
        for it in matches
        if not any(
            other is not it and issubclass(other, it) and (it not in order or it in other.__mro__)
            for other in matches
        )
    ]
    best, *others = sorted(specific, key=distance) or [object]
    if others and distance(best) == distance(others[0]):
        raise RuntimeError(f"Ambiguous dispatch: {best} or {others[0]}")
    return best


def _annotated_class(function: Any) -> Any:
    if not getattr(function, "__annotate__", None) and not getattr(function, "__annotations__", None):
        raise TypeError(
            f"Invalid first argument to `register()`: {function!r}. "
            "Use either `@register(some_class)` or plain `@register` on an annotated function."
        )
    from annotationlib import Format, ForwardRef
    from typing import get_type_hints

    name, hint = next(iter(get_type_hints(function, format=Format.FORWARDREF).items()))
    if not _classes(hint):
        fault = "is an unresolved forward reference" if isinstance(hint, ForwardRef) else "is not a class"
        fault = "not all arguments are classes" if isinstance(hint, _Union) else fault
        raise TypeError(f"Invalid annotation for {name!r}. {hint!r} {fault}.")
    return hint


def make_generic(default: Any) -> Any:
    registry = {object: default}
    # By the id of each class that has been seen: its version, and a weak reference that removes the entry.
    chosen: dict[int, Any] = {}
    token = get_cache_token()

    def dispatch(cls: Any) -> Any:
        """The version that an instance of `cls` would reach."""
        nonlocal token
        if token != get_cache_token():
            token = get_cache_token()
            chosen.clear()
        if (found := chosen.get(id(cls))) is None:
            found = choose(cls, id(cls))
        return found[0]

    def choose(cls: Any, key: int) -> Any:
        found = chosen[key] = registry[_nearest(cls, registry)], ref(cls, lambda _: chosen.pop(key, None))
        return found

    def register(cls: Any, func: Any = None) -> Any:
        """Adds the version for a class, which is given or else read from the first annotation."""
        if not _classes(cls):
            if func is not None:
                raise TypeError(
                    f"Invalid first argument to `register()`. {cls!r} is not a class or union type."
                )
            cls, func = _annotated_class(cls), cls
        if func is None:
            return lambda function: register(cls, function)
        registry.update(dict.fromkeys(_classes(cls), func))
        chosen.clear()
        return func

    def generic(*args: Any, **kwargs: Any) -> Any:
        if not args:
            name = getattr(default, "__name__", "singledispatch function")
            raise TypeError(f"{name} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **kwargs)

    vars(generic).update(
        register=register, dispatch=dispatch, registry=_Proxy(registry), _clear_cache=chosen.clear
    )
    return generic
