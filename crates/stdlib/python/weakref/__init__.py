"""References that do not keep their objects alive."""

import sys
from _weakref import CallableProxyType, ProxyType, ReferenceType, getweakrefcount, getweakrefs, proxy, ref

from ._containers import KeyedRef as KeyedRef
from ._containers import WeakKeyDictionary, WeakSet, WeakValueDictionary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "CallableProxyType",
    "ProxyType",
    "ProxyTypes",
    "ReferenceType",
    "WeakKeyDictionary",
    "WeakMethod",
    "WeakSet",
    "WeakValueDictionary",
    "finalize",
    "getweakrefcount",
    "getweakrefs",
    "proxy",
    "ref",
]  # fmt: skip

ProxyTypes = ProxyType, CallableProxyType
_ref: Any = ref


class _Expiry:
    """Reports a method's end once. It is an object, since the library's functions may be skipped at exit."""

    __slots__ = ("callback", "handle")
    callback: Any
    handle: Any

    def __call__(self, _: Any) -> None:
        if (method := self.handle()) is not None and not method._is_dead:
            method._is_dead = True
            if self.callback is not None:
                self.callback(method)


class WeakMethod(_ref):  # type: ignore[misc]
    """A weak reference to a bound method, which lasts while its object and its function do."""

    __slots__ = ("__weakref__", "_bind", "_function", "_is_dead")

    def __new__(cls, meth: Any, callback: Any = None) -> Any:
        if not (hasattr(meth, "__self__") and hasattr(meth, "__func__")):
            raise TypeError(f"argument should be a bound method, not {type(meth)}")

        expire = _Expiry()
        made = _ref.__new__(cls, meth.__self__, expire)
        made._function, made._bind, made._is_dead = ref(meth.__func__, expire), type(meth), False
        expire.callback, expire.handle = callback, ref(made)
        return made

    def __call__(self) -> Any:
        owner, function = super().__call__(), self._function()
        return None if owner is None or function is None else self._bind(function, owner)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, WeakMethod):
            return NotImplemented
        if self._is_dead or other._is_dead:
            return self is other
        return self._function == other._function and _ref.__eq__(self, other)

    __ne__ = object.__ne__
    __hash__ = _ref.__hash__


# The living finalizers, oldest first: the reference, the function, its arguments, and `atexit`.
_pending: dict[Any, list[Any]] = {}
_is_hooked = _has_exited = False


def _finalize_at_exit() -> None:
    global _has_exited
    while due := [it for it in _pending if it.atexit]:
        for finalizer in reversed(due):
            try:
                finalizer()
            except Exception as error:  # noqa: BLE001
                sys.excepthook(type(error), error, error.__traceback__)
    _has_exited = True


class finalize:
    """Calls a function once: when an object dies, when asked, or at exit."""

    __slots__ = ()

    def __init__(self, obj: Any, func: Any, /, *args: Any, **kwargs: Any) -> None:
        global _is_hooked
        if not _is_hooked:
            import atexit

            atexit.register(_finalize_at_exit)
            _is_hooked = True
        _pending[self] = [ref(obj, self), func, args, kwargs, True]

    def __call__(self, _: Any = None) -> Any:
        entry = _pending.pop(self, None)
        return entry[1](*entry[2], **entry[3]) if entry and not _has_exited else None

    def peek(self) -> Any:
        """The object, the function and its arguments, or None if it is too late."""
        entry = _pending.get(self)
        return (target, *entry[1:4]) if entry and (target := entry[0]()) is not None else None

    def detach(self) -> Any:
        """Cancels the call, and returns what `peek` would have."""
        if found := self.peek():
            del _pending[self]
        return found

    @property
    def alive(self) -> bool:
        """Whether the call is still to come."""
        return self in _pending

    @property
    def atexit(self) -> bool:
        """Whether the call is made at exit if the object is still alive."""
        return self in _pending and _pending[self][4]

    @atexit.setter
    def atexit(self, value: Any) -> None:
        if self in _pending:
            _pending[self][4] = bool(value)

    def __repr__(self) -> str:
        found = self.peek()
        state = f"for {type(found[0]).__name__!r} at {id(found[0]):#x}" if found else "dead"
        return f"<{type(self).__name__} object at {id(self):#x}; {state}>"
