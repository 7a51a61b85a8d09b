"""Reading and formatting fractions."""

import re

from _number_format import read_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DIGITS = r"\d+(?:_\d+)*"
_LITERAL = (
    rf"\s*([-+]?)(?=\.?\d)({_DIGITS})?(?:\s*/\s*({_DIGITS})|(?:\.({_DIGITS})?)?(?:[eE]([-+]?{_DIGITS}))?)\s*"
)


def parse(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(_LITERAL, text)):
        raise ValueError(f"Invalid literal for Fraction: {text!r}")
    sign, whole, denominator, decimals, exponent = found.groups("")
    scale = 10 ** len(decimals.replace("_", ""))
    top, bottom = int(whole or 0) * scale + int(decimals or 0), int(denominator or scale)
    shift = int(exponent or 0)
    return (-top if sign == "-" else top) * 10 ** max(shift, 0), bottom * 10 ** max(-shift, 0)


def _shifted(size: Any, places: int) -> Any:
    return round(size * 10**places if places >= 0 else size / 10**-places)


def _significant(size: Any, count: int) -> tuple[str, int]:
    """The first digits, rounded, and the power of ten of the leading one."""
    if not size:
        return "0" * count, 0
    power = len(str(size.numerator)) - len(str(size.denominator))
    power -= size < 10**power if power >= 0 else size * 10**-power < 1
    digits = str(_shifted(size, count - 1 - power))
    return digits[:count], power + len(digits) - count


def _decimal(size: Any, kind: str, precision: int, is_alternate: bool) -> tuple[str, str, str]:
    """The digits before the point, those after it, and the suffix."""
    if kind in "fF%":
        digits, places, suffix = (
            str(_shifted(size, precision + 2 * (kind == "%"))),
            precision,
            kind.strip("fF"),
        )
    else:
        digits, power = _significant(size, precision + 1 if kind in "eE" else max(precision, 1))
        is_plain = kind in "gG" and -4 <= power < len(digits)
        places = len(digits) - 1 - (power if is_plain else 0)
        suffix = "" if is_plain else f"{'E' if kind.isupper() else 'e'}{power:+03}"
    digits = digits.zfill(places + 1)
    whole, rest = digits[: len(digits) - places], digits[len(digits) - places :]
    return whole, rest.rstrip("0") if kind in "gG" and not is_alternate else rest, suffix


def present(value: Any, text: str) -> str:
    spec = read_spec(text)
    if not spec or spec.style == "n" or (spec.needs_style and not spec.style):
        raise ValueError(f"Invalid format specifier {text!r} for object of type {type(value).__name__!r}")
    if spec.style:
        precision = 6 if spec.precision is None else spec.precision
        whole, fraction, suffix = _decimal(abs(value), spec.style, precision, spec.is_alternate)
        return spec.assemble(value < 0, whole, suffix, fraction)
    below = f"/{value.denominator:{spec.separator}}" if spec.is_alternate or value.denominator > 1 else ""
    return spec.assemble(value < 0, str(abs(value.numerator)), below)
