"""The types of WSGI, for annotations."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

__all__ = ["ErrorStream", "FileWrapper", "InputStream", "StartResponse", "WSGIApplication", "WSGIEnvironment"]


class StartResponse(Protocol):
    """What an application calls with its status and headers."""

    def __call__(
        self, status: str, headers: list[tuple[str, str]], exc_info: Any = ..., /
    ) -> Callable[[bytes], object]: ...


WSGIEnvironment = dict[str, Any]
WSGIApplication = Callable[[WSGIEnvironment, StartResponse], Iterable[bytes]]


class InputStream(Protocol):
    """`wsgi.input`."""

    def __iter__(self) -> Iterator[bytes]: ...
    def readlines(self, hint: int = ..., /) -> list[bytes]: ...
    def readline(self, size: int = ..., /) -> bytes: ...
    def read(self, size: int = ..., /) -> bytes: ...


class ErrorStream(Protocol):
    """`wsgi.errors`."""

    def write(self, s: str, /) -> object: ...
    def writelines(self, seq: list[str], /) -> object: ...
    def flush(self) -> object: ...


class FileWrapper(Protocol):
    """`wsgi.file_wrapper`."""

    def __call__(self, file: Any, block_size: int = ..., /) -> Iterable[bytes]: ...
