"""The tar format. It is written as POSIX's pax, and GNU's long names are read too."""

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

_BLOCK, _RECORD, _PIECE = 512, 10240, 1 << 16
_KINDS = {b"0": "file", b"\0": "file", b"7": "file", b"1": "link", b"2": "symlink", b"5": "folder"}
_FLAGS = {stat.S_IFREG: b"0", stat.S_IFLNK: b"2", stat.S_IFDIR: b"5"}


def pieces(file: Any, size: int) -> Iterator[bytes]:
    """The next `size` bytes of a file."""
    while size > 0:
        if not (piece := file.read(min(size, _PIECE))):
            raise EOFError("the data ends too soon")
        size -= len(piece)
        yield piece


def _checksum(header: bytes) -> int:
    return sum(header[:148]) + sum(b" " * 8) + sum(header[156:])


def _header(
    name: bytes, flag: bytes, size: int, mode: int = 0, modified: int = 0, target: bytes = b""
) -> bytes:
    numbers = b"%07o\0%07o\0%07o\0%011o\0%011o\0" % (mode, 0, 0, size % 8**11, max(modified, 0) % 8**11)
    rest = flag + target[:100].ljust(100, b"\0") + b"ustar\x0000"
    header = (name[:100].ljust(100, b"\0") + numbers + bytes(8) + rest).ljust(_BLOCK, b"\0")
    return header[:148] + b"%06o\0 " % _checksum(header) + header[156:]


def _pax_record(key: bytes, value: bytes) -> bytes:
    """A line that starts with its own length."""
    line = b" %s=%s\n" % (key, value)
    return b"%d%s" % (len(line) + len(str(len(line) + len(str(len(line))))), line)


def write(file: Any, tree: Iterable[tuple[str, str]]) -> None:
    for path, name in tree:
        found = os.lstat(path)
        if not (flag := _FLAGS.get(stat.S_IFMT(found.st_mode))):
            raise NotImplementedError(f"archiving the special file {path!r} is not supported")
        stored = os.fsencode(name).strip(b"/") + b"/" * (flag == b"5")
        target = os.fsencode(os.readlink(path)) if flag == b"2" else b""
        size = found.st_size if flag == b"0" else 0
        if max(len(stored), len(target)) > 100 or size >= 8**11:
            exact = (
                _pax_record(b"path", stored)
                + _pax_record(b"linkpath", target)
                + _pax_record(b"size", b"%d" % size)
            )
            file.write(_header(b"pax", b"x", len(exact)) + exact + bytes(-len(exact) % _BLOCK))
        file.write(_header(stored, flag, size, stat.S_IMODE(found.st_mode), int(found.st_mtime), target))
        if size:
            with open(path, "rb") as source:
                file.writelines(pieces(source, size))
            file.write(bytes(-size % _BLOCK))
    file.write(bytes(2 * _BLOCK + -(file.tell() + 2 * _BLOCK) % _RECORD))


def _text(field: bytes) -> str:
    return os.fsdecode(field.partition(b"\0")[0])


def _number(field: bytes) -> int:
    return int.from_bytes(field[1:]) if field[0] == 0x80 else int(_text(field).strip() or "0", 8)


def _pax_fields(data: bytes) -> Iterator[tuple[str, str]]:
    at = 0
    while at < len(data):
        space = data.index(b" ", at)
        if (at := at + int(data[at:space])) <= space:
            raise ValueError("a pax record has the wrong length")
        key, _, value = os.fsdecode(data[space + 1 : at - 1]).partition("=")
        yield key, value


def read(file: Any) -> Iterator[tuple[Any, ...]]:
    """The name, kind, content, mode and time of each entry."""
    exact: dict[str, str] = {}
    while any(header := b"".join(pieces(file, _BLOCK))):
        if _number(header[148:156]) != _checksum(header):
            raise ValueError("a header has the wrong checksum")
        flag, size = header[156:157], _number(header[124:136])
        if flag in b"xgLK":
            data = b"".join(pieces(file, size))
            if flag == b"x":
                exact.update(_pax_fields(data))
            elif flag != b"g":
                exact["path" if flag == b"L" else "linkpath"] = _text(data)
        elif flag not in _KINDS or any(key.startswith("GNU.sparse") for key in exact):
            raise NotImplementedError(f"unpacking the special file {_text(header[:100])!r} is not supported")
        else:
            folder = _text(header[345:500]) if header[257:263] == b"ustar\0" else ""
            name, kind = exact.get("path") or os.path.join(folder, _text(header[:100])), _KINDS[flag]
            size = int(exact.get("size", size)) if kind == "file" else 0
            content = (
                pieces(file, size) if kind == "file" else exact.get("linkpath") or _text(header[157:257])
            )
            yield (
                name,
                kind,
                content,
                _number(header[100:108]),
                float(exact.get("mtime") or _number(header[136:148])),
            )
            exact = {}
        file.read(-size % _BLOCK)
