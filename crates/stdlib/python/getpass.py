"""Who the user is, and asking for a password without showing it."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["GetPassWarning", "getpass", "getuser"]

_ERASE, _KILL, _END = "\x7f\b", "\x15", "\x04"


class GetPassWarning(UserWarning):
    """A password may be echoed."""


def _read_masked(source: Any, stream: Any, mask: str) -> str:
    typed = ""
    while (key := source.read(1)) not in ("\n", "\r"):
        if key in ("", _END):
            if not typed:
                raise EOFError
            break
        kept = typed[:-1] if key in _ERASE else "" if key == _KILL else typed + key
        stream.write(mask * (len(kept) - len(typed)) + "\b \b" * (len(typed) - len(kept)))
        stream.flush()
        typed = kept
    return typed


def _ask(prompt: str, source: Any, stream: Any, mask: str | None) -> str:
    stream.write(str(prompt))
    stream.flush()
    if mask:
        return _read_masked(source, stream, mask)
    if not (line := source.readline()):
        raise EOFError
    return line.removesuffix("\n")  # type: ignore[no-any-return]


def _ask_quietly(prompt: str, source: Any, stream: Any, mask: str | None) -> str:
    import termios

    earlier = termios.tcgetattr(source)
    quiet = [*earlier[:3], earlier[3] & ~(termios.ECHO | (termios.ICANON if mask else 0)), *earlier[4:]]
    termios.tcsetattr(source, termios.TCSAFLUSH, quiet)
    try:
        return _ask(prompt, source, stream, mask)
    finally:
        termios.tcsetattr(source, termios.TCSAFLUSH, earlier)
        print(file=stream, flush=True)


def fallback_getpass(prompt: str = "Password: ", stream: Any = None, *, echo_char: str | None = None) -> str:
    """Reads a line of standard input, with a warning that it may show."""
    import warnings

    warnings.warn("Can not control echo on the terminal.", GetPassWarning, stacklevel=2)
    print("Warning: Password input may be echoed.", file=stream or sys.stderr)
    return _ask(prompt, sys.stdin, stream or sys.stderr, None)


def getpass(prompt: str = "Password: ", stream: Any = None, *, echo_char: str | None = None) -> str:
    """Reads a line from the terminal without showing it, or showing `echo_char` for each key."""
    if not isinstance(echo_char, str | None):
        raise TypeError(f"'echo_char' must be a str or None, not {type(echo_char).__name__}")
    if echo_char is not None and not (len(echo_char) == 1 and " " <= echo_char <= "~"):
        raise ValueError(f"'echo_char' must be a single printable ASCII character, got: {echo_char!r}")
    if "_posix" not in sys.builtin_module_names:
        return fallback_getpass(prompt, stream)
    try:
        fd = os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        if not sys.stdin.isatty():
            return fallback_getpass(prompt, stream)
        return _ask_quietly(prompt, sys.stdin, stream or sys.stderr, echo_char)
    with open(fd) as source, open(fd, "w", closefd=False) as screen:
        return _ask_quietly(prompt, source, stream or screen, echo_char)


unix_getpass = getpass


def getuser() -> str:
    """The user's login name, from the environment or else from the system."""
    for name in filter(None, map(os.environ.get, ("LOGNAME", "USER", "LNAME", "USERNAME"))):
        return name
    try:
        import pwd

        return pwd.getpwuid(os.getuid())[0]
    except (ImportError, KeyError) as cause:
        raise OSError("No username set in the environment") from cause
