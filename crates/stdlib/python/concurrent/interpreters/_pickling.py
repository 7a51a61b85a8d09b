"""Pickling that can also send code, and that finds the names of the main program in its stand-in."""

import builtins
import marshal
import pickle
import sys
from importlib import import_module
from io import BytesIO
from types import CodeType, FunctionType, ModuleType

from ._crossing import STAND_IN, main_file, main_namespace, stand_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(it) for it in code.co_consts if isinstance(it, CodeType)))


def _travels_as_code(function: FunctionType) -> bool:
    """Whether it needs nothing but built-ins, or has no name by which the other side could find it."""
    if function.__closure__:
        return False
    is_in_main = function.__module__ in ("__main__", STAND_IN)
    if "<" in function.__qualname__ or (is_in_main and main_file() is None):
        return True
    return (
        is_in_main
        and not vars(function)
        and function.__globals__.keys().isdisjoint(_names_in(function.__code__))
    )


def _rebuild(code: CodeType, defaults: Any, keyword_defaults: Any) -> FunctionType:
    namespace = main_namespace()
    namespace.setdefault("__builtins__", builtins)
    return FunctionType(code, namespace, None, defaults, None, keyword_defaults)


def _helpers(function: FunctionType) -> dict[str, Any]:
    """The functions and modules that it names. Its other globals may change, so they are not copied."""
    named = {name: function.__globals__.get(name) for name in sorted(_names_in(function.__code__))}
    return {name: value for name, value in named.items() if isinstance(value, FunctionType | ModuleType)}


def _bind(function: FunctionType, helpers: dict[str, Any]) -> None:
    function.__globals__.update(helpers)


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, FunctionType) and _travels_as_code(value):
            parts = value.__code__, value.__defaults__, value.__kwdefaults__
            # As its state, these come after the function itself, so they may lead back to it.
            return _rebuild, parts, _helpers(value), None, None, _bind
        if isinstance(value, ModuleType):
            return import_module, (value.__name__,)
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in ("__main__", STAND_IN):
            is_here = hasattr(sys.modules.get("__main__"), name.partition(".")[0])
            module = STAND_IN if (module == STAND_IN or not is_here) and stand_in() else "__main__"
        return super().find_class(module, name)


def dumps(value: Any) -> bytes:
    _Pickler(file := BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


def loads(data: bytes) -> Any:
    return _Unpickler(BytesIO(data)).load()
