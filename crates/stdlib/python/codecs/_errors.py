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


def _standard(name: str) -> Callable[[Any], Any]:
    def handler(exc: Any, /) -> tuple[Any, int]:
        """What stands in for the part that cannot be converted, and where to go on."""
        is_decoding = isinstance(exc, UnicodeDecodeError)
        known = UnicodeEncodeError if name in ("xmlcharrefreplace", "namereplace") else UnicodeError
        if not isinstance(exc, known) or not hasattr(exc, "object"):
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
            codes = part if is_decoding else map(ord, part)
            return "".join(
                [f"\\x{c:02x}" if c < 256 else chr(c).encode("ascii", name).decode() for c in codes]
            ), end
        if not name.startswith("surrogate"):
            return part.encode("ascii", name).decode(), end
        encoding = "ascii" if name == "surrogateescape" else error.encoding
        if is_decoding and encoding == "utf-8":
            part = error.object[error.start : (end := error.start + 3)]
        try:
            return (part.decode if is_decoding else part.encode)(encoding, name), end
        except UnicodeError, LookupError:
            raise exc from None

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
