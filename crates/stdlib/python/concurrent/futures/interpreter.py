"""A pool of interpreters."""

from .. import interpreters
from .thread import BrokenThreadPool, InitializedWorker, ThreadPoolExecutor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class BrokenInterpreterPool(BrokenThreadPool):
    """An interpreter's initializer failed."""


class _InterpreterWorker(InitializedWorker):
    _interpreter: Any = None

    def initialize(self) -> None:
        self._interpreter = interpreters.create()
        super().initialize()

    def call(self, function: Any, args: Any, kwargs: Any) -> Any:
        try:
            return self._interpreter.call(function, *args, **kwargs)
        except interpreters.ExecutionFailed as failure:
            if (original := failure._original()) is None:
                raise
            raise original from failure

    def finish(self) -> None:
        if self._interpreter is not None:
            self._interpreter.close()


class InterpreterPoolExecutor(ThreadPoolExecutor):
    """Makes calls in interpreters of their own, each on a core of its own."""

    BROKEN = BrokenInterpreterPool
    _worker_class = _InterpreterWorker
