"""Addresses, dates, message identifiers and the parameters of RFC 2231."""

import re

from ._dates import (
    format_datetime,
    formatdate,
    localtime,  # noqa: F401
    mktime_tz,
    parsedate,
    parsedate_to_datetime,
    parsedate_tz,
)
from ._loose_addresses import is_balanced, outside_quotes, read_addresses
from ._text import SPECIAL, escape, has_raw_bytes, phrase, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "collapse_rfc2231_value", "decode_params", "decode_rfc2231", "encode_rfc2231", "format_datetime",
    "formataddr", "formatdate", "getaddresses", "make_msgid", "mktime_tz", "parseaddr", "parsedate",
    "parsedate_to_datetime", "parsedate_tz", "unquote",
]  # fmt: skip

COMMASPACE = ", "
supports_strict_parsing = True
quote, specialsre, escapesre, _has_surrogates = escape, SPECIAL, re.compile(r'[\\"]'), has_raw_bytes
_SECTION = re.compile(r"(\w+)\*(?:([0-9]{1,9})\*?)?", re.ASCII)
_NOBODY = ("", "")


def formataddr(pair: Any, charset: Any = "utf-8") -> Any:
    """A name and an address as they stand in a header."""
    name, address = pair
    address.encode("ascii")
    if not name:
        return address
    if name.isascii():
        return f"{phrase(name)} <{address}>"
    from .charset import Charset

    return f"{(Charset(charset) if isinstance(charset, str) else charset).header_encode(name)} <{address}>"


def _checked(texts: list[str]) -> list[tuple[str, str]]:
    found = read_addresses(", ".join(it if is_balanced(it) else "('', '')" for it in texts))
    return [_NOBODY if "[" in address else (name, address) for name, address in found]


def getaddresses(fieldvalues: Any, *, strict: bool = True) -> list[tuple[str, str]]:
    """The names and addresses in some headers. With `strict`, malformed ones give one empty pair."""
    texts = [str(it) for it in fieldvalues]
    if not strict:
        return read_addresses(", ".join(texts))
    found = _checked(texts)
    expected = sum(1 + outside_quotes(it).count(",") for it in texts if is_balanced(it))
    return found if len(found) == expected and all(map(is_balanced, texts)) else [_NOBODY]


def parseaddr(addr: Any, *, strict: bool = True) -> tuple[str, str]:
    """The name and the address in a header, or two empty strings."""
    if not strict:
        return [*read_addresses(addr or ""), _NOBODY][0]
    text = addr[0] if isinstance(addr, list) else addr
    found = _checked([text]) if isinstance(text, str) and is_balanced(text) else []
    return found[0] if len(found) == 1 else _NOBODY


def make_msgid(idstring: str | None = None, domain: str | None = None) -> str:
    """A value for a Message-ID header that no other message has."""
    import os
    import random
    import time

    if domain is None:
        import socket

        domain = socket.getfqdn()
    fields = [int(time.time() * 100), os.getpid(), random.getrandbits(64), idstring]
    return f"<{'.'.join(str(it) for it in fields if it is not None)}@{domain}>"


def unquote(str: Any) -> Any:
    """Takes off double quotes or angle brackets."""
    ends = str[:1] + str[1:][-1:]
    if ends == '""':
        return str[1:-1].replace("\\\\", "\\").replace('\\"', '"')
    return str[1:-1] if ends == "<>" else str


def decode_rfc2231(s: str) -> Any:
    """The character set, the language and the text of an extended parameter."""
    fields = s.split("'", 2)
    return fields if len(fields) == 3 else (None, None, s)


def encode_rfc2231(s: str, charset: str | None = None, language: str | None = None) -> str:
    """Text as an extended parameter."""
    from urllib.parse import quote as percent_encode

    text = percent_encode(s, safe="", encoding=charset or "ascii")
    return text if charset is None and language is None else f"{charset}'{language or ''}'{text}"


def decode_params(params: Any) -> list[tuple[str, Any]]:
    """Joins the sections of parameters. An extended one becomes its character set, language and text."""
    decoded = list(params[:1])
    sections: dict[str, list[tuple[int, str, bool]]] = {}
    for name, value in params[1:]:
        if found := _SECTION.fullmatch(name):
            sections.setdefault(found[1], []).append((int(found[2] or -1), unquote(value), name[-1] == "*"))
        else:
            decoded.append((name, quoted(unquote(value))))
    for name, pieces in sections.items():
        from urllib.parse import unquote as percent_decode

        pieces.sort()
        if pieces[0][0] < 0 and any(number == 0 for number, _, _ in pieces):
            pieces = [it for it in pieces if it[0] >= 0]
        text = escape("".join(percent_decode(it, "latin-1") if coded else it for _, it, coded in pieces))
        if any(coded for _, _, coded in pieces):
            charset, language, text = decode_rfc2231(text)
            decoded.append((name, (charset, language, f'"{text}"')))
        else:
            decoded.append((name, f'"{text}"'))
    return decoded


def collapse_rfc2231_value(value: Any, errors: str = "replace", fallback_charset: str = "us-ascii") -> Any:
    """The text of what `Message.get_param` gave."""
    if not (isinstance(value, tuple) and len(value) == 3):
        return unquote(value)
    charset, _, text = value
    try:
        return text.encode("raw-unicode-escape").decode(
            fallback_charset if charset is None else charset, errors
        )
    except LookupError:
        return unquote(text)
