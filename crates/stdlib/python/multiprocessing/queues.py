"""Queues between processes."""

import queue
import sys
import threading
import time
import weakref
from _multiprocessing import Count
from queue import Empty, Full

from . import connection, context, util
from .reduction import ForkingPickler
from .synchronize import SEM_VALUE_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["JoinableQueue", "Queue", "SimpleQueue"]

# joblib imports it by the second name.
_END = _sentinel = object()


class SimpleQueue:
    """A pipe that many may read and write. Putting waits while the pipe is full."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, *, ctx: object) -> None:
        self._reading, self._writing = Count(1), Count(1)
        self._reader, self._writer = connection.Pipe(duplex=False)

    def __getstate__(self) -> dict[str, Any]:
        context.assert_spawning(self)
        return dict(vars(self))

    def _send(self, message: Any) -> None:
        self._writing.take()
        try:
            self._writer.send_bytes(message)
        finally:
            self._writing.give()

    def _receive(self, timeout: float | None) -> bytes:
        deadline = None if timeout is None else time.monotonic() + timeout
        if not self._reading.take(True, timeout):
            raise Empty
        try:
            if deadline is not None and not self._reader.poll(deadline - time.monotonic()):
                raise Empty
            return self._reader.recv_bytes()
        finally:
            self._reading.give()

    def put(self, obj: Any) -> None:
        self._send(ForkingPickler.dumps(obj))

    def get(self) -> Any:
        return ForkingPickler.loads(self._receive(None))

    def empty(self) -> bool:
        return not self._reader.poll()

    def close(self) -> None:
        self._reader.close()
        self._writer.close()


def _feed(pending: Any, pipe: SimpleQueue, room: Count, on_error: Any) -> None:
    """It is not given the queue itself, so that dropping that ends it."""
    while (obj := pending.get()) is not _END:
        try:
            pipe.put(obj)
        except Exception as failure:  # noqa: BLE001
            if isinstance(failure, BrokenPipeError) or util.is_exiting() and isinstance(failure, OSError):
                break
            room.give()
            on_error(failure, obj)
        del obj
    pipe.close()


def _join_if_there(reference: Any) -> None:
    if thread := reference():
        thread.join()


class Queue:
    """A queue for any number of processes.

    A thread pickles and sends what is put, so putting need not wait.
    """

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, maxsize: int = 0, *, ctx: Any) -> None:
        self._maxsize = maxsize if maxsize > 0 else SEM_VALUE_MAX
        self.__setstate__({"_pipe": SimpleQueue(ctx=ctx), "_room": Count(self._maxsize)})

    def __getstate__(self) -> dict[str, Any]:
        context.assert_spawning(self)
        return {
            name: it
            for name, it in vars(self).items()
            if name not in ("_pending", "_finish", "_join", "_starting")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._pipe: Any
        self._room: Count
        self._reader, self._writer = self._pipe._reader, self._pipe._writer
        self._forget_feeder()
        util.register_after_fork(self, Queue._forget_feeder)

    def _forget_feeder(self) -> None:
        self._pending: Any = None
        self._finish: Any = None
        self._join: Any = None
        self._starting, self._closed, self._is_join_cancelled = threading.Lock(), False, False

    def _start_feeder(self) -> None:
        pending: Any = queue.SimpleQueue()
        job = pending, self._pipe, self._room, self._on_queue_feeder_error
        feeder = threading.Thread(target=_feed, args=job, name="QueueFeederThread", daemon=True)
        feeder.start()
        self._finish = util.Finalize(self, pending.put, (_END,), exitpriority=10)
        if not self._is_join_cancelled:
            self._join = util.Finalize(feeder, _join_if_there, (weakref.ref(feeder),), exitpriority=-5)
        self._pending = pending

    @staticmethod
    def _on_queue_feeder_error(failure: Exception, obj: object) -> None:
        sys.__excepthook__(type(failure), failure, failure.__traceback__)

    def _check_open(self) -> None:
        if self._closed:
            raise ValueError(f"Queue {self!r} is closed")

    def _reserve(self, block: bool, timeout: float | None) -> None:
        self._check_open()
        if not self._room.take(block, timeout):
            raise Full
        with self._starting:
            if self._pending is None:
                self._start_feeder()

    def put(self, obj: Any, block: bool = True, timeout: float | None = None) -> None:
        """Adds an object, or raises `queue.Full` if there is no room in time."""
        self._reserve(block, timeout)
        self._pending.put(obj)

    def get(self, block: bool = True, timeout: float | None = None) -> Any:
        """Takes the oldest object, or raises `queue.Empty` if none comes in time."""
        self._check_open()
        message = self._pipe._receive(timeout if block else 0)
        self._room.give()
        return ForkingPickler.loads(message)

    def put_nowait(self, obj: Any) -> None:
        self.put(obj, False)

    def get_nowait(self) -> Any:
        return self.get(False)

    def qsize(self) -> int:
        return self._maxsize - self._room.value()

    def empty(self) -> Any:
        return self._pipe.empty()

    def full(self) -> bool:
        return self._room.is_zero()

    def close(self) -> None:
        """Says that this process will put nothing more. What it has put is still sent."""
        self._closed = True
        if self._finish:
            self._finish()
        else:
            self._pipe.close()

    def join_thread(self) -> None:
        """Waits until all that this process has put is sent. The queue must be closed."""
        if not self._closed:
            raise AssertionError(f"Queue {self!r} not closed")
        if self._join:
            self._join()

    def cancel_join_thread(self) -> None:
        """Lets this process end although what it has put is not all sent."""
        self._is_join_cancelled = True
        if self._join:
            self._join.cancel()


class JoinableQueue(Queue):
    """A queue that counts what has been put and is not yet done."""

    def __init__(self, maxsize: int = 0, *, ctx: Any) -> None:
        super().__init__(maxsize, ctx=ctx)
        self._unfinished, self._finished = Count(0), ctx.Condition()

    def put(self, obj: Any, block: bool = True, timeout: float | None = None) -> None:
        self._reserve(block, timeout)
        self._unfinished.give()
        self._pending.put(obj)

    def task_done(self) -> None:
        """Says that something that was taken has been dealt with."""
        with self._finished:
            if not self._unfinished.take(False):
                raise ValueError("task_done() called too many times")
            if self._unfinished.is_zero():
                self._finished.notify_all()

    def join(self) -> None:
        """Waits until all that was put has been dealt with."""
        with self._finished:
            if not self._unfinished.is_zero():
                self._finished.wait()
