"""The standard finders and loaders. They are the interpreter's own import, taken a step at a time."""

import sys

import _import
from _import import SOURCE_SUFFIXES, ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BYTECODE_SUFFIXES = [".pyc"]
EXTENSION_SUFFIXES: list[str] = []


def all_suffixes() -> list[str]:
    """The endings of the files that can be imported."""
    return list(SOURCE_SUFFIXES)


class _Loader:
    """Runs what a subclass's `get_code` gives."""

    def create_module(self, spec: Any) -> Any:
        return None

    def exec_module(self: Any, module: Any) -> None:
        code = self.get_code(module.__name__)
        if code is None:
            raise ImportError(f"cannot load module {module.__name__!r} when get_code() returns None")
        exec(code, vars(module))  # noqa: S102

    def load_module(self, fullname: str | None = None) -> Any:
        from .util import spec_from_loader

        return _load(spec_from_loader(fullname or vars(self)["name"], self))


class _SourceLoader(_Loader):
    """Compiles what a subclass's `get_data` gives for the path from its `get_filename`."""

    def source_to_code(self, data: Any, path: Any = "<string>", *, _optimize: int = -1) -> Any:
        return compile(data, path, "exec", dont_inherit=True, optimize=_optimize)

    def get_code(self: Any, fullname: str) -> Any:
        path = self.get_filename(fullname)
        return (_import.compile_file if type(self) is SourceFileLoader else self.source_to_code)(
            self.get_data(path), path
        )

    def get_source(self: Any, fullname: str) -> str:
        from .util import decode_source

        return decode_source(self.get_data(self.get_filename(fullname)))

    def is_package(self: Any, fullname: str) -> bool:
        stem = self.get_filename(fullname).rpartition("/")[2].rpartition(".")[0]
        return bool(stem == "__init__" != fullname.rpartition(".")[2])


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


class SourceFileLoader(_FileLoader, _SourceLoader):
    """Loads a module from its source file."""


class NamespaceLoader(_Loader):
    """Loads a package that is only folders."""

    def exec_module(self, module: Any) -> None:
        module.__file__ = None


class BuiltinImporter:
    """Finds and loads the modules that are written in Rust."""

    _ORIGIN = "built-in"

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
        if fullname in ("builtins", "sys") and cls is BuiltinImporter:
            return ModuleSpec(fullname, cls, origin=cls._ORIGIN)  # type: ignore[arg-type]
        spec = _import.find(fullname, ())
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


class FrozenImporter(BuiltinImporter):
    """Finds and loads the library's modules that are written in Python."""

    _ORIGIN = "frozen"


class PathFinder:
    """Finds modules in the folders of `sys.path`, or of a package."""

    @classmethod
    def find_spec(cls, fullname: str, path: Any = None, target: Any = None) -> Any:
        folders = []
        for entry in sys.path if path is None else path:
            if (finder := _finder_for(entry)) is None:
                folders.append(entry)
            elif spec := finder.find_spec(fullname, target):
                earlier = _find_file(fullname, folders)
                return earlier if earlier and earlier.has_location else spec
        return _find_file(fullname, folders)

    @staticmethod
    def invalidate_caches() -> None:
        sys.path_importer_cache.clear()


def _find_file(name: str, folders: Any) -> Any:
    spec = _import.find(name, folders)
    return spec if spec and (spec.has_location or spec.origin is None) else None


def _finder_for(entry: str) -> Any:
    """What a script's own path hooks make of an entry of the path, if anything."""
    for hook in vars(sys).get("path_hooks", ()):
        if entry not in sys.path_importer_cache:
            try:
                sys.path_importer_cache[entry] = hook(entry)
            except ImportError:
                pass
    return vars(sys).get("path_importer_cache", {}).get(entry)


class FileFinder:
    """Finds modules in one folder. Each detail is a class of loader and the endings that it takes."""

    def __init__(self, path: str, *loader_details: tuple[Any, list[str]]) -> None:
        self.path, self._details = path or ".", loader_details

    def __repr__(self) -> str:
        return f"FileFinder({self.path!r})"

    @classmethod
    def path_hook(cls, *loader_details: tuple[Any, list[str]]) -> Any:
        def hook(path: str) -> FileFinder:
            from os.path import isdir

            if not isdir(path or "."):
                raise ImportError("only directories are supported", path=path)
            return cls(path, *loader_details)

        return hook

    def find_spec(self, fullname: str, target: Any = None) -> Any:
        from os.path import isfile, join

        from .util import spec_from_file_location

        base = join(self.path, fullname.rpartition(".")[2])
        for stem, folders in (f"{base}/__init__", [base]), (base, None):
            for make, path in [
                (make, stem + ending) for make, endings in self._details for ending in endings
            ]:
                if isfile(path):
                    loader = make(fullname, path)
                    return spec_from_file_location(
                        fullname, path, loader=loader, submodule_search_locations=folders
                    )
        return None

    def invalidate_caches(self) -> None:
        pass


_STANDARD_FINDERS = BuiltinImporter, PathFinder, FrozenImporter


def _usual_loader(spec: Any) -> Any:
    """The loader for a spec that the interpreter made."""
    if spec.has_location:
        return SourceFileLoader(spec.name, spec.origin)
    return {"built-in": BuiltinImporter, "frozen": FrozenImporter}.get(spec.origin) or NamespaceLoader()


def _find_spec(name: str, path: Any, target: Any = None) -> Any:
    for finder in list(vars(sys).get("meta_path", _STANDARD_FINDERS)):
        if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)) is not None:
            return spec
    return None


def _describe_module(module: Any, spec: Any, overrides: bool = False) -> None:
    facts = {
        "__name__": spec.name,
        "__loader__": spec.loader,
        "__package__": spec.parent,
        "__spec__": spec,
        "__path__": spec.submodule_search_locations,
        "__file__": spec.origin if spec.has_location else None,
    }
    for name, value in facts.items():
        if value is not None and (overrides or name == "__spec__" or getattr(module, name, None) is None):
            try:
                setattr(module, name, value)
            except AttributeError:
                pass


def _module_from_spec(spec: Any) -> Any:
    """A new module for a spec, whose code has not run."""
    if hasattr(spec.loader, "exec_module") and not hasattr(spec.loader, "create_module"):
        raise ImportError("loaders that define exec_module() must also define create_module()")
    module = spec.loader.create_module(spec) if hasattr(spec.loader, "create_module") else None
    module = type(sys)(spec.name) if module is None else module
    _describe_module(module, spec)
    return module


def _load(spec: Any) -> Any:
    if spec.loader is None and spec.submodule_search_locations is None:
        raise ImportError("missing loader", name=spec.name)
    if spec.loader is not None and not hasattr(spec.loader, "exec_module"):
        return spec.loader.load_module(spec.name)
    module = sys.modules[spec.name] = _module_from_spec(spec)
    if spec.loader is not None:
        spec.loader.exec_module(module)
    return module


def _find_and_load(name: str, path: Any) -> None:
    """What the interpreter calls in place of its own import, once a script may have added finders."""
    spec = _find_spec(name, path)
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    _load(spec)
