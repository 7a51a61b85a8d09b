"""Deprecated functions that older packages still import."""

import re
from warnings import warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _halves(pattern: str, is_front_optional: bool = False) -> Any:
    """Splits into the pattern's two groups, or else gives the whole text and `None`."""

    def split(text: str) -> Any:
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return found.groups()
        return (None, text) if is_front_optional else (text, None)

    return split


def _scheme(url: str) -> Any:
    scheme, rest = _halves("([^/:]+):(.*)", True)(url)
    return scheme and scheme.lower(), rest


def _host(url: str) -> Any:
    host, path = _halves("//([^/#?]*)(.*)", True)(url)
    return host, path if host is None or path[:1] in "/" else "/" + path


def _numeric_port(address: str, defport: int = -1) -> Any:
    host, port = _halves("(.*):(.*)")(address)
    return host, defport if not port else int(port) if port.isascii() and port.isdigit() else None


def _ascii_only(url: Any) -> Any:
    if isinstance(url, str) and not url.isascii():
        raise UnicodeError(f"URL {url!r} contains non-ASCII characters")
    return url


_FUNCTIONS: dict[str, Any] = {
    "splitattr": lambda url: (url.split(";")[0], url.split(";")[1:]),
    "splithost": _host,
    "splitnport": _numeric_port,
    "splitpasswd": _halves("(.*?):(.*)"),
    "splitport": _halves("(.*):([0-9]+)?"),
    "splitquery": _halves(r"(.*)\?(.*)"),
    "splittag": _halves("(.*)#(.*)"),
    "splittype": _scheme,
    "splituser": _halves("(.*)@(.*)", True),
    "splitvalue": _halves("(.*?)=(.*)"),
    "to_bytes": _ascii_only,
}


def find(name: str) -> Any:
    def call(*args: Any, **options: Any) -> Any:
        successor = "parse_qsl" if name == "splitvalue" else "urlparse"
        advice = "" if name == "to_bytes" else f", use urllib.parse.{successor}() instead"
        warn(f"urllib.parse.{name}() is deprecated as of 3.8{advice}", DeprecationWarning, stacklevel=2)
        return _FUNCTIONS[name](*args, **options)

    return call if name in _FUNCTIONS else None
