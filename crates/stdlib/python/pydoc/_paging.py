"""Showing text that may be longer than the screen."""

import os
import re
import sys


def plain(text: str) -> str:
    """Text without the overstriking that makes it bold."""
    return re.sub(".\b", "", text)


def plainpager(text: str, title: str = "") -> None:
    """Prints text, all at once."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    sys.stdout.write(plain(text).encode(encoding, "backslashreplace").decode(encoding))


def pipepager(text: str, cmd: str, title: str = "") -> None:
    """Feeds text to a command."""
    import subprocess
    from contextlib import suppress

    sys.stdout.flush()
    child = subprocess.Popen(cmd, shell=True, stdin=subprocess.PIPE, errors="backslashreplace")
    # Ctrl-C is for the pager, which has the terminal until it ends.
    with suppress(KeyboardInterrupt):
        child.communicate(text)
    while child.returncode is None:
        with suppress(KeyboardInterrupt):
            child.wait()


def ttypager(text: str, title: str = "") -> None:
    """Prints a screenful at a time."""
    lines, rows = plain(text).splitlines(True), max(_rows() - 1, 1)
    for start in range(0, len(lines), rows):
        if start:
            print("-- Enter for more, q to stop -- ", end="", flush=True)
            if sys.stdin.readline()[:1] in ("", "q", "Q"):
                break
        plainpager("".join(lines[start : start + rows]))


def _rows() -> int:
    import shutil

    return shutil.get_terminal_size().lines


def pager(text: str, title: str = "") -> None:
    """Shows text.

    At a terminal whose screen it does not fit, that is through `MANPAGER`, `PAGER` or `less`.
    """
    at_terminal = all(hasattr(it, "isatty") and it.isatty() for it in (sys.stdin, sys.stdout))
    if not at_terminal or os.environ.get("TERM") in ("dumb", "emacs") or text.count("\n") < _rows() - 1:
        return plainpager(text)
    import shutil

    command = os.environ.get("MANPAGER") or os.environ.get("PAGER") or (shutil.which("less") and "less")
    try:
        pipepager(text, command) if command else ttypager(text)
    except PermissionError:
        ttypager(text)
