"""Importing source from ZIP archives. To use those on the path, add `zipimporter` to `sys.path_hooks`."""

import os
from importlib.util import decode_source, spec_from_loader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ZipImportError", "zipimporter"]


class ZipImportError(ImportError):
    """An archive cannot be imported from."""


class zipimporter:
    """Finds and loads the modules in an archive, or in a folder within one."""

    def __init__(self, path: str) -> None:
        from zipfile import is_zipfile

        self.archive = path
        while self.archive.strip("/") and not os.path.exists(self.archive):
            self.archive = os.path.dirname(self.archive)
        if not (os.path.isfile(self.archive) and is_zipfile(self.archive)):
            raise ZipImportError("not a Zip file", path=path)
        self.prefix = os.path.join(path[len(self.archive) :].lstrip("/"), "")
        self.invalidate_caches()

    def __repr__(self) -> str:
        return f'<zipimporter object "{self.archive}/{self.prefix}">'

    def invalidate_caches(self) -> None:
        """Reads the archive's list of names again."""
        from zipfile import ZipFile

        with ZipFile(self.archive) as archive:
            self._names = set(archive.namelist())

    def _member(self, fullname: str) -> str:
        stem = self.prefix + fullname.rpartition(".")[2]
        for name in f"{stem}/__init__.py", f"{stem}.py":
            if name in self._names:
                return name
        raise ZipImportError(f"can't find module {fullname!r}", name=fullname)

    def find_spec(self, fullname: str, target: Any = None) -> Any:
        """The spec of a module, or None."""
        try:
            self._member(fullname)
        except ZipImportError:
            return None
        return spec_from_loader(fullname, self)  # type: ignore[arg-type]

    def is_package(self, fullname: str) -> bool:
        """Whether a module is a package."""
        return self._member(fullname).endswith("/__init__.py")

    def get_filename(self, fullname: str) -> str:
        """The path of a module, through the archive."""
        return f"{self.archive}/{self._member(fullname)}"

    def get_data(self, pathname: str) -> bytes:
        """The bytes of a member."""
        from zipfile import ZipFile

        if (name := pathname.removeprefix(f"{self.archive}/")) not in self._names:
            raise FileNotFoundError(2, "No such file or directory", name)
        with ZipFile(self.archive) as archive:
            return archive.read(name)

    def get_source(self, fullname: str) -> str:
        """The text of a module."""
        return decode_source(self.get_data(self._member(fullname)))

    def get_code(self, fullname: str) -> Any:
        """The code of a module."""
        return compile(self.get_source(fullname), self.get_filename(fullname), "exec", dont_inherit=True)

    def create_module(self, spec: Any) -> None:
        """Leaves that to the import system."""

    def exec_module(self, module: Any) -> None:
        """Runs a module."""
        exec(self.get_code(module.__spec__.name), vars(module))  # noqa: S102
