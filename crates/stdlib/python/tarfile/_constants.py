"""The numbers of the format, and the exceptions."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NUL, BLOCKSIZE, RECORDSIZE, ENCODING = b"\0", 512, 10240, "utf-8"
GNU_MAGIC, POSIX_MAGIC = b"ustar  \0", b"ustar\x0000"
LENGTH_NAME, LENGTH_LINK, LENGTH_PREFIX = 100, 100, 155
REGTYPE, LNKTYPE, SYMTYPE, CHRTYPE, BLKTYPE, DIRTYPE, FIFOTYPE, CONTTYPE = (b"%d" % it for it in range(8))
AREGTYPE, GNUTYPE_LONGNAME, GNUTYPE_LONGLINK, GNUTYPE_SPARSE = NUL, b"L", b"K", b"S"
XHDTYPE, XGLTYPE, SOLARIS_XHDTYPE = b"x", b"g", b"X"
USTAR_FORMAT, GNU_FORMAT, PAX_FORMAT, DEFAULT_FORMAT = 0, 1, 2, 2
REGULAR_TYPES = (REGTYPE, AREGTYPE, CONTTYPE, GNUTYPE_SPARSE)
GNU_TYPES = (GNUTYPE_LONGNAME, GNUTYPE_LONGLINK, GNUTYPE_SPARSE)
SUPPORTED_TYPES = (*REGULAR_TYPES, *GNU_TYPES[:2], LNKTYPE, SYMTYPE, CHRTYPE, BLKTYPE, DIRTYPE, FIFOTYPE)
PAX_FIELDS = ("path", "linkpath", "size", "mtime", "uid", "gid", "uname", "gname")
PAX_NAME_FIELDS = {"path", "linkpath", "uname", "gname"}
PAX_NUMBER_FIELDS: dict[str, Any] = dict.fromkeys(("atime", "ctime", "mtime"), float) | dict.fromkeys(
    ("uid", "gid", "size"), int
)


class TarError(Exception):
    """The base of the others."""


class ExtractError(TarError):
    """A member was extracted, but not quite as it is recorded."""


class ReadError(TarError):
    """An archive is damaged, or is not one."""


class CompressionError(TarError):
    """A method of compression is not available."""


class StreamError(TarError):
    """A stream cannot go back."""


class HeaderError(TarError):
    """A block is not a header."""


class EmptyHeaderError(HeaderError):
    """The file has ended."""


class TruncatedHeaderError(HeaderError):
    """The file has ended within a header."""


class EOFHeaderError(HeaderError):
    """The block marks the end of the archive."""


class InvalidHeaderError(HeaderError):
    """A header is damaged."""


class SubsequentHeaderError(HeaderError):
    """The header that an extended one describes is damaged."""
