"""Starting other processes, becoming another program, and reading how a child has ended."""

import os
import sys

from _os import _is_process

try:
    from _process import can_pass, spawn
except ImportError:
    can_pass = spawn = os._refuse  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any, Self

_SIGPIPE, _SIGXFSZ, _SIGNALS = 13, 25, range(1, 65)
# The interpreter ignores these, and other programs expect them to be fatal.
RESTORE_SIGNALS = "default_signals", (_SIGPIPE, _SIGXFSZ)
HIGHEST_DESCRIPTOR = 2**31 - 1


class _AsBuiltIn:
    """A function that does not become a method when it is kept in a class, as those that CPython has in C."""

    def __init__(self, function: Any) -> None:
        self.__wrapped__, self.__doc__, self.__module__ = function, function.__doc__, "os"
        self.__name__ = self.__qualname__ = function.__name__

    def __call__(self, /, *args: Any, **options: Any) -> Any:
        return self.__wrapped__(*args, **options)

    def __reduce__(self) -> Any:
        return self.__name__

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"


def _native() -> Any:
    return __import__("_posix") if _is_process() else os._refuse()  # type: ignore[attr-defined]


def start(name: Any, programs: list[Any], arguments: Any, env: Any, steps: list[Any]) -> int:
    """Starts the first of `programs` that exists. See `_process.spawn`."""
    return spawn(name, programs, arguments, variables(env), steps)


def variables(env: Mapping[Any, Any] | None) -> list[bytes] | None:
    """An environment as a program gets it."""
    if env is None:
        return None
    if not hasattr(env, "keys"):
        raise TypeError("environment must be a mapping object")
    pairs = [
        (os.fsencode(name), os.fsencode(value))
        for name, value in zip(list(env.keys()), list(env.values()), strict=True)
    ]
    if any(not name or b"=" in name for name, _ in pairs):
        raise ValueError("illegal environment variable name")
    return [name + b"=" + value for name, value in pairs]


def candidates(name: Any, env: Mapping[Any, Any] | None) -> list[bytes]:
    """The files that a program's name may stand for."""
    name = os.fsencode(name)
    if b"/" in name or not name:
        return [name]
    return [(os.fsencode(folder) or b".") + b"/" + name for folder in os.get_exec_path(env)]


def _checked(function: str, argv: Any) -> list[Any]:
    if not isinstance(argv, list | tuple):
        raise TypeError(f"{function}: argv must be a tuple or list")
    if not argv:
        raise ValueError(f"{function}: argv must not be empty")
    if not os.fspath(argv[0]):
        raise ValueError(f"{function}: argv first element cannot be empty")
    return list(argv)


@_AsBuiltIn
def execv(path: Any, argv: Any, /) -> None:
    """Replaces this process with a program."""
    _native()._become(path, [path], _checked("execv", argv), None, ())


@_AsBuiltIn
def execve(path: Any, argv: Any, env: Any) -> None:
    """Like `execv`, with an environment. `path` may be a descriptor."""
    program = f"/proc/self/fd/{path}" if isinstance(path, int) else path
    _native()._become(path, [program], _checked("execve", argv), variables(() if env is None else env), ())  # type: ignore[arg-type]


def execvpe(file: Any, args: Any, env: Any) -> None:
    """Like `execve`, but looks for the program on the environment's `PATH`."""
    _native()._become(file, candidates(file, env), _checked("execvpe", args), variables(env), ())


def execvp(file: Any, args: Any) -> None:
    """Like `execv`, but looks for the program on `PATH`."""
    execvpe(file, args, None)


def execl(file: Any, *args: Any) -> None:
    """Like `execv`, with the arguments spread out."""
    execv(file, args)


def execle(file: Any, *args: Any) -> None:
    """Like `execl`, with an environment last."""
    execve(file, args[:-1], args[-1])


def execlp(file: Any, *args: Any) -> None:
    """Like `execvp`, with the arguments spread out."""
    execvp(file, args)


def execlpe(file: Any, *args: Any) -> None:
    """Like `execlp`, with an environment last."""
    execvpe(file, args[:-1], args[-1])


def _run_hooks(moment: str) -> None:
    hooks = os._fork_hooks[moment]  # type: ignore[attr-defined]
    for hook in hooks[::-1] if moment == "before" else hooks[:]:
        try:
            hook()
        except Exception:  # noqa: BLE001
            print(f"Exception ignored in atfork callback {hook!r}:", file=sys.stderr)
            sys.excepthook(*sys.exc_info())


