"""Running a program on a pseudo-terminal."""

import os
import select
import termios
import tty

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["fork", "openpty", "spawn"]

STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO = range(3)
CHILD = 0


def openpty() -> tuple[int, int]:
    """Descriptors for a new pseudo-terminal: its controlling end, and the terminal."""
    return os.openpty()


def fork() -> tuple[int, int]:
    """Forks, with a new terminal for the child. Returns the process, or 0, and the terminal's other end."""
    return os.forkpty()


def _read(fd: int) -> bytes:
    return os.read(fd, 1024)


def _relay(master: int, master_read: Callable[[int], bytes], stdin_read: Callable[[int], bytes]) -> None:
    """Passes bytes both ways until the program has closed its terminal."""
    typed, sources = b"", [master, STDIN_FILENO]
    os.set_blocking(master, False)
    while True:
        # Nothing more is taken from the user until the program has taken what there is.
        readable, writable, _ = select.select([master] if typed else sources, [master] if typed else [], [])
        try:
            if master in readable:
                if not (shown := master_read(master)):
                    return
                os.write(STDOUT_FILENO, shown)
            if writable:
                typed = typed[os.write(master, typed) :]
        except BlockingIOError:
            pass
        except OSError:
            return
        if STDIN_FILENO in readable and not (typed := stdin_read(STDIN_FILENO)):
            sources = [master]


def spawn(
    argv: Any, master_read: Callable[[int], bytes] = _read, stdin_read: Callable[[int], bytes] = _read
) -> int:
    """Runs a program with its terminal joined to the standard streams, and returns its status."""
    argv = (argv,) if isinstance(argv, str) else argv
    pid, master = fork()
    if pid == CHILD:
        os.execlp(argv[0], *argv)
    earlier = tty.setraw(STDIN_FILENO) if os.isatty(STDIN_FILENO) else None
    try:
        _relay(master, master_read, stdin_read)
    finally:
        if earlier:
            termios.tcsetattr(STDIN_FILENO, termios.TCSAFLUSH, earlier)
        os.close(master)
    return os.waitpid(pid, 0)[1]
