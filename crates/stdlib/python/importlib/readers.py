"""The older name of `importlib.resources.readers`."""

from .resources.readers import FileReader, MultiplexedPath, NamespaceReader, ZipReader

__all__ = ["FileReader", "MultiplexedPath", "NamespaceReader", "ZipReader"]
