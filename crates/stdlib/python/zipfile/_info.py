"""What is recorded about each member, and the records that hold it. The format is PKWARE's APPNOTE."""

import os
import stat
import struct
import sys
import time
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA, ZIP_ZSTANDARD = 0, 8, 12, 14, 93
METHOD_NAMES = {
    0: "store",
    1: "shrink",
    6: "implode",
    8: "deflate",
    9: "deflate64",
    12: "bzip2",
    14: "lzma",
    93: "zstd",
    98: "ppmd",
}
ENCRYPTED, HAS_DESCRIPTOR, PATCHED, STRONGLY_ENCRYPTED, UTF8 = 1, 8, 0x20, 0x40, 0x800
LOCAL, CENTRAL = struct.Struct("<4s2B4HL2L2H"), struct.Struct("<4s4B4HL2L5H2L")
LOCAL_MARK, CENTRAL_MARK = b"PK\3\4", b"PK\1\2"
# A field that is full has its true value in the ZIP64 extension.
FULL = 0xFFFF_FFFF
_ZIP64, _UNICODE_PATH = 1, 0x7075
_NEEDED_VERSIONS = {ZIP_BZIP2: 46, ZIP_LZMA: 63, ZIP_ZSTANDARD: 63}


class BadZipFile(Exception):
    """An archive is damaged."""


class LargeZipFile(Exception):
    """An archive needs ZIP64, which was not allowed."""


def limit(name: str = "ZIP64_LIMIT") -> Any:
    """Programs change the limits by assigning to them in the public module."""
    return getattr(sys.modules["zipfile"], name)


def _extensions(extra: bytes) -> Any:
    """Yields the kind, the claimed size and the data of each."""
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        yield kind, size, extra[at + 4 : at + 4 + size]
        at += 4 + size


def _with_zip64(extra: bytes, values: list[int]) -> bytes:
    for kind, size, data in _extensions(extra) if values else ():
        extra = extra.replace(struct.pack("<HH", kind, size) + data, b"", 1) if kind == _ZIP64 else extra
    return struct.pack(f"<HH{len(values)}Q", _ZIP64, 8 * len(values), *values) + extra if values else extra


class ZipInfo:
    """One member of an archive."""

    __slots__ = (
        "CRC", "_end_offset", "_raw_time", "comment", "compress_level", "compress_size", "compress_type",
        "create_system", "create_version", "date_time", "external_attr", "extra", "extract_version",
        "file_size", "filename", "flag_bits", "header_offset", "internal_attr", "orig_filename", "reserved",
        "volume",
    )  # fmt: skip
    CRC: int
    header_offset: int

    def __init__(self, filename: str = "NoName", date_time: Any = (1980, 1, 1, 0, 0, 0)) -> None:
        if date_time[0] < 1980:
            raise ValueError("ZIP does not support timestamps before 1980")
        self.orig_filename, self.filename, self.date_time = filename, filename.partition("\0")[0], date_time
        self.compress_type, self.comment, self.extra = ZIP_STORED, b"", b""
        self.compress_level: int | None = None
        self.create_system, self.create_version, self.extract_version = 3, 20, 20
        self.reserved = self.flag_bits = self.volume = self.internal_attr = self.external_attr = 0
        self.compress_size = self.file_size = self._raw_time = 0
        # Where the next record starts. A member that ran past it would share its bytes with another.
        self._end_offset: int | None = None

    _compresslevel = property(
        lambda self: self.compress_level, lambda self, it: setattr(self, "compress_level", it)
    )

    @classmethod
    def from_file(cls, filename: Any, arcname: Any = None, *, strict_timestamps: bool = True) -> Any:
        """The record for a file or a folder."""
        status = os.stat(filename)
        moment = time.localtime(status.st_mtime)[:6]
        if not strict_timestamps:
            moment = min(max(moment, (1980, 1, 1, 0, 0, 0)), (2107, 12, 31, 23, 59, 59))
        is_folder = stat.S_ISDIR(status.st_mode)
        info = cls(
            os.path.normpath(filename if arcname is None else arcname).lstrip("/") + "/" * is_folder, moment
        )
        info.external_attr = (status.st_mode & 0xFFFF) << 16 | 0x10 * is_folder
        info.file_size = 0 if is_folder else status.st_size
        return info

    def _for_archive(self, archive: Any) -> Any:
        """Takes the defaults of an archive, and the present time."""
        epoch = os.environ.get("SOURCE_DATE_EPOCH")
        self.date_time = time.localtime(int(epoch) if epoch else time.time())[:6]
        self.compress_type, self.compress_level = archive.compression, archive.compresslevel
        self.external_attr = 0o40775 << 16 | 0x10 if self.is_dir() else 0o600 << 16
        return self

    def is_dir(self) -> bool:
        """Whether it is a folder."""
        return self.filename.endswith("/")

    def __repr__(self) -> str:
        fields = [f"filename={self.filename!r}"]
        if is_compressed := self.compress_type != ZIP_STORED:
            fields.append(f"compress_type={METHOD_NAMES.get(self.compress_type, self.compress_type)}")
        if mode := self.external_attr >> 16:
            fields.append(f"filemode={stat.filemode(mode)!r}")
        if self.external_attr & 0xFFFF:
            fields.append(f"external_attr={self.external_attr & 0xFFFF:#x}")
        if self.file_size or not self.is_dir():
            fields.append(f"file_size={self.file_size}")
        if (self.compress_size or not self.is_dir()) and (
            is_compressed or self.file_size != self.compress_size
        ):
            fields.append(f"compress_size={self.compress_size}")
        return f"<{type(self).__name__} {' '.join(fields)}>"

    def _shared_fields(self, is_large: bool) -> tuple[bytes, tuple[int, ...]]:
        """The name, and the fields from the version to the date."""
        needed = max(_NEEDED_VERSIONS.get(self.compress_type, 0), 45 * is_large)
        self.extract_version, self.create_version = (
            max(self.extract_version, needed),
            max(self.create_version, needed),
        )
        year, month, day, hour, minute, second = self.date_time[:6]
        moment = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
        flags = self.flag_bits | UTF8 * (not self.filename.isascii())
        return self.filename.encode(), (
            self.extract_version,
            self.reserved,
            flags,
            self.compress_type,
            *moment,
        )

    def FileHeader(self, zip64: bool | None = None) -> bytes:
        """The record that goes before the member's data."""
        check, *sizes = (
            (0, 0, 0) if self.flag_bits & HAS_DESCRIPTOR else (self.CRC, self.compress_size, self.file_size)
        )
        is_large = max(sizes) > limit() if zip64 is None else zip64
        name, shared = self._shared_fields(is_large)
        extra = _with_zip64(self.extra, sizes[::-1] if is_large else [])
        return (
            LOCAL.pack(
                LOCAL_MARK, *shared, check, *([FULL] * 2 if is_large else sizes), len(name), len(extra)
            )
            + name
            + extra
        )

    def _central_record(self) -> bytes:
        sizes, offset, large = [self.compress_size, self.file_size], self.header_offset, []
        if max(sizes) > limit():
            large, sizes = sizes[::-1], [FULL, FULL]
        if offset > limit():
            large, offset = [*large, offset], FULL
        (name, shared), extra = self._shared_fields(bool(large)), _with_zip64(self.extra, large)
        lengths = len(name), len(extra), len(self.comment), 0, self.internal_attr, self.external_attr, offset
        head = CENTRAL.pack(
            CENTRAL_MARK, self.create_version, self.create_system, *shared, self.CRC, *sizes, *lengths
        )
        return head + name + extra + self.comment


