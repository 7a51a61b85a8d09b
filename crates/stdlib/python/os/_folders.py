"""Listing folders, and working on whole chains and trees of them."""

import os
from posixpath import exists, isdir, islink, join, split
from stat import S_IFDIR, S_IFLNK, S_IFREG

from _os import fspath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self


class DirEntry:
    """A name in a folder, which remembers what it learns about its file."""

    __module__ = "os"
    __slots__ = "_folder", "_inode", "_own", "_reached", "_type", "name", "path"
    __class_getitem__: Any = classmethod(type(list[int]))
    name: Any
    path: Any
    _type: int
    _inode: int
    # The descriptor that `path` is relative to, and what `stat` has found of the name and of what it leads
    # to.
    _folder: int | None
    _own: os.stat_result | None
    _reached: os.stat_result | None

    def __init__(self, *args: object) -> None:
        raise TypeError("cannot create 'posix.DirEntry' instances")

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'posix.DirEntry' object")

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def __fspath__(self) -> Any:
        return self.path

    def _type_reached(self, follows: bool) -> int:
        if self._type and not (follows and self._type == S_IFLNK):
            return self._type
        try:
            return self.stat(follow_symlinks=follows).st_mode & 0o170000
        except FileNotFoundError:
            return 0

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._type_reached(follow_symlinks) == S_IFDIR

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._type_reached(follow_symlinks) == S_IFREG

    def is_symlink(self) -> bool:
        return self._type_reached(False) == S_IFLNK

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        if follow_symlinks and self.is_symlink():
            self._reached = self._reached or os.stat(self.path, dir_fd=self._folder)
            return self._reached
        self._own = self._own or os.lstat(self.path, dir_fd=self._folder)
        return self._own

    def inode(self) -> int:
        return self._inode


def _make_entries(found: list[tuple[Any, int, int]], prefix: Any, folder: int | None) -> Iterator[DirEntry]:
    for name, kind, inode in found:
        entry = object.__new__(DirEntry)
        entry.name, entry.path, entry._type, entry._inode = name, prefix + name, kind, inode
        entry._folder, entry._own, entry._reached = folder, None, None
        yield entry


class ScandirIterator:
    """The folder is read at once, so this holds no descriptor."""

    def __init__(self, folder: Any) -> None:
        found = os._entries(folder)  # type: ignore[attr-defined]
        if isinstance(folder, int):
            self._entries = _make_entries(found, "", folder)
        else:
            self._entries = _make_entries(found, join(folder, folder[:0]), None)

    def __iter__(self) -> Self:
        return self

    __enter__ = __iter__

    def __next__(self) -> DirEntry:
        return next(self._entries)

    def __exit__(self, *details: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'posix.ScandirIterator' object")

    def close(self) -> None:
        self._entries = iter([])


def scandir(path: Any = None) -> ScandirIterator:
    """An iterator of a `DirEntry` for each name in a folder."""
    return ScandirIterator("." if path is None else path if isinstance(path, int) else fspath(path))


def _sort_names(folder: Any, links_are_files: bool) -> tuple[list[Any], list[Any]]:
    """The names of the folders in a folder, and those of the rest."""
    folders: list[Any] = []
    files: list[Any] = []
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                is_folder = entry.is_dir(follow_symlinks=not links_are_files)
            except OSError:
                is_folder = False
            (folders if is_folder else files).append(entry.name)
    return folders, files


def _walk(top: Any, topdown: bool, onerror: Any, follows: bool, links_are_files: bool) -> Iterator[Any]:
    # A tuple is a finished report, which waits for those of the folders inside it.
    pending = [top]
    while pending:
        folder = pending.pop()
        if isinstance(folder, tuple):
            yield folder
            continue
        try:
            folders, files = _sort_names(folder, links_are_files)
        except OSError as error:
            if onerror is not None:
                onerror(error)
            continue
        if topdown:
            yield folder, folders, files
        else:
            pending.append((folder, folders, files))
        inner = [join(folder, name) for name in reversed(folders)]
        pending += [path for path in inner if follows or not islink(path)]


def walk(
    top: Any,
    topdown: bool = True,
    onerror: Callable[[OSError], object] | None = None,
    followlinks: bool = False,
) -> Iterator[Any]:
    """Yields the path, the folder names and the file names of each folder in a tree.

    From the top down, taking a name out of the folder names keeps the walk out of that folder.
    """
    yield from _walk(fspath(top), topdown, onerror, followlinks, False)


def _parent(name: Any) -> Any:
    head, tail = split(name)
    return head if tail else split(head)[0]


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    """Makes a folder, and any that are missing above it."""
    missing = [fspath(name)]
    while (parent := _parent(missing[-1])) and parent != missing[-1] and not exists(parent):
        missing.append(parent)
    for parent in missing[:0:-1]:
        try:
            os.mkdir(parent)
        except FileExistsError:
            pass
    if len(missing) > 1 and split(name)[1] in (".", b"."):
        return
    try:
        os.mkdir(name, mode)
    except OSError:
        if not (exist_ok and isdir(name)):
            raise


def removedirs(name: Any) -> None:
    """Removes an empty folder, and then each above it that this leaves empty."""
    os.rmdir(name)
    try:
        while name := _parent(name):
            os.rmdir(name)
    except OSError:
        pass


def renames(old: Any, new: Any) -> None:
    """Renames, making the folders that the new name needs and removing those that are left empty."""
    if parent := _parent(new):
        makedirs(parent, exist_ok=True)
    os.rename(old, new)
    try:
        removedirs(_parent(old))
    except OSError:
        pass
