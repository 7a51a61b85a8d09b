"""The `Decimal` type: how it is made, compared and converted."""

import math
import operator
import sys
from collections import namedtuple
from numbers import Number, Rational

from ._arithmetic import quantize
from ._context import MAX_EMAX, MIN_ETINY, chosen, getcontext
from ._parts import (
    FINITE,
    INFINITE,
    QUIET,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    SIGNALING,
    adjusted,
    integer,
    invalid,
    is_nan,
    order,
    ten,
    to_int,
)
from ._signals import FLOAT, ConversionSyntax, report
from ._text import digits_of, from_digits, parse, present, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._context import Context
    from ._parts import Parts

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


def make(parts: Parts, cls: Any = None) -> Any:
    made = object.__new__(cls or Decimal)
    made._parts_ = parts
    return made


def from_float(number: object) -> Parts:
    if isinstance(number, int):
        return integer(number)
    if not isinstance(number, float):
        raise TypeError("argument must be int or float")
    sign = int(math.copysign(1, number) < 0)
    if not math.isfinite(number):
        return (0, 0, 0, QUIET) if math.isnan(number) else (sign, 0, 0, INFINITE)
    top, bottom = float.as_integer_ratio(number)
    places = bottom.bit_length() - 1
    return sign, abs(top) * 5**places, -places, FINITE


def _from_sequence(value: Any) -> Parts:
    if len(value) != 3:
        raise ValueError("argument must be a sequence of length 3")
    sign, digits, exponent = value
    if not isinstance(sign, int) or sign not in (0, 1):
        raise ValueError("sign must be an integer with the value 0 or 1")
    if isinstance(exponent, str):
        if exponent not in (INFINITE, QUIET, SIGNALING):
            raise ValueError("string argument in the third position must be 'F', 'n' or 'N'")
    elif not isinstance(exponent, int):
        raise ValueError("exponent must be an integer")  # noqa: TRY004
    if not isinstance(digits, (tuple, list)) or not all(
        isinstance(it, int) and 0 <= it <= 9 for it in digits
    ):
        raise ValueError("coefficient must be a tuple of digits")
    coefficient = 0 if exponent == INFINITE else from_digits("".join(f"{digit:d}" for digit in digits))
    return (
        (int(sign), coefficient, 0, exponent)
        if isinstance(exponent, str)
        else (int(sign), coefficient, int(exponent), FINITE)
    )


def operand(value: object) -> Parts:
    if isinstance(value, Decimal):
        return value._parts_
    if isinstance(value, int):
        return integer(value)
    raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")


def convert(value: object, context: Context | None) -> Parts:
    """The exact value of anything that the constructor takes."""
    if isinstance(value, str):
        return parse(value) or invalid(chosen(context), ConversionSyntax)
    if isinstance(value, float):
        report(chosen(context), FLOAT)
        return from_float(value)
    return _from_sequence(value) if isinstance(value, (tuple, list)) else operand(value)


def _comparison(holds: Any) -> Any:
    is_equality = holds in (operator.eq, operator.ne)

    def compare(self: Decimal, other: Any) -> Any:
        a = self._parts_
        if isinstance(other, (Decimal, int)):
            b = operand(other)
        elif isinstance(other, float) or (is_equality and isinstance(other, complex) and not other.imag):
            getcontext().flags.bits |= FLOAT
            report(getcontext(), 0 if is_equality else FLOAT)
            b = from_float(other.real)
        elif isinstance(other, Rational):
            a, b = (a[0], a[1] * int(other.denominator), a[2], a[3]), integer(int(other.numerator))
        else:
            return NotImplemented
        if (a[3] or b[3]) and (is_nan(a) or is_nan(b)):
            if not is_equality or SIGNALING in (a[3], b[3]):
                invalid(getcontext())
            return holds is operator.ne
        return holds(order(a, b), 0)

    return compare


