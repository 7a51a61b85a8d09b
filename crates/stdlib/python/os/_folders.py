"""Listing folders, and working on whole chains and trees of them."""

import os
from posixpath import exists, isdir, islink, join, split
from stat import S_IFDIR, S_IFLNK, S_IFREG

from _os import _file_type, fspath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self


class DirEntry:
    """A name in a folder, which remembers what it learns about its file."""

    __module__ = "os"
    __slots__ = "_stats", "_type", "name", "path"
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, folder: Any, name: Any) -> None:
        self.name, self.path = name, join(folder, name)
        self._type = _file_type(self.path, False)
        self._stats: dict[bool, os.stat_result] = {}

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def __fspath__(self) -> Any:
        return self.path

    def _type_reached(self, follows: bool) -> int:
        return _file_type(self.path, True) if follows and self._type == S_IFLNK else self._type

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._type_reached(follow_symlinks) == S_IFDIR

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._type_reached(follow_symlinks) == S_IFREG

    def is_symlink(self) -> bool:
        return self._type == S_IFLNK

    def is_junction(self) -> bool:
        return False

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        follows = bool(follow_symlinks) and self._type == S_IFLNK
        if follows not in self._stats:
            self._stats[follows] = os.stat(self.path, follow_symlinks=follows)
        return self._stats[follows]

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino


class ScandirIterator:
    def __init__(self, folder: Any) -> None:
        self._folder, self._names = folder, iter(os.listdir(folder))

    def __iter__(self) -> Self:
        return self

    __enter__ = __iter__

    def __next__(self) -> DirEntry:
        return DirEntry(self._folder, next(self._names))

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self._names = iter([])


def scandir(path: Any = None) -> ScandirIterator:
    """An iterator of a `DirEntry` for each name in a folder."""
    return ScandirIterator("." if path is None else fspath(path))


def _walk(top: Any, topdown: bool, onerror: Any, follows: bool, links_are_files: bool) -> Iterator[Any]:
    # A tuple is a finished report, which waits for those of the folders inside it.
    pending = [top]
    while pending:
        folder = pending.pop()
        if isinstance(folder, tuple):
            yield folder
            continue
        folders: list[Any] = []
        files: list[Any] = []
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    (folders if entry.is_dir(follow_symlinks=not links_are_files) else files).append(
                        entry.name
                    )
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
