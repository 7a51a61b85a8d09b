"""Sums, products, quotients and changes of exponent."""

from math import isqrt

from ._parts import (
    FINITE,
    INFINITE,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    SIGNALING,
    ZERO,
    adjusted,
    fit,
    fitted,
    integer,
    invalid,
    is_nan,
    is_zero,
    length,
    nan_among,
    rescale,
    ten,
    to_int,
    without_zeros,
)
from ._signals import BY_ZERO, CLAMPED, SUBNORMAL, DivisionImpossible, DivisionUndefined, report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._context import Context
    from ._parts import Parts


def add(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The sum."""
    if a[3] or b[3]:
        if nan := nan_among(context, a, b):
            return nan
        return invalid(context) if a[3] == b[3] and a[0] != b[0] else a if a[3] else b
    if a[2] < b[2]:
        a, b = b, a
    sign, high, gap, _ = a
    _, low, exponent, _ = b
    if high and (gap := gap - exponent):
        # Far below the last digit that can be kept, it only matters whether there is anything at all.
        if gap > context.prec and adjusted(b) < (floor := a[2] - context.prec - 2):
            low, exponent, gap = min(low, 1), floor, a[2] - floor
        high *= ten(gap)
    if sign == b[0]:
        return fit(context, sign, high + low, exponent)
    sign = int(context.rounding == ROUND_FLOOR) if high == low else sign if high > low else b[0]
    return fit(context, sign, abs(high - low), exponent)


def subtract(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The difference."""
    return add(context, a, b if b[3] and is_nan(b) else (1 - b[0], b[1], b[2], b[3]))


def plus(context: Context, a: Parts, /) -> Parts:
    """The number, rounded."""
    return add(context, (0, 0, a[2], FINITE), a)


def minus(context: Context, a: Parts, /) -> Parts:
    """The opposite, rounded."""
    return subtract(context, (0, 0, a[2], FINITE), a)


def magnitude(context: Context, a: Parts, /) -> Parts:
    """The absolute value, rounded."""
    return minus(context, a) if a[0] else plus(context, a)


def multiply(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The product."""
    if a[3] or b[3]:
        return nan_among(context, a, b) or (
            invalid(context) if is_zero(a) or is_zero(b) else (a[0] ^ b[0], 0, 0, INFINITE)
        )
    return fit(context, a[0] ^ b[0], a[1] * b[1], a[2] + b[2])


def fma(context: Context, a: Parts, b: Parts, c: Parts, /) -> Parts:
    """`a * b + c`, rounded only once."""
    if not (a[3] or b[3]):
        return add(context, (a[0] ^ b[0], a[1] * b[1], a[2] + b[2], FINITE), c)
    product = multiply(context, a, b)
    return product if SIGNALING in (a[3], b[3]) else add(context, product, c)


def _by_zero(context: Context, a: Parts, b: Parts) -> Parts:
    if not a[1]:
        return invalid(context, DivisionUndefined)
    report(context, BY_ZERO)
    return a[0] ^ b[0], 0, 0, INFINITE


def divide(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The quotient."""
    sign, ideal = a[0] ^ b[0], a[2] - b[2]
    if a[3] or b[3]:
        if nan := nan_among(context, a, b):
            return nan
        if a[3]:
            return invalid(context) if b[3] else (sign, 0, 0, INFINITE)
        report(context, CLAMPED)
        return sign, 0, context.Etiny(), FINITE
    if not b[1]:
        return _by_zero(context, a, b)
    shift = max(context.prec + 1 + length(b[1]) - length(a[1]), 0)
    # A quotient that ends at all ends within this many places, which spares the work of a vast precision.
    if shift > (enough := b[1].bit_length()) and not a[1] * ten(enough) % b[1]:
        shift = enough
    quotient, rest = divmod(a[1] * ten(shift), b[1])
    if rest:
        return fit(context, sign, quotient * 10 + 1, ideal - shift - 1)
    return fit(context, sign, *without_zeros(quotient, ideal - shift, shift))


def _whole_division(
    context: Context, a: Parts, b: Parts, is_nearest: bool = False
) -> tuple[Parts, Parts] | None:
    """The unrounded quotient and remainder of finite numbers, unless the quotient has too many digits."""
    lead, exponent, sign = adjusted(a) - adjusted(b), min(a[2], b[2]), a[0] ^ b[0]
    if a[1] and lead > context.prec:
        return None
    top = a[1] and a[1] * ten(a[2] - exponent)
    if not top or lead < -1:
        return (sign, 0, 0, FINITE), (a[0], top, exponent, FINITE)
    bottom = b[1] * ten(b[2] - exponent)
    quotient, rest = divmod(top, bottom)
    if is_nearest and 2 * rest + quotient % 2 > bottom:
        quotient, rest = quotient + 1, rest - bottom
    if length(quotient) > context.prec:
        return None
    return (sign, quotient, 0, FINITE), (a[0] ^ (rest < 0), abs(rest), exponent, FINITE)


def divide_int(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The quotient, truncated to a whole number."""
    if a[3] or b[3] or not b[1]:
        return (a[0] ^ b[0], 0, 0, FINITE) if b[3] == INFINITE and not a[3] else divide(context, a, b)
    both = _whole_division(context, a, b)
    return fitted(context, both[0]) if both else invalid(context, DivisionImpossible)


def _remainder(context: Context, a: Parts, b: Parts, is_nearest: bool) -> Parts:
    if a[3] or b[3]:
        return nan_among(context, a, b) or (invalid(context) if a[3] else fitted(context, a))
    if not b[1]:
        return invalid(context, None if a[1] else DivisionUndefined)
    both = _whole_division(context, a, b, is_nearest)
    return fitted(context, both[1]) if both else invalid(context, DivisionImpossible)


def remainder(context: Context, a: Parts, b: Parts, /) -> Parts:
    """What a truncated division leaves. It has the sign of the dividend."""
    return _remainder(context, a, b, False)


def remainder_near(context: Context, a: Parts, b: Parts, /) -> Parts:
    """What is left after taking away the nearest multiple."""
    return _remainder(context, a, b, True)


def sqrt(context: Context, a: Parts, /) -> Parts:
    """The square root."""
    sign, coefficient, exponent, kind = a
    if kind or (sign and coefficient):
        return nan_among(context, a) or (invalid(context) if sign else a)
    square, shift = coefficient * ten(exponent % 2), 0
    if (root := isqrt(square)) ** 2 != square:
        shift = max(context.prec + 2 - length(root), 0)
        root, shift = isqrt(square * ten(2 * shift)) * 10 + 1, shift + 1
    return fit(context, sign, root, exponent // 2 - shift, ROUND_HALF_EVEN)


def quantize(context: Context, a: Parts, b: Parts, rounding: str = "", /) -> Parts:
    """The number, rounded to the exponent of another."""
    if a[3] or b[3]:
        return nan_among(context, a, b) or (a if a[3] == b[3] else invalid(context))
    exponent = b[2]
    if not context.Etiny() <= exponent <= context.Emax or (a[1] and a[2] - exponent >= context.prec):
        return invalid(context)
    coefficient, signals = rescale(a[0], a[1], exponent - a[2], rounding or context.rounding)
    size = length(coefficient)
    if size > context.prec or exponent + size - 1 > context.Emax:
        return invalid(context)
    report(context, signals | (SUBNORMAL if coefficient and exponent + size <= context.Emin else 0))
    return (
        fit(context, a[0], coefficient, exponent) if context.clamp else (a[0], coefficient, exponent, FINITE)
    )


def to_integral_exact(context: Context, a: Parts, rounding: str = "", is_silent: bool = False, /) -> Parts:
    """The number, rounded to a whole one."""
    if a[3] or a[2] >= 0:
        return nan_among(context, a) or a
    coefficient, signals = rescale(a[0], a[1], -a[2], rounding or context.rounding)
    report(context, 0 if is_silent else signals)
    return a[0], coefficient, 0, FINITE


def to_integral_value(context: Context, a: Parts, rounding: str = "", /) -> Parts:
    """The number, rounded to a whole one without signalling that."""
    return to_integral_exact(context, a, rounding, True)


def normalize(context: Context, a: Parts, /) -> Parts:
    """The number, rounded and without trailing zeros."""
    sign, coefficient, exponent, kind = a = nan_among(context, a) or fitted(context, a)
    if kind or not coefficient:
        return a if kind else (sign, *ZERO[1:])
    highest = context.Etop() if context.clamp else context.Emax
    return sign, *without_zeros(coefficient, exponent, highest - exponent), FINITE


def logb(context: Context, a: Parts, /) -> Parts:
    """The exponent of the leading digit."""
    if a[3]:
        return nan_among(context, a) or (0, 0, 0, INFINITE)
    return fitted(context, integer(adjusted(a))) if a[1] else _by_zero(context, integer(-1), ZERO)


def scaleb(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The number times a power of ten."""
    if nan := nan_among(context, a, b):
        return nan
    if b[3] or b[2] or b[1] > 2 * (context.Emax + context.prec):
        return invalid(context)
    return a if a[3] else fit(context, a[0], a[1], a[2] + to_int(b))