def fork_quietly() -> int:
    """Like `fork`, for a child that will not touch what other threads were using."""
    native = _native()
    pid: int = -1
    if sys.is_finalizing():
        raise PythonFinalizationError("can't fork at interpreter shutdown")
    _run_hooks("before")
    try:
        pid = native._fork()
        # It is not among the hooks, so that importing it need not import this module.
        if pid == 0 and (random := sys.modules.get("random")) and hasattr(random, "_inst"):
            random.seed()
    finally:
        _run_hooks("after_in_parent" if pid else "after_in_child")
    return pid  # type: ignore[no-any-return]


def fork() -> int:
    """Makes a copy of this process, with only this thread.

    Returns 0 in the copy, and its number in the original.
    """
    pid = fork_quietly()
    if pid and (threads := sys.modules.get("_thread")) and threads._count():
        import warnings

        danger = "is multi-threaded, use of fork() may lead to deadlocks in the child."
        warnings.warn(f"This process (pid={os.getpid()}) {danger}", DeprecationWarning, stacklevel=2)
    return pid


@_AsBuiltIn
def forkpty() -> tuple[int, int]:
    """Like `fork`, with a new terminal for the child. Also returns the descriptor of its other end."""
    _native()
    master, terminal = os.openpty()
    if pid := fork():
        os.close(terminal)
        return pid, master
    os.close(master)
    os.login_tty(terminal)
    return 0, -1


def _file_action(action: Any) -> tuple[Any, ...]:
    match action if isinstance(action, tuple) else None:
        case (os.POSIX_SPAWN_OPEN, fd, path, flags, mode):
            return "open", fd, path, flags, mode
        case (os.POSIX_SPAWN_CLOSE, fd):
            return "close", fd
        case (os.POSIX_SPAWN_DUP2, fd, fd2):
            return "copy", fd, fd2
        case (os.POSIX_SPAWN_CLOSEFROM, fd):
            return "withhold", fd, HIGHEST_DESCRIPTOR
    raise TypeError("Each file_actions element must be a tuple of an action and its arguments")


def _signal_step(name: str, signals: Any) -> list[Any]:
    numbers = [range(number).stop for number in signals]
    for number in numbers:
        if number not in _SIGNALS:
            raise ValueError(f"signal number {number} out of range [1; {_SIGNALS[-1]}]")
    return [(name, numbers)]


def _spawn(
    path: Any,
    programs: list[Any],
    argv: Any,
    env: Any,
    /,
    *,
    file_actions: Any = (),
    setpgroup: Any = None,
    resetids: bool = False,
    setsid: bool = False,
    setsigmask: Any = ...,
    setsigdef: Any = (),
    scheduler: Any = None,
) -> int:
    steps = _signal_step("default_signals", setsigdef)
    steps += [] if setsigmask is ... else _signal_step("blocked_signals", setsigmask)
    steps += [] if scheduler is None else [("scheduling", scheduler[0], scheduler[1].sched_priority)]
    steps += [("session",)] if setsid else []
    steps += [] if setpgroup is None else [("process_group", setpgroup)]
    steps += [("group", os.getgid()), ("user", os.getuid())] if resetids else []
    steps += [] if _is_process() else [("streams", *(fd if can_pass(fd) else -1 for fd in range(3)))]
    return start(
        path, programs, _checked("posix_spawn", argv), env, [*steps, *map(_file_action, file_actions or ())]
    )


@_AsBuiltIn
def posix_spawn(path: Any, argv: Any, env: Any, /, **options: Any) -> int:
    """Starts a program, and returns the new process's number."""
    return _spawn(path, [path], argv, env, **options)


@_AsBuiltIn
def posix_spawnp(path: Any, argv: Any, env: Any, /, **options: Any) -> int:
    """Like `posix_spawn`, but looks for the program on `PATH`."""
    return _spawn(path, candidates(path, None), argv, env, **options)


def _spawn_and_wait(mode: int, become: Any, file: Any, args: Any, *env: Any) -> int:
    arguments = _checked("spawnv", args)
    if not (pid := fork_quietly()):
        try:
            become(file, arguments, *env)
        finally:
            os._exit(127)
    return pid if mode == os.P_NOWAIT else waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def spawnv(mode: int, file: Any, args: Any) -> int:
    """Runs a program. Returns its process's number for `P_NOWAIT`, and its exit code for `P_WAIT`."""
    return _spawn_and_wait(mode, execv, file, args)


