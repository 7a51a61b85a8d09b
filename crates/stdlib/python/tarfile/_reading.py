"""Reading a member's headers, with the extensions of GNU tar and of POSIX, and then its data."""

import io
import re
from bisect import bisect_right

from . import _constants as tar
from ._constants import BLOCKSIZE, InvalidHeaderError, ReadError
from ._info import nti, nts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_RECORD = re.compile(rb"([0-9]{1,20}) ([^=]+)=")
_LONG_FIELDS = {tar.GNUTYPE_LONGNAME: "path", tar.GNUTYPE_LONGLINK: "linkpath"}
_RENAMED = {"GNU.sparse.name": "path", "GNU.sparse.size": "size", "GNU.sparse.realsize": "size"}


def _whole_blocks(size: int) -> int:
    if size < 0:
        raise InvalidHeaderError("invalid offset")
    return size + -size % BLOCKSIZE


def _read(file: Any, size: int) -> bytes:
    """A size that is merely claimed costs no memory."""
    pieces, left = [], _whole_blocks(size)
    while left and (piece := file.read(min(left, 1 << 20))):
        pieces.append(piece)
        left -= len(piece)
    return b"".join(pieces)[:size]


def _pax_records(data: bytes, archive: Any) -> list[tuple[str, str]]:
    records, at = [], 0
    while data[at : at + 1].strip(tar.NUL):
        found = _RECORD.match(data, at)
        if not found or (at := at + int(found[1])) <= found.end() or data[at - 1 : at] != b"\n":
            raise InvalidHeaderError("invalid header")
        records.append((found[2].decode("utf-8", archive.errors), data[found.end() : at - 1]))
    is_binary = (
        dict(records).get("hdrcharset") == b"BINARY" or archive.pax_headers.get("hdrcharset") == "BINARY"
    )

    def text(key: str, value: bytes) -> str:
        own = archive.encoding if key in tar.PAX_NAME_FIELDS else "utf-8"
        try:
            return value.decode(own if is_binary else "utf-8")
        except UnicodeDecodeError:
            return value.decode(own, archive.errors)

    return [(key, text(key, value)) for key, value in records]


def _old_sparse_map(block: bytes, file: Any) -> list[int]:
    fields, goes_on = block[386:482], block[482]
    while goes_on:
        if len(block := file.read(BLOCKSIZE)) < BLOCKSIZE:
            raise tar.TruncatedHeaderError("truncated header")
        fields, goes_on = fields + block[:504], block[504]
    return [nti(fields[at : at + 12]) for at in range(0, len(fields), 12)]


def _pax_sparse_map(records: list[tuple[str, str]], file: Any) -> list[int] | None:
    fields = dict(records)
    if "GNU.sparse.map" in fields:
        return [int(it) for it in fields["GNU.sparse.map"].split(",")]
    if "GNU.sparse.size" in fields:
        return [int(it) for key, it in records if key in ("GNU.sparse.offset", "GNU.sparse.numbytes")]
    if (fields.get("GNU.sparse.major"), fields.get("GNU.sparse.minor")) != ("1", "0"):
        return None
    numbers: list[int] = []
    rest = b""
    while not numbers or len(numbers) <= 2 * numbers[0]:
        if not (block := file.read(BLOCKSIZE)) or len(rest) > BLOCKSIZE:
            raise tar.TruncatedHeaderError("truncated header")
        *lines, rest = (rest + block).split(b"\n")
        numbers += map(int, lines)
    return numbers[1:]


def _apply(info: Any, fields: dict[str, str]) -> None:
    for key, value in fields.items():
        if (name := _RENAMED.get(key, key)) in tar.PAX_FIELDS:
            try:
                setattr(
                    info,
                    name,
                    tar.PAX_NUMBER_FIELDS.get(name, str)(value.rstrip("/") if name == "path" else value),
                )
            except ValueError:
                setattr(info, name, 0)


def read_member(kind: Any, archive: Any) -> Any:
    """The next member."""
    file, start = archive.fileobj, archive.fileobj.tell()
    long: dict[str, str] = {}
    records: list[tuple[str, str]] = []
    is_first = True
    while True:
        try:
            info = kind.frombuf(block := file.read(BLOCKSIZE), archive.encoding, archive.errors)
        except tar.HeaderError as error:
            if is_first:
                raise
            raise tar.SubsequentHeaderError(str(error)) from None
        is_first = False
        if info.type in _LONG_FIELDS:
            long[_LONG_FIELDS[info.type]] = nts(_read(file, info.size), archive.encoding, archive.errors)
        elif info.type in (tar.XHDTYPE, tar.SOLARIS_XHDTYPE):
            records += _pax_records(_read(file, info.size), archive)
        elif info.type == tar.XGLTYPE:
            archive.pax_headers.update(_pax_records(_read(file, info.size), archive))
            start = file.tell()
        else:
            break
    own = dict(records)
    if block[156] == 0 and "path" in long | own:
        info.type = tar.DIRTYPE if (long | own)["path"].endswith("/") else tar.AREGTYPE
    info.offset, info.pax_headers = start, archive.pax_headers | own
    _apply(info, long | {key: it for key, it in info.pax_headers.items() if key not in _RENAMED})
    numbers = _old_sparse_map(block, file) if info.type == tar.GNUTYPE_SPARSE else None
    has_data = info.isreg() or info.type not in tar.SUPPORTED_TYPES
    following = file.tell() + _whole_blocks(info.size) * has_data
    try:
        numbers = _pax_sparse_map(records, file) if numbers is None else numbers
    except ValueError:
        raise InvalidHeaderError("invalid sparse map") from None
    if info.type == tar.GNUTYPE_SPARSE:
        info.size = nti(block[483:495])
    _apply(info, {key: it for key, it in own.items() if key in _RENAMED})
    if min([info.size, *(numbers or ())]) < 0:
        raise InvalidHeaderError("invalid offset")
    if numbers is not None:
        info.sparse = [it for it in zip(numbers[::2], numbers[1::2], strict=False) if any(it)]
    info.offset_data, archive.offset = file.tell(), following
    return info


class _Contents(io.RawIOBase):
    def __init__(self, file: Any, info: Any) -> None:
        self._file, self._size, self._position, self.name, self.mode = file, info.size, 0, info.name, "rb"
        # Each stored run's start and end in the member, and its start in the archive.
        self._runs, stored = [], info.offset_data
        for start, size in [(0, info.size)] if info.sparse is None else info.sparse:
            self._runs.append((start, start + size, stored))
            stored += size
        self._runs = sorted(it for it in self._runs if it[0] < it[1])

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return bool(self._file.seekable())

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = min(max((0, self._position, self._size)[whence] + offset, 0), self._size)
        return self._position

    def readinto(self, buffer: Any) -> int:
        at = bisect_right(self._runs, self._position, key=lambda run: run[1])
        start, end, stored = self._runs[at] if at < len(self._runs) else (self._size, self._size, 0)
        size = min(len(buffer), min(start if self._position < start else end, self._size) - self._position)
        data = bytes(size)
        if size and self._position >= start:
            self._file.seek(stored + self._position - start)
            if len(data := self._file.read(size)) < size:
                raise ReadError("unexpected end of data")
        buffer[:size] = data
        self._position += size
        return size


class ExFileObject(io.BufferedReader):
    """A member's data, with any holes filled."""

    def __init__(self, tarfile: Any, tarinfo: Any) -> None:
        super().__init__(_Contents(tarfile.fileobj, tarinfo), min(max(tarinfo.size, 1), 1 << 16))
