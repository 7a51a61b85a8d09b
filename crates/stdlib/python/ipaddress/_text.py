"""Addresses as text."""

import re


class AddressValueError(ValueError):
    """An address is malformed."""


class NetmaskValueError(ValueError):
    """A mask or a prefix length is malformed."""


def read_v4(text: str) -> int:
    if not text:
        raise AddressValueError("Address cannot be empty")
    if len(octets := text.split(".")) != 4:
        raise AddressValueError(f"Expected 4 octets in {text!r}")
    for octet in octets:
        if not octet:
            fault = "Empty octet not permitted"
        elif not (octet.isascii() and octet.isdigit()):
            fault = f"Only decimal digits permitted in {octet!r}"
        elif len(octet) > 3:
            fault = f"At most 3 characters permitted in {octet!r}"
        elif octet != str(int(octet)):
            fault = f"Leading zeros are not permitted in {octet!r}"
        elif int(octet) > 255:
            fault = f"Octet {octet} (> 255) not permitted"
        else:
            continue
        raise AddressValueError(f"{fault} in {text!r}")
    return int.from_bytes(map(int, octets))


def _groups(text: str) -> list[str]:
    if len(parts := text.split(":")) < 3:
        raise ValueError("At least 3 parts expected")
    if "." in parts[-1]:
        parts[-1:] = (f"{half:x}" for half in divmod(read_v4(parts[-1]), 1 << 16))
    if len(parts) > 9:
        raise ValueError("At most 8 colons permitted")
    if len(gaps := [at for at in range(1, len(parts) - 1) if not parts[at]]) > 1:
        raise ValueError("At most one '::' permitted")
    if not gaps and len(parts) != 8:
        raise ValueError("Exactly 8 parts expected without '::'")
    before, after = (parts[: gaps[0]], parts[gaps[0] + 1 :]) if gaps else (parts, parts)
    for end, side, label in (parts[0], before, "Leading"), (parts[-1], after, "Trailing"):
        if not end and len(side) > 1:
            raise ValueError(f"{label} ':' only permitted as part of '::'")
    if not gaps:
        return parts
    before, after = [*filter(None, before)], [*filter(None, after)]
    if len(before + after) > 7:
        raise ValueError("Expected at most 7 other parts with '::'")
    return before + ["0"] * (8 - len(before + after)) + after


def read_v6(text: str) -> int:
    if not text:
        raise AddressValueError("Address cannot be empty")
    try:
        for group in (groups := _groups(text)):
            if group.strip("0123456789abcdefABCDEF"):
                raise ValueError(f"Only hex digits permitted in {group!r}")
            if len(group) > 4:
                raise ValueError(f"At most 4 characters permitted in {group!r}")
    except ValueError as fault:
        raise AddressValueError(f"{fault} in {text!r}") from None
    return int("".join(group.zfill(4) for group in groups), 16)


def spell_v4(number: int) -> str:
    return ".".join(map(str, number.to_bytes(4)))


def spell_v6(number: int) -> str:
    """The first of the longest runs of zeros, if that has two or more, is left out."""
    text = "".join(f":{number >> shift & 0xFFFF:x}" for shift in range(112, -1, -16)) + ":"
    if run := max(re.findall(r"(?::0\b){2,}:", text), key=len, default=""):
        before, _, after = text.partition(run)
        return f"{before[1:]}::{after[:-1]}"
    return text[1:-1]
