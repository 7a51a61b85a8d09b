"""The seldom needed calls of a script that owns the process, where they take more than the system's own."""

import os
import stat
import sys

import _posix
from _records import record

from ._folders import _sort_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

statvfs_result = record(
    "os.statvfs_result",
    "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax",
    "f_fsid",
)
waitid_result = record("os.waitid_result", "si_pid si_uid si_signo si_status si_code")

_names = {name[1:]: number for name, number in _posix._constants("os").items()}
sysconf_names, pathconf_names, confstr_names = (
    {name: number for name, number in _names.items() if name.startswith(prefix)}
    for prefix in ("SC", "PC", "CS")
)
NGROUPS_MAX = 65536


def _number(name: Any, known: dict[str, int]) -> Any:
    if not isinstance(name, str):
        return name
    if name not in known:
        raise ValueError("unrecognized configuration name")
    return known[name]


def sysconf(name: str | int, /) -> Any:
    """A number that describes the system."""
    return _posix._sysconf(_number(name, sysconf_names))


def confstr(name: str | int, /) -> Any:
    """A text that describes the system."""
    return _posix._confstr(_number(name, confstr_names))


def pathconf(path: Any, name: str | int) -> Any:
    """A number that describes the file system at a path or a descriptor."""
    return _posix._pathconf(path, _number(name, pathconf_names))


def statvfs(path: Any) -> Any:
    """The size and the use of the file system at a path or a descriptor."""
    return statvfs_result(_posix._statvfs(path))


def fpathconf(fd: Any, name: str | int, /) -> Any:
    """Like `pathconf`, for an open file."""
    return pathconf(fd.fileno() if hasattr(fd, "fileno") else fd, name)


def fstatvfs(fd: int, /) -> Any:
    """Like `statvfs`, for a descriptor."""
    return statvfs(range(fd).stop)


def _device_part(number: int, bits: int) -> int:
    if not -1 <= range(number).stop < 1 << bits:
        raise OverflowError("device number is out of range")
    return number


def major(device: int, /) -> int:
    """The part of a device's number that names its driver."""
    return -1 if _device_part(device, 64) < 0 else device >> 8 & 0xFFF | device >> 32 & 0xFFFFF000


def minor(device: int, /) -> int:
    """The part of a device's number that its driver reads."""
    return -1 if _device_part(device, 64) < 0 else device & 0xFF | device >> 12 & 0xFFFFFF00


def makedev(major: int, minor: int, /) -> int:
    """A device's number, from its two parts."""
    if (_device_part(major, 32), _device_part(minor, 32)) == (-1, -1):
        return -1
    return (major & 0xFFF) << 8 | (major & 0xFFFFF000) << 32 | minor & 0xFF | (minor & 0xFFFFFF00) << 12


def _scatter(buffers: Any, read: Any) -> int:
    views = [memoryview(buffer).cast("B") for buffer in buffers]
    if any(view.readonly for view in views):
        raise BufferError("Object is not writable.")
    data = rest = memoryview(read(sum(map(len, views))))
    for view in views:
        part, rest = rest[: len(view)], rest[len(view) :]
        view[: len(part)] = part
    return len(data)


def readv(fd: int, buffers: Any, /) -> int:
    """Makes one read, which fills the buffers in turn. Returns how many bytes came."""
    return _scatter(buffers, lambda size: os.read(fd, size))


def preadv(fd: int, buffers: Any, offset: int, flags: int = 0, /) -> int:
    """Like `readv`, at `offset`."""
    return _scatter(buffers, lambda size: _posix.pread(fd, size, offset, flags))  # type: ignore[call-arg]


def writev(fd: int, buffers: Any, /) -> int:
    """Writes the buffers as one. Returns how many bytes went."""
    return os.write(fd, b"".join(buffers))


def pwritev(fd: int, buffers: Any, offset: int, flags: int = 0, /) -> int:
    """Like `writev`, at `offset`."""
    return _posix.pwrite(fd, b"".join(buffers), offset, flags)  # type: ignore[call-arg]


def lockf(fd: int, command: int, length: int, /) -> None:
    """Locks, tests or unlocks `length` bytes from the position."""
    import fcntl

    if command == os.F_TEST:
        if fcntl._is_locked(fd, length):  # type: ignore[attr-defined]
            raise PermissionError(13, "Permission denied")
    elif command in (os.F_ULOCK, os.F_LOCK, os.F_TLOCK):
        operation = [fcntl.LOCK_UN, fcntl.LOCK_EX, fcntl.LOCK_EX | fcntl.LOCK_NB][command]
        fcntl.lockf(range(fd).stop, operation, length, 0, os.SEEK_CUR)
    else:
        raise OSError(22, "Invalid argument")


def posix_openpt(oflag: int, /) -> Any:
    """A descriptor for the controlling end of a new pseudo-terminal."""
    return _posix._posix_openpt(oflag | os.O_CLOEXEC)


def openpty() -> tuple[int, int]:
    """Descriptors for a new pseudo-terminal: its controlling end, and the terminal."""
    master = posix_openpt(os.O_RDWR | os.O_NOCTTY)
    try:
        os.grantpt(master)
        os.unlockpt(master)
        return master, os.open(os.ptsname(master), os.O_RDWR | os.O_NOCTTY)
    except BaseException:
        os.close(master)
        raise


def ctermid() -> str:
    """The path of this process's terminal."""
    return "/dev/tty"


def getlogin() -> str:
    """The name of the user who logged in to start this process."""
    with open("/proc/self/loginuid") as file:
        for name, *_ in _posix._users(int(file.read())):
            return name  # type: ignore[no-any-return]
    raise OSError(6, "No such device or address")


