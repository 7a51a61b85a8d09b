"""What is recorded about each member, and how that is written as headers."""

import copy
import struct

from . import _constants as tar
from ._constants import BLOCKSIZE, NUL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_HEADER = struct.Struct("100s8s8s8s12s12s8sc100s8s32s32s8s8s155s12x")
_FIELDS = (
    "name",
    "mode",
    "uid",
    "gid",
    "size",
    "mtime",
    "chksum",
    "type",
    "linkname",
    "uname",
    "gname",
    "devmajor",
    "devminor",
)
_DIGITS = {"uid": 8, "gid": 8, "size": 12, "mtime": 12}
_LENGTHS = {
    "name": ("path", 100),
    "linkname": ("linkpath", 100),
    "uname": ("uname", 32),
    "gname": ("gname", 32),
}


def stn(s: str, length: int, encoding: str, errors: str) -> bytes:
    """Text as a field."""
    if s is None:
        raise ValueError("metadata cannot contain None")
    return s.encode(encoding, errors)[:length].ljust(length, NUL)


def nts(s: bytes, encoding: str, errors: str) -> str:
    """The text in a field."""
    return s.partition(NUL)[0].decode(encoding, errors)


def itn(n: float, digits: int = 8, format: int = tar.DEFAULT_FORMAT) -> bytes:
    """A number as a field: in octal, or for GNU in binary if it must be."""
    if 0 <= (n := int(n)) < 8 ** (digits - 1):
        return b"%0*o\0" % (digits - 1, n)
    if format != tar.GNU_FORMAT or not -(256 ** (digits - 1)) <= n < 256 ** (digits - 1):
        raise ValueError("overflow in number field")
    return (b"\xff" if n < 0 else b"\x80") + int(n % 256 ** (digits - 1)).to_bytes(digits - 1)


def nti(s: bytes) -> int:
    """The number in a field."""
    if s[0] in (0x80, 0xFF):
        return int.from_bytes(s[1:]) - (256 ** (len(s) - 1) if s[0] == 0xFF else 0)
    try:
        return int(s.partition(NUL)[0].strip() or b"0", 8)
    except ValueError:
        raise tar.InvalidHeaderError("invalid header") from None


def _checksum(block: bytes) -> int:
    return sum(block) - sum(block[148:156]) + 256


def padded(data: bytes) -> bytes:
    """Data as whole blocks."""
    return data + NUL * (-len(data) % BLOCKSIZE)


def _block(info: dict[str, Any], format: int, encoding: str, errors: str) -> bytes:
    is_device = info["type"] in (tar.CHRTYPE, tar.BLKTYPE)
    name, link, user, group, prefix = (
        info.get(it, "").encode(encoding, errors) for it in ("name", "linkname", "uname", "gname", "prefix")
    )
    numbers = [itn(info.get(it, 0), digits, format) for it, digits in ({"mode": 8} | _DIGITS).items()]
    device = [itn(info[it], 8, format) if is_device else b"" for it in ("devmajor", "devminor")]
    magic = tar.GNU_MAGIC if format == tar.GNU_FORMAT else tar.POSIX_MAGIC
    block = _HEADER.pack(name, *numbers, b"", info["type"], link, magic, user, group, *device, prefix)
    return block[:148] + b"%06o\0 " % _checksum(block) + block[156:]


def _extension(name: str, kind: bytes, data: bytes, format: int) -> bytes:
    return _block({"name": name, "type": kind, "size": len(data)}, format, "ascii", "strict") + padded(data)


def _pax_header(fields: dict[str, str], kind: bytes, encoding: str) -> bytes:
    try:
        values = {key: it.encode() for key, it in fields.items()}
    except UnicodeEncodeError:
        values = {"hdrcharset": b"BINARY"} | {
            key: it.encode(encoding, "surrogateescape") for key, it in fields.items()
        }
    records = []
    for record in (b" %s=%s\n" % (key.encode(), it) for key, it in values.items()):
        # A record's length counts its own digits.
        records.append(b"%d%s" % (len(record) + len(str(len(record) + len(str(len(record))))), record))
    return _extension("././@PaxHeader", kind, b"".join(records), tar.USTAR_FORMAT)


def _is(*kinds: bytes) -> Any:
    return lambda self: self.type in kinds


def _alias(name: str) -> Any:
    return property(lambda self: getattr(self, name), lambda self, it: setattr(self, name, it))


