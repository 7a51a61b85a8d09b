"""A small process with no threads, which has loaded the program, and forks each child for its parent."""

import os
import pickle
import signal
import socket
import threading
from _multiprocessing import Owned, await_readable

from . import _launch, reduction, spawn, util

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ensure_running", "set_forkserver_preload"]

# The system takes only so many descriptors in one message.
_BATCH = 200
_MORE, _LAST = b"+", b"."
_preloaded = ["__main__"]


def set_forkserver_preload(module_names: list[str]) -> None:
    """Names the modules that the server imports, so that each child need not."""
    if not all(type(name) is str for name in module_names):
        raise TypeError("module_names must be a list of strings")
    _preloaded[:] = module_names


def _send_number(fd: int, number: int) -> None:
    try:
        os.write(fd, number.to_bytes(8, signed=True))
    except BrokenPipeError:
        pass


def _take_number(fd: int) -> int | None:
    return int.from_bytes(data, signed=True) if (data := os.read(fd, 8)) else None


class _Grandchild(_launch.Child):
    """The server reports its exit code on the pipe that is its sentinel."""

    def _take_status(self) -> Any:
        code = _take_number(self.sentinel)
        return _launch.UNKNOWN if code is None else code


class _Server:
    """The server as its parent sees it. It ends when the channel is closed."""

    def __init__(self) -> None:
        self.forget()
        util.register_after_fork(self, _Server.forget)

    def forget(self) -> None:
        self.lock, self.channel, self.process = threading.RLock(), None, None

    def ensure_running(self) -> Any:
        with self.lock:
            if self.process is None or self.process.poll() is not None:
                ours, theirs = (Owned(end.detach()) for end in socket.socketpair())
                settings = Owned(os.memfd_create("settings"))
                os.pwrite(
                    settings.fd, reduction.pack((spawn.get_preparation_data("MainProcess"), _preloaded))[0], 0
                )
                pid = spawn.start_interpreter("forkserver", "main", [theirs.fd, settings.fd])
                self.channel, self.process = ours, _launch.Child(pid)  # type: ignore[assignment]
            return self.channel


_server = _Server()


def ensure_running() -> None:
    """Starts the server, unless it is running."""
    _server.ensure_running()


def request_child(fds: list[int]) -> Any:
    """Has the server fork a child that runs `spawn.run_parcel` on these."""
    reports, writer = map(Owned, os.pipe())
    with _server.lock, socket.socket(fileno=os.dup(_server.ensure_running().fd)) as channel:
        channel.setblocking(True)
        fds = [writer.fd, *fds]
        for start in range(0, len(fds), _BATCH):
            socket.send_fds(
                channel, [_MORE if start + _BATCH < len(fds) else _LAST], fds[start : start + _BATCH]
            )
    del writer
    if (pid := _take_number(reports.fd)) is None:
        raise EOFError("the fork server has ended without starting the process")
    return _Grandchild(pid, os.dup(reports.fd))


def _take_request(channel: socket.socket) -> list[int]:
    fds, mark = [], _MORE
    while mark == _MORE:
        mark, more, *_ = socket.recv_fds(channel, 1, _BATCH, socket.MSG_CMSG_CLOEXEC)
        fds += more
    return fds


def _preload(data: dict[str, Any], names: list[str]) -> None:
    spawn.prepare(data if "__main__" in names else data | {"module": None, "file": None})
    for name in names:
        try:
            __import__(name)
        except ImportError:
            pass
    util.flush_standard_streams()


def main(fds: list[int]) -> None:
    channel = socket.socket(fileno=fds[0])
    channel.set_inheritable(False)
    with open(fds[1], "rb") as settings:
        _preload(*pickle.load(settings))
    channel.setblocking(True)
    # Ctrl-C reaches the whole group, and the parent still needs to hear how its children end.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    children: dict[int, tuple[Any, Owned]] = {}

    def be_child(given: list[int]) -> Any:
        channel.close()
        children.clear()
        os.close(given[0])
        signal.signal(signal.SIGINT, on_interrupt)
        return spawn.run_parcel(given[1:])

    def serve(ready: int) -> None:
        if ready in children:
            child, reports = children.pop(ready)
            _send_number(reports.fd, child.wait())
        elif not (given := _take_request(channel)):
            # The parent has gone, and what the program registered for its exit is not for this process to do.
            os._exit(0)
        elif pid := os.fork():
            child = _launch.Child(pid)
            children[child.sentinel] = child, Owned(given[0])
            _send_number(given[0], pid)
            for fd in given[1:]:
                os.close(fd)
        else:
            _launch.run_and_exit(be_child, given)

    while True:
        serve(await_readable([*children, channel.fileno()], None)[0])
