"""Controlling open files, and locking them."""

import struct
import time

import _posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_C = _posix._constants("fcntl")
globals().update(_C, FASYNC=_posix.O_ASYNC)
globals().update(
    DN_ACCESS=1, DN_MODIFY=2, DN_CREATE=4, DN_DELETE=8, DN_RENAME=16, DN_ATTRIB=32, DN_MULTISHOT=1 << 31
)

_MAX_COPIED = 1024
# The kind of lock, what its start counts from, the start, the length and the holder.
_LOCK = struct.Struct("hhqqi0q")
_WITHOUT_WAITING = {_C["F_SETLKW"]: _C["F_SETLK"], _C["F_OFD_SETLKW"]: _C["F_OFD_SETLK"]}


def _descriptor(file: Any) -> Any:
    fd = file.fileno() if not hasattr(file, "__index__") and hasattr(file, "fileno") else file
    if isinstance(fd, int) and fd < 0:
        raise ValueError(f"file descriptor cannot be a negative integer ({fd})")
    return fd


def _until_granted(attempt: Callable[[], Any]) -> Any:
    # The system's own wait could not be given up at a limit or a signal without the lock being granted later.
    pause = 0.0002
    while True:
        try:
            return attempt()
        except BlockingIOError:
            time.sleep(pause := min(pause * 1.5, 0.02))


def _control(is_ioctl: bool, fd: Any, request: int, arg: Any) -> Any:
    if hasattr(arg, "__index__"):
        return _posix._control(is_ioctl, _descriptor(fd), request, arg)[0]
    data = arg.encode() if isinstance(arg, str) else bytes(memoryview(arg))
    if len(data) > _MAX_COPIED:
        raise ValueError(f"{'ioctl' if is_ioctl else 'fcntl'} argument 3 is too long")
    return _posix._control(is_ioctl, _descriptor(fd), request, data)[1]


def fcntl(fd: Any, cmd: int, arg: Any = 0, /) -> Any:
    """Runs a command on an open file. Given bytes, it returns what the system has made of them."""
    if cmd in _WITHOUT_WAITING:
        return _until_granted(lambda: _control(False, fd, _WITHOUT_WAITING[cmd], arg))
    return _control(False, fd, cmd, arg)


def ioctl(fd: Any, request: int, arg: Any = 0, mutate_flag: bool = True, /) -> Any:
    """Like `fcntl`, for a device. A writable buffer is changed in place unless `mutate_flag` is false."""
    if not mutate_flag or isinstance(arg, str) or hasattr(arg, "__index__") or memoryview(arg).readonly:
        return _control(True, fd, request, arg)
    with memoryview(arg) as given, given.cast("B") as view:
        result, view[:] = _posix._control(True, _descriptor(fd), request, view)
    return result


def flock(fd: Any, operation: int, /) -> None:
    """Locks or unlocks a whole file."""
    fd = _descriptor(fd)
    if operation & _C["LOCK_NB"]:
        _posix._flock(fd, operation)
    else:
        _until_granted(lambda: _posix._flock(fd, operation | _C["LOCK_NB"]))


def lockf(fd: Any, cmd: int, len: int = 0, start: int = 0, whence: int = 0, /) -> None:
    """Locks or unlocks a part of a file. A length of 0 reaches to its end."""
    if cmd == _C["LOCK_UN"]:
        kind = "F_UNLCK"
    elif cmd & (_C["LOCK_SH"] | _C["LOCK_EX"]):
        kind = "F_RDLCK" if cmd & _C["LOCK_SH"] else "F_WRLCK"
    else:
        raise ValueError("unrecognized lockf argument")
    fcntl(
        fd, _C["F_SETLK" if cmd & _C["LOCK_NB"] else "F_SETLKW"], _LOCK.pack(_C[kind], whence, start, len, 0)
    )


def _is_locked(fd: int, length: int) -> bool:
    """Whether another process holds a lock on that much from the position."""
    found = fcntl(fd, _C["F_GETLK"], _LOCK.pack(_C["F_WRLCK"], 1, 0, length, 0))
    return bool(_LOCK.unpack(found)[0] != _C["F_UNLCK"])
