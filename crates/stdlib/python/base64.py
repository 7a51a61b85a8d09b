"""Bytes as printable ASCII, in bases 16, 32, 64 and 85."""

import binascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "a85decode", "a85encode", "b16decode", "b16encode", "b32decode", "b32encode", "b32hexdecode",
    "b32hexencode", "b64decode", "b64encode", "b85decode", "b85encode", "decode", "decodebytes", "encode",
    "encodebytes", "standard_b64decode", "standard_b64encode", "urlsafe_b64decode", "urlsafe_b64encode",
    "z85decode", "z85encode",
]  # fmt: skip

MAXLINESIZE, MAXBINSIZE = 76, 57

_DIGITS, _UPPER = b"0123456789", b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_BASE32, _BASE32_HEX = _UPPER + b"234567", _DIGITS + _UPPER[:22]
_ASCII85 = bytes(range(33, 118))
_BASE85 = _DIGITS + _UPPER + _UPPER.lower() + b"!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = _DIGITS + _UPPER.lower() + _UPPER + b".-:+=^!/*?&<>()[]{}@%$#"
_TO_URL, _FROM_URL = bytes.maketrans(b"+/", b"-_"), bytes.maketrans(b"-_", b"+/")


def _encoded(data: Any) -> bytes:
    """An argument to decode, as bytes."""
    if isinstance(data, str):
        if not data.isascii():
            raise ValueError("string argument should contain only ASCII characters")
        return data.encode()
    try:
        return bytes(memoryview(data))
    except TypeError:
        given = type(data).__name__
        raise TypeError(f"argument should be a bytes-like object or ASCII string, not {given!r}") from None


def b64encode(s: Any, altchars: Any = None) -> bytes:
    """Base64, with the two `altchars` in place of `+` and `/`."""
    text = binascii.b2a_base64(s, newline=False)
    if altchars is None:
        return text
    assert len(altchars) == 2, repr(altchars)
    return text.translate(bytes.maketrans(b"+/", altchars))


def b64decode(s: Any, altchars: Any = None, validate: bool = False) -> bytes:
    """Decodes Base64. Foreign characters are passed over, unless `validate` is set."""
    text = _encoded(s)
    if altchars is not None:
        altchars = _encoded(altchars)
        assert len(altchars) == 2, repr(altchars)
        text = text.translate(bytes.maketrans(altchars, b"+/"))
    return binascii.a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: Any) -> bytes:
    """Base64 with its usual alphabet."""
    return b64encode(s)


def standard_b64decode(s: Any) -> bytes:
    """Decodes Base64 with its usual alphabet."""
    return b64decode(s)


def urlsafe_b64encode(s: Any) -> bytes:
    """Base64 with `-` and `_` in place of `+` and `/`."""
    return b64encode(s).translate(_TO_URL)


def urlsafe_b64decode(s: Any) -> bytes:
    """Decodes Base64 that has `-` and `_` in place of `+` and `/`."""
    return binascii.a2b_base64(_encoded(s).translate(_FROM_URL))


def _encode32(alphabet: bytes, source: Any) -> bytes:
    data = bytes(memoryview(source))
    groups = (int.from_bytes(data[start : start + 5].ljust(5, b"\0")) for start in range(0, len(data), 5))
    text = bytes([alphabet[group >> shift & 31] for group in groups for shift in range(35, -5, -5)])
    return text[: (len(data) * 8 + 4) // 5].ljust(len(text), b"=")


def _decode32(alphabet: bytes, text: bytes, casefold: bool) -> bytes:
    digits = (text.upper() if casefold else text).rstrip(b"=")
    if len(text) % 8 == 0 and digits.translate(None, alphabet):
        raise binascii.Error("Non-base32 digit found")
    if len(text) % 8 or len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    number = int(b"0" + digits.translate(bytes.maketrans(alphabet, _BASE32_HEX)), 32)
    size, spare_bits = divmod(len(digits) * 5, 8)
    return (number >> spare_bits).to_bytes(size)


def b32encode(s: Any) -> bytes:
    """Base32."""
    return _encode32(_BASE32, s)


def b32decode(s: Any, casefold: bool = False, map01: Any = None) -> bytes:
    """Decodes Base32. With `map01`, a 0 is read as O and a 1 as that letter."""
    text = _encoded(s)
    if map01 is not None:
        map01 = _encoded(map01)
        assert len(map01) == 1, repr(map01)
        text = text.translate(bytes.maketrans(b"01", b"O" + map01))
    return _decode32(_BASE32, text, casefold)


def b32hexencode(s: Any) -> bytes:
    """Base32 with the alphabet that extends hexadecimal."""
    return _encode32(_BASE32_HEX, s)


def b32hexdecode(s: Any, casefold: bool = False) -> bytes:
    """Decodes Base32 with the alphabet that extends hexadecimal."""
    return _decode32(_BASE32_HEX, _encoded(s), casefold)


def b16encode(s: Any) -> bytes:
    """Hexadecimal, in capitals."""
    return binascii.hexlify(s).upper()


def b16decode(s: Any, casefold: bool = False) -> bytes:
    """Decodes hexadecimal, which must be in capitals unless `casefold` is set."""
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.translate(None, _BASE32_HEX[:16]):
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(text)


def _encode85(alphabet: bytes, source: Any, pad: bool, shorthands: dict[bytes, bytes]) -> bytes:
    data, text = bytes(memoryview(source)), bytearray()
    if pad:
        data += bytes(-len(data) % 4)
    for start in range(0, len(data), 4):
        group = data[start : start + 4]
        number = int.from_bytes(group.ljust(4, b"\0"))
        digits = [alphabet[number // weight % 85] for weight in (85**4, 85**3, 85**2, 85, 1)]
        text.extend(shorthands.get(group) or digits[: len(group) + 1])
    return bytes(text)


def _group85(digits: list[int]) -> bytes:
    """The bytes for at most five digits. Raises OverflowError if they say too much."""
    number = 0
    for digit in digits + [84] * (5 - len(digits)):
        number = number * 85 + digit
    return number.to_bytes(4)[: len(digits) - 1]


def _decode85(alphabet: bytes, name: str, source: Any) -> bytes:
    text, data = _encoded(source), bytearray()
    for start in range(0, len(text), 5):
        digits = [alphabet.find(letter) for letter in text[start : start + 5]]
        if -1 in digits:
            raise ValueError(f"bad {name} character at position {start + digits.index(-1)}")
        try:
            data += _group85(digits)
        except OverflowError:
            raise ValueError(f"{name} overflow in hunk starting at byte {start}") from None
    return bytes(data)


def a85encode(
    b: Any, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False
) -> bytes:
    """Ascii85, in lines of `wrapcol` if that is set, and between `<~` and `~>` for `adobe`."""
    shorthands = {bytes(4): b"z"} | ({b"    ": b"y"} if foldspaces else {})
    opening, closing = (b"<~", b"~>") if adobe else (b"", b"")
    text = opening + _encode85(_ASCII85, b, pad, shorthands)
    if wrapcol:
        width = max(wrapcol, len(opening), 1)
        lines = [text[start : start + width] for start in range(0, len(text), width)]
        text = b"\n".join(lines + [b""] * (bool(adobe) and len(lines[-1]) + 2 > width))
    return text + closing


def a85decode(
    b: Any, *, foldspaces: bool = False, adobe: bool = False, ignorechars: Any = b" \t\n\r\v"
) -> bytes:
    """Decodes Ascii85."""
    text, data = _encoded(b), bytearray()
    if adobe and not text.endswith(b"~>"):
        raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
    shorthands = {ord("z"): bytes(4)} | ({ord("y"): b"    "} if foldspaces else {})
    digits: list[int] = []
    try:
        for letter in text[2 * text.startswith(b"<~") : -2] if adobe else text:
            if 33 <= letter < 118:
                digits.append(letter - 33)
                if len(digits) == 5:
                    data += _group85(digits)
                    digits.clear()
            elif letter in shorthands:
                if digits:
                    raise ValueError(f"{letter:c} inside Ascii85 5-tuple")
                data += shorthands[letter]
            elif letter not in ignorechars:
                raise ValueError(f"Non-Ascii85 digit found: {letter:c}")
        return bytes(data + _group85(digits) if digits else data)
    except OverflowError:
        raise ValueError("Ascii85 overflow") from None


def b85encode(b: Any, pad: bool = False) -> bytes:
    """Base85, as Git writes it."""
    return _encode85(_BASE85, b, pad, {})


def b85decode(b: Any) -> bytes:
    """Decodes Base85."""
    return _decode85(_BASE85, "base85", b)


def z85encode(s: Any) -> bytes:
    """Z85, as ZeroMQ writes it."""
    return _encode85(_Z85, s, False, {})


def z85decode(s: Any) -> bytes:
    """Decodes Z85."""
    return _decode85(_Z85, "z85", s)


def _flat_bytes(data: Any) -> bytes:
    given = type(data).__name__
    try:
        view = memoryview(data)
    except TypeError as error:
        raise TypeError(f"expected bytes-like object, not {given}") from error
    if view.format not in ("b", "B", "c"):
        raise TypeError(f"expected single byte elements, not {view.format!r} from {given}")
    if view.ndim != 1:
        raise TypeError(f"expected 1-D data, not {view.ndim}-D data from {given}")
    return bytes(view)


def encodebytes(s: Any) -> bytes:
    """Base64 in lines of 76 characters, as MIME has it."""
    data = _flat_bytes(s)
    return b"".join(binascii.b2a_base64(data[at : at + MAXBINSIZE]) for at in range(0, len(data), MAXBINSIZE))


def decodebytes(s: Any) -> bytes:
    """Decodes lines of Base64."""
    return binascii.a2b_base64(_flat_bytes(s))


def encode(input: Any, output: Any) -> None:
    """Writes one binary file to another as lines of Base64."""
    while line := input.read(MAXBINSIZE):
        while len(line) < MAXBINSIZE and (more := input.read(MAXBINSIZE - len(line))):
            line += more
        output.write(binascii.b2a_base64(line))


def decode(input: Any, output: Any) -> None:
    """Writes what one file's lines of Base64 stand for to another."""
    while line := input.readline():
        output.write(binascii.a2b_base64(line))
