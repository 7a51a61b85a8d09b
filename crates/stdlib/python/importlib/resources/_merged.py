"""The resources of a package that has several folders."""

from pathlib import Path, PurePosixPath
from typing import Any

from .abc import Traversable


def merged(paths: list[Path]) -> Any:
    """What is at the same place in each folder, as one. A file is the first of them that exists."""
    found = [it for it in paths if it.exists()] or paths
    return Folders(found) if len(found) > 1 and all(it.is_dir() for it in found) else found[0]


class Folders(Traversable):
    """Folders that are read as one."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders = folders

    @property
    def name(self) -> str:
        return self._folders[0].name

    def iterdir(self) -> Any:
        return map(self.joinpath, sorted({it.name for folder in self._folders for it in folder.iterdir()}))

    def joinpath(self, *descendants: Any) -> Any:
        return merged([folder / PurePosixPath(*descendants) for folder in self._folders])

    def is_dir(self) -> bool:
        return True

    def is_file(self) -> bool:
        return False

    def open(self, *args: Any, **kwargs: Any) -> Any:
        raise FileNotFoundError(f"{self.name} is not a file")
