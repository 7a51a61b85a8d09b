"""Making specs, and modules from them."""

import marshal
import sys

import _import
from _import import ModuleSpec

from . import _absolute, import_module
from .machinery import _file_loader, all_suffixes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

module_from_spec = _import.module_from_spec


def resolve_name(name: str, package: str | None) -> str:
    """The absolute form of a module's name."""
    if name.startswith(".") and not package:
        raise ImportError(f"no package specified for {name!r} (required for relative module names)")
    return _absolute(name, package or "") if name.startswith(".") else name


def find_spec(name: str, package: str | None = None) -> Any:
    """A module's spec, or None if there is no such module. Its package is imported, but it is not."""
    name = resolve_name(name, package)
    if name in sys.modules and name not in ("builtins", "sys"):
        if sys.modules[name] is None:
            return None
        if (spec := getattr(sys.modules[name], "__spec__", None)) is None:
            raise ValueError(f"{name}.__spec__ is None")
        return spec
    parent = name.rpartition(".")[0]
    path = getattr(import_module(parent), "__path__", None) if parent else None
    if parent and path is None:
        message = f"__path__ attribute not found on {parent!r} while trying to find {name!r}"
        raise ModuleNotFoundError(message, name=name)
    return _import.find(name, path, None)


def _is_package(loader: Any, name: str) -> bool:
    try:
        return hasattr(loader, "is_package") and loader.is_package(name)
    except ImportError:
        return False


def spec_from_loader(
    name: str, loader: Any, *, origin: str | None = None, is_package: bool | None = None
) -> Any:
    """A spec, with whatever the loader can tell filled in."""
    if origin is None and hasattr(loader, "get_filename"):
        folders: Any = ... if is_package is None else [] if is_package else None
        return spec_from_file_location(name, loader=loader, submodule_search_locations=folders)
    is_package = _is_package(loader, name) if is_package is None else is_package
    return ModuleSpec(name, loader, origin=origin, is_package=is_package)


def spec_from_file_location(
    name: str, location: Any = None, *, loader: Any = None, submodule_search_locations: Any = ...
) -> Any:
    """The spec of the module in a file, or None if no loader takes that kind of file."""
    from posixpath import abspath, dirname

    if location is not None:
        path = abspath(location)
    else:
        try:
            path = loader.get_filename(name) if hasattr(loader, "get_filename") else "<unknown>"
        except ImportError:
            path = "<unknown>"
    if loader is None and not path.endswith(tuple(all_suffixes())):
        return None
    spec = ModuleSpec(name, loader or _file_loader(name, path), origin=path)
    folders = submodule_search_locations
    if folders is ...:
        folders = [] if _is_package(spec.loader, name) else None
    spec.has_location, spec.submodule_search_locations = True, [dirname(path)] if folders == [] else folders
    return spec


def cache_from_source(path: Any, debug_override: Any = None, *, optimization: Any = None) -> str:
    """Where the code of a source file is kept, by default at this interpreter's level of optimisation."""
    if debug_override is not None:
        if optimization is not None:
            raise TypeError("debug_override or optimization must be set to None")
        optimization = "" if debug_override else 1
    level = str(sys.flags.optimize or "" if optimization is None else optimization)
    if level and not level.isalnum():
        raise ValueError(f"{level!r} is not alphanumeric")
    return _import.cache_path(path, level)


def source_from_cache(path: Any) -> str:
    """The opposite of `cache_from_source`."""
    import os

    folder, name = os.path.split(path := os.fspath(path))
    prefix = (sys.pycache_prefix or "").rstrip("/")
    if prefix and folder.startswith(prefix + "/"):
        folder = folder.removeprefix(prefix)
    elif os.path.basename(folder) == "__pycache__":
        folder = os.path.dirname(folder)
    else:
        raise ValueError(f"__pycache__ not bottom-level directory in {path!r}")
    stem, *parts = name.split(".")
    ending = parts.pop(0) if parts[:1] == ["src"] else "py"
    if len(parts) != 2 and not (len(parts) == 3 and parts[1].startswith("opt-") and parts[1][4:].isalnum()):
        raise ValueError(f"{name!r} is not the name of a cached file")
    return os.path.join(folder, f"{stem}.{ending}")


def decode_source(source_bytes: bytes) -> str:
    """The text of a source file, in the encoding that it declares and with plain line endings."""
    return _import.decode(source_bytes).replace("\r\n", "\n").replace("\r", "\n")


class _Postponed(type(sys)):  # type: ignore[misc]
    def __getattribute__(self, name: str) -> Any:
        # An `import` statement reads this much of a module that is there already.
        if name in ("__spec__", "__path__") and name in object.__getattribute__(self, "__dict__"):
            return object.__getattribute__(self, name)
        self.__class__ = type(sys)  # type: ignore[assignment]
        assigned = {key: value for key, value in vars(self).items() if not key.startswith("__")}
        self.__spec__.loader.exec_module(self)
        self.__dict__.update(assigned)
        return getattr(self, name)


class LazyLoader:
    """Puts off running a module until one of its attributes is read."""

    def __init__(self, loader: Any) -> None:
        self.loader = loader

    @classmethod
    def factory(cls, loader: Any) -> Any:
        return lambda *args, **kwargs: cls(loader(*args, **kwargs))

    def create_module(self, spec: Any) -> Any:
        return self.loader.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__spec__.loader = module.__loader__ = self.loader
        module.__class__ = _Postponed


def source_hash(source_bytes: Any) -> bytes:
    """Eight bytes by which to tell that a source has changed."""
    from hashlib import blake2b

    return blake2b(source_bytes, digest_size=8).digest()


def __getattr__(name: str) -> Any:
    if name != "Loader":
        raise AttributeError(f"module 'importlib.util' has no attribute {name!r}")
    return import_module("importlib.abc").Loader


# Marshalled code starts with a tag, and then a hash of the instruction set.
MAGIC_NUMBER = marshal.dumps((lambda: None).__code__)[1:5]
