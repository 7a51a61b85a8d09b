"""`pickle._Pickler` and `pickle._Unpickler`, for dill and joblib. Their tables lead into the native steps."""

import _pickle
from types import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_native: Any = _pickle
_KINDS = {"none": type(None), "long": int, "picklebuffer": _pickle.PickleBuffer}
_KINDS |= {it.__name__: it for it in (bool, float, bytes, bytearray, str, tuple, list, dict, set, frozenset)}


class _Pickler(_native.ExtensiblePickler):  # type: ignore[misc]
    """Writes each object with the function that `dispatch` has for its type."""

    __module__ = "pickle"
    dispatch: dict[type, Any] = dict.fromkeys(_KINDS.values(), _native.ExtensiblePickler._save_built_in)
    dispatch[type] = _native.ExtensiblePickler.save_type
    dispatch[FunctionType] = _native.ExtensiblePickler.save_global


class _Unpickler(_native.ExtensibleUnpickler):  # type: ignore[misc]
    """Runs each opcode with the function that `dispatch` has for it."""

    __module__ = "pickle"
    dispatch: dict[int, Any] = {}  # noqa: RUF012

    def append(self, value: object) -> None:
        """Puts a value on the stack."""
        self.stack.append(value)

    def load(self) -> Any:
        """Reads the next pickle."""
        self._restart()
        while (opcode := self._opcode()) != ord("."):
            self.dispatch[opcode](self) if opcode in self.dispatch else self._execute(opcode)
        return self._pop()


def _loader(opcode: int) -> Any:
    return lambda self: self._execute(opcode)


for _name in _KINDS:
    setattr(_Pickler, f"save_{_name}", _Pickler._save_built_in)
for _name, (_opcode,) in _native._opcodes.items():
    _Unpickler.dispatch[_opcode] = _loader(_opcode)
    setattr(_Unpickler, f"load_{_name.lower()}", _Unpickler.dispatch[_opcode])