def spawnve(mode: int, file: Any, args: Any, env: Any) -> int:
    """Like `spawnv`, with an environment."""
    return _spawn_and_wait(mode, execve, file, args, env)


def spawnvp(mode: int, file: Any, args: Any) -> int:
    """Like `spawnv`, but looks for the program on `PATH`."""
    return _spawn_and_wait(mode, execvp, file, args)


def spawnvpe(mode: int, file: Any, args: Any, env: Any) -> int:
    """Like `spawnvp`, with an environment."""
    return _spawn_and_wait(mode, execvpe, file, args, env)


def spawnl(mode: int, file: Any, *args: Any) -> int:
    """Like `spawnv`, with the arguments spread out."""
    return spawnv(mode, file, args)


def spawnle(mode: int, file: Any, *args: Any) -> int:
    """Like `spawnl`, with an environment last."""
    return spawnve(mode, file, args[:-1], args[-1])


def spawnlp(mode: int, file: Any, *args: Any) -> int:
    """Like `spawnvp`, with the arguments spread out."""
    return spawnvp(mode, file, args)


def spawnlpe(mode: int, file: Any, *args: Any) -> int:
    """Like `spawnlp`, with an environment last."""
    return spawnvpe(mode, file, args[:-1], args[-1])


def _as_status(code: int) -> int:
    return -code if code < 0 else code << 8


@_AsBuiltIn
def system(command: Any) -> int:
    """Runs a command in the shell, and returns its status as `wait` would."""
    import subprocess

    return _as_status(subprocess.call([command], shell=True, close_fds=False))


class _Pipe:
    """One of a command's streams. Closing it waits for the command."""

    def __init__(self, stream: Any, process: Any) -> None:
        self._stream, self._process = stream, process

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def __iter__(self) -> Any:
        return iter(self._stream)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> int | None:
        self._stream.close()
        return self._process.wait() << 8 or None


def popen(cmd: str, mode: str = "r", buffering: int = -1) -> _Pipe:
    """Runs a command in the shell, and returns a file that reads its output or writes its input."""
    if not isinstance(cmd, str):
        raise TypeError(f"invalid cmd type ({type(cmd)}, expected string)")
    if mode not in ("r", "w"):
        raise ValueError(f"invalid mode {mode!r}")
    if not buffering:
        raise ValueError("popen() does not support unbuffered streams")
    import subprocess

    stream = "stdout" if mode == "r" else "stdin"
    options: Any = {stream: subprocess.PIPE}
    process = subprocess.Popen(cmd, shell=True, text=True, bufsize=buffering, **options)
    return _Pipe(getattr(process, stream), process)


@_AsBuiltIn
def wait() -> tuple[int, int]:
    """Waits for any child to end, and returns its number and its status."""
    return os.waitpid(-1, 0)


def WTERMSIG(status: int) -> int:
    """The signal that ended the process."""
    return status & 0x7F


def WEXITSTATUS(status: int) -> int:
    """The code that the process exited with."""
    return status >> 8 & 0xFF


WSTOPSIG = WEXITSTATUS


def WIFEXITED(status: int) -> bool:
    """Whether the process ended by itself."""
    return WTERMSIG(status) == 0


def WIFSIGNALED(status: int) -> bool:
    """Whether a signal ended the process."""
    return 0 < WTERMSIG(status) < 0x7F


def WIFSTOPPED(status: int) -> bool:
    """Whether the process has been stopped."""
    return status & 0xFF == 0x7F


def WIFCONTINUED(status: int) -> bool:
    """Whether the process has gone on after being stopped."""
    return status == 0xFFFF


def WCOREDUMP(status: int, /) -> bool:
    """Whether the process left a core dump."""
    return bool(status & 0x80)


def waitstatus_to_exitcode(status: int) -> int:
    """The exit code, or minus the signal that ended the process."""
    if WIFEXITED(status):
        return WEXITSTATUS(status)
    if WIFSIGNALED(status):
        return -WTERMSIG(status)
    if WIFSTOPPED(status):
        raise ValueError(f"process stopped by delivery of signal {WSTOPSIG(status)}")
    raise ValueError(f"unknown wait status: {status}")
