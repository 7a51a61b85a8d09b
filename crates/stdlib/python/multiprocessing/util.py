"""Tidying up when a process ends, and the package's logger."""

import atexit
import itertools
import os
import sys
import weakref

from . import process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

NOTSET, SUBDEBUG, DEBUG, INFO, SUBWARNING = 0, 5, 10, 20, 25
LOGGER_NAME, DEFAULT_LOGGING_FORMAT = "multiprocessing", "[%(levelname)s/%(processName)s] %(message)s"

_logger: Any = None
_order = itertools.count()
_finalizers: dict[int, Finalize] = {}
_fork_hooks: dict[int, tuple[Any, Any]] = {}
_is_exiting = False


def get_logger() -> Any:
    """The logger of `multiprocessing`, which passes nothing to the root logger."""
    global _logger
    import logging

    if _logger is None:
        _logger = logging.getLogger(LOGGER_NAME)
        _logger.propagate = False
    return _logger


def log_to_stderr(level: int | None = None) -> Any:
    """Has that logger write to standard error, and returns it."""
    import logging

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(DEFAULT_LOGGING_FORMAT))
    get_logger().addHandler(handler)
    if level:
        _logger.setLevel(level)
    return _logger


def debug(message: str, *args: object) -> None:
    if _logger:
        _logger.log(DEBUG, message, *args, stacklevel=2)


def info(message: str, *args: object) -> None:
    if _logger:
        _logger.log(INFO, message, *args, stacklevel=2)


class Finalize:
    """Calls `callback` once, in this process only: when this is called, or when `obj` is gone.

    With an `exitpriority` it is also called at exit, highest first. Children are joined between 0 and -1.
    """

    def __init__(
        self, obj: Any, callback: Any, args: Any = (), kwargs: Any = None, exitpriority: int | None = None
    ) -> None:
        if obj is None and exitpriority is None:
            raise ValueError("Without object, exitpriority cannot be None")
        self._watch = None if obj is None else weakref.ref(obj, self)
        self._call: Any = callback, args, kwargs or {}
        self._key, self._priority, self._pid = next(_order), exitpriority, os.getpid()
        _finalizers[self._key] = self

    def __call__(self, reference: object = None) -> Any:
        if reference is not None and sys.is_finalizing():
            return None
        call = self._call if self.still_active() and self._pid == os.getpid() else None
        self.cancel()
        return call and call[0](*call[1], **call[2])

    def cancel(self) -> None:
        _finalizers.pop(self._key, None)
        self._watch = self._call = None

    def still_active(self) -> bool:
        return self._key in _finalizers


def register_after_fork(obj: Any, func: Any) -> None:
    """Has `func(obj)` called in each child that is a fork of this process, while `obj` lives."""
    key = next(_order)
    _fork_hooks[key] = weakref.ref(obj, lambda _, hooks=_fork_hooks: hooks.pop(key, None)), func  # type: ignore[misc]


def is_exiting() -> bool:
    return _is_exiting


def _run_finalizers(lowest: float) -> None:
    due = [(it._priority, key, it) for key, it in list(_finalizers.items()) if it._priority is not None]
    for priority, _, finalizer in sorted(due, reverse=True):
        try:
            if priority >= lowest:
                finalizer()
        except Exception:  # noqa: BLE001
            sys.__excepthook__(*sys.exc_info())


def _exit_function() -> None:
    global _is_exiting
    if _is_exiting:
        return
    _is_exiting = True
    _run_finalizers(0)
    # After a plain `os.fork`, these are the parent's.
    children = [child for child in list(process._children) if child._parent_pid == os.getpid()]
    for child in children:
        if child.daemon:
            child.terminate()
    for child in children:
        child.join()
    _run_finalizers(float("-inf"))


def flush_standard_streams() -> None:
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except AttributeError, OSError, ValueError:
            pass


def forget_parent() -> None:
    """Called first in a forked child, which must do none of its parent's tidying."""
    global _is_exiting
    _is_exiting = False
    _finalizers.clear()
    atexit._clear()
    for reference, hook in list(_fork_hooks.values()):
        if (obj := reference()) is not None:
            hook(obj)


def begin_child() -> None:
    # What is typed is the parent's. The descriptor stays, for a child that asks for it.
    sys.stdin = open(os.devnull)  # noqa: SIM115
    info("child process calling self.run()")


def end_child() -> None:
    atexit._run_exitfuncs()
    _exit_function()
    info("process shutting down")
    flush_standard_streams()


atexit.register(_exit_function)
