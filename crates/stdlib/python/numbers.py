"""The tower of abstract numeric types."""

from abc import ABCMeta, abstractmethod

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Complex", "Integral", "Number", "Rational", "Real"]


def _required(name: str) -> Any:
    def method(self: Any, *args: Any) -> Any:
        raise NotImplementedError

    method.__name__ = name
    return abstractmethod(method)


def _requires(operators: str, methods: str = "", properties: str = "") -> Any:
    """Adds abstract members to a class. Each operator comes with its reflected form."""

    def decorate(kind: Any) -> Any:
        names = [f"__{side}{name}__" for name in operators.split() for side in ("", "r")] + methods.split()
        for name in names + properties.split():
            setattr(kind, name, _required(name) if name in names else property(_required(name)))
        kind.__abstractmethods__ |= {*names, *properties.split()}
        return kind

    return decorate


class Number(metaclass=ABCMeta):  # noqa: B024
    """Any number."""

    __slots__ = ()
    __hash__: Any = None


@_requires("add mul truediv pow", "__complex__ __neg__ __pos__ __abs__ __eq__ conjugate", "real imag")
class Complex(Number):
    """A number with the arithmetic of `complex`."""

    __slots__ = ()

    def __bool__(self: Any) -> Any:
        return self != 0

    def __sub__(self: Any, other: Any) -> Any:
        return self + -other

    def __rsub__(self: Any, other: Any) -> Any:
        return -self + other


@_requires("floordiv mod", "__float__ __trunc__ __floor__ __ceil__ __round__ __lt__ __le__")
class Real(Complex):
    """A number that can also be ordered and rounded."""

    __slots__ = ()
    real = property(lambda self: +self)
    imag = property(lambda self: 0)

    def conjugate(self: Any) -> Any:
        return +self

    def __complex__(self: Any) -> complex:
        return complex(float(self))

    def __divmod__(self: Any, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        return other // self, other % self


@_requires("", properties="numerator denominator")
class Rational(Real):
    """A ratio of two integers, in lowest terms."""

    __slots__ = ()

    def __float__(self: Any) -> float:
        return int(self.numerator) / int(self.denominator)


@_requires("lshift rshift and xor or", "__int__ __invert__ __pow__")
class Integral(Rational):
    """A whole number."""

    __slots__ = ()
    numerator = property(lambda self: +self)
    denominator = property(lambda self: 1)

    def __index__(self: Any) -> int:
        return int(self)

    def __float__(self: Any) -> float:
        return float(int(self))


Complex.register(complex)
Real.register(float)
Integral.register(int)
