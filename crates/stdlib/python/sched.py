"""Running functions at set times."""

import heapq
import itertools
import time
from _thread import RLock
from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["scheduler"]

Event = namedtuple("Event", "time priority sequence action argument kwargs")


class scheduler:
    """Events in the order of their time, then of their priority, the lowest first."""

    def __init__(self, timefunc: Any = time.monotonic, delayfunc: Any = time.sleep) -> None:
        self.timefunc, self.delayfunc = timefunc, delayfunc
        self._queue: list[Event] = []
        self._lock, self._numbers = RLock(), itertools.count()

    def enterabs(
        self, time: Any, priority: Any, action: Any, argument: Any = (), kwargs: Any = None
    ) -> Event:
        """Adds an event at a time."""
        event = Event(time, priority, next(self._numbers), action, argument, {} if kwargs is None else kwargs)
        with self._lock:
            heapq.heappush(self._queue, event)
        return event

    def enter(self, delay: Any, priority: Any, action: Any, argument: Any = (), kwargs: Any = None) -> Event:
        """Adds an event after a delay."""
        return self.enterabs(self.timefunc() + delay, priority, action, argument, kwargs)

    def cancel(self, event: Event) -> None:
        """Removes an event, or raises `ValueError`."""
        with self._lock:
            self._queue.remove(event)
            heapq.heapify(self._queue)

    def empty(self) -> bool:
        """Whether there are no events."""
        return not self._queue

    @property
    def queue(self) -> list[Event]:
        """The events, the next first."""
        with self._lock:
            return sorted(self._queue)

    def run(self, blocking: bool = True) -> Any:
        """Runs every event. Unless `blocking`, it runs those that are due, and returns the next wait."""
        while True:
            with self._lock:
                if not self._queue:
                    return None
                now, event = self.timefunc(), self._queue[0]
                if is_due := event.time <= now:
                    heapq.heappop(self._queue)
            if is_due:
                event.action(*event.argument, **event.kwargs)
            elif not blocking:
                return event.time - now
            self.delayfunc(0 if is_due else event.time - now)
