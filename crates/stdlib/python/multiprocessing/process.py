"""The object that stands for a process, in its parent and in itself."""

import itertools
import os
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseProcess", "active_children", "current_process", "parent_process"]

_SIGINT, _SIGKILL, _SIGTERM = 2, 9, 15
_numbers = itertools.count(1)
_children: set[BaseProcess] = set()
_parent: Any = None

try:
    ORIGINAL_DIR: str | None = os.getcwd()
except OSError:
    ORIGINAL_DIR = None


def current_process() -> BaseProcess:
    """This process."""
    return _current


def parent_process() -> Any:
    """The process that started this one, or None in the main process."""
    return _parent


def active_children() -> list[BaseProcess]:
    """The children that are still running."""
    _children.difference_update([child for child in list(_children) if child.exitcode is not None])
    return list(_children)


class AuthenticationString(bytes):
    """A key, which may go to a new process but is never pickled for anything else."""

    def __reduce__(self) -> tuple[Any, ...]:
        from .context import get_spawning_popen

        if get_spawning_popen() is None:
            raise TypeError("Pickling an AuthenticationString object is disallowed for security reasons")
        return AuthenticationString, (bytes(self),)


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


class BaseProcess:
    """Work that runs in a process of its own: `target(*args, **kwargs)`, or a subclass's `run`."""

    _start_method: str | None = None
    # How the parent reaches it, once it has started. Libraries look at this and at `_identity`.
    _popen: Any = None
    _closed = False

    def __init__(
        self,
        group: None = None,
        target: Any = None,
        name: str | None = None,
        args: Any = (),
        kwargs: Any = None,
        *,
        daemon: bool | None = None,
    ) -> None:
        _require(group is None, "group argument must be None for now")
        self._identity: tuple[int, ...] = (*_current._identity, next(_numbers))
        self._config: dict[str, Any] = dict(_current._config)
        self._parent_pid: int | None = os.getpid()
        self._parent_name = _current.name
        self._target, self._args, self._kwargs = target, tuple(args), dict(kwargs or {})
        self._name = name or f"{type(self).__name__}-{':'.join(map(str, self._identity))}"
        if daemon is not None:
            self.daemon = daemon

    def _handle(self) -> Any:
        if self._closed:
            raise ValueError("process object is closed")
        return self._popen

    def _started(self, action: str) -> Any:
        _require(self._handle(), f"can only {action} a started process")
        _require(self._parent_pid == os.getpid(), f"can only {action} a child process")
        return self._popen

    def run(self) -> None:
        """What the process does."""
        if self._target:
            self._target(*self._args, **self._kwargs)

    def start(self) -> None:
        """Starts the process."""
        from . import _launch

        _require(self._handle() is None, "cannot start a process twice")
        _require(
            self._parent_pid == os.getpid(), "can only start a process object created by current process"
        )
        _require(not _current.daemon, "daemonic processes are not allowed to have children")
        active_children()
        self._popen = _launch.start(self)
        # The child has its own copies, and these may be large or be the end of a pipe.
        self._target, self._args, self._kwargs = None, (), {}
        _children.add(self)

    def join(self, timeout: float | None = None) -> None:
        """Waits for it to end, or for that many seconds."""
        if self._started("join").wait(timeout) is not None:
            _children.discard(self)

    def is_alive(self) -> bool:
        """Whether it has started and has not ended."""
        if self is _current or self._handle() is None:
            return self is _current
        if self._started("test").poll() is not None:
            _children.discard(self)
        return self._popen.returncode is None

    def interrupt(self) -> None:
        """Sends it `SIGINT`."""
        self._handle().send_signal(_SIGINT)

    def terminate(self) -> None:
        """Sends it `SIGTERM`."""
        self._handle().send_signal(_SIGTERM)

    def kill(self) -> None:
        """Sends it `SIGKILL`."""
        self._handle().send_signal(_SIGKILL)

    def close(self) -> None:
        """Lets go of what this holds. It must have ended."""
        if self._popen and self._popen.poll() is None:
            raise ValueError(
                "Cannot close a process while it is still running. You should first call join() or "
                "terminate()."
            )
        self._popen, self._closed = None, True
        _children.discard(self)

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        _require(isinstance(name, str), "name must be a string")
        self._name = name

    @property
    def daemon(self) -> bool:
        """Whether it is terminated when its parent ends, instead of being waited for."""
        return self._config.get("daemon", False)  # type: ignore[no-any-return]

    @daemon.setter
    def daemon(self, daemon: bool) -> None:
        _require(self._popen is None, "process has already started")
        self._config["daemon"] = daemon

    @property
    def authkey(self) -> Any:
        # Made when first needed, so that importing this takes no entropy.
        if "authkey" not in self._config:
            self._config["authkey"] = (
                _current.authkey if self is not _current else AuthenticationString(os.urandom(32))
            )
        return self._config["authkey"]

    @authkey.setter
    def authkey(self, key: bytes) -> None:
        self._config["authkey"] = AuthenticationString(key)

    @property
    def exitcode(self) -> Any:
        """None until it has ended, and minus the signal if one ended it."""
        return self._handle() and self._popen.poll()

    @property
    def pid(self) -> Any:
        return os.getpid() if self is _current else self._handle() and self._popen.pid

    ident = pid

    @property
    def sentinel(self) -> Any:
        """A descriptor that becomes readable when it ends."""
        if self._handle() is None:
            raise ValueError("process not started")
        return self._popen.sentinel

    def _state(self) -> str:
        if self._closed or self is _current or self._parent_pid != os.getpid() or not self._popen:
            return (
                "closed"
                if self._closed
                else "started"
                if self is _current
                else "unknown"
                if self._popen
                else "initial"
            )
        if (code := self.exitcode) is None:
            return "started"
        from signal import Signals

        return f"stopped exitcode={'-' + Signals(-code).name if -code in Signals else code}"

    def __repr__(self) -> str:
        pid = f" pid={self._popen.pid}" if self._popen else ""
        daemon = " daemon" if self.daemon else ""
        details = f"name={self._name!r}{pid} parent={self._parent_pid} {self._state()}{daemon}"
        return f"<{type(self).__name__} {details}>"

    def _bootstrap(self) -> int:
        """Makes this the current process, runs it and tidies up. Returns the exit code."""
        global _current, _numbers, _parent
        from . import util

        # The earlier one is kept, so that what it holds is not finalized in a process that did not make it.
        self._earlier, _current, _numbers = _current, self, itertools.count(1)
        _parent = _ParentProcess(self._parent_name, self._parent_pid)
        _children.clear()
        util.begin_child()
        try:
            self.run()
            return 0
        except SystemExit as request:
            if request.code is None or isinstance(request.code, int):
                return request.code or 0
            print(request.code, file=sys.stderr)
        except BaseException:  # noqa: BLE001
            print(f"Process {self.name}:", file=sys.stderr)
            sys.__excepthook__(*sys.exc_info())
        finally:
            threading._shutdown()  # type: ignore[attr-defined]
            util.end_child()
        return 1


class _MainProcess(BaseProcess):
    def __init__(self) -> None:
        self._identity, self._config, self._name, self._parent_pid = (), {}, "MainProcess", None


class _ParentProcess(BaseProcess):
    def __init__(self, name: str, pid: Any) -> None:
        self._identity, self._config, self._name, self._parent_pid, self._pid = (), {}, name, None, pid
        try:
            self._sentinel = os.pidfd_open(pid)
        except ProcessLookupError:
            self._sentinel = os.eventfd(1)

    pid = ident = property(lambda self: self._pid)
    sentinel = property(lambda self: self._sentinel)

    def join(self, timeout: float | None = None) -> None:
        from _multiprocessing import await_readable

        await_readable([self._sentinel], timeout)

    def is_alive(self) -> bool:
        from _multiprocessing import await_readable

        return not await_readable([self._sentinel], 0)


_current: BaseProcess = _MainProcess()
