"""Exponentials, logarithms and powers, worked out in binary fixed point with `bits` places."""

from math import isqrt

from ._arithmetic import divide
from ._context import MAX_PREC
from ._parts import (
    FINITE,
    INFINITE,
    ONE,
    ROUND_HALF_EVEN,
    ZERO,
    adjusted,
    fit,
    integer,
    invalid,
    is_integral,
    is_zero,
    length,
    nan_among,
    order,
    ten,
    to_int,
    without_zeros,
)
from ._signals import INEXACT, ROUNDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ._context import Context
    from ._parts import Parts

# A number with more digits than this before its point is beyond any context's exponents.
_VAST = 24
# Places that absorb the errors of a series, and a product with any exponent.
_GUARD_BITS = 128


def _times(value: int, a: Parts) -> int:
    size = value * a[1] * ten(a[2]) if a[2] >= 0 else value * a[1] // ten(-a[2])
    return -size if a[0] else size


def _log_near_one(value: int, bits: int) -> int:
    """For a value from 1 to 10. Square roots bring it closer to 1, where the series of artanh is quick."""
    roots = min(isqrt(bits) // 3, 24)
    for _ in range(roots):
        value = isqrt(value << bits)
    term = (value - (1 << bits) << bits) // (value + (1 << bits))
    square, total, divisor = term * term >> bits, 0, 1
    while term:
        total, term, divisor = total + term // divisor, term * square >> bits, divisor + 2
    return total << roots + 1


def _log_ten(bits: int) -> int:
    return _log_near_one(10 << bits, bits)


def _log(a: Parts, bits: int) -> int:
    return _log_near_one((a[1] << bits) // ten(length(a[1]) - 1), bits) + adjusted(a) * _log_ten(bits)


def _exponential(value: int, bits: int) -> tuple[int, int]:
    """A value from 1 to 10, and a power of ten."""
    exponent, value = divmod(value, _log_ten(bits))
    halvings = min(isqrt(bits), 24)
    term, total, count = 1 << bits, 0, 0
    while term:
        count += 1
        total, term = total + term, (term * value >> bits + halvings) // count
    for _ in range(halvings):
        total = total * total >> bits
    return total, exponent


def _settle(
    context: Context, estimate: Callable[[int], tuple[int, int]], size: int, rounding: str, sign: int = 0
) -> Parts:
    """Estimates ever more closely until the rounding is certain. `size` is the operands' number of digits."""
    if (places := context.prec + 8) > MAX_PREC:
        return invalid(context)
    while True:
        unit, bits = ten(places), places * 10 // 3 + _GUARD_BITS
        value, exponent = estimate(bits)
        digits = abs(value) * unit >> bits
        if (spare := length(digits) - context.prec - 1) > 2:
            kept, rest = divmod(digits + 2, ten(spare))
            # A power that is still on the boundary after so many places counts as exact, as 4 ** 0.5 is.
            if rest > 4 or places > 3 * (context.prec + size + _VAST):
                return fit(
                    context,
                    sign | (value < 0),
                    kept * 10 + (rest > 4),
                    exponent - places + spare - 1,
                    rounding,
                    INEXACT | ROUNDED,
                )
        places *= 2


def _beside_one(context: Context, is_below: int, rounding: str = "") -> Parts:
    places = context.prec + 2
    return fit(context, 0, ten(places) + 1 - 2 * is_below, -places, rounding)


def _out_of_range(context: Context, sign: int, is_tiny: int, rounding: str = "") -> Parts:
    return fit(context, sign, 1, ten(_VAST) * (1 - 2 * is_tiny), rounding)


def exp(context: Context, a: Parts, /) -> Parts:
    """e to this power."""
    if a[3] or not a[1]:
        return nan_among(context, a) or (ONE if not a[3] else ZERO if a[0] else a)
    if adjusted(a) > _VAST:
        return _out_of_range(context, 0, a[0], ROUND_HALF_EVEN)
    if adjusted(a) < -context.prec - 2:
        return _beside_one(context, a[0], ROUND_HALF_EVEN)
    return _settle(
        context, lambda bits: _exponential(_times(1 << bits, a), bits), length(a[1]), ROUND_HALF_EVEN
    )


def _special_logarithm(context: Context, a: Parts) -> Parts | None:
    if is_zero(a):
        return 1, 0, 0, INFINITE
    return nan_among(context, a) or (
        invalid(context) if a[0] else a if a[3] else None if order(a, ONE) else ZERO
    )


def ln(context: Context, a: Parts, /) -> Parts:
    """The natural logarithm."""
    return _special_logarithm(context, a) or _settle(
        context, lambda bits: (_log(a, bits), 0), length(a[1]), ROUND_HALF_EVEN
    )


def log10(context: Context, a: Parts, /) -> Parts:
    """The logarithm to base ten."""
    if special := _special_logarithm(context, a):
        return special
    if a[1] == ten(length(a[1]) - 1):
        return fit(context, *integer(adjusted(a))[:3], ROUND_HALF_EVEN)
    return _settle(
        context, lambda bits: ((_log(a, bits) << bits) // _log_ten(bits), 0), length(a[1]), ROUND_HALF_EVEN
    )


def _whole_power(context: Context, sign: int, a: Parts, count: int) -> Parts | None:
    """The power by multiplication, unless it has far too many digits to be exact."""
    core, exponent = without_zeros(a[1], a[2], length(a[1]))
    if (core.bit_length() - 1) * abs(count) > 12 * (context.prec + _VAST):
        return None
    result = core ** abs(count)
    if count < 0:
        return divide(context, (sign, 1, 0, FINITE), (0, result, -exponent * count, FINITE))
    zeros = min((exponent - a[2]) * count, context.prec)
    return fit(context, sign, result * ten(zeros), exponent * count - zeros)


def power(context: Context, a: Parts, b: Parts, /) -> Parts:
    """`a` to the power `b`."""
    if nan := nan_among(context, a, b):
        return nan
    if is_zero(b):
        return invalid(context) if is_zero(a) else ONE
    is_whole = is_integral(b)
    if a[0] and not is_whole and not is_zero(a):
        return invalid(context)
    sign = int(a[0] and is_whole and b[2] <= 0 and to_int(b) % 2)
    side = order((0, *a[1:]), ONE)
    shrinks = (side < 0) ^ b[0]
    if not side and not is_whole:
        return fit(context, 0, ten(context.prec), -context.prec, "", INEXACT)
    if a[3] or b[3] or not a[1]:
        return sign, 0, 0, FINITE if shrinks else INFINITE
    size = length(a[1])
    if adjusted(b) > _VAST + size:
        if side:
            return _out_of_range(context, sign, shrinks)
        b = b[0], 1, _VAST, FINITE
    if adjusted(b) < -context.prec - _VAST:
        return _beside_one(context, shrinks)
    if is_whole and (exact := _whole_power(context, sign, a, to_int(b))):
        return exact
    extra = 4 * max(adjusted(b), 0)

    def estimate(bits: int) -> tuple[int, int]:
        return _exponential(_times(_log(a, bits + extra), b) >> extra, bits)

    return _settle(context, estimate, size + length(b[1]), "", sign)


def modular_power(context: Context, a: Parts, b: Parts, c: Parts, /) -> Parts:
    """`a ** b % c` for whole numbers, exactly."""
    if nan := nan_among(context, a, b, c):
        return nan
    if (
        not (all(map(is_integral, (a, b, c))) and c[1] and (a[1] or b[1]))
        or (b[0] and b[1])
        or adjusted(c) >= context.prec
    ):
        return invalid(context)
    modulus = abs(to_int(c))
    base = abs(to_int((0, a[1], min(a[2], 0), FINITE))) * pow(10, max(a[2], 0), modulus)
    count = to_int((0, b[1], min(b[2], 0), FINITE))
    result = pow(base, count, modulus)
    for _ in range(b[2] if result > 1 else 0):
        result = pow(result, 10, modulus)
    return a[0] & count & (b[2] <= 0), result, 0, FINITE
