"""One cookie."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHOWN = (
    "version", "name", "value", "port", "port_specified", "domain", "domain_specified", "domain_initial_dot",
    "path", "path_specified", "secure", "expires", "discard", "comment", "comment_url",
)  # fmt: skip


class Cookie:
    """A cookie and its attributes. A `_specified` flag says that the server gave the attribute."""

    def __init__(
        self,
        version: Any,
        name: str,
        value: str | None,
        port: str | None,
        port_specified: bool,
        domain: str,
        domain_specified: bool,
        domain_initial_dot: bool,
        path: str,
        path_specified: bool,
        secure: bool,
        expires: Any,
        discard: bool,
        comment: str | None,
        comment_url: str | None,
        rest: Any,
        rfc2109: bool = False,
    ) -> None:
        if port is None and port_specified is True:
            raise ValueError("if port is None, port_specified must be false")
        self.version, self.name, self.value = None if version is None else int(version), name, value
        self.port, self.port_specified, self.path, self.path_specified = (
            port,
            port_specified,
            path,
            path_specified,
        )
        self.domain, self.domain_specified = domain.lower(), domain_specified
        self.domain_initial_dot, self.secure, self.discard = domain_initial_dot, secure, discard
        self.expires = None if expires is None else int(float(expires))
        self.comment, self.comment_url, self.rfc2109, self._rest = (
            comment,
            comment_url,
            rfc2109,
            dict(rest or {}),
        )

    def has_nonstandard_attr(self, name: str) -> bool:
        """Whether there is an attribute such as HttpOnly."""
        return name in self._rest

    def get_nonstandard_attr(self, name: str, default: Any = None) -> Any:
        """The value of such an attribute."""
        return self._rest.get(name, default)

    def set_nonstandard_attr(self, name: str, value: Any) -> None:
        """Sets such an attribute."""
        self._rest[name] = value

    def is_expired(self, now: float | None = None) -> bool:
        """Whether its time has passed."""
        return self.expires is not None and self.expires <= (time.time() if now is None else now)

    def __str__(self) -> str:
        pair = self.name if self.value is None else f"{self.name}={self.value}"
        return f"<Cookie {pair} for {self.domain}{'' if self.port is None else ':' + self.port}{self.path}>"

    def __repr__(self) -> str:
        fields = "".join(f"{name}={getattr(self, name)!r}, " for name in _SHOWN)
        return f"{type(self).__name__}({fields}rest={self._rest!r}, rfc2109={self.rfc2109!r})"
