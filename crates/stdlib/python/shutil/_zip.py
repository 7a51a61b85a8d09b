"""The zip format, stored or deflated, without its 64-bit extension."""

import os
import stat
import time
import zlib
from struct import Struct

from ._tar import pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# The header before each file and its entry in the index both hold these: the version needed, flags, method,
# time, date, checksum, packed size, size, and the lengths of the name and of the extra field.
_DETAILS = Struct("<5H3I2H")
_INDEX_TAIL, _END = Struct("<3H2I"), Struct("<4s4H2IH")
_HEADER_SIZE, _ENTRY_SIZE, _PIECE = 30, 46, 1 << 16
_IS_ENCRYPTED, _IS_UTF8, _DEFLATED, _FROM_UNIX = 1, 0x800, 8, b"\x14\x03"


def _check_size(count: int, *sizes: int) -> None:
    if count >= 0xFFFF or max(sizes) >= 0xFFFFFFFF:
        raise NotImplementedError("zip archives of 4 GB or 65,535 entries are not supported")


def _deflate(path: str, size: int, file: Any) -> int:
    """Writes a file's packed contents, and returns their checksum."""
    packer, checksum = zlib.compressobj(wbits=-15), 0
    with open(path, "rb") as source:
        for piece in pieces(source, size):
            checksum = zlib.crc32(piece, checksum)
            file.write(packer.compress(piece))
    file.write(packer.flush())
    return checksum


def write(file: Any, tree: Iterable[tuple[str, str]]) -> None:
    index: list[bytes] = []
    for path, name in tree:
        is_file = os.path.isfile(path)
        if (name := os.path.normpath(name).lstrip("/")) == "." or not (is_file or os.path.isdir(path)):
            continue
        found, stored, start = os.stat(path), (name if is_file else name + "/").encode(), file.tell()
        size = found.st_size if is_file else 0
        file.write(bytes(_HEADER_SIZE) + stored)
        checksum = _deflate(path, size, file) if is_file else 0
        _check_size(len(index) + 1, size, end := file.tell())
        year, month, day, hour, minute, second = max(
            time.localtime(found.st_mtime)[:6], (1980, 1, 1, 0, 0, 0)
        )
        when = hour << 11 | minute << 5 | second // 2, min(year - 1980, 127) << 9 | month << 5 | day
        sizes = end - start - _HEADER_SIZE - len(stored), size, len(stored), 0
        details = _DETAILS.pack(20, _IS_UTF8, _DEFLATED * is_file, *when, checksum, *sizes)
        file.seek(start)
        file.write(b"PK\3\4" + details)
        file.seek(end)
        tail = _INDEX_TAIL.pack(0, 0, 0, found.st_mode << 16 | 0x10 * stat.S_ISDIR(found.st_mode), start)
        index.append(b"PK\1\2" + _FROM_UNIX + details + tail + stored)
    start = file.tell()
    file.writelines(index)
    file.write(_END.pack(b"PK\5\6", 0, 0, len(index), len(index), file.tell() - start, start, 0))


def _contents(file: Any, start: int, method: int, packed_size: int, checksum: int) -> Iterator[bytes]:
    file.seek(start + 4)
    file.seek(sum(_DETAILS.unpack(b"".join(pieces(file, _DETAILS.size)))[-2:]), os.SEEK_CUR)
    unpacker, found = zlib.decompressobj(-15), 0
    for packed in pieces(file, packed_size):
        while piece := unpacker.decompress(packed, _PIECE) if method else packed:
            found, packed = zlib.crc32(piece, found), unpacker.unconsumed_tail
            yield piece
    if found != checksum:
        raise ValueError("a file has the wrong checksum")


def read(file: Any) -> Iterator[tuple[Any, ...]]:
    """The name, kind and content of each entry."""
    near_end = file.seek(max(file.seek(0, os.SEEK_END) - _END.size - 0xFFFF, 0))
    end = file.seek(near_end + file.read().rindex(b"PK\5\6"))
    count, index_size, index_start = _END.unpack(b"".join(pieces(file, _END.size)))[4:7]
    _check_size(count, index_start)
    # Something may have been put before the archive.
    if (shift := (at := end - index_size) - index_start) < 0:
        raise ValueError("the index is misplaced")
    for _ in range(count):
        file.seek(at)
        if not (entry := b"".join(pieces(file, _ENTRY_SIZE))).startswith(b"PK\1\2"):
            raise ValueError("the index is damaged")
        _, flags, method, _, _, checksum, packed_size, size, name_size, extra_size = _DETAILS.unpack(
            entry[6:32]
        )
        comment_size, *_, start = _INDEX_TAIL.unpack(entry[32:])
        name = file.read(name_size).decode("utf-8" if flags & _IS_UTF8 else "cp437")
        at += _ENTRY_SIZE + name_size + extra_size + comment_size
        _check_size(0, start, packed_size, size)
        if flags & _IS_ENCRYPTED or method not in (0, _DEFLATED):
            raise NotImplementedError(f"{name!r} is encrypted or compressed in a way that is not supported")
        yield (
            name,
            "folder" if name.endswith("/") else "file",
            _contents(file, shift + start, method, packed_size, checksum),
        )