class Decimal:
    """A decimal floating-point number, made exactly from text, an integer, a float or a tuple."""

    __module__ = "decimal"
    __slots__ = ("_parts_",)
    _parts_: Parts
    real = property(lambda self: self)
    imag = property(lambda self: Decimal())

    def __new__(cls, value: Any = 0, context: Any = None) -> Any:
        if context is not None:
            chosen(context)
        if type(value) is cls is Decimal:
            return value
        parts = convert(value.strip().replace("_", "") if isinstance(value, str) else value, context)
        if abs(parts[2]) > 999999 and (parts[2] < MIN_ETINY or adjusted(parts) > MAX_EMAX):
            parts = invalid(chosen(context))
        return make(parts, cls)

    @classmethod
    def from_float(cls, f: float, /) -> Any:
        """The exact value of a float or an integer."""
        return cls(make(from_float(f)))

    @classmethod
    def from_number(cls, number: Any, /) -> Any:
        """The exact value of a float, an integer or a `Decimal`."""
        if isinstance(number, float):
            return cls.from_float(number)
        return cls(number if type(number) is Decimal else make(operand(number)))

    __eq__, __ne__, __lt__ = map(_comparison, (operator.eq, operator.ne, operator.lt))
    __le__, __gt__, __ge__ = map(_comparison, (operator.le, operator.gt, operator.ge))

    def __hash__(self) -> int:
        sign, coefficient, exponent, kind = self._parts_
        if kind == SIGNALING:
            raise TypeError("Cannot hash a signaling NaN value")
        if kind:
            return object.__hash__(self) if kind == QUIET else hash(float(self))
        return hash((1 - 2 * sign) * coefficient * pow(10, exponent, sys.hash_info.modulus))

    def __bool__(self) -> bool:
        return bool(self._parts_[1] or self._parts_[3])

    def _finite(self, target: str) -> Parts:
        if self._parts_[3] == INFINITE:
            raise OverflowError(f"cannot convert Infinity to {target}")
        if self._parts_[3]:
            raise ValueError(f"cannot convert NaN to {target}")
        return self._parts_

    def __int__(self) -> int:
        return to_int(self._finite("integer"), ROUND_DOWN)

    __trunc__ = __int__

    def __floor__(self) -> int:
        return to_int(self._finite("integer"), ROUND_FLOOR)

    def __ceil__(self) -> int:
        return to_int(self._finite("integer"), ROUND_CEILING)

    def __round__(self, ndigits: Any = None, /) -> Any:
        if ndigits is None:
            return to_int(self._finite("integer"), ROUND_HALF_EVEN)
        if not isinstance(ndigits, int):
            raise TypeError("optional arg must be an integer")
        return make(quantize(getcontext(), self._parts_, (0, 1, -ndigits, FINITE)))

    def __float__(self) -> float:
        sign, _, _, kind = self._parts_
        if kind == SIGNALING:
            raise ValueError("cannot convert signaling NaN to float")
        return float(show((sign, 0, 0, kind) if kind else self._parts_, 0))

    def __complex__(self) -> complex:
        return complex(float(self))

    def as_integer_ratio(self) -> tuple[int, int]:
        """The number as a fraction in its lowest terms."""
        sign, coefficient, exponent, _ = self._finite("integer ratio")
        if exponent >= 0 or not coefficient:
            return to_int(self._parts_), 1
        common = math.gcd(coefficient, bottom := ten(-exponent))
        return (1 - 2 * sign) * coefficient // common, bottom // common

    def as_tuple(self) -> DecimalTuple:
        """The sign, the digits and the exponent."""
        sign, coefficient, exponent, kind = self._parts_
        digits = digits_of(coefficient) if coefficient or not is_nan(self._parts_) else ""
        return DecimalTuple(sign, tuple(map(int, digits)), kind or exponent)

    def adjusted(self) -> int:
        """The exponent of the leading digit."""
        return adjusted(self._parts_)

    def conjugate(self) -> Decimal:
        """The number itself."""
        return self

    canonical = __copy__ = conjugate

    def __deepcopy__(self, memo: object) -> Decimal:
        return self

    def __reduce__(self) -> Any:
        return type(self), (Decimal.__str__(self),)

    def __str__(self) -> str:
        return show(self._parts_, getcontext().capitals)

    def __repr__(self) -> str:
        return f"Decimal('{Decimal.__str__(self)}')"

    def __format__(self, spec: str, /) -> str:
        if not isinstance(spec, str):
            raise TypeError("format arg must be str")
        return present(getcontext(), self._parts_, spec) if spec else Decimal.__str__(self)


Number.register(Decimal)
