"""The interface of `multiprocessing`, on threads."""

import array
import queue
import threading
from queue import Queue
from threading import Barrier, BoundedSemaphore, Condition, Event, Lock, RLock, Semaphore
from threading import current_thread as current_process
from types import SimpleNamespace as Namespace

from .. import TimeoutError
from ..pool import ThreadPool as Pool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = [
    "Array", "Barrier", "BoundedSemaphore", "Condition", "Event", "JoinableQueue", "Lock", "Manager",
    "Namespace", "Pipe", "Pool", "Process", "Queue", "RLock", "Semaphore", "TimeoutError", "Value",
    "active_children", "current_process", "freeze_support",
]  # fmt: skip

JoinableQueue = Queue


class Process(threading.Thread):
    """A thread that looks like a process."""

    def start(self) -> None:
        self._parent = current_process()
        super().start()

    @property
    def exitcode(self) -> int | None:
        return 0 if self.ident is not None and not self.is_alive() else None


DummyProcess = Process


def active_children() -> list[Any]:
    """The running threads that this one has started as processes."""
    return [
        thread for thread in threading.enumerate() if getattr(thread, "_parent", None) is current_process()
    ]


def freeze_support() -> None:
    """Has nothing to do."""


class _End:
    def __init__(self, incoming: Queue[Any], outgoing: Queue[Any]) -> None:
        self._incoming = incoming
        self.send = self.send_bytes = outgoing.put
        self.recv = self.recv_bytes = incoming.get

    def poll(self, timeout: float | None = 0.0) -> bool:
        with self._incoming.not_empty:
            return bool(self._incoming.not_empty.wait_for(lambda: self._incoming.queue, timeout))

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def Pipe(duplex: bool = True) -> tuple[_End, _End]:
    """Two ends, each of which gets what the other sends."""
    one: Queue[Any] = queue.Queue()
    other: Queue[Any] = queue.Queue()
    return _End(one, other), _End(other, one)


def Array(typecode: str, sequence: Any, lock: bool = True) -> Any:
    return array.array(typecode, sequence)


def Value(typecode: str, value: Any, lock: bool = True) -> Any:
    return Namespace(value=value)


def Manager() -> Any:
    """Threads share everything already, so this makes ordinary objects."""
    return Namespace(
        **{name: globals()[name] for name in __all__}, dict=dict, list=list, shutdown=freeze_support
    )
