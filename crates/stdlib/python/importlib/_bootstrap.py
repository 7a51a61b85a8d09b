"""Where packages look for some of `importlib`'s names, since CPython defines them here."""

from _import import ModuleSpec, module_from_spec

from .machinery import BuiltinImporter, FrozenImporter
from .util import spec_from_loader

__all__ = ["BuiltinImporter", "FrozenImporter", "ModuleSpec", "module_from_spec", "spec_from_loader"]
