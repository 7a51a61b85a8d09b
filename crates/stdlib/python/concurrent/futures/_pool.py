"""What the three pools share. Each has a thread for each worker, which may pass its calls on."""

import threading
from _queue import Empty, SimpleQueue
from _weakref import ref

from ._base import BrokenExecutor, Executor, Future, InvalidStateError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Breakdown(Exception):
    """A worker raises this when its pool cannot go on. Its `__cause__` goes to the futures."""


class Worker:
    """Makes calls. Apart from its constructor, its methods run in its own thread."""

    def prepare(self) -> None:
        """Comes before the first call."""

    def call(self, function: Any, args: Any, kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def finish(self) -> None:
        """Comes last, however the worker ends."""


class Crew:
    """A pool's threads and its queue. They do not hold the pool, so dropping that can dismiss them."""

    def __init__(self, broken_error: type[BrokenExecutor]) -> None:
        # Each job is a future, a function and its arguments. None dismisses the threads.
        self.jobs: Any = SimpleQueue()
        self.threads: set[threading.Thread] = set()
        self.idle: list[threading.Thread] = []
        self.lock = threading.RLock()
        self.broken_error, self.breakage = broken_error, ""

    def work(self, worker: Worker) -> None:
        me = threading.current_thread()
        try:
            worker.prepare()
            while self._do_next(worker, me):
                pass
        except Breakdown as breakdown:
            self._break(breakdown)
        finally:
            self.jobs.put(None)
            worker.finish()

    def _do_next(self, worker: Worker, me: threading.Thread) -> bool:
        if self.jobs.empty():
            self.idle.append(me)
        if (job := self.jobs.get()) is None:
            return False
        future, function, args, kwargs = job
        if future.set_running_or_notify_cancel():
            try:
                result = worker.call(function, args, kwargs)
            except Breakdown as breakdown:
                self._break(breakdown, future)
                return False
            except BaseException as error:  # noqa: BLE001
                future.set_exception(error)
                # The traceback holds this frame, which would close a cycle.
                del future, job
            else:
                future.set_result(result)
        return True

    def take_waiting(self) -> list[Any]:
        """Empties the queue, and gives the futures that were in it."""
        futures: list[Any] = []
        try:
            while True:
                futures += (self.jobs.get_nowait() or ())[:1]
        except Empty:
            self.jobs.put(None)
        return futures

    def _break(self, breakdown: Breakdown, *running: Future) -> None:
        with self.lock:
            self.breakage = self.breakage or str(breakdown)
            waiting = self.take_waiting()
        for future in (*running, *waiting):
            error = self.broken_error(str(breakdown))
            error.__cause__ = breakdown.__cause__
            try:
                future.set_exception(error)
            except InvalidStateError:
                future.set_running_or_notify_cancel() if future.cancelled() else None

    def join(self) -> None:
        for thread in [*self.threads]:
            thread.join()


# Weak references to the crews, by their ids.
_crews: dict[int, Any] = {}
_is_exiting = False


def _dismiss_all() -> None:
    global _is_exiting
    _is_exiting = True
    crews = [crew for it in [*_crews.values()] if (crew := it())]
    for crew in crews:
        crew.jobs.put(None)
    for crew in crews:
        crew.join()


threading._register_atexit(_dismiss_all)  # type: ignore[attr-defined]


class Pool(Executor):
    """An executor that starts workers as they are needed. A subclass supplies `_make_worker`."""

    def __init__(
        self, max_workers: int, name: str, broken_error: type[BrokenExecutor], initializer: Any
    ) -> None:
        if max_workers <= 0:
            raise ValueError("max_workers must be greater than 0")
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        self._max_workers, self._thread_name_prefix, self._shutdown = max_workers, name, False
        self._crew = crew = Crew(broken_error)
        self._threads, self._work_queue = crew.threads, crew.jobs
        key, jobs = id(crew), crew.jobs
        _crews[key] = ref(crew, lambda _: _crews.pop(key, None))
        crew.dismissal = ref(self, lambda _: jobs.put(None))  # type: ignore[attr-defined]

    def _make_worker(self) -> Worker:
        raise NotImplementedError

    def submit(self, fn: Any, /, *args: Any, **kwargs: Any) -> Any:
        """A future for a call, which a worker makes when its turn comes."""
        crew, future = self._crew, Future()
        with crew.lock:
            if crew.breakage:
                raise crew.broken_error(crew.breakage)
            if self._shutdown or _is_exiting:
                raise RuntimeError(
                    f"cannot schedule new futures after {'interpreter ' * (not self._shutdown)}shutdown"
                )
            worker = None if crew.idle and crew.idle.pop().is_alive() else self._hire()
            crew.jobs.put((future, fn, args, kwargs))
            if worker is not None:
                name = f"{self._thread_name_prefix}_{len(crew.threads)}"
                thread = threading.Thread(target=crew.work, args=(worker,), name=name)
                thread.start()
                crew.threads.add(thread)
        return future

    def _hire(self) -> Worker | None:
        threads = self._crew.threads
        # A limit or a fork ends all the threads at once, so a look at one is enough.
        if threads and not next(iter(threads)).is_alive():
            threads.clear()
        return self._make_worker() if len(threads) < self._max_workers else None

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Refuses new calls, and lets the workers end once they have made the rest."""
        with self._crew.lock:
            self._shutdown = True
            for future in self._crew.take_waiting() if cancel_futures else ():
                if future.cancel():
                    future.set_running_or_notify_cancel()
            self._crew.jobs.put(None)
        if wait:
            self._crew.join()


def processor_count() -> int:
    import os

    return os.process_cpu_count() or 1
