"""Packing a tree into an archive, and unpacking one. The formats themselves are in `_tar` and `_zip`."""

import gzip
import os
import zlib

from . import ReadError, RegistryError, _tar, _zip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def _tree(root: str, base: str, archive: str) -> Iterator[tuple[str, str]]:
    """The path and the stored name of all under `base` but the archive, each folder before its contents."""
    pending = [base]
    while pending:
        name = pending.pop()
        if os.path.abspath(path := os.path.join(root, name)) != archive:
            yield path, name
        if os.path.isdir(path) and (name == base or not os.path.islink(path)):
            pending += [os.path.join(name, inner) for inner in sorted(os.listdir(path), reverse=True)]


def _packer(extension: str, open_file: Any, write: Any) -> Any:
    def pack(
        base_name: str, base_dir: str, *, root_dir: Any = None, dry_run: Any = False, **options: Any
    ) -> str:
        if options.get("owner") or options.get("group"):
            raise NotImplementedError("choosing the owner of archived files is not supported")
        archive = os.fspath(base_name) + extension
        if not dry_run:
            os.lstat(os.path.join(root_dir or "", base_dir))
            os.makedirs(os.path.dirname(archive) or ".", exist_ok=True)
            with open_file(archive, "wb") as file:
                write(file, _tree(os.fspath(root_dir or ""), os.fspath(base_dir), os.path.abspath(archive)))
        return archive if root_dir is None else os.path.abspath(archive)

    pack.supports_root_dir = True  # type: ignore[attr-defined]
    return pack


def _inside(root: str, path: str) -> str:
    found = os.path.realpath(os.path.join(root, path))
    if os.path.commonpath([root, found]) != root:
        raise ReadError(f"{path!r} leads to {found!r}, which is outside the destination")
    return found


def _extract(root: str, name: str, kind: str, content: Any, mode: Any = None, modified: Any = None) -> None:
    """Makes one entry, whose content is a file's pieces or a link's target. None may lead out of `root`."""
    folder, last = os.path.split(name.strip("/"))
    path = _inside(root, os.path.join(folder, last))
    os.makedirs(path if kind == "folder" else _inside(root, folder), exist_ok=True)
    if kind == "file":
        with open(path, "wb") as file:
            file.writelines(content)
        if mode is not None:
            os.chmod(path, mode & (0o755 if mode & 0o100 else 0o644) | 0o600)
            os.utime(path, (modified, modified))
    elif kind != "folder":
        path = os.path.join(_inside(root, folder), last)
        target = _inside(root, os.path.join(folder, content) if kind == "symlink" else content)
        if os.path.lexists(path):
            os.unlink(path)
        if kind == "link":
            os.link(target, path)
        else:
            # A later link could change where an inner ".." leads.
            is_direct = content.rstrip("/") == os.path.normpath(content)
            os.symlink(content if is_direct else os.path.relpath(target, os.path.dirname(path)), path)


def _unpacker(noun: str, read: Any) -> Any:
    def unpack(filename: str, extract_dir: str, *, filter: Any = None) -> None:
        if filter not in (None, "data"):
            raise NotImplementedError("only the 'data' filter is supported")
        with open(filename, "rb") as file:
            is_gzip = read is _tar.read and file.peek(2)[:2] == b"\x1f\x8b"
            try:
                for entry in read(gzip.open(file) if is_gzip else file):  # noqa: SIM115
                    _extract(os.path.realpath(extract_dir), *entry)
            except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise ReadError(f"{filename} is not {noun}") from error

    return unpack


_untar = _unpacker("a compressed or uncompressed tar file", _tar.read)
_packers: dict[str, Any] = {
    "gztar": (_packer(".tar.gz", gzip.open, _tar.write), [], "gzip'ed tar-file"),
    "tar": (_packer(".tar", open, _tar.write), [], "uncompressed tar file"),
    "zip": (_packer(".zip", open, _zip.write), [], "ZIP file"),
}
_unpackers: dict[str, Any] = {
    "gztar": ([".tar.gz", ".tgz"], _untar, [], "gzip'ed tar-file"),
    "tar": ([".tar"], _untar, [], "uncompressed tar file"),
    "zip": ([".zip"], _unpacker("a zip file", _zip.read), [], "ZIP file"),
}


def make_archive(
    base_name: Any,
    format: str,
    root_dir: Any = None,
    base_dir: Any = None,
    verbose: int = 0,
    dry_run: int = 0,
    owner: Any = None,
    group: Any = None,
    logger: Any = None,
) -> Any:
    """Packs `base_dir`, which is found from `root_dir`, and returns the archive's name."""
    if format not in _packers:
        raise ValueError(f"unknown archive format '{format}'")
    pack, extra, _ = _packers[format]
    options = {"dry_run": dry_run, "logger": logger, "owner": owner, "group": group, **dict(extra)}
    base_dir = "." if base_dir is None else base_dir
    if root_dir is None:
        return pack(base_name, base_dir, **options)
    if not os.path.isdir(root_dir):
        os.stat(root_dir)
        raise NotADirectoryError(20, "Not a directory", root_dir)
    if getattr(pack, "supports_root_dir", False):
        return pack(base_name, base_dir, root_dir=root_dir, **options)
    base_name, previous = os.path.abspath(base_name), os.getcwd()
    os.chdir(root_dir)
    try:
        return pack(base_name, base_dir, **options)
    finally:
        os.chdir(previous)


def unpack_archive(filename: Any, extract_dir: Any = None, format: Any = None, *, filter: Any = None) -> None:
    """Unpacks an archive, whose format is by default known from its extension."""
    filename = os.fspath(filename)
    if format is None:
        format = next((name for name, it in _unpackers.items() if filename.endswith(tuple(it[0]))), None)
        if format is None:
            raise ReadError(f"Unknown archive format '{filename}'")
    elif format not in _unpackers:
        raise ValueError(f"Unknown unpack format '{format}'")
    _, unpack, extra, _ = _unpackers[format]
    options = dict(extra) | ({} if filter is None else {"filter": filter})
    unpack(filename, os.getcwd() if extract_dir is None else os.fspath(extract_dir), **options)


def get_archive_formats() -> list[tuple[str, str]]:
    """The name and description of each format that can be packed."""
    return sorted((name, it[2]) for name, it in _packers.items())


def get_unpack_formats() -> list[tuple[str, list[str], str]]:
    """The name, extensions and description of each format that can be unpacked."""
    return sorted((name, it[0], it[3]) for name, it in _unpackers.items())


def register_archive_format(name: str, function: Any, extra_args: Any = None, description: str = "") -> None:
    """Adds a format for `make_archive`."""
    if not callable(function):
        raise TypeError(f"The {function} object is not callable")
    _packers[name] = function, [*dict(extra_args or ()).items()], description


def register_unpack_format(
    name: str, extensions: Any, function: Any, extra_args: Any = None, description: str = ""
) -> None:
    """Adds a format for `unpack_archive`."""
    for owner, (taken, *_) in _unpackers.items():
        for extension in set(extensions).intersection(taken):
            raise RegistryError(f'{extension} is already registered for "{owner}"')
    if not callable(function):
        raise TypeError("The registered function must be a callable")
    _unpackers[name] = extensions, function, extra_args or [], description


def unregister_archive_format(name: str) -> None:
    """Removes a format of `make_archive`."""
    del _packers[name]


def unregister_unpack_format(name: str) -> None:
    """Removes a format of `unpack_archive`."""
    del _unpackers[name]
