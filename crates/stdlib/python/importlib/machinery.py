"""The standard finders and loaders, as objects. The steps that they take are the interpreter's own."""

import sys

import _import
from _import import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

SOURCE_SUFFIXES, BYTECODE_SUFFIXES = _import.SUFFIXES[:-1], _import.SUFFIXES[-1:]
DEBUG_BYTECODE_SUFFIXES = OPTIMIZED_BYTECODE_SUFFIXES = BYTECODE_SUFFIXES
EXTENSION_SUFFIXES: list[str] = []


def all_suffixes() -> list[str]:
    """The endings of the files that can be imported."""
    return SOURCE_SUFFIXES + BYTECODE_SUFFIXES


def _load_module(loader: Any, fullname: str | None = None) -> Any:
    """The older way to load a module, which runs it again if it is there."""
    from .util import spec_from_loader

    spec = spec_from_loader(fullname or loader.name, loader)
    if (module := sys.modules.get(spec.name)) is None:
        _import.load_spec(spec)
    else:
        _import.describe(module, spec)
        loader.exec_module(module)
    return sys.modules[spec.name]


class _Loader:
    """Runs what a subclass's `get_code` gives."""

    def load_module(self, fullname: str | None = None) -> Any:
        return _load_module(self, fullname)

    def create_module(self, spec: Any) -> Any:
        return None

    def exec_module(self: Any, module: Any) -> None:
        code = self.get_code(module.__name__)
        if code is None:
            raise ImportError(f"cannot load module {module.__name__!r} when get_code() returns None")
        exec(code, vars(module))  # noqa: S102

    def is_package(self: Any, fullname: str) -> bool:
        stem = self.get_filename(fullname).rpartition("/")[2].rpartition(".")[0]
        return bool(stem == "__init__" != fullname.rpartition(".")[2])


class _SourceLoader(_Loader):
    """Compiles what a subclass's `get_data` gives for the path from its `get_filename`."""

    def source_to_code(self, data: Any, path: Any = "<string>", *, _optimize: int = -1) -> Any:
        return compile(data, path, "exec", dont_inherit=True, optimize=_optimize)

    def get_code(self: Any, fullname: str) -> Any:
        path = self.get_filename(fullname)
        # The cache holds only what the compiler itself makes of a real file.
        is_plain = type(self) is SourceFileLoader and type(self).source_to_code is _COMPILE
        return (_import.compile_file if is_plain else self.source_to_code)(self.get_data(path), str(path))

    def get_source(self: Any, fullname: str) -> str:
        from .util import decode_source

        try:
            return decode_source(self.get_data(self.get_filename(fullname)))
        except OSError as cause:
            raise ImportError("source not available through get_data()", name=fullname) from cause

    def path_stats(self, path: str) -> dict[str, Any]:
        raise OSError

    def set_data(self, path: str, data: bytes) -> None:
        """A subclass may store this. The interpreter keeps its own cache, and does not call it."""


_COMPILE = _SourceLoader.source_to_code


class _FileLoader(_Loader):
    def __init__(self, fullname: str, path: str) -> None:
        self.name, self.path = fullname, path

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.name, self.path))

    def get_filename(self, fullname: str | None = None) -> str:
        return self.path

    def get_data(self, path: str) -> bytes:
        with open(path, "rb") as file:
            return file.read()

    def get_resource_reader(self, module: Any = None) -> Any:
        from .resources.readers import FileReader

        return FileReader(self)


class SourceFileLoader(_FileLoader, _SourceLoader):
    """Loads a module from its source file."""

    def path_stats(self, path: str) -> dict[str, Any]:
        import os

        return {"mtime": (status := os.stat(path)).st_mtime, "size": status.st_size}

    def set_data(self, path: str, data: bytes) -> None:
        import os

        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(data)


class SourcelessFileLoader(_FileLoader):
    """Loads a module from a file that `py_compile` wrote."""

    def get_code(self, fullname: str) -> Any:
        return _import.unpack(self.get_data(self.path), self.path)

    def get_source(self, fullname: str) -> None:
        return None


class ExtensionFileLoader(_FileLoader):
    """Refuses to load a native extension, since there are none."""

    def get_code(self, fullname: str) -> None:
        return None

    get_source = get_code

    def create_module(self, spec: Any) -> Any:
        raise ImportError("native extensions cannot be loaded", name=self.name, path=self.path)


class _NamespacePath:
    """The folders of a namespace package, which follow the changes to the path that they were found on."""

    epoch = 0

    def __init__(self, name: str, folders: list[str]) -> None:
        self._name, self._path = name, folders
        self._searched = self._situation()

    def _situation(self) -> tuple[int, list[str]]:
        package = self._name.rpartition(".")[0]
        return self.epoch, list(getattr(sys.modules.get(package), "__path__", ()) if package else sys.path)

    def _current(self) -> list[str]:
        if (situation := self._situation()) != self._searched:
            self._searched = situation
            spec = _import.find_on_path(self._name, situation[1], None)
            if spec is not None and spec.loader is None:
                self._path = spec.submodule_search_locations._path
        return self._path

    def __iter__(self) -> Iterator[str]:
        return iter(self._current())

    def __len__(self) -> int:
        return len(self._current())

    def __getitem__(self, index: Any) -> Any:
        return self._current()[index]

    def __setitem__(self, index: int, folder: str) -> None:
        self._path[index] = folder

    def __repr__(self) -> str:
        return f"_NamespacePath({self._path!r})"

    def append(self, folder: str) -> None:
        self._path.append(folder)


