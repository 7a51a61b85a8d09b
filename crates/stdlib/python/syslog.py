"""Messages for the system's log, sent to its socket as RFC 3164 describes."""

import operator
import os
import socket
import sys
import threading
import time
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOG_EMERG, LOG_ALERT, LOG_CRIT, LOG_ERR, LOG_WARNING, LOG_NOTICE, LOG_INFO, LOG_DEBUG = range(8)
LOG_PID, LOG_CONS, LOG_ODELAY, LOG_NDELAY, LOG_NOWAIT, LOG_PERROR = (1 << bit for bit in range(6))
LOG_KERN, LOG_USER, LOG_MAIL, LOG_DAEMON, LOG_AUTH, LOG_SYSLOG = range(0, 48, 8)
LOG_LPR, LOG_NEWS, LOG_UUCP, LOG_CRON, LOG_AUTHPRIV, LOG_FTP = range(48, 96, 8)
LOG_LOCAL0, LOG_LOCAL1, LOG_LOCAL2, LOG_LOCAL3 = range(128, 160, 8)
LOG_LOCAL4, LOG_LOCAL5, LOG_LOCAL6, LOG_LOCAL7 = range(160, 192, 8)

_ADDRESS, _LEVEL_BITS, _FACILITY_BITS = "/dev/log", 7, 0x3F8


class _Log:
    """The one connection, and its settings."""

    ident: str | None = None
    sock: Any = None
    options, facility, mask, lock = 0, LOG_USER, 0xFF, threading.RLock()

    def connect(self) -> None:
        for kind in () if self.sock else (socket.SOCK_DGRAM, socket.SOCK_STREAM):
            self.sock = socket.socket(socket.AF_UNIX, kind)
            try:
                self.sock.connect(_ADDRESS)
                return
            except OSError as error:
                self.disconnect()
                # As in C, a system with no logger is no error. A host's refusal is.
                if isinstance(error, PermissionError):
                    raise

    def disconnect(self) -> None:
        if self.sock:
            self.sock.close()
        self.sock = None

    def send(self, data: bytes) -> bool:
        # Twice, since the logger may have restarted.
        for _ in range(2):
            self.connect()
            if not self.sock:
                break
            with suppress(OSError):
                self.sock.sendall(data + b"\0" if self.sock.type == socket.SOCK_STREAM else data)
                return True
            self.disconnect()
        return False


_log = _Log()


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"argument must be str, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError("embedded null character")
    return value


def openlog(ident: str | None = None, logoption: int = 0, facility: int = LOG_USER) -> None:
    """Sets the name that starts each message, the options, and the usual facility."""
    sys.audit("syslog.openlog", ident, logoption, facility)
    with _log.lock:
        _log.ident = None if ident is None else _text(ident)
        _log.options, _log.facility = operator.index(logoption), facility & _FACILITY_BITS or _log.facility
        if logoption & LOG_NDELAY:
            _log.connect()


def syslog(*args: Any) -> None:
    """Logs a message, which may come after a priority."""
    if len(args) not in (1, 2):
        raise TypeError("syslog.syslog requires 1 to 2 arguments")
    priority, message = operator.index(args[0]) if args[1:] else LOG_INFO, _text(args[-1])
    sys.audit("syslog.syslog", priority, message)
    if not _log.mask & LOG_MASK(priority & _LEVEL_BITS):
        return
    with _log.lock:
        name = os.path.basename("".join(sys.argv[:1])) or "vm" if _log.ident is None else _log.ident
        line = f"{name}[{os.getpid()}]: {message}" if _log.options & LOG_PID else f"{name}: {message}"
        if _log.options & LOG_PERROR:
            print(line.removesuffix("\n"), file=sys.__stderr__)
        code = (priority & _FACILITY_BITS or _log.facility) | priority & _LEVEL_BITS
        if not _log.send(f"<{code}>{time.asctime()[4:19]} {line}".encode()) and _log.options & LOG_CONS:
            with suppress(OSError), open("/dev/console", "r+b", buffering=0) as console:
                console.write(f"{line}\r\n".encode())


def closelog() -> None:
    """Disconnects, and forgets what `openlog` set."""
    sys.audit("syslog.closelog")
    with _log.lock:
        _log.disconnect()
        _log.ident, _log.options, _log.facility = None, 0, LOG_USER


def setlogmask(maskpri: int, /) -> int:
    """Chooses the levels that are logged, unless the mask is 0. Returns the mask as it was."""
    sys.audit("syslog.setlogmask", maskpri)
    previous, _log.mask = _log.mask, operator.index(maskpri) or _log.mask
    return previous


def LOG_MASK(pri: int, /) -> int:
    """The mask for one level."""
    return 1 << pri


def LOG_UPTO(pri: int, /) -> int:
    """The mask for a level and those that are more urgent."""
    return (2 << pri) - 1
