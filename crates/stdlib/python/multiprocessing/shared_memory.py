"""Blocks of memory that any process can open by name."""

import mmap
import os

from . import util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["SharedMemory"]

_FOLDER = "/dev/shm/"


def _remove_leak(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


class SharedMemory:
    """Opens a block, or makes one. With `track`, one that the main process made is removed when that ends."""

    _memory: Any = None
    _buf: Any = None
    _removal: Any = None

    def __init__(
        self, name: str | None = None, create: bool = False, size: int = 0, *, track: bool = True
    ) -> None:
        if size < 0 or create and size == 0:
            raise ValueError("'size' must be a positive number different from zero")
        if name is None and not create:
            raise ValueError("'name' can only be None if create=True")
        self._name = f"psm_{os.urandom(8).hex()}" if name is None else name.lstrip("/")
        if "/" in self._name:
            raise OSError(22, "Invalid argument", name)
        flags = os.O_RDWR | os.O_NOFOLLOW | (os.O_CREAT | os.O_EXCL if create else 0)
        fd = os.open(_FOLDER + self._name, flags, 0o600)
        try:
            if create:
                os.ftruncate(fd, size)
            self._memory = mmap.mmap(fd, 0, trackfd=False)
        except BaseException:
            if create:
                self.unlink()
            raise
        finally:
            os.close(fd)
        self._size, self._buf = len(self._memory), memoryview(self._memory)
        # A child may make a block in order to hand it over, so it must outlive the child.
        if create and track and util.process.parent_process() is None:  # type: ignore[attr-defined]
            self._removal = util.Finalize(None, _remove_leak, (_FOLDER + self._name,), exitpriority=-100)

    name = property(lambda self: self._name)
    size = property(lambda self: self._size)
    buf = property(lambda self: self._buf)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._name, False, self._size)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._name!r}, size={self._size})"

    def close(self) -> None:
        """Lets go of it in this process."""
        if self._buf is not None:
            self._buf.release()
            self._buf = None
        if self._memory is not None:
            self._memory.close()
            self._memory = None

    def unlink(self) -> None:
        """Removes its name. The memory is freed once every process has let go of it."""
        os.unlink(_FOLDER + self._name)
        if self._removal:
            self._removal.cancel()
