"""The interface of policies, and the one that behaves as Python 3.2 did."""

import re
from abc import ABC, abstractmethod

from ._text import UNKNOWN_8BIT, has_raw_bytes
from .header import Header

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Compat32", "Policy", "compat32"]

_NAME = re.compile("[!-9;-~]+")


def validate_header_name(name: str) -> None:
    """Refuses a name that would not be read back as one."""
    if not _NAME.fullmatch(name):
        raise ValueError(f"Header field name contains invalid characters: {name!r}")


def split_source(lines: list[str]) -> tuple[str, str]:
    """The name and the still folded value in a header's lines."""
    name, _, value = "".join(lines).partition(":")
    return name, value.lstrip(" \t\r\n").rstrip("\r\n")


class Policy(ABC):
    """Unchangeable settings, and the methods through which headers enter and leave a message."""

    cte_type = "8bit"
    linesep = "\n"
    mangle_from_ = False
    max_line_length: int | None = 78
    message_factory: Any = None
    raise_on_defect = False
    verify_generated_headers = True

    def __init__(self, **kw: Any) -> None:
        self._adopt(kw)

    def _adopt(self, settings: dict[str, Any]) -> None:
        for name in settings:
            if not hasattr(self, name):
                raise TypeError(f"{name!r} is an invalid keyword argument for {type(self).__name__}")
        vars(self).update(settings)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={it!r}' for name, it in vars(self).items())})"

    def __setattr__(self, name: str, value: Any) -> None:
        fault = f"attribute {name!r} is read-only" if hasattr(self, name) else f"has no attribute {name!r}"
        raise AttributeError(f"{type(self).__name__!r} object {fault}")

    def clone(self, **kw: Any) -> Any:
        """A copy with some settings changed."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._adopt(kw)
        return twin

    def __add__(self, other: Any) -> Any:
        return self.clone(**vars(other))

    def handle_defect(self, obj: Any, defect: Exception) -> None:
        """Raises a defect or registers it, as `raise_on_defect` says."""
        if self.raise_on_defect:
            raise defect
        self.register_defect(obj, defect)

    def register_defect(self, obj: Any, defect: Exception) -> None:
        """Adds a defect to an object's list."""
        obj.defects.append(defect)

    def header_max_count(self, name: str) -> Any:
        """How many headers of a name a program may add, or None for any number."""
        return None

    @abstractmethod
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, Any]:
        """The name and value to store for a header that was parsed."""
        raise NotImplementedError

    @abstractmethod
    def header_store_parse(self, name: str, value: Any) -> tuple[str, Any]:
        """The name and value to store for a header that a program sets."""
        raise NotImplementedError

    @abstractmethod
    def header_fetch_parse(self, name: str, value: Any) -> Any:
        """What a program gets for a stored value."""
        raise NotImplementedError

    @abstractmethod
    def fold(self, name: str, value: Any) -> str:
        """A stored header as lines of text."""
        raise NotImplementedError

    @abstractmethod
    def fold_binary(self, name: str, value: Any) -> bytes:
        """A stored header as lines of bytes."""
        raise NotImplementedError


class Compat32(Policy):
    """Headers are plain strings, or `Header` objects if they hold undecoded bytes."""

    mangle_from_ = True

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, Any]:
        return split_source(sourcelines)

    def header_store_parse(self, name: str, value: Any) -> tuple[str, Any]:
        validate_header_name(name)
        return name, value

    def header_fetch_parse(self, name: str, value: Any) -> Any:
        is_raw = isinstance(value, str) and has_raw_bytes(value)
        return Header(value, UNKNOWN_8BIT, header_name=name) if is_raw else value

    def _lines(self, name: str, value: Any, keeps_bytes: bool) -> str:
        if isinstance(value, str):
            if not has_raw_bytes(value):
                value = Header(value, header_name=name)
            elif not keeps_bytes:
                value = Header(value, UNKNOWN_8BIT, header_name=name)
        if value is not None and not isinstance(value, str):
            value = value.encode(linesep=self.linesep, maxlinelen=self.max_line_length or 0)
        return f"{name}: {value or ''}{self.linesep}"

    def fold(self, name: str, value: Any) -> str:
        return self._lines(name, value, False)

    def fold_binary(self, name: str, value: Any) -> bytes:
        return self._lines(name, value, self.cte_type != "7bit").encode("ascii", "surrogateescape")


compat32 = Compat32()
