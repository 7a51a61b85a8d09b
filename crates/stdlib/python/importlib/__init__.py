"""Importing by name, and the pieces that the import system is made of."""

import sys
from builtins import __import__

import _import
from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["__import__", "import_module", "invalidate_caches", "reload"]


def _absolute(name: str, package: str) -> str:
    rest = name.lstrip(".")
    return _import.ancestor(package, len(name) - len(rest)) + (rest and f".{rest}")


def import_module(name: str, package: str | None = None) -> Any:
    """The module with this name, which is relative to `package` if it starts with a dot."""
    if name.startswith("."):
        if not package:
            raise TypeError(f"the 'package' argument is required to perform a relative import for {name!r}")
        name = _absolute(name, package)
    if not name:
        raise ValueError("Empty module name")
    return _import.load(name)


def invalidate_caches() -> None:
    """Tells the finders that files have changed."""
    from .machinery import PathFinder

    for finder in vars(sys).get("meta_path", [PathFinder]):
        if hasattr(finder, "invalidate_caches"):
            finder.invalidate_caches()


def reload(module: Any) -> Any:
    """Runs a module's present source in its existing namespace."""
    if not hasattr(module, "__name__"):
        raise TypeError("reload() argument must be a module")
    name = getattr(getattr(module, "__spec__", None), "name", module.__name__)
    package = name.rpartition(".")[0]
    if sys.modules.get(name) is not module:
        raise ImportError(f"module {name} not in sys.modules", name=name)
    if package and package not in sys.modules:
        raise ImportError(f"parent {package!r} not in sys.modules", name=package)
    spec = _import.find(name, sys.modules[package].__path__ if package else None, module)
    if spec is None:
        raise ModuleNotFoundError(f"spec not found for the module {name!r}", name=name)
    _import.describe(module, spec)
    if hasattr(spec.loader, "exec_module"):
        spec.loader.exec_module(module)
    else:
        spec.loader.load_module(name)
    return sys.modules[name]


# Many programs use these after `import importlib` alone, since something else has usually imported them.
__getattr__, __dir__ = exports(
    vars(sys.modules["importlib"]),
    {f"importlib.{it}": it for it in ("machinery", "util", "abc", "_bootstrap", "_bootstrap_external")},
)
