"""A pool of threads."""

from itertools import count

from ._base import BrokenExecutor, logger
from ._pool import Breakdown, Pool, Worker, processor_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_numbers = count()


class BrokenThreadPool(BrokenExecutor):
    """A thread's initializer failed."""


class InitializedWorker(Worker):
    def __init__(self, initializer: Any, initargs: Any) -> None:
        self._initializer, self._initargs = initializer, initargs

    def initialize(self) -> None:
        if self._initializer is not None:
            self.call(self._initializer, self._initargs, {})

    def prepare(self) -> None:
        try:
            self.initialize()
        except BaseException:  # noqa: BLE001
            logger().critical("Exception in initializer:", exc_info=True)
            raise Breakdown("A thread initializer failed, the thread pool is not usable anymore") from None


class ThreadPoolExecutor(Pool):
    """Makes calls in threads. They share one core, so this suits calls that wait."""

    BROKEN: Any = BrokenThreadPool
    _worker_class = InitializedWorker

    def __init__(
        self,
        max_workers: int | None = None,
        thread_name_prefix: str = "",
        initializer: Any = None,
        initargs: Any = (),
    ) -> None:
        size = min(32, processor_count() + 4) if max_workers is None else max_workers
        name = thread_name_prefix or f"ThreadPoolExecutor-{next(_numbers)}"
        super().__init__(size, name, self.BROKEN, initializer)
        self._initializer, self._initargs = initializer, initargs

    def _make_worker(self) -> Worker:
        return self._worker_class(self._initializer, self._initargs)
