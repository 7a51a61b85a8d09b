"""A count that processes share and can wait on.

It is a descriptor, so the scheduler can wait for it, and nothing is left behind when its last user has gone.
"""

import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ONE = (1).to_bytes(8, sys.byteorder)


def await_readable(fds: list[int], timeout: float | None) -> list[int]:
    """Those that can be read, once any can or the time is up."""
    poller = select.poll()
    for fd in fds:
        poller.register(fd, select.POLLIN)
    return [fd for fd, _ in poller.poll(None if timeout is None else min(max(timeout, 0) * 1000, 2**31 - 1))]


class Owned:
    """A descriptor that is closed when this is dropped."""

    def __init__(self, fd: int) -> None:
        self.fd = fd

    def __reduce__(self) -> Any:
        raise TypeError("a descriptor can be pickled only by multiprocessing")

    def __del__(self, close: Any = os.close) -> None:
        try:
            close(self.fd)
        except OSError:
            pass


class Count:
    def __init__(self, value: int) -> None:
        if not hasattr(os, "eventfd"):
            raise PermissionError(13, "Permission denied")
        self._file = Owned(os.eventfd(value, os.EFD_SEMAPHORE | os.EFD_NONBLOCK | os.EFD_CLOEXEC))

    def take(self, block: bool = True, timeout: float | None = None) -> bool:
        """Lowers it by one, once it is above zero."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            try:
                return bool(os.read(self._file.fd, 8))
            except BlockingIOError:
                pass
            if not block or not await_readable([self._file.fd], deadline and deadline - time.monotonic()):
                return False

    def give(self) -> None:
        os.write(self._file.fd, _ONE)

    def is_zero(self) -> bool:
        return not await_readable([self._file.fd], 0)

    def value(self) -> int:
        with open(f"/proc/self/fdinfo/{self._file.fd}", "rb") as facts:
            return int(facts.read().partition(b"eventfd-count:")[2].split()[0], 16)
