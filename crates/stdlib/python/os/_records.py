"""The small classes of `os`."""

from abc import ABC, abstractmethod
from collections import namedtuple

from _os import _terminal_size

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


def _record(name: str, fields: str) -> Any:
    """A named tuple that is made from one sequence."""
    base: Any = namedtuple(name, fields)  # type: ignore[misc]
    members = {
        "__slots__": (),
        "__module__": "os",
        "__new__": lambda cls, sequence: base.__new__(cls, *sequence),
        "__getnewargs__": lambda self: (tuple(self),),
        "__repr__": lambda self: "os." + base.__repr__(self),
    }
    return type(name, (base,), members)


terminal_size = _record("terminal_size", "columns lines")
times_result = _record("times_result", "user system children_user children_system elapsed")


def get_terminal_size(fd: int = 1, /) -> Any:
    """The columns and lines of the terminal that a descriptor is open on."""
    size = _terminal_size(fd)
    if size is None:
        raise OSError(25, "Inappropriate ioctl for device")
    return terminal_size(size)


def times() -> Any:
    """The processor time used, all counted as the user's, and the time on a steady clock."""
    import time

    return times_result((time.process_time(), 0.0, 0.0, 0.0, time.monotonic()))


uname_result = _record("uname_result", "sysname nodename release version machine")


def uname() -> Any:
    """The names of the system and the machine, as far as the host tells them."""
    import platform

    return uname_result(
        [platform.system(), platform.node(), platform.release(), platform.version(), platform.machine()]
    )
