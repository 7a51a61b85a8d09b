"""Queues between tasks."""

from _collections import deque
from _heapq import heappop, heappush

from .locks import Event, WaitingLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["LifoQueue", "PriorityQueue", "Queue", "QueueEmpty", "QueueFull", "QueueShutDown"]


class QueueEmpty(Exception):
    """There is nothing to get."""


class QueueFull(Exception):
    """There is no room."""


class QueueShutDown(Exception):
    """The queue takes no more, or has been emptied for good."""


class Queue:
    """First in, first out. A subclass changes the order through `_init`, `_put` and `_get`."""

    __class_getitem__: Any = classmethod(type(list[int]))
    maxsize = property(lambda self: self._maxsize)

    def __init__(self, maxsize: int = 0) -> None:
        self._maxsize, self._unfinished_tasks, self._is_shut = maxsize, 0, False
        self._getters, self._putters, self._idle = WaitingLine(), WaitingLine(), Event()
        self._init(maxsize)

    def _init(self, maxsize: int) -> None:
        self._queue: Any = deque()

    def _put(self, item: Any) -> None:
        self._queue.append(item)

    def _get(self) -> Any:
        return self._queue.popleft()

    def __str__(self) -> str:
        getters, putters = len(self._getters), len(self._putters)
        parts = {
            f"maxsize={self._maxsize!r}": True,
            f"_queue={[*self._queue]}": self._queue,
            f"_getters[{getters}]": getters,
            f"_putters[{putters}]": putters,
            f"tasks={self._unfinished_tasks}": self._unfinished_tasks,
            "shutdown": self._is_shut,
        }
        return f"<{type(self).__name__} {' '.join(text for text, applies in parts.items() if applies)}>"

    def __repr__(self) -> str:
        return Queue.__str__(self).replace(" ", f" at {id(self):#x} ", 1)

    def qsize(self) -> int:
        """How many items there are."""
        return len(self._queue)

    def empty(self) -> bool:
        """Whether there are none."""
        return not self._queue

    def full(self) -> bool:
        """Whether there is no room."""
        return 0 < self._maxsize <= self.qsize()

    async def put(self, item: Any) -> None:
        """Waits for room, and adds an item."""
        while self.full() and not self._is_shut:
            await self._putters.sleep(self, self._putters.wake)
        self.put_nowait(item)

    def put_nowait(self, item: Any) -> None:
        """Adds an item, or raises `QueueFull`."""
        if self._is_shut or self.full():
            raise QueueShutDown if self._is_shut else QueueFull
        self._put(item)
        self._unfinished_tasks += 1
        if self._unfinished_tasks == 1:
            self._idle.clear()
        if self._getters:
            self._getters.wake()

    async def get(self) -> Any:
        """Waits for an item, and takes it."""
        while self.empty() and not self._is_shut:
            await self._getters.sleep(self, self._getters.wake)
        return self.get_nowait()

    def get_nowait(self) -> Any:
        """Takes an item, or raises `QueueEmpty`."""
        if self.empty():
            raise QueueShutDown if self._is_shut else QueueEmpty
        if self._putters:
            self._putters.wake()
        return self._get()

    def task_done(self) -> None:
        """Says that the work on one item is over."""
        if self._unfinished_tasks < 1:
            raise ValueError("task_done() called too many times")
        self._unfinished_tasks -= 1
        if not self._unfinished_tasks:
            self._idle.set()

    async def join(self) -> None:
        """Waits until the work on every item is over."""
        if self._unfinished_tasks:
            await self._idle.wait()

    def shutdown(self, immediate: bool = False) -> None:
        """Refuses further items, and if `immediate` drops those that are there."""
        self._is_shut = True
        while immediate and not self.empty():
            self._get()
            if self._unfinished_tasks:
                self.task_done()
        for line in self._getters, self._putters:
            line.wake(len(line))


class LifoQueue(Queue):
    """Last in, first out."""

    def _get(self) -> Any:
        return self._queue.pop()


class PriorityQueue(Queue):
    """The least item comes out first."""

    def _init(self, maxsize: int) -> None:
        self._queue = []

    def _put(self, item: Any) -> None:
        heappush(self._queue, item)

    def _get(self) -> Any:
        return heappop(self._queue)