class TarInfo:
    """One member of an archive."""

    path, linkpath = _alias("name"), _alias("linkname")
    isreg = isfile = _is(*tar.REGULAR_TYPES)
    isdir, issym, islnk, isfifo = map(_is, (tar.DIRTYPE, tar.SYMTYPE, tar.LNKTYPE, tar.FIFOTYPE))
    ischr, isblk, isdev = _is(tar.CHRTYPE), _is(tar.BLKTYPE), _is(tar.CHRTYPE, tar.BLKTYPE, tar.FIFOTYPE)

    def __init__(self, name: str = "") -> None:
        self.name, self.mode, self.type = name, 0o644, tar.REGTYPE
        self.linkname = self.uname = self.gname = ""
        self.uid = self.gid = self.size = self.chksum = self.devmajor = self.devminor = 0
        self.mtime: float = 0
        self.offset = self.offset_data = 0
        self.sparse: Any = None
        self.pax_headers: dict[str, str] = {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} at {id(self):#x}>"

    def issparse(self) -> bool:
        """Whether it is stored without its holes."""
        return self.sparse is not None

    def replace(self, *, deep: bool = True, **changes: Any) -> Any:
        """A copy with some of name, mtime, mode, linkname, uid, gid, uname and gname changed."""
        for name in changes.keys() - {"name", "mtime", "mode", "linkname", "uid", "gid", "uname", "gname"}:
            raise TypeError(f"TarInfo.replace() got an unexpected keyword argument {name!r}")
        twin = (copy.deepcopy if deep else copy.copy)(self)
        for name, value in changes.items():
            setattr(twin, name, value)
        return twin

    def get_info(self) -> dict[str, Any]:
        """The fields of the header."""
        info = {name: getattr(self, name) for name in _FIELDS} | {"mode": self.mode and self.mode & 0o7777}
        return info | {"name": self.name + "/"} if self.isdir() and not self.name.endswith("/") else info

    def tobuf(
        self, format: int = tar.DEFAULT_FORMAT, encoding: str = tar.ENCODING, errors: str = "surrogateescape"
    ) -> bytes:
        """The header, after any that extend it."""
        for name, value in (info := self.get_info()).items():
            if value is None:
                raise ValueError(f"{name} may not be None")
        if format not in (tar.USTAR_FORMAT, tar.GNU_FORMAT, tar.PAX_FORMAT):
            raise ValueError("invalid format")
        if format == tar.PAX_FORMAT:
            return self.create_pax_header(info, encoding)
        return (self.create_gnu_header if format else self.create_ustar_header)(info, encoding, errors)

    def create_ustar_header(self, info: dict[str, Any], encoding: str, errors: str) -> bytes:
        """A header of POSIX.1-1988, in which a long name is cut in two at a slash."""
        if len(info["linkname"].encode(encoding, errors)) > tar.LENGTH_LINK:
            raise ValueError("linkname is too long")
        if len(name := info["name"].encode(encoding, errors)) > tar.LENGTH_NAME:
            if not 0 <= (cut := name.find(b"/", len(name) - tar.LENGTH_NAME - 1)) <= tar.LENGTH_PREFIX:
                raise ValueError("name is too long")
            info["prefix"], info["name"] = (
                it.decode(encoding, "surrogateescape") for it in (name[:cut], name[cut + 1 :])
            )
        return _block(info, tar.USTAR_FORMAT, encoding, errors)

    def create_gnu_header(self, info: dict[str, Any], encoding: str, errors: str) -> bytes:
        """A header of GNU tar, in which a long name is a member of its own."""
        texts = {tar.GNUTYPE_LONGLINK: info["linkname"], tar.GNUTYPE_LONGNAME: info["name"]}
        long = ((kind, it.encode(encoding, errors)) for kind, it in texts.items())
        extensions = (
            _extension("././@LongLink", kind, it + NUL, tar.GNU_FORMAT) for kind, it in long if len(it) > 100
        )
        return b"".join(extensions) + _block(info, tar.GNU_FORMAT, encoding, errors)

    def create_pax_header(self, info: dict[str, Any], encoding: str) -> bytes:
        """A header of POSIX.1-2001, after one with whatever does not fit in it."""
        extra = dict(self.pax_headers)
        for name, (key, length) in _LENGTHS.items():
            if len(info[name]) > length or not info[name].isascii():
                extra.setdefault(key, info[name])
        for name, digits in _DIGITS.items():
            fits = 0 <= round(info[name]) < 8 ** (digits - 1)
            if not fits or isinstance(info[name], float):
                extra.setdefault(name, str(info[name]))
            info[name] = round(info[name]) if fits else 0
        return (_pax_header(extra, tar.XHDTYPE, encoding) if extra else b"") + _block(
            info, tar.USTAR_FORMAT, "ascii", "replace"
        )

    @classmethod
    def create_pax_global_header(cls, pax_headers: dict[str, str]) -> bytes:
        """A header that applies to all the members after it."""
        return _pax_header(pax_headers, tar.XGLTYPE, "utf-8")

    @classmethod
    def frombuf(cls, buf: bytes, encoding: str, errors: str) -> Any:
        """The member that one block describes."""
        if len(buf) != BLOCKSIZE:
            raise (
                tar.TruncatedHeaderError("truncated header") if buf else tar.EmptyHeaderError("empty header")
            )
        if buf.count(NUL) == BLOCKSIZE:
            raise tar.EOFHeaderError("end of file header")
        name, *numbers, kind, link, _, user, group, major, minor, prefix = _HEADER.unpack(buf)
        info = cls(nts(name, encoding, errors))
        # Some old programs added the bytes up as signed.
        if (total := nti(numbers[5])) != _checksum(buf) and total != _checksum(buf) - 256 * sum(
            it > 127 for it in buf
        ):
            raise tar.InvalidHeaderError("bad checksum")
        info.mode, info.uid, info.gid, info.size, info.mtime, info.chksum = map(nti, numbers)
        info.linkname, info.uname, info.gname = (nts(it, encoding, errors) for it in (link, user, group))
        info.devmajor, info.devminor = nti(major), nti(minor)
        info.type = tar.DIRTYPE if kind == tar.AREGTYPE and info.name.endswith("/") else kind
        if prefix[0] and kind not in tar.GNU_TYPES and buf[257:265] != tar.GNU_MAGIC:
            info.name = f"{nts(prefix, encoding, errors)}/{info.name}"
        if info.isdir():
            info.name = info.name.rstrip("/")
        return info

    @classmethod
    def fromtarfile(cls, tarfile: Any) -> Any:
        """The next member of an archive, which is left at the header after it."""
        from ._reading import read_member

        return read_member(cls, tarfile)
