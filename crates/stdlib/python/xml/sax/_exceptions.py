"""The exceptions of SAX."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SAXException(Exception):
    """The base of the others. It can carry another exception."""

    def __init__(self, msg: str, exception: Any = None) -> None:
        super().__init__(msg)
        self._msg, self._exception = msg, exception

    def getMessage(self) -> str:
        """The message."""
        return self._msg

    def getException(self) -> Any:
        """The exception that caused it, or None."""
        return self._exception

    def __str__(self) -> str:
        return self._msg


class SAXParseException(SAXException):
    """A document is not well formed. It also serves as a locator of the fault."""

    def __init__(self, msg: str, exception: Any, locator: Any) -> None:
        super().__init__(msg, exception)
        self._place = (
            locator.getSystemId(),
            locator.getLineNumber(),
            locator.getColumnNumber(),
            locator.getPublicId(),
        )

    getSystemId, getLineNumber, getColumnNumber, getPublicId = (
        (lambda self, at=at: self._place[at]) for at in range(4)
    )

    def __str__(self) -> str:
        source, line, column = ("?" if it is None else it for it in self._place[:3])
        return f"{'<unknown>' if self._place[0] is None else source}:{line}:{column}: {self._msg}"


class SAXNotRecognizedException(SAXException):
    """A feature or a property is unknown."""


class SAXNotSupportedException(SAXException):
    """A feature or a property cannot be set that way."""


class SAXReaderNotAvailable(SAXNotSupportedException):
    """No parser could be made."""
