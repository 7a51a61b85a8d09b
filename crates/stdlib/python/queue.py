"""Queues with the interface that threads use. See `threading` for what waiting means here."""

from _collections import deque
from _heapq import heappop, heappush
from threading import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "ShutDown", "SimpleQueue"]

_GenericAlias: Any = type(list[int])


class Empty(Exception):
    """There is nothing to get."""

    __module__ = "_queue"


class Full(Exception):
    """There is no room to put anything."""


class ShutDown(Exception):
    """The queue has been shut down."""


def _check_wait(ready: bool, block: bool, timeout: float | None, failure: type[Exception]) -> None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")
    if not ready:
        Event().wait(timeout if block else 0)
        raise failure


class Queue:
    """First in, first out. Subclasses change the order through `_init`, `_qsize`, `_put` and `_get`."""

    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize, self.unfinished_tasks, self.is_shutdown = maxsize, 0, False
        self._init(maxsize)

    def _init(self, maxsize: int) -> None:
        self.queue: Any = deque()

    def _put(self, item: Any) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()

    def _qsize(self) -> int:
        return len(self.queue)

    def qsize(self) -> int:
        """How many items are waiting."""
        return self._qsize()

    def empty(self) -> bool:
        """Whether no item is waiting."""
        return self._qsize() == 0

    def full(self) -> bool:
        """Whether the queue has reached its limit."""
        return 0 < self.maxsize <= self._qsize()

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        """Adds an item."""
        if self.is_shutdown:
            raise ShutDown
        if self.maxsize > 0:
            _check_wait(self._qsize() < self.maxsize, block, timeout, Full)
        self._put(item)
        self.unfinished_tasks += 1

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        """Removes and returns the next item."""
        if self.is_shutdown and not self._qsize():
            raise ShutDown
        _check_wait(self._qsize() > 0, block, timeout, Empty)
        return self._get()

    def put_nowait(self, item: Any) -> None:
        """Adds an item, or raises `Full`."""
        self.put(item, False)

    def get_nowait(self) -> Any:
        """Takes an item, or raises `Empty`."""
        return self.get(False)

    def task_done(self) -> None:
        """Records that one item has been dealt with."""
        if self.unfinished_tasks < 1:
            raise ValueError("task_done() called too many times")
        self.unfinished_tasks -= 1

    def join(self) -> None:
        """Waits until every item has been dealt with."""
        _check_wait(not self.unfinished_tasks, True, None, RuntimeError)

    def shutdown(self, immediate: bool = False) -> None:
        """Refuses new items and, if `immediate`, drops those that are waiting."""
        self.is_shutdown = True
        while immediate and self._qsize():
            self._get()
            self.unfinished_tasks = max(self.unfinished_tasks - 1, 0)


class LifoQueue(Queue):
    """Last in, first out."""

    def _init(self, maxsize: int) -> None:
        self.queue = []

    def _get(self) -> Any:
        return self.queue.pop()


class PriorityQueue(Queue):
    """Least first."""

    _init = LifoQueue._init

    def _put(self, item: Any) -> None:
        heappush(self.queue, item)

    def _get(self) -> Any:
        return heappop(self.queue)


class SimpleQueue:
    """First in, first out, with no limit and no count of tasks."""

    __class_getitem__: Any = classmethod(_GenericAlias)

    _queue: Queue

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        made = super().__new__(cls)
        made._queue = Queue()
        return made

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        """Adds an item, which never has to wait."""
        self._queue.put(item)

    def put_nowait(self, item: Any) -> None:
        self._queue.put(item)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        """Takes the oldest item."""
        return self._queue.get(block, timeout)

    def get_nowait(self) -> Any:
        return self._queue.get(False)

    def qsize(self) -> int:
        return self._queue.qsize()

    def empty(self) -> bool:
        return self._queue.empty()
