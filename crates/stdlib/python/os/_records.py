"""The small classes of `os`."""

from abc import ABC, abstractmethod

from _os import _is_process, _terminal_size
from _records import record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class PathLike(ABC):
    """Anything that has `__fspath__`."""

    __module__ = "os"
    __slots__ = ()
    __class_getitem__: Any = classmethod(type(list[int]))

    @abstractmethod
    def __fspath__(self) -> str | bytes:
        raise NotImplementedError

    @classmethod
    def __subclasshook__(cls, subclass: type) -> bool:
        return cls is PathLike and getattr(subclass, "__fspath__", None) is not None or NotImplemented


terminal_size = record("os.terminal_size", "columns lines")
times_result = record("os.times_result", "user system children_user children_system elapsed")
uname_result = record("os.uname_result", "sysname nodename release version machine")


def get_terminal_size(fd: int = 1, /) -> Any:
    """The columns and lines of the terminal that a descriptor is open on."""
    size = _terminal_size(fd)
    if size is None:
        raise OSError(25, "Inappropriate ioctl for device")
    return terminal_size(size)


def times() -> Any:
    """The processor time used by this process and by its children, and the time on a steady clock."""
    import time

    if not _is_process():
        return times_result((time.process_time(), 0.0, 0.0, 0.0, time.monotonic()))
    from _posix import _usage

    return times_result((*_usage(0)[:2], *_usage(-1)[:2], time.monotonic()))


def uname() -> Any:
    """The names of the system and the machine, as far as the host tells them."""
    if _is_process():
        from _posix import _uname

        return uname_result(_uname())
    import platform

    return uname_result(platform.uname()[:5])
