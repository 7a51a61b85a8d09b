"""Taking paths apart and putting them together. This is `os.path`."""

import _os
from _os import _path_join, _path_normpath, _path_splitext, fspath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

__all__ = [
    "ALLOW_MISSING", "abspath", "altsep", "basename", "commonpath", "commonprefix", "curdir", "defpath",
    "devnull", "dirname", "exists", "expanduser", "expandvars", "extsep", "getatime", "getctime",
    "getmtime", "getsize", "isabs", "isdevdrive", "isdir", "isfile", "isjunction", "islink", "ismount",
    "join", "lexists", "normcase", "normpath", "pardir", "pathsep", "realpath", "relpath", "samefile",
    "sameopenfile", "samestat", "sep", "split", "splitdrive", "splitext", "splitroot",
    "supports_unicode_filenames",
]  # fmt: skip

curdir, pardir, extsep, sep, pathsep, altsep = ".", "..", ".", "/", ":", None
defpath, devnull = "/bin:/usr/bin", "/dev/null"
supports_unicode_filenames = False

_MAX_LINKS = 40
_MIXED = "Can't mix strings and bytes in path components"


class _AllowMissing:
    def __repr__(self) -> str:
        return "os.path.ALLOW_MISSING"

    def __reduce__(self) -> str:
        return "ALLOW_MISSING"


ALLOW_MISSING = _AllowMissing()


def _as_text(path: Any) -> str:
    path = fspath(path)
    return path if isinstance(path, str) else path.decode("utf-8", "surrogateescape")


def _like(path: Any, text: str) -> Any:
    """`text`, as bytes if `path` is."""
    return text if isinstance(fspath(path), str) else text.encode("utf-8", "surrogateescape")


def _check_alike(function: str, paths: Sequence[Any]) -> None:
    for path in paths:
        if not isinstance(path, (str, bytes)) and not hasattr(path, "__fspath__"):
            wanted = "str, bytes, or os.PathLike object"
            raise TypeError(f"{function}() argument must be {wanted}, not {type(path).__name__!r}") from None
    if len({isinstance(fspath(path), str) for path in paths}) > 1:
        raise TypeError(_MIXED) from None


def normcase(s: Any) -> Any:
    """The path as it is, since case matters here."""
    return fspath(s)


def isabs(s: Any) -> bool:
    """Whether the path starts at the root."""
    return (s if type(s) is str else _as_text(s)).startswith("/")


def join(a: Any, *p: Any) -> Any:
    """The parts with slashes between. An absolute one discards those before it."""
    if (joined := _path_join(a, p)) is not None:
        return joined
    path = fspath(a)
    slash = "/" if isinstance(path, str) else b"/"
    try:
        for part in p:
            part = fspath(part)
            if part.startswith(slash) or not path:
                path = part
            else:
                path += part if path.endswith(slash) else slash + part
    except TypeError:
        _check_alike("join", (path, *p))
        raise
    return path


def split(p: Any) -> tuple[Any, Any]:
    """What comes before the last slash, and what comes after it."""
    p = fspath(p)
    slash = "/" if isinstance(p, str) else b"/"
    head, cut, tail = p.rpartition(slash)
    return head.rstrip(slash) or head + cut, tail


def basename(p: Any) -> Any:
    """What follows the last slash."""
    p = fspath(p)
    return p[p.rfind("/" if isinstance(p, str) else b"/") + 1 :]


def dirname(p: Any) -> Any:
    """What comes before the last slash."""
    return split(p)[0]


def splitext(p: Any) -> tuple[Any, Any]:
    """The path without its extension, and that with its dot. Leading dots start no extension."""
    return _path_splitext(p)


def splitdrive(p: Any) -> tuple[Any, Any]:
    """An empty drive, and the path."""
    p = fspath(p)
    return p[:0], p


def splitroot(p: Any) -> tuple[Any, Any, Any]:
    """An empty drive, the root, and the rest. Exactly two slashes are a root of their own."""
    p = fspath(p)
    slashes = len(p) - len(p.lstrip("/" if isinstance(p, str) else b"/"))
    cut = slashes if slashes <= 2 else 1
    return p[:0], p[:cut], p[cut:]


normpath = _path_normpath


def abspath(path: Any) -> Any:
    """The normalized path from the root."""
    path = fspath(path)
    return normpath(
        path if isabs(path) else join(os.getcwd() if isinstance(path, str) else os.getcwdb(), path)
    )


def realpath(filename: Any, *, strict: object = False) -> Any:
    """The path from the root, with every symbolic link followed."""
    tolerated = FileNotFoundError if strict is ALLOW_MISSING else () if strict else OSError
    text = _as_text(filename)
    resolved = "" if text.startswith("/") else os.getcwd().rstrip("/")
    # Each part still to come, with the links that it came out of.
    pending: list[tuple[str, tuple[str, ...]]] = [(part, ()) for part in reversed(text.split("/"))]
    followed = 0
    while pending:
        part, inside = pending.pop()
        if part == "..":
            resolved = resolved.rpartition("/")[0]
        elif part and part != ".":
            candidate = f"{resolved}/{part}"
            try:
                kind = os.lstat(_like(filename, candidate)).st_mode >> 12
                if kind == 10 and (candidate in inside or followed > _MAX_LINKS**2):
                    raise OSError(40, "Too many levels of symbolic links", _like(filename, candidate))
                if kind == 10:
                    target, followed = os.readlink(candidate), followed + 1
                    pending += [(part, (*inside, candidate)) for part in reversed(target.split("/"))]
                    candidate = "" if target.startswith("/") else resolved
                elif kind != 4 and pending:
                    raise OSError(20, "Not a directory", _like(filename, candidate))
            except tolerated:
                pass
            resolved = candidate
    return _like(filename, resolved or "/")


