"""The environment variables. Changes reach other programs only if the script owns the process."""

import os
from collections.abc import Iterator, Mapping, MutableMapping

from _os import _environment, _is_process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"str expected, not {type(value).__name__}")
    return value


def _from_bytes(value: object) -> str:
    if not isinstance(value, bytes):
        raise TypeError(f"bytes expected, not {type(value).__name__}")
    return os.fsdecode(value)


class _Environ(MutableMapping):  # type: ignore[type-arg]
    """A view of the variables, which are kept as text. `inward` and `outward` convert to and from that."""

    __module__ = "os"

    def __init__(self, values: dict[str, str], inward: Any, outward: Any) -> None:
        self._values, self._inward, self._outward = values, inward, outward

    def __getitem__(self, key: Any) -> Any:
        if (value := self._values.get(self._inward(key))) is None:
            raise KeyError(key) from None
        return self._outward(value)

    def __setitem__(self, key: Any, value: Any) -> None:
        key, value = self._inward(key), self._inward(value)
        os.putenv(key, value)
        self._values[key] = value

    def __delitem__(self, key: Any) -> None:
        os.unsetenv(self._inward(key))
        if self._values.pop(self._inward(key), None) is None:
            raise KeyError(key) from None

    def __iter__(self) -> Iterator[Any]:
        return map(self._outward, list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"environ({self.copy()!r})"

    def __or__(self, other: Mapping[Any, Any]) -> dict[Any, Any]:
        return {**self, **other} if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Mapping[Any, Any]) -> dict[Any, Any]:
        return {**other, **self} if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Mapping[Any, Any]) -> Self:
        self.update(other)
        return self

    def get(self, key: Any, default: Any = None) -> Any:
        value = self._values.get(self._inward(key))
        return default if value is None else self._outward(value)

    def copy(self) -> dict[Any, Any]:
        return {self._outward(key): self._outward(value) for key, value in self._values.items()}


_variables = dict(_environment())
environ, environb = _Environ(_variables, _text, str), _Environ(_variables, _from_bytes, os.fsencode)


def reload_environ() -> None:
    """Brings into `environ` the changes that went past it."""
    if _is_process():
        _variables.clear()
        _variables.update(_environment())


def getenv(key: str, default: Any = None) -> Any:
    """A variable's value, or `default` if it is not set."""
    return os.environ.get(key, default)


def getenvb(key: bytes, default: Any = None) -> Any:
    """Like `getenv`, with bytes."""
    return os.environb.get(key, default)


def get_exec_path(env: Mapping[Any, Any] | None = None) -> list[str]:
    """The folders that `PATH` lists."""
    if env is None:
        return os.environ.get("PATH", os.defpath).split(":")
    found = [env[key] for key in env if (key == b"PATH" if isinstance(key, bytes) else key == "PATH")]
    if len(found) > 1:
        raise ValueError("env cannot contain 'PATH' and b'PATH' keys")
    return os.fsdecode(found[0] if found else os.defpath).split(":")
