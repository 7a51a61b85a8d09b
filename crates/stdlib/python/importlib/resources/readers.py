"""The resources of the modules that the standard loaders load."""

from pathlib import Path, PurePosixPath
from typing import Any

from .abc import Traversable, TraversableResources


def folder_at(entry: Any) -> Any:
    """An entry of a `__path__`, which may lead into a ZIP archive."""
    path = Path(entry)
    archive = None if path.exists() else next((it for it in path.parents if it.is_file()), None)
    if archive is None:
        return path
    import zipfile

    return zipfile.Path(archive, f"{path.relative_to(archive)}/")


class FileReader(TraversableResources):
    """Those in the folder of a loader's `path`."""

    def __init__(self, loader: Any) -> None:
        self.path = Path(loader.path).parent

    def files(self) -> Path:
        return self.path

    def resource_path(self, resource: str) -> str:
        return str(self.path / resource)


class ZipReader(TraversableResources):
    """Those beside a module in an archive."""

    def __init__(self, loader: Any, module: str) -> None:
        self.archive, self.prefix = loader.archive, loader.prefix
        if loader.is_package(module):
            self.prefix += module.rpartition(".")[2] + "/"

    def files(self) -> Any:
        import zipfile

        return zipfile.Path(self.archive, self.prefix)


class NamespaceReader(TraversableResources):
    """Those in all the folders of a namespace package."""

    def __init__(self, namespace_path: Any) -> None:
        self.path = MultiplexedPath(*(it for it in map(folder_at, namespace_path) if it.is_dir()))

    def files(self) -> MultiplexedPath:
        return self.path

    def resource_path(self, resource: str) -> str:
        return str(self.path / resource)


class MultiplexedPath(Traversable):
    """Folders that are read as one. Of the files that have one name, the first is seen."""

    def __init__(self, *paths: Any) -> None:
        self._paths = [Path(it) if isinstance(it, str) else it for it in dict.fromkeys(paths)]
        if not self._paths:
            raise FileNotFoundError("MultiplexedPath must contain at least one path")
        if not all(path.is_dir() for path in self._paths):
            raise NotADirectoryError("MultiplexedPath only supports directories")

    def __repr__(self) -> str:
        return f"MultiplexedPath({', '.join(f"'{path}'" for path in self._paths)})"

    @property
    def name(self) -> str:
        return str(self._paths[0].name)

    def iterdir(self) -> Any:
        return map(self.joinpath, sorted({it.name for folder in self._paths for it in folder.iterdir()}))

    def joinpath(self, *descendants: Any) -> Any:
        paths = [folder.joinpath(PurePosixPath(*descendants)) for folder in self._paths]
        found = [it for it in paths if it.exists()] or paths[:1]
        return MultiplexedPath(*found) if len(found) > 1 and all(it.is_dir() for it in found) else found[0]

    def is_dir(self) -> bool:
        return True

    def is_file(self) -> bool:
        return False

    def open(self, *args: Any, **kwargs: Any) -> Any:
        raise FileNotFoundError(f"{self} is not a file")
