"""Finding the modules and the data of packages."""

import os
import sys
from collections import namedtuple
from importlib import machinery, util

import _import as _steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "ModuleInfo",
    "extend_path",
    "get_data",
    "get_importer",
    "iter_importers",
    "iter_modules",
    "resolve_name",
    "walk_packages",
]

ModuleInfo = namedtuple("ModuleInfo", "module_finder name ispkg")


def _import(name: str) -> Any:
    __import__(name)
    return sys.modules[name]


def resolve_name(name: str) -> Any:
    """The object called `package.module:attribute.attribute`. The colon may be a dot."""
    module, colon, inner = name.partition(":")
    modules, attributes = module.split("."), inner.split(".") if inner else []
    if not all(map(str.isidentifier, modules + attributes)):
        raise ValueError(f"invalid format: {name!r}")
    found = _import(path := module if colon else modules.pop(0))
    while modules and not colon:
        try:
            found = _import(path := f"{path}.{modules[0]}")
        except ImportError:
            attributes = modules
            break
        del modules[0]
    for attribute in attributes:
        found = getattr(found, attribute)
    return found


def get_importer(path_item: Any) -> Any:
    """The finder for an entry of a path, or None."""
    return machinery._finder_for(os.fsdecode(path_item))  # type: ignore[attr-defined]


def iter_importers(fullname: str = "") -> Any:
    """The finders that would be asked for a module. Its package is imported."""
    if fullname.startswith("."):
        raise ImportError(f"Relative module name {fullname!r} not supported")
    package = fullname.rpartition(".")[0]
    yield from () if package else sys.meta_path
    yield from map(get_importer, getattr(_import(package), "__path__", ()) if package else sys.path)


def _module_name(file: str) -> str:
    stem, ending = os.path.splitext(file)
    return stem if ending in _steps.SUFFIXES and "." not in stem else ""


def iter_importer_modules(importer: Any, prefix: str = "") -> Any:
    """The name of each module that a finder can find, and whether it is a package."""
    if hasattr(importer, "iter_modules"):
        return importer.iter_modules(prefix)
    if isinstance(importer, machinery.FileFinder):
        names = os.listdir(importer.path) if os.access(importer.path, os.R_OK) else []
    elif hasattr(importer, "_get_files"):
        inside = (
            name.removeprefix(importer.prefix)
            for name in importer._get_files()
            if name.startswith(importer.prefix)
        )
        names = [name.partition("/")[0] for name in inside]
    else:
        return []
    stems = {_module_name(name) if "." in name else name for name in names} - {"", "__init__"}
    specs = ((stem, importer.find_spec(stem)) for stem in sorted(stems))
    return [
        (prefix + stem, spec.submodule_search_locations is not None)
        for stem, spec in specs
        if spec and spec.loader
    ]


def iter_modules(path: Any = None, prefix: str = "") -> Any:
    """The modules and packages in some folders or archives, by default in `sys.path` and the library."""
    if isinstance(path, str):
        raise ValueError("path must be None or list of paths to look for modules in")  # noqa: TRY004
    seen = set[str]()
    for finder in iter_importers() if path is None else map(get_importer, path):
        for name, is_package in iter_importer_modules(finder, prefix):
            if name not in seen:
                seen.add(name)
                yield ModuleInfo(finder, name, is_package)
    embedded = machinery.FrozenImporter
    for name in sorted(sys.stdlib_module_names) if path is None else ():
        if prefix + name not in seen and embedded.find_spec(name):
            yield ModuleInfo(embedded, prefix + name, embedded.is_package(name))


def walk_packages(path: Any = None, prefix: str = "", onerror: Any = None) -> Any:
    """The same at any depth, which means importing each package."""
    for info in iter_modules(path, prefix):
        yield info
        try:
            folders = getattr(_import(info.name), "__path__", []) if info.ispkg else []
        except Exception as error:
            if onerror:
                onerror(info.name)
            elif not isinstance(error, ImportError):
                raise
        else:
            yield from walk_packages(folders, f"{info.name}.", onerror)


def get_data(package: str, resource: str) -> bytes | None:
    """The contents of a file in a package, or None if the package's loader reads no files."""
    spec = util.find_spec(package)
    if spec is None or not hasattr(spec.loader, "get_data"):
        return None
    home = getattr(_import(package), "__file__", None)
    return spec.loader.get_data(os.path.join(os.path.dirname(home), *resource.split("/"))) if home else None  # type: ignore[union-attr]


def extend_path(path: Any, name: str) -> Any:
    """A package's `__path__`, with every other folder of the same name."""
    parent = name.rpartition(".")[0]
    if not isinstance(path, list):
        return path
    extended = list(path)
    for entry in getattr(sys.modules.get(parent), "__path__", ()) if parent else sys.path:
        finder = get_importer(entry) if isinstance(entry, str) else None
        spec = finder and finder.find_spec(name)
        extended += [it for it in spec and spec.submodule_search_locations or () if it not in extended]
        if finder and os.path.isfile(listing := os.path.join(entry, f"{name}.pkg")):
            with open(listing, encoding="utf-8") as file:
                extended += [line for line in file.read().splitlines() if line and not line.startswith("#")]
    return extended
