"""Stores objects as bytes and brings them back, in the formats that CPython uses."""

import _pickle
from _pickle import (
    PickleBuffer,
    PickleError,
    Pickler,
    PicklingError,
    Unpickler,
    UnpicklingError,
    dump,
    dumps,
    load,
    loads,
)
from copyreg import dispatch_table  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEFAULT_PROTOCOL", "HIGHEST_PROTOCOL", "PickleBuffer", "PickleError", "Pickler", "PicklingError"]
__all__ += ["FALSE", "TRUE", "Unpickler", "UnpicklingError", "dump", "dumps", "load", "loads"]

HIGHEST_PROTOCOL = DEFAULT_PROTOCOL = 5
FALSE, TRUE = b"I00\n", b"I01\n"
format_version = "5.0"
compatible_formats = ["1.0", "1.1", "1.2", "1.3", "2.0", "3.0", "4.0", "5.0"]
bytes_types = bytes, bytearray

_native: Any = _pickle
whichmodule = _native.whichmodule
globals().update(_native._opcodes)
__all__ += list(_native._opcodes)

_dump, _dumps, _load, _loads = dump, dumps, load, loads


def __getattr__(name: str) -> Any:
    if name in ("_Pickler", "_Unpickler"):
        return globals().setdefault(name, getattr(__import__("_pickle_steps"), name))
    raise AttributeError(f"module 'pickle' has no attribute {name!r}")


def encode_long(x: int) -> bytes:
    """An integer in two's complement, lowest byte first, in as few bytes as it takes."""
    return x.to_bytes(max(x, ~x).bit_length() // 8 + 1 if x else 0, "little", signed=True)


def decode_long(data: bytes) -> int:
    """The opposite of `encode_long`."""
    return int.from_bytes(data, "little", signed=True)


def _getattribute(holder: Any, path: list[str]) -> Any:
    """Follows a list of attribute names. cloudpickle imports this."""
    for name in path:
        holder = getattr(holder, name)
    return holder


if __name__ == "__main__":
    __import__("_commands").run("pickle")
