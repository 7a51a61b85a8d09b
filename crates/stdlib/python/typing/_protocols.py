"""Protocols: classes that describe an interface by its members."""

import sys
from _abc import has_members
from _typing._aliases import Generic
from _typing._parameters import TypeVar
from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"
_DUNDERS = (
    "abstractmethods annotate annotate_func annotations annotations_cache class_getitem classdictcell dict "
    "doc final firstlineno init match_args module new non_callable_proto_members orig_bases orig_class "
    "parameters protocol_attrs qualname slots static_attributes subclasshook type_params weakref"
)
EXCLUDED_ATTRIBUTES = {"_is_protocol", "_is_runtime_protocol", *(f"__{name}__" for name in _DUNDERS.split())}
_STANDARD_PROTOCOLS = {
    "collections.abc": "AsyncIterable AsyncIterator Awaitable Buffer Callable Collection Container Hashable "
    "Iterable Iterator Reversible Sized",
    "contextlib": "AbstractContextManager AbstractAsyncContextManager",
    "io": "Reader Writer",
    "os": "PathLike",
}


def _is_standard(base: type) -> bool:
    return base.__name__ in _STANDARD_PROTOCOLS.get(base.__module__, "").split()


def _annotated_names(kind: Any) -> Any:
    try:
        return getattr(kind, "__annotations__", {})
    except Exception:  # noqa: BLE001
        from annotationlib import Format, get_annotations

        return get_annotations(kind, format=Format.FORWARDREF)


def _require_runtime(kind: Any) -> None:
    if not vars(kind).get("_is_runtime_protocol", getattr(kind, "_is_runtime_protocol", False)):
        raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")


class _ProtocolMeta(ABCMeta):
    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **kwargs: Any) -> Any:
        # This comes first, since a class that has been made is among its bases' subclasses until it is
        # collected.
        for base in bases if globals().get("Protocol") in bases else ():
            if not (base in (object, Generic) or _is_standard(base) or getattr(base, "_is_protocol", False)):
                raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")
        return super().__new__(mcls, name, bases, namespace, **kwargs)

    def __init__(cls: Any, name: str, bases: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(name, bases, *args, **kwargs)
        if not cls._is_protocol:
            return
        owners = [base for base in cls.__mro__[:-1] if base.__name__ not in ("Protocol", "Generic")]
        names = {name for base in owners for name in (*vars(base), *_annotated_names(base))}
        cls.__protocol_attrs__ = {
            name for name in names - EXCLUDED_ATTRIBUTES if not name.startswith("_abc_")
        }

    def __subclasscheck__(cls: Any, other: Any) -> bool:
        if cls is Protocol:
            return type.__subclasscheck__(cls, other)
        if not isinstance(other, type):
            raise TypeError("issubclass() arg 1 must be a class")
        # An abstract class puts the question to all of its subclasses, and must get an answer.
        is_passed_on = sys._getframemodulename(1) in ("abc", "functools", "functools._dispatch")
        if cls._is_protocol and not is_passed_on:
            _require_runtime(cls)
            is_usual = getattr(vars(cls).get("__subclasshook__"), "__func__", None) is _has_members
            if is_usual and (data := cls.__non_callable_proto_members__):
                listed = ", ".join(map(repr, sorted(data)))
                raise TypeError(
                    "Protocols with non-method members don't support issubclass(). "
                    f"Non-method members: {listed}."
                )
        return super().__subclasscheck__(other)

    def __instancecheck__(cls: Any, instance: Any) -> bool:
        if cls is Protocol:
            return type.__instancecheck__(cls, instance)
        if not cls._is_protocol:
            return super().__instancecheck__(instance)
        _require_runtime(cls)
        if ABCMeta.__subclasscheck__(cls, instance.__class__):
            return True
        return has_members(
            instance, cls.__protocol_attrs__, getattr(cls, "__non_callable_proto_members__", ())
        )


def _has_members(cls: Any, other: Any) -> Any:
    def has(name: str) -> bool:
        for base in other.__mro__:
            if name in vars(base):
                return vars(base)[name] is not None
            if getattr(other, "_is_protocol", False) and name in _annotated_names(base):
                return True
        return False

    return (cls._is_protocol and all(map(has, cls.__protocol_attrs__))) or NotImplemented


def _refuse_instances(self: Any, *args: Any, **kwargs: Any) -> None:
    """The `__init__` of protocols, which passes on to the real one of a class that implements them."""
    if type(self)._is_protocol:
        raise TypeError("Protocols cannot be instantiated")
    if type(self).__init__ is _refuse_instances:
        options = (vars(base).get("__init__", _refuse_instances) for base in type(self).__mro__)
        type(self).__init__ = real = next(it for it in options if it is not _refuse_instances)
        real(self, *args, **kwargs)


class Protocol(Generic, metaclass=_ProtocolMeta):
    """The base of protocols."""

    __slots__ = ()
    _is_protocol, _is_runtime_protocol = True, False

    def __init_subclass__(cls: Any, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        cls._is_protocol = vars(cls).get("_is_protocol") or Protocol in cls.__bases__
        if "__subclasshook__" not in vars(cls):
            cls.__subclasshook__ = classmethod(_has_members)
        if cls._is_protocol and cls.__init__ is object.__init__:
            cls.__init__ = _refuse_instances


def is_protocol(tp: Any, /) -> bool:
    """Whether a class is a protocol, as opposed to merely implementing one."""
    return isinstance(tp, type) and getattr(tp, "_is_protocol", False) and tp is not Protocol


def get_protocol_members(tp: Any, /) -> frozenset[str]:
    """The names that a protocol requires."""
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    return frozenset(tp.__protocol_attrs__)


def runtime_checkable(cls: Any) -> Any:
    """Lets `isinstance` and `issubclass` look for a protocol's members."""
    if not getattr(cls, "_is_protocol", False):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    cls.__non_callable_proto_members__ = set()
    for name in cls.__protocol_attrs__:
        try:
            if not callable(getattr(cls, name, None)):
                cls.__non_callable_proto_members__.add(name)
        except Exception as cause:
            raise TypeError(
                f"Failed to determine whether protocol member {name!r} is a method member"
            ) from cause
    return cls


def _supports(word: str, is_generic: bool = False) -> Any:
    name, root = f"__{word.lower()}__", globals()["Protocol"]
    body = {name: abstractmethod(lambda self, *args: None), "__slots__": (), "__module__": "typing"}
    if is_generic:
        body["__orig_bases__"] = (root[TypeVar("T", covariant=True)],)
    return runtime_checkable(_ProtocolMeta(f"Supports{word}", (Protocol,), body))


SupportsInt, SupportsFloat, SupportsComplex = map(_supports, ("Int", "Float", "Complex"))
SupportsBytes, SupportsIndex = _supports("Bytes"), _supports("Index")
SupportsAbs, SupportsRound = _supports("Abs", True), _supports("Round", True)
