"""The system's users."""

from _posix import _users
from _records import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

struct_passwd = record("pwd.struct_passwd", "pw_name pw_passwd pw_uid pw_gid pw_gecos pw_dir pw_shell")


def getpwuid(uid: int, /) -> Any:
    """The user with that number."""
    for fields in _users(uid) if 0 <= range(uid).stop < 2**32 else ():
        return struct_passwd(fields)
    raise KeyError(f"getpwuid(): uid not found: {uid}")


def getpwnam(name: str, /) -> Any:
    """The user with that name."""
    if not isinstance(name, str):
        raise TypeError(f"getpwnam() argument must be str, not {type(name).__name__}")
    for fields in _users(name):
        return struct_passwd(fields)
    raise KeyError(f"getpwnam(): name not found: {name!r}")


def getpwall() -> list[Any]:
    """All the users."""
    return [struct_passwd(fields) for fields in _users()]
