"""Exact rational numbers."""

import operator
import sys
from math import gcd, isfinite
from numbers import Complex, Rational, Real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Fraction"]

_MODULUS = sys.hash_info.modulus
_Rational: Any = Rational
_allocate: Any = object.__new__


def _make(numerator: int, denominator: int, kind: Any = None) -> Any:
    """A fraction from terms that are already lowest."""
    made = _allocate(kind or Fraction)
    made._numerator, made._denominator = numerator, denominator
    return made


def _reduced(numerator: int, denominator: int, kind: Any = None) -> Any:
    if not denominator:
        raise ZeroDivisionError(f"Fraction({numerator}, 0)")
    common = gcd(numerator, denominator) if denominator > 0 else -gcd(numerator, denominator)
    made = _allocate(kind or Fraction)
    made._numerator, made._denominator = numerator // common, denominator // common
    return made


def _arithmetic(exact: Any, inexact: Any) -> Any:
    """An operator and its reflection. `exact` takes the four terms of two rationals."""

    def forward(a: Any, b: Any) -> Any:
        if type(b) is Fraction:
            return exact(a._numerator, a._denominator, b._numerator, b._denominator)
        if isinstance(b, (int, Fraction)):
            return exact(a._numerator, a._denominator, b.numerator, b.denominator)
        if isinstance(b, float) or (isinstance(b, complex) and takes_complex):
            return inexact(float(a), b)
        return NotImplemented

    def reflected(b: Any, a: Any) -> Any:
        if type(a) is int or isinstance(a, Rational):
            return exact(int(a.numerator), int(a.denominator), b._numerator, b._denominator)
        if isinstance(a, Real):
            return inexact(float(a), float(b))
        return inexact(complex(a), float(b)) if takes_complex and isinstance(a, Complex) else NotImplemented

    takes_complex = inexact not in (operator.floordiv, operator.mod, divmod)
    forward.__name__, reflected.__name__ = f"__{inexact.__name__}__", f"__r{inexact.__name__}__"
    return forward, reflected


