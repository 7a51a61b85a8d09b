"""Parsing a message that arrives in pieces. The pieces are kept, and parsed together by `close`."""

import re

from . import errors
from ._policybase import compat32
from ._text import from_bytes
from .message import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BytesFeedParser", "FeedParser"]

_HEADER_LINE = re.compile(r"(?:From |[!-9;-~]*:|[ \t])[^\r\n]*(?:\r\n?|\n)?")
_LINE_END = re.compile(r"\r\n?|\n")
_BOUNDARY_END = re.compile(r"(--)?[ \t]*(?:\r\n?|\n|\Z)")
_FULL_LINES = re.compile(r"(?:[^\r\n]+(?:\r\n?|\n)?)*+")


def _chomped(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")


def _boundaries(text: str, boundary: str) -> Any:
    """Yields where each boundary line starts and ends, and whether it is the closing one."""
    mark, at = f"--{boundary}", -1
    while (at := text.find(mark, at + 1)) >= 0:
        if (not at or text[at - 1] in "\r\n") and (rest := _BOUNDARY_END.match(text, at + len(mark))):
            yield at, rest.end(), bool(rest[1])


class FeedParser:
    """Collects text, and makes a message of it."""

    def __init__(self, _factory: Any = None, *, policy: Any = compat32) -> None:
        self.policy = policy
        self._pieces: list[str] = []
        self._factory = _factory or policy.message_factory or Message
        self._options = {"policy": policy}
        self._reads_body = True
        if _factory is not None:
            try:
                _factory(policy=policy)
            except TypeError:
                self._options = {}

    def feed(self, data: Any) -> None:
        """Adds text, which may end anywhere."""
        if not isinstance(data, str):
            raise TypeError(f"string argument expected, got {type(data).__name__!r}")
        self._pieces.append(data)

    def close(self) -> Any:
        """The message."""
        text, self._pieces = "".join(self._pieces), []
        root = self._factory(**self._options)
        self._fill(root, text)
        if self._reads_body and root.get_content_maintype() == "multipart" and not root.is_multipart():
            self.policy.handle_defect(root, errors.MultipartInvariantViolationDefect())
        return root

    def _add_part(self, parent: Any, text: str) -> Any:
        part = self._factory(**self._options)
        if parent.get_content_type() == "multipart/digest":
            part.set_default_type("message/rfc822")
        parent.attach(part)
        return self._fill(part, text)

    def _fill(self, message: Any, text: str) -> Any:
        """Gives a message its headers and body. Returns the message that holds the end of the text."""
        body = self._read_headers(message, text)
        kind = message.get_content_type() if self._reads_body else ""
        if kind == "message/delivery-status":
            return self._read_status_blocks(message, body)
        if kind.startswith("message/"):
            return self._add_part(message, body)
        if kind.startswith("multipart/"):
            self._read_parts(message, body)
        else:
            message.set_payload(body)
        return message

    def _read_headers(self, message: Any, text: str) -> str:
        """Returns the body."""
        lines, at = [], 0
        while found := _HEADER_LINE.match(text, at):
            lines.append(found[0])
            at = found.end()
        if found := _LINE_END.match(text, at):
            at = found.end()
        elif at < len(text):
            self.policy.handle_defect(message, errors.MissingHeaderBodySeparatorDefect())
        body = text[at:]
        if len(lines) > 1 and lines[-1].startswith("From "):
            body = lines.pop() + body
        fields: list[list[str]] = []
        is_open = False
        for number, line in enumerate(lines):
            if line[0] in " \t":
                if is_open:
                    fields[-1].append(line)
                else:
                    self.policy.handle_defect(message, errors.FirstHeaderLineIsContinuationDefect(line))
            elif is_open := not line.startswith(("From ", ":")):
                fields.append([line])
            elif line[0] == ":":
                self.policy.handle_defect(message, errors.InvalidHeaderDefect("Missing header name."))
            elif number:
                self.policy.handle_defect(message, errors.MisplacedEnvelopeHeaderDefect(line))
            else:
                message.set_unixfrom(_chomped(line))
        for field in fields:
            message.set_raw(*self.policy.header_source_parse(field))
        return body

    def _read_status_blocks(self, message: Any, body: str) -> Any:
        """A delivery status is blocks of headers with blank lines between them."""
        at = 0
        while block := _FULL_LINES.match(body, at):
            last = self._add_part(message, block[0])
            blank = _LINE_END.match(body, block.end())
            if not blank or (at := blank.end()) == len(body):
                break
        return last

    def _read_parts(self, message: Any, body: str) -> None:
        if (boundary := message.get_boundary()) is None:
            self.policy.handle_defect(message, errors.NoBoundaryInMultipartDefect())
            message.set_payload(body)
            return
        if str(message.get("content-transfer-encoding", "8bit")).lower() not in ("7bit", "8bit", "binary"):
            self.policy.handle_defect(message, errors.InvalidMultipartContentTransferEncodingDefect())
        marks = _boundaries(body, boundary)
        first, start, is_closed = next(marks, (len(body), 0, True))
        if is_closed:
            self.policy.handle_defect(message, errors.StartBoundaryNotFoundDefect())
            message.set_payload(body[:first])
            message.epilogue = ""
            return
        if first:
            message.preamble = _chomped(body[:first])
        for at, after, is_closed in marks:
            if at > start:
                self._read_part(message, body[start:at])
                if is_closed:
                    message.epilogue = body[after:]
                    return
            start = after
        self._read_part(message, body[start:])
        self.policy.handle_defect(message, errors.CloseBoundaryNotFoundDefect())

    def _read_part(self, message: Any, text: str) -> None:
        # The line ending before a boundary belongs to the boundary.
        last = self._add_part(message, text)
        if last.get_content_maintype() == "multipart":
            last.epilogue = _chomped(last.epilogue) if last.epilogue else None
        elif isinstance(last._payload, str):
            last._payload = _chomped(last._payload)


class BytesFeedParser(FeedParser):
    """Collects bytes, and makes a message of them."""

    def feed(self, data: Any) -> None:
        super().feed(from_bytes(data))
