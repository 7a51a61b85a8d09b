from collections.abc import Callable
from typing import Any

def scan(
    document: str, start: int, strict: bool, /, *hooks: Callable[[Any], Any] | None
) -> tuple[Any, int]: ...
def scanstring(document: str, start: int, strict: bool = True, /) -> tuple[str, int]: ...
def skip_space(document: str, start: int, /) -> int: ...
def encode(
    value: object,
    whole: bool,
    default: Callable[[Any], Any],
    indent: str | None,
    item_separator: str,
    key_separator: str,
    /,
    *options: bool,
) -> list[str]: ...
def encode_basestring(text: str, /) -> str: ...
def encode_basestring_ascii(text: str, /) -> str: ...
