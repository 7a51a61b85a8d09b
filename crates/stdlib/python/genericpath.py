"""The functions of paths that are the same on every system."""

from posixpath import (
    ALLOW_MISSING,
    commonprefix,
    exists,
    getatime,
    getctime,
    getmtime,
    getsize,
    isdevdrive,
    isdir,
    isfile,
    isjunction,
    islink,
    lexists,
    samefile,
    sameopenfile,
    samestat,
)

__all__ = [
    "ALLOW_MISSING", "commonprefix", "exists", "getatime", "getctime", "getmtime", "getsize", "isdevdrive",
    "isdir", "isfile", "isjunction", "islink", "lexists", "samefile", "sameopenfile", "samestat",
]  # fmt: skip
