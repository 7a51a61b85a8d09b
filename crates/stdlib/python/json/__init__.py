"""Reading and writing JSON."""

from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder", "JSONEncoder", "dump", "dumps", "load", "loads"]

# A subclass of the encoder is handed every option, and a subclass of the decoder only those that are set.
_ENCODER_OPTIONS = {
    "skipkeys": False,
    "ensure_ascii": True,
    "check_circular": True,
    "allow_nan": True,
    "indent": None,
    "separators": None,
    "default": None,
    "sort_keys": False,
}
_DECODER_HOOKS = "object_hook", "object_pairs_hook", "parse_float", "parse_int", "parse_constant"
_plain_encoder, _plain_decoder = JSONEncoder(), JSONDecoder()


def _encoder(cls: Any, options: dict[str, Any]) -> JSONEncoder:
    if cls is None:
        return JSONEncoder(**options) if options else _plain_encoder
    encoder: JSONEncoder = cls(**_ENCODER_OPTIONS | options)
    return encoder


def dumps(obj: Any, *, cls: Any = None, **options: Any) -> str:
    """The JSON for `obj`. The options are those of `cls`, which is JSONEncoder by default."""
    return _encoder(cls, options).encode(obj)


def dump(obj: Any, fp: Any, *, cls: Any = None, **options: Any) -> None:
    """Write the JSON for `obj` to a text file."""
    encoder = _encoder(cls, options)
    fp.write(encoder.encode(obj) if cls is None else "".join(encoder.iterencode(obj)))


def detect_encoding(b: bytes | bytearray) -> str:
    """The UTF that a document is in, by its byte order mark or the zeros around its first character."""
    for encoding, marks in [
        ("utf-32", (b"\0\0\xfe\xff", b"\xff\xfe\0\0")),
        ("utf-16", (b"\xfe\xff", b"\xff\xfe")),
        ("utf-8-sig", (b"\xef\xbb\xbf",)),
    ]:
        if b.startswith(marks):
            return encoding
    if len(b) in (1, 3) or 0 not in b[:2]:
        return "utf-8"
    width = 32 if len(b) > 2 and (b[:2] == b"\0\0" or b[1:4] == b"\0\0\0") else 16
    return f"utf-{width}-{'le' if b[0] else 'be'}"


def loads(s: str | bytes | bytearray, *, cls: Any = None, **options: Any) -> Any:
    """The value in a JSON document. The options are those of `cls`, which is JSONDecoder by default."""
    if isinstance(s, (bytes, bytearray)):
        s = s.decode(detect_encoding(s), "surrogatepass")
    elif not isinstance(s, str):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    elif s.startswith("\ufeff"):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    if cls is None and not options:
        return _plain_decoder.decode(s)
    options = {
        name: value for name, value in options.items() if value is not None or name not in _DECODER_HOOKS
    }
    return (cls or JSONDecoder)(**options).decode(s)


def load(fp: Any, *, cls: Any = None, **options: Any) -> Any:
    """The value in a file that holds a JSON document."""
    return loads(fp.read(), cls=cls, **options)
