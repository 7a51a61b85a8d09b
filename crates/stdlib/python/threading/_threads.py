"""Threads, and the record of which are running."""

import sys
from _contextvars import Context
from _thread import (  # type: ignore[attr-defined]
    _get_main_thread_ident,
    _handle_of,
    _keep,
    _ThreadHandle,
    get_ident,
    get_native_id,
    start_joinable_thread,
)
from itertools import count

from ._synchronizing import Event, deprecate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# By ident. A thread's entry goes when it ends, even if a limit ends it; after a fork, `enumerate` sweeps.
_active: dict[int, Thread] = {}
_numbers = count(1)
_hooks: dict[str, Any] = {"settrace": None, "setprofile": None}
_exit_functions: list[Callable[[], object]] = []
# The main thread that has begun to wait for the others.
_exiting: Thread | None = None


class Thread:
    """A thread, which runs a target or else its own `run` method."""

    _handle: Any = None
    _native_id: int | None = None
    # Set on a main thread, which counts as ended once it only waits for the others.
    _ended: Any = None

    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: object = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: bool | None = None,
        context: Context | None = None,
    ) -> None:
        if group is not None:
            raise AssertionError("group argument must be None for now")
        if not name:
            name = f"Thread-{next(_numbers)}" + (
                f" ({target.__name__})" if hasattr(target, "__name__") else ""
            )
        self._name, self._daemonic = str(name), current_thread().daemon if daemon is None else daemon
        self._target, self._args, self._kwargs = target, args, {} if kwargs is None else kwargs
        self._context, self._handle, self._stderr = context, _ThreadHandle(), sys.stderr

    def _started_ident(self) -> int:
        if self._handle is None:
            raise RuntimeError("thread.__init__() not called")
        return self._handle.ident  # type: ignore[no-any-return]

    def start(self) -> None:
        """Starts the thread, which has its first turn at once."""
        if self._started_ident():
            raise RuntimeError("threads can only be started once")
        handle: Any = start_joinable_thread(self._live, self._handle)
        _active[handle.ident] = self
        handle._give_way()

    def _live(self) -> None:
        _keep(_active, self)
        self._native_id = get_native_id()
        try:
            for name, hook in _hooks.items():
                if hook is not None:
                    getattr(sys, name)(hook)
            self.run() if self._context is None else self._context.run(self.run)
        except BaseException as error:  # noqa: BLE001
            _report(self, error)

    def run(self) -> None:
        """Calls the target."""
        try:
            if self._target is not None:
                self._target(*self._args, **self._kwargs)
        finally:
            # An argument may refer back to this thread.
            self._target, self._args, self._kwargs = None, (), {}

    def join(self, timeout: float | None = None) -> None:
        """Waits for the thread to end."""
        if not self._started_ident():
            raise RuntimeError("cannot join thread before it is started")
        if self is current_thread():
            raise RuntimeError("cannot join current thread")
        if self._ended is None or self._handle.is_done():
            self._handle.join(timeout)
        else:
            self._ended.wait(timeout)

    def is_alive(self) -> bool:
        """Whether the thread has started and not ended."""
        return bool(self._started_ident() and not self._handle.is_done() and self is not _exiting)

    @property
    def name(self) -> str:
        """A name for people to know it by."""
        return self._name

    @name.setter
    def name(self, name: object) -> None:
        self._name = str(name)

    @property
    def daemon(self) -> bool:
        """Whether the program may end without waiting for it."""
        return self._daemonic

    @daemon.setter
    def daemon(self, daemonic: bool) -> None:
        if self._started_ident():
            raise RuntimeError("cannot set daemon status of active thread")
        self._daemonic = daemonic

    ident = property(
        lambda self: self._started_ident() or None, doc="Its `get_ident()`, once it has started."
    )
    native_id = property(lambda self: self._native_id, doc="Its `get_native_id()`, once it has started.")

    def getName(self) -> str:
        deprecate("getName", "get the name attribute")
        return self.name

    def setName(self, name: str) -> None:
        deprecate("setName", "set the name attribute")
        self.name = name

    def isDaemon(self) -> bool:
        deprecate("isDaemon", "get the daemon attribute")
        return self.daemon

    def setDaemon(self, daemonic: bool) -> None:
        deprecate("setDaemon", "set the daemon attribute")
        self.daemon = daemonic

    def __repr__(self) -> str:
        ident = self._started_ident()
        state = "started" if Thread.is_alive(self) else "stopped" if ident else "initial"
        state += " daemon" * bool(self._daemonic) + f" {ident}" * bool(ident)
        return f"<{type(self).__name__}({self._name}, {state})>"


class Timer(Thread):
    """A thread that calls a function after a delay."""

    def __init__(self, interval: float, function: Any, args: Any = None, kwargs: Any = None) -> None:
        Thread.__init__(self)
        self.interval, self.function, self.finished = interval, function, Event()
        self.args, self.kwargs = [] if args is None else args, {} if kwargs is None else kwargs

    def cancel(self) -> None:
        """Prevents the call, if it has not begun."""
        self.finished.set()

    def run(self) -> None:
        """Waits, and makes the call."""
        self.finished.wait(self.interval)
        if not self.finished.is_set():
            self.function(*self.args, **self.kwargs)
        self.finished.set()


