"""Parsing a whole message from a string, bytes or a file."""

from ._policybase import compat32
from ._text import LINE_END, from_bytes
from .feedparser import BytesFeedParser, FeedParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BytesFeedParser", "BytesHeaderParser", "BytesParser", "FeedParser", "HeaderParser", "Parser"]


class Parser:
    """Parses text. `_class` makes each message, in place of the policy's factory."""

    def __init__(self, _class: Any = None, *, policy: Any = compat32) -> None:
        self._class, self.policy = _class, policy

    def _message(self, text: str, headersonly: bool) -> Any:
        parser = FeedParser(self._class, policy=self.policy)
        parser._reads_body = not headersonly
        parser.feed(text)
        return parser.close()

    def parse(self, fp: Any, headersonly: bool = False) -> Any:
        """The message in a file. With `headersonly`, its body stays one string."""
        return self._message("".join(iter(lambda: fp.read(1 << 16) or "", "")), headersonly)

    def parsestr(self, text: str, headersonly: bool = False) -> Any:
        """The message in a string."""
        return self._message("" if text is None else text, headersonly)


class HeaderParser(Parser):
    """Parses only the headers."""

    def parse(self, fp: Any, headersonly: bool = True) -> Any:
        return super().parse(fp, True)

    def parsestr(self, text: str, headersonly: bool = True) -> Any:
        return super().parsestr(text, True)


class BytesParser:
    """Parses bytes. It takes the arguments of `Parser`."""

    def __init__(self, *args: Any, **kw: Any) -> None:
        self.parser = Parser(*args, **kw)

    def parse(self, fp: Any, headersonly: bool = False) -> Any:
        """The message in a binary file, whose line endings are read as a text file's are."""
        return self.parser.parsestr(LINE_END.sub("\n", from_bytes(fp.read())), headersonly)

    def parsebytes(self, text: bytes, headersonly: bool = False) -> Any:
        """The message in some bytes."""
        return self.parser.parsestr(text.decode("ascii", "surrogateescape"), headersonly)


class BytesHeaderParser(BytesParser):
    """Parses only the headers."""

    def parse(self, fp: Any, headersonly: bool = True) -> Any:
        return super().parse(fp, True)

    def parsebytes(self, text: bytes, headersonly: bool = True) -> Any:
        return super().parsebytes(text, True)
