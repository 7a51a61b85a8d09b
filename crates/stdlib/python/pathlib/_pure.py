"""Paths that are only text, and never touch a file system."""

import posixpath

from _os import fspath

from . import _windows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

__name__ = "pathlib"


# The classes for which a path can be derived without parsing it again.
PLAIN_CLASSES: set[type] = set()


def _comparison(name: str) -> Callable[[PurePath, object], Any]:
    def compare(self: PurePath, other: object) -> Any:
        if not isinstance(other, PurePath) or self.parser is not other.parser:
            return NotImplemented
        return getattr(self._key(), name)(other._key())

    return compare


class _Parents(tuple):  # type: ignore[type-arg]
    def __repr__(self) -> str:
        return f"<{type(self[0]).__name__ if self else 'Path'}.parents>"


class PurePath:
    """A path that can be taken apart and put together."""

    __slots__ = "_anchor_", "_names_", "_text_"
    _text_: str
    parser: Any = posixpath

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        return object.__new__(PurePosixPath if cls is PurePath else cls)  # type: ignore[return-value]

    def __init__(self, *args: Any) -> None:
        parser, texts = self.parser, []
        for arg in args:
            if type(arg) is str:
                text = arg
            elif isinstance(arg, PurePath):
                text = arg._text_ if arg.parser is parser else arg.as_posix()
            elif not isinstance(text := fspath(arg) if hasattr(arg, "__fspath__") else arg, str):
                wanted = "a str or an os.PathLike object where __fspath__ returns a str"
                raise TypeError(f"argument should be {wanted}, not {type(text).__name__!r}")
            texts.append(text)
        drive, root, rest = parser.splitroot(texts[0] if len(texts) == 1 else parser.join("", *texts))
        self._anchor_: str = drive + root
        self._names_: list[str] = [name for name in rest.split(parser.sep) if name and name != "."]
        self._text_ = self._spell(self._anchor_, self._names_)

    def _spell(self, anchor: str, names: list[str]) -> str:
        looks_like_drive = self.parser is _windows and not anchor and names and names[0][1:2] == ":"
        return anchor + self.parser.sep.join([".", *names] if looks_like_drive else names) or "."

    def _with(self, anchor: str, names: list[str]) -> Self:
        if type(self) not in PLAIN_CLASSES:
            return self.with_segments(self._spell(anchor, names))
        made = object.__new__(type(self))
        made._anchor_, made._names_, made._text_ = anchor, names, anchor + "/".join(names) or "."
        return made

    def _child(self, name: Any) -> Self:
        if type(name) is not str or "/" in name or name == "." or not name or type(self) not in PLAIN_CLASSES:
            return self.with_segments(self, name)
        made = object.__new__(type(self))
        made._anchor_, made._names_ = self._anchor_, [*self._names_, name]
        made._text_ = f"{self._text_}/{name}" if self._names_ else self._anchor_ + name
        return made

    def _key(self) -> Any:
        return self.parser.normcase(self._text_).split(self.parser.sep)

    def _coerce(self, other: Any) -> PurePath:
        return other if isinstance(other, PurePath) else self.with_segments(other)

    def with_segments(self, *pathsegments: Any) -> Self:
        """A new path of this kind. Every derived path is made by this, so a subclass can pass things on."""
        return type(self)(*pathsegments)

    def __str__(self) -> str:
        return self._text_

    def __fspath__(self) -> str:
        return self._text_ if type(self) in PLAIN_CLASSES else str(self)

    def __bytes__(self) -> bytes:
        return str(self).encode("utf-8", "surrogateescape")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.as_posix()!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._text_,)

    def __hash__(self) -> int:
        return hash(self.parser.normcase(self._text_))

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, PurePath) or self.parser is not other.parser:
            return NotImplemented
        return self._text_ == other._text_ or self.parser is not posixpath and self._key() == other._key()

    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("__lt__", "__le__", "__gt__", "__ge__"))

    def __truediv__(self, key: Any) -> Self:
        try:
            return self._child(key)
        except TypeError:
            return NotImplemented

    def __rtruediv__(self, key: Any) -> Self:
        try:
            return self.with_segments(key, self)
        except TypeError:
            return NotImplemented

    def joinpath(self, *pathsegments: Any) -> Self:
        """This path with more parts after it."""
        return self.with_segments(self, *pathsegments)

    @property
    def anchor(self) -> str:
        return self._anchor_

    @property
    def drive(self) -> Any:
        return self.parser.splitroot(self._anchor_)[0]

    @property
    def root(self) -> Any:
        return self.parser.splitroot(self._anchor_)[1]

    @property
    def parts(self) -> tuple[str, ...]:
        return (self._anchor_, *self._names_) if self._anchor_ else tuple(self._names_)

    @property
    def name(self) -> str:
        return self._names_[-1] if self._names_ else ""

    @property
    def suffixes(self) -> list[str]:
        return ["." + ending for ending in self.name.lstrip(".").split(".")[1:]]

    @property
    def suffix(self) -> str:
        _, dot, ending = self.name.lstrip(".").rpartition(".")
        return dot and dot + ending

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.suffix)

    @property
    def parent(self) -> Self:
        return self._with(self._anchor_, self._names_[:-1]) if self._names_ else self

    @property
    def parents(self) -> tuple[Self, ...]:
        return _Parents(
            self._with(self._anchor_, self._names_[:n]) for n in reversed(range(len(self._names_)))
        )

    def with_name(self, name: str) -> Self:
        """This path with another last part."""
        if name in ("", ".") or "/" in name or self.parser.sep in name:
            raise ValueError(f"Invalid name {name!r}")
        if not self._names_:
            raise ValueError(f"{self!r} has an empty name")
        return self._with(self._anchor_, [*self._names_[:-1], name])

    def with_stem(self, stem: str) -> Self:
        """This path with another name before its suffix."""
        if self.suffix and not stem:
            raise ValueError(f"{self!r} has a non-empty suffix")
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix: str) -> Self:
        """This path with another suffix, or with none if that is empty."""
        if not (stem := self.stem):
            raise ValueError(f"{self!r} has an empty name")
        if suffix and not suffix.startswith("."):
            raise ValueError(f"Invalid suffix {suffix!r}")
        return self.with_name(stem + suffix)

    def _starts_with(self, anchor: str, names: list[str]) -> bool:
        own = self._anchor_, *self._names_[: len(names)]
        return list(map(self.parser.normcase, own)) == list(map(self.parser.normcase, (anchor, *names)))

    def is_relative_to(self, other: Any) -> bool:
        """Whether this path is `other` or lies inside it, going by the text."""
        base = self._coerce(other)
        return self._starts_with(base._anchor_, base._names_)

    def relative_to(self, other: Any, *, walk_up: bool = False) -> Self:
        """The way here from `other`, which has `..` in it only if `walk_up` allows."""
        base = self._coerce(other)
        shared = list(base._names_)
        while not self._starts_with(base._anchor_, shared):
            if not walk_up:
                raise ValueError(f"{str(self)!r} is not in the subpath of {str(base)!r}")
            if not shared:
                raise ValueError(f"{str(self)!r} and {str(base)!r} have different anchors")
            if shared.pop() == "..":
                raise ValueError(f"'..' segment in {str(base)!r} cannot be walked")
        return self._with("", [".."] * (len(base._names_) - len(shared)) + self._names_[len(shared) :])

    def is_reserved(self) -> bool:
        """Whether Windows keeps this name for a device. Deprecated."""
        import warnings

        message = "pathlib.PurePath.is_reserved() is deprecated and scheduled for removal in Python 3.15. "
        message += "Use os.path.isreserved() to detect reserved paths on Windows."
        warnings.warn(message, DeprecationWarning, stacklevel=2)
        return self.parser is _windows and any(map(_windows.is_reserved, self._names_))

    def is_absolute(self) -> bool:
        """Whether the path does not depend on a current folder."""
        return bool(self.parser.isabs(self._text_))

    def as_posix(self) -> str:
        """The text, with forward slashes."""
        return str(self).replace(self.parser.sep, "/")

    def as_uri(self) -> str:
        """The path as a `file:` URL."""
        from urllib.parse import quote

        if not self.is_absolute():
            raise ValueError("relative path can't be expressed as a file URI")
        letter = self.drive if self.drive.endswith(":") else ""
        rest = quote(self.as_posix()[len(letter) :], errors="surrogateescape")
        return ("file:///" + letter if letter else "file:" if self.drive else "file://") + rest

    def _fits(self, text: str, pattern: str, case_sensitive: bool | None, recursive: bool) -> bool:
        import glob
        import re

        is_cased = self.parser is posixpath if case_sensitive is None else case_sensitive
        expression = glob.translate(pattern, recursive=recursive, include_hidden=True, seps=self.parser.sep)
        return re.match(expression, text, 0 if is_cased else re.IGNORECASE) is not None

    def full_match(self, pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        """Whether the whole path matches a glob pattern, in which `**` is any number of parts."""
        text, pattern = (str(path) if path.parts else "" for path in (self, self._coerce(pattern)))
        return self._fits(text, pattern, case_sensitive, True)

    def match(self, path_pattern: Any, *, case_sensitive: bool | None = None) -> bool:
        """Whether the end of the path matches a glob pattern, or all of it if that is absolute."""
        pattern = self._coerce(path_pattern)
        own, wanted = self.parts, pattern.parts
        if not wanted:
            raise ValueError("empty pattern")
        if len(own) < len(wanted) or pattern.anchor and len(own) > len(wanted):
            return False
        return all(self._fits(own[-n], wanted[-n], case_sensitive, False) for n in range(1, len(wanted) + 1))


class PurePosixPath(PurePath):
    """A path with the syntax of Unix."""

    __slots__ = ()


class PureWindowsPath(PurePath):
    """A path with the syntax of Windows."""

    __slots__ = ()
    parser = _windows


PLAIN_CLASSES.add(PurePosixPath)