class _MainThread(Thread):
    def __init__(self) -> None:
        Thread.__init__(self, name="MainThread", daemon=False)
        self._handle = _handle_of(_get_main_thread_ident())


class _DummyThread(Thread):
    """Stands for a thread that `_thread` started."""

    def __init__(self) -> None:
        Thread.__init__(self, name=f"Dummy-{next(_numbers)}", daemon=True)
        self._handle, self._native_id = _handle_of(get_ident()), get_native_id()
        _keep(_active, self)

    def join(self, timeout: float | None = None) -> None:
        raise RuntimeError("cannot join a dummy thread")


def main_thread() -> Thread:
    """The thread that handles signals. In the child of a fork, that is the one that forked."""
    ident = _get_main_thread_ident()
    thread = _active.get(ident)
    if thread is None or isinstance(thread, _DummyThread):
        made = _MainThread()
        if thread is not None:
            thread.__class__, thread.__dict__ = _MainThread, made.__dict__  # type: ignore[assignment]
        thread = _active.setdefault(ident, made)
    if thread._ended is None:
        thread._ended = Event()
    if ident == get_ident():
        thread._native_id = get_native_id()
    return thread


def current_thread() -> Thread:
    """The thread that is running."""
    thread = _active.get(ident := get_ident())
    if thread is not None and type(thread) is not _DummyThread:
        return thread
    return main_thread() if ident == _get_main_thread_ident() else thread or _DummyThread()


def enumerate() -> list[Thread]:
    """The threads that have started and not ended, and the main one."""
    main_thread()
    for ident, thread in _active.copy().items():
        if thread._handle.is_done():
            _active.pop(ident, None)
    return [*_active.copy().values()]


def active_count() -> int:
    """How many threads `enumerate` would list."""
    return len(enumerate())


def currentThread() -> Thread:
    deprecate("currentThread", "use current_thread()")
    return current_thread()


def activeCount() -> int:
    deprecate("activeCount", "use active_count()")
    return active_count()


def settrace(func: Any) -> None:
    """Sets the trace function of new threads."""
    _hooks["settrace"] = func


def setprofile(func: Any) -> None:
    """Sets the profile function of new threads."""
    _hooks["setprofile"] = func


def settrace_all_threads(func: Any) -> None:
    """Sets the trace function of every thread, and of new ones."""
    sys._settraceallthreads(func)  # type: ignore[attr-defined, unused-ignore]
    settrace(func)


def setprofile_all_threads(func: Any) -> None:
    """Sets the profile function of every thread, and of new ones."""
    sys._setprofileallthreads(func)  # type: ignore[attr-defined, unused-ignore]
    setprofile(func)


def gettrace() -> Any:
    """What `settrace` was given."""
    return _hooks["settrace"]


def getprofile() -> Any:
    """What `setprofile` was given."""
    return _hooks["setprofile"]


class ExceptHookArgs(tuple):  # type: ignore[type-arg]
    """What `excepthook` is told."""

    __slots__ = ()
    __module__ = "_thread"
    exc_type = property(lambda self: self[0])
    exc_value = property(lambda self: self[1])
    exc_traceback = property(lambda self: self[2])
    thread = property(lambda self: self[3])


def excepthook(args: Any, /) -> None:
    """Reports the exception that ended a thread."""
    stream = sys.stderr or getattr(args.thread, "_stderr", None)
    if args.exc_type is SystemExit or stream is None:
        return
    from traceback import format_exception

    heading = f"Exception in thread {get_ident() if args.thread is None else args.thread.name}:\n"
    stream.write(heading + "".join(format_exception(args.exc_type, args.exc_value, args.exc_traceback)))
    stream.flush()


def _report(thread: Thread, error: BaseException) -> None:
    try:
        hook = getattr(sys.modules.get("threading"), "excepthook", None)
        arguments = ExceptHookArgs((type(error), error, error.__traceback__, thread))
        (excepthook if hook is None else hook)(arguments)
    except Exception as failure:  # noqa: BLE001
        failure.__suppress_context__ = True
        print("Exception in threading.excepthook:", file=sys.stderr or thread._stderr, flush=True)
        report: Any = getattr(sys, "excepthook", None) or sys.__excepthook__
        report(type(failure), failure, failure.__traceback__)


def _register_atexit(func: Callable[..., object], *args: Any, **kwargs: Any) -> None:
    """Has a function called just before the program waits for its threads."""
    if _exiting is not None:
        raise RuntimeError("can't register atexit after shutdown")
    _exit_functions.append(lambda: func(*args, **kwargs))


def _shutdown() -> None:
    """Waits for the threads that are not daemons. The interpreter calls this at its end."""
    global _exiting
    main = main_thread()
    if _exiting is main:
        return
    _exiting = main
    for function in reversed(_exit_functions):
        function()
    main._ended.set()
    while others := [
        it for it in enumerate() if not it.daemon and it is not main and it.ident != get_ident()
    ]:
        for thread in others:
            thread._handle.join()


main_thread()
