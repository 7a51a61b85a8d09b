"""Percent-encoding, and the query strings that are built on it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEX = "0123456789abcdefABCDEF"
_BYTE_FOR = {(high + low).encode(): bytes.fromhex(high + low) for high in _HEX for low in _HEX}
_SPELLINGS = [
    chr(code) if code < 128 and (chr(code).isalnum() or chr(code) in "-._~") else f"%{code:02X}"
    for code in range(256)
]
_UNRESERVED_TEXT = "".join(it for it in _SPELLINGS if len(it) == 1)
_UNRESERVED = _UNRESERVED_TEXT.encode()


def quote_from_bytes(bs: Any, safe: Any = "/") -> str:
    """Escapes every byte but ASCII letters, digits, `-._~` and those in `safe`."""
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    if not bs.strip(_UNRESERVED):
        return bs.decode()
    spellings = _SPELLINGS.copy() if safe else _SPELLINGS
    for code in map(ord, safe) if isinstance(safe, str) else safe if bs else ():
        if code < 128:
            spellings[code] = chr(code)
    return "".join([spellings[byte] for byte in bs])


def quote(string: Any, safe: Any = "/", encoding: str | None = None, errors: str | None = None) -> str:
    """As `quote_from_bytes`. Text is first encoded, by default in UTF-8."""
    if isinstance(string, str):
        if encoding is None and type(string) is str and not string.strip(_UNRESERVED_TEXT):
            return string
        return string and quote_from_bytes(string.encode(encoding or "utf-8", errors or "strict"), safe)
    if encoding is not None or errors is not None:
        raise TypeError(f"quote() doesn't support '{'errors' if encoding is None else 'encoding'}' for bytes")
    return quote_from_bytes(string, safe)


def quote_plus(string: Any, safe: Any = "", encoding: str | None = None, errors: str | None = None) -> str:
    """As `quote`, but as forms do it: a space becomes a plus, and a slash is not safe."""
    if isinstance(string, str) and " " not in string:
        return quote(string, safe, encoding, errors)
    return quote(string, safe + " " if isinstance(safe, str) else [*safe, 32], encoding, errors).replace(
        " ", "+"
    )


def unquote_to_bytes(string: Any) -> bytes:
    """Replaces each `%xx` with its byte. Other text is encoded in UTF-8."""
    first, *pieces = (
        string.encode().split(b"%") if isinstance(string, str) else map(bytes, string.split(b"%"))
    )
    return first + b"".join(
        [_BYTE_FOR[it[:2]] + it[2:] if it[:2] in _BYTE_FOR else b"%" + it for it in pieces]
    )


def unquote(string: Any, encoding: str | None = "utf-8", errors: str | None = "replace") -> str:
    """Replaces each `%xx` with its byte, and decodes those."""
    if isinstance(string, str) and "%" not in string:
        return string
    codec = encoding or "utf-8", errors or "replace"
    if isinstance(string, bytes) or ("%" in string and string.isascii()):
        return unquote_to_bytes(string).decode(*codec)
    if len(string.split("%", 1)) == 1:
        return string  # type: ignore[no-any-return]
    import re

    return re.sub(r"[\0-\x7f]+", lambda run: unquote_to_bytes(run[0]).decode(*codec), string)


def unquote_plus(string: str, encoding: str = "utf-8", errors: str = "replace") -> str:
    """As `unquote`, and a plus becomes a space."""
    return unquote(string.replace("+", " "), encoding, errors)


def parse_qsl(
    qs: Any,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: Any = "&",
) -> list[tuple[Any, Any]]:
    """The names and values in a query string."""
    if not separator or not isinstance(separator, (str, bytes)):
        raise ValueError("Separator must be of type string or bytes.")
    if not (is_text := isinstance(qs, str)) and qs is not None:
        try:
            qs = bytes(memoryview(qs))
        except TypeError:
            if qs:
                raise
            from warnings import warn

            warn(
                f"Accepting {type(qs).__name__} objects with false value in "
                "urllib.parse.parse_qsl() is deprecated as of 3.14",
                DeprecationWarning,
                stacklevel=2,
            )
    if not qs:
        return []
    if isinstance(separator, str) != is_text:
        separator = separator.encode("ascii") if isinstance(separator, str) else separator.decode("ascii")
    if max_num_fields is not None and qs.count(separator) >= max_num_fields:
        raise ValueError("Max number of fields exceeded")

    def decode(part: Any) -> Any:
        if not is_text:
            return unquote_to_bytes(part.replace(b"+", b" "))
        return unquote_plus(part, encoding, errors) if "%" in part or "+" in part else part

    pairs = []
    for field in qs.split(separator):
        name, equals, value = field.partition("=" if is_text else b"=")
        if strict_parsing and not equals:
            raise ValueError(f"bad query field: {field!r}")
        if value or (field and keep_blank_values):
            pairs.append((decode(name), decode(value)))
    return pairs


def parse_qs(qs: Any, *args: Any, **options: Any) -> dict[Any, list[Any]]:
    """As `parse_qsl`, with the values gathered by name."""
    gathered: dict[Any, list[Any]] = {}
    for name, value in parse_qsl(qs, *args, **options):
        gathered.setdefault(name, []).append(value)
    return gathered


def urlencode(
    query: Any,
    doseq: bool = False,
    safe: Any = "",
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: Any = quote_plus,
) -> str:
    """A query string from a mapping or from pairs. With `doseq`, a sequence gives one field for each item."""
    if hasattr(query, "items"):
        query = query.items()
    elif not hasattr(query, "__len__") or (
        len(query) and not (hasattr(query, "__getitem__") and isinstance(query[0], tuple))
    ):
        raise TypeError("not a valid non-string sequence or mapping object")

    def encode(part: object) -> Any:
        return (
            quote_via(part, safe) if isinstance(part, bytes) else quote_via(str(part), safe, encoding, errors)
        )

    fields = []
    for name, value in query:
        if doseq and hasattr(value, "__len__") and not isinstance(value, (str, bytes)):
            fields += [f"{encode(name)}={encode(item)}" for item in value]
        else:
            fields.append(f"{encode(name)}={encode(value)}")
    return "&".join(fields)
