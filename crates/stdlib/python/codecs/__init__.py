"""The registry of encodings and error handlers, and the classes that codecs are made from."""

import builtins
import sys
from _codecs import usual_name

from ._errors import *
from ._incremental import (  # noqa: F401
    BufferedIncrementalDecoder,
    BufferedIncrementalEncoder,
    Codec,
    CodecInfo,
    IncrementalDecoder,
    IncrementalEncoder,
)
from ._streams import StreamReader, StreamReaderWriter, StreamRecoder, StreamWriter  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

BOM_UTF8 = b"\xef\xbb\xbf"
BOM_LE = BOM_UTF16_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = b"\xfe\xff"
BOM_UTF32_LE, BOM_UTF32_BE = BOM_LE + bytes(2), bytes(2) + BOM_BE
BOM = BOM_UTF16 = BOM_LE if sys.byteorder == "little" else BOM_BE
BOM_UTF32 = BOM_UTF32_LE if sys.byteorder == "little" else BOM_UTF32_BE
BOM32_LE, BOM32_BE, BOM64_LE, BOM64_BE = BOM_LE, BOM_BE, BOM_UTF32_LE, BOM_UTF32_BE

_searches: list[Callable[[str], Any]] = []
_found: dict[str, Any] = {}


def register(search_function: Callable[[str], Any], /) -> None:
    """Adds a function that gives the `CodecInfo` for a name, or None if it knows none."""
    if not callable(search_function):
        raise TypeError("argument must be callable")
    _searches.append(search_function)


def unregister(search_function: Callable[[str], Any], /) -> None:
    """Takes a search function out again."""
    if search_function in _searches:
        _searches.remove(search_function)
        _found.clear()


def lookup(encoding: str, /) -> Any:
    """The `CodecInfo` of an encoding."""
    if not isinstance(encoding, str):
        raise TypeError(f"lookup() argument must be str, not {type(encoding).__name__}")
    if encoding not in _found:
        from ._standard import search

        name = "_".join(
            "".join([c if c.isalnum() and c.isascii() or c == "." else " " for c in encoding]).split()
        )
        results = (function(name.lower()) for function in [search, *_searches])
        info = next((result for result in results if result is not None), None)
        if info is None:
            raise LookupError(f"unknown encoding: {encoding}")
        if not isinstance(info, tuple) or len(info) != 4:
            raise TypeError("codec search functions must return 4-tuples")
        _found[encoding] = info
    return _found[encoding]


def _convert(function: Any, value: Any, errors: str, action: str, encoding: str) -> Any:
    try:
        result = function(value, errors)
    except Exception as error:
        error.add_note(f"{action} with {encoding!r} codec failed")
        raise
    if not isinstance(result, tuple) or len(result) != 2:
        raise TypeError(f"{action[:5]}er must return a tuple (object, integer)")
    return result[0]


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """Encodes with any codec, whatever types that converts between."""
    return _convert(lookup(encoding)[0], obj, errors, "encoding", encoding)


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    """Decodes with any codec, whatever types that converts between."""
    return _convert(lookup(encoding)[1], obj, errors, "decoding", encoding)


def _getter(part: str) -> Callable[[str], Any]:
    def get(encoding: str) -> Any:
        """That part of an encoding's `CodecInfo`."""
        found = getattr(lookup(encoding), part)
        if found is None:
            raise LookupError(encoding)
        return found

    return get


getencoder, getdecoder, getreader, getwriter = map(
    _getter, ("encode", "decode", "streamreader", "streamwriter")
)
getincrementalencoder, getincrementaldecoder = _getter("incrementalencoder"), _getter("incrementaldecoder")


def _convert_each(convert: Any, parts: Iterable[Any], nothing: Any) -> Iterator[Any]:
    yield from filter(None, map(convert, parts))
    yield from filter(None, [convert(nothing, True)])


def iterencode(
    iterator: Iterable[str], encoding: str, errors: str = "strict", **kwargs: Any
) -> Iterator[Any]:
    """Encodes a stream of strings, as far as each allows."""
    yield from _convert_each(getincrementalencoder(encoding)(errors, **kwargs).encode, iterator, "")


def iterdecode(
    iterator: Iterable[bytes], encoding: str, errors: str = "strict", **kwargs: Any
) -> Iterator[Any]:
    """Decodes a stream of bytes objects, as far as each allows."""
    yield from _convert_each(getincrementaldecoder(encoding)(errors, **kwargs).decode, iterator, b"")


def open(
    filename: Any, mode: str = "r", encoding: Any = None, errors: str = "strict", buffering: int = -1
) -> Any:
    """Opens an encoded file, whose line endings are left as they are."""
    import warnings

    warnings.warn("codecs.open() is deprecated. Use open() instead.", DeprecationWarning, stacklevel=2)
    if encoding is None:
        return builtins.open(filename, mode, buffering)
    info = lookup(encoding)
    file = builtins.open(filename, mode if "b" in mode else mode + "b", buffering)  # noqa: SIM115
    stream: Any = StreamReaderWriter(file, info.streamreader, info.streamwriter, errors)
    stream.encoding = encoding
    return stream


def EncodedFile(file: Any, data_encoding: str, file_encoding: Any = None, errors: str = "strict") -> Any:
    """A stream of bytes in one encoding, over a file that holds them in another."""
    file_encoding = file_encoding or data_encoding
    outer, inner = lookup(data_encoding), lookup(file_encoding)
    stream: Any = StreamRecoder(
        file, outer.encode, outer.decode, inner.streamreader, inner.streamwriter, errors
    )
    stream.data_encoding, stream.file_encoding = data_encoding, file_encoding
    return stream


def make_identity_dict(rng: Iterable[int]) -> dict[int, int]:
    """A table in which each number stands for itself."""
    return {it: it for it in rng}


def make_encoding_map(decoding_map: Any) -> dict[Any, Any]:
    """The opposite of a table for decoding. A character that has several bytes gets None."""
    inverse: dict[Any, Any] = {}
    for byte, character in decoding_map.items():
        inverse[character] = None if character in inverse else byte
    return inverse


def __getattr__(name: str) -> Any:
    """The functions that codecs are built on, such as `utf_8_decode` and `charmap_encode`."""
    encoding, _, action = name.rpartition("_")
    if action in ("encode", "decode", "build"):
        from . import _mapped, _standard

        if encoding == "utf_7" and action != "build":
            from . import _utf7

            return _utf7.encode if action == "encode" else _utf7.decode_part
        if encoding != "charmap" and usual_name(encoding) and action != "build":
            return lookup(encoding).encode if action == "encode" else _standard.partial_decoder(encoding)
        if name in ("utf_16_ex_decode", "utf_32_ex_decode"):
            return _standard.order_finder(name[:6])
        if found := getattr(_mapped, name, None) or getattr(_standard, name, None):
            return found
    raise AttributeError(f"module 'codecs' has no attribute {name!r}")


__all__ = [name for name in globals() if name[0] != "_"]
__all__ = [name for name in __all__ if name not in ("builtins", "sys", "usual_name", "TYPE_CHECKING")]
