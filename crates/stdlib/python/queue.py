"""Queues through which threads hand items to one another."""

from _collections import deque
from _heapq import heappop, heappush
from _queue import Empty, SimpleQueue
from threading import Condition, Lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Empty", "Full", "LifoQueue", "PriorityQueue", "Queue", "ShutDown", "SimpleQueue"]

_GenericAlias: Any = type(list[int])


class Full(Exception):
    """There is no room to put anything."""


class ShutDown(Exception):
    """The queue has been shut down."""


def _patience(block: bool, timeout: float | None) -> float | None:
    if block and timeout is not None and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")
    return timeout if block else 0


class Queue:
    """First in, first out. Subclasses change the order through `_init`, `_qsize`, `_put` and `_get`."""

    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize, self.unfinished_tasks, self.is_shutdown = maxsize, 0, False
        self.mutex = Lock()
        self.not_empty, self.not_full = Condition(self.mutex), Condition(self.mutex)
        self.all_tasks_done = Condition(self.mutex)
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
        with self.mutex:
            return self._qsize()

    def empty(self) -> bool:
        """Whether no item is waiting."""
        with self.mutex:
            return not self._qsize()

    def full(self) -> bool:
        """Whether the queue has reached its limit."""
        with self.mutex:
            return 0 < self.maxsize <= self._qsize()

    def _can_put(self) -> bool:
        return self.is_shutdown or self._qsize() < self.maxsize

    def _can_get(self) -> bool:
        return self.is_shutdown or self._qsize() > 0

    def put(self, item: Any, block: bool = True, timeout: float | None = None) -> None:
        """Adds an item, once there is room."""
        with self.mutex:
            if self.maxsize > 0 and (timeout is not None or self._qsize() >= self.maxsize):
                patience = _patience(block, timeout)
                if not self.not_full.wait_for(self._can_put, patience):
                    raise Full
            if self.is_shutdown:
                raise ShutDown
            self._put(item)
            self.unfinished_tasks += 1
            self.not_empty.notify()

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        """Removes and returns the next item, once there is one."""
        with self.mutex:
            if timeout is not None or not self._qsize():
                if not self.not_empty.wait_for(self._can_get, _patience(block, timeout)):
                    raise Empty
                if not self._qsize():
                    raise ShutDown
            item = self._get()
            self.not_full.notify()
            return item

    def put_nowait(self, item: Any) -> None:
        """Adds an item, or raises `Full`."""
        self.put(item, False)

    def get_nowait(self) -> Any:
        """Takes an item, or raises `Empty`."""
        return self.get(False)

    def task_done(self) -> None:
        """Records that one item has been dealt with."""
        with self.mutex:
            if self.unfinished_tasks < 1:
                raise ValueError("task_done() called too many times")
            self.unfinished_tasks -= 1
            if not self.unfinished_tasks:
                self.all_tasks_done.notify_all()

    def join(self) -> None:
        """Waits until every item has been dealt with."""
        with self.mutex:
            while self.unfinished_tasks:
                self.all_tasks_done.wait()

    def shutdown(self, immediate: bool = False) -> None:
        """Refuses new items and, if `immediate`, drops those that are waiting."""
        with self.mutex:
            self.is_shutdown = True
            while immediate and self._qsize():
                self._get()
                self.unfinished_tasks = max(self.unfinished_tasks - 1, 0)
            for condition in (self.all_tasks_done, self.not_empty, self.not_full):
                condition.notify_all()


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
