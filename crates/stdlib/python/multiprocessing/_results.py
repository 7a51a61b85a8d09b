"""The results of a pool's jobs.

A job is some numbered tasks, each of which ends with a value or an exception.
"""

import sys
import threading
from collections import deque

from .context import TimeoutError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


class ApplyResult:
    """The result of one call, once it has come."""

    __module__ = "multiprocessing.pool"
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, pool: Any, callback: Any, error_callback: Any) -> None:
        # The pool is kept until the job is done, since dropping it would end its workers.
        self._pool, self._callbacks, self._done = pool, (error_callback, callback), threading.Event()

    def _finish(self, succeeded: bool, value: Any) -> None:
        self._succeeded, self._value = succeeded, value
        try:
            if callback := self._callbacks[succeeded]:
                callback(value)
        except Exception:  # noqa: BLE001
            sys.__excepthook__(*sys.exc_info())
        self._pool = None
        self._done.set()

    def _deliver(self, index: int, succeeded: bool, value: Any) -> None:
        self._finish(succeeded, value)

    def _expect(self, count: int) -> None:
        """Hears how many tasks there were, once the last has been handed out."""

    def ready(self) -> bool:
        return self._done.is_set()

    def successful(self) -> bool:
        if not self.ready():
            raise ValueError(f"{self!r} not ready")
        return self._succeeded

    def wait(self, timeout: float | None = None) -> None:
        self._done.wait(timeout)

    def get(self, timeout: float | None = None) -> Any:
        """Waits for the value, or raises what the call did."""
        if not self._done.wait(timeout):
            raise TimeoutError
        if not self._succeeded:
            raise self._value
        return self._value


class MapResult(ApplyResult):
    """The list that a `map` gives, or the first exception to come."""

    __module__ = "multiprocessing.pool"

    def __init__(self, pool: Any, chunks: int, callback: Any, error_callback: Any) -> None:
        super().__init__(pool, callback, error_callback)
        self._lock, self._number_left = threading.Lock(), chunks
        self._parts: list[Any] = [()] * chunks
        self._failures: list[Any] = []
        if not chunks:
            self._succeeded, self._value, self._pool = True, [], None
            self._done.set()

    def _deliver(self, index: int, succeeded: bool, value: Any) -> None:
        with self._lock:
            if succeeded:
                self._parts[index] = value
            else:
                self._failures.append(value)
            self._number_left -= 1
            if self._number_left:
                return
        parts, self._parts = self._parts, []
        self._finish(
            not self._failures, self._failures[0] if self._failures else [it for part in parts for it in part]
        )


class IMapIterator:
    """The results of a `map`, each as soon as those before it have come."""

    __module__ = "multiprocessing.pool"

    def __init__(self, pool: Any) -> None:
        self._pool, self._changed = pool, threading.Condition(threading.Lock())
        self._ready: deque[tuple[bool, Any]] = deque()
        self._early: dict[int, tuple[bool, Any]] = {}
        self._delivered, self._expected = 0, -1

    def _place(self, index: int) -> int:
        return index

    def _deliver(self, index: int, succeeded: bool, value: Any) -> None:
        with self._changed:
            self._early[self._place(index)] = succeeded, value
            while self._delivered in self._early:
                succeeded, value = self._early.pop(self._delivered)
                self._ready += [(True, item) for item in value] if succeeded else [(False, value)]
                self._delivered += 1
            self._changed.notify_all()

    def _expect(self, count: int) -> None:
        with self._changed:
            self._expected = count
            self._changed.notify_all()

    def __iter__(self) -> Self:
        return self

    def next(self, timeout: float | None = None) -> Any:
        with self._changed:
            if not self._ready and not self._changed.wait_for(
                lambda: self._ready or self._delivered == self._expected, timeout
            ):
                raise TimeoutError
            if not self._ready:
                self._pool = None
                raise StopIteration
            succeeded, value = self._ready.popleft()
        if not succeeded:
            raise value
        return value

    __next__ = next


class IMapUnorderedIterator(IMapIterator):
    """The results of a `map`, in the order in which they come."""

    __module__ = "multiprocessing.pool"

    def _place(self, index: int) -> int:
        return self._delivered
