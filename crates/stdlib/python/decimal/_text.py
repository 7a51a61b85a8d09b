"""Numbers to and from text."""

from ._parts import FINITE, INFINITE, QUIET, SIGNALING, length, rescale, ten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._context import Context
    from ._parts import Parts

# The lowest that the interpreter's limit on converting integers can be set.
_CHUNK = 640
_NAMES = {INFINITE: "Infinity", QUIET: "NaN", SIGNALING: "sNaN"}


def digits_of(number: int) -> str:
    if number.bit_length() < 3 * _CHUNK:
        return str(number)
    high, low = divmod(number, ten(half := length(number) // 2))
    return digits_of(high) + digits_of(low).zfill(half)


def from_digits(digits: str) -> int:
    if len(digits) < _CHUNK:
        return int(digits or 0)
    half = len(digits) // 2
    return from_digits(digits[:-half]) * ten(half) + from_digits(digits[-half:])


def _split_sign(text: str) -> tuple[int, str]:
    return int(text[:1] == "-"), text[1:] if text[:1] in "+-" else text


def parse(text: str) -> Parts | None:
    sign, text = _split_sign(text.lower())
    mantissa, marker, power = text.partition("e")
    whole, _, fraction = mantissa.partition(".")
    if (digits := whole + fraction).isdecimal():
        if not marker:
            return sign, from_digits(digits), -len(fraction), FINITE
        is_negative, power = _split_sign(power)
        exponent = from_digits(power.lstrip("0")[:30]) * (1 - 2 * is_negative) if power.isdecimal() else None
        return None if exponent is None else (sign, from_digits(digits), exponent - len(fraction), FINITE)
    if text in ("inf", "infinity"):
        return sign, 0, 0, INFINITE
    prefix, marker, payload = text.partition("nan")
    if marker and prefix in ("", "s") and (payload.isdecimal() or not payload):
        return sign, from_digits(payload), 0, SIGNALING if prefix else QUIET
    return None


def _place_point(digits: str, point: int) -> tuple[str, str]:
    """The digits before and after a point that comes after `point` of them."""
    return ("0", "0" * -point + digits) if point <= 0 else (digits[:point].ljust(point, "0"), digits[point:])


def show(a: Parts, capitals: int, is_engineering: bool = False) -> str:
    sign, coefficient, exponent, kind = a
    digits = digits_of(coefficient)
    if kind:
        return "-" * sign + _NAMES[kind] + digits.lstrip("0")
    point = natural = len(digits) + exponent
    if exponent > 0 or natural < -5:
        point = 1 if not is_engineering else (natural - 1) % 3 + 1 if coefficient else 1 - -exponent % 3
    whole, fraction = _place_point(digits, point)
    text = "-" * sign + (f"{whole}.{fraction}" if fraction else whole)
    return text if point == natural else f"{text}{'eE'[capitals]}{natural - point:+}"


def _lay_out(a: Parts, style: str, precision: int | None, rounding: str) -> tuple[str, str, int | None]:
    """The digits before and after the point, and the exponent if one is shown."""
    sign, coefficient, exponent, _ = a
    if precision is not None:
        wanted = precision + 1 if style == "e" else max(precision, 1)
        drop = -precision - exponent if style == "f" else length(coefficient) - wanted
        if style != "g" or drop > 0:
            coefficient, exponent = rescale(sign, coefficient, drop, rounding)[0], exponent + drop
            if style != "f" and length(coefficient) > wanted:
                coefficient, exponent = coefficient // 10, exponent + 1
    digits = digits_of(coefficient)
    if style == "e" and precision:
        digits = digits.zfill(precision + 1)
    natural = len(digits) + (exponent if coefficient or style != "f" else min(exponent, 0))
    if style == "f" or (style == "g" and exponent <= 0 and natural > -6):
        return *_place_point(digits, natural), None
    return digits[0], digits[1:], natural - 1 + (precision or 0) * (style == "e" and not coefficient)


def present(context: Context, a: Parts, text: str) -> str:
    from _number_format import assemble, read_spec

    if (
        not (spec := read_spec(text))
        or (spec["comma"] and spec["style"] == "n")
        or (spec["align"] and spec["width"] == "0")
    ):
        raise ValueError("invalid format string")
    style = spec["style"] or "gG"[context.capitals]
    percent = "%" * (style == "%")
    if a[3]:
        return assemble(spec, a[0], "", None, show((0, *a[1:]), 0) + percent)
    scaled = a[0], a[1], a[2] + 2 * len(percent), FINITE
    basic = {"%": "f", "n": "g"}.get(style, style.lower())
    precision = int(spec["precision"]) if spec["precision"] else None
    whole, fraction, exponent = _lay_out(scaled, basic, precision, context.rounding)
    return assemble(
        spec, a[0], whole, fraction, percent if exponent is None else f"{'eE'[style.isupper()]}{exponent:+}"
    )
