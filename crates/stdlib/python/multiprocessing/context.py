"""Contexts: the whole interface, for one way of starting processes."""

import os

from . import process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ProcessError(Exception):
    """Something went wrong between processes."""


class BufferTooShort(ProcessError):
    """A message does not fit. The argument is the message."""


class TimeoutError(ProcessError):
    """A result did not come in time."""


class AuthenticationError(ProcessError):
    """The other end has a different key."""


def _module(name: str) -> Any:
    return __import__(f"multiprocessing.{name}", fromlist=["__name__"])


def _maker(module: str, name: str, keyword: str | None = "ctx") -> Any:
    """A method that calls something in a module, which is loaded only then, and passes it the context."""

    def make(self: BaseContext, /, *args: Any, **options: Any) -> Any:
        if keyword:
            options[keyword] = self.get_context()
        return getattr(_module(module), name)(*args, **options)

    make.__name__, make.__qualname__ = name, f"BaseContext.{name}"
    make.__doc__ = f"See `multiprocessing.{module}.{name}`."
    return make


class BaseContext:
    ProcessError, BufferTooShort = ProcessError, BufferTooShort
    TimeoutError, AuthenticationError = TimeoutError, AuthenticationError
    current_process = staticmethod(process.current_process)
    parent_process = staticmethod(process.parent_process)
    active_children = staticmethod(process.active_children)
    _name: str

    Lock, RLock, Semaphore, BoundedSemaphore, Condition, Event, Barrier = (
        _maker("synchronize", name)
        for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Condition", "Event", "Barrier")
    )
    Queue, JoinableQueue, SimpleQueue = (
        _maker("queues", name) for name in ("Queue", "JoinableQueue", "SimpleQueue")
    )
    Value, Array = (_maker("sharedctypes", name) for name in ("Value", "Array"))
    RawValue, RawArray = (_maker("sharedctypes", name, None) for name in ("RawValue", "RawArray"))
    get_logger, log_to_stderr = (_maker("util", name, None) for name in ("get_logger", "log_to_stderr"))
    Pool, Pipe = _maker("pool", "Pool", "context"), _maker("connection", "Pipe", None)
    set_executable = _maker("spawn", "set_executable", None)
    set_forkserver_preload = _maker("forkserver", "set_forkserver_preload", None)

    def Manager(self) -> Any:
        """A started manager, whose process keeps objects that others share."""
        manager = _module("managers").SyncManager(ctx=self.get_context())
        manager.start()
        return manager

    def cpu_count(self) -> int:
        """How many processors there are."""
        if (count := os.cpu_count()) is None:
            raise NotImplementedError("cannot determine number of cpus")
        return count

    def freeze_support(self) -> None:
        """Needed only by programs that are frozen into one file for Windows, so it has nothing to do."""

    def allow_connection_pickling(self) -> None:
        """Lets connections and sockets be sent to other processes."""
        _module("connection")

    def get_context(self, method: str | None = None) -> BaseContext:
        """The context for a start method, or else the one in use."""
        if method is not None and method not in _concrete_contexts:
            raise ValueError(f"cannot find context for {method!r}")
        return self if method is None else _concrete_contexts[method]

    def get_start_method(self, allow_none: bool = False) -> str | None:
        """How processes are started."""
        return self._name

    def set_start_method(self, method: str | None, force: bool = False) -> None:
        raise ValueError("cannot set start method of concrete context")

    @property
    def reducer(self) -> Any:
        return _module("reduction")


class Process(process.BaseProcess):
    """A process that is started in the program's chosen way."""


class ForkProcess(process.BaseProcess):
    _start_method = "fork"


class SpawnProcess(process.BaseProcess):
    _start_method = "spawn"


class ForkServerProcess(process.BaseProcess):
    _start_method = "forkserver"


class ForkContext(BaseContext):
    _name, Process = "fork", ForkProcess


class SpawnContext(BaseContext):
    _name, Process = "spawn", SpawnProcess


class ForkServerContext(BaseContext):
    _name, Process = "forkserver", ForkServerProcess


# The first is the default.
# joblib adds to this by name.
_concrete_contexts = {made._name: made for made in (ForkServerContext(), ForkContext(), SpawnContext())}


class DefaultContext(BaseContext):
    """Stands for the context that the program has chosen. Using it settles the choice."""

    Process = Process
    _chosen: BaseContext | None = None

    def get_context(self, method: str | None = None) -> BaseContext:
        if method is not None:
            return super().get_context(method)
        self._chosen = self._chosen or next(iter(_concrete_contexts.values()))
        return self._chosen

    def get_start_method(self, allow_none: bool = False) -> str | None:
        return None if allow_none and self._chosen is None else self.get_context()._name

    def set_start_method(self, method: str | None, force: bool = False) -> None:
        """Chooses how processes are started, which can be done once."""
        if self._chosen is not None and not force:
            raise RuntimeError("context has already been set")
        self._chosen = None if method is None and force else self.get_context(method)

    def get_all_start_methods(self) -> list[str]:
        """The ways to start a process, with the default first."""
        return ["forkserver", "fork", "spawn"]


_default_context = DefaultContext()


def get_spawning_popen() -> Any:
    """While this thread pickles a new process, the list of the descriptors that go with it.

    Otherwise None.
    """
    return _module("reduction").departure()


def assert_spawning(shared: object) -> None:
    """Refuses to have something pickled, unless that is for a new process."""
    if get_spawning_popen() is None:
        name = type(shared).__name__
        raise RuntimeError(f"{name} objects should only be shared between processes through inheritance")
