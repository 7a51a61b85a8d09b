"""What the writer and the reader of pickles agree on."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HIGHEST_PROTOCOL = DEFAULT_PROTOCOL = 5

# Protocols below 3 use Python 2's names. These are the ones whose targets exist here.
OLD_MODULES = {"builtins": "__builtin__", "copyreg": "copy_reg", "queue": "Queue", "reprlib": "repr"}
OLD_GLOBALS = {
    ("builtins", "range"): ("__builtin__", "xrange"),
    ("builtins", "str"): ("__builtin__", "unicode"),
    ("builtins", "int"): ("__builtin__", "long"),
    ("builtins", "chr"): ("__builtin__", "unichr"),
    ("builtins", "zip"): ("itertools", "izip"),
    ("builtins", "map"): ("itertools", "imap"),
    ("builtins", "filter"): ("itertools", "ifilter"),
    ("functools", "reduce"): ("__builtin__", "reduce"),
    ("sys", "intern"): ("__builtin__", "intern"),
    ("itertools", "filterfalse"): ("itertools", "ifilterfalse"),
    ("itertools", "zip_longest"): ("itertools", "izip_longest"),
    ("collections", "UserDict"): ("UserDict", "IterableUserDict"),
    ("collections", "UserList"): ("UserList", "UserList"),
    ("collections", "UserString"): ("UserString", "UserString"),
}


class PickleError(Exception):
    """The base of this module's errors."""

    __module__ = "_pickle"


class PicklingError(PickleError):
    """An object cannot be written."""

    __module__ = "_pickle"


class UnpicklingError(PickleError):
    """The data is not a valid pickle."""

    __module__ = "_pickle"


class PickleBuffer:
    """Marks a buffer that may travel outside the pickle."""

    __module__ = "pickle"
    __slots__ = ("__weakref__", "_view")

    def __init__(self, buffer: Any, /) -> None:
        self._view: memoryview | None = memoryview(buffer)

    def __buffer__(self, flags: int, /) -> memoryview:
        if self._view is None:
            raise ValueError("operation forbidden on released PickleBuffer object")
        return memoryview(self._view)

    def raw(self) -> memoryview:
        """The memory as a flat run of bytes."""
        view = self.__buffer__(0)
        if not view.contiguous:
            raise BufferError("cannot extract raw buffer from non-contiguous buffer")
        return view.cast("B")

    def release(self) -> None:
        """Lets go of the buffer."""
        self._view = None
