"""The environment variables. Changes stay inside the interpreter."""

import os
from collections.abc import Iterator, Mapping, MutableMapping

from _os import _environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"str expected, not {type(value).__name__}")
    return value


def putenv(name: Any, value: Any, /) -> None:
    """Checks a variable that is meant for child processes, of which there are none."""
    name, value = os.fsdecode(name), os.fsdecode(value)
    if "\0" in name + value:
        raise ValueError("embedded null byte")
    if "=" in name:
        raise ValueError("illegal environment variable name")
    if not name:
        raise OSError(22, "Invalid argument")


def unsetenv(name: Any, /) -> None:
    """Checks the name of a variable to be hidden from child processes, of which there are none."""
    putenv(name, "")


class _Environ(MutableMapping[str, str]):
    __module__ = "os"

    def __init__(self) -> None:
        self._values = dict(_environment())

    def __getitem__(self, key: str) -> str:
        return self._values[_text(key)]

    def __setitem__(self, key: str, value: str) -> None:
        putenv(_text(key), _text(value))
        self._values[key] = value

    def __delitem__(self, key: str) -> None:
        del self._values[_text(key)]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"environ({self._values!r})"

    def __or__(self, other: Mapping[str, str]) -> dict[str, str]:
        return {**self, **other} if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Mapping[str, str]) -> dict[str, str]:
        return {**other, **self} if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Mapping[str, str]) -> Self:
        self.update(other)
        return self

    def copy(self) -> dict[str, str]:
        return dict(self._values)


environ = _Environ()


def reload_environ() -> None:
    """Does nothing, since no change to the environment can go past `environ`."""


def getenv(key: str, default: Any = None) -> Any:
    """A variable's value, or `default` if it is not set."""
    return os.environ.get(key, default)


def get_exec_path(env: Mapping[str, str] | None = None) -> list[str]:
    """The folders that `PATH` lists."""
    return (os.environ if env is None else env).get("PATH", os.defpath).split(":")
