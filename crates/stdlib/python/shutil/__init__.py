"""Copying, moving and removing files and trees."""

import os
import stat

from _lazy_names import exports

from ._removal import rmtree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = [
    "Error", "SameFileError", "SpecialFileError", "copy", "copy2", "copyfile", "copyfileobj", "copymode",
    "copystat", "copytree", "get_terminal_size", "ignore_patterns", "move", "rmtree", "which",
]  # fmt: skip

COPY_BUFSIZE = 256 << 10


class Error(OSError):
    """An operation on files failed, in one place or in several."""


class SameFileError(Error):
    """The source and the destination are one file."""


class SpecialFileError(OSError):
    """The operation does not suit a special file, such as a pipe."""


class ReadError(OSError):
    """An archive cannot be unpacked."""


class RegistryError(Exception):
    """An extension already belongs to another format."""


def _same_file(first: Any, second: Any) -> bool:
    return os.path.exists(first) and os.path.exists(second) and os.path.samefile(first, second)


def copyfileobj(fsrc: Any, fdst: Any, length: int = 0) -> None:
    """Writes the rest of one open file to another."""
    while data := fsrc.read(length or COPY_BUFSIZE):
        fdst.write(data)


def _copy_in_kernel(source: int, target: int) -> bool:
    """False if nothing has been copied, as for a file whose contents are made up as it is read."""
    has_begun = False
    try:
        while hasattr(os, "sendfile") and os.sendfile(target, source, None, 1 << 30):
            has_begun = True
    except OSError:
        if has_begun:
            raise
    return has_begun


def copyfile(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    """Copies a file's contents, and returns `dst`."""
    if _same_file(src, dst):
        raise SameFileError(f"{src!r} and {dst!r} are the same file")
    for path in src, dst:
        if os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode):
            raise SpecialFileError(f"`{os.fspath(path)}` is a named pipe")
    if not follow_symlinks and os.path.islink(src):
        os.symlink(os.readlink(src), dst)
    else:
        if os.fsdecode(dst).endswith("/") and os.path.isfile(src) and not os.path.exists(dst):
            raise FileNotFoundError(f"Directory does not exist: {dst}")
        with open(src, "rb") as source, open(dst, "wb") as copy:
            if not _copy_in_kernel(source.fileno(), copy.fileno()):
                copyfileobj(source, copy)
    return dst


def _are_links(src: Any, dst: Any, follow_symlinks: bool) -> bool:
    return not follow_symlinks and os.path.islink(src) and os.path.islink(dst)


