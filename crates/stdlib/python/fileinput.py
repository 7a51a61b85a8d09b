"""Reading the lines of several files as one sequence."""

import contextlib
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "FileInput", "close", "filelineno", "filename", "fileno", "hook_compressed", "hook_encoded", "input",
    "isfirstline", "isstdin", "lineno", "nextfile",
]  # fmt: skip


class FileInput:
    """The lines of `files`, by default the program's arguments, in which "-" is standard input.

    With `inplace`, what is printed while a file is being read becomes that file.
    """

    __class_getitem__: Any = classmethod(type(list[int]))
    _file: Any = None
    _undo: Any = None

    def __init__(
        self,
        files: Any = None,
        inplace: bool = False,
        backup: str = "",
        *,
        mode: str = "r",
        openhook: Any = None,
        encoding: str | None = None,
        errors: str | None = None,
    ) -> None:
        if mode not in ("r", "rb"):
            raise ValueError("FileInput opening mode must be 'r' or 'rb'")
        if openhook and inplace:
            raise ValueError("FileInput cannot use an opening hook in inplace mode")
        if openhook and not callable(openhook):
            raise ValueError("FileInput openhook must be callable")
        files = (
            [os.fspath(files)]
            if isinstance(files, (str, os.PathLike))
            else sys.argv[1:]
            if files is None
            else files
        )
        self._files = tuple(files or ["-"])
        self._inplace, self._backup, self._mode, self._openhook = inplace, backup, mode, openhook
        self._text = {"encoding": encoding, "errors": errors} if mode == "r" else {}
        self._filename: Any = None
        self._count = self._count_in_file = 0
        self._is_stdin = False

    def __del__(self) -> None:
        self.close()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def readline(self) -> Any:
        """The next line, which is empty after the last file."""
        while self._file or self._files:
            if not self._file:
                self._open_next()
            if line := self._file.readline():
                self._count, self._count_in_file = self._count + 1, self._count_in_file + 1
                return line
            self.nextfile()
        return b"" if "b" in self._mode else ""

    def _open_next(self) -> None:
        name, self._files, self._count_in_file = self._files[0], self._files[1:], 0
        self._filename, self._is_stdin = "<stdin>" if name == "-" else name, name == "-"
        if self._is_stdin:
            self._file = getattr(sys.stdin, "buffer", sys.stdin) if "b" in self._mode else sys.stdin
        elif self._openhook:
            self._file = self._openhook(
                name, self._mode, **(self._text if self._text.get("encoding") else {})
            )
        elif not self._inplace:
            self._file = self._opened(name, self._mode)
        else:
            os.replace(name, old := os.fspath(name) + (self._backup or ".bak"))
            self._file, permissions = self._opened(old, self._mode), os.stat(old).st_mode & 0o7777
            output = self._opened(
                os.open(name, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, permissions),
                self._mode.replace("r", "w"),
            )
            self._undo, sys.stdout = (sys.stdout, output, old), output
            try:
                os.chmod(name, permissions)
            except OSError:
                pass  # It has at most the old file's permissions already.

    def _opened(self, file: Any, mode: str) -> Any:
        return open(file, mode, encoding=self._text.get("encoding"), errors=self._text.get("errors"))

    def nextfile(self) -> None:
        """Leaves the current file."""
        file, undo, self._file, self._undo = self._file, self._undo, None, None
        try:
            if undo:
                sys.stdout = undo[0]
                undo[1].close()
                if not self._backup:
                    with contextlib.suppress(OSError):
                        os.unlink(undo[2])
        finally:
            if file and not self._is_stdin:
                file.close()
            self._is_stdin = False

    def close(self) -> None:
        """Leaves the current file, and the rest."""
        self._files = ()
        self.nextfile()

    def filename(self) -> Any:
        """The name of the current file."""
        return self._filename

    def lineno(self) -> int:
        """How many lines have been read."""
        return self._count

    def filelineno(self) -> int:
        """How many lines of the current file have been read."""
        return self._count_in_file

    def fileno(self) -> Any:
        """The descriptor of the current file, or -1."""
        try:
            return self._file.fileno() if self._file else -1
        except ValueError:
            return -1

    def isfirstline(self) -> bool:
        """Whether the last line was the first of its file."""
        return self._count_in_file == 1

    def isstdin(self) -> bool:
        """Whether the last line came from standard input."""
        return self._is_stdin


_state: Any = None


def input(files: Any = None, inplace: bool = False, backup: str = "", **options: Any) -> Any:
    """Makes the `FileInput` that the module's functions tell about."""
    global _state
    if _state and _state._file:
        raise RuntimeError("input() already active")
    _state = FileInput(files, inplace, backup, **options)  # noqa: SIM115
    return _state


def close() -> None:
    """Closes what `input` made."""
    global _state
    state, _state = _state, None
    if state:
        state.close()


def _shared(name: str) -> Any:
    def call() -> Any:
        if not _state:
            raise RuntimeError("no active input()")
        return getattr(_state, name)()

    call.__name__, call.__qualname__, call.__doc__ = name, name, getattr(FileInput, name).__doc__
    return call


nextfile, filename, lineno, filelineno = map(_shared, ("nextfile", "filename", "lineno", "filelineno"))
fileno, isfirstline, isstdin = map(_shared, ("fileno", "isfirstline", "isstdin"))


def hook_compressed(filename: Any, mode: str, *, encoding: Any = None, errors: Any = None) -> Any:
    """Opens a file, and decompresses it if its name ends in .gz or .bz2."""
    encoding = "locale" if encoding is None and "b" not in mode else encoding
    if not (module := {".gz": "gzip", ".bz2": "bz2"}.get(os.path.splitext(filename)[1])):
        return open(filename, mode, encoding=encoding, errors=errors)
    stream = __import__(module).open(filename, mode)
    return stream if "b" in mode else io.TextIOWrapper(stream, encoding, errors)


def hook_encoded(encoding: str, errors: str | None = None) -> Any:
    """A hook that opens each file in an encoding."""
    return lambda filename, mode: open(filename, mode, encoding=encoding, errors=errors)


if __name__ == "__main__":
    __import__("_commands").run("fileinput")
