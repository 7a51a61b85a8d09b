"""How objects and requests pass between interpreters."""

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The name under which another interpreter runs the main program, to find the functions and classes in it.
STAND_IN = "<fake __main__>"
# What `marshal` gives back as it was. It is much quicker than `pickle`.
_PLAIN = frozenset({type(None), bool, int, float, complex, str, bytes})
_DEEPEST_PLAIN = 8

_main_file: str | None = None


class InterpreterError(Exception):
    """Something could not be done with an interpreter."""

    __module__ = "concurrent.interpreters"


class NotShareableError(TypeError):
    """An object cannot pass to another interpreter."""

    __module__ = "concurrent.interpreters"


def main_file() -> str | None:
    """The file of the first interpreter's main program, if that has one."""
    file = _main_file or getattr(sys.modules.get("__main__"), "__file__", None)
    return file if type(file) is str else None


def main_namespace() -> dict[str, Any]:
    return vars(sys.modules.setdefault("__main__", type(sys)("__main__")))


def stand_in() -> Any:
    """The main program as a module, which is run at the first need."""
    if STAND_IN not in sys.modules and _main_file is not None:
        module = sys.modules[STAND_IN] = type(sys)(STAND_IN)
        module.__file__ = _main_file
        try:
            with open(_main_file, "rb") as file:
                exec(compile(file.read(), _main_file, "exec"), vars(module))  # noqa: S102
        except BaseException:
            del sys.modules[STAND_IN]
            raise
    return sys.modules.get(STAND_IN)


def _is_plain(value: Any, depth: int = _DEEPEST_PLAIN) -> bool:
    if (kind := type(value)) is dict:
        return _is_plain([*value], depth) and _is_plain([*value.values()], depth)
    if kind is tuple or kind is list:
        return _PLAIN.issuperset(map(type, value)) or (
            depth > 0 and all(_is_plain(it, depth - 1) for it in value)
        )
    return kind in _PLAIN


def pack(value: Any) -> bytes:
    try:
        if _is_plain(value):
            return b"m" + marshal.dumps(value)
        from ._pickling import dumps

        return b"p" + dumps(value)
    except Exception as error:
        raise NotShareableError(f"{error}: the object does not support cross-interpreter data") from error


def unpack(data: bytes) -> Any:
    if data[:1] == b"m":
        return marshal.loads(data[1:])
    from ._pickling import loads

    try:
        return loads(data[1:])
    except Exception as error:
        raise NotShareableError(f"object could not be unpickled: {error}") from error


def _carry_out(action: str, subject: Any, args: Any = (), kwargs: Any = None) -> Any:
    if action == "call":
        return subject(*args, **kwargs)
    if action == "bind":
        return main_namespace().update(subject)
    code = compile(subject, "<script>", "exec") if isinstance(subject, str | bytes) else subject
    exec(code, main_namespace())  # noqa: S102
    return None


def _describe(error: BaseException) -> Any:
    from traceback import format_exception, format_exception_only
    from types import SimpleNamespace

    # The frames of this module mean nothing to the caller.
    while error.__traceback__ and error.__traceback__.tb_frame.f_globals is globals():
        error.__traceback__ = error.__traceback__.tb_next
    kind = SimpleNamespace(
        {it: getattr(type(error), it) for it in ("__name__", "__qualname__", "__module__")}
    )
    formatted, errdisplay = (
        format_exception_only(error)[-1].rstrip(),
        "".join(format_exception(error)).rstrip(),
    )
    return SimpleNamespace(type=kind, msg=str(error), formatted=formatted, errdisplay=errdisplay)


def _answer(request: Any) -> Any:
    try:
        return "returned", _carry_out(*request)
    except BaseException as error:  # noqa: BLE001
        try:
            return "failed", _describe(error), pack(error)
        except NotShareableError:
            return "failed", _describe(error)


def serve(message: bytes) -> bytes:
    """Answers one request from the interpreter that made this one."""
    global _main_file
    setup, request = marshal.loads(message)
    if setup is not None:
        sys.path[:], sys.argv, _main_file = setup
    try:
        return pack(_answer(unpack(request)))
    except NotShareableError as error:
        return pack(("unshareable", str(error)))
