"""The types of the files that `open` returns."""

from abc import abstractmethod
from types import new_class
from typing import AnyStr, Generic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "typing"


def _interface(name: str, base: Any, argument: Any, methods: str, properties: str = "") -> Any:
    body: dict[str, Any] = {"__slots__": (), "__module__": "typing"}
    body |= {it: abstractmethod(lambda self, *args, **kwargs: None) for it in methods.split()}
    body |= {it: property(abstractmethod(lambda self: None)) for it in properties.split()}
    return new_class(name, (base[argument],), {}, lambda scope: scope.update(body))


_METHODS = "close fileno flush isatty read readable readline readlines seek seekable tell truncate writable"
IO = _interface("IO", Generic, AnyStr, f"{_METHODS} write writelines __enter__ __exit__", "mode name closed")
BinaryIO = _interface("BinaryIO", IO, bytes, "")
TextIO = _interface("TextIO", IO, str, "", "buffer encoding errors line_buffering newlines")
