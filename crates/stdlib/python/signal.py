"""The names of signals. Handling them is not supported, but Ctrl-C raises `KeyboardInterrupt`."""

from enum import IntEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Signals(IntEnum):
    """The signals whose numbers POSIX fixes."""

    SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT = range(1, 7)
    SIGFPE, SIGKILL, SIGSEGV, SIGPIPE, SIGALRM, SIGTERM = 8, 9, 11, 13, 14, 15


class Handlers(IntEnum):
    """The default action for a signal, and ignoring it."""

    SIG_DFL, SIG_IGN = 0, 1


globals().update(Signals.__members__ | Handlers.__members__)


def default_int_handler(signalnum: int, frame: Any, /) -> None:
    """Raises `KeyboardInterrupt`."""
    raise KeyboardInterrupt


def getsignal(signalnum: int, /) -> Any:
    """What a signal does."""
    return default_int_handler if signalnum == Signals.SIGINT else Handlers.SIG_DFL


def signal(*args: Any) -> None:
    """Raises `ValueError`, as CPython does wherever it cannot set a handler."""
    raise ValueError("signal handlers are not supported")


alarm = pause = raise_signal = set_wakeup_fd = setitimer = signal
