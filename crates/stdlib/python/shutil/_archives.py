"""Packing a tree into an archive, and unpacking one."""

import os
from functools import partial
from importlib.util import find_spec

from . import ReadError, RegistryError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _write_tar(method: str, archive: str, root: str, base: str, owner: Any, group: Any) -> None:
    import tarfile

    def number(table: str, name: Any) -> Any:
        """None for a name that is not known, which is then passed over."""
        try:
            return None if name is None else getattr(__import__(table), f"get{table[:2]}nam")(name)[2]
        except KeyError:
            return None

    uid, gid = number("pwd", owner), number("grp", group)

    def reassign(info: Any) -> Any:
        if uid is not None:
            info.uid, info.uname = uid, owner
        if gid is not None:
            info.gid, info.gname = gid, group
        return info

    mode: Any = f"w:{method}"
    with tarfile.open(archive, mode) as file:
        file.add(os.path.join(root, base), base, filter=reassign)


def _write_zip(archive: str, root: str, base: str, owner: Any, group: Any) -> None:
    import zipfile

    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        pending = [os.path.normpath(base)]
        while pending:
            path = os.path.join(root, name := pending.pop())
            is_wanted = os.path.isdir(path) or os.path.isfile(path)
            if is_wanted and name != "." and os.path.abspath(path) != os.path.abspath(archive):
                file.write(path, name)
            if os.path.isdir(path) and (name == os.path.normpath(base) or not os.path.islink(path)):
                pending += [os.path.join(name, inner) for inner in sorted(os.listdir(path), reverse=True)]


def _packer(extension: str, write: Any) -> Any:
    def pack(
        base_name: str, base_dir: str, *, root_dir: Any = None, dry_run: Any = False, **options: Any
    ) -> str:
        archive, root = os.fspath(base_name) + extension, os.fspath(root_dir or "")
        if not dry_run:
            os.lstat(os.path.join(root, base_dir))
            os.makedirs(os.path.dirname(archive) or ".", exist_ok=True)
            write(archive, root, os.fspath(base_dir), options.get("owner"), options.get("group"))
        return archive if root_dir is None else os.path.abspath(archive)

    pack.supports_root_dir = True  # type: ignore[attr-defined]
    return pack


def _untar(filename: str, extract_dir: str, *, filter: Any = None) -> None:
    import tarfile

    try:
        file = tarfile.open(filename)  # noqa: SIM115
    except tarfile.TarError as error:
        raise ReadError(f"{filename} is not a compressed or uncompressed tar file") from error
    with file:
        file.extractall(extract_dir, filter=filter)


def _unzip(filename: str, extract_dir: str) -> None:
    import zipfile

    if not zipfile.is_zipfile(filename):
        raise ReadError(f"{filename} is not a zip file")
    with zipfile.ZipFile(filename) as file:
        file.extractall(
            extract_dir, [it for it in file.namelist() if it[:1] != "/" and ".." not in it.split("/")]
        )


_packers: dict[str, Any] = {"zip": (_packer(".zip", _write_zip), [], "ZIP file")}
_unpackers: dict[str, Any] = {"zip": ([".zip"], _unzip, [], "ZIP file")}
for _name, _module, _method, _extensions, _description in (
    ("tar", "os", "", [".tar"], "uncompressed tar file"),
    ("gztar", "gzip", "gz", [".tar.gz", ".tgz"], "gzip'ed tar-file"),
    ("bztar", "bz2", "bz2", [".tar.bz2", ".tbz2"], "bzip2'ed tar-file"),
    ("xztar", "lzma", "xz", [".tar.xz", ".txz"], "xz'ed tar-file"),
    ("zstdtar", "_zstandard", "zst", [".tar.zst", ".tzst"], "zstd'ed tar-file"),
):
    if find_spec(_module):
        _packers[_name] = _packer(_extensions[0], partial(_write_tar, _method)), [], _description
        _unpackers[_name] = _extensions, _untar, [], _description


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
