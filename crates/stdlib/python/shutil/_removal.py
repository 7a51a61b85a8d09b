"""Removing a tree.

Where the host has descriptors for folders, each name is removed from the folder that it was listed in. So a
folder that is swapped for a link meanwhile cannot lead to anything else being removed.
"""

import os
import stat
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HOLDS_FOLDERS = os.open in os.supports_dir_fd


class _Removal:
    def __init__(self, top: Any, report: Any) -> None:
        self._top, self._report = top, report
        # For each folder that is being emptied: its path, its name and the descriptor that the name is in,
        # its own
        # descriptor, and its entries.
        self._open: list[tuple[Any, Any, int | None, int | None, Any]] = []

    def _attempt(self, function: Any, path: Any, *args: Any, **options: Any) -> Any:
        try:
            return function(*args, **options)
        except OSError as error:
            # Something inside that has gone by itself is no failure.
            if path is self._top or not isinstance(error, FileNotFoundError):
                if error.errno:
                    error.filename = path
                self._report(os.path.islink if function is _refuse_link else function, path, error)

    def _enter(self, path: Any, name: Any, parent: int | None) -> None:
        if not (found := self._attempt(os.lstat, path, name, **_within(parent))):
            return
        if stat.S_ISLNK(found.st_mode):
            return self._attempt(_refuse_link, path)  # type: ignore[no-any-return]
        fd = None
        if _HOLDS_FOLDERS:
            flags = os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW
            if (fd := self._attempt(os.open, path, name, flags, dir_fd=parent)) is None:
                return
        entries: list[Any] = []
        self._open.append((path, name, parent, fd, entries))
        entries += self._attempt(os.scandir, path, path if fd is None else fd) or ()

    def run(self, dir_fd: int | None) -> None:
        try:
            self._enter(self._top, self._top, dir_fd)
            while self._open:
                path, name, parent, fd, entries = self._open[-1]
                if not entries:
                    self._open.pop()
                    if fd is not None:
                        self._attempt(os.close, path, fd)
                    self._attempt(os.rmdir, path, name, **_within(parent))
                    continue
                entry = entries.pop()
                inner = os.path.join(path, os.fsencode(entry.name) if isinstance(path, bytes) else entry.name)
                if _is_folder(entry):
                    self._enter(inner, entry.path, fd)
                else:
                    self._attempt(os.unlink, inner, entry.path, **_within(fd))
        finally:
            for *_, fd, _ in self._open:
                if fd is not None:
                    os.close(fd)


def _within(folder: int | None) -> dict[str, int]:
    return {} if folder is None else {"dir_fd": folder}


def _is_folder(entry: Any) -> Any:
    try:
        return entry.is_dir(follow_symlinks=False)
    except OSError:
        return False


def _refuse_link() -> None:
    raise OSError("Cannot call rmtree on a symbolic link")


def rmtree(
    path: Any,
    ignore_errors: bool = False,
    onerror: Any = None,
    *,
    onexc: Any = None,
    dir_fd: int | None = None,
) -> None:
    """Removes a tree. `onexc` is told the function, the path and the exception of each failure."""
    top = os.fspath(path)

    def report(function: Any, target: Any, error: OSError) -> None:
        if ignore_errors:
            return
        if not (onexc or onerror):
            raise error
        (onexc or onerror)(function, path if target is top else target, error if onexc else sys.exc_info())

    _Removal(top, report).run(dir_fd)


rmtree.__module__ = "shutil"
rmtree.avoids_symlink_attacks = _HOLDS_FOLDERS  # type: ignore[attr-defined]
