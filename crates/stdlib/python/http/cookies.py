"""Cookies as a server sees them: reading a Cookie header, and writing Set-Cookie headers."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BaseCookie", "CookieError", "SimpleCookie"]

_NAME = re.compile(r"[\w!#$%&'*+.^`|~:-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), *b",;", *range(127, 256))}
_ESCAPES |= {ord('"'): '\\"', ord("\\"): "\\\\"}
_ESCAPED = re.compile(r"\\(?:([0-3][0-7]{2})|(.))")
_PLAIN = r"\w!#%&'~`><@,:/$*+\-.^|)(?}{"
_PAIR = re.compile(
    rf"""\s*+([{_PLAIN}=][{_PLAIN}]*+)
    (?:\s*+=\s*+("(?:[^\\"]|\\.)*+" | \w{{3}},\s[\w\s-]{{9,11}}\s[\d:]{{8}}\sGMT | [{_PLAIN}=\[\]]*))?
    (?:\s*+;|\s++|\Z)""",
    re.ASCII | re.VERBOSE,
)


class CookieError(Exception):
    """A name or an attribute is not allowed."""


def _quote(text: Any) -> Any:
    return text if text is None or _NAME.fullmatch(text) else f'"{text.translate(_ESCAPES)}"'


def _unquote(text: Any) -> Any:
    if text is None or len(text) < 2 or not text[0] == text[-1] == '"':
        return text
    return _ESCAPED.sub(lambda found: chr(int(found[1], 8)) if found[1] else found[2], text[1:-1])


def _refuse_controls(*values: Any) -> None:
    if any(_CONTROL.search(str(it)) for it in values):
        raise CookieError(f"Control characters are not allowed in cookies {' '.join(map(repr, values))}")


class Morsel(dict[str, "Any"]):
    """One cookie. Its items are its attributes."""

    # Frameworks add to these two.
    _reserved = {it.lower(): it for it in ("expires", "Path", "Comment", "Domain", "Max-Age", "Secure")}  # noqa: RUF012
    _reserved |= {it.lower(): it for it in ("HttpOnly", "Version", "SameSite", "Partitioned")}
    _flags = {"httponly", "partitioned", "secure"}  # noqa: RUF012

    key = property(lambda self: self._key)
    value = property(lambda self: self._value)
    coded_value = property(lambda self: self._coded_value)

    def __init__(self) -> None:
        super().__init__(dict.fromkeys(self._reserved, ""))
        self._key: Any = None
        self._value: Any = None
        self._coded_value: Any = None

    def _attribute(self, name: str, value: Any) -> str:
        if not self.isReservedKey(name):
            raise CookieError(f"Invalid attribute {name.lower()!r}")
        _refuse_controls(name, value)
        return name.lower()

    def __setitem__(self, K: str, V: Any) -> None:
        super().__setitem__(self._attribute(K, V), V)

    def setdefault(self, key: str, val: Any = None) -> Any:
        return super().setdefault(self._attribute(key, val), val)

    def update(self, values: Any) -> None:  # type: ignore[override]
        super().update({self._attribute(name, it): it for name, it in dict(values).items()})

    def __ior__(self, values: Any) -> Any:  # type: ignore[misc]
        self.update(values)
        return self

    def __eq__(self, morsel: object) -> bool:
        if not isinstance(morsel, Morsel):
            return NotImplemented
        return super().__eq__(morsel) and self.__getstate__() == morsel.__getstate__()

    def __ne__(self, morsel: object) -> bool:
        return not self == morsel

    def copy(self) -> Morsel:
        twin = Morsel()
        dict.update(twin, self)
        vars(twin).update(vars(self))
        return twin

    def isReservedKey(self, K: str) -> bool:
        """Whether a name is that of an attribute."""
        return K.lower() in self._reserved

    def set(self, key: str, val: Any, coded_val: Any) -> None:
        """Sets the name, the value, and the value as it is sent."""
        if self.isReservedKey(key):
            raise CookieError(f"Attempt to set a reserved key {key!r}")
        if not _NAME.fullmatch(key):
            raise CookieError(f"Illegal key {key!r}")
        self.__setstate__({"key": key, "value": val, "coded_value": coded_val})

    def __getstate__(self) -> dict[str, Any]:
        return {"key": self._key, "value": self._value, "coded_value": self._coded_value}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _refuse_controls(*state.values())
        self._key, self._value, self._coded_value = state["key"], state["value"], state["coded_value"]

    def _written(self, name: str, value: Any) -> str:
        if name in self._flags:
            return self._reserved[name] if value else ""
        if name == "expires" and isinstance(value, int):
            import time
            from email.utils import formatdate

            value = formatdate(time.time() + value, usegmt=True)
        elif name == "comment" and isinstance(value, str):
            value = _quote(value)
        return f"{self._reserved[name]}={value}"

    def OutputString(self, attrs: Any = None) -> str:
        """The value of a Set-Cookie header, with all the attributes or the named ones."""
        wanted = self._reserved if attrs is None else [it.lower() for it in attrs]
        attributes = (
            self._written(name, it) for name, it in sorted(self.items()) if it != "" and name in wanted
        )
        return "; ".join([f"{self.key}={self.coded_value}", *filter(None, attributes)])

    def output(self, attrs: Any = None, header: str = "Set-Cookie:") -> str:
        """A whole header."""
        _refuse_controls(line := f"{header} {self.OutputString(attrs)}")
        return line

    __str__ = output

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.OutputString()}>"

    def js_output(self, attrs: Any = None) -> str:
        """A script element that sets the cookie."""
        _refuse_controls(text := self.OutputString(attrs))
        text = text.replace("\\", "\\\\").replace('"', '\\"').replace("<", "\\x3c")
        lines = '<script type="text/javascript">', "<!-- begin hiding", f'document.cookie = "{text}";'
        return "\n        ".join(["", *lines, "// end hiding -->", "</script>", ""])


class BaseCookie(dict[str, "Any"]):
    """Morsels by name."""

    def __init__(self, input: Any = None) -> None:
        if input:
            self.load(input)

    def value_decode(self, val: str) -> tuple[Any, str]:
        """The value and its coded form, from what was received."""
        return val, val

    def value_encode(self, val: Any) -> tuple[Any, str]:
        """The value and its coded form, from what a program gave."""
        return str(val), str(val)

    def __store(self, key: str, values: tuple[Any, str]) -> Any:
        morsel = self.get(key, Morsel())
        morsel.set(key, *values)
        super().__setitem__(key, morsel)
        return morsel

    def __setitem__(self, key: str, value: Any) -> None:
        if isinstance(value, Morsel):
            super().__setitem__(key, value)
        else:
            self.__store(key, self.value_encode(value))

    def output(self, attrs: Any = None, header: str = "Set-Cookie:", sep: str = "\r\n") -> str:
        """A header for each cookie."""
        return sep.join(self[name].output(attrs, header) for name in sorted(self))

    __str__ = output

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {' '.join(f'{name}={self[name].value!r}' for name in sorted(self))}>"

    def js_output(self, attrs: Any = None) -> str:
        """A script element for each cookie."""
        return "".join(self[name].js_output(attrs) for name in sorted(self))

    def load(self, rawdata: Any) -> None:
        """Adds the cookies in a header's value or a mapping. A malformed header adds none."""
        if not isinstance(rawdata, str):
            for name, value in rawdata.items():
                self[name] = value
            return
        cookies: list[tuple[str, str, dict[str, Any]]] = []
        at = 0
        while found := _PAIR.match(rawdata, at):
            at, (name, value) = found.end(), found.groups()
            if name[0] == "$":
                if cookies:
                    cookies[-1][2][name[1:]] = value
            elif name.lower() in Morsel._reserved:
                if not cookies or (value is None and name.lower() not in Morsel._flags):
                    return
                cookies[-1][2][name] = True if value is None else _unquote(value)
            elif value is None:
                return
            else:
                cookies.append((name, value, {}))
        for name, value, attributes in cookies:
            self.__store(name, self.value_decode(value)).update(attributes)


class SimpleCookie(BaseCookie):
    """Values are text, and are quoted where they have to be."""

    def value_decode(self, val: str) -> tuple[Any, str]:
        return _unquote(val), val

    def value_encode(self, val: Any) -> tuple[Any, str]:
        return str(val), _quote(str(val))
