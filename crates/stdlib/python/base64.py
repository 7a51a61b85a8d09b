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
_HEX = _DIGITS + _UPPER[:6]
_native: Any = binascii
_FOREIGN = 255


def _alphabet(letters: bytes) -> tuple[bytes, bytes]:
    """The tables from digits to letters, and back."""
    values = bytearray([_FOREIGN]) * 256
    for value, letter in enumerate(letters):
        values[letter] = value
    return letters.ljust(256), bytes(values)


_BASE32, _BASE32_HEX = _alphabet(_UPPER + b"234567"), _alphabet(_DIGITS + _UPPER[:22])
_ASCII85 = _alphabet(bytes(range(33, 118)))
_BASE85 = _alphabet(_DIGITS + _UPPER + _UPPER.lower() + b"!#$%&()*+-;<=>?@^_`{|}~")
_Z85 = _alphabet(_DIGITS + _UPPER.lower() + _UPPER + b".-:+=^!/*?&<>()[]{}@%$#")
_TO_URL, _FROM_URL = bytes.maketrans(b"+/", b"-_"), bytes.maketrans(b"-_", b"+/")


def _encoded(data: Any) -> bytes:
    """An argument to decode, as bytes."""
    if type(data) is bytes:
        return data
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


def _buffer(data: Any) -> Any:
    return data if type(data) is bytes else bytes(memoryview(data))


def _encode32(alphabet: tuple[bytes, bytes], source: Any) -> bytes:
    text: bytes = _native._to_digits(_buffer(source), 32).translate(alphabet[0])
    return text + b"=" * (-len(text) % 8)


def _decode32(alphabet: tuple[bytes, bytes], text: bytes, casefold: bool) -> bytes:
    digits = (text.upper() if casefold else text).rstrip(b"=").translate(alphabet[1])
    if len(text) % 8 == 0 and _FOREIGN in digits:
        raise binascii.Error("Non-base32 digit found")
    if len(text) % 8 or len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise binascii.Error("Incorrect padding")
    data: bytes = _native._from_digits(digits, 32)[0]
    return data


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
    if text.translate(None, _HEX):
        raise binascii.Error("Non-base16 digit found")
    return binascii.unhexlify(text)


def _encode85(alphabet: tuple[bytes, bytes], source: Any, pad: bool) -> bytes:
    data = _buffer(source)
    text: bytes = _native._to_digits(data + bytes(-len(data) % 4) if pad else data, 85).translate(alphabet[0])
    return text


def _decode85(alphabet: tuple[bytes, bytes], name: str, source: Any) -> bytes:
    digits = _encoded(source).translate(alphabet[1])
    data, overflow = _native._from_digits(digits, 85)
    if (foreign := digits.find(_FOREIGN)) >= 0 and (overflow is None or foreign < overflow + 5):
        raise ValueError(f"bad {name} character at position {foreign}")
    if overflow is not None:
        raise ValueError(f"{name} overflow in hunk starting at byte {overflow}")
    return bytes(data)


def _abbreviated(text: bytes, group: bytes, letter: bytes) -> bytes:
    """Replaces the whole groups of five that are the given one."""
    parts, copied, at = [], 0, 0
    while (at := text.find(group, at)) >= 0:
        if at % 5 == 0:
            parts.append(text[copied:at])
            copied = at + 5
        at += 5 - at % 5
    return letter.join([*parts, text[copied:]])


def a85encode(
    b: Any, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False
) -> bytes:
    """Ascii85, in lines of `wrapcol` if that is set, and between `<~` and `~>` for `adobe`."""
    opening, closing = (b"<~", b"~>") if adobe else (b"", b"")
    # Each shorthand keeps the width of a group until both have been found.
    text = _abbreviated(_encode85(_ASCII85, b, pad), b"!!!!!", b"z    ")
    text = opening + (_abbreviated(text, b"+<VdL", b"y") if foldspaces else text).replace(b" ", b"")
    if wrapcol:
        width = max(wrapcol, len(opening), 1)
        lines = [text[start : start + width] for start in range(0, len(text), width)]
        text = b"\n".join(lines + [b""] * (bool(adobe) and len(lines[-1]) + 2 > width))
    return text + closing


def a85decode(
    b: Any, *, foldspaces: bool = False, adobe: bool = False, ignorechars: Any = b" \t\n\r\v"
) -> bytes:
    """Decodes Ascii85."""
    text = _encoded(b)
    if adobe and not text.endswith(b"~>"):
        raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
    text, shorthands = text[2 * text.startswith(b"<~") : -2] if adobe else text, b"yz"[not foldspaces :]
    if others := text.translate(None, _ASCII85[0][:85] + shorthands):
        for other in others:
            if other not in ignorechars:
                raise ValueError(f"Non-Ascii85 digit found: {other:c}")
        text = text.translate(None, others)
    for letter, group in (b"z", b"!!!!!"), (b"y", b"+<VdL"):
        if letter in text:
            if any((len(part) - part.count(b"y")) % 5 for part in text.split(letter)[:-1]):
                raise ValueError(f"{letter.decode()} inside Ascii85 5-tuple")
            text = text.replace(letter, group)
    data, overflow = _native._from_digits(text.translate(_ASCII85[1]), 85)
    if overflow is not None:
        raise ValueError("Ascii85 overflow")
    return bytes(data)


def b85encode(b: Any, pad: bool = False) -> bytes:
    """Base85, as Git writes it."""
    return _encode85(_BASE85, b, pad)


def b85decode(b: Any) -> bytes:
    """Decodes Base85."""
    return _decode85(_BASE85, "base85", b)


def z85encode(s: Any) -> bytes:
    """Z85, as ZeroMQ writes it."""
    return _encode85(_Z85, s, False)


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


if __name__ == "__main__":
    __import__("_commands").run("base64")
