"""The members of an archive, seen as paths."""

import io
import posixpath
import stat
from glob import translate
from pathlib import Path as _RealPath
from pathlib import PurePosixPath
from re import compile

from ._archive import ZipFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _names(archive: Any) -> Any:
    """Every member's name, and those of the folders that they imply."""
    count, names = vars(archive).get("_all_names", (-1, None))
    if count != len(archive.filelist):
        names = dict.fromkeys(archive.namelist())
        for name in list(names):
            while (name := posixpath.dirname(name.rstrip("/"))).strip("/") and f"{name}/" not in names:
                names[f"{name}/"] = None
        archive._all_names = len(archive.filelist), names
    return names


class Path:
    """A place in an archive. A folder's `at` ends in a slash."""

    def __init__(self, root: Any, at: str = "") -> None:
        self.root: Any = root if isinstance(root, ZipFile) else ZipFile(root)
        self.at = at

    def __eq__(self, other: object) -> Any:
        return (self.root, self.at) == (other.root, other.at) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.root, self.at))

    def __reduce__(self) -> Any:
        return type(self), (self.root.filename, self.at)

    def __str__(self) -> str:
        return posixpath.join(self.root.filename, self.at)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.root.filename!r}, {self.at!r})"

    def _pure(self) -> Any:
        return PurePosixPath(self.at) if self.at else self.filename

    name, stem = property(lambda self: self._pure().name), property(lambda self: self._pure().stem)
    suffix, suffixes = (
        property(lambda self: self._pure().suffix),
        property(lambda self: self._pure().suffixes),
    )
    filename = property(lambda self: _RealPath(self.root.filename, self.at))

    @property
    def parent(self) -> Any:
        """The folder that holds it. The root's is the archive's own."""
        folder = posixpath.dirname(self.at.rstrip("/"))
        return type(self)(self.root, folder and f"{folder}/") if self.at else self.filename.parent

    def joinpath(self, *other: Any) -> Path:
        """A place below this one."""
        at, names = posixpath.join(self.at, *other), _names(self.root)
        return type(self)(self.root, f"{at}/" if at not in names and f"{at}/" in names else at)

    __truediv__ = joinpath

    def exists(self) -> bool:
        """Whether it is a member, or a folder that holds one."""
        return self.at in _names(self.root)

    def is_dir(self) -> bool:
        """Whether it is a folder."""
        return self.at[-1:] in "/"

    def is_file(self) -> bool:
        """Whether it is a file."""
        return self.exists() and not self.is_dir()

    def is_symlink(self) -> bool:
        """Whether it is a symbolic link."""
        info = self.root.NameToInfo.get(self.at)
        return bool(info) and stat.S_ISLNK(info.external_attr >> 16)

    def iterdir(self) -> Any:
        """Yields what a folder holds."""
        if not self.is_dir():
            raise ValueError("Can't listdir a file")
        inside = (it for it in _names(self.root) if posixpath.dirname(it.rstrip("/")) == self.at.rstrip("/"))
        return (type(self)(self.root, it) for it in inside)

    def glob(self, pattern: str) -> Any:
        """Yields the places below that match a pattern."""
        if not pattern:
            raise ValueError(f"Unacceptable pattern: {pattern!r}")
        if any("**" in it != "**" for it in pattern.split("/")):
            raise ValueError("** must appear alone in a path segment")
        matches = compile(translate(pattern, recursive=True, include_hidden=True)).match
        below = (it[len(self.at) :] for it in _names(self.root) if it.startswith(self.at) and it != self.at)
        return (type(self)(self.root, self.at + it) for it in below if matches(it) or matches(it.rstrip("/")))

    def rglob(self, pattern: str) -> Any:
        """Like `glob`, at any depth."""
        return self.glob(f"**/{pattern}")

    def match(self, path_pattern: str) -> bool:
        """Whether its end matches a pattern."""
        return PurePosixPath(self.at).match(path_pattern)

    def relative_to(self, other: Any, *extra: Any) -> str:
        """The way to it from another place."""
        return posixpath.relpath(str(self), str(other.joinpath(*extra)))

    def open(self, mode: str = "r", *args: Any, pwd: bytes | None = None, **kwargs: Any) -> Any:
        """The member as a file. The other arguments are those of `io.TextIOWrapper`."""
        if self.is_dir():
            raise IsADirectoryError(self)
        if mode[0] == "r" and not self.exists():
            raise FileNotFoundError(self)
        if "b" in mode and (args or kwargs):
            raise ValueError("encoding args invalid for binary operation")
        stream = self.root.open(self.at, mode[0], pwd=pwd)
        return stream if "b" in mode else io.TextIOWrapper(stream, *args, **kwargs)

    def read_text(self, *args: Any, **kwargs: Any) -> Any:
        """The member's text."""
        with self.open("r", *args, **kwargs) as file:
            return file.read()

    def read_bytes(self) -> Any:
        """The member's bytes."""
        with self.open("rb") as file:
            return file.read()
