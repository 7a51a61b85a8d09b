"""Pools of workers.

Each worker has a connection of its own, and a thread here that hands it tasks. So no lock is shared that a
dying worker could take with it, and a task whose worker dies fails instead of being waited for for ever.
"""

import itertools
import os
import pickle
import queue
import threading

from . import ProcessError, TimeoutError, connection, get_context, util  # noqa: F401
from ._results import ApplyResult, IMapIterator, IMapUnorderedIterator, MapResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any, Self

__all__ = ["Pool", "ThreadPool"]

INIT, RUN, CLOSE, TERMINATE = "INIT", "RUN", "CLOSE", "TERMINATE"
AsyncResult = ApplyResult


class RemoteTraceback(Exception):
    """The text of a worker's traceback, as the cause of the exception that it raised."""


class MaybeEncodingError(Exception):
    """A result could not be pickled."""

    def __str__(self) -> str:
        return f"Error sending result: '{self.args[1]}'. Reason: '{self.args[0]}'"


def _each(function: Any, items: Any) -> list[Any]:
    return [function(item) for item in items]


def _each_spread(function: Any, items: Any) -> list[Any]:
    return [function(*item) for item in items]


def _attempt(call: Any) -> tuple[bool, Any]:
    try:
        return True, call[0](*call[1], **call[2])
    except Exception as failure:  # noqa: BLE001
        return False, failure


def _work(channel: Any, initializer: Any, initargs: Any) -> None:
    """What a worker process runs."""
    if initializer is not None:
        initializer(*initargs)
    try:
        while message := channel.recv_bytes():
            succeeded, value = _attempt((pickle.loads, (message,), {}))
            succeeded, value = _attempt(value) if succeeded else (False, value)
            trace = None
            if not succeeded:
                import traceback

                trace = "".join(traceback.format_exception(value))
            was_sent, reason = _attempt((channel.send, ((succeeded, value, trace),), {}))
            if not was_sent:
                channel.send((False, MaybeEncodingError(repr(reason), repr(value)), None))
            del message, value
    except EOFError, ConnectionError:
        pass


class _Worker:
    """A worker process, as the thread that attends to it sees it."""

    def __init__(self, context: Any, setup: tuple[Any, Any]) -> None:
        self._channel, theirs = connection.Pipe()
        util.register_after_fork(self._channel, connection.Connection.close)
        self.process = context.Process(target=_work, args=(theirs, *setup), daemon=True)
        self.process.name = self.process.name.replace("Process", "PoolWorker")
        with theirs:
            self.process.start()
        self.is_lost = False

    def begin(self) -> None:
        pass

    def perform(self, call: Any) -> tuple[bool, Any]:
        try:
            self._channel.send(call)
            if self._channel not in connection.wait([self._channel, self.process.sentinel]):
                raise EOFError
            succeeded, value, trace = self._channel.recv()
        except EOFError, ConnectionError:
            self.is_lost = True
            self.process.join()
            return False, ProcessError(
                f"a worker ended with exit code {self.process.exitcode} during this task"
            )
        except Exception as failure:  # noqa: BLE001
            return False, failure
        if trace:
            value.__cause__ = RemoteTraceback(f'\n"""\n{trace}"""')
        return succeeded, value

    def dismiss(self) -> None:
        with self._channel:
            _attempt((self._channel.send_bytes, (b"",), {}))
            self.process.join()

    def terminate(self) -> None:
        self.process.terminate()


class _ThreadWorker:
    """Does the tasks in the attending thread itself."""

    is_lost, process = False, None

    def __init__(self, context: Any, setup: tuple[Any, Any]) -> None:
        self._setup = setup

    def begin(self) -> None:
        initializer, initargs = self._setup
        if initializer is not None:
            initializer(*initargs)

    perform = staticmethod(_attempt)

    def dismiss(self) -> None:
        pass

    terminate = dismiss


class _Crew:
    """The workers and their threads. It is apart from the pool, so that dropping the pool ends them."""

    def __init__(self, size: int, hire: Any, most_tasks: int | None) -> None:
        self.state, self._hire, self._most_tasks = RUN, hire, most_tasks
        self.jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._tasks, self._taking, self._hiring = self._all_tasks(), threading.Lock(), threading.RLock()
        self.workers: list[Any] = []
        self.threads: list[threading.Thread] = []
        try:
            # All are started before any thread is, since a fork is safest without them.
            self.workers += (hire() for _ in range(size))
        except BaseException:
            self.terminate()
            raise
        self.threads = [
            threading.Thread(target=self._attend, args=(seat,), daemon=True) for seat in range(size)
        ]
        for thread in self.threads:
            thread.start()

    def _all_tasks(self) -> Iterator[tuple[Any, int, Any]]:
        for result, calls in iter(self.jobs.get, None):
            count = 0
            try:
                for call in calls:
                    yield result, count, call
                    count += 1
            except Exception as failure:  # noqa: BLE001
                result._deliver(count, False, failure)
                count += 1
            result._expect(count)
            result = calls = call = None

    def _do_task(self, worker: Any) -> bool:
        with self._taking:
            task = next(self._tasks, None)
        if task is None or self.state == TERMINATE:
            return False
        outcome = worker.perform(task[2])
        if self.state != TERMINATE:
            task[0]._deliver(task[1], *outcome)
        return self.state != TERMINATE

    def _attend(self, seat: int) -> None:
        while True:
            worker, has_more = self.workers[seat], True
            worker.begin()
            for _ in itertools.islice(itertools.count(), self._most_tasks):
                if not (has_more := self._do_task(worker)) or worker.is_lost:
                    break
            worker.dismiss()
            with self._hiring:
                if not has_more or self.state == TERMINATE:
                    return
                self.workers[seat] = self._hire()

    def terminate(self) -> None:
        with self._hiring:
            self.state = TERMINATE
        self.jobs.put(None)
        for worker in self.workers:
            worker.terminate()
        for worker in self.workers:
            if worker.process:
                worker.process.join()