def setpgrp() -> None:
    """Makes this process the leader of a new process group."""
    os.setpgid(0, 0)


def setns(fd: Any, nstype: int = 0) -> None:
    """Moves this process to the namespace that a descriptor stands for."""
    _posix._setns(fd, nstype)


def eventfd(initval: int, flags: int = os.EFD_CLOEXEC) -> Any:
    """A descriptor for a new counter."""
    if initval < 0:
        raise ValueError("Cannot convert negative int")
    return _posix._eventfd(initval, flags)


def eventfd_read(fd: int) -> int:
    """Takes a counter's value, or 1 from that of a semaphore."""
    return int.from_bytes(os.read(fd, 8), sys.byteorder)


def eventfd_write(fd: int, value: int) -> None:
    """Adds to a counter."""
    os.write(fd, value.to_bytes(8, sys.byteorder))


def timerfd_create(clockid: int, /, *, flags: int = 0) -> Any:
    """A descriptor for a new timer."""
    return _posix._timerfd_create(clockid, flags | os.TFD_CLOEXEC)


def timerfd_settime(
    fd: int, /, *, flags: int = 0, initial: float = 0.0, interval: float = 0.0
) -> tuple[float, float]:
    """Sets a timer, and returns the seconds that were left and its earlier interval."""
    left, earlier = os.timerfd_settime_ns(
        fd, flags=flags, initial=round(initial * 1e9), interval=round(interval * 1e9)
    )
    return left / 1e9, earlier / 1e9


def timerfd_gettime(fd: int, /) -> tuple[float, float]:
    """The seconds that are left on a timer, and its interval."""
    left, interval = os.timerfd_gettime_ns(fd)
    return left / 1e9, interval / 1e9


def wait4(pid: int, options: int) -> tuple[int, int, Any]:
    """Like `waitpid`, and also returns what the child used."""
    from resource import struct_rusage

    pid, status, usage = _posix._wait4(pid, options)
    return pid, status, struct_rusage(usage)


def wait3(options: int) -> tuple[int, int, Any]:
    """Like `wait4`, for any child."""
    return wait4(-1, options)


def waitid(idtype: int, id: int, options: int, /) -> Any:
    """Waits for a child to change its state, and describes that. None if `WNOHANG` finds no change."""
    found = _posix._waitid(idtype, id, options)
    return found and waitid_result(found)


class sched_param(record("os.sched_param", "sched_priority")):  # type: ignore[misc]
    """The settings that go with a scheduling policy."""

    __module__ = "os"

    def __new__(cls, sched_priority: Any) -> Any:
        return super().__new__(cls, [sched_priority])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(self)


def _priority(param: Any) -> Any:
    if not isinstance(param, sched_param):
        raise TypeError("must have a sched_param object")
    return param.sched_priority


def sched_getparam(pid: int, /) -> Any:
    """A process's scheduling settings."""
    return sched_param(_posix._scheduling_priority(pid))


def sched_setparam(pid: int, param: sched_param, /) -> None:
    """Sets a process's scheduling settings."""
    _posix._set_scheduling(pid, _priority(param))


def sched_setscheduler(pid: int, policy: int, param: sched_param, /) -> None:
    """Sets a process's scheduling policy and its settings."""
    _posix._set_scheduling(pid, _priority(param), policy)


def sched_getaffinity(pid: int, /) -> set[int]:
    """The processors that a process may use."""
    return set(_posix._processors(pid))


def fwalk(
    top: Any = ".",
    topdown: bool = True,
    onerror: Any = None,
    *,
    follow_symlinks: bool = False,
    dir_fd: Any = None,
) -> Iterator[tuple[Any, list[Any], list[Any], int]]:
    """Like `walk`, with each folder's descriptor too. A link that is swapped in does not lead it astray."""
    top = os.fspath(top)
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NONBLOCK | (0 if follow_symlinks else os.O_NOFOLLOW)
    # Each folder that is open: its report, and the names in it that are yet to be entered.
    opened: list[tuple[Any, Iterator[Any]]] = []

    def enter(path: Any, name: Any, parent: Any) -> Iterator[Any]:
        fd = None
        try:
            if follow_symlinks or not stat.S_ISLNK(os.lstat(name, dir_fd=parent).st_mode):
                fd = os.open(name, flags, dir_fd=parent)
                folders, files = _sort_names(fd, False)
        except OSError as error:
            if fd is not None:
                os.close(fd)
            if not opened and (follow_symlinks or not isinstance(error, NotADirectoryError)):
                raise
            if opened and onerror is not None:
                onerror(error)
            return
        if fd is not None:
            if isinstance(top, bytes):
                folders, files = [*map(os.fsencode, folders)], [*map(os.fsencode, files)]
            opened.append(((path, folders, files, fd), iter(folders)))
            if topdown:
                yield opened[-1][0]

    try:
        yield from enter(top, top, dir_fd)
        while opened:
            report, names = opened[-1]
            if (name := next(names, None)) is not None:
                yield from enter(os.path.join(report[0], name), name, report[3])
                continue
            if not topdown:
                yield report
            os.close(opened.pop()[0][3])
    finally:
        for report, _ in opened:
            os.close(report[3])


supports_fd = {
    os.chdir,
    os.chmod,
    os.chown,
    os.execve,
    os.listdir,
    os.scandir,
    os.stat,
    os.truncate,
    os.utime,
}
supports_fd |= {pathconf, statvfs}