def copymode(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    """Copies a file's permission bits."""
    if not _are_links(src, dst, follow_symlinks):
        os.chmod(dst, stat.S_IMODE(os.stat(src).st_mode))


def copystat(src: Any, dst: Any, *, follow_symlinks: bool = True) -> None:
    """Copies a file's times, extended attributes and permission bits."""
    follows = not _are_links(src, dst, follow_symlinks)
    found = os.stat(src, follow_symlinks=follows)
    if follows or os.utime in os.supports_follow_symlinks:
        os.utime(dst, ns=(found.st_atime_ns, found.st_mtime_ns), follow_symlinks=follows)
    if hasattr(os, "listxattr"):
        _copy_attributes(src, dst, follows)
    if follows:
        os.chmod(dst, stat.S_IMODE(found.st_mode))


def _copy_attributes(src: Any, dst: Any, follows: bool) -> None:
    """Leaves out those that this user may not set, or that the file system does not have."""

    def attempt(call: Any, *args: Any) -> Any:
        try:
            return call(*args, follow_symlinks=follows)
        except OSError as error:
            from errno import EACCES, EINVAL, ENODATA, ENOTSUP, EPERM

            if error.errno not in (EACCES, EINVAL, ENODATA, ENOTSUP, EPERM):
                raise

    for name in attempt(os.listxattr, src) or ():
        if (value := attempt(os.getxattr, src, name)) is not None:
            attempt(os.setxattr, dst, name, value)


def _destination(src: Any, dst: Any) -> Any:
    return os.path.join(dst, os.path.basename(src)) if os.path.isdir(dst) else dst


def copy(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    """Copies a file and its permission bits, to a path or into a folder. Returns the new path."""
    made = copyfile(src, _destination(src, dst), follow_symlinks=follow_symlinks)
    copymode(src, made, follow_symlinks=follow_symlinks)
    return made


def copy2(src: Any, dst: Any, *, follow_symlinks: bool = True) -> Any:
    """Like `copy`, and also keeps the times."""
    made = copyfile(src, _destination(src, dst), follow_symlinks=follow_symlinks)
    copystat(src, made, follow_symlinks=follow_symlinks)
    return made


def ignore_patterns(*patterns: str) -> Callable[[Any, list[str]], set[str]]:
    """An `ignore` function for `copytree`, which leaves out the names that match any of these."""
    import fnmatch

    return lambda path, names: {name for pattern in patterns for name in fnmatch.filter(names, pattern)}


def copytree(
    src: Any,
    dst: Any,
    symlinks: bool = False,
    ignore: Any = None,
    copy_function: Any = copy2,
    ignore_dangling_symlinks: bool = False,
    dirs_exist_ok: bool = False,
) -> Any:
    """Copies a tree, and returns `dst`. What cannot be copied is listed in one `Error` at the end."""
    names = os.listdir(src)
    failures: list[tuple[Any, Any, str]] = []
    ignored = ignore(os.fspath(src), list(names)) if ignore else ()
    os.makedirs(dst, exist_ok=dirs_exist_ok)
    for name in [name for name in names if name not in ignored]:
        source, target = os.path.join(src, name), os.path.join(dst, name)
        try:
            if symlinks and os.path.islink(source):
                os.symlink(os.readlink(source), target)
                copystat(source, target, follow_symlinks=False)
            elif os.path.isdir(source):
                copytree(
                    source, target, symlinks, ignore, copy_function, ignore_dangling_symlinks, dirs_exist_ok
                )
            elif os.path.exists(source) or not ignore_dangling_symlinks:
                copy_function(source, target)
        except OSError as error:
            failures += error.args[0] if type(error) is Error else [(source, target, str(error))]
    try:
        copystat(src, dst)
    except OSError as error:
        failures.append((src, dst, str(error)))
    if failures:
        raise Error(failures)
    return dst


def move(src: Any, dst: Any, copy_function: Any = copy2) -> Any:
    """Moves a file or a tree, to a path or into a folder, by copying if need be. Returns the new path."""
    if os.path.isdir(dst):
        if _same_file(src, dst) and not os.path.islink(src):
            return os.rename(src, dst)
        target = os.path.join(dst, os.path.basename(os.fspath(src).rstrip("/")))
        if os.path.exists(target):
            raise Error(f"Destination path '{target}' already exists")
    else:
        target = dst
    try:
        os.rename(src, target)
        return target
    except OSError:
        is_tree = os.path.isdir(src) and not os.path.islink(src)
        if is_tree and (os.path.realpath(dst) + "/").startswith(os.path.realpath(src) + "/"):
            raise Error(f"Cannot move a directory '{src}' into itself '{dst}'.") from None
    if is_tree:
        copytree(src, target, symlinks=True, copy_function=copy_function)
    elif os.path.islink(src):
        os.symlink(os.readlink(src), target)
    else:
        copy_function(src, target)
    (rmtree if is_tree else os.unlink)(src)
    return target


def which(cmd: Any, mode: int = os.F_OK | os.X_OK, path: Any = None) -> Any:
    """The path of the program that a shell would run for `cmd`, or None."""
    name, listed = os.fsdecode(cmd), os.fsdecode(os.environ.get("PATH", os.defpath) if path is None else path)
    for folder in [""] if "/" in name else listed.split(os.pathsep) if listed else []:
        candidate = os.path.join(folder, name)
        if os.access(candidate, mode) and not os.path.isdir(candidate):
            return os.fsencode(candidate) if isinstance(cmd, bytes) else candidate
    return None


def get_terminal_size(fallback: tuple[int, int] = (80, 24)) -> os.terminal_size:
    """The size that `COLUMNS` and `LINES` give, or else the terminal's, or else `fallback`."""
    try:
        measured: Any = os.get_terminal_size()
    except OSError:
        measured = 0, 0
    settings = [os.environ.get(name, "").strip() for name in ("COLUMNS", "LINES")]
    size = [int(text) if text.isdecimal() else 0 for text in settings]
    return os.terminal_size((size[0] or measured[0] or fallback[0], size[1] or measured[1] or fallback[1]))


def _system_call(name: str) -> Any:
    return getattr(os, name, os._refuse)  # type: ignore[attr-defined]


def _account(given: Any, kind: str) -> Any:
    if not isinstance(given, str):
        return -1 if given is None else given
    try:
        return (__import__("pwd").getpwnam if kind == "user" else __import__("grp").getgrnam)(given)[2]
    except ImportError, KeyError:
        raise LookupError(f"no such {kind}: {given!r}") from None


def chown(
    path: Any, user: Any = None, group: Any = None, *, dir_fd: int | None = None, follow_symlinks: bool = True
) -> None:
    """Sets a file's owner, its group or both, by name or by number."""
    if user is None and group is None:
        raise ValueError("user and/or group must be set")
    owners = _account(user, "user"), _account(group, "group")
    _system_call("chown")(path, *owners, dir_fd=dir_fd, follow_symlinks=follow_symlinks)


def disk_usage(path: Any) -> Any:
    """The `total`, `used` and `free` bytes of the file system at a path."""
    from ._usage import usage

    found = _system_call("statvfs")(path)
    return usage(
        *(
            found.f_frsize * blocks
            for blocks in (found.f_blocks, found.f_blocks - found.f_bfree, found.f_bavail)
        )
    )


_ARCHIVING = (
    "get_archive_formats get_unpack_formats make_archive register_archive_format register_unpack_format "
    "unpack_archive unregister_archive_format unregister_unpack_format"
)
__getattr__, __dir__ = exports(globals(), {"shutil._archives": _ARCHIVING})
__all__ += ["chown", "disk_usage"]
__all__ += [name for name in _ARCHIVING.split()]
