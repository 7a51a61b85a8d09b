"""Guessing a file's media type from its name, and its extension from its type."""

import os

from . import _table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "MimeTypes", "add_type", "common_types", "encodings_map", "guess_all_extensions", "guess_extension",
    "guess_file_type", "guess_type", "init", "inited", "knownfiles", "read_mime_types", "suffix_map",
    "types_map",
]  # fmt: skip

knownfiles = [
    f"{folder}/mime.types"
    for folder in (
        "/etc", "/etc/httpd", "/etc/httpd/conf", "/etc/apache", "/etc/apache2", "/usr/local/lib/netscape",
        "/usr/local/etc/httpd/conf", "/usr/local/etc",
    )
]  # fmt: skip
inited = False


def _by_extension(table: str) -> dict[str, str]:
    rows = (row.split("=") for row in table.split())
    return {f".{extension}": kind for kind, extensions in rows for extension in extensions.split(",")}


_BUILT_IN = _by_extension(_table.COMMON), _by_extension(_table.STANDARD)
_ENCODINGS = {".gz": "gzip", ".Z": "compress", ".bz2": "bzip2", ".xz": "xz", ".br": "br"}
_SHORT_FORMS = dict.fromkeys((".tgz", ".taz", ".tz"), ".tar.gz")
_SHORT_FORMS |= {".svgz": ".svg.gz", ".tbz2": ".tar.bz2", ".txz": ".tar.xz"}

common_types, types_map = map(dict, _BUILT_IN)
encodings_map, suffix_map = dict(_ENCODINGS), dict(_SHORT_FORMS)
_shared: Any = None


class MimeTypes:
    """A database of types. Each pair of tables holds the unofficial types, then the official ones."""

    def __init__(self, filenames: Any = (), strict: bool = True) -> None:
        if not inited:
            init()
        self.encodings_map, self.suffix_map = dict(_ENCODINGS), dict(_SHORT_FORMS)
        self.types_map: tuple[dict[str, str], ...] = ({}, {})
        self.types_map_inv: tuple[dict[str, list[str]], ...] = ({}, {})
        for official in False, True:
            for extension, kind in _BUILT_IN[official].items():
                self.add_type(kind, extension, official)
        for filename in filenames:
            self.read(filename, strict)

    def add_type(self, type: str, ext: str, strict: bool = True) -> None:
        """Makes `ext` mean `type`, and one of that type's extensions."""
        if ext and ext[0] != ".":
            import warnings

            message = "Using undotted extensions is deprecated and will raise a ValueError in Python 3.16"
            warnings.warn(message, DeprecationWarning, stacklevel=2)
        if type:
            self.types_map[strict][ext] = type
            if ext not in (known := self.types_map_inv[strict].setdefault(type, [])):
                known.append(ext)

    def guess_type(self, url: Any, strict: bool = True) -> tuple[str | None, str | None]:
        """The type and the encoding of what a URL or a path names."""
        from urllib.parse import urlparse

        parts = urlparse(url := os.fspath(url))
        if len(parts.scheme) < 2:
            return self.guess_file_type(url, strict=strict)
        if parts.scheme != "data":
            return self.guess_file_type(parts.path, strict=strict)
        head, comma, _ = parts.path.partition(",")
        kind = head.partition(";")[0]
        return (kind if "/" in kind and "=" not in kind else "text/plain") if comma else None, None

    def guess_file_type(self, path: Any, *, strict: bool = True) -> tuple[str | None, str | None]:
        """The type and the encoding of a file."""
        stem, extension = os.path.splitext(os.fsdecode(path))
        while extension.lower() in self.suffix_map:
            stem, extension = os.path.splitext(stem + self.suffix_map[extension.lower()])
        if encoding := self.encodings_map.get(extension):
            extension = os.path.splitext(stem)[1]
        for table in self.types_map[::-1][: 1 if strict else 2]:
            if kind := table.get(extension) or table.get(extension.lower()):
                return kind, encoding
        return None, encoding

    def guess_all_extensions(self, type: str, strict: bool = True) -> list[str]:
        """Every extension of a type."""
        tables = self.types_map_inv[::-1][: 1 if strict else 2]
        return list(dict.fromkeys(it for table in tables for it in table.get(type.lower(), ())))

    def guess_extension(self, type: str, strict: bool = True) -> str | None:
        """The usual extension of a type."""
        return next(iter(self.guess_all_extensions(type, strict)), None)

    def read(self, filename: Any, strict: bool = True) -> None:
        """Adds the types in a `mime.types` file."""
        with open(filename, encoding="utf-8-sig", errors="surrogateescape") as file:
            self.readfp(file, strict)

    def readfp(self, fp: Any, strict: bool = True) -> None:
        """Adds the types in an open `mime.types` file."""
        while line := fp.readline():
            words = line.split()
            words = words[: next((at for at, word in enumerate(words) if word[0] == "#"), len(words))]
            for extension in words[1:]:
                self.add_type(words[0], f".{extension}", strict)

    def read_windows_registry(self, strict: bool = True) -> None:
        """Adds nothing, as on every system that has no registry."""


def init(files: Any = None) -> None:
    """Starts afresh from the built-in types and the system's, or adds the types in some files."""
    global inited, _shared, common_types, types_map, encodings_map, suffix_map
    inited = True
    database, files = _shared, None if files is None else list(files)
    if files is None or database is None:
        database, files = MimeTypes(), [*knownfiles, *(files or ())]
    for file in filter(os.path.isfile, files):
        database.read(file)
    common_types, types_map = database.types_map
    _shared, encodings_map, suffix_map = database, database.encodings_map, database.suffix_map


def _database() -> Any:
    if _shared is None:
        init()
    return _shared


def guess_type(url: Any, strict: bool = True) -> Any:
    """The type and the encoding of what a URL or a path names."""
    return _database().guess_type(url, strict)


def guess_file_type(path: Any, *, strict: bool = True) -> Any:
    """The type and the encoding of a file."""
    return _database().guess_file_type(path, strict=strict)


def guess_all_extensions(type: str, strict: bool = True) -> Any:
    """Every extension of a type."""
    return _database().guess_all_extensions(type, strict)


def guess_extension(type: str, strict: bool = True) -> Any:
    """The usual extension of a type."""
    return _database().guess_extension(type, strict)


def add_type(type: str, ext: str, strict: bool = True) -> None:
    """Makes `ext` mean `type`."""
    _database().add_type(type, ext, strict)


def read_mime_types(file: Any) -> dict[str, str] | None:
    """The types by extension, with those in a file added. None if that cannot be read."""
    try:
        return MimeTypes([file]).types_map[True]
    except OSError:
        return None
