"""A pool of processes. A thread of the parent talks to each, over a pipe of its own."""

import multiprocessing
import multiprocessing.connection
import sys
from itertools import batched
from multiprocessing.reduction import ForkingPickler

from ._base import BrokenExecutor, logger
from ._pool import Breakdown, Pool, Worker, processor_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# joblib imports this.
_MAX_WINDOWS_WORKERS = 61
_DIED = "A process in the process pool was terminated abruptly while the future was running or pending."


class BrokenProcessPool(BrokenExecutor):
    """A process of the pool ended when it should not have."""


class _RemoteTraceback(Exception):
    """The text of a traceback from another process."""


def _check_system_limits() -> None:
    """Refuses a pool that could never start a worker, as in the sandbox."""
    if not sys.executable:
        raise PermissionError(13, "a pool of processes cannot start this interpreter again")


def _traceback_text(error: BaseException) -> str:
    from traceback import format_exception

    return f'\n"""\n{"".join(format_exception(error))}"""'


def _answer(request: Any) -> Any:
    """The pickle of a result and None, or of an exception and its traceback."""
    function, args, kwargs = ForkingPickler.loads(request)
    try:
        return ForkingPickler.dumps((function(*args, **kwargs), None))
    except BaseException as error:  # noqa: BLE001
        try:
            return ForkingPickler.dumps((error, _traceback_text(error)))
        except Exception as unpicklable:  # noqa: BLE001
            return ForkingPickler.dumps((unpicklable, _traceback_text(unpicklable)))


def _serve(pipe: Any, initializer: Any, initargs: Any) -> None:
    try:
        if initializer is not None:
            initializer(*initargs)
    except BaseException:  # noqa: BLE001
        logger().critical("Exception in initializer:", exc_info=True)
        return
    try:
        while request := pipe.recv_bytes():
            pipe.send_bytes(_answer(request))
    except EOFError, ConnectionError:
        # The parent has gone.
        return


def _call_each(function: Any, chunk: Any) -> list[Any]:
    return [function(*args) for args in chunk]


class _ProcessWorker(Worker):
    _context: Any
    _process: Any

    def __init__(self, pool: ProcessPoolExecutor) -> None:
        self._context, self._processes, self._setup = pool._mp_context, pool._processes, pool._setup
        self._most_calls = pool._max_tasks_per_child
        self._start()

    def _start(self) -> None:
        self._pipe, far_end = self._context.Pipe()
        with far_end:
            self._process = self._context.Process(target=_serve, args=(far_end, *self._setup))
            self._process.start()
        self._processes[self._process.pid], self._calls = self._process, 0

    def call(self, function: Any, args: Any, kwargs: Any) -> Any:
        request = ForkingPickler.dumps((function, args, kwargs))
        if self._calls == self._most_calls:
            self.finish()
            self._start()
        self._calls += 1
        try:
            self._pipe.send_bytes(request)
            # Processes that were forked later hold the far end open too, so its closing cannot be counted on.
            if self._pipe not in multiprocessing.connection.wait([self._pipe, self._process.sentinel]):
                raise EOFError
            outcome, traceback = self._pipe.recv()
        except Exception as failure:  # noqa: BLE001
            for process in [*self._processes.values()]:
                process.terminate()
            is_death = isinstance(failure, EOFError | OSError)
            raise Breakdown(_DIED) from None if is_death else _RemoteTraceback(_traceback_text(failure))
        if traceback is None:
            return outcome
        raise outcome from _RemoteTraceback(traceback)

    def finish(self) -> None:
        try:
            with self._pipe:
                self._pipe.send_bytes(b"")
        except OSError:
            self._process.terminate()
        self._process.join()
        self._processes.pop(self._process.pid, None)


class ProcessPoolExecutor(Pool):
    """Makes calls in other processes. Functions, arguments and results must be picklable."""

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: Any = None,
        initializer: Any = None,
        initargs: Any = (),
        *,
        max_tasks_per_child: int | None = None,
    ) -> None:
        _check_system_limits()
        size = processor_count() if max_workers is None else max_workers
        super().__init__(size, "ProcessPoolExecutor", BrokenProcessPool, initializer)
        context = mp_context or multiprocessing.get_context(None if max_tasks_per_child is None else "spawn")
        if max_tasks_per_child is not None:
            if not isinstance(max_tasks_per_child, int):
                raise TypeError("max_tasks_per_child must be an integer")
            if max_tasks_per_child < 1:
                raise ValueError("max_tasks_per_child must be >= 1")
            if context.get_start_method() == "fork":
                raise ValueError("max_tasks_per_child is incompatible with the 'fork' start method")
        self._mp_context, self._max_tasks_per_child = context, max_tasks_per_child
        self._setup = initializer, initargs
        self._processes: dict[int, Any] = {}

    def _make_worker(self) -> Worker:
        return _ProcessWorker(self)

    def map(
        self, fn: Any, *iterables: Any, timeout: Any = None, chunksize: int = 1, buffersize: int | None = None
    ) -> Iterator[Any]:
        """As for any executor, but the items travel in chunks."""
        if chunksize < 1:
            raise ValueError("chunksize must be >= 1.")
        from functools import partial

        chunks = batched(zip(*iterables, strict=False), chunksize, strict=False)
        results = super().map(partial(_call_each, fn), chunks, timeout=timeout, buffersize=buffersize)
        return _flatten(results)

    def _end_workers(self, method: str) -> None:
        processes = [*self._processes.values()]
        self.shutdown(wait=False, cancel_futures=True)
        for process in processes:
            if process.is_alive():
                getattr(process, method)()

    def terminate_workers(self) -> None:
        """Shuts down, and sends SIGTERM to the processes."""
        self._end_workers("terminate")

    def kill_workers(self) -> None:
        """Shuts down, and sends SIGKILL to the processes."""
        self._end_workers("kill")


def _flatten(chunks: Iterator[list[Any]]) -> Iterator[Any]:
    """Holds no item that it has given out."""
    for chunk in chunks:
        chunk.reverse()
        while chunk:
            yield chunk.pop()
