"""Queues that interpreters share."""

import queue
from _interpreters import Channel  # type: ignore[attr-defined]

from ._crossing import pack, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class QueueNotFoundError(RuntimeError):
    """No interpreter holds a queue any more."""


class QueueEmpty(queue.Empty):
    """There is nothing to get."""


class QueueFull(queue.Full):
    """There is no room to put anything."""


def _patience(block: bool, timeout: float | None) -> float | None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("timeout value must be non-negative")
    return timeout if block else 0


class Queue:
    """First in, first out. What comes out is a copy, which outlives the interpreter that put it in."""

    _channel: Any = None

    def __init__(self, id: int, /) -> None:
        self._channel = Channel.find(id)
        if self._channel is None:
            raise QueueNotFoundError(f"queue {id} not found")

    id = property(lambda self: self._channel.id, doc="Its number.")
    maxsize = property(lambda self: self._channel.capacity, doc="The most items that it holds, if positive.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id})"

    def __eq__(self, other: object) -> Any:
        return self.id == other.id if isinstance(other, Queue) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.id)

    def __reduce__(self) -> Any:
        return type(self), (self.id,)

    def qsize(self) -> Any:
        """How many items are waiting."""
        return self._channel.size()

    def empty(self) -> bool:
        """Whether no item is waiting."""
        return not self.qsize()

    def full(self) -> Any:
        """Whether the queue has reached its limit."""
        return 0 < self.maxsize <= self.qsize()

    def put(self, obj: Any, block: bool = True, timeout: float | None = None) -> None:
        """Adds a copy of an object, once there is room."""
        if not self._channel.put(pack(obj), _patience(block, timeout)):
            raise QueueFull(f"queue {self.id} is full")

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        """Removes and returns the next item, once there is one."""
        if (data := self._channel.get(_patience(block, timeout))) is None:
            raise QueueEmpty(f"queue {self.id} is empty")
        return unpack(data)

    def put_nowait(self, obj: Any) -> None:
        """Adds a copy of an object, or raises `QueueFull`."""
        self.put(obj, False)

    def get_nowait(self) -> Any:
        """Takes an item, or raises `QueueEmpty`."""
        return self.get(False)


def create_queue(maxsize: int = 0) -> Queue:
    """A new queue, which can be passed to other interpreters."""
    channel = Channel(maxsize)
    return Queue(channel.id)
