"""A list of response headers, seen as a mapping."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_IN_NAME, _IN_VALUE = re.compile(r"[\x00-\x1f\x7f]"), re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


def _checked(text: Any, forbidden: re.Pattern[str] = _IN_NAME) -> Any:
    if type(text) is not str:
        raise AssertionError(f"Header names/values must be of type str (got {text!r})")
    if forbidden.search(text):
        raise ValueError("Control characters not allowed in headers")
    return text


def _pair(name: str, value: str) -> tuple[str, str]:
    return _checked(name), _checked(value, _IN_VALUE)


class Headers:
    """Changes the list that it was given. Names are compared without case, and a missing one gives None."""

    def __init__(self, headers: Any = None) -> None:
        self._headers = [] if headers is None else headers
        if type(self._headers) is not list:
            raise TypeError("Headers must be a list of name/value tuples")
        for name, value in self._headers:
            _pair(name, value)

    def __len__(self) -> int:
        return len(self._headers)

    def __getitem__(self, name: str) -> Any:
        return self.get(name)

    def __contains__(self, name: str) -> bool:
        return bool(self.get_all(name))

    def __setitem__(self, name: str, val: str) -> None:
        pair = _pair(name, val)
        del self[name]
        self._headers.append(pair)

    def __delitem__(self, name: str) -> None:
        self._headers[:] = [it for it in self._headers if it[0].lower() != name.lower()]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._headers!r})"

    def __str__(self) -> str:
        return "".join(f"{name}: {value}\r\n" for name, value in self._headers) + "\r\n"

    def __bytes__(self) -> bytes:
        return str(self).encode("latin-1")

    def get_all(self, name: str) -> list[str]:
        """The values of the headers of a name."""
        wanted = _checked(name).lower()
        return [value for key, value in self._headers if key.lower() == wanted]

    def get(self, name: str, default: Any = None) -> Any:
        """The first value of a name."""
        return [*self.get_all(name), default][0]

    def setdefault(self, name: str, value: str) -> Any:
        """The first value of a name, which is added if there is none."""
        if name not in self:
            self._headers.append(_pair(name, value))
        return self[name]

    def keys(self) -> list[str]:
        """The name of each header."""
        return [name for name, _ in self._headers]

    def values(self) -> list[str]:
        """The value of each header."""
        return [value for _, value in self._headers]

    def items(self) -> list[tuple[str, str]]:
        """A copy of the list."""
        return list(self._headers)

    def add_header(self, _name: str, _value: str | None, **_params: str | None) -> None:
        """Adds a header with parameters. An underscore in a keyword stands for a dash."""
        parts = [] if _value is None else [_checked(_value, _IN_VALUE)]
        for key, value in _params.items():
            escaped = "" if value is None else re.sub(r'(["\\])', r"\\\1", _checked(value, _IN_VALUE))
            parts.append(key.replace("_", "-") + (escaped and f'="{escaped}"'))
        self._headers.append(_pair(_name, "; ".join(parts)))
