"""Finding the paths that match a shell pattern."""

import os
import re
import stat
from fnmatch import filter as _filter_names
from fnmatch import fnmatchcase
from fnmatch import translate as _translate_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["escape", "glob", "iglob", "translate"]


def has_magic(s: Any) -> bool:
    """Whether a pattern has any wildcard."""
    return not set("*?[").isdisjoint(os.fsdecode(s))


def escape(pathname: Any) -> Any:
    """A pattern that matches only this path."""
    escaped = re.sub(r"[*?[]", r"[\g<0>]", os.fsdecode(pathname))
    return escaped if isinstance(os.fspath(pathname), str) else os.fsencode(escaped)


def _names_in(folder: str | int) -> list[str]:
    with os.scandir(folder) as entries:
        return [entry.name for entry in entries]


class _Search:
    """Matches the parts of a pattern against a tree. `pathlib` uses it too."""

    dir_fd: int | None = None

    def __init__(
        self, root: str, hidden: bool, recursive: bool, follows: bool = True, cased: bool | None = None
    ) -> None:
        self.root, self.hidden, self.recursive, self.follows, self.cased = (
            root,
            hidden,
            recursive,
            follows,
            cased,
        )

    def place(self, path: str) -> str:
        return os.path.join(self.root, path) or "."

    def kind(self, path: str, follows: bool) -> int:
        """The bits of a file's mode that give its type, or zero if there is none."""
        if self.dir_fd is None:
            return os.path._file_type(self.place(path), follows)  # type: ignore[attr-defined, no-any-return]
        try:
            return stat.S_IFMT(os.stat(self.place(path), dir_fd=self.dir_fd, follow_symlinks=follows).st_mode)
        except OSError, ValueError:
            return 0

    def names(self, folder: str, shows_hidden: bool) -> list[str]:
        try:
            if self.dir_fd is None:
                names = _names_in(self.place(folder))
            else:
                fd = os.open(self.place(folder), os.O_RDONLY | os.O_DIRECTORY, dir_fd=self.dir_fd)
                try:
                    names = _names_in(fd)
                finally:
                    os.close(fd)
        except OSError, ValueError:
            return []
        return [name for name in names if shows_hidden or name[0] != "."]

    def below(self, folder: str, only_folders: bool) -> Iterator[str]:
        pending = [folder + name for name in reversed(self.names(folder, self.hidden))]
        while pending:
            path = pending.pop()
            enters = self.kind(path, self.follows) == stat.S_IFDIR
            if enters or not only_folders:
                yield path + "/" * only_folders
            if enters:
                pending += [f"{path}/{name}" for name in reversed(self.names(path, self.hidden))]

    def matches(self, folder: str, parts: list[str]) -> Iterator[str]:
        """`folder` is empty or ends in a slash."""
        part, *rest = parts
        if part == "**" and self.recursive:
            if self.kind(folder, True) != stat.S_IFDIR:
                return
            for inner in [folder], self.below(folder, bool(rest)):
                for path in inner:
                    yield from self.matches(path, rest) if rest else [path]
            return
        if has_magic(part) or self.cased is not None and part not in ("", ".."):
            names = self.names(folder, self.hidden or part[0] == ".")
            if self.cased is False:
                found = [folder + name for name in names if fnmatchcase(name.lower(), part.lower())]
            else:
                found = [folder + name for name in _filter_names(names, part)]
        else:
            found = [folder + part] if rest and not part or self.kind(folder + part, False) else []
        if not rest:
            yield from found
        for path in found if rest else ():
            yield from self.matches(path + "/", rest)


def iglob(
    pathname: Any,
    *,
    root_dir: Any = None,
    dir_fd: int | None = None,
    recursive: bool = False,
    include_hidden: bool = False,
) -> Iterator[Any]:
    """Yields the paths that match. If `recursive`, `**` stands for any number of folders."""
    search = _Search("" if root_dir is None else os.fsdecode(root_dir), include_hidden, recursive)
    search.dir_fd = dir_fd
    found = filter(None, search.matches("", os.fsdecode(pathname).split("/")))
    return found if isinstance(os.fspath(pathname), str) else map(os.fsencode, found)


def glob(pathname: Any, **options: Any) -> list[Any]:
    """The list of what `iglob` yields."""
    return list(iglob(pathname, **options))


def _translate_part(part: str, other: str) -> str:
    """One part of a pattern. `other` matches any character but a separator."""
    pieces = re.findall(r"(?s)\*+|\[!?+\]?+[^]]*\]|.", part)
    wildcards = {"*": f"{other}*", "?": other}
    return "".join([wildcards.get(piece[0]) or _translate_name(piece)[4:-3] for piece in pieces])


def translate(pat: str, *, recursive: bool = False, include_hidden: bool = False, seps: Any = None) -> str:
    """The regular expression for the paths that a pattern matches."""
    letters = "".join(map(re.escape, seps or "/"))
    separator, other = letters if len(seps or "/") == 1 else f"[{letters}]", f"[^{letters}]"
    name = f"{other}+" if include_hidden else f"[^{letters}.]{other}*"
    folders = f"(?:.+{separator})?" if include_hidden else f"(?:{name}{separator})*"
    parts, text = re.split(separator, pat), ""
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if part == "**" and recursive and following is None:
            text += ".*" if include_hidden else f"{folders}(?:{name})?"
        elif part == "**" and recursive:
            text += "" if following == "**" else folders
        else:
            guard = r"(?!\.)" if not include_hidden and part.startswith(("*", "?")) else ""
            text += name if part == "*" else guard + _translate_part(part, other)
            text += "" if following is None else separator
    return rf"(?s:{text})\z"
