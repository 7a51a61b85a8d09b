"""The named tuples that hold the parts of a URL."""

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _marks(netloc: Any) -> Any:
    """The delimiters `@`, `:`, `[`, `]` and `%`, as text or as bytes."""
    return ("@", ":", "[", "]", "%") if isinstance(netloc, str) else (b"@", b":", b"[", b"]", b"%")


class _Authority:
    """The parts of a `netloc`, each `None` if it is absent."""

    __slots__ = ()
    netloc: Any

    @property
    def username(self) -> Any:
        at, colon, _, _, _ = _marks(self.netloc)
        user, found, _ = self.netloc.rpartition(at)
        return user.partition(colon)[0] if found else None

    @property
    def password(self) -> Any:
        at, colon, _, _, _ = _marks(self.netloc)
        _, found, password = self.netloc.rpartition(at)[0].partition(colon)
        return password if found else None

    def _host_and_port(self) -> Any:
        at, colon, opening, closing, _ = _marks(netloc := self.netloc)
        address = netloc.rpartition(at)[2]
        if opening not in address:
            host, _, port = address.partition(colon)
            return host, port
        host, _, after = address.partition(opening)[2].partition(closing)
        return host, after.partition(colon)[2]

    @property
    def hostname(self) -> Any:
        # The zone of an IPv6 address keeps its case.
        host = self._host_and_port()[0]
        host, percent, zone = host.partition(_marks(host)[4])
        return host.lower() + percent + zone or None

    @property
    def port(self) -> int | None:
        if not (digits := self._host_and_port()[1]):
            return None
        if not (digits.isascii() and digits.isdigit()):
            raise ValueError(f"Port could not be cast to integer value as {digits!r}")
        if int(digits) > 65535:
            raise ValueError("Port out of range 0-65535")
        return int(digits)


def _geturl(self: Any) -> Any:
    """The parts joined again."""
    from ._splitting import urlunparse, urlunsplit

    if len(self) > 2:
        return urlunsplit(self) if len(self) == 5 else urlunparse(self)
    return (
        self.url + ("#" if isinstance(self.url, str) else b"#") + self.fragment if self.fragment else self.url
    )


def _define(name: str, fields: str, *mixins: type) -> tuple[Any, Any]:
    """A type for text, and its twin for bytes."""

    def encode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return for_bytes(*(part.encode(encoding, errors) for part in self))

    def decode(self: Any, encoding: str = "ascii", errors: str = "strict") -> Any:
        return for_text(*(part.decode(encoding, errors) for part in self))

    bases = namedtuple(name, fields), *mixins
    shared = {"__slots__": (), "__module__": "urllib.parse", "geturl": _geturl}
    for_text = type(name, bases, shared | {"encode": encode})
    for_bytes = type(name + "Bytes", bases, shared | {"decode": decode})
    return for_text, for_bytes


DefragResult, DefragResultBytes = _define("DefragResult", "url fragment")
SplitResult, SplitResultBytes = _define("SplitResult", "scheme netloc path query fragment", _Authority)
ParseResult, ParseResultBytes = _define("ParseResult", "scheme netloc path params query fragment", _Authority)
