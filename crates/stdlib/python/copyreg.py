"""Tells `pickle` and `copy` how to take apart and rebuild objects."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["add_extension", "clear_extension_cache", "constructor", "pickle", "remove_extension"]

dispatch_table: dict[type, Callable[[Any], Any]] = {
    complex: lambda number: (complex, (number.real, number.imag)),
    type(int | str): lambda union: (__import__("operator").getitem, (type(union), union.__args__)),
    super: lambda proxy: (super, (proxy.__thisclass__, proxy.__self__)),
}
_extension_registry: dict[tuple[str, str], int] = {}
_inverted_registry: dict[int, tuple[str, str]] = {}
_extension_cache: dict[int, object] = {}


def pickle(ob_type: type, pickle_function: Callable[[Any], Any], constructor_ob: object = None) -> None:
    """Makes a function stand in for the `__reduce__` method of a type."""
    if not callable(pickle_function):
        raise TypeError("reduction functions must be callable")
    dispatch_table[ob_type] = pickle_function
    if constructor_ob is not None:
        constructor(constructor_ob)


def constructor(object: object) -> None:
    """Checks that an object can serve as a constructor."""
    if not callable(object):
        raise TypeError("constructors must be callable")


def _subscript(generic: Any, key: object) -> Any:
    """The first release's pickles name this for a union."""
    return generic[key]


def _reduce_method(method: Any) -> Any:
    """Some library classes, such as `date`, hold native methods that their built-in base does not."""
    name, classes = method.__name__, [method.__objclass__]
    for cls in classes:
        if vars(cls).get(name) is method:
            return getattr, (cls, name)
        classes += type.__subclasses__(cls)
    return method.__reduce__()


dispatch_table[type(str.join)] = dispatch_table[type(int.__add__)] = _reduce_method


def _reconstructor(cls: type, base: Any, state: object) -> Any:
    if base is object:
        try:
            return object.__new__(cls)
        except TypeError:
            # The class was written in Python when the first release pickled it, and is native now.
            return cls.__new__(cls)  # type: ignore[call-overload]
    made = base.__new__(cls, state)
    if base.__init__ is not object.__init__:
        base.__init__(made, state)
    return made


def __newobj__(cls: Any, *args: object) -> Any:
    return cls.__new__(cls, *args)


def __newobj_ex__(cls: Any, args: tuple[object, ...], kwargs: dict[str, object]) -> Any:
    return cls.__new__(cls, *args, **kwargs)


def _slotnames(cls: type) -> list[str]:
    """The names under which the `__slots__` of a class and its bases are stored."""
    names = []
    for ancestor in cls.__mro__:
        slots, owner = vars(ancestor).get("__slots__", ()), ancestor.__name__.lstrip("_")
        for name in [slots] if isinstance(slots, str) else slots:
            if owner and name.startswith("__") and not name.endswith("__"):
                names.append(f"_{owner}{name}")
            elif name not in ("__dict__", "__weakref__"):
                names.append(name)
    return names


def add_extension(module: str, name: str, code: int) -> None:
    """Lets pickles name a global by a short code."""
    key, code = (module, name), int(code)
    if not 0 < code < 2**31:
        raise ValueError("code out of range")
    if (taken := _extension_registry.get(key, code)) != code:
        raise ValueError(f"key {key} is already registered with code {taken}")
    if (holder := _inverted_registry.get(code, key)) != key:
        raise ValueError(f"code {code} is already in use for key {holder}")
    _extension_registry[key], _inverted_registry[code] = code, key


def remove_extension(module: str, name: str, code: int) -> None:
    """Undoes `add_extension`."""
    key = module, name
    if _inverted_registry.get(code) != key:
        raise ValueError(f"key {key} is not registered with code {code}")
    del _extension_registry[key], _inverted_registry[code]
    _extension_cache.pop(code, None)


def clear_extension_cache() -> None:
    """Forgets the objects that codes have been resolved to."""
    _extension_cache.clear()
