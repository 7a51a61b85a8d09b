"""Shallow and deep copies."""

from _weakref import ref
from copyreg import dispatch_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Error", "copy", "deepcopy", "replace"]


class Error(Exception):
    """An object cannot be copied."""


error = Error
_Method: Any = type((lambda: None).__get__(0))
_SAMPLES = None, ..., NotImplemented, 0, 0.0, 0j, True, "", b"", len, lambda: None, (lambda: None).__code__
_ATOMS = frozenset({*map(type, _SAMPLES), type, range, property, ref})
_FROZEN = _ATOMS | {tuple, frozenset, slice, super}
_PLAIN = frozenset({list, dict, set, bytearray})


def _rebuild(original: Any, memo: Any) -> Any:
    """Copies by way of the pickle protocol: deeply, if there is a memo."""
    if reducer := dispatch_table.get(type(original)):
        recipe = reducer(original)
    elif reducer := getattr(original, "__reduce_ex__", None):
        recipe = reducer(4)
    elif reducer := getattr(original, "__reduce__", None):
        recipe = reducer()
    else:
        raise Error(f"un({'shallow' if memo is None else 'deep'})copyable object of type {type(original)}")
    return original if isinstance(recipe, str) else _follow(original, memo, *recipe)


def _follow(
    original: Any, memo: Any, make: Any, args: Any, state: Any = None, items: Any = None, pairs: Any = None
) -> Any:
    is_deep = memo is not None
    made = make(*[deepcopy(arg, memo) for arg in args]) if is_deep else make(*args)
    if is_deep:
        memo[id(original)] = made
    if state is not None:
        _restore(made, deepcopy(state, memo) if is_deep else state)
    if items is not None:
        for item in items:
            made.append(deepcopy(item, memo) if is_deep else item)
    if pairs is not None:
        for key, value in pairs:
            if is_deep:
                key, value = deepcopy(key, memo), deepcopy(value, memo)
            made[key] = value
    return made


def _restore(made: Any, state: Any) -> None:
    if hasattr(made, "__setstate__"):
        made.__setstate__(state)
        return
    if isinstance(state, tuple) and len(state) == 2:
        state, slots = state
        for name, value in (slots or {}).items():
            setattr(made, name, value)
    if state is not None:
        made.__dict__.update(state)


def copy(x: Any) -> Any:
    """A new object with the same parts as `x`."""
    kind: Any = type(x)
    if kind in _FROZEN or issubclass(kind, type):
        return x
    if kind in _PLAIN:
        return x.copy()
    own = getattr(kind, "__copy__", None)
    return _rebuild(x, None) if own is None else own(x)


def deepcopy(x: Any, memo: Any = None) -> Any:
    """A new object with copies of the parts of `x`, and of theirs."""
    kind = type(x)
    if kind in _ATOMS:
        return x
    identity = id(x)
    made: Any
    if memo is None:
        memo = {}
    elif identity in memo:
        return memo[identity]
    if kind is list:
        made = memo[identity] = []
        for item in x:
            made.append(item if type(item) in _ATOMS else deepcopy(item, memo))
    elif kind is dict:
        made = memo[identity] = {}
        for key, value in x.items():
            value = value if type(value) in _ATOMS else deepcopy(value, memo)
            made[key if type(key) is str else deepcopy(key, memo)] = value
    elif kind is tuple:
        items, is_same = [], True
        for item in x:
            items.append(new := deepcopy(item, memo))
            is_same = is_same and new is item
        # A tuple that is inside itself has been copied by now.
        made = memo.get(identity, x if is_same else tuple(items))
    elif kind is _Method:
        made = _Method(x.__func__, deepcopy(x.__self__, memo))
    elif issubclass(kind, type):
        return x
    else:
        own = getattr(x, "__deepcopy__", None)
        made = _rebuild(x, memo) if own is None else own(memo)
    if made is not x:
        memo[identity] = made
        # The original must outlive the memo, or another object could take its id.
        memo.setdefault(id(memo), []).append(x)
    return made


def replace(obj: Any, /, **changes: Any) -> Any:
    """A copy of a record in which the named fields differ."""
    if (own := getattr(obj.__class__, "__replace__", None)) is None:
        raise TypeError(f"replace() does not support {obj.__class__.__name__} objects")
    return own(obj, **changes)
