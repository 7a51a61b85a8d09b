"""Making specs, and modules from them."""

import marshal
import sys

from _import import SOURCE_SUFFIXES, ModuleSpec

from . import _absolute, import_module
from .machinery import SourceFileLoader, _find_spec, _module_from_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

module_from_spec = _module_from_spec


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
    return _find_spec(name, path)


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
        path = loader.get_filename(name) if hasattr(loader, "get_filename") else "<unknown>"
    if loader is None and not path.endswith(tuple(SOURCE_SUFFIXES)):
        return None
    spec = ModuleSpec(name, loader or SourceFileLoader(name, path), origin=path)  # type: ignore[arg-type]
    folders = submodule_search_locations
    if folders is ...:
        folders = [] if _is_package(spec.loader, name) else None
    spec.has_location, spec.submodule_search_locations = True, [dirname(path)] if folders == [] else folders
    return spec


def cache_from_source(path: Any, debug_override: Any = None, *, optimization: Any = None) -> str:
    """Raises `NotImplementedError`, as it must where `sys.implementation.cache_tag` is None."""
    raise NotImplementedError("sys.implementation.cache_tag is None")


def source_from_cache(path: Any) -> str:
    """As `cache_from_source`."""
    return cache_from_source(path)


def decode_source(source_bytes: bytes) -> str:
    """The text of a source file, in the encoding that it declares and with plain line endings."""
    import re

    declared = re.match(rb"(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)", source_bytes)
    text = source_bytes.decode(declared[1].decode() if declared else "utf-8-sig")
    return text.replace("\r\n", "\n").replace("\r", "\n")


class _Postponed(type(sys)):  # type: ignore[misc]
    def __getattribute__(self, name: str) -> Any:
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


# Marshalled code starts with a tag, and then a hash of the instruction set.
MAGIC_NUMBER = marshal.dumps((lambda: None).__code__)[1:5]
