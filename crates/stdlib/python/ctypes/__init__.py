"""The data types of C, over bytes that the interpreter owns. There are no addresses, and no native code."""

from types import SimpleNamespace as _Namespace

from ._data import Array, alignment, sizeof  # noqa: F401
from ._data import CData as _CData
from ._data import Simple as _SimpleCData
from ._pointers import POINTER, byref, cast, memmove, memset, pointer, string_at  # noqa: F401
from ._pointers import Pointer as _Pointer  # noqa: F401
from ._records import BigEndianStructure, BigEndianUnion, Structure, Union  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RTLD_LOCAL = DEFAULT_MODE = 0
RTLD_GLOBAL, LittleEndianStructure, LittleEndianUnion = 256, Structure, Union

for _names, _code in {
    "bool": "?", "char": "c", "wchar": "u", "byte int8": "b", "ubyte uint8": "B", "short int16": "h",
    "ushort uint16": "H", "int int32": "i", "uint uint32": "I", "long longlong int64 ssize_t time_t": "l",
    "ulong ulonglong uint64 size_t": "L", "float": "f", "double": "d", "void_p voidp": "P", "char_p": "z",
    "wchar_p": "Z",
}.items():  # fmt: skip
    _class = type(f"c_{_names.split()[0]}", (_SimpleCData,), {"_type_": _code, "__module__": __name__})
    globals().update({f"c_{name}": _class for name in _names.split()})


class py_object(_SimpleCData):
    """Holds any object."""

    _type_ = "O"


class ArgumentError(Exception):
    """An argument cannot be passed to a C function."""


def _buffer(kind: Any, text: type, init: Any, size: int | None) -> Any:
    if isinstance(init, int):
        return (kind * init)()
    if not isinstance(init, text):
        raise TypeError(init)
    made = (kind * (len(init) + 1 if size is None else size))()  # type: ignore[arg-type]
    made.value = init
    return made


def create_string_buffer(init: Any, size: int | None = None) -> Any:
    """An array of `c_char`, of a size or holding some bytes."""
    return _buffer(globals()["c_char"], bytes, init, size)


def create_unicode_buffer(init: Any, size: int | None = None) -> Any:
    """An array of `c_wchar`, of a size or holding some text."""
    return _buffer(globals()["c_wchar"], str, init, size)


c_buffer = create_string_buffer


def ARRAY(typ: Any, len: int) -> Any:
    """The same as `typ * len`."""
    return typ * len


def addressof(obj: Any) -> int:
    """Raises `NotImplementedError`."""
    raise NotImplementedError("objects have no addresses here")


class CDLL:
    """Raises `OSError`."""

    def __init__(self, name: Any, *args: Any, **kwargs: Any) -> None:
        raise OSError(f"{name}: native libraries cannot be loaded")


PyDLL = CDLL
cdll, pydll = _Namespace(LoadLibrary=CDLL), _Namespace(LoadLibrary=CDLL)


class _CFuncPtr(_CData):
    """The type of a pointer to a function. It can be a field, but none can be made."""

    _size_ = _alignment_ = 8

    def __init__(self, *args: Any) -> None:
        raise NotImplementedError("native functions cannot be called or made")


def CFUNCTYPE(restype: Any, *argtypes: Any, **options: Any) -> Any:
    """The type of a pointer to a function."""
    return type("CFunctionType", (_CFuncPtr,), {"_restype_": restype, "_argtypes_": argtypes})


PYFUNCTYPE = CFUNCTYPE
for _class in Array, Structure, Union:
    _class.__module__ = __name__
