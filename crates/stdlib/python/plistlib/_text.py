"""The XML format."""

import re
from binascii import a2b_base64, b2a_base64
from datetime import datetime
from xml.parsers import expat
from xml.sax.saxutils import escape

from ._common import InvalidFileException, Options, checked_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">"""


class _Key(str):
    __slots__ = ()


def _refuse_entities(*details: Any) -> None:
    raise InvalidFileException("XML entity declarations are not supported in plist files")


def read(data: bytes, options: Options) -> Any:
    """The object in a document."""
    parser, text = expat.ParserCreate(), list[str]()
    levels: list[list[Any]] = [[]]
    readers: dict[str, Any] = {"key": _Key, "string": str, "real": float, "data": a2b_base64}
    readers |= {"true": lambda _: True, "false": lambda _: False}
    readers["integer"] = lambda it: int(it, 16 if it[:2].lower() == "0x" else 10)
    readers["date"] = lambda it: datetime(*map(int, re.findall("[0-9]+", it))).replace(tzinfo=options.zone)  # type: ignore[arg-type]

    def start(tag: str, attributes: Any) -> None:
        text.clear()
        if tag in ("array", "dict"):
            levels.append([])

    def end(tag: str) -> None:
        if tag in readers:
            levels[-1].append(readers[tag]("".join(text)))
        elif tag in ("array", "dict"):
            items = levels.pop()
            wanted = [True, False] * (len(items) // 2) if tag == "dict" else [False] * len(items)
            if [isinstance(it, _Key) for it in items] != wanted:
                raise ValueError(f"a key is misplaced before line {parser.CurrentLineNumber}")
            levels[-1].append(
                items
                if tag == "array"
                else options.dict_type(zip(map(str, items[::2]), items[1::2], strict=True))
            )

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = (
        start,
        end,
        text.append,
    )
    parser.EntityDeclHandler, parser.buffer_text = _refuse_entities, True
    parser.Parse(data, True)
    if any(isinstance(it, _Key) for it in levels[0]):
        raise ValueError("a key is outside any dict")
    return levels[0][0] if levels[0] else None


def _element(tag: str, text: str) -> str:
    if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", text):
        raise ValueError("strings can't contain control characters; use bytes instead")
    return f"<{tag}>{escape(re.sub(r'\r\n?', '\n', text))}</{tag}>"


def _lines(value: Any, depth: int, options: Options) -> Any:
    margin = "\t" * depth
    match value:
        case bool():
            yield f"{margin}<{str(value).lower()}/>"
        case str():
            yield margin + _element("string", value)
        case int() | float():
            yield margin + (
                _element("real", repr(value))
                if isinstance(value, float)
                else _element("integer", str(checked_integer(value)))
            )
        case datetime():
            yield margin + _element("date", options.naive(value).isoformat(timespec="seconds") + "Z")
        case bytes() | bytearray():
            step = max(16, 76 - 8 * depth) // 4 * 3
            rows = (
                b2a_base64(value[at : at + step], newline=False).decode() for at in range(0, len(value), step)
            )
            yield from (margin + it for it in ("<data>", *rows, "</data>"))
        case dict() | list() | tuple():
            tag = "dict" if isinstance(value, dict) else "array"
            yield f"{margin}<{tag}>" if value else f"{margin}<{tag}/>"
            for key, item in options.items(value) if tag == "dict" else ((None, it) for it in value):
                yield from [] if key is None else [f"{margin}\t{_element('key', key)}"]
                yield from _lines(item, depth + 1, options)
            yield from [f"{margin}</{tag}>"] if value else []
        case _:
            raise TypeError(f"unsupported type: {type(value)}")


def write(value: Any, options: Options) -> bytes:
    """The document for an object."""
    return "\n".join([_HEAD, *_lines(value, 0, options), "</plist>\n"]).encode()
