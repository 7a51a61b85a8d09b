"""Numbers as plain tuples, and how they are rounded to fit a context."""

from ._signals import CLAMPED, INEXACT, INVALID, OVERFLOW, ROUNDED, SUBNORMAL, UNDERFLOW, report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # The sign bit, the coefficient or a NaN's payload, the exponent, and one of the kinds below.
    type Parts = tuple[int, int, int, str]

FINITE, INFINITE, QUIET, SIGNALING = "", "F", "n", "N"
NAN, ZERO, ONE = (0, 0, 0, QUIET), (0, 0, 0, FINITE), (0, 1, 0, FINITE)

# Whether to round away from zero, given the sign, the digits kept, and how the rest compares with a half.
_GOES_AWAY: dict[str, Any] = {
    "ROUND_CEILING": lambda sign, kept, excess: not sign,
    "ROUND_FLOOR": lambda sign, kept, excess: sign,
    "ROUND_UP": lambda sign, kept, excess: True,
    "ROUND_DOWN": lambda sign, kept, excess: False,
    "ROUND_HALF_UP": lambda sign, kept, excess: excess >= 0,
    "ROUND_HALF_DOWN": lambda sign, kept, excess: excess > 0,
    "ROUND_HALF_EVEN": lambda sign, kept, excess: excess + kept % 2 > 0,
    "ROUND_05UP": lambda sign, kept, excess: kept % 5 == 0,
}
(
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_HALF_UP,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN,
    ROUND_05UP,
) = _GOES_AWAY
_POWERS = [10**count for count in range(64)]


def check_rounding(rounding: object) -> str:
    if not isinstance(rounding, str) or rounding not in _GOES_AWAY:
        raise TypeError(
            "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n"
            "   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
        )
    return rounding


def ten(count: int) -> int:
    return _POWERS[count] if count < 64 else int(10**count)


def length(coefficient: int) -> int:
    """How many digits there are. Zero has one."""
    least = coefficient.bit_length() * 301029995663 // 1000000000000
    return least + (coefficient >= ten(least)) or 1


def adjusted(a: Parts) -> int:
    """The exponent of the leading digit."""
    return 0 if a[3] else a[2] + length(a[1]) - 1


def without_zeros(coefficient: int, exponent: int, most: int) -> tuple[int, int]:
    """Moves up to `most` trailing zeros into the exponent."""
    step = 1
    while step and most > 0:
        step = min(step, most)
        shorter, rest = divmod(coefficient, ten(step))
        if rest:
            step //= 2
        else:
            coefficient, exponent, most, step = shorter, exponent + step, most - step, step * 2
    return coefficient, exponent


def rescale(sign: int, coefficient: int, drop: int, rounding: str) -> tuple[int, int]:
    """Drops digits, or adds zeros if `drop` is negative. Also gives the signals that this deserves."""
    if not coefficient:
        return 0, 0
    if drop <= 0:
        return coefficient * ten(-drop), 0
    unit = _POWERS[drop] if drop < 64 else ten(min(drop, coefficient.bit_length() // 3 + 2))
    kept, rest = divmod(coefficient, unit)
    if not rest:
        return kept, ROUNDED
    return kept + _GOES_AWAY[rounding](sign, kept, 2 * rest - unit), ROUNDED | INEXACT


def largest(context: Any, sign: int) -> Parts:
    return sign, ten(context.prec) - 1, context.Etop(), FINITE


def fit(
    context: Any, sign: int, coefficient: int, exponent: int, rounding: str = "", signals: int = 0
) -> Parts:
    """The finite number rounded to the context's precision and range."""
    precision = context.prec
    is_short = coefficient < _POWERS[precision if precision < 64 else 63]
    if is_short and context.Emin <= exponent <= context.Emax - precision and not signals:
        return sign, coefficient, exponent, FINITE
    size = length(coefficient)
    rounding, lowest = rounding or context.rounding, context.Emin - precision + 1
    is_subnormal = coefficient and exponent + size <= context.Emin
    if (drop := max(size - precision, lowest - exponent)) > 0:
        coefficient, lost = rescale(sign, coefficient, drop, rounding)
        signals |= lost if coefficient else lost | CLAMPED
        exponent += drop
        if (size := length(coefficient)) > precision:
            coefficient, exponent, size = coefficient // 10, exponent + 1, precision
    if is_subnormal:
        signals |= SUBNORMAL | (UNDERFLOW if signals & INEXACT else 0)
    if coefficient and exponent + size - 1 > context.Emax:
        report(context, OVERFLOW | INEXACT | ROUNDED)
        return (sign, 0, 0, INFINITE) if _GOES_AWAY[rounding](sign, 9, 1) else largest(context, sign)
    if exponent > (highest := context.Etop() if context.clamp else context.Emax):
        coefficient, exponent = coefficient and coefficient * ten(exponent - highest), highest
        signals |= CLAMPED
    if signals:
        report(context, signals)
    return sign, coefficient, exponent, FINITE


def fitted(context: Any, a: Parts) -> Parts:
    """As `fit`, for any kind of number."""
    if not a[3]:
        return fit(context, a[0], a[1], a[2])
    room = context.prec - context.clamp
    return (a[0], a[1] % ten(room), 0, a[3]) if length(a[1]) > room else a


def invalid(context: Any, condition: Any = None) -> Parts:
    report(context, INVALID, condition)
    return NAN


def is_nan(a: Parts) -> bool:
    return a[3] in (QUIET, SIGNALING)


def nan_among(context: Any, *operands: Parts) -> Parts | None:
    """The result of an operation if any operand is a NaN."""
    for kind in SIGNALING, QUIET:
        for operand in operands:
            if operand[3] == kind:
                if kind == SIGNALING:
                    invalid(context)
                return fitted(context, (operand[0], operand[1], 0, QUIET))
    return None


def is_zero(a: Parts) -> bool:
    return not (a[1] or a[3])


def integer(number: int) -> Parts:
    return int(number < 0), abs(number), 0, FINITE


def is_integral(a: Parts) -> bool:
    return not a[3] and (a[2] >= 0 or not rescale(0, a[1], -a[2], ROUND_DOWN)[1] & INEXACT)


def to_int(a: Parts, rounding: str = ROUND_DOWN) -> int:
    size = rescale(a[0], a[1], -a[2], rounding)[0]
    return -size if a[0] else size


def order(a: Parts, b: Parts) -> int:
    """-1, 0 or 1 as `a` is below, equal to or above `b`. Neither is a NaN."""
    first, second = (1 - 2 * a[0] if a[1] or a[3] else 0), (1 - 2 * b[0] if b[1] or b[3] else 0)
    if first != second or not first:
        return (first > second) - (first < second)
    gap = a[2] - b[2]
    if a[3] or b[3]:
        lead = bool(a[3]) - bool(b[3])
    elif -64 < gap < 64 or not (lead := adjusted(a) - adjusted(b)):
        lead = a[1] * ten(gap) - b[1] if gap >= 0 else a[1] - b[1] * ten(-gap)
    return first * ((lead > 0) - (lead < 0))
