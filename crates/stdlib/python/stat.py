"""Reading the modes that `os.stat` gives."""

ST_MODE, ST_INO, ST_DEV, ST_NLINK, ST_UID, ST_GID, ST_SIZE, ST_ATIME, ST_MTIME, ST_CTIME = range(10)

S_IFIFO, S_IFCHR, S_IFDIR, S_IFBLK, S_IFREG, S_IFLNK, S_IFSOCK = (n << 12 for n in (1, 2, 4, 6, 8, 10, 12))
S_IFDOOR = S_IFPORT = S_IFWHT = 0

S_IXOTH, S_IWOTH, S_IROTH, S_IXGRP, S_IWGRP, S_IRGRP, S_IXUSR, S_IWUSR, S_IRUSR = (1 << n for n in range(9))
S_ISVTX, S_ISGID, S_ISUID = 0o1000, 0o2000, 0o4000
S_IRWXO, S_IRWXG, S_IRWXU = 0o7, 0o70, 0o700
S_ENFMT, S_IREAD, S_IWRITE, S_IEXEC = S_ISGID, S_IRUSR, S_IWUSR, S_IXUSR

UF_NODUMP, UF_IMMUTABLE, UF_APPEND, UF_OPAQUE, UF_NOUNLINK, UF_COMPRESSED = (1 << n for n in range(6))
UF_TRACKED, UF_DATAVAULT, UF_SETTABLE, SF_SETTABLE = 0x40, 0x80, 0xFFFF, 0xFFFF0000
UF_HIDDEN, SF_ARCHIVED, SF_IMMUTABLE, SF_APPEND = 0x8000, 0x10000, 0x20000, 0x40000
SF_RESTRICTED, SF_NOUNLINK, SF_SNAPSHOT, SF_FIRMLINK, SF_DATALESS = (
    1 << 19,
    1 << 20,
    1 << 21,
    1 << 23,
    1 << 30,
)
_ATTRIBUTES = """READONLY HIDDEN SYSTEM - DIRECTORY ARCHIVE DEVICE NORMAL TEMPORARY SPARSE_FILE REPARSE_POINT
COMPRESSED OFFLINE NOT_CONTENT_INDEXED ENCRYPTED INTEGRITY_STREAM VIRTUAL NO_SCRUB_DATA"""
globals().update(
    {f"FILE_ATTRIBUTE_{it}": 1 << bit for bit, it in enumerate(_ATTRIBUTES.split()) if it != "-"}
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def S_IMODE(mode: int) -> int:
    """The bits that `os.chmod` can set."""
    return mode & 0o7777


def S_IFMT(mode: int) -> int:
    """The bits that give the type of file."""
    return mode & 0o170000


def _test_for(kind: int) -> Callable[[int], bool]:
    return lambda mode: kind != 0 and S_IFMT(mode) == kind


S_ISFIFO, S_ISCHR, S_ISDIR, S_ISBLK = map(_test_for, (S_IFIFO, S_IFCHR, S_IFDIR, S_IFBLK))
S_ISREG, S_ISLNK, S_ISSOCK = map(_test_for, (S_IFREG, S_IFLNK, S_IFSOCK))
S_ISDOOR = S_ISPORT = S_ISWHT = _test_for(0)


def filemode(mode: int) -> str:
    """A mode as `ls -l` shows it."""
    text = "?pc?d?b?-?l?s???"[S_IFMT(mode) >> 12]
    for shift, special, letters in (6, S_ISUID, "Ss"), (3, S_ISGID, "Ss"), (0, S_ISVTX, "Tt"):
        bits = mode >> shift
        text += "-r"[bits >> 2 & 1] + "-w"[bits >> 1 & 1] + (letters if mode & special else "-x")[bits & 1]
    return text
