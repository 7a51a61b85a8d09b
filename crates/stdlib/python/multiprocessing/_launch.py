"""The three ways to start a child, as its parent sees them."""

import os
import sys
import threading
from _multiprocessing import Owned, await_readable

from . import context, util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The exit code of a child whose own is lost.
UNKNOWN = 255


class Child:
    """A running child. Its sentinel becomes readable when it ends."""

    returncode: int | None = None

    def __init__(self, pid: int, sentinel: int | None = None) -> None:
        self.pid, self._file = pid, Owned(os.pidfd_open(pid) if sentinel is None else sentinel)
        self.sentinel = self._file.fd
        # Whichever thread takes the status, the others must find it.
        self._taking = threading.RLock()

    def _take_status(self) -> int:
        try:
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except ChildProcessError:
            return UNKNOWN

    def wait(self, timeout: float | None = None) -> int | None:
        if self.returncode is None and await_readable([self.sentinel], timeout):
            with self._taking:
                if self.returncode is None:
                    self.returncode = self._take_status()
        return self.returncode

    def poll(self) -> int | None:
        return self.wait(0)

    def send_signal(self, signal: int) -> None:
        try:
            if self.poll() is None:
                os.kill(self.pid, signal)
        except ProcessLookupError:
            pass


def run_and_exit(work: Any, *args: Any) -> None:
    """Never returns, because the frames above it in a forked child are the parent's."""
    code = 1
    try:
        util.forget_parent()
        code = work(*args)
    except BaseException:  # noqa: BLE001
        sys.__excepthook__(*sys.exc_info())
    finally:
        os._exit(code & 0xFF)


def start(process: Any) -> Child:
    if not hasattr(os, "pidfd_open"):
        raise PermissionError(13, "Permission denied")
    method = process._start_method or context._default_context.get_start_method()
    # The two sides must share a key, which is made when it is first read.
    process.authkey = process.authkey
    util.flush_standard_streams()
    if method == "fork":
        if not (pid := os.fork()):
            run_and_exit(process._bootstrap)
        return Child(pid)
    from . import forkserver, reduction, spawn

    parcel, fds = reduction.pack(spawn.get_preparation_data(process.name, method), process)
    # Unlike a pipe it takes any amount, so the parent goes on while the child starts.
    carrier = Owned(os.memfd_create("process"))
    os.write(carrier.fd, parcel)
    os.lseek(carrier.fd, 0, os.SEEK_SET)
    if method == "spawn":
        return Child(spawn.start_interpreter("spawn", "spawn_main", [carrier.fd, *fds]))
    return forkserver.request_child([carrier.fd, *fds])  # type: ignore[no-any-return]
