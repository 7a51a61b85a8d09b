"""Files, folders, the environment and processes, as far as the host grants them."""

# The checker takes `_os` for the whole of its own `os`.
# mypy: disable-error-code="misc, no-redef"

import posixpath as path
import sys
from posixpath import (  # type: ignore[attr-defined]  # noqa: F401
    _as_text,
    altsep,
    curdir,
    defpath,
    devnull,
    extsep,
    pardir,
    pathsep,
    sep,
)

import _os
from _lazy_names import exports
from _os import *
from _os import _entries, _set_times

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

sys.modules["os.path"] = path

name, linesep, error = "posix", "\n", OSError
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
SEEK_SET, SEEK_CUR, SEEK_END = range(3)
O_RDONLY, O_ACCMODE, O_DIRECTORY, O_CLOEXEC = 0, 3, 0o200000, 0o2000000
EX_OK = 0
EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_NOUSER, EX_NOHOST, EX_UNAVAILABLE, EX_SOFTWARE, EX_OSERR = range(64, 72)
EX_OSFILE, EX_CANTCREAT, EX_IOERR, EX_TEMPFAIL, EX_PROTOCOL, EX_NOPERM, EX_CONFIG = range(72, 79)

WNOHANG, WUNTRACED, WCONTINUED = 1, 2, 8
P_WAIT, P_NOWAIT, P_NOWAITO = 0, 1, 1
POSIX_SPAWN_OPEN, POSIX_SPAWN_CLOSE, POSIX_SPAWN_DUP2, POSIX_SPAWN_CLOSEFROM = range(4)

supports_bytes_environ = True
supports_dir_fd: set[Any] = set()
supports_effective_ids: set[Any] = set()
supports_fd: set[Any] = {_os.stat}
supports_follow_symlinks: set[Any] = {_os.stat, _os.link}

# What would slow every import of this module down is loaded from these when it is first used.
_HOMES = {
    "os._environ": "environ environb getenv getenvb reload_environ get_exec_path _Environ",
    "os._folders": "DirEntry scandir walk makedirs removedirs renames",
    "os._records": "PathLike terminal_size get_terminal_size times times_result uname uname_result",
    "os._children": "WCOREDUMP WEXITSTATUS WIFCONTINUED WIFEXITED WIFSIGNALED WIFSTOPPED WSTOPSIG WTERMSIG "
    "execl execle execlp execlpe execv execve execvp execvpe fork forkpty popen posix_spawn posix_spawnp "
    "spawnl "
    "spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe system wait waitstatus_to_exitcode",
}
_load, __dir__ = exports(globals(), _HOMES)
_fork_hooks: dict[str, list[Any]] = {"before": [], "after_in_child": [], "after_in_parent": []}


def _refuse(*args: object, **kwargs: object) -> Any:
    """Raises `PermissionError`, because the host keeps the process to itself."""
    raise PermissionError(13, "Permission denied")


def __getattr__(wanted: str) -> Any:
    if wanted in ("abort", "_exit", "kill", "killpg", "pipe", "waitpid"):
        return _refuse
    return _load(wanted)


def fsencode(filename: Any) -> bytes:
    """A path as bytes."""
    given = _os.fspath(filename)
    return given.encode("utf-8", "surrogateescape") if isinstance(given, str) else given


def fsdecode(filename: Any) -> str:
    """A path as text."""
    return _as_text(filename)  # type: ignore[no-any-return]


def strerror(code: int, /) -> str:
    """The message for an error number."""
    import errno

    return errno._describe(code)  # type: ignore[attr-defined, no-any-return]


def fdopen(
    fd: int, mode: str = "r", buffering: int = -1, encoding: Any = None, *args: Any, **kwargs: Any
) -> Any:
    """A file object for a descriptor."""
    import io

    if not isinstance(fd, int):
        raise TypeError(f"invalid fd type ({type(fd)}, expected integer)")
    return io.open(fd, mode, buffering, encoding, *args, **kwargs)  # noqa: UP020


