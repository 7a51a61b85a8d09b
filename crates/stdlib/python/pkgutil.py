"""Finding the modules and the data of packages."""

import os
import sys
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ModuleInfo", "extend_path", "get_data", "iter_modules", "resolve_name", "walk_packages"]

ModuleInfo = namedtuple("ModuleInfo", "module_finder name ispkg")
_EXTENSIONS = ".py", ".src"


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


def iter_modules(path: Any = None, prefix: str = "") -> Any:
    """The modules and packages in some folders, by default those of `sys.path`. They come with no finder."""
    if isinstance(path, str):
        raise ValueError("path must be None or list of paths to look for modules in")  # noqa: TRY004
    seen = {"__init__"}
    for folder in filter(os.path.isdir, [it or "." for it in (sys.path if path is None else path)]):
        for entry in sorted(os.listdir(folder)):
            name, extension = os.path.splitext(entry)
            is_package = any(
                os.path.isfile(os.path.join(folder, entry, f"__init__{it}")) for it in _EXTENSIONS
            )
            if (
                name not in seen
                and "." not in name
                and (extension in _EXTENSIONS or (is_package and not extension))
            ):
                seen.add(name)
                yield ModuleInfo(None, prefix + name, is_package)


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
    """The contents of a file in a package, or None if the package is not in a folder."""
    try:
        home = _import(package).__file__
    except ModuleNotFoundError, AttributeError:
        return None
    if home is None:
        return None
    with open(os.path.join(os.path.dirname(home), *resource.split("/")), "rb") as file:
        return file.read()


def extend_path(path: Any, name: str) -> Any:
    """A package's `__path__`, with every other folder of the same name."""
    parent, _, leaf = name.rpartition(".")
    folders = [os.path.join(it, leaf) for it in (sys.modules[parent].__path__ if parent else sys.path)]
    return (
        path + [it for it in folders if it not in path and os.path.isdir(it)]
        if isinstance(path, list)
        else path
    )