class NamespaceLoader(_Loader):
    """Loads a package that is only folders."""

    def __init__(self, name: str, path: Any, path_finder: Any = None) -> None:
        self._path = path if isinstance(path, _NamespacePath) else _NamespacePath(name, list(path))

    def is_package(self, fullname: str) -> bool:
        return True

    def get_source(self, fullname: str) -> str:
        return ""

    def get_code(self, fullname: str) -> Any:
        return compile("", "<string>", "exec", dont_inherit=True)

    def exec_module(self, module: Any) -> None:
        pass

    def get_resource_reader(self, module: Any = None) -> Any:
        from .resources.readers import NamespaceReader

        return NamespaceReader(self._path)


class _EmbeddedImporter:
    _ORIGIN = ""

    load_module: Any = classmethod(_load_module)
    get_code = staticmethod(_import.embedded_code)

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
        spec = _import.find_embedded(fullname)
        return spec if spec and spec.origin == cls._ORIGIN else None

    @staticmethod
    def create_module(spec: Any) -> Any:
        return _import.instantiate(spec.name)

    @staticmethod
    def exec_module(module: Any) -> None:
        _import.run_embedded(module.__spec__.name, vars(module))

    @staticmethod
    def get_source(fullname: str) -> None:
        return None

    @staticmethod
    def is_package(fullname: str) -> bool:
        if (spec := _import.find_embedded(fullname)) is None:
            raise ImportError(f"{fullname!r} is not a built-in module", name=fullname)
        return spec.submodule_search_locations is not None


class BuiltinImporter(_EmbeddedImporter):
    """Finds and loads the modules that are written in Rust."""

    _ORIGIN = "built-in"


class FrozenImporter(_EmbeddedImporter):
    """Finds and loads the library's modules that are written in Python, and those of the host."""

    _ORIGIN = "frozen"


class PathFinder:
    """Finds modules in the folders and archives of `sys.path`, or of a package."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
        return _import.find_on_path(fullname, path, target)

    @staticmethod
    def invalidate_caches() -> None:
        _NamespacePath.epoch += 1
        finders = vars(sys).get("path_importer_cache", {})
        for entry, finder in list(finders.items()):
            if finder is None or not entry.startswith("/"):
                del finders[entry]
            elif hasattr(finder, "invalidate_caches"):
                finder.invalidate_caches()


def _finder_for(entry: str) -> Any:
    """What the path hooks make of an entry of the path, or None."""
    finders, entry = sys.path_importer_cache, entry or "."
    if entry not in finders:
        # A hook may itself import, and must not be asked about the same entry meanwhile.
        finders[entry] = None
        try:
            finders[entry] = _ask_hooks(entry)
        except BaseException:
            finders.pop(entry, None)
            raise
    return finders[entry]


def _ask_hooks(entry: str) -> Any:
    for hook in sys.path_hooks:
        try:
            return hook(entry)
        except ImportError:
            pass
    return None


class FileFinder:
    """Finds modules in one folder. Each detail is a class of loader and the endings that it takes."""

    def __init__(self, path: str, *loader_details: tuple[Any, list[str]]) -> None:
        self.path = path or "."
        self._loaders = [(suffix, loader) for loader, suffixes in loader_details for suffix in suffixes]

    def __repr__(self) -> str:
        return f"FileFinder({self.path!r})"

    @classmethod
    def path_hook(cls, *loader_details: tuple[Any, list[str]]) -> Any:
        def path_hook_for_FileFinder(path: str) -> FileFinder:
            from os.path import isdir

            if not isdir(path or "."):
                raise ImportError("only directories are supported", path=path)
            return cls(path, *loader_details)

        return path_hook_for_FileFinder

    def find_spec(self, fullname: str, target: Any = None) -> Any:
        file, folder = _import.find_in_folder(fullname, self.path, [suffix for suffix, _ in self._loaders])
        if not (file or folder):
            return None
        loader = file and next(make for suffix, make in self._loaders if file.endswith(suffix))(
            fullname, file
        )
        spec = ModuleSpec(fullname, loader, origin=file)  # type: ignore[arg-type]
        spec.has_location, spec.submodule_search_locations = bool(file), [folder] if folder else None
        return spec

    def invalidate_caches(self) -> None:
        """It remembers nothing."""


_FILE_LOADERS = (SourceFileLoader, SOURCE_SUFFIXES), (SourcelessFileLoader, BYTECODE_SUFFIXES)


def _standard_finders() -> list[Any]:
    """`sys.meta_path`."""
    return [BuiltinImporter, PathFinder, FrozenImporter]


def _standard_hooks() -> list[Any]:
    """`sys.path_hooks`."""
    from zipimport import zipimporter

    return [zipimporter, FileFinder.path_hook(*_FILE_LOADERS)]


def _file_loader(name: str, path: str) -> Any:
    return (SourcelessFileLoader if path.endswith(tuple(BYTECODE_SUFFIXES)) else SourceFileLoader)(name, path)


def _usual_loader(spec: Any) -> Any:
    """The loader for a spec that the interpreter made."""
    if spec.has_location:
        return _file_loader(spec.name, spec.origin)
    embedded = {"built-in": BuiltinImporter, "frozen": FrozenImporter}.get(spec.origin)
    return embedded or NamespaceLoader(spec.name, spec.submodule_search_locations)


def _loader_for(namespace: dict[str, Any]) -> Any:
    """The `__loader__` of a module that the interpreter is about to run."""
    if spec := namespace.get("__spec__"):
        return spec.loader
    file = namespace.get("__file__", "<stdin>")
    return BuiltinImporter if file == "<stdin>" else _file_loader(namespace["__name__"], file)
