"""A running program."""

import _thread
import io
import os
import sys
from os import _children

from . import _starting
from ._errors import SubprocessError, TimeoutExpired
from ._exchange import Exchange, Patience

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

_SIGKILL, _SIGTERM = 9, 15
# How long a child that got the same Ctrl-C may take to end by itself.
_GRACE = 0.25
# Those that were dropped while they ran. Each is reaped when another starts, so that it does not stay a
# zombie.
_active: list[Popen] = []


def _cleanup() -> None:
    _active[:] = [process for process in _active if process.poll() is None]


def _arguments(args: Any, shell: bool, executable: Any) -> list[Any]:
    if isinstance(args, str | bytes):
        args = [args]
    elif hasattr(args, "__fspath__"):
        if shell:
            raise TypeError("path-like args is not allowed when shell is true")
        args = [args]
    return [executable or "/bin/sh", "-c", *args] if shell else list(args)


class Popen:
    """Starts a program. A stream that is given as `PIPE` becomes a file in `stdin`, `stdout` or `stderr`."""

    __module__ = "subprocess"
    __class_getitem__: Any = classmethod(type(list[int]))

    pid: Any = None
    returncode: int | None = None
    stdin: Any = None
    stdout: Any = None
    stderr: Any = None
    _exchange: Any = None
    _relays: Any = ()
    _was_interrupted = False

    def __init__(
        self,
        args: Any,
        bufsize: int | None = -1,
        executable: Any = None,
        stdin: Any = None,
        stdout: Any = None,
        stderr: Any = None,
        preexec_fn: Any = None,
        close_fds: bool = True,
        shell: bool = False,
        cwd: Any = None,
        env: Any = None,
        universal_newlines: bool | None = None,
        startupinfo: None = None,
        creationflags: int = 0,
        restore_signals: bool = True,
        start_new_session: bool = False,
        pass_fds: Any = (),
        *,
        user: Any = None,
        group: Any = None,
        extra_groups: Any = None,
        encoding: str | None = None,
        errors: str | None = None,
        text: bool | None = None,
        umask: int = -1,
        pipesize: int | None = -1,
        process_group: int | None = None,
    ) -> None:
        for name, size in ("bufsize", bufsize), ("pipesize", pipesize):
            if not isinstance(size, int | None):
                raise TypeError(f"{name} must be an integer")
        if startupinfo is not None or creationflags:
            name = "creationflags" if creationflags else "startupinfo"
            raise ValueError(f"{name} is only supported on Windows platforms")
        if stdout is _starting.STDOUT:
            raise ValueError("STDOUT can only be used for stderr")
        if text is not None and universal_newlines is not None and bool(text) != bool(universal_newlines):
            raise SubprocessError(
                "Cannot disambiguate when both text and universal_newlines are supplied but different. "
                "Pass one or the other."
            )
        if pass_fds and not close_fds:
            import warnings

            warnings.warn("pass_fds overriding close_fds.", RuntimeWarning, stacklevel=2)
        self.args, self.encoding, self.errors, self.pipesize = args, encoding, errors, pipesize
        self.text_mode = encoding or errors or text or universal_newlines
        self._reaping = _thread.allocate_lock()
        _cleanup()

        arguments = _arguments(args, shell, executable)
        steps: list[Any] = [("folder", cwd)] * (cwd is not None) + [("umask", umask)] * (
            range(umask).stop >= 0
        )
        steps += [_children.RESTORE_SIGNALS] * bool(restore_signals) + [("session",)] * bool(
            start_new_session
        )
        steps += [("process_group", process_group)] * (process_group is not None and process_group >= 0)
        steps += _starting.identity_steps(user, group, extra_groups)
        late = _starting.descriptor_steps(pass_fds) if close_fds or pass_fds else []
        program = arguments[0] if executable is None else executable
        order = program, _children.candidates(program, env), arguments, env
        plumbing = _starting.Plumbing()
        try:
            for given in stdin, stdout, stderr:
                plumbing.add(given, pipesize or -1)
            steps.insert(0, ("streams", *plumbing.sources))
            self._open_pipes(plumbing.ends, -1 if bufsize is None else bufsize)
            if preexec_fn is None:
                self.pid = _children.start(*order, steps + late)
            else:
                self.pid = _starting.start_by_forking(*order, steps, preexec_fn, late)
        finally:
            plumbing.close(has_failed=self.pid is None)
            if self.pid is None:
                self._close_pipes()
        if plumbing.relays:
            from threading import Thread

            self._relays = [
                Thread(target=_starting.relay, args=pair, daemon=True) for pair in plumbing.relays
            ]
            for thread in self._relays:
                thread.start()

    def _open_pipes(self, ends: list[int | None], bufsize: int) -> None:
        """Takes the descriptors out of `ends`, and makes files of them."""
        by_lines = bool(self.text_mode) and bufsize == 1
        for stream, name in enumerate(("stdin", "stdout", "stderr")):
            if (fd := ends[stream]) is None:
                continue
            ends[stream] = None
            setattr(self, name, file := open(fd, "rb" if stream else "wb", -1 if by_lines else bufsize))  # noqa: SIM115
            if self.text_mode:
                settings: Any = {} if stream else {"write_through": True, "line_buffering": by_lines}
                setattr(self, name, io.TextIOWrapper(file, self.encoding, self.errors, **settings))

    def _close_pipes(self) -> None:
        for stream in self.stdout, self.stderr, self.stdin:
            if stream:
                stream.close()

    def __repr__(self) -> str:
        text = f"<{type(self).__name__}: returncode: {self.returncode} args: {self.args!r}>"
        return text if len(text) <= 80 else text[:76] + "...>"

    @property
    def universal_newlines(self) -> Any:
        return self.text_mode

    @universal_newlines.setter
    def universal_newlines(self, value: Any) -> None:
        self.text_mode = bool(value)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        try:
            self._close_pipes()
        finally:
            if kind is KeyboardInterrupt:
                self._allow_grace()
            else:
                self.wait()

    def __del__(self) -> None:
        if self.pid is None or self.returncode is not None or sys.is_finalizing():
            return
        if self.poll() is None:
            _active.append(self)
        if warnings := sys.modules.get("warnings"):
            warnings.warn(f"subprocess {self.pid} is still running", ResourceWarning, source=self)

    def _reap(self) -> None:
        try:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
        except ChildProcessError:
            # Something else has taken its status, as the system does when `SIGCHLD` is ignored.
            pid, status = self.pid, 0
        if pid:
            is_stopped = os.WIFSTOPPED(status)
            self.returncode = -os.WSTOPSIG(status) if is_stopped else os.waitstatus_to_exitcode(status)

    def poll(self) -> int | None:
        """The exit code, or minus the signal that ended it, or None while it runs."""
        if self.returncode is None and self._reaping.acquire(False):
            try:
                if self.returncode is None:
                    self._reap()
            finally:
                self._reaping.release()
        return self.returncode

    def _await(self, patience: Any) -> bool:
        from _process import await_exit

        while self.returncode is None:
            if not await_exit(self.pid, patience.left()):
                return False
            with self._reaping:
                if self.returncode is None:
                    self._reap()
        for thread in self._relays:
            thread.join(patience.left())
        return True

    def _allow_grace(self) -> None:
        if not self._was_interrupted:
            self._was_interrupted = True
            self._await(Patience(_GRACE))

    def wait(self, timeout: float | None = None) -> Any:
        """Waits for it to end, and returns what `poll` would."""
        try:
            if not self._await(Patience(timeout)):
                raise TimeoutExpired(self.args, timeout)
        except KeyboardInterrupt:
            self._allow_grace()
            raise
        return self.returncode

    def communicate(self, input: Any = None, timeout: float | None = None) -> tuple[Any, Any]:
        """Sends it `input`, waits for it to end, and returns what came from its two output pipes."""
        if self._exchange is None:
            self._exchange = Exchange(self.stdin, input, self.stdout, self.stderr)
        elif input:
            raise ValueError("Cannot send input after starting communication")
        patience = Patience(timeout)
        try:
            if not (self._exchange.run(patience) and self._await(patience)):
                raise TimeoutExpired(
                    self.args, timeout, *(part or None for part in self._exchange.received())
                )
        except KeyboardInterrupt:
            self._allow_grace()
            raise
        return self._exchange.results()  # type: ignore[no-any-return]

    def send_signal(self, sig: int) -> None:
        """Sends it a signal, unless it has ended, in which case its number may be another process's."""
        if self.poll() is None:
            try:
                os.kill(self.pid, sig)
            except ProcessLookupError:
                pass

    def terminate(self) -> None:
        """Sends it `SIGTERM`."""
        self.send_signal(_SIGTERM)

    def kill(self) -> None:
        """Sends it `SIGKILL`."""
        self.send_signal(_SIGKILL)
