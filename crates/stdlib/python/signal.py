"""Handlers for signals, which run in the main thread. In the sandbox, only the names work."""

from _operator import itemgetter
from enum import IntEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class _Withheld:
    def __getattr__(self, name: str) -> Any:
        def refuse(*args: object, **kwargs: object) -> None:
            raise PermissionError(13, "Permission denied")

        return refuse

    def get_handler(self, number: int, interrupt: Any) -> Any:
        _check_range(number)
        return interrupt if number == _numbers["SIGINT"] else 0


_native: Any
try:
    import _signal as _native  # type: ignore[no-redef, import-not-found]
except ImportError:
    _native = _Withheld()

# Linux's signals, in order from 1.
_TABLE = """HUP Hangup,INT Interrupt,QUIT Quit,ILL Illegal instruction,TRAP Trace/breakpoint trap,\
ABRT Aborted,BUS Bus error,FPE Floating point exception,KILL Killed,USR1 User defined signal 1,\
SEGV Segmentation fault,USR2 User defined signal 2,PIPE Broken pipe,ALRM Alarm clock,TERM Terminated,\
STKFLT Stack fault,CHLD Child exited,CONT Continued,STOP Stopped (signal),TSTP Stopped,\
TTIN Stopped (tty input),TTOU Stopped (tty output),URG Urgent I/O condition,XCPU CPU time limit exceeded,\
XFSZ File size limit exceeded,VTALRM Virtual timer expired,PROF Profiling timer expired,\
WINCH Window changed,IO I/O possible,PWR Power failure,SYS Bad system call"""
_DESCRIPTIONS = _TABLE.split(",")

NSIG = 65
ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF = range(3)

_numbers = {"SIG" + entry.split()[0]: number for number, entry in enumerate(_DESCRIPTIONS, 1)}
_numbers |= {"SIGIOT": 6, "SIGCLD": 17, "SIGPOLL": 29, "SIGRTMIN": 34, "SIGRTMAX": 64}
Signals: Any = IntEnum("Signals", _numbers, module=__name__)  # type: ignore[misc]
Handlers: Any = IntEnum("Handlers", "SIG_DFL SIG_IGN", start=0, module=__name__)  # type: ignore[misc]
Sigmasks: Any = IntEnum("Sigmasks", "SIG_BLOCK SIG_UNBLOCK SIG_SETMASK", start=0, module=__name__)  # type: ignore[misc]
globals().update(Signals.__members__ | Handlers.__members__ | Sigmasks.__members__)

pause, raise_signal = _native.pause, _native.raise_signal
pidfd_send_signal, set_wakeup_fd = _native.pidfd_send_signal, _native.set_wakeup_fd


class ItimerError(OSError):
    """A timer could not be read or set."""


class struct_siginfo(tuple):  # type: ignore[type-arg]
    """The details of a signal."""

    __slots__ = ()
    _FIELDS = ("si_signo", "si_code", "si_errno", "si_pid", "si_uid", "si_status", "si_band")

    def __repr__(self) -> str:
        return f"signal.struct_siginfo({', '.join(f'{it}={getattr(self, it)}' for it in self._FIELDS)})"


for _place, _field in enumerate(struct_siginfo._FIELDS):
    setattr(struct_siginfo, _field, property(itemgetter(_place)))


def _check_range(number: int) -> None:
    if not 0 < range(number).stop < NSIG:
        raise ValueError("signal number out of range")


def _named(kind: Any, value: Any) -> Any:
    return kind(value) if isinstance(value, int) and value in kind else value


def _as_set(numbers: Iterable[int]) -> set[Any]:
    return {_named(Signals, number) for number in numbers}


def default_int_handler(signalnum: int, frame: Any, /) -> None:
    """Raises `KeyboardInterrupt`."""
    raise KeyboardInterrupt


def getsignal(signalnum: int) -> Any:
    """A signal's handler, or None if that was not set from Python."""
    return _named(Handlers, _native.get_handler(signalnum, default_int_handler))


def signal(signalnum: int, handler: Any) -> Any:
    """Sets a signal's handler, and returns the former one."""
    former = getsignal(signalnum)
    _native.set_handler(signalnum, handler, default_int_handler)
    return former


def siginterrupt(signalnum: int, flag: bool, /) -> None:
    """Accepts only a true `flag`: every wait stops for a handler, and then goes on unless that raises."""
    _check_range(signalnum)
    if not flag:
        raise NotImplementedError("a signal's handler cannot be put off until a system call has ended")


def strsignal(signalnum: int, /) -> str | None:
    """What a signal means."""
    _check_range(signalnum)
    if signalnum >= (first := _numbers["SIGRTMIN"]):
        return f"Real-time signal {signalnum - first}"
    return _DESCRIPTIONS[signalnum - 1].split(maxsplit=1)[1] if signalnum <= len(_DESCRIPTIONS) else None


def valid_signals() -> set[Any]:
    """All the signals."""
    return _as_set(number for number in range(1, NSIG) if strsignal(number))


def _timer(which: int, *setting: float) -> tuple[float, float]:
    try:
        delay, interval = _native.timer(which, *(int(-(-seconds * 1e6 // 1)) for seconds in setting))
    except PermissionError:
        raise
    except OSError as error:
        raise ItimerError(*error.args) from None
    return delay / 1e6, interval / 1e6


def setitimer(which: int, seconds: float, interval: float = 0.0, /) -> tuple[float, float]:
    """Has a timer send its signal after a delay and then at intervals. Returns its former setting."""
    return _timer(which, seconds, interval)


def getitimer(which: int, /) -> tuple[float, float]:
    """A timer's delay and interval."""
    return _timer(which)


def alarm(seconds: int, /) -> int:
    """Has SIGALRM sent after a delay, or not at all for 0. Returns what was left of the former delay."""
    left = _timer(ITIMER_REAL, range(seconds).stop % 2**32, 0)[0]
    return max(round(left), 1) if left else 0


def pthread_kill(thread_id: int, signalnum: int, /) -> None:
    """Sends a signal to this process. Whichever thread is named, the handler runs in the main one."""
    if not isinstance(thread_id, int):
        raise TypeError(f"pthread_kill() argument 1 must be int, not {type(thread_id).__name__}")
    raise_signal(signalnum)


def pthread_sigmask(how: int, mask: Iterable[int]) -> set[Any]:
    """Changes which signals are blocked, for all threads, and returns those that were."""
    return _as_set(_native.mask(how, mask))


def sigpending() -> set[Any]:
    """The blocked signals that have arrived."""
    return _as_set(_native.pending())


def sigwaitinfo(sigset: Iterable[int], /) -> struct_siginfo:
    """Waits for one of some signals, which then does not go to its handler."""
    return struct_siginfo(_native.take(sigset))


def sigwait(sigset: Iterable[int]) -> Any:
    """Like `sigwaitinfo`, but returns only the signal."""
    return _named(Signals, sigwaitinfo(sigset)[0])


def sigtimedwait(sigset: Iterable[int], timeout: float, /) -> struct_siginfo | None:
    """Like `sigwaitinfo`, but returns None if no signal comes in time."""
    if timeout < 0:
        raise ValueError("timeout must be non-negative")
    details = _native.take(sigset, timeout)
    return details and struct_siginfo(details)