class Pool:
    """Spreads calls over some processes."""

    _worker: Any = _Worker

    def __init__(
        self,
        processes: int | None = None,
        initializer: Any = None,
        initargs: Any = (),
        maxtasksperchild: int | None = None,
        context: Any = None,
    ) -> None:
        self._processes = (os.process_cpu_count() or 1) if processes is None else processes
        if self._processes < 1:
            raise ValueError("Number of processes must be at least 1")
        if maxtasksperchild is not None and not (isinstance(maxtasksperchild, int) and maxtasksperchild > 0):
            raise ValueError("maxtasksperchild must be a positive int or None")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        kind, context = self._worker, context or (get_context() if self._worker is _Worker else None)
        self._crew = _Crew(self._processes, lambda: kind(context, (initializer, initargs)), maxtasksperchild)
        self._terminate = util.Finalize(self, self._crew.terminate, exitpriority=15)

    _state = property(lambda self: self._crew.state)
    _pool = property(
        lambda self: [it.process for it in self._crew.workers if it.process] or self._crew.threads
    )

    def __repr__(self) -> str:
        name = f"{type(self).__module__}.{type(self).__qualname__}"
        return f"<{name} state={self._state} pool_size={self._processes}>"

    def __reduce__(self) -> Any:
        raise NotImplementedError("pool objects cannot be passed between processes or pickled")

    def __enter__(self) -> Self:
        self._check_running()
        return self

    def __exit__(self, *details: object) -> None:
        self.terminate()

    def _check_running(self) -> None:
        if self._crew.state != RUN:
            raise ValueError("Pool not running")

    def _submit(self, result: Any, calls: Iterable[Any]) -> Any:
        self._check_running()
        self._crew.jobs.put((result, calls))
        return result

    def _map(self, each: Any, func: Any, iterable: Any, chunksize: int | None, *callbacks: Any) -> Any:
        self._check_running()
        items = list(iterable)
        size = -(-len(items) // (4 * self._processes)) or 1 if chunksize is None else chunksize
        chunks = [items[start : start + size] for start in range(0, len(items), size)]
        return self._submit(
            MapResult(self, len(chunks), *callbacks), ((each, (func, it), {}) for it in chunks)
        )

    def _imap(self, result: Any, func: Any, iterable: Any, chunksize: int) -> Any:
        if chunksize < 1:
            raise ValueError(f"Chunksize must be 1+, not {chunksize}")

        def calls() -> Iterator[Any]:
            for chunk in itertools.batched(iterable, chunksize, strict=False):
                yield _each, (func, chunk), {}

        return self._submit(result, calls())

    def apply_async(
        self, func: Any, args: Any = (), kwds: Any = None, callback: Any = None, error_callback: Any = None
    ) -> Any:
        """Has a worker call `func`, and returns at once with the result to come."""
        return self._submit(ApplyResult(self, callback, error_callback), [(func, args, kwds or {})])

    def apply(self, func: Any, args: Any = (), kwds: Any = None) -> Any:
        """Has a worker call `func`, and returns what that does."""
        return self.apply_async(func, args, kwds).get()

    def map_async(
        self,
        func: Any,
        iterable: Any,
        chunksize: int | None = None,
        callback: Any = None,
        error_callback: Any = None,
    ) -> Any:
        """Like `map`, but returns at once with the result to come."""
        return self._map(_each, func, iterable, chunksize, callback, error_callback)

    def map(self, func: Any, iterable: Any, chunksize: int | None = None) -> Any:
        """The list of `func(item)` for each item. A worker gets `chunksize` of them at a time."""
        return self.map_async(func, iterable, chunksize).get()

    def starmap_async(
        self,
        func: Any,
        iterable: Any,
        chunksize: int | None = None,
        callback: Any = None,
        error_callback: Any = None,
    ) -> Any:
        """Like `starmap`, but returns at once with the result to come."""
        return self._map(_each_spread, func, iterable, chunksize, callback, error_callback)

    def starmap(self, func: Any, iterable: Any, chunksize: int | None = None) -> Any:
        """Like `map`, where each item is the arguments of a call."""
        return self.starmap_async(func, iterable, chunksize).get()

    def imap(self, func: Any, iterable: Any, chunksize: int = 1) -> Any:
        """Like `map`, as an iterator."""
        return self._imap(IMapIterator(self), func, iterable, chunksize)

    def imap_unordered(self, func: Any, iterable: Any, chunksize: int = 1) -> Any:
        """Like `imap`, in whatever order the results come."""
        return self._imap(IMapUnorderedIterator(self), func, iterable, chunksize)

    def close(self) -> None:
        """Takes no more work, and lets the workers end once they have done what there is."""
        if self._crew.state == RUN:
            self._crew.state = CLOSE
            self._crew.jobs.put(None)

    def terminate(self) -> None:
        """Ends the workers at once."""
        self._terminate()

    def join(self) -> None:
        """Waits for the workers to end. It must be closed or terminated."""
        if self._crew.state == RUN:
            raise ValueError("Pool is still running")
        for thread in self._crew.threads:
            thread.join()


class ThreadPool(Pool):
    """A pool of threads, with the same interface."""

    _worker = _ThreadWorker

    def __init__(self, processes: int | None = None, initializer: Any = None, initargs: Any = ()) -> None:
        super().__init__(processes, initializer, initargs)
