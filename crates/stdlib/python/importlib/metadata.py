"""What is known about the installed distributions, from their folders on `sys.path`."""

import os
import sys

from . import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class PackageNotFoundError(ModuleNotFoundError):
    """No distribution has that name."""

    def __init__(self, name: str) -> None:
        super().__init__(name, name=name)

    def __str__(self) -> str:
        return f"No package metadata was found for {self.name}"


def _normal(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").replace(".", " ").replace("_", " ").split())


class PackageMetadata:
    """The fields of a distribution. Case does not matter in their names, and one may come several times."""

    def __init__(self, text: str) -> None:
        head, _, body = text.partition("\n\n")
        self._fields: list[tuple[str, str]] = []
        for line in head.splitlines():
            if line.startswith((" ", "\t")) and self._fields:
                name, value = self._fields.pop()
                self._fields.append((name, f"{value}\n{line}"))
            else:
                self._fields.append((line.partition(":")[0], line.partition(":")[2].strip()))
        self._fields += [("Description", body)] * bool(body)

    def get_all(self, name: str, failobj: Any = None) -> Any:
        return [value for key, value in self._fields if key.lower() == name.lower()] or failobj

    def get(self, name: str, failobj: Any = None) -> Any:
        return self.get_all(name, [failobj])[0]

    __getitem__ = get

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def keys(self) -> list[str]:
        return list(self)

    def items(self) -> list[tuple[str, str]]:
        return list(self._fields)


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

    def __hash__(self) -> int:
        return hash(repr(self))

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

    def __getitem__(self, name: Any) -> Any:
        for entry in self.select(name=name):
            return entry
        raise KeyError(name)

    def select(self, **params: Any) -> EntryPoints:
        return EntryPoints(entry for entry in self if entry.matches(**params))


class Distribution:
    """An installed distribution, given by its `.dist-info` or `.egg-info` folder."""

    def __init__(self, path: Any) -> None:
        from pathlib import Path

        # pip reads this by name.
        self._path = Path(path) if isinstance(path, str) else path

    @staticmethod
    def at(path: Any) -> Distribution:
        return Distribution(path)

    @staticmethod
    def from_name(name: str) -> Distribution:
        if not name:
            raise ValueError("A distribution name is required.")
        for found in distributions(name=name):
            return found
        raise PackageNotFoundError(name)

    @staticmethod
    def discover(**kwargs: Any) -> Iterator[Distribution]:
        return distributions(**kwargs)

    def read_text(self, filename: str) -> str | None:
        try:
            return str((self._path / filename).read_text(encoding="utf-8"))
        except OSError:
            return None

    def locate_file(self, path: Any) -> Any:
        return self._path.parent / path

    metadata = property(
        lambda self: PackageMetadata(self.read_text("METADATA") or self.read_text("PKG-INFO") or "")
    )
    name = property(lambda self: self.metadata["Name"])
    version = property(lambda self: self.metadata["Version"])
    requires = property(lambda self: self.metadata.get_all("Requires-Dist"))

    @property
    def files(self) -> Any:
        if (record := self.read_text("RECORD")) is None:
            return None
        import csv
        from pathlib import PurePosixPath

        class PackagePath(PurePosixPath):
            dist = self
            size: int | None

            def locate(self) -> Any:
                return self.dist.locate_file(self)

            def read_text(self, encoding: str = "utf-8") -> Any:
                return self.locate().read_text(encoding)

            def read_binary(self) -> Any:
                return self.locate().read_bytes()

        found = []
        for name, *details in filter(None, csv.reader(record.splitlines())):
            found.append(path := PackagePath(name))
            path.size = int(details[1]) if any(details[1:]) else None
        return [path for path in found if path.locate().exists()]

    @property
    def entry_points(self) -> EntryPoints:
        group, found = "", []
        for line in map(str.strip, (self.read_text("entry_points.txt") or "").splitlines()):
            if line.startswith("["):
                group = line.strip("[]")
            elif "=" in line and not line.startswith("#"):
                name, value = map(str.strip, line.split("=", 1))
                found.append(EntryPoint(name, value, group))
                found[-1].dist = self
        return EntryPoints(found)


PathDistribution = Distribution
distribution = Distribution.from_name


class DistributionFinder:
    """A finder on `sys.meta_path` that also has `find_distributions(context)`."""

    class Context:
        """What is being looked for: a `name`, or None for all, and the `path`."""

        name = None
        path = property(lambda self: vars(self).get("path", sys.path))

        def __init__(self, **kwargs: Any) -> None:
            vars(self).update(kwargs)


def distributions(**kwargs: Any) -> Iterator[Distribution]:
    """Every distribution, or those with a `name` or on a `path`."""
    context = kwargs.get("context") or DistributionFinder.Context(**kwargs)
    for finder in vars(sys).get("meta_path", ()):
        yield from finder.find_distributions(context) if hasattr(finder, "find_distributions") else ()
    yield from _on_path(context.name, context.path)


def _on_path(name: str | None, path: Any) -> Iterator[Distribution]:
    for folder in path:
        for entry in os.listdir(folder or ".") if os.path.isdir(folder or ".") else ():
            stem, _, ending = entry.rpartition(".")
            if ending in ("dist-info", "egg-info") and (
                not name or _normal(name) == _normal(stem.partition("-")[0])
            ):
                yield Distribution(os.path.join(folder, entry))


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
        unique.setdefault(
            _normal(os.path.basename(str(vars(found).get("_path", ""))).partition("-")[0] or found.name),
            found,
        )
    return EntryPoints(entry for found in unique.values() for entry in found.entry_points).select(**params)
