"""The part of the event loop that runs callbacks."""

import sys
import time
from _asyncio import Dispatcher, _get_running_loop, _set_running_loop
from _collections import deque
from _heapq import heapify, heappop, heappush
from _thread import _doze, _handle_of, _nudge, get_ident  # type: ignore[attr-defined]
from _weakref import ref

from . import events
from ._waiting import gather
from .coroutines import iscoroutine
from .events import Handle, TimerHandle
from .futures import Future, call_if_open, isfuture, release, wrap_future
from .tasks import Task, ensure_future

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseEventLoop"]

_LONGEST_SLEEP = 86400
# Cancelled timers are swept out whenever the heap has doubled, but not while it is smaller than this.
_FEW_TIMERS = 128


def _wants_debugging() -> bool:
    from _os import _environment

    variables = os.environ if (os := sys.modules.get("os")) else dict(_environment())
    return sys.flags.dev_mode or bool(variables.get("PYTHONASYNCIODEBUG"))


def check_plain_callable(callback: Any, method: str) -> None:
    from inspect import iscoroutinefunction

    if iscoroutine(callback) or iscoroutinefunction(callback):
        raise TypeError(f"coroutines cannot be used with {method}()")
    if not callable(callback):
        raise TypeError(f"a callable object was expected by {method}(), got {callback!r}")


def _run_until_complete_cb(future: Any) -> None:
    # An exception may have ended the wait while this was in the queue. anyio looks for this name.
    if (loop := future.get_loop())._awaited is future:
        loop.stop()


def _check_callable(function: Any, role: str) -> Any:
    if function is not None and not callable(function):
        raise TypeError(role)
    return function


