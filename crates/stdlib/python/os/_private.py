"""What `_posix` has, for a script that does not own the process and must make do with what its host tells."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def putenv(name: Any, value: Any, /) -> None:
    """Checks a variable. Children get the environment that the host gives them."""
    name, value = os.fsdecode(name), os.fsdecode(value)
    if "\0" in name + value:
        raise ValueError("embedded null byte")
    if "=" in name:
        raise ValueError("illegal environment variable name")
    if not name:
        raise OSError(22, "Invalid argument")


def unsetenv(name: Any, /) -> None:
    """Checks the name of a variable."""
    putenv(name, "")


def closerange(fd_low: int, fd_high: int, /) -> None:
    """Closes those descriptors in the range that are open."""
    for fd in range(max(fd_low, 0), min(fd_high, 4096)):
        try:
            os.close(fd)
        except OSError:
            pass


def truncate(path: Any, length: int) -> None:
    """Makes a file `length` bytes long."""
    fd = os.dup(path) if isinstance(path, int) else os.open(path, os.O_WRONLY)
    try:
        os.ftruncate(fd, length)
    finally:
        os.close(fd)


def access(path: Any, mode: int, *, effective_ids: bool = False, follow_symlinks: bool = True) -> bool:
    """Whether the file exists, and its permission bits allow this user all that `mode` asks."""
    try:
        found = os.stat(path, follow_symlinks=follow_symlinks)
    except OSError:
        return False
    bits, user = found.st_mode, os.getuid()
    if user == 0:
        allowed = os.R_OK | os.W_OK | (os.X_OK if bits & 0o111 or bits >> 12 == 4 else 0)
    else:
        allowed = bits >> (6 if found.st_uid == user else 3 if found.st_gid == os.getgid() else 0) & 7
    return mode & ~allowed == 0
