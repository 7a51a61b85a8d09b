"""Paths that can act on files."""

import io
import os
import stat
from posixpath import _file_type  # type: ignore[attr-defined]

from ._pure import PLAIN_CLASSES, PurePath, PurePosixPath, PureWindowsPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Self

__name__ = "pathlib"


class UnsupportedOperation(NotImplementedError):
    """This system cannot do that with a path."""


class _Info:
    """Answers each question about a file once."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._types: dict[bool, int] = {}

    def _type(self, follows: bool) -> int:
        if follows not in self._types:
            self._types[follows] = _file_type(self._path, follows)
        return self._types[follows]

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) != 0

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) == stat.S_IFDIR

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._type(follow_symlinks) == stat.S_IFREG

    def is_symlink(self) -> bool:
        return self._type(False) == stat.S_IFLNK


def _type_test(kind: int) -> Callable[..., bool]:
    def test(self: Path, *, follow_symlinks: bool = True) -> bool:
        """Whether the path leads to a file of this type."""
        if follow_symlinks and kind in (stat.S_IFDIR, stat.S_IFREG):
            return os.path.isdir(self) if kind == stat.S_IFDIR else os.path.isfile(self)
        return bool(_file_type(self, follow_symlinks) == kind)

    return test


def _account_name(table: str, number: int) -> str:
    if not (found := os.path._account(table, number)):  # type: ignore[attr-defined]
        raise KeyError(number)
    return found[0]  # type: ignore[no-any-return]


class Path(PurePath):
    """A path in this system's syntax, with methods that read and change what it names."""

    __slots__ = ("_info",)
    _info: _Info

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        return object.__new__(PosixPath if cls is Path else cls)  # type: ignore[return-value]

    @classmethod
    def cwd(cls) -> Self:
        """The current folder."""
        return cls(os.getcwd())

    @classmethod
    def home(cls) -> Self:
        """The user's home folder."""
        return cls("~").expanduser()

    @classmethod
    def from_uri(cls, uri: str) -> Self:
        """The path in a `file:` URL."""
        from urllib.parse import unquote, urlsplit

        parts = urlsplit(uri)
        if parts.scheme != "file":
            raise ValueError("URL is missing a 'file:' scheme")
        if parts.netloc not in ("", "localhost"):
            raise ValueError("file:// scheme is supported only on localhost")
        if not parts.path.startswith("/"):
            raise ValueError(f"URI is not absolute: {uri!r}")
        return cls(unquote(parts.path, errors="surrogateescape"))

    def absolute(self) -> Self:
        """The path from the root, with nothing resolved."""
        return self if self.is_absolute() else self.with_segments(os.getcwd(), self)

    def resolve(self, strict: bool = False) -> Self:
        """The path from the root, with every link followed and no `..` left."""
        return self.with_segments(os.path.realpath(self, strict=strict))

    def expanduser(self) -> Self:
        """The path with a leading `~` or `~user` replaced by that home folder."""
        if not self._text_.startswith("~"):
            return self
        if (expanded := os.path.expanduser(self._text_)).startswith("~"):
            raise RuntimeError("Could not determine home directory.")
        return self.with_segments(expanded)

    def readlink(self) -> Self:
        """What this symbolic link points at."""
        return self.with_segments(os.readlink(self))

    @property
    def info(self) -> _Info:
        """Answers about the file's type, which are kept once they are known."""
        if not hasattr(self, "_info"):
            self._info = _Info(str(self))
        return self._info

    is_dir, is_file, is_fifo, is_socket = map(
        _type_test, (stat.S_IFDIR, stat.S_IFREG, stat.S_IFIFO, stat.S_IFSOCK)
    )
    is_block_device, is_char_device = _type_test(stat.S_IFBLK), _type_test(stat.S_IFCHR)

    def exists(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.exists(self) if follow_symlinks else os.path.lexists(self)

    def is_symlink(self) -> bool:
        return os.path.islink(self)

    def is_junction(self) -> bool:
        return False

    def is_mount(self) -> bool:
        return os.path.ismount(self)

    def samefile(self, other_path: Any) -> bool:
        return os.path.samefile(self, other_path)

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self, follow_symlinks=follow_symlinks)

    def lstat(self) -> os.stat_result:
        return os.lstat(self)

    def owner(self, *, follow_symlinks: bool = True) -> str:
        return _account_name("passwd", self.stat(follow_symlinks=follow_symlinks).st_uid)

    def group(self, *, follow_symlinks: bool = True) -> str:
        return _account_name("group", self.stat(follow_symlinks=follow_symlinks).st_gid)

    def chmod(self, mode: int, *, follow_symlinks: bool = True) -> None:
        os.chmod(self, mode, follow_symlinks=follow_symlinks)

    def lchmod(self, mode: int) -> None:
        self.chmod(mode, follow_symlinks=False)

    def open(
        self,
        mode: str = "r",
        buffering: int = -1,
        encoding: Any = None,
        errors: Any = None,
        newline: Any = None,
    ) -> Any:
        return io.open(self, mode, buffering, encoding, errors, newline)  # noqa: UP020

    def read_bytes(self) -> Any:
        with self.open("rb") as file:
            return file.read()

    def read_text(self, encoding: Any = None, errors: Any = None, newline: Any = None) -> Any:
        with self.open(encoding=encoding, errors=errors, newline=newline) as file:
            return file.read()

    def write_bytes(self, data: Any) -> Any:
        contents = memoryview(data)
        with self.open("wb") as file:
            return file.write(contents)

    def write_text(self, data: str, encoding: Any = None, errors: Any = None, newline: Any = None) -> Any:
        if not isinstance(data, str):
            raise TypeError(f"data must be str, not {type(data).__name__}")
        with self.open("w", encoding=encoding, errors=errors, newline=newline) as file:
            return file.write(data)

    def iterdir(self) -> Iterator[Self]:
        """The paths of what this folder holds."""
        return map(self._child, os.listdir(self))

    def glob(
        self, pattern: Any, *, case_sensitive: bool | None = None, recurse_symlinks: bool = False
    ) -> Iterator[Self]:
        """The paths below this one that match a pattern, in which `**` is any number of folders."""
        import glob

        wanted = self._coerce(pattern)
        if wanted.anchor:
            raise NotImplementedError("Non-relative patterns are unsupported")
        if not wanted.parts:
            raise ValueError(f"Unacceptable pattern: {wanted!r}")
        parts = [*wanted.parts] + [""] * os.fspath(pattern).endswith("/")
        search = glob._Search(str(self), True, True, recurse_symlinks, case_sensitive)  # type: ignore[attr-defined]
        found = search.matches("", parts)
        return map(self._child, dict.fromkeys(found) if parts.count("**") > 1 else found)

    def rglob(self, pattern: Any, **options: Any) -> Iterator[Self]:
        """Like `glob`, at any depth."""
        return self.glob(os.path.join("**", pattern), **options)

    def walk(
        self, top_down: bool = True, on_error: Any = None, follow_symlinks: bool = False
    ) -> Iterator[Any]:
        """Like `os.walk`, but a link that is not followed counts as a file."""
        from os._folders import _walk  # type: ignore[import-not-found]

        for folder, folders, files in _walk(
            str(self), top_down, on_error, follow_symlinks, not follow_symlinks
        ):
            yield self.with_segments(folder), folders, files

    def touch(self, mode: int = 0o666, exist_ok: bool = True) -> None:
        """Makes an empty file, or sets the times of the one that is there to now."""
        if exist_ok and self.exists():
            os.utime(self)
        else:
            os.close(os.open(self, os.O_WRONLY | os.O_CREAT | (0 if exist_ok else os.O_EXCL), mode))

    def mkdir(self, mode: int = 0o777, parents: bool = False, exist_ok: bool = False) -> None:
        """Makes this folder, and with `parents` any that are missing above it."""
        try:
            (os.makedirs if parents else os.mkdir)(self, mode)
        except OSError:
            if not (exist_ok and self.is_dir()):
                raise

    def symlink_to(self, target: Any, target_is_directory: bool = False) -> None:
        os.symlink(target, self)

    def hardlink_to(self, target: Any) -> None:
        os.link(target, self)

    def unlink(self, missing_ok: bool = False) -> None:
        try:
            os.unlink(self)
        except FileNotFoundError:
            if not missing_ok:
                raise

    def rmdir(self) -> None:
        os.rmdir(self)

    def rename(self, target: Any) -> Any:
        """Gives the file another path, and returns that."""
        os.rename(self, target)
        return self._coerce(target)

    replace = rename

    def copy(self, target: Any, *, follow_symlinks: bool = True, preserve_metadata: bool = False) -> Any:
        """Copies this file or tree, and returns the new path."""
        import shutil

        copy = self._coerce(target)
        if copy.is_relative_to(self):
            problem = (
                "Source and target are the same path"
                if copy == self
                else "Source path is a parent of target path"
            )
            raise OSError(22, problem, str(self), None, str(copy))
        if self.is_dir(follow_symlinks=follow_symlinks):
            children = list(self.iterdir())
            os.mkdir(copy)
            for child in children:
                child.copy_into(copy, follow_symlinks=follow_symlinks, preserve_metadata=preserve_metadata)
        else:
            shutil.copyfile(self, copy, follow_symlinks=follow_symlinks)
        if preserve_metadata:
            shutil.copystat(self, copy, follow_symlinks=follow_symlinks)
        return copy

    def move(self, target: Any) -> Any:
        """Moves this file or tree, also to another file system, and returns the new path."""
        import shutil

        if os.path.exists(target) and self.exists() and self.samefile(target):
            raise OSError(22, "Source and target are the same file", str(self), None, os.fspath(target))
        try:
            return self.replace(target)
        except OSError as error:
            if error.errno != 18:
                raise
        copy = self.copy(target, follow_symlinks=False, preserve_metadata=True)
        (shutil.rmtree if self.is_dir(follow_symlinks=False) else os.unlink)(self)
        return copy

    def _inside(self, folder: Any) -> PurePath:
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        return self._coerce(folder) / self.name

    def copy_into(self, target_dir: Any, **options: Any) -> Any:
        """Like `copy`, to the same name in a folder."""
        return self.copy(self._inside(target_dir), **options)

    def move_into(self, target_dir: Any) -> Any:
        """Like `move`, to the same name in a folder."""
        return self.move(self._inside(target_dir))


class PosixPath(Path, PurePosixPath):
    """What `Path` makes."""

    __slots__ = ()


class WindowsPath(Path, PureWindowsPath):
    """Cannot be made here."""

    __slots__ = ()

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        raise UnsupportedOperation(f"cannot instantiate {cls.__name__!r} on your system")


PLAIN_CLASSES.add(PosixPath)
