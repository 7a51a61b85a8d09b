"""What is known about the installed distributions, from their folders on `sys.path`."""

import os
import sys
from abc import abstractmethod

from _lazy_names import exports

from .. import import_module
from ..abc import MetaPathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__getattr__, __dir__ = exports(
    globals(), {f"{__name__}._fields": "PackageMetadata", f"{__name__}._files": "FileHash PackagePath"}
)
SimplePath = os.PathLike


class PackageNotFoundError(ModuleNotFoundError):
    """No distribution has that name."""

    def __init__(self, name: str = "") -> None:
        super().__init__(name, name=name)

    def __str__(self) -> str:
        return f"No package metadata was found for {self.name}"


def _normal(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").replace(".", " ").replace("_", " ").split())


class EntryPoint:
    """An object that a distribution offers under a name, as `module:attribute`."""

    def __init__(self, name: str, value: str, group: str) -> None:
        self.name, self.value, self.group = name, value, group
        self.dist: Distribution | None = None
        target, _, extras = value.replace(" ", "").partition("[")
        self.module, self.attr = target.partition(":")[0], target.partition(":")[2] or None
        self.extras = extras.strip("]").replace(",", " ").split()

    def __repr__(self) -> str:
        return f"EntryPoint(name={self.name!r}, value={self.value!r}, group={self.group!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EntryPoint) and repr(self) == repr(other)

    def __lt__(self, other: EntryPoint) -> bool:
        return (self.name, self.value, self.group) < (other.name, other.value, other.group)

    def __hash__(self) -> int:
        return hash(repr(self))

    def _for(self, dist: Distribution) -> EntryPoint:
        """Tools that make entry points of their own call this."""
        self.dist = dist
        return self

    def matches(self, **params: Any) -> bool:
        return all(getattr(self, name) == value for name, value in params.items())

    def load(self) -> Any:
        found = import_module(self.module)
        for name in self.attr.split(".") if self.attr else ():
            found = getattr(found, name)
        return found


class EntryPoints(tuple):  # type: ignore[type-arg]
    """Entry points, which are looked up by name."""

    names = property(lambda self: {entry.name for entry in self})
    groups = property(lambda self: {entry.group for entry in self})

    def __repr__(self) -> str:
        return f"EntryPoints({tuple(self)!r})"

    def __getitem__(self, name: Any) -> Any:
        for entry in self.select(name=name):
            return entry
        raise KeyError(name)

    @classmethod
    def _from_text(cls, text: str) -> Iterator[EntryPoint]:
        """Those in the text of an `entry_points.txt`. setuptools calls this."""
        lines = ((group, *line.partition("=")) for group, line in _sections(text))
        return (EntryPoint(name.strip(), value.strip(), group) for group, name, sign, value in lines if sign)

    def select(self, **params: Any) -> EntryPoints:
        return EntryPoints(entry for entry in self if entry.matches(**params))


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Each line of a file that has headings in square brackets, after its heading."""
    heading = ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith("[") and line.endswith("]"):
            heading = line[1:-1]
        elif line and not line.startswith("#"):
            yield heading, line


def _requirement(heading: str, line: str) -> str:
    """A line of an egg's `requires.txt`, under `[extra:marker]`, as `Requires-Dist` would have it."""
    extra, _, marker = heading.partition(":")
    conditions = [f"({marker})" if extra else marker] * bool(marker) + [f'extra == "{extra}"'] * bool(extra)
    return f"{line}{' ' * ('@' in line)}; {' and '.join(conditions)}" if conditions else line


class Distribution:
    """An installed distribution. A subclass says how to reach its files, which older pips do only in part."""

    def read_text(self, filename: str) -> str | None:
        """One of the files that describe it, or None."""
        raise NotImplementedError

    def locate_file(self, path: Any) -> Any:
        """Where one of the files that it installed is."""
        raise NotImplementedError

    @staticmethod
    def at(path: Any) -> Distribution:
        from pathlib import Path

        return PathDistribution(Path(path))

    @classmethod
    def from_name(cls, name: str) -> Distribution:
        if not name:
            raise ValueError("A distribution name is required.")
        for found in cls.discover(name=name):
            return found
        raise PackageNotFoundError(name)

    @classmethod
    def discover(cls, *, context: Any = None, **kwargs: Any) -> Iterator[Distribution]:
        context = context or DistributionFinder.Context(**kwargs)
        finders = [it for it in vars(sys).get("meta_path", ()) if hasattr(it, "find_distributions")]
        # The backport of this module adds a finder of that name, which finds the same as this one.
        if not any(type(it).__name__ == "MetadataPathFinder" for it in finders):
            finders.append(MetadataPathFinder)
        return (found for finder in finders for found in finder.find_distributions(context))

    @property
    def metadata(self) -> Any:
        from ._fields import parse

        return parse(self.read_text("METADATA") or self.read_text("PKG-INFO") or self.read_text("") or "")

    name = property(lambda self: self.metadata["Name"])
    version = property(lambda self: self.metadata["Version"])
    _normalized_name = property(lambda self: _normal(self.name or ""))

    @property
    def requires(self) -> Any:
        if (listed := self.metadata.get_all("Requires-Dist")) or (
            text := self.read_text("requires.txt")
        ) is None:
            return listed
        return [_requirement(*entry) for entry in _sections(text)]

    @property
    def files(self) -> Any:
        from ._files import listed

        return listed(self)

    @property
    def origin(self) -> Any:
        """Where it was installed from, if that was not an index."""
        import json
        from types import SimpleNamespace

        text = self.read_text("direct_url.json")
        return json.loads(text, object_hook=SimpleNamespace) if text else None

    @property
    def entry_points(self) -> EntryPoints:
        return EntryPoints(
            it._for(self) for it in EntryPoints._from_text(self.read_text("entry_points.txt") or "")
        )


class PathDistribution(Distribution):
    """One that is given by its `.dist-info` or `.egg-info` folder."""

    def __init__(self, path: Any) -> None:
        # pip reads this by name.
        self._path = path

    def read_text(self, filename: Any) -> str | None:
        try:
            return str(self._path.joinpath(filename).read_text(encoding="utf-8"))
        except FileNotFoundError, IsADirectoryError, KeyError, NotADirectoryError, PermissionError:
            return None

    def locate_file(self, path: Any) -> Any:
        return self._path.parent / path

    @property
    def _normalized_name(self) -> str:
        return _project_of(os.path.basename(str(self._path).rstrip("/"))) or _normal(self.name or "")


def _project_of(entry: str) -> str | None:
    """The normal name of the distribution that a file or a folder describes, if it is one of those."""
    stem, _, ending = entry.rpartition(".")
    return _normal(stem.partition("-")[0]) if ending.lower() in ("dist-info", "egg-info") else None


class DistributionFinder(MetaPathFinder):
    """A finder on `sys.meta_path` that also finds distributions."""

    class Context:
        """What is being looked for: a `name`, or None for all, and the `path`."""

        name = None
        path = property(lambda self: vars(self).get("path", sys.path))

        def __init__(self, **kwargs: Any) -> None:
            vars(self).update(kwargs)

    @abstractmethod
    def find_distributions(self, context: Any = None) -> Any:
        """Those that fit the context."""


class MetadataPathFinder(DistributionFinder):
    """Finds the distributions in folders and ZIP archives."""

    @classmethod
    def find_distributions(cls, context: Any = None) -> Iterator[Distribution]:
        from pathlib import Path

        context = context or cls.Context()
        wanted = context.name and _normal(context.name)
        for entry in context.path:
            root: Any = Path(entry)
            names: list[str] = []
            if os.path.isfile(root):
                import zipfile

                if zipfile.is_zipfile(root):
                    root = zipfile.Path(root)
                    names = [it.name for it in root.iterdir()]
            elif os.path.isdir(root) and os.access(root, os.R_OK):
                names = os.listdir(root)
            for name in names:
                project = (
                    _normal(os.path.basename(entry).partition("-")[0])
                    if name == "EGG-INFO"
                    else _project_of(name)
                )
                if project is not None and project == (wanted or project):
                    yield PathDistribution(root / name)


def distributions(**kwargs: Any) -> Iterator[Distribution]:
    """Every distribution, or those with a `name` or on a `path`."""
    return Distribution.discover(**kwargs)


def distribution(distribution_name: str) -> Distribution:
    return Distribution.from_name(distribution_name)


def metadata(distribution_name: str) -> Any:
    return distribution(distribution_name).metadata


def version(distribution_name: str) -> Any:
    return distribution(distribution_name).version


def requires(distribution_name: str) -> Any:
    return distribution(distribution_name).requires


def files(distribution_name: str) -> Any:
    return distribution(distribution_name).files


def packages_distributions() -> dict[str, list[str]]:
    """The names of the distributions that supply each top-level module."""
    owners: dict[str, list[str]] = {}
    for found in distributions():
        names = (found.read_text("top_level.txt") or "").split()
        for name in names or {path.parts[0].removesuffix(".py") for path in found.files or ()}:
            if "." not in name:
                owners.setdefault(name, []).append(found.name)
    return owners


def entry_points(**params: Any) -> EntryPoints:
    """The entry points of all distributions, or those whose attributes match."""
    unique: dict[str, Distribution] = {}
    for found in distributions():
        unique.setdefault(getattr(found, "_normalized_name", None) or found.name, found)
    return EntryPoints(entry for found in unique.values() for entry in found.entry_points).select(**params)
