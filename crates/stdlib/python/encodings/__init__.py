"""A module for each codec. The codecs themselves are built in, so these are made when they are first used."""

import codecs
import re
import sys

from . import aliases

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNALIASED = "cp720 cp737 cp856 cp874 cp875 cp1006 iso8859_1 koi8_t koi8_u mac_arabic mac_croatian mac_farsi"
_UNALIASED += " mac_romanian palmos raw_unicode_escape unicode_escape utf_8_sig charmap punycode undefined"


class CodecRegistryError(LookupError, SystemError):
    """A codec's module is not usable."""


def normalize_encoding(encoding: Any) -> str:
    """A name with one underscore for each run of punctuation."""
    words = re.findall(r"(?:[^\W_]|\.)+", encoding if isinstance(encoding, str) else str(encoding, "ascii"))
    return "_".join(it.encode("ascii", "ignore").decode() for it in words)


def search_function(encoding: str) -> Any:
    """The `CodecInfo` of a standard encoding, or None."""
    return __import__("codecs._standard", fromlist=["search"]).search(normalize_encoding(encoding).lower())


def _characters(info: Any) -> str:
    """What the bytes stand for, in an encoding that has one byte for each character."""
    if info.name.startswith(("utf", "idna", "punycode", "undefined")) or "escape" in info.name:
        return ""
    table = [info.decode(bytes([byte]), "ignore")[0] or "\ufffe" for byte in range(256)]
    return "".join(table) if info.encode("\u4e00", "ignore")[0] == b"" else ""


def _contents(name: str) -> dict[str, Any]:
    info = search_function(name)
    methods = {"encode": staticmethod(info.encode), "decode": staticmethod(info.decode)}
    found = {"getregentry": lambda: info, "encode": info.encode, "decode": info.decode}
    found |= {"Codec": type("Codec", (codecs.Codec,), methods)}
    found |= {"IncrementalEncoder": info.incrementalencoder, "IncrementalDecoder": info.incrementaldecoder}
    if info._is_text_encoding and len(table := _characters(info)) == 256:
        found |= {"decoding_table": table, "encoding_table": codecs.charmap_build(table)}  # type: ignore[attr-defined]
    return found | {"StreamReader": info.streamreader, "StreamWriter": info.streamwriter}


def _module(name: str) -> Any:
    module = type(sys)(f"{__name__}.{name}")

    def fill(attribute: str) -> Any:
        if not attribute.startswith("_"):
            vars(module).update(_contents(name))
        if attribute not in vars(module):
            raise AttributeError(f"module {module.__name__!r} has no attribute {attribute!r}")
        return vars(module)[attribute]

    vars(module)["__getattr__"] = fill
    return module


for _name in {*aliases.aliases.values(), *_UNALIASED.split()} - {"mbcs"}:
    globals()[_name] = sys.modules[f"{__name__}.{_name}"] = _module(_name)
