"""Error handlers, as functions. The built-in encodings have their own copies of the standard ones."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = [
    "backslashreplace_errors", "ignore_errors", "lookup_error", "namereplace_errors", "register_error",
    "replace_errors", "strict_errors", "xmlcharrefreplace_errors",
]  # fmt: skip


def strict_errors(exc: Any, /) -> Any:
    """Raises the error."""
    raise exc if isinstance(exc, BaseException) else TypeError("codec must pass exception instance")


def _numbered(code: int) -> str:
    return f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def _surrogates(name: str, error: Any, part: Any, end: int) -> tuple[Any, int]:
    is_passed, is_decoding = name == "surrogatepass", isinstance(part, bytes)
    try:
        encoding = error.encoding if is_passed else "ascii"
        mark = len("".encode(encoding))
        if is_passed and is_decoding:
            end = error.start + len("\ud800".encode(encoding, name)) - mark
            part = error.object[error.start : end]
        elif is_decoding:
            part = part[: next((at for at, byte in enumerate(part[:4]) if byte < 0x80), 4)]
            end = error.start + len(part)
        made = part.decode(encoding, name) if is_decoding else part.encode(encoding, name)[mark:]
    except UnicodeError, LookupError:
        raise error from None
    if not part or not all("\ud800" <= it < "\ue000" for it in (made if is_decoding else part)):
        raise error
    return made, end


def _standard(name: str) -> Callable[[Any], Any]:
    def handler(exc: Any, /) -> tuple[Any, int]:
        """What stands in for the part that cannot be converted, and where to go on."""
        is_decoding = isinstance(exc, UnicodeDecodeError)
        known: Any = UnicodeEncodeError
        if name not in ("xmlcharrefreplace", "namereplace"):
            known = (known, UnicodeDecodeError, *[UnicodeTranslateError] * (not name.startswith("surrogate")))
        if not isinstance(exc, known):
            raise TypeError(f"don't know how to handle {type(exc).__name__} in error callback")
        error: Any = exc
        part, end = error.object[error.start : error.end], min(error.end, len(error.object))
        if name == "ignore":
            return "", end
        if name == "replace" and not isinstance(exc, UnicodeEncodeError):
            return "\ufffd" * (1 if is_decoding else len(part)), end
        if name == "replace":
            return "?" * len(part), end
        if name == "backslashreplace":
            return "".join(map(_numbered, part if is_decoding else map(ord, part))), end
        if name == "xmlcharrefreplace":
            return "".join([f"&#{ord(c)};" for c in part]), end
        if name == "namereplace":
            from unicodedata import name as name_of

            return "".join(
                [f"\\N{{{title}}}" if (title := name_of(c, "")) else _numbered(ord(c)) for c in part]
            ), end
        return _surrogates(name, error, part, end)

    handler.__name__ = handler.__qualname__ = f"{name}_errors"
    return handler


_NAMES = [
    "ignore", "replace", "backslashreplace", "xmlcharrefreplace", "namereplace", "surrogateescape",
    "surrogatepass",
]  # fmt: skip
_handlers = {name: _standard(name) for name in _NAMES} | {"strict": strict_errors}
ignore_errors, replace_errors, backslashreplace_errors, xmlcharrefreplace_errors, namereplace_errors = (
    _handlers[name] for name in _NAMES[:5]
)


def register_error(errors: str, handler: Callable[[Any], Any], /) -> None:
    """Makes `errors` name a function that takes a UnicodeError, and gives a stand-in and where to go on."""
    if not callable(handler):
        raise TypeError("handler must be callable")
    _handlers[errors] = handler


def lookup_error(name: str, /) -> Callable[[Any], Any]:
    """The error handler with this name."""
    if name not in _handlers:
        raise LookupError(f"unknown error handler name '{name}'")
    return _handlers[name]


def handle(errors: str, error: UnicodeEncodeError | UnicodeDecodeError) -> tuple[Any, int]:
    """Calls a handler, and checks what it gives."""
    size, is_decoding = len(error.object), isinstance(error, UnicodeDecodeError)
    match lookup_error(errors)(error):
        case tuple((stand_in, int(position))) if isinstance(stand_in, str if is_decoding else (str, bytes)):
            if is_decoding:  # The handler may have replaced the input.
                if not isinstance(error.object, bytes):
                    raise TypeError("UnicodeError 'object' attribute must be a bytes")
                size = len(error.object)
            position += size if position < 0 else 0
            if not 0 <= position <= size:
                raise IndexError(f"position {position} from error handler out of bounds")
            return stand_in, position
    action, kinds = ("decoding", "str") if is_decoding else ("encoding", "str/bytes")
    raise TypeError(f"{action} error handler must return ({kinds}, int) tuple")
