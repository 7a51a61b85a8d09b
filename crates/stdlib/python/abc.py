"""Abstract base classes: classes that declare methods for their subclasses to supply."""

import _abc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

get_cache_token = _abc.get_cache_token


def abstractmethod(funcobj: Any) -> Any:
    """Marks a method that a class must override before it can have instances."""
    funcobj.__isabstractmethod__ = True
    return funcobj


class abstractclassmethod(classmethod):  # type: ignore[type-arg]
    """The old spelling of `classmethod` over `abstractmethod`."""

    __isabstractmethod__ = True

    def __init__(self, callable: Callable[..., Any]) -> None:
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):  # type: ignore[type-arg]
    """The old spelling of `staticmethod` over `abstractmethod`."""

    __isabstractmethod__ = True

    def __init__(self, callable: Callable[..., Any]) -> None:
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    """The old spelling of `property` over `abstractmethod`."""

    __isabstractmethod__ = True


class ABCMeta(type):
    """The metaclass that enforces abstract methods and admits virtual subclasses."""

    def __new__(
        mcls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], /, **kwargs: Any
    ) -> ABCMeta:
        cls = super().__new__(mcls, name, bases, namespace, **kwargs)
        _abc.prepare(cls)
        return cls

    register = _abc.register
    __instancecheck__ = _abc.__instancecheck__
    __subclasscheck__ = _abc.__subclasscheck__
    _abc_registry_clear = _abc._abc_registry_clear
    _abc_caches_clear = _abc._abc_caches_clear


def update_abstractmethods(cls: type) -> type:
    """Works out again which methods are abstract, after a class has been changed."""
    if hasattr(cls, "__abstractmethods__"):
        _abc.find_abstract_methods(cls)
    return cls


class ABC(metaclass=ABCMeta):  # noqa: B024
    """A base that makes its subclasses abstract base classes."""

    __slots__ = ()


def _is_subclass(kind: type, other: type) -> bool:
    """The native methods of `ABCMeta` ask through this, so that a protocol can see who is asking."""
    return issubclass(kind, other)