# Each gcd below has one operand from each side, so that of a long total and a short term is quick.
def _add(a: int, b: int, c: int, d: int) -> Any:
    shared = gcd(b, d)
    b //= shared
    top = a * (d // shared) + c * b
    common = gcd(top, shared)
    return _make(top // common, b * (d // common))


def _multiply(a: int, b: int, c: int, d: int) -> Any:
    first, second = gcd(a, d), gcd(c, b)
    return _make((a // first) * (c // second), (b // second) * (d // first))


def _divide(a: int, b: int, c: int, d: int) -> Any:
    if not c:
        return _reduced((a > 0) - (a < 0), 0)
    return _multiply(a, b, d, c) if c > 0 else _multiply(a, b, -d, -c)


def _divide_whole(a: int, b: int, c: int, d: int) -> Any:
    quotient, rest = divmod(a * d, b * c)
    return quotient, _reduced(rest, b * d)


def _comparison(holds: Any) -> Any:
    def compare(a: Any, b: Any) -> Any:
        if type(b) is Fraction:
            if holds is operator.eq:
                return a._numerator == b._numerator and a._denominator == b._denominator
            return holds(a._numerator * b._denominator, b._numerator * a._denominator)
        if type(b) is int:
            return holds(a._numerator, b * a._denominator)
        if isinstance(b, Rational):
            if holds is operator.eq:
                return a._numerator == b.numerator and a._denominator == b.denominator
            return holds(a._numerator * int(b.denominator), int(b.numerator) * a._denominator)
        if holds is operator.eq and isinstance(b, Complex) and b.imag == 0:
            b = b.real
        if isinstance(b, float):
            return holds(a, a.from_float(b)) if isfinite(b) else holds(0.0, b)
        return NotImplemented

    return compare


def _terms(number: Any) -> Any:
    """The lowest terms of a number, or None if it has none to give."""
    if isinstance(number, Rational):
        return number.numerator, number.denominator
    return (
        number.as_integer_ratio()
        if hasattr(number, "as_integer_ratio") and not isinstance(number, type)
        else None
    )


class Fraction(_Rational):  # type: ignore[misc]
    """A ratio of two integers, made from them, from another number or from text."""

    __slots__ = ("_denominator", "_numerator")

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Any:
        if type(numerator) is int and (denominator is None or type(denominator) is int):
            return _reduced(numerator, 1 if denominator is None else denominator, cls)
        if denominator is not None:
            if not (isinstance(numerator, Rational) and isinstance(denominator, Rational)):
                raise TypeError("both arguments should be Rational instances")
            (a, b), (c, d) = _terms(numerator), _terms(denominator)
            return _reduced(a * d, b * c, cls)
        if terms := _terms(numerator):
            return _make(terms[0], terms[1], cls)
        if not isinstance(numerator, str):
            raise TypeError(
                "argument should be a string or a Rational instance or have the as_integer_ratio() method"
            )
        from ._text import parse

        return _reduced(*parse(numerator), cls)

    @classmethod
    def from_number(cls, number: Any) -> Any:
        """The exact value of any number, but not of text."""
        if not (terms := _terms(number)):
            raise TypeError("argument should be a Rational instance or have the as_integer_ratio() method")
        return _make(terms[0], terms[1], cls)

    @classmethod
    def from_float(cls, f: Any) -> Any:
        """The exact value of a float."""
        return cls._from_only(f, float, "from_float() only takes floats")

    @classmethod
    def from_decimal(cls, dec: Any) -> Any:
        """The exact value of a `Decimal`."""
        kind = getattr(sys.modules.get("decimal"), "Decimal", int)
        return cls._from_only(dec, kind, "from_decimal() only takes Decimals")

    @classmethod
    def _from_only(cls, number: Any, kind: Any, complaint: str) -> Any:
        from numbers import Integral

        if not isinstance(number, (kind, Integral)):
            raise TypeError(f"{cls.__name__}.{complaint}, not {number!r} ({type(number).__name__})")
        return cls.from_number(number)

    numerator = property(operator.attrgetter("_numerator"))
    denominator = property(operator.attrgetter("_denominator"))

    def as_integer_ratio(self) -> Any:
        return self._numerator, self._denominator

    def is_integer(self) -> Any:
        return self._denominator == 1

    def limit_denominator(self, max_denominator: int = 1000000) -> Any:
        """The closest fraction whose denominator is no greater than the limit."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._denominator <= max_denominator:
            return Fraction(self)
        # The answer is the last convergent of the continued fraction that fits, or the best step beyond it.
        (top, bottom), older, newer = self.as_integer_ratio(), (0, 1), (1, 0)
        while older[1] + (term := top // bottom) * newer[1] <= max_denominator:
            older, newer = newer, (older[0] + term * newer[0], older[1] + term * newer[1])
            top, bottom = bottom, top % bottom
        term = (max_denominator - older[1]) // newer[1]
        beyond = _make(older[0] + term * newer[0], older[1] + term * newer[1])
        return min(_make(*newer), beyond, key=lambda it: abs(it - self))

    __add__, __radd__ = _arithmetic(_add, operator.add)
    __sub__, __rsub__ = _arithmetic(lambda a, b, c, d: _add(a, b, -c, d), operator.sub)
    __mul__, __rmul__ = _arithmetic(_multiply, operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(_divide, operator.truediv)
    __floordiv__, __rfloordiv__ = _arithmetic(lambda a, b, c, d: a * d // (b * c), operator.floordiv)
    __mod__, __rmod__ = _arithmetic(lambda a, b, c, d: _reduced(a * d % (b * c), b * d), operator.mod)
    __divmod__, __rdivmod__ = _arithmetic(_divide_whole, divmod)
    __eq__, __lt__, __le__ = map(_comparison, (operator.eq, operator.lt, operator.le))
    __gt__, __ge__ = map(_comparison, (operator.gt, operator.ge))

    def __pow__(self, power: Any, modulo: Any = None) -> Any:
        if modulo is not None or not isinstance(power, (Rational, float, complex)):
            return NotImplemented
        if not isinstance(power, Rational):
            return float(self) ** power
        if power.denominator != 1:
            return float(self) ** float(power)
        count = int(power.numerator)
        base = self if count >= 0 else _reduced(self._denominator, self._numerator)
        return _make(base._numerator ** abs(count), base._denominator ** abs(count))

    def __rpow__(self, base: Any, modulo: Any = None) -> Any:
        if modulo is not None:
            return NotImplemented
        if self._denominator == 1 and self._numerator >= 0:
            return base**self._numerator
        if isinstance(base, Rational):
            return Fraction(base.numerator, base.denominator) ** self
        return base ** (self._numerator if self._denominator == 1 else float(self))

    def __pos__(self) -> Any:
        return _make(self._numerator, self._denominator)

    def __neg__(self) -> Any:
        return _make(-self._numerator, self._denominator)

    def __abs__(self) -> Any:
        return _make(abs(self._numerator), self._denominator)

    def __bool__(self) -> bool:
        return bool(self._numerator)

    def __floor__(self) -> Any:
        return self._numerator // self._denominator

    def __ceil__(self) -> Any:
        return -(-self._numerator // self._denominator)

    def __trunc__(self) -> Any:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    def __int__(self) -> int:
        return operator.index(self.__trunc__())

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is not None:
            scale = Fraction(10) ** ndigits
            return round(self * scale) / scale
        nearest, rest = divmod(2 * self._numerator + self._denominator, 2 * self._denominator)
        return nearest if rest else nearest - nearest % 2

    def __hash__(self) -> int:
        if self._denominator == 1:
            return hash(self._numerator)
        if not self._denominator % _MODULUS:
            return sys.hash_info.inf * (1 if self._numerator > 0 else -1)
        return hash(self._numerator * pow(self._denominator, -1, _MODULUS))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self) -> str:
        return f"{self._numerator}" + (f"/{self._denominator}" if self._denominator != 1 else "")

    def __format__(self, format_spec: str, /) -> str:
        from ._text import present

        return present(self, format_spec) if format_spec else str(self)

    def __reduce__(self) -> Any:
        return type(self), self.as_integer_ratio()

    def __copy__(self) -> Any:
        return self if type(self) is Fraction else type(self)(*self.as_integer_ratio())

    def __deepcopy__(self, memo: Any) -> Any:
        return self.__copy__()
