"""The exceptions of `urllib.request`."""

from io import BytesIO

from .response import addinfourl

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ContentTooShortError", "HTTPError", "URLError"]


class URLError(OSError):
    """A URL cannot be opened. `reason` is a message or another exception."""

    def __init__(self, reason: Any, filename: Any = None) -> None:
        self.args, self.reason = (reason,), reason
        if filename is not None:
            self.filename = filename

    def __str__(self) -> str:
        return f"<urlopen error {self.reason}>"


class HTTPError(URLError, addinfourl):
    """The server answered with an error. This is also that response."""

    reason = property(lambda self: self.msg)
    headers = property(lambda self: self.hdrs, lambda self, headers: setattr(self, "hdrs", headers))

    def __init__(self, url: str, code: int, msg: str, hdrs: Any, fp: Any) -> None:
        addinfourl.__init__(self, BytesIO() if fp is None else fp, hdrs, url, code)
        self.msg, self.filename = msg, url

    def __str__(self) -> str:
        return f"HTTP Error {self.code}: {self.msg}"

    def __repr__(self) -> str:
        return f"<HTTPError {self.code}: {self.msg!r}>"


class ContentTooShortError(URLError):
    """A download was shorter than its Content-Length."""

    def __init__(self, message: str, content: Any) -> None:
        super().__init__(message)
        self.content = content
