"""The interface of what `importlib.resources.files` returns."""

from abc import ABC, abstractmethod
from typing import Any, Protocol, runtime_checkable

__all__ = ["ResourceReader", "Traversable", "TraversableResources"]


@runtime_checkable
class Traversable(Protocol):
    """The part of `pathlib.Path` that reading resources needs."""

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def iterdir(self) -> Any: ...

    @abstractmethod
    def is_dir(self) -> bool: ...

    @abstractmethod
    def is_file(self) -> bool: ...

    @abstractmethod
    def open(self, mode: str = "r", *args: Any, **kwargs: Any) -> Any: ...

    def joinpath(self, *descendants: Any) -> Any:
        found: Any = self
        for name in "/".join(map(str, descendants)).split("/") if descendants else ():
            found = next((entry for entry in found.iterdir() if entry.name == name), None)
            if found is None:
                raise FileNotFoundError(f"there is no resource named {name!r}")
        return found

    def __truediv__(self, child: Any) -> Any:
        return self.joinpath(child)

    def read_bytes(self) -> Any:
        with self.open("rb") as file:
            return file.read()

    def read_text(self, encoding: str | None = None) -> Any:
        with self.open(encoding=encoding) as file:
            return file.read()


class ResourceReader(ABC):
    """The older interface through which a loader gives a package's resources."""

    @abstractmethod
    def open_resource(self, resource: str) -> Any: ...

    @abstractmethod
    def resource_path(self, resource: str) -> str: ...

    @abstractmethod
    def is_resource(self, path: str) -> bool: ...

    @abstractmethod
    def contents(self) -> Any: ...


class TraversableResources(ResourceReader):
    """That interface, for a subclass that supplies `files`."""

    @abstractmethod
    def files(self) -> Any: ...

    def open_resource(self, resource: str) -> Any:
        return (self.files() / resource).open("rb")

    def resource_path(self, resource: str) -> str:
        raise FileNotFoundError(resource)

    def is_resource(self, path: str) -> bool:
        return bool((self.files() / path).is_file())

    def contents(self) -> Any:
        return (entry.name for entry in self.files().iterdir())
