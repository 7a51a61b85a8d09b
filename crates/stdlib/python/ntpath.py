"""Paths in the form that Windows uses. Each function takes text, bytes or a path object."""

import os
import re
from posixpath import (
    ALLOW_MISSING,
    commonprefix,
    exists,
    getatime,
    getctime,
    getmtime,
    getsize,
    isdevdrive,
    isdir,
    isfile,
    isjunction,
    islink,
    lexists,
    samefile,
    sameopenfile,
    samestat,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "ALLOW_MISSING", "abspath", "altsep", "basename", "commonpath", "commonprefix", "curdir", "defpath",
    "devnull", "dirname", "exists", "expanduser", "expandvars", "extsep", "getatime", "getctime", "getmtime",
    "getsize", "isabs", "isdevdrive", "isdir", "isfile", "isjunction", "islink", "ismount", "isreserved",
    "join", "lexists", "normcase", "normpath", "pardir", "pathsep", "realpath", "relpath", "samefile",
    "sameopenfile", "samestat", "sep", "split", "splitdrive", "splitext", "splitroot",
    "supports_unicode_filenames",
]  # fmt: skip

curdir, pardir, extsep, sep, altsep, pathsep, defpath, devnull = (
    ".",
    "..",
    ".",
    "\\",
    "/",
    ";",
    ".;C:\\bin",
    "nul",
)
supports_unicode_filenames = True

_ANCHOR = re.compile(r"(?is)([\\/]{2}(?:\?[\\/]UNC[\\/])?[^\\/]*(?:[\\/][^\\/]*)?|[^\\/]:|)([\\/]?)(.*)")
_RESERVED = re.compile(
    r'(?is).*(?:[\x00-\x1f"*:<>?|].*|[. ])'
    r"|(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[1-9¹²³]) *(?:\..*)?"
)
_VARIABLE = re.compile(r"'[^']*'?|%(%|[^%]*%?)|\$(\$|[-\w]+|\{[^}]*\}?)", re.ASCII)


def _on_text(function: Any) -> Any:
    """Lets a function of text take bytes, and answer in kind."""

    def call(*paths: Any, **options: Any) -> Any:
        given = [os.fspath(it) for it in (*paths, *options.values()) if it is not None]
        if len({isinstance(it, bytes) for it in given}) > 1:
            raise TypeError("Can't mix strings and bytes in path components")
        result = function(*map(os.fsdecode, given))
        if isinstance(given[0], str) or isinstance(result, bool):
            return result
        return tuple(map(os.fsencode, result)) if isinstance(result, tuple) else os.fsencode(result)

    call.__name__, call.__qualname__, call.__doc__ = function.__name__, function.__name__, function.__doc__
    return call


@_on_text
def normcase(s: str) -> str:
    """A path in lower case, with backslashes."""
    return s.replace("/", sep).lower()


@_on_text
def splitroot(p: str) -> Any:
    """The drive, the root and the rest."""
    found = _ANCHOR.fullmatch(p)
    return found and found.groups()


@_on_text
def splitdrive(p: str) -> tuple[str, str]:
    """The drive or share, and the rest."""
    drive = splitroot(p)[0]
    return drive, p[len(drive) :]


@_on_text
def isabs(s: str) -> bool:
    """Whether a path depends on no current drive or folder."""
    return s[:3].replace("/", sep).startswith(sep * 2) or s[1:3] in (":/", ":\\")


@_on_text
def join(path: str, *paths: str) -> Any:
    """Paths one below another. One with a root, or on another drive, starts afresh."""
    drive, root, rest = splitroot(path)
    for new_drive, new_root, new_rest in map(splitroot, paths):
        if new_root or (new_drive and new_drive.lower() != drive.lower()):
            root, rest = new_root, new_rest
        else:
            rest += sep * (rest[-1:] not in "\\/") + new_rest
        drive = new_drive or drive
    return drive + (root or sep * bool(rest and drive[-1:] not in ":\\/")) + rest


@_on_text
def split(p: str) -> tuple[str, str]:
    """The folder and the last name."""
    drive, root, rest = splitroot(p)
    cut = max(rest.rfind(sep), rest.rfind("/")) + 1
    return drive + root + rest[:cut].rstrip("\\/"), rest[cut:]


