"""Codecs that a table defines, a byte for each character."""

from ._errors import handle
from ._stateless import assemble

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNDEFINED = "character maps to <undefined>"


def charmap_build(map: str, /) -> dict[int, int]:
    """The table for encoding that matches one for decoding."""
    return {ord(character): byte for byte, character in enumerate(map) if character != "\ufffe"}


def _mapped(mapping: Any, key: int, kind: type, limit: int) -> Any:
    try:
        found = mapping[key]
    except LookupError:
        return None
    if isinstance(found, int) and not 0 <= found < limit:
        raise TypeError(f"character mapping must be in range({limit if kind is bytes else hex(limit)})")
    if not (found is None or isinstance(found, (int, kind))):
        raise TypeError(f"character mapping must return integer, None or {kind.__name__}")
    if isinstance(found, int):
        found = chr(found) if kind is str else bytes([found])
    return None if kind is str and found == "\ufffe" else found


def charmap_decode(data: Any, errors: str | None = None, mapping: Any = None, /) -> tuple[str, int]:
    """Decodes each byte as what `mapping` has for it."""
    data, parts, position = bytes(memoryview(data)), [], 0
    if mapping is None:
        return data.decode("latin-1"), len(data)
    if isinstance(mapping, str) and len(mapping) >= 256:
        text = data.decode("latin-1").translate(mapping)
        if "\ufffe" not in text:
            return text, len(data)
    while position < len(data):
        found, position = _mapped(mapping, data[position], str, 0x110000), position + 1
        if found is None:
            error = UnicodeDecodeError("charmap", data, position - 1, position, _UNDEFINED)
            (found, position), data = handle(errors or "strict", error), error.object
        parts.append(found)
    return "".join(parts), len(data)


def charmap_encode(text: str, errors: str | None = None, mapping: Any = None, /) -> tuple[bytes, int]:
    """Encodes each character as what `mapping` has for its code point."""
    if mapping is None:
        return str.encode(text, "latin-1", errors or "strict"), len(text)
    try:
        return bytes([mapping[ord(it)] for it in str.__str__(text)]), len(text)
    except LookupError, TypeError, ValueError:
        parts, position = [], 0
    while position < len(text):
        start = position
        while position < len(text) and (found := _mapped(mapping, ord(text[position]), bytes, 256)) is None:
            position += 1
        if position == start:
            position += 1
        else:
            error = UnicodeEncodeError("charmap", text, start, position, _UNDEFINED)
            found, position = handle(errors or "strict", error)
            if isinstance(found, str):
                codes = [_mapped(mapping, ord(it), bytes, 256) for it in found]
                if None in codes:
                    raise error
                found = b"".join(codes)
        parts.append(found)
    return b"".join(parts), len(text)


def search(name: str) -> Any:
    from ._rare_tables import TABLES

    if name not in TABLES:
        return None
    table = (bytes(range(128)).decode() + TABLES[name])[-256:]
    inverse = charmap_build(table)
    return assemble(
        name.replace("_", "-"),
        lambda text, errors: charmap_encode(text, errors, inverse)[0],
        lambda data, errors: charmap_decode(data, errors, table)[0],
    )
