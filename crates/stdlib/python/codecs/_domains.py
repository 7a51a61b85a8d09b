"""Punycode (RFC 3492) and international domain names (RFC 3490).

Names are prepared by case folding and NFKC under the present Unicode, not under version 3.2.
"""

import unicodedata

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789"
_PREFIX = b"xn--"
_DOTS = dict.fromkeys([0x3002, 0xFF0E, 0xFF61], ".")
_INVISIBLE = dict.fromkeys(
    [
        0xAD,
        0x34F,
        0x1806,
        0x180B,
        0x180C,
        0x180D,
        0x200B,
        0x200C,
        0x200D,
        0x2060,
        0xFEFF,
        *range(0xFE00, 0xFE10),
    ]
)


def _threshold(place: int, bias: int) -> int:
    return min(max(36 * (place + 1) - bias, 1), 26)


def _next_bias(delta: int, count: int, is_first: bool) -> int:
    delta //= 700 if is_first else 2
    delta, bias = delta + delta // count, 0
    while delta > 455:
        delta, bias = delta // 35, bias + 36
    return bias + 36 * delta // (delta + 38)


def _to_punycode(text: str) -> bytes:
    plain = "".join(filter(str.isascii, text))
    output, bias, last_code, last_index = plain and plain + "-", 72, 128, -1
    insertions = sorted((character, place) for place, character in enumerate(text) if not character.isascii())
    for count, (character, place) in enumerate(insertions, len(plain) + 1):
        index = sum(earlier <= character for earlier in text[:place])
        rest = delta = (ord(character) - last_code) * count + index - last_index - 1
        digits = 0
        while rest >= (least := _threshold(digits, bias)):
            rest, digit = divmod(rest - least, 36 - least)
            output, digits = output + _DIGITS[least + digit], digits + 1
        output += _DIGITS[rest]
        bias, last_code, last_index = _next_bias(delta, count, last_index < 0), ord(character), index
    return output.encode()


def _from_punycode(data: Any) -> str:
    source = data.encode("ascii") if isinstance(data, str) else bytes(data)
    plain, _, coded = source.decode("ascii").rpartition("-")
    output, bias, code, index, delta, weight, digits = list(plain), 72, 128, -1, 0, 1, 0
    for place, letter in enumerate(coded.lower(), len(source) - len(coded)):
        if (digit := _DIGITS.find(letter)) < 0 or weight >> 64:
            raise UnicodeDecodeError(
                "punycode", source, place, place + 1, f"Invalid extended code point '{letter}'"
            )
        least, delta = _threshold(digits, bias), delta + digit * weight
        if digit >= least:
            weight, digits = weight * (36 - least), digits + 1
            continue
        bias = _next_bias(delta, len(output) + 1, index < 0)
        step, index = divmod(index + 1 + delta, len(output) + 1)
        if (code := code + step) > 0x10FFFF:
            raise UnicodeDecodeError("punycode", source, place, place + 1, f"Invalid character U+{code:x}")
        output.insert(index, chr(code))
        delta, weight, digits = 0, 1, 0
    if digits:
        raise UnicodeDecodeError(
            "punycode", source, len(source), len(source) + 1, "incomplete punycode string"
        )
    return "".join(output)


def prepare(label: str) -> str:
    """A label in the form in which labels are compared."""
    return unicodedata.normalize("NFKC", label.translate(_INVISIBLE).casefold())


def _label_to_ascii(label: str) -> bytes:
    def refuse(reason: str) -> UnicodeEncodeError:
        return UnicodeEncodeError("idna", label, 0, max(len(label), 1), reason)

    if len(label) > 1024:
        raise refuse("label too long")
    name = label if label.isascii() else prepare(label)
    for character in name:
        if not character.isascii() and not character.isprintable():
            raise refuse(f"Invalid character {character!r}")
    directions = ["R" if kind == "AL" else kind for kind in map(unicodedata.bidirectional, name)]
    if "R" in directions and ("L" in directions or not directions[0] == directions[-1] == "R"):
        raise refuse("Violation of BIDI requirement")
    if not name.isascii() and name.startswith(_PREFIX.decode()):
        raise refuse("Label starts with ACE prefix")
    data = name.encode() if name.isascii() else _PREFIX + _to_punycode(name)
    if not 0 < len(data) < 64:
        raise refuse("label too long" if data else "label empty")
    return data


def _label_to_text(label: bytes) -> str:
    if not label.lower().startswith(_PREFIX):
        return label.decode("ascii")
    if len(label) > 63 or _label_to_ascii(text := _from_punycode(label[len(_PREFIX) :])) != label.lower():
        raise UnicodeDecodeError("idna", label, 0, len(label), "IDNA does not round-trip")
    return text


def _to_idna(text: str) -> bytes:
    *labels, last = text.translate(_DOTS).split(".")
    return b".".join([*map(_label_to_ascii, labels), _label_to_ascii(last) if last else b""])


def _from_idna(data: Any) -> str:
    return ".".join(map(_label_to_text, bytes(data).split(b".")))


CONVERSIONS = {"punycode": (_to_punycode, _from_punycode), "idna": (_to_idna, _from_idna)}