class BaseEventLoop(Dispatcher, events.AbstractEventLoop):
    """Runs callbacks in the order in which they become due, and sleeps while none is."""

    slow_callback_duration = 0.1
    _is_closed = _is_stopping = _is_debugging = _has_closed_generators = False
    _task_factory: Any = None
    _exception_handler: Any = None
    _default_executor: Any = None
    # What `run_until_complete` is waiting for.
    _awaited: Any = None
    _has_closed_executor = False
    # The thread that runs it, and whether that is waiting.
    _thread_id: int | None = None
    _is_asleep = False
    # Whether `_poll` has any descriptor to look at.
    _is_watching = False

    def __init__(self) -> None:
        self._ready: Any = deque()
        self._timers: list[Any] = []
        self._generators: dict[int, Any] = {}
        BaseEventLoop.set_debug(self, _wants_debugging())
        self._timer_count, self._sweep_at = 0, _FEW_TIMERS

    def __repr__(self) -> str:
        state = f"running={self.is_running()} closed={self._is_closed} debug={self._is_debugging}"
        return f"<{type(self).__name__} {state}>"

    def time(self) -> float:
        """The loop's clock, in seconds."""
        return time.monotonic()

    def call_soon_threadsafe(self, callback: Any, *args: Any, context: Any = None) -> Handle:
        """Like `call_soon`, from another thread or a signal handler."""
        self._check_call(callback, "call_soon_threadsafe")
        self._hand_in(handle := Handle(callback, args, self, context))
        return handle

    def _hand_in(self, handle: Handle) -> None:
        self._ready.append(handle)
        if self._is_asleep:
            self._is_asleep = False
            _nudge(self._thread_id, True)

    def _check_call(self, callback: Any, method: str) -> None:
        self._check_open()
        if not self._is_debugging:
            return
        if method in ("call_soon", "call_at") and self._thread_id not in (None, get_ident()):
            raise RuntimeError(
                "Non-thread-safe operation invoked on an event loop other than the current one"
            )
        check_plain_callable(callback, method)

    def call_later(self, delay: Any, callback: Any, *args: Any, context: Any = None) -> TimerHandle:
        """Has a callback called after some seconds."""
        if delay is None:
            raise TypeError("delay must not be None")
        return self.call_at(self.time() + delay, callback, *args, context=context)

    def call_at(self, when: Any, callback: Any, *args: Any, context: Any = None) -> TimerHandle:
        """Has a callback called at a time on the loop's clock."""
        if when is None:
            raise TypeError("when cannot be None")
        if self._is_closed or self._is_debugging:
            self._check_call(callback, "call_at")
        if len(self._timers) > self._sweep_at:
            self._timers[:] = [it for it in self._timers if not it[2].cancelled()]
            heapify(self._timers)
            self._sweep_at = max(2 * len(self._timers), _FEW_TIMERS)
        self._timer_count += 1
        heappush(
            self._timers,
            (when, self._timer_count, handle := TimerHandle(when, callback, args, self, context)),
        )
        return handle

    def create_future(self) -> Future:
        """Makes a future on this loop."""
        return Future(loop=self)

    def create_task(self, coro: Any, **kwargs: Any) -> Any:
        """Starts a task on this loop."""
        if self._is_closed:
            self._check_open()
        if factory := self._task_factory:
            return factory(self, coro, **kwargs) if kwargs else factory(self, coro)
        return Task(coro, loop=self, **kwargs) if kwargs else Task(coro, loop=self)

    def get_task_factory(self) -> Any:
        """What makes tasks, or None for `Task`."""
        return self._task_factory

    def set_task_factory(self, factory: Any) -> None:
        """Sets what makes tasks."""
        self._task_factory = _check_callable(factory, "task factory must be a callable or None")

    def _check_open(self) -> None:
        if self._is_closed:
            raise RuntimeError("Event loop is closed")

    def _check_startable(self) -> None:
        self._check_open()
        if self.is_running():
            raise RuntimeError("This event loop is already running")
        if _get_running_loop() is not None:
            raise RuntimeError("Cannot run the event loop while another loop is running")

    def _poll(self, timeout: float | None) -> None:
        """Waits for at most so long, or until nudged, and adds the callbacks of ready descriptors."""
        _doze(timeout)

    def _sleep(self, timeout: float | None) -> None:
        self._is_asleep = True
        try:
            # Another thread may have handed something in just before it could see the flag.
            self._poll(0 if self._ready else timeout)
        finally:
            if not self._is_asleep:
                _nudge(self._thread_id, False)
            self._is_asleep = False

    def _turn(self) -> None:
        ready, timers = self._ready, self._timers
        while timers and timers[0][2].cancelled():
            heappop(timers)
        if not (ready or self._is_stopping):
            self._sleep(min(max(timers[0][0] - self.time(), 0), _LONGEST_SLEEP) if timers else None)
        elif self._is_watching:
            self._poll(0)
        if timers:
            now = self.time() + 1e-9
            while timers and timers[0][0] < now:
                ready.append(heappop(timers)[2])
        self._run_ready()

    def _run_timed(self, handle: Handle) -> None:
        subject, start = getattr(handle._callback, "__self__", None), self.time()
        handle._run()
        if (spent := self.time() - start) >= self.slow_callback_duration:
            _logger().warning(
                "Executing %r took %.3f seconds", subject if isfuture(subject) else handle, spent
            )

    def run_forever(self) -> None:
        """Runs until `stop` is called."""
        self._check_startable()
        hooks = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._generator_started, self._generator_dropped)
        self._thread_id, self._current_task = get_ident(), None
        _set_running_loop(self)
        try:
            self._turn()
            while not self._is_stopping:
                self._turn()
        finally:
            self._thread_id, self._is_stopping = None, False
            _set_running_loop(None)
            sys.set_asyncgen_hooks(*hooks)

    def run_until_complete(self, future: Any) -> Any:
        """Runs until an awaitable is done, and returns its result."""
        self._check_startable()
        self._awaited = awaited = ensure_future(future, loop=self)
        awaited.add_done_callback(_run_until_complete_cb)
        try:
            self.run_forever()
        finally:
            self._awaited = None
            awaited.remove_done_callback(_run_until_complete_cb)
            if awaited is not future:
                # The caller cannot reach this task, and gets an exception in any case.
                awaited._log_traceback = awaited._log_destroy_pending = False
        if not awaited.done():
            raise RuntimeError("Event loop stopped before Future completed.")
        return awaited.result()

    def stop(self) -> None:
        """Stops the loop at the end of its present turn."""
        self._is_stopping = True

    def is_running(self) -> bool:
        """Whether the loop is running."""
        # A limit or a fork ends a run with no chance to note that.
        if (thread := self._thread_id) == get_ident():
            return _get_running_loop() is self
        return thread is not None and not _handle_of(thread).is_done()

    def is_closed(self) -> bool:
        """Whether the loop is closed."""
        return self._is_closed

    def close(self) -> None:
        """Drops whatever is waiting. The loop cannot run again."""
        if self.is_running():
            raise RuntimeError("Cannot close a running event loop")
        self._is_closed = True
        self._set_checking(True)
        self._ready.clear()
        self._timers.clear()
        executor, self._default_executor, self._has_closed_executor = self._default_executor, None, True
        if executor is not None:
            executor.shutdown(wait=False)

    def _generator_started(self, generator: Any) -> None:
        if self._has_closed_generators:
            import warnings

            message = (
                f"asynchronous generator {generator!r} was scheduled after loop.shutdown_asyncgens() call"
            )
            warnings.warn(message, ResourceWarning, stacklevel=2)
        key, known = id(generator), self._generators
        known[key] = ref(generator, lambda _: known.pop(key, None))

    def _generator_dropped(self, generator: Any) -> None:
        self._generators.pop(id(generator), None)
        if not self._is_closed:
            self.call_soon_threadsafe(self.create_task, generator.aclose())

    async def shutdown_asyncgens(self) -> None:
        """Closes the asynchronous generators that were left unfinished."""
        self._has_closed_generators = True
        left = [
            generator for it in [*self._generators.values()] if (generator := it()) and generator.ag_frame
        ]
        self._generators.clear()
        results = await gather(*(it.aclose() for it in left), return_exceptions=True) if left else ()
        for generator, result in zip(left, results, strict=True):
            if isinstance(result, Exception):
                message = f"an error occurred during closing of asynchronous generator {generator!r}"
                self.call_exception_handler({"message": message, "exception": result, "asyncgen": generator})

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> Any:
        """A future for a call that an executor makes. None stands for the loop's own pool of threads."""
        self._check_call(func, "run_in_executor")
        if executor is None:
            if self._has_closed_executor:
                raise RuntimeError("Executor shutdown has been called")
            if self._default_executor is None:
                from concurrent.futures import ThreadPoolExecutor

                self._default_executor = ThreadPoolExecutor(thread_name_prefix="asyncio")
            executor = self._default_executor
        return wrap_future(executor.submit(func, *args), loop=self)

    def set_default_executor(self, executor: Any) -> None:
        """Sets the loop's own pool of threads."""
        from concurrent.futures import ThreadPoolExecutor

        if not isinstance(executor, ThreadPoolExecutor):
            raise TypeError("executor must be ThreadPoolExecutor instance")
        self._default_executor = executor

    async def shutdown_default_executor(self, timeout: Any = None) -> None:
        """Waits for the loop's own pool of threads to end."""
        self._has_closed_executor = True
        if (executor := self._default_executor) is None:
            return
        from threading import Thread

        outcome = self.create_future()

        def watch() -> None:
            joiner.join(timeout)
            call_if_open(self, release, outcome, joiner.is_alive())

        # The timeout is a thread's, because the loop's timers need a clock that the host may withhold.
        (joiner := Thread(target=executor.shutdown)).start()
        Thread(target=watch).start()
        if await outcome:
            import warnings

            message = f"The executor did not finishing joining its threads within {timeout} seconds."
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def get_exception_handler(self) -> Any:
        """What is told of errors that have nowhere else to go, or None for the default."""
        return self._exception_handler

    def set_exception_handler(self, handler: Any) -> None:
        """Sets that. It is called with the loop and a dict of details."""
        self._exception_handler = _check_callable(
            handler, f"A callable object or None is expected, got {handler!r}"
        )

    def default_exception_handler(self, context: Any) -> None:
        """Logs an error with its details."""
        details = [
            f"{key}: {context[key]!r}" for key in sorted(context) if key not in ("message", "exception")
        ]
        message = context.get("message") or "Unhandled exception in event loop"
        _logger().error("\n".join([message, *details]), exc_info=context.get("exception"))

    def call_exception_handler(self, context: Any) -> None:
        """Reports an error that has nowhere else to go."""
        try:
            if self._exception_handler:
                self._exception_handler(self, context)
                return
        except Exception as error:  # noqa: BLE001
            context = {
                "message": "Unhandled error in exception handler",
                "exception": error,
                "context": context,
            }
        try:
            self.default_exception_handler(context)
        except Exception:  # noqa: BLE001
            _logger().exception("Exception in default exception handler")

    def get_debug(self) -> bool:
        """Whether slow callbacks are logged, and calls are checked."""
        return self._is_debugging

    def set_debug(self, enabled: bool) -> None:
        """Sets what `get_debug` gives."""
        self._is_debugging = enabled
        self._set_checking(enabled or self._is_closed)


def _logger() -> Any:
    from .log import logger

    return logger


def __getattr__(name: str) -> Any:
    if name == "Server":
        from ._server import Server

        return Server
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
