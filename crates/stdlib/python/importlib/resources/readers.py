"""The resources of a module that is a file."""

from pathlib import Path
from typing import Any

from .abc import TraversableResources


class FileReader(TraversableResources):
    """Those in the folder of a loader's `path`."""

    def __init__(self, loader: Any) -> None:
        self.path = Path(loader.path).parent

    def files(self) -> Path:
        return self.path

    def resource_path(self, resource: str) -> str:
        return str(self.path / resource)
