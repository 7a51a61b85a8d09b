"""Temporary files and folders, which only their owner can read."""

import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

__all__ = [
    "TMP_MAX", "NamedTemporaryFile", "SpooledTemporaryFile", "TemporaryDirectory", "TemporaryFile",
    "gettempdir", "gettempdirb", "gettempprefix", "gettempprefixb", "mkdtemp", "mkstemp", "mktemp",
    "tempdir",
]  # fmt: skip

TMP_MAX = 20
template = "tmp"
tempdir: Any = None

_LETTERS = (b"abcdefghijklmnopqrstuvwxyz0123456789_" * 7)[:256]


def gettempprefix() -> str:
    """How the names of temporary files start."""
    return template


def gettempprefixb() -> bytes:
    """Like `gettempprefix`, as bytes."""
    return os.fsencode(template)


def gettempdir() -> str:
    """The folder for temporary files: the first of the usual ones that can be written to."""
    global tempdir
    if tempdir is None:
        named = [os.environ[name] for name in ("TMPDIR", "TEMP", "TMP") if os.environ.get(name)]
        candidates = [*named, "/tmp", "/var/tmp", "/usr/tmp", "."]
        for folder in candidates:
            try:
                descriptor, path = mkstemp(dir=folder)
            except OSError:
                continue
            os.close(descriptor)
            os.unlink(path)
            tempdir = os.path.dirname(path)
            break
        else:
            raise FileNotFoundError(2, f"No usable temporary directory found in {candidates}")
    return os.fsdecode(tempdir)


def gettempdirb() -> bytes:
    """Like `gettempdir`, as bytes."""
    return os.fsencode(gettempdir())


def _noise() -> bytes:
    try:
        return os.urandom(8)
    except PermissionError:
        # The host withholds entropy. A name that is taken is passed over in any case.
        from random import Random

        return Random().randbytes(8)


def _create(make: Callable[[Any], Any], suffix: Any, prefix: Any, dir: Any) -> tuple[Any, Any]:
    """Calls `make` with random paths until one is free, and returns its result and that path."""
    kinds = {isinstance(os.fspath(part), bytes) for part in (suffix, prefix, dir) if part is not None}
    kinds = kinds or {isinstance(tempdir, bytes)}
    if len(kinds) > 1:
        raise TypeError("Can't mix bytes and non-bytes in path components.")
    folder = os.path.abspath(gettempdir() if dir is None else os.fsdecode(dir))
    start = os.path.join(folder, template if prefix is None else os.fsdecode(prefix))
    for _ in range(TMP_MAX):
        text = start + _noise().translate(_LETTERS).decode() + os.fsdecode(suffix or "")
        path = os.fsencode(text) if True in kinds else text
        try:
            return make(path), path
        except FileExistsError:
            continue
    raise FileExistsError(17, "No usable temporary file name found")


def mkstemp(suffix: Any = None, prefix: Any = None, dir: Any = None, text: bool = False) -> tuple[int, Any]:
    """Makes a file, and returns its descriptor and its path. Removing it is up to the caller."""
    flags = os.O_RDWR | os.O_CREAT | os.O_EXCL
    return _create(lambda path: os.open(path, flags, 0o600), suffix, prefix, dir)


def mkdtemp(suffix: Any = None, prefix: Any = None, dir: Any = None) -> Any:
    """Makes a folder, and returns its path. Removing it is up to the caller."""
    return _create(lambda path: os.mkdir(path, 0o700), suffix, prefix, dir)[1]


def mktemp(suffix: str = "", prefix: str = template, dir: Any = None) -> Any:
    """A path that is free now, although someone else may take it first."""

    def check(path: str) -> None:
        if os.path.lexists(path):
            raise FileExistsError

    return _create(check, suffix, prefix, dir)[1]


def _warn(message: str) -> None:
    # Until that module is loaded, this kind of warning is ignored.
    if warnings := sys.modules.get("warnings"):
        warnings.warn(message, ResourceWarning, stacklevel=3)


class _TemporaryFileWrapper:
    """An open file that is removed when it is done with."""

    def __init__(self, file: Any, name: Any, delete: bool = True, delete_on_close: bool = True) -> None:
        self.file, self.name, self.delete, self._delete_on_close = file, name, delete, delete_on_close

    def __getattr__(self, name: str) -> Any:
        found = getattr(vars(self)["file"], name)
        # The closure holds this object, so that the file outlasts the call.
        return (
            (lambda *args, **kwargs: getattr(self.file, name)(*args, **kwargs)) if callable(found) else found
        )

    def __iter__(self) -> Iterator[Any]:
        return (line for line in self.file if self)

    def __enter__(self) -> Self:
        self.file.__enter__()
        return self

    def _finish(self, removes: bool) -> None:
        try:
            self.file.close()
        finally:
            if removes and self.delete:
                self.delete = False
                if os.path.lexists(self.name):
                    os.unlink(self.name)

    def __exit__(self, *details: object) -> None:
        self._finish(True)

    def __del__(self) -> None:
        was_open, description = not getattr(self.file, "closed", True), repr(self.file)
        self._finish(True)
        if was_open:
            _warn(f"Implicitly cleaning up <{type(self).__name__} file={description}>")

    def close(self) -> None:
        self._finish(self._delete_on_close)


