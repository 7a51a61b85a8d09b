"""The exceptions of the mail client."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SMTPException(OSError):
    """The base of the others."""


class SMTPNotSupportedError(SMTPException):
    """The server lacks an extension."""


class SMTPServerDisconnected(SMTPException):
    """There is no connection."""


class SMTPResponseException(SMTPException):
    """The server answered with an error."""

    def __init__(self, code: int, msg: Any) -> None:
        self.smtp_code, self.smtp_error = self.args = code, msg


class SMTPSenderRefused(SMTPResponseException):
    """The server refused the sender."""

    def __init__(self, code: int, msg: Any, sender: str) -> None:
        self.smtp_code, self.smtp_error, self.sender = self.args = code, msg, sender


class SMTPRecipientsRefused(SMTPException):
    """The server refused every recipient."""

    def __init__(self, recipients: Any) -> None:
        self.recipients, self.args = recipients, (recipients,)


class SMTPDataError(SMTPResponseException):
    """The server refused the message."""


class SMTPConnectError(SMTPResponseException):
    """The server refused the connection."""


class SMTPHeloError(SMTPResponseException):
    """The server refused the greeting."""


class SMTPAuthenticationError(SMTPResponseException):
    """The server refused the login."""
