"""The bases of a script's own finders and loaders."""

from abc import ABCMeta, abstractmethod

from . import machinery

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class MetaPathFinder(metaclass=ABCMeta):  # noqa: B024
    """An entry of `sys.meta_path`. A subclass defines `find_spec(fullname, path, target=None)`."""

    def invalidate_caches(self) -> None:  # noqa: B027
        """Forgets whatever it has remembered about files."""


class PathEntryFinder(metaclass=ABCMeta):  # noqa: B024
    """What a path hook returns. A subclass defines `find_spec(fullname, target=None)`."""

    invalidate_caches = MetaPathFinder.invalidate_caches


class Loader(metaclass=ABCMeta):  # noqa: B024
    """A subclass defines `exec_module(module)`."""

    def create_module(self, spec: Any) -> Any:  # noqa: B027
        """The module to run the code in, or None for an ordinary one."""

    def load_module(self, fullname: str | None = None) -> Any:
        """The older way to load a module."""
        if not hasattr(self, "exec_module"):
            raise ImportError
        return machinery._load_module(self, fullname)


class ResourceLoader(Loader):
    """A loader that can also read files."""

    @abstractmethod
    def get_data(self, path: str) -> bytes:
        raise OSError


class InspectLoader(Loader, machinery._Loader):
    """A loader that works from the source that `get_source` gives."""

    @abstractmethod
    def get_source(self, fullname: str) -> str | None:
        raise ImportError

    @staticmethod
    def source_to_code(data: Any, path: Any = "<string>") -> Any:
        return compile(data, path, "exec", dont_inherit=True)

    def get_code(self, fullname: str) -> Any:
        source = self.get_source(fullname)
        path = getattr(self, "get_filename", lambda _: "<string>")(fullname)
        return None if source is None else self.source_to_code(source, path)

    def is_package(self, fullname: str) -> bool:
        raise ImportError


class ExecutionLoader(InspectLoader):
    """A loader whose modules have paths."""

    @abstractmethod
    def get_filename(self, fullname: str) -> str:
        raise ImportError


class FileLoader(machinery._FileLoader, ResourceLoader, ExecutionLoader):
    """A loader for the one file that it is given."""


class SourceLoader(machinery._SourceLoader, ResourceLoader, ExecutionLoader):
    """A subclass defines `get_filename` and `get_data`."""


for _finder in machinery._standard_finders():
    MetaPathFinder.register(_finder)
PathEntryFinder.register(machinery.FileFinder)
InspectLoader.register(machinery.BuiltinImporter)
InspectLoader.register(machinery.FrozenImporter)
InspectLoader.register(machinery.NamespaceLoader)
ExecutionLoader.register(machinery.ExtensionFileLoader)
FileLoader.register(machinery.SourcelessFileLoader)
FileLoader.register(machinery.SourceFileLoader)
SourceLoader.register(machinery.SourceFileLoader)