def decode_name(name: bytes, flags: int, encoding: str | None) -> str:
    """A member's name."""
    try:
        return name.decode(
            "utf-8" if flags & UTF8 or (name.isascii() and not encoding) else encoding or "cp437"
        )
    except UnicodeDecodeError as error:
        if encoding:
            raise
        raise BadZipFile(f"Bad file name {name!r}") from error


def _read_extensions(info: ZipInfo, raw_name: bytes) -> None:
    for kind, size, data in _extensions(info.extra):
        if len(data) < size:
            raise BadZipFile(f"Corrupt extra field {kind:04x} (size={size})")
        if kind == _ZIP64:
            full = [it for it in ("file_size", "compress_size", "header_offset") if getattr(info, it) == FULL]
            for at, name in enumerate(full):
                if size < 8 * at + 8:
                    raise BadZipFile(
                        f"Corrupt zip64 extra field. {name.replace('_', ' ').capitalize()} not found."
                    )
                setattr(info, name, int.from_bytes(data[8 * at : 8 * at + 8], "little"))
        elif kind == _UNICODE_PATH and data[5:] and data[:5] == struct.pack("<BL", 1, zlib.crc32(raw_name)):
            info.filename = decode_name(data[5:], UTF8, None).partition("\0")[0]


def read_central_record(data: bytes, at: int, encoding: str | None) -> tuple[ZipInfo, int]:
    """One member from the directory, and where the next starts."""
    if at + CENTRAL.size > len(data):
        raise BadZipFile("Truncated central directory")
    mark, *fields = CENTRAL.unpack_from(data, at)
    if mark != CENTRAL_MARK:
        raise BadZipFile("Bad magic number for central directory")
    at, texts = at + CENTRAL.size, []
    for size in fields[11:14]:
        texts.append(data[at : at + size])
        at += size
    clock, date = fields[6:8]
    moment = (date >> 9) + 1980, date >> 5 & 15, date & 31, clock >> 11, clock >> 5 & 63, (clock & 31) * 2
    info = ZipInfo(decode_name(texts[0], fields[4], encoding), moment)
    info.create_version, info.create_system, info.extract_version, info.reserved = fields[:4]
    info.flag_bits, info.compress_type, info._raw_time = fields[4:7]
    info.CRC, info.compress_size, info.file_size = fields[8:11]
    info.volume, info.internal_attr, info.external_attr, info.header_offset = fields[14:]
    info.extra, info.comment = texts[1:]
    if info.extract_version > 63:
        raise NotImplementedError(f"zip file version {info.extract_version / 10:.1f}")
    _read_extensions(info, texts[0])
    return info, at