def basename(p: Any) -> Any:
    """The last name."""
    return split(p)[1]


def dirname(p: Any) -> Any:
    """All but the last name."""
    return split(p)[0]


@_on_text
def splitext(p: str) -> tuple[str, str]:
    """The path without its extension, and that."""
    name = re.split(r"[\\/]", p)[-1].lstrip(".")
    extension = name[name.rfind(".") :] if "." in name else ""
    return p.removesuffix(extension), extension


def _names(rest: str) -> list[str]:
    return [it for it in re.split(r"[\\/]", rest) if it not in ("", ".")]


@_on_text
def normpath(path: str) -> Any:
    """A path without `.`, `..` or doubled separators."""
    drive, root, rest = splitroot(path.replace("/", sep))
    names: list[str] = []
    for name in _names(rest):
        if name == ".." and names[-1:] not in ([], [".."]):
            names.pop()
        elif name != ".." or not root:
            names.append(name)
    return drive + root + sep.join(names) or "."


@_on_text
def abspath(path: str) -> Any:
    """A path from the root."""
    return normpath(path if isabs(path) else join(os.getcwd(), path))


def realpath(path: Any, *, strict: object = False) -> Any:
    """The same as `abspath`, since such a path cannot be followed here."""
    return abspath(path)


@_on_text
def relpath(path: str, start: str = ".") -> str:
    """The way from one folder to a path."""
    if not path:
        raise ValueError("no path specified")
    (drive, _, rest), (start_drive, _, start_rest) = splitroot(abspath(path)), splitroot(abspath(start))
    if drive.lower() != start_drive.lower():
        raise ValueError(f"path is on mount {drive!r}, start on mount {start_drive!r}")
    shared = len(commonprefix([_names(rest.lower()), _names(start_rest.lower())]))
    return sep.join([".."] * (len(_names(start_rest)) - shared) + _names(rest)[shared:]) or "."


@_on_text
def _shared_start(*paths: str) -> Any:
    drives, roots, rests = zip(*(splitroot(normcase(it)) for it in paths), strict=True)
    drive, root, rest = splitroot(paths[0].replace("/", sep))
    if len(set(drives)) > 1:
        raise ValueError("Paths don't have the same drive")
    if len(set(roots)) > 1:
        raise ValueError(
            "Can't mix absolute and relative paths" if drive else "Can't mix rooted and not-rooted paths"
        )
    return drive + root + sep.join(_names(rest)[: len(commonprefix([_names(it) for it in rests]))])


def commonpath(paths: Any) -> Any:
    """The longest path that all of some paths are at or below."""
    if not (paths := [os.fspath(it) for it in paths]):
        raise ValueError("commonpath() arg is an empty iterable")
    return _shared_start(*paths)


@_on_text
def ismount(path: str) -> bool:
    """Whether a path is the root of a drive or a share."""
    drive, root, rest = splitroot(abspath(path))
    return not rest and bool(root or drive[:1] == sep)


@_on_text
def isreserved(path: str) -> bool:
    """Whether any name in a path is one that Windows does not allow for a file."""
    return any(_RESERVED.fullmatch(name) for name in _names(splitroot(path)[2]) if name != "..")


@_on_text
def expanduser(path: str) -> Any:
    """A path with a first `~` or `~name` replaced by the user's folder."""
    found, variable = re.match(r"~([^\\/]*)", path), os.environ.get
    if not found or not ("USERPROFILE" in os.environ or "HOMEPATH" in os.environ):
        return path
    home = variable("USERPROFILE", join(variable("HOMEDRIVE", ""), variable("HOMEPATH", "")))
    if found[1] not in ("", variable("USERNAME")):
        if basename(home) != variable("USERNAME"):
            return path
        home = join(dirname(home), found[1])
    return home + path[found.end() :]


@_on_text
def expandvars(path: str) -> str:
    """A path with each `$name`, `${name}` and `%name%` replaced, except between single quotes."""

    def value(found: re.Match[str]) -> str:
        if found[0] in ("%%", "$$"):
            return found[0][0]
        name = re.fullmatch(r"(?s)%(.*)%|\$\{(.*)\}|\$([^{].*)", found[0])
        return os.environ.get(name[name.lastindex or 0], found[0]) if name else found[0]

    return _VARIABLE.sub(value, path)
