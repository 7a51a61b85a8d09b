"""Where packages look for the finders and loaders of files, since CPython defines them here."""

from .machinery import *
from .machinery import NamespaceLoader, _FileLoader, _NamespacePath, _SourceLoader  # noqa: F401
from .util import MAGIC_NUMBER, cache_from_source, decode_source, source_from_cache, spec_from_file_location  # noqa: F401

FileLoader, SourceLoader, _NamespaceLoader = _FileLoader, _SourceLoader, NamespaceLoader
