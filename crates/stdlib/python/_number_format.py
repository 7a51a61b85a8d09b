"""What the formatting of decimals and of fractions has in common."""

import re

_SPEC = re.compile(
    r"(?s)(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<no_minus_zero>z?)(?P<alternate>#?)"
    r"(?P<zeros>0(?=[0-9]))?(?P<width>[0-9]*)(?P<comma>[,_]?)"
    r"(?:\.(?=[0-9,_])(?P<precision>[0-9]*)(?P<late_comma>[,_]?))?(?P<style>[eEfFgGn%]?)"
)


def read_spec(text: str) -> dict[str, str]:
    """The parts of a format specification, each empty if absent, or nothing if it is invalid."""
    found = _SPEC.fullmatch(text)
    return found.groupdict("") if found and not (found["zeros"] and found["align"]) else {}


def _group(digits: str, separator: str) -> str:
    return separator.join(digits[at : at + 3] for at in range(0, len(digits), 3)) if separator else digits


def assemble(spec: dict[str, str], is_negative: object, whole: str, fraction: str | None, suffix: str) -> str:
    """Signs, groups and pads the digits. `fraction` is `None` where a point has no place."""
    if fraction is not None:
        is_negative = is_negative and (not spec["no_minus_zero"] or (whole + fraction).strip("0"))
        suffix = "." * bool(fraction or spec["alternate"]) + _group(fraction, spec["late_comma"]) + suffix
    sign, width = "-" if is_negative else spec["sign"].strip("-"), int(spec["width"] or 0)
    if spec["zeros"] and whole:
        wanted = width - len(sign) - len(suffix)
        whole = whole.zfill(wanted - (wanted - 1) // 4 if spec["comma"] else wanted)
    body, fill = _group(whole[::-1], spec["comma"])[::-1] + suffix, spec["fill"] or " "
    if spec["align"] == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{spec['align'] or '>'}{width or ''}")
