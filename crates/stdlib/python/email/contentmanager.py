"""Turning the content of a part into an object, and an object into content."""

from binascii import b2a_qp

from . import base64mime, quoprimime
from ._text import from_bytes
from .charset import ALIASES
from .errors import HeaderDefect
from .message import Message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ContentManager:
    """Handlers that read content, by media type, and that store it, by class."""

    def __init__(self) -> None:
        self.get_handlers: dict[str, Any] = {}
        self.set_handlers: dict[Any, Any] = {}

    def add_get_handler(self, key: str, handler: Any) -> None:
        """Registers a reader for a type, a main type, or "" for any."""
        self.get_handlers[key] = handler

    def add_set_handler(self, typekey: Any, handler: Any) -> None:
        """Registers a storer for a class, a class's name, or None for any."""
        self.set_handlers[typekey] = handler

    def get_content(self, msg: Any, *args: Any, **kw: Any) -> Any:
        """Calls the closest reader."""
        for key in msg.get_content_type(), msg.get_content_maintype(), "":
            if key in self.get_handlers:
                return self.get_handlers[key](msg, *args, **kw)
        raise KeyError(msg.get_content_type())

    def set_content(self, msg: Any, obj: Any, *args: Any, **kw: Any) -> None:
        """Clears the content, and calls the closest storer."""
        if msg.get_content_maintype() == "multipart":
            raise TypeError("set_content not valid on multipart")
        keys: list[Any] = []
        for kind in type(obj).__mro__:
            keys += kind, f"{kind.__module__}.{kind.__qualname__}", kind.__qualname__, kind.__name__
        for key in *keys, None:
            if key in self.set_handlers:
                msg.clear_content()
                self.set_handlers[key](msg, obj, *args, **kw)
                return
        raise KeyError(keys[1])


def get_text_content(msg: Any, errors: str = "replace") -> Any:
    """The text of a part."""
    return msg.get_payload(decode=True).decode(msg.get_param("charset", "ASCII"), errors)


def get_non_text_content(msg: Any) -> Any:
    """The bytes of a part."""
    return msg.get_payload(decode=True)


def get_message_content(msg: Any) -> Any:
    """The message inside a part."""
    return msg.get_payload(0)


def _start(msg: Any, kind: str, headers: Any) -> None:
    msg["Content-Type"] = kind
    for header in headers or ():
        if not hasattr(header, "name"):
            header = msg.policy.header_factory(*msg.policy.header_source_parse([header]))
        if header.defects:
            fault: HeaderDefect = header.defects[0]
            raise ValueError(f"Invalid header: {header.fold(policy=msg.policy)}") from fault
        msg[header.name] = header


def _finish(msg: Any, cte: str, disposition: Any, filename: Any, cid: Any, params: Any) -> None:
    msg["Content-Transfer-Encoding"] = cte
    if disposition is not None or filename is not None:
        msg["Content-Disposition"] = "attachment" if disposition is None else disposition
    if filename is not None:
        msg.set_param("filename", filename, header="Content-Disposition", replace=True)
    if cid is not None:
        msg["Content-ID"] = cid
    for name, value in (params or {}).items():
        msg.set_param(name, value)


def _best_encoding(lines: list[bytes], policy: Any) -> str:
    if max(map(len, lines), default=0) <= (policy.max_line_length or 998):
        if all(map(bytes.isascii, lines)):
            return "7bit"
        if policy.cte_type == "8bit":
            return "8bit"
    sample = policy.linesep.encode().join([*lines[:10], b""])
    as_qp = quoprimime.body_encode(sample.decode("latin-1"), policy.max_line_length or 998)
    return "base64" if len(as_qp) > base64mime.header_length(sample) + 1 else "quoted-printable"


def _base64_lines(data: Any, policy: Any) -> str:
    return base64mime.body_encode(data, (policy.max_line_length or 998) // 4 * 4)


def set_text_content(
    msg: Any,
    string: str,
    subtype: str = "plain",
    charset: str = "utf-8",
    cte: str | None = None,
    disposition: Any = None,
    filename: Any = None,
    cid: Any = None,
    params: Any = None,
    headers: Any = None,
) -> None:
    """Stores text, in the plainest transfer encoding that the policy allows unless `cte` names one."""
    _start(msg, f"text/{subtype}", headers)
    lines, policy = string.encode(charset).splitlines(), msg.policy
    data = b"\n".join(lines) + b"\n"
    match cte := cte or _best_encoding(lines, policy):
        case "7bit":
            payload = data.decode("ascii")
        case "8bit":
            payload = from_bytes(data)
        case "quoted-printable":
            payload = quoprimime.body_encode(data.decode("latin-1"), policy.max_line_length or 998)
        case "base64":
            payload = _base64_lines(data.replace(b"\n", policy.linesep.encode()), policy)
        case _:
            raise ValueError(f"Unknown content transfer encoding {cte}")
    msg.set_payload(payload)
    msg.set_param("charset", ALIASES.get(charset, charset), replace=True)
    _finish(msg, cte, disposition, filename, cid, params)


def set_bytes_content(
    msg: Any,
    data: Any,
    maintype: str,
    subtype: str,
    cte: str = "base64",
    disposition: Any = None,
    filename: Any = None,
    cid: Any = None,
    params: Any = None,
    headers: Any = None,
) -> None:
    """Stores bytes."""
    _start(msg, f"{maintype}/{subtype}", headers)
    match cte:
        case "base64":
            payload = _base64_lines(data, msg.policy)
        case "quoted-printable":
            payload = b2a_qp(data, istext=False, quotetabs=True).decode("ascii")
        case "7bit":
            payload = str(data, "ascii")
        case _:
            payload = from_bytes(data)
    msg.set_payload(payload)
    _finish(msg, cte, disposition, filename, cid, params)


def set_message_content(
    msg: Any,
    message: Any,
    subtype: str = "rfc822",
    cte: str | None = None,
    disposition: Any = None,
    filename: Any = None,
    cid: Any = None,
    params: Any = None,
    headers: Any = None,
) -> None:
    """Stores a message. RFC 2046 limits the encodings that it may have."""
    if subtype == "partial":
        raise ValueError("message/partial is not supported for Message objects")
    allowed = {"rfc822": ("8bit", "7bit", "binary"), "external-body": ("7bit",)}.get(
        subtype, (cte or "7bit",)
    )
    if cte is not None and cte not in allowed:
        raise ValueError(f"message/{subtype} parts do not support cte={cte}")
    _start(msg, f"message/{subtype}", headers)
    msg.set_payload([message])
    _finish(msg, cte or allowed[0], disposition, filename, cid, params)


raw_data_manager = ContentManager()
raw_data_manager.get_handlers = {
    "text": get_text_content,
    **dict.fromkeys(("application", "audio", "image", "video"), get_non_text_content),
    **dict.fromkeys(("message/external-body", "message/rfc822"), get_message_content),
    "message": lambda msg: bytes(msg.get_payload(0)),
}
raw_data_manager.set_handlers = {str: set_text_content, Message: set_message_content}
raw_data_manager.set_handlers |= dict.fromkeys((bytes, bytearray, memoryview), set_bytes_content)
