"""The package's exceptions, and the defects that parsers record instead of raising them."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class MessageError(Exception):
    """The base of the package's exceptions."""


class MessageParseError(MessageError):
    """A message cannot be parsed."""


class HeaderParseError(MessageParseError):
    """A header cannot be parsed."""


class BoundaryError(MessageParseError):
    """No longer raised."""


class MultipartConversionError(MessageError, TypeError):
    """A part was attached to a message that cannot have parts."""


class CharsetError(MessageError):
    """A character set cannot be used."""


class HeaderWriteError(MessageError):
    """A header would not be read back as one header."""


class MessageDefect(ValueError):
    """Something wrong that a parser has worked around."""

    def __init__(self, line: Any = None) -> None:
        if line is not None:
            super().__init__(line)
        self.line = line


class NoBoundaryInMultipartDefect(MessageDefect):
    """A multipart type has no `boundary` parameter."""


class StartBoundaryNotFoundDefect(MessageDefect):
    """The boundary never appears."""


class CloseBoundaryNotFoundDefect(MessageDefect):
    """The last part is not closed."""


class FirstHeaderLineIsContinuationDefect(MessageDefect):
    """An indented line has no header to continue."""


class MisplacedEnvelopeHeaderDefect(MessageDefect):
    """A `From ` line stands among the headers."""


class MissingHeaderBodySeparatorDefect(MessageDefect):
    """The body starts without a blank line."""


MalformedHeaderDefect = MissingHeaderBodySeparatorDefect


class MultipartInvariantViolationDefect(MessageDefect):
    """A multipart message has no parts."""


class InvalidMultipartContentTransferEncodingDefect(MessageDefect):
    """A multipart message claims to be encoded as a whole."""


class UndecodableBytesDefect(MessageDefect):
    """A header has bytes that are not of its character set."""


class InvalidBase64PaddingDefect(MessageDefect):
    """Base64 is wrongly padded."""


class InvalidBase64CharactersDefect(MessageDefect):
    """Base64 has characters outside its alphabet."""


class InvalidBase64LengthDefect(MessageDefect):
    """Base64 has one character too many to be decoded."""


class HeaderDefect(MessageDefect):
    """Something wrong within one header."""


class InvalidHeaderDefect(HeaderDefect):
    """A header breaks its grammar."""


class HeaderMissingRequiredValue(HeaderDefect):
    """A header is empty."""


class NonPrintableDefect(HeaderDefect):
    """A header has control characters."""

    def __init__(self, non_printables: Any) -> None:
        super().__init__(non_printables)
        self.non_printables = non_printables

    def __str__(self) -> str:
        return f"the following ASCII non-printables found in header: {self.non_printables}"


class ObsoleteHeaderDefect(HeaderDefect):
    """A header uses the obsolete syntax of RFC 5322."""


class NonASCIILocalPartDefect(HeaderDefect):
    """The part of an address before the @ is not ASCII."""


class InvalidDateDefect(HeaderDefect):
    """A date cannot be read."""
