"""Stores objects as bytes and brings them back, in the formats that CPython uses."""

from io import BytesIO

from ._format import (
    DEFAULT_PROTOCOL,
    HIGHEST_PROTOCOL,
    PickleBuffer,
    PickleError,
    PicklingError,
    UnpicklingError,
)
from ._reader import Unpickler
from ._writer import Pickler, whichmodule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEFAULT_PROTOCOL", "HIGHEST_PROTOCOL", "PickleBuffer", "PickleError", "Pickler", "PicklingError"]
__all__ += ["Unpickler", "UnpicklingError", "dump", "dumps", "load", "loads", "whichmodule"]

format_version = "5.0"


def dump(
    obj: object,
    file: Any,
    protocol: int | None = None,
    *,
    fix_imports: bool = True,
    buffer_callback: Any = None,
) -> None:
    """Writes an object to a binary file."""
    Pickler(file, protocol, fix_imports, buffer_callback).dump(obj)


def dumps(
    obj: object, protocol: int | None = None, *, fix_imports: bool = True, buffer_callback: Any = None
) -> bytes:
    """The pickle of an object."""
    Pickler(file := BytesIO(), protocol, fix_imports, buffer_callback).dump(obj)
    return file.getvalue()


def load(file: Any, **options: Any) -> Any:
    """Reads an object from a binary file. The options are those of `Unpickler`."""
    return Unpickler(file, **options).load()


def loads(data: Any, /, **options: Any) -> Any:
    """The object that a pickle holds. The options are those of `Unpickler`."""
    return Unpickler(BytesIO(data), **options).load()


# Programs that extend CPython's Python implementation ask for it by these names.
_Pickler, _Unpickler, _dump, _dumps, _load, _loads = Pickler, Unpickler, dump, dumps, load, loads
