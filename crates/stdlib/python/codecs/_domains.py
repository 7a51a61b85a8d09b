"""Punycode (RFC 3492) and international domain names (RFC 3490)."""

from ._stateless import assemble, nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789"
_PREFIX = b"xn--"
_DOTS = dict.fromkeys([0x3002, 0xFF0E, 0xFF61], ".")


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
    """A label in the form in which labels are compared: the "nameprep" of RFC 3491."""
    import stringprep as tables
    from unicodedata import ucd_3_2_0

    folded = "".join(tables.map_table_b2(it) for it in label if not tables.in_table_b1(it))
    name = ucd_3_2_0.normalize("NFKC", folded)
    banned = [getattr(tables, f"in_table_c{it}") for it in (12, 22, 3, 4, 5, 6, 7, 8, 9)]
    is_leftward = any(map(tables.in_table_d1, name))
    for at, character in enumerate(name):
        if any(test(character) for test in banned):
            raise UnicodeEncodeError("idna", name, at, at + 1, f"Invalid character {character!r}")
        if is_leftward and tables.in_table_d2(character):
            raise UnicodeEncodeError("idna", name, at, at + 1, "Violation of BIDI requirement 2")
    for at in (0, len(name) - 1) * is_leftward:
        if not tables.in_table_d1(name[at]):
            raise UnicodeEncodeError("idna", name, at, at + 1, "Violation of BIDI requirement 3")
    return name


def _label_to_ascii(label: str) -> bytes:
    def refuse(reason: str) -> UnicodeEncodeError:
        return UnicodeEncodeError("idna", label, 0, max(len(label), 1), reason)

    if len(label) > 1024:
        raise refuse("label way too long")
    name = label if label.isascii() else prepare(label)
    if not name.isascii() and name.startswith(_PREFIX.decode()):
        raise refuse("Label starts with ACE prefix")
    data = name.encode() if name.isascii() else _PREFIX + _to_punycode(name)
    if not 0 < len(data) < 64:
        raise refuse("label too long" if data else "label empty")
    return data


def _label_to_text(label: bytes) -> str:
    if len(label) > 1024:
        raise UnicodeDecodeError("idna", label, 0, len(label), "label way too long")
    if not label.lower().startswith(_PREFIX):
        return label.decode("ascii")
    try:
        text = _from_punycode(label[len(_PREFIX) :])
    except UnicodeDecodeError as error:
        raise UnicodeDecodeError("idna", label, error.start + 4, error.end + 4, error.reason) from None
    if _label_to_ascii(text) != label.lower():
        raise UnicodeDecodeError("idna", label, 0, len(label), "IDNA does not round-trip")
    return text


def _each(convert: Any, labels: list[Any], whole: Any, errors: str) -> Any:
    """Converts labels, and moves a fault's place from its label to the whole name."""
    if errors != "strict":
        raise UnicodeError(f"Unsupported error handling: {errors}")
    at = 0
    for label in labels:
        try:
            yield convert(label)
        except (UnicodeEncodeError, UnicodeDecodeError) as error:
            kind: Any = UnicodeEncodeError if isinstance(whole, str) else UnicodeDecodeError
            raise kind("idna", whole, at + error.start, at + error.end, error.reason) from None
        at += len(label) + 1


def _to_idna(text: str, errors: str) -> bytes:
    *labels, last = text.translate(_DOTS).split(".")
    data = b".".join(_each(_label_to_ascii, labels + [last] * bool(last), text, errors))
    return data + b"." if labels and not last else data


def _from_idna(data: Any, errors: str) -> str:
    return ".".join(_each(_label_to_text, bytes(data).split(b"."), bytes(data), errors))


_WHOLE_LABELS = (lambda text: text.translate(_DOTS).rfind(".") + 1), (lambda data: data.rfind(b".") + 1)
CODECS = {
    "punycode": assemble(
        "punycode", lambda it, _: _to_punycode(it), lambda it, _: _from_punycode(it), (len, nothing)
    ),
    "idna": assemble("idna", _to_idna, _from_idna, _WHOLE_LABELS),
}
