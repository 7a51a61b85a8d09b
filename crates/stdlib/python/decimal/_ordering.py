"""Comparisons, neighbours and classes of numbers, and operations on their digits."""

from ._arithmetic import add
from ._parts import (
    FINITE,
    INFINITE,
    QUIET,
    ROUND_CEILING,
    ROUND_FLOOR,
    SIGNALING,
    adjusted,
    fitted,
    integer,
    invalid,
    is_nan,
    is_zero,
    largest,
    length,
    nan_among,
    order,
    ten,
    to_int,
)
from ._signals import CLAMPED, INEXACT, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW, report
from ._text import digits_of, from_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ._context import Context
    from ._parts import Parts

    type Binary = Callable[[Context, Parts, Parts], Parts]


def unsigned(a: Parts) -> Parts:
    return 0, a[1], a[2], a[3]


def compare(context: Context, a: Parts, b: Parts, /) -> Parts:
    """-1, 0 or 1 as the first is below, equal to or above the second, or a NaN."""
    return nan_among(context, a, b) or integer(order(a, b))


def compare_signal(context: Context, a: Parts, b: Parts, /) -> Parts:
    """As `compare`, but any NaN signals."""
    if is_nan(a) or is_nan(b):
        invalid(context)
    return compare(context, a, b)


def _total_order(a: Parts, b: Parts) -> int:
    if a[0] != b[0]:
        return b[0] - a[0]
    if a[3] or b[3]:
        first, second = (((FINITE, INFINITE, SIGNALING, QUIET).index(it[3]), it[1]) for it in (a, b))
    else:
        first, second = (order(unsigned(a), unsigned(b)), a[2]), (0, b[2])
    return ((first > second) - (first < second)) * (1 - 2 * a[0])


def compare_total(context: Context, a: Parts, b: Parts, /) -> Parts:
    """Compares representations, so that every two that differ have an order."""
    return integer(_total_order(a, b))


def compare_total_mag(context: Context, a: Parts, b: Parts, /) -> Parts:
    """As `compare_total`, ignoring signs."""
    return integer(_total_order(unsigned(a), unsigned(b)))


def extreme(direction: int, by_magnitude: bool) -> Binary:
    def choose(context: Context, a: Parts, b: Parts, /) -> Parts:
        """The greater or the lesser number. A quiet NaN loses to any number."""
        if QUIET in (a[3], b[3]) and is_nan(a) != is_nan(b):
            return fitted(context, b if is_nan(a) else a)
        if nan := nan_among(context, a, b):
            return nan
        lead = (by_magnitude and order(unsigned(a), unsigned(b))) or _total_order(a, b)
        return fitted(context, a if lead == direction else b)

    return choose


def _neighbour(context: Context, a: Parts, downward: int) -> Parts:
    if a[3]:
        return nan_among(context, a) or (a if a[0] == downward else largest(context, a[0]))
    quiet = context.copy()
    quiet.clear_flags()
    quiet.clear_traps()
    quiet.rounding = ROUND_FLOOR if downward else ROUND_CEILING
    rounded = fitted(quiet, a)
    return (
        rounded if quiet.flags.bits & INEXACT else add(quiet, a, (downward, 1, context.Etiny() - 1, FINITE))
    )


def next_plus(context: Context, a: Parts, /) -> Parts:
    """The least number above this one that the context can hold."""
    return _neighbour(context, a, 0)


def next_minus(context: Context, a: Parts, /) -> Parts:
    """The greatest number below this one that the context can hold."""
    return _neighbour(context, a, 1)


def next_toward(context: Context, a: Parts, b: Parts, /) -> Parts:
    """The next number in the direction of another."""
    if nan := nan_among(context, a, b):
        return nan
    if not (side := order(a, b)):
        return b[0], *a[1:]
    result = _neighbour(context, a, int(side > 0))
    if result[3]:
        report(context, OVERFLOW | INEXACT | ROUNDED)
    elif adjusted(result) < context.Emin:
        report(context, UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | (0 if result[1] else CLAMPED))
    return result


def number_class(context: Context, a: Parts, /) -> str:
    """Which of the specification's ten classes the number is in."""
    if is_nan(a):
        return "NaN" if a[3] == QUIET else "sNaN"
    name = (
        "Infinity"
        if a[3]
        else "Zero"
        if is_zero(a)
        else "Subnormal"
        if adjusted(a) < context.Emin
        else "Normal"
    )
    return "+-"[a[0]] + name


def _low_digits(context: Context, coefficient: int) -> int:
    return coefficient % ten(context.prec) if length(coefficient) > context.prec else coefficient


def logical(combine: Callable[[int, int], int]) -> Binary:
    def apply(context: Context, a: Parts, b: Parts, /) -> Parts:
        """Combines, digit by digit, two numbers that are made of zeros and ones."""
        if any(it[0] or it[2] or it[3] or digits_of(it[1]).strip("01") for it in (a, b)):
            return invalid(context)
        bits = combine(int(digits_of(a[1]), 2), int(digits_of(b[1]), 2))
        return 0, from_digits(f"{bits:b}"[-context.prec :]), 0, FINITE

    return apply


def logical_invert(context: Context, a: Parts, /) -> Parts:
    """Swaps the zeros and ones of a number, over the whole precision."""
    return logical(int.__xor__)(context, a, (0, ten(context.prec) // 9, 0, FINITE))


def mover(wraps: bool) -> Binary:
    def move(context: Context, a: Parts, b: Parts, /) -> Parts:
        """Moves the digits to the left within the precision, or to the right for a negative count."""
        if nan := nan_among(context, a, b):
            return nan
        if b[3] or b[2] or b[1] > context.prec:
            return invalid(context)
        count, digits = to_int(b), _low_digits(context, a[1])
        if wraps:
            high, low = divmod(digits, ten(-count % context.prec))
            digits = low * ten(count % context.prec) + high if count % context.prec else digits
        else:
            digits = _low_digits(context, digits * ten(count)) if count >= 0 else digits // ten(-count)
        return a[0], digits, a[2], a[3]

    return move