def _parts(path: Any) -> list[str]:
    return [part for part in _as_text(path).split("/") if part and part != "."]


def relpath(path: Any, start: Any = None) -> Any:
    """The way to `path` from `start`, or from the current folder."""
    if not fspath(path):
        raise ValueError("no path specified")
    if start is not None:
        _check_alike("relpath", (path, fspath(start)))
    there, here = _parts(abspath(path)), _parts(abspath("." if start is None else start))
    shared = len(commonprefix([there, here]))
    return _like(path, "/".join([".."] * (len(here) - shared) + there[shared:]) or ".")


def commonprefix(m: Sequence[Any]) -> Any:
    """The longest start that all share, character by character."""
    if not m:
        return ""
    items = m if isinstance(m[0], (list, tuple)) else [fspath(path) for path in m]
    low, high = min(items), max(items)
    return low[: next((index for index, item in enumerate(low) if item != high[index]), len(low))]


def commonpath(paths: Iterable[Any]) -> Any:
    """The deepest folder that holds all of the paths."""
    names = [fspath(path) for path in paths]
    if not names:
        raise ValueError("commonpath() arg is an empty sequence")
    _check_alike("commonpath", names)
    if len({isabs(name) for name in names}) > 1:
        raise ValueError("Can't mix absolute and relative paths")
    return _like(names[0], "/" * isabs(names[0]) + "/".join(commonprefix([_parts(name) for name in names])))


def _home_of(user: str) -> str | None:
    if not user and "HOME" in os.environ:
        return os.environ["HOME"]
    found = _account("passwd", user or os.getuid())
    return found[5] if len(found) > 5 else None


def _account(table: str, key: str | int) -> Any:
    """The fields of a user or a group, by name or by number. They are none if it is not known."""
    try:
        if _os._is_process():
            import _posix

            rows = (_posix._users if table == "passwd" else _posix._groups)(key)
        else:
            with open(f"/etc/{table}", errors="surrogateescape") as lines:
                rows = [line.split(":") for line in lines]
            rows = [row for row in rows if len(row) > 2 and row[0 if isinstance(key, str) else 2] == str(key)]
    except OSError, ValueError:
        return ()
    return rows[0] if rows else ()


def expanduser(path: Any) -> Any:
    """The path with a leading `~` or `~user` replaced by that home folder, if it is known."""
    first, slash, rest = _as_text(path).partition("/")
    home = _home_of(first[1:]) if first.startswith("~") else None
    return fspath(path) if home is None else _like(path, home.rstrip("/") + slash + rest or "/")


def expandvars(path: Any) -> Any:
    """The path with each `$name` or `${name}` replaced by that variable, if it is set."""
    import re

    def value(found: re.Match[str]) -> str:
        return os.environ.get(found[1] or found[2] or "", found[0])

    return _like(path, re.sub(r"(?a)\$(?:(\w+)|\{([^}]*)\}|\{[^}]*)", value, _as_text(path)))


def _file_type(path: Any, follows: bool) -> int:
    """The bits of a file's mode that give its type, or zero if it cannot be examined."""
    examine: Any = os.stat if follows else os.lstat
    # The short way raises nothing and builds nothing, but a test may have put its own function in the long
    # one's place.
    if type(examine) is type(fspath):
        return _os._file_type(path, follows)
    try:
        mode = examine(path).st_mode
    except OSError, ValueError:
        return 0
    return mode & 0o170000 or -1


def exists(path: Any) -> bool:
    """Whether the path leads to anything."""
    return _file_type(path, True) != 0


def lexists(path: Any) -> bool:
    """Like `exists`, but a broken link counts."""
    return _file_type(path, False) != 0


def isfile(path: Any) -> bool:
    """Whether the path leads to a regular file."""
    return _file_type(path, True) == 0o100000


def isdir(s: Any) -> bool:
    """Whether the path leads to a folder."""
    return _file_type(s, True) == 0o040000


def islink(path: Any) -> bool:
    """Whether the path is a symbolic link."""
    return _file_type(path, False) == 0o120000


def isjunction(path: Any) -> bool:
    """False, since only Windows has such things."""
    fspath(path)
    return False


isdevdrive = isjunction


def ismount(path: Any) -> bool:
    """Whether the path is the root of a file system."""
    if _file_type(path, False) != 0o040000:
        return False
    own, parent = os.lstat(path), os.lstat(realpath(join(path, _like(path, ".."))))
    return own.st_dev != parent.st_dev or own.st_ino == parent.st_ino


def samestat(s1: Any, s2: Any) -> bool:
    """Whether two results of `stat` describe one file."""
    return (s1.st_dev, s1.st_ino) == (s2.st_dev, s2.st_ino)


def samefile(f1: Any, f2: Any) -> bool:
    """Whether two paths lead to one file."""
    return samestat(os.stat(f1), os.stat(f2))


def sameopenfile(fp1: int, fp2: int) -> bool:
    """Whether two descriptors are open on one file."""
    return samestat(os.fstat(fp1), os.fstat(fp2))


def getsize(filename: Any) -> int:
    """The length of a file, in bytes."""
    return os.stat(filename).st_size


def getmtime(filename: Any) -> float:
    """When a file's contents last changed."""
    return os.stat(filename).st_mtime


def getatime(filename: Any) -> float:
    """When a file was last read."""
    return os.stat(filename).st_atime


def getctime(filename: Any) -> float:
    """When a file's metadata last changed."""
    return os.stat(filename).st_ctime


# Last, because `os` takes the names above as it loads.
import os  # noqa: E402
