"""Files, folders and the environment, as far as the host grants them. Other processes are out of reach."""

# The checker takes `_os` for the whole of its own `os`.
# mypy: disable-error-code="misc, no-redef"

import posixpath as path
import sys
from posixpath import altsep, curdir, defpath, devnull, extsep, pardir, pathsep, sep  # noqa: F401

import _os
from _lazy_names import exports
from _os import *

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

sys.modules["os.path"] = path

name, linesep, error = "posix", "\n", OSError
F_OK, X_OK, W_OK, R_OK = 0, 1, 2, 4
SEEK_SET, SEEK_CUR, SEEK_END = range(3)
O_RDONLY, O_ACCMODE, O_DIRECTORY, O_CLOEXEC = 0, 3, 0o200000, 0o2000000
EX_OK = 0
EX_USAGE, EX_DATAERR, EX_NOINPUT, EX_NOUSER, EX_NOHOST, EX_UNAVAILABLE, EX_SOFTWARE, EX_OSERR = range(64, 72)
EX_OSFILE, EX_CANTCREAT, EX_IOERR, EX_TEMPFAIL, EX_PROTOCOL, EX_NOPERM, EX_CONFIG = range(72, 79)

supports_bytes_environ = False
supports_dir_fd: set[Any] = set()
supports_effective_ids: set[Any] = set()
supports_fd, supports_follow_symlinks = {_os.stat}, {_os.stat}

# What would slow every import of this module down is loaded from these when it is first used.
_HOMES = {
    "os._environ": "environ getenv putenv unsetenv reload_environ get_exec_path _Environ",
    "os._folders": "DirEntry scandir walk makedirs removedirs renames",
    "os._records": "PathLike terminal_size get_terminal_size times times_result uname uname_result",
}
_load, __dir__ = exports(globals(), _HOMES)
_NEED_PROCESSES = [
    "abort", "execl", "execle", "execlp", "execlpe", "execv", "execve", "execvp", "execvpe", "fork",
    "forkpty", "kill", "killpg", "pipe", "popen", "posix_spawn", "spawnl", "spawnv", "spawnve", "system",
    "wait", "waitpid", "_exit",
]  # fmt: skip


def __getattr__(wanted: str) -> Any:
    def refuse(*args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(f"os.{wanted}() is not supported: a script cannot control processes")

    return refuse if wanted in _NEED_PROCESSES else _load(wanted)


def fsencode(filename: Any) -> bytes:
    """A path as bytes."""
    given = _os.fspath(filename)
    return given.encode("utf-8", "surrogateescape") if isinstance(given, str) else given


def fsdecode(filename: Any) -> str:
    """A path as text."""
    return path._as_text(filename)  # type: ignore[attr-defined, no-any-return]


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


def closerange(fd_low: int, fd_high: int, /) -> None:
    """Closes those descriptors in the range that are open."""
    for fd in range(max(fd_low, 0), min(fd_high, 4096)):
        try:
            _os.close(fd)
        except OSError:
            pass


def truncate(path: Any, length: int) -> None:
    """Makes a file `length` bytes long."""
    fd = _os.dup(path) if isinstance(path, int) else _os.open(path, _os.O_WRONLY)
    try:
        _os.ftruncate(fd, length)
    finally:
        _os.close(fd)


def access(path: Any, mode: int, *, effective_ids: bool = False, follow_symlinks: bool = True) -> bool:
    """Whether the file exists, and its permission bits allow this user all that `mode` asks."""
    try:
        found = _os.stat(path, follow_symlinks=follow_symlinks)
    except OSError:
        return False
    bits, user = found.st_mode, _os.getuid()
    if user == 0:
        allowed = R_OK | W_OK | (X_OK if bits & 0o111 or bits >> 12 == 4 else 0)
    else:
        allowed = bits >> (6 if found.st_uid == user else 3 if found.st_gid == _os.getgid() else 0) & 7
    return mode & ~allowed == 0


def utime(path: Any, times: Any = None, *, ns: Any = None, follow_symlinks: bool = True) -> None:
    """Sets when a file was last read and last changed, in seconds or in nanoseconds, or else to now."""
    if times is not None and ns is not None:
        raise ValueError("utime: you may specify either 'times' or 'ns' but not both")
    if not follow_symlinks and _os._file_type(path, False) == 0o120000:
        raise NotImplementedError("utime: follow_symlinks unavailable on this platform")
    if times is not None:
        if not isinstance(times, tuple) or len(times) != 2:
            raise TypeError("utime: 'times' must be either a tuple of two ints or None")
        ns = [int(whole) * 10**9 + int(fraction * 1e9) for whole, fraction in (divmod(t, 1) for t in times)]
    elif ns is None:
        import time

        ns = [time.time_ns()] * 2
    elif not isinstance(ns, tuple) or len(ns) != 2:
        raise TypeError("utime: 'ns' must be a tuple of two ints")
    _os._set_times(path, *ns)


def readinto(fd: int, buffer: Any, /) -> int:
    """Reads into a buffer, and returns how many bytes came."""
    view = memoryview(buffer).cast("B")
    data = _os.read(fd, len(view))
    view[: len(data)] = data
    return len(data)


def device_encoding(fd: int) -> str | None:
    """The encoding of a terminal, or None for any other file."""
    return "UTF-8" if _os.isatty(fd) else None


def register_at_fork(*, before: Any = None, after_in_child: Any = None, after_in_parent: Any = None) -> None:
    """Accepts functions to call around a fork, which never happens."""


__all__ = [key for key in globals() if key[0] != "_" and key not in ("sys", "TYPE_CHECKING", "exports")]
__all__ += [key for key in " ".join(_HOMES.values()).split() if key[0] != "_"]
