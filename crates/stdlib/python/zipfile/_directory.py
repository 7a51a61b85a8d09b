"""The directory at the end of an archive."""

import struct

from ._info import FULL, BadZipFile, LargeZipFile, limit, read_central_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

END, END64, LOCATOR = struct.Struct("<4s4H2LH"), struct.Struct("<4sQ2H2L4Q"), struct.Struct("<4sLQL")
END_MARK, END64_MARK, LOCATOR_MARK = b"PK\5\6", b"PK\6\6", b"PK\6\7"


def _read_at(file: Any, at: int, size: int) -> Any:
    if at < 0:
        return b""
    file.seek(at)
    return file.read(size)


def locate(file: Any) -> tuple[int, int, int, bytes]:
    """Where the directory starts, its size, how much stands before the archive, and the comment."""
    try:
        file.seek(0, 2)
        start = max(file.tell() - END.size - 0xFFFF, 0)
        tail = _read_at(file, start, END.size + 0xFFFF)
    except OSError as error:
        raise BadZipFile("File is not a zip file") from error
    if (at := tail.rfind(END_MARK, 0, max(len(tail) - END.size + 4, 0))) < 0:
        raise BadZipFile("File is not a zip file")
    *_, size, offset, comment_size = END.unpack_from(tail, at)
    end, locator = start + at, _read_at(file, start + at - LOCATOR.size, LOCATOR.size)
    if locator.startswith(LOCATOR_MARK):
        _, disk, claimed, disks = LOCATOR.unpack(locator)
        if disk or disks > 1:
            raise BadZipFile("zipfiles that span multiple disks are not supported")
        # The record is where it is claimed to be, unless something was put before the archive.
        nearest = end - LOCATOR.size - END64.size
        places = (it for it in (min(claimed, nearest), nearest) if _read_at(file, it, 4) == END64_MARK)
        if (end := next(places, -1)) < 0:
            raise BadZipFile("Zip64 end of central directory record not found")
        *_, size, offset = END64.unpack(_read_at(file, end, END64.size))
        if offset + size != claimed:
            raise BadZipFile("Corrupt zip64 end of central directory record")
    if size > end:
        raise BadZipFile("Bad offset for central directory")
    return end - size, size, end - size - offset, tail[at + END.size :][:comment_size]


def read_directory(file: Any, encoding: str | None) -> tuple[list[Any], int, bytes]:
    """The members, where the directory starts, and the comment."""
    start, size, shift, comment = locate(file)
    data, at, members = _read_at(file, start, size), 0, []
    while at < size:
        info, at = read_central_record(data, at, encoding)
        info.header_offset += shift
        members.append(info)
    following = start
    for info in sorted(members, key=lambda it: it.header_offset)[::-1]:
        info._end_offset, following = following, info.header_offset
    return members, start, comment


def write_directory(file: Any, members: list[Any], comment: bytes, allows_zip64: bool) -> None:
    """Writes the directory at the file's position."""
    start = file.tell()
    for info in members:
        file.write(info._central_record())
    count, size = len(members), file.tell() - start
    excesses = {
        "Files count": count > limit("ZIP_FILECOUNT_LIMIT"),
        "Central directory offset": start > limit(),
    }
    if excess := [what for what, it in (excesses | {"Central directory size": size > limit()}).items() if it]:
        if not allows_zip64:
            raise LargeZipFile(f"{excess[0]} would require ZIP64 extensions")
        file.write(END64.pack(END64_MARK, END64.size - 12, 45, 45, 0, 0, count, count, size, start))
        file.write(LOCATOR.pack(LOCATOR_MARK, 0, start + size, 1))
    count = min(count, 0xFFFF)
    file.write(
        END.pack(END_MARK, 0, 0, count, count, min(size, FULL), min(start, FULL), len(comment)) + comment
    )