def _open(place: tuple[Any, Any, Any], mode: str, **options: Any) -> tuple[Any, Any]:
    descriptor, path = mkstemp(*place)
    unclaimed = [descriptor]
    try:
        return open(path, mode, **options, opener=lambda *_: unclaimed.pop()), path
    except BaseException:
        os.unlink(path)
        if unclaimed:
            os.close(descriptor)
        raise


def NamedTemporaryFile(
    mode: str = "w+b",
    buffering: int = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    delete: bool = True,
    *,
    errors: Any = None,
    delete_on_close: bool = True,
) -> _TemporaryFileWrapper:
    """An open temporary file whose path is its `name`."""
    file, path = _open(
        (suffix, prefix, dir), mode, buffering=buffering, encoding=encoding, errors=errors, newline=newline
    )
    return _TemporaryFileWrapper(file, path, delete, delete_on_close)


def TemporaryFile(
    mode: str = "w+b",
    buffering: int = -1,
    encoding: Any = None,
    newline: Any = None,
    suffix: Any = None,
    prefix: Any = None,
    dir: Any = None,
    *,
    errors: Any = None,
) -> Any:
    """An open temporary file that no path leads to."""
    file, path = _open(
        (suffix, prefix, dir), mode, buffering=buffering, encoding=encoding, errors=errors, newline=newline
    )
    os.unlink(path)
    binary = getattr(file, "buffer", file)
    getattr(binary, "raw", binary).name = file.fileno()
    return file


def _forwarded(name: str) -> Any:
    if name in ("closed", "encoding", "errors", "newlines"):
        return property(lambda self: getattr(self._file, name))
    # A method that the script keeps must reach the real file once there is one.
    return lambda self, *args, **options: getattr(self._file, name)(*args, **options)


class SpooledTemporaryFile(io.IOBase):
    """A temporary file that stays in memory until it is longer than `max_size`, or needs a descriptor."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(
        self,
        max_size: int = 0,
        mode: str = "w+b",
        buffering: int = -1,
        encoding: Any = None,
        newline: Any = None,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        *,
        errors: Any = None,
    ) -> None:
        self._file: Any = (
            io.BytesIO() if "b" in mode else io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)
        )
        self._max_size, self._rolled, self.mode = max_size, False, mode
        self._spill: Callable[[], Any] = lambda: TemporaryFile(  # noqa: SIM115
            mode, buffering, encoding, newline, suffix, prefix, dir, errors=errors
        )

    close, closed, detach, encoding, errors = map(
        _forwarded, ["close", "closed", "detach", "encoding", "errors"]
    )
    flush, isatty, newlines, read, read1 = map(_forwarded, ["flush", "isatty", "newlines", "read", "read1"])
    readable, readinto, readinto1, readline = map(
        _forwarded, ["readable", "readinto", "readinto1", "readline"]
    )
    readlines, seek, seekable, tell, writable = map(
        _forwarded, ["readlines", "seek", "seekable", "tell", "writable"]
    )

    @property
    def name(self) -> Any:
        return getattr(self._file, "name", None)

    def __del__(self) -> None:
        if hasattr(self, "_file") and not self.closed:
            self.close()
            _warn(f"Unclosed file {self!r}")

    def rollover(self) -> None:
        """Moves the contents to a real file."""
        if not self._rolled:
            position, file = self._file.tell(), self._spill()
            getattr(file, "buffer", file).write(getattr(self._file, "buffer", self._file).getvalue())
            file.seek(position)
            self._file, self._rolled = file, True

    def fileno(self) -> Any:
        self.rollover()
        return self._file.fileno()

    def write(self, s: Any) -> Any:
        count = self._file.write(s)
        if not self._rolled and 0 < self._max_size < self._file.tell():
            self.rollover()
        return count

    def writelines(self, iterable: Iterable[Any]) -> None:
        for line in iterable:
            self.write(line)

    def truncate(self, size: int | None = None) -> Any:
        if size is not None and size > self._max_size:
            self.rollover()
        return self._file.truncate(size)


class TemporaryDirectory:
    """A temporary folder, which is removed with all that it holds when it is done with."""

    __class_getitem__: Any = classmethod(type(list[int]))
    _is_due = False

    def __init__(
        self,
        suffix: Any = None,
        prefix: Any = None,
        dir: Any = None,
        ignore_cleanup_errors: bool = False,
        *,
        delete: bool = True,
    ) -> None:
        # A finalizer may be too late to import it.
        import shutil

        self.name, self._remove_tree = mkdtemp(suffix, prefix, dir), shutil.rmtree
        self._ignores_errors, self._is_due = ignore_cleanup_errors, delete

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __enter__(self) -> Any:
        return self.name

    def __exit__(self, *details: object) -> None:
        if self._is_due:
            self.cleanup()

    def __del__(self) -> None:
        if self._is_due:
            self.cleanup()
            _warn(f"Implicitly cleaning up {self!r}")

    def cleanup(self) -> None:
        """Removes the folder now."""
        self._is_due = False
        self._remove_tree(self.name, ignore_errors=True)
        if not os.path.isdir(self.name) or os.path.islink(self.name):
            return
        # What is left may be protected by permissions that its owner can lift.
        try:
            os.chmod(self.name, 0o700)
            for folder, inner, _ in os.walk(self.name):
                for path in [os.path.join(folder, name) for name in inner]:
                    if not os.path.islink(path):
                        os.chmod(path, 0o700)
        except OSError:
            pass
        self._remove_tree(self.name, ignore_errors=self._ignores_errors)
