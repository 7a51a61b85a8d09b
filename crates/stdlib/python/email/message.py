"""Messages: headers, and a payload that is text or a list of further messages."""

import binascii
from io import BytesIO, StringIO

from ._headers import HeaderBlock, _formatparam, tspecials  # noqa: F401
from ._policybase import compat32
from ._text import from_bytes, has_raw_bytes, lenient_base64, to_bytes
from .charset import Charset
from .iterators import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["EmailMessage", "Message"]

# Each of these can hold the ones before it.
_NESTING = ("related", "alternative", "mixed")
_BODY_SUBTYPES = {"text/plain", "text/html", "multipart/related", "multipart/alternative"}


def _uudecoded(data: bytes) -> bytes:
    """The file in uuencoded data, or the data itself if it holds none."""
    import re

    found = re.search(rb"(?ms)^begin [0-7]+ [^\n]*\n(.*?)(?:^[ \t]*end\s*$|\Z)", data)
    if not found or b"" in (lines := found[1].splitlines()):
        return data
    try:
        # Some encoders pad a line beyond the length that its first character gives.
        return b"".join(binascii.a2b_uu(line[: (((line[0] - 32) & 63) * 4 + 5) // 3]) for line in lines)
    except binascii.Error:
        return data


class Message(HeaderBlock):
    """A message, with the interface of Python 3.2."""

    walk = walk

    def __init__(self, policy: Any = compat32) -> None:
        self.policy, self._headers, self._default_type = policy, [], "text/plain"
        self._payload: Any = None
        self._charset: Any = None
        self._unixfrom: str | None = None
        self.preamble: str | None = None
        self.epilogue: str | None = None
        self.defects: list[Any] = []

    def __str__(self) -> str:
        return self.as_string()

    def __bytes__(self) -> bytes:
        return self.as_bytes()

    def as_string(self, unixfrom: bool = False, maxheaderlen: int | None = 0, policy: Any = None) -> str:
        """The whole message as text."""
        from .generator import Generator

        Generator(file := StringIO(), False, maxheaderlen, policy=policy or self.policy).flatten(
            self, unixfrom
        )
        return file.getvalue()

    def as_bytes(self, unixfrom: bool = False, policy: Any = None) -> bytes:
        """The whole message as bytes."""
        from .generator import BytesGenerator

        BytesGenerator(file := BytesIO(), False, policy=policy or self.policy).flatten(self, unixfrom)
        return file.getvalue()

    def is_multipart(self) -> bool:
        """Whether the payload is a list of messages."""
        return isinstance(self._payload, list)

    def get_unixfrom(self) -> str | None:
        """The envelope line."""
        return self._unixfrom

    def set_unixfrom(self, unixfrom: str | None) -> None:
        """Sets the envelope line."""
        self._unixfrom = unixfrom

    def attach(self, payload: Any) -> None:
        """Adds a part."""
        if self._payload is None:
            self._payload = []
        if not hasattr(self._payload, "append"):
            raise TypeError("Attach is not valid on a message with a non-multipart payload")
        self._payload.append(payload)

    def get_payload(self, i: int | None = None, decode: bool = False) -> Any:
        """The payload, or one part of it. `decode` undoes the transfer encoding, and gives bytes."""
        payload = self._payload
        if self.is_multipart():
            return None if decode else payload if i is None else payload[i]
        if i is not None:
            raise TypeError(f"Expected list, got {type(payload)}")
        if not isinstance(payload, str):
            return payload
        if decode:
            return self._decoded(to_bytes(payload))
        if not has_raw_bytes(payload):
            return payload
        try:
            data = payload.encode("ascii", "surrogateescape")
            return data.decode(self.get_content_charset("ascii"), "replace")
        except LookupError:
            return data.decode("ascii", "replace")
        except UnicodeEncodeError:
            return payload

    def _decoded(self, data: bytes) -> bytes:
        header = self.get("content-transfer-encoding", "")
        match getattr(header, "cte", None) or str(header).strip().lower():
            case "quoted-printable":
                return binascii.a2b_qp(data)
            case "base64":
                data, defects = lenient_base64(data.translate(None, b"\r\n"))
                for defect in defects:
                    self.policy.handle_defect(self, defect)
            case "uuencode" | "x-uuencode" | "uue" | "x-uue":
                return _uudecoded(data)
        return data

    def set_payload(self, payload: Any, charset: Any = None) -> None:
        """Replaces the payload. With a character set, also encodes it."""
        if charset is not None and hasattr(payload, "encode"):
            charset = charset if isinstance(charset, Charset) else Charset(charset)
            payload = payload.encode(charset.output_charset, "surrogateescape")
        self._payload = from_bytes(payload) if hasattr(payload, "decode") else payload
        if charset is not None:
            self.set_charset(charset)

    def get_charset(self) -> Any:
        """What `set_charset` was given."""
        return self._charset

    def set_charset(self, charset: Any) -> None:
        """Names the character set, and encodes the payload as that requires unless it is encoded already."""
        if charset is None:
            self._charset = None
            self.del_param("charset")
            return
        self._charset = charset = charset if isinstance(charset, Charset) else Charset(charset)
        if "MIME-Version" not in self:
            self["MIME-Version"] = "1.0"
        self.set_param("charset", charset.get_output_charset())
        if "Content-Transfer-Encoding" in self:
            return
        if callable(encoding := charset.get_body_encoding()):
            encoding(self)
            return
        payload = self._payload
        if payload and (payload.isascii() or has_raw_bytes(payload)):
            payload = to_bytes(payload)
        self._payload = charset.body_encode(payload)
        self["Content-Transfer-Encoding"] = encoding

    def get_charsets(self, failobj: Any = None) -> list[Any]:
        """The character set of the message, and of each part."""
        return [part.get_content_charset(failobj) for part in self.walk()]


def _is_about_content(header: tuple[str, Any]) -> bool:
    return header[0].lower().startswith("content-")


def _related_root(message: Any) -> Any:
    parts, start = message.get_payload(), message.get_param("start")
    return next((it for it in parts if start and it["content-id"] == start), parts[0] if parts else None)


def _bodies(part: Any) -> Any:
    """Yields each part that could be shown as the body, after its subtype."""
    if part.is_attachment():
        return
    main, sub = part.get_content_type().split("/")
    if main == "text":
        yield sub, part
    elif main == "multipart" and part.is_multipart():
        if sub != "related":
            for inner in part.iter_parts():
                yield from _bodies(inner)
        else:
            yield sub, part
            if (root := _related_root(part)) is not None:
                yield from _bodies(root)


class MIMEPart(Message):
    """A part of a message, with the current interface."""

    def __init__(self, policy: Any = None) -> None:
        super().__init__(__import__("email.policy").policy.default if policy is None else policy)

    def __str__(self) -> str:
        return self.as_string(policy=self.policy.clone(utf8=True))

    def as_string(self, unixfrom: bool = False, maxheaderlen: int | None = None, policy: Any = None) -> str:
        return super().as_string(unixfrom, maxheaderlen, policy)

    def is_attachment(self) -> bool:
        """Whether the disposition is `attachment`."""
        header = self.get("content-disposition")
        return header is not None and header.content_disposition == "attachment"

    def get_body(self, preferencelist: Any = ("related", "html", "plain")) -> Any:
        """The part that best serves as the body, or None."""
        found = (it for it in _bodies(self) if it[0] in preferencelist)
        return min(found, key=lambda it: preferencelist.index(it[0]), default=(None, None))[1]

    def iter_parts(self) -> Any:
        """Yields the immediate parts."""
        yield from self.get_payload() if self.is_multipart() else ()

    def iter_attachments(self) -> Any:
        """Yields the immediate parts that are not a form of the body."""
        main, sub = self.get_content_type().split("/")
        if main != "multipart" or sub == "alternative" or not self.is_multipart():
            return
        if sub == "related":
            root = _related_root(self)
            yield from [part for part in self.get_payload() if part is not root]
            return
        unseen = set(_BODY_SUBTYPES)
        for part in list(self.get_payload()):
            if (kind := part.get_content_type()) in unseen and not part.is_attachment():
                unseen.remove(kind)
            else:
                yield part

    def get_content(self, *args: Any, content_manager: Any = None, **kw: Any) -> Any:
        """The content, as the content manager gives it."""
        return (content_manager or self.policy.content_manager).get_content(self, *args, **kw)

    def set_content(self, *args: Any, content_manager: Any = None, **kw: Any) -> None:
        """Replaces the content, through the content manager."""
        (content_manager or self.policy.content_manager).set_content(self, *args, **kw)

    def _become(self, subtype: str, boundary: str | None) -> None:
        """Moves the content into the first part of a new multipart."""
        main, sub = self.get_content_type().split("/")
        if main == "multipart" and sub in _NESTING[_NESTING.index(subtype) :]:
            raise ValueError(f"Cannot convert {sub} to {subtype}")
        inner = type(self)(policy=self.policy)
        inner._headers, inner._payload = list(filter(_is_about_content, self._headers)), self._payload
        self.clear_content()
        self._payload = [inner] if inner._headers else []
        self["Content-Type"] = f"multipart/{subtype}"
        if boundary is not None:
            self.set_param("boundary", boundary)

    def make_related(self, boundary: str | None = None) -> None:
        """Becomes multipart/related."""
        self._become("related", boundary)

    def make_alternative(self, boundary: str | None = None) -> None:
        """Becomes multipart/alternative."""
        self._become("alternative", boundary)

    def make_mixed(self, boundary: str | None = None) -> None:
        """Becomes multipart/mixed."""
        self._become("mixed", boundary)

    def _add(self, subtype: str, disposition: str | None, args: Any, kw: Any) -> None:
        if self.get_content_type() != f"multipart/{subtype}":
            getattr(self, f"make_{subtype}")()
        part = type(self)(policy=self.policy)
        part.set_content(*args, **kw)
        if disposition and "content-disposition" not in part:
            part["Content-Disposition"] = disposition
        self.attach(part)

    def add_related(self, *args: Any, **kw: Any) -> None:
        """Adds something that the body refers to. The arguments are those of `set_content`."""
        self._add("related", "inline", args, kw)

    def add_alternative(self, *args: Any, **kw: Any) -> None:
        """Adds another form of the body."""
        self._add("alternative", None, args, kw)

    def add_attachment(self, *args: Any, **kw: Any) -> None:
        """Adds an attachment."""
        self._add("mixed", "attachment", args, kw)

    def clear(self) -> None:
        """Removes the payload and every header."""
        self._headers, self._payload = [], None

    def clear_content(self) -> None:
        """Removes the payload and the Content- headers."""
        self._headers, self._payload = [it for it in self._headers if not _is_about_content(it)], None


class EmailMessage(MIMEPart):
    """A whole message, with the current interface."""

    def set_content(self, *args: Any, **kw: Any) -> None:
        super().set_content(*args, **kw)
        if "MIME-Version" not in self:
            self["MIME-Version"] = "1.0"
