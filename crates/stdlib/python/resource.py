"""What a process has used, and the limits on that."""

import _posix
from _records import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONSTANTS = _posix._constants("resource")
_RESOURCES = {number for name, number in _CONSTANTS.items() if name.startswith("RLIMIT_")}
globals().update(_CONSTANTS, RLIMIT_OFILE=_CONSTANTS["RLIMIT_NOFILE"])

error = OSError
struct_rusage = record(
    "resource.struct_rusage",
    "ru_utime ru_stime ru_maxrss ru_ixrss ru_idrss ru_isrss ru_minflt ru_majflt ru_nswap ru_inblock "
    "ru_oublock "
    "ru_msgsnd ru_msgrcv ru_nsignals ru_nvcsw ru_nivcsw",
)


def getrusage(who: int, /) -> Any:
    """What this process has used, or the children that it has waited for."""
    try:
        return struct_rusage(_posix._usage(who))
    except OSError:
        raise ValueError("invalid who parameter") from None


def prlimit(pid: int, resource: int, limits: Any = None, /) -> Any:
    """A process's soft and hard limits on a resource, which are then set to `limits` if that is given."""
    if range(resource).stop not in _RESOURCES:
        raise ValueError("invalid resource specified")
    if limits is not None and len(limits := tuple(limits)) != 2:
        raise ValueError("expected a tuple of 2 integers")
    try:
        return _posix._limits(pid, resource, *limits or ())
    except OSError as failure:
        if failure.errno == 22:
            raise ValueError("current limit exceeds maximum limit") from None
        raise


def getrlimit(resource: int, /) -> Any:
    """The soft and hard limits on a resource."""
    return prlimit(0, resource)


def setrlimit(resource: int, limits: Any, /) -> None:
    """Sets the soft and hard limits on a resource."""
    try:
        prlimit(0, resource, tuple(limits))
    except PermissionError:
        raise ValueError("not allowed to raise maximum limit") from None


def getpagesize() -> Any:
    """The bytes in a page of memory."""
    return _posix._sysconf(_posix._constants("os")["_SC_PAGESIZE"])
