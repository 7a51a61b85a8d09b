"""Importing from ZIP archives."""

import os
from importlib.machinery import _Loader, all_suffixes  # type: ignore[attr-defined]
from importlib.util import decode_source, spec_from_loader

import _import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ZipImportError", "zipimporter"]

# By the path of an archive, the `ZipInfo` of each member, or None for a folder that is only implied.
# Installers read its keys, and drop its entries.
_zip_directory_cache: dict[str, dict[str, Any]] = {}


class ZipImportError(ImportError):
    """An archive cannot be imported from."""


def _read_directory(path: str) -> dict[str, Any]:
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as archive:
            members = {info.filename: info for info in archive.infolist()}
    except BadZipFile, OSError:
        raise ZipImportError(f"not a Zip file: {path!r}", path=path) from None
    folders = {name[: at + 1] for name in members for at, letter in enumerate(name) if letter == "/"}
    return dict.fromkeys(folders) | members


class zipimporter(_Loader):  # type: ignore[misc]
    """Finds and loads the modules in an archive, or in a folder within one."""

    def __init__(self, path: str) -> None:
        if not isinstance(path, str):
            raise TypeError(f"expected str, not {type(path)!r}")
        self.archive = path
        while self.archive.strip("/") and not os.path.exists(self.archive):
            self.archive = os.path.dirname(self.archive)
        if not os.path.isfile(self.archive):
            raise ZipImportError("not a Zip file" if path else "archive path is empty", path=path)
        self.prefix = os.path.join(path[len(self.archive) :].lstrip("/"), "")
        self._get_files()

    def __repr__(self) -> str:
        return f'<zipimporter object "{self.archive}/{self.prefix}">'

    def _get_files(self) -> dict[str, Any]:
        if self.archive not in _zip_directory_cache:
            _zip_directory_cache[self.archive] = _read_directory(self.archive)
        return _zip_directory_cache[self.archive]

    def invalidate_caches(self) -> None:
        """Forgets the archive's list of names."""
        _zip_directory_cache.pop(self.archive, None)

    def _members(self, fullname: str) -> list[str]:
        """Those that could be a module, the best first."""
        stem, files = self.prefix + fullname.rpartition(".")[2], self._get_files()
        names = [base + suffix for base in (f"{stem}/__init__", stem) for suffix in all_suffixes()]
        return [name for name in names if name in files]

    def _member(self, fullname: str) -> str:
        for name in self._members(fullname):
            return name
        raise ZipImportError(f"can't find module {fullname!r}", name=fullname)

    def find_spec(self, fullname: str, target: Any = None) -> Any:
        """The spec of a module or of part of a namespace package, or None."""
        try:
            if self._members(fullname):
                return spec_from_loader(fullname, self)
        except ZipImportError:
            # The archive has gone since it was last read.
            return None
        if (folder := self.prefix + fullname.rpartition(".")[2]) + "/" not in self._get_files():
            return None
        spec = _import.ModuleSpec(fullname, None)
        spec.submodule_search_locations = [f"{self.archive}/{folder}"]
        return spec

    def get_filename(self, fullname: str) -> str:
        """The path of a module, through the archive."""
        return f"{self.archive}/{self._member(fullname)}"

    def get_data(self, pathname: str) -> bytes:
        """The bytes of a member."""
        from zipfile import ZipFile

        if (name := pathname.removeprefix(f"{self.archive}/")) not in (files := self._get_files()):
            raise FileNotFoundError(2, "No such file or directory", name)
        if files[name] is None:
            return b""
        with ZipFile(self.archive) as archive:
            return archive.read(name)

    def get_source(self, fullname: str) -> str | None:
        """The text of a module, or None if there is only its code."""
        name = self._member(fullname)
        return None if name.endswith(".pyc") else decode_source(self.get_data(name))

    def get_code(self, fullname: str) -> Any:
        """The code of a module."""
        contents = self.get_data(path := self.get_filename(fullname))
        if path.endswith(".pyc"):
            return _import.unpack(contents, path)
        return compile(contents, path, "exec", dont_inherit=True)

    def get_resource_reader(self, fullname: str) -> Any:
        """What reads the other files of a package."""
        from importlib.resources.readers import ZipReader

        return ZipReader(self, fullname)
