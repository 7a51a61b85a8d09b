"""The system's groups."""

from _posix import _groups
from _records import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

struct_group = record("grp.struct_group", "gr_name gr_passwd gr_gid gr_mem")


def getgrgid(id: int) -> Any:
    """The group with that number."""
    for fields in _groups(range(id).stop):
        return struct_group(fields)
    raise KeyError(f"getgrgid(): gid not found: {id}")


def getgrnam(name: str) -> Any:
    """The group with that name."""
    if not isinstance(name, str):
        raise TypeError(f"getgrnam() argument 'name' must be str, not {type(name).__name__}")
    for fields in _groups(name):
        return struct_group(fields)
    raise KeyError(f"getgrnam(): name not found: {name!r}")


def getgrall() -> list[Any]:
    """All the groups."""
    return [struct_group(fields) for fields in _groups()]