def utime(
    path: Any, times: Any = None, *, ns: Any = ..., dir_fd: int | None = None, follow_symlinks: bool = True
) -> None:
    """Sets when a file was last read and last changed, in seconds or in nanoseconds, or else to now."""
    parts: list[int] = []
    if times is not None and ns is not ...:
        raise ValueError("utime: you may specify either 'times' or 'ns' but not both")
    if times is not None:
        if not isinstance(times, tuple) or len(times) != 2:
            raise TypeError("utime: 'times' must be either a tuple of two ints or None")
        for time in times:
            whole, fraction = divmod(time if isinstance(time, float) else range(time).stop, 1)
            parts += int(whole), min(int(fraction * 1e9), 999_999_999)
    elif ns is not ...:
        if not isinstance(ns, tuple) or len(ns) != 2:
            raise TypeError("utime: 'ns' must be a tuple of two ints")
        for time in ns:
            if not isinstance(split := divmod(time, 10**9), tuple) or len(split) != 2:
                raise TypeError(f"{type(time).__name__}.__divmod__() must return a 2-tuple")
            parts += split
    _set_times(path, dir_fd, follow_symlinks, *parts)


def device_encoding(fd: int) -> str | None:
    """The encoding of a terminal, or None for any other file."""
    return "utf-8" if _os.isatty(fd) else None


def register_at_fork(**hooks: Any) -> None:
    """Has functions called around each fork: `before` it, `after_in_child` or `after_in_parent`."""
    if not hooks:
        raise TypeError("At least one argument is required.")
    for moment, hook in hooks.items():
        if moment not in _fork_hooks:
            raise TypeError(f"register_at_fork() got an unexpected keyword argument {moment!r}")
        if not callable(hook):
            raise TypeError(f"{moment!r} must be callable, not {type(hook).__name__}")
    for moment, hook in hooks.items():
        _fork_hooks[moment].append(hook)


try:
    from _process import get_blocking, kill, killpg, pipe, set_blocking, waitpid  # noqa: F401
except ImportError:
    pass

if _os._is_process():
    import _posix
    from _posix import *
    from _posix import _entries, _exit, _set_times  # noqa: F401

    def dup2(fd: int, fd2: int, inheritable: bool = True) -> int:
        """Makes `fd2` a descriptor for the open file of `fd`."""
        if fd == fd2 and inheritable:
            _posix.get_inheritable(fd)
            return fd2
        return _posix._dup3(fd, fd2, 0 if inheritable else O_CLOEXEC)  # type: ignore[no-any-return]

    supports_dir_fd = {access, chmod, chown, link, lstat, mkdir, mkfifo, mknod, open, readlink, rename, rmdir}
    supports_dir_fd |= {stat, symlink, unlink, utime}
    supports_effective_ids = {access}
    # It names functions that are loaded late.
    del supports_fd
    supports_follow_symlinks = {access, chown, link, stat, utime}
    _HOMES["os._unix"] = (
        "NGROUPS_MAX confstr confstr_names ctermid eventfd eventfd_read eventfd_write fpathconf fstatvfs "
        "fwalk "
        "getlogin lockf major makedev minor openpty pathconf pathconf_names posix_openpt preadv pwritev "
        "readv "
        "sched_getaffinity sched_getparam sched_param sched_setparam sched_setscheduler setns setpgrp "
        "statvfs "
        "statvfs_result supports_fd sysconf sysconf_names timerfd_create timerfd_gettime timerfd_settime "
        "wait3 wait4 waitid "
        "waitid_result writev"
    )
else:
    _HOMES["os._private"] = "access closerange putenv truncate unsetenv"

__all__ = [key for key in globals() if key[0] != "_" and key not in ("sys", "TYPE_CHECKING", "exports")]
__all__ += [key for key in " ".join(_HOMES.values()).split() if key[0] != "_"]
