"""Writing a message out as text or bytes."""

import re
from copy import copy
from io import BytesIO, StringIO

from ._text import LINE_END, has_raw_bytes
from .errors import HeaderWriteError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["BytesGenerator", "DecodedGenerator", "Generator"]

_FROM_LINE = re.compile("^From ", re.MULTILINE)
_UNFOLDED_BREAK = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^ \t]")


def _fresh_boundary(text: str) -> str:
    import random

    while (boundary := f"{'=' * 15}{random.getrandbits(63):019}==") in text:
        pass
    return boundary


class Generator:
    """Writes text. Packages override `_write_headers`, `_write_lines` and the `_handle_` methods."""

    _buffer: Any = StringIO

    def __init__(
        self, outfp: Any, mangle_from_: Any = None, maxheaderlen: Any = None, *, policy: Any = None
    ) -> None:
        self._fp, self.maxheaderlen, self.policy = outfp, maxheaderlen, policy
        self._mangle_from_ = (policy is None or policy.mangle_from_) if mangle_from_ is None else mangle_from_
        self._relabelled: Any = None

    def write(self, s: str) -> None:
        """Writes to the file."""
        self._fp.write(s)

    def clone(self, fp: Any) -> Any:
        """A generator with the same settings that writes elsewhere."""
        return type(self)(fp, self._mangle_from_, None, policy=self.policy)

    def flatten(self, msg: Any, unixfrom: bool = False, linesep: str | None = None) -> None:
        """Writes a message, after its envelope line if `unixfrom` is true."""
        own, original = self.policy, msg.policy
        policy = original if own is None else own
        changes = {"linesep": linesep, "max_line_length": self.maxheaderlen}
        if changes := {name: it for name, it in changes.items() if it is not None}:
            policy = policy.clone(**changes)
        self._NL = policy.linesep
        self.policy = msg.policy = policy
        try:
            if unixfrom:
                import time

                self.write((msg.get_unixfrom() or f"From nobody {time.ctime(time.time())}") + self._NL)
            self._write(msg)
        finally:
            self.policy, msg.policy = own, original

    def _write(self, msg: Any) -> None:
        # The body comes first, since it can change the boundary or the encoding that the headers name.
        file, self._fp, self._relabelled = self._fp, self._buffer(), None
        try:
            self._dispatch(msg)
        finally:
            body, self._fp = self._fp.getvalue(), file
        msg = msg if self._relabelled is None else self._relabelled
        getattr(msg, "_write_headers", lambda _: self._write_headers(msg))(self)
        file.write(body)

    def _dispatch(self, msg: Any) -> None:
        main, sub = (it.replace("-", "_") for it in (msg.get_content_maintype(), msg.get_content_subtype()))
        handler = getattr(self, f"_handle_{main}_{sub}", None) or getattr(self, f"_handle_{main}", None)
        (handler or self._writeBody)(msg)

    def _folded(self, name: str, value: Any) -> Any:
        return self.policy.fold(name, value)

    def _write_headers(self, msg: Any) -> None:
        for name, value in msg.raw_items():
            folded = self._folded(name, value)
            if self.policy.verify_generated_headers:
                text = folded if isinstance(folded, str) else folded.decode("latin-1")
                if not text.endswith(self._NL):
                    raise HeaderWriteError(f"folded header does not end with {self._NL!r}: {folded!r}")
                if _UNFOLDED_BREAK.search(text.removesuffix(self._NL)):
                    raise HeaderWriteError(f"folded header contains newline: {folded!r}")
            (self.write if isinstance(folded, str) else self._fp.write)(folded)
        self.write(self._NL)

    def _write_lines(self, lines: str) -> None:
        self.write(self._NL.join(LINE_END.split(lines)))

    def _write_prose(self, text: str) -> None:
        self._write_lines(_FROM_LINE.sub(">From ", text) if self._mangle_from_ else text)

    def _keeps_bytes(self) -> bool:
        return False

    def _handle_text(self, msg: Any) -> None:
        if (payload := msg.get_payload()) is None:
            return
        if not isinstance(payload, str):
            raise TypeError(f"string payload expected: {type(payload)}")
        if isinstance(msg._payload, str) and has_raw_bytes(msg._payload):
            if self._keeps_bytes():
                payload = msg._payload
            elif (charset := msg.get_param("charset")) is not None:
                payload = self._reencoded(msg, charset)
        self._write_prose(payload)

    def _writeBody(self, msg: Any) -> None:
        self._handle_text(msg)

    def _reencoded(self, msg: Any, charset: str) -> Any:
        """An 8-bit body in a 7-bit encoding. The headers to go with it are left in `_relabelled`."""
        name, encoded, self._relabelled = "Content-Transfer-Encoding", copy(msg), copy(msg)
        del encoded[name]
        encoded.set_payload(msg._payload, charset)
        self._relabelled._headers = list(msg._headers)
        if name not in msg:
            self._relabelled[name] = encoded[name]
        for changed in name, "Content-Type":
            self._relabelled.replace_header(changed, encoded[changed])
        return encoded.get_payload()

    def _rendered(self, part: Any) -> Any:
        self.clone(file := self._buffer()).flatten(part, unixfrom=False, linesep=self._NL)
        return file.getvalue()

    def _handle_multipart(self, msg: Any) -> None:
        parts = msg.get_payload()
        if isinstance(parts, str):
            self.write(msg._payload if self._keeps_bytes() else parts)
            return
        bodies = [self._rendered(it) for it in (parts if isinstance(parts, list) else filter(None, [parts]))]
        if not (boundary := msg.get_boundary()):
            msg.set_boundary(boundary := _fresh_boundary(str(bodies)))
        if msg.preamble is not None:
            self._write_prose(msg.preamble)
            self.write(self._NL)
        for body in bodies or [self._buffer().getvalue()]:
            self.write(f"--{boundary}{self._NL}")
            self._fp.write(body)
            self.write(self._NL)
        self.write(f"--{boundary}--{self._NL}")
        if msg.epilogue is not None:
            self._write_prose(msg.epilogue)

    def _handle_multipart_signed(self, msg: Any) -> None:
        # Folding a header again would break the signature.
        policy, self.policy = self.policy, self.policy.clone(max_line_length=0)
        try:
            self._handle_multipart(msg)
        finally:
            self.policy = policy

    def _handle_message_delivery_status(self, msg: Any) -> None:
        if not msg.is_multipart():
            self._handle_message(msg)
            return
        newline = self._NL if self._buffer is StringIO else self._NL.encode()
        self._fp.write(newline.join(self._rendered(it).removesuffix(newline) for it in msg.get_payload()))

    def _handle_message(self, msg: Any) -> None:
        if isinstance(msg._payload, list):
            self._fp.write(self._rendered(msg.get_payload(0)))
        else:
            self.write(msg._payload)


class BytesGenerator(Generator):
    """Writes bytes. Those that were never decoded are written as they came, unless `cte_type` is 7bit."""

    _buffer = BytesIO

    def write(self, s: str) -> None:
        self._fp.write(s.encode("ascii", "surrogateescape"))

    def _folded(self, name: str, value: Any) -> Any:
        return self.policy.fold_binary(name, value)

    def _keeps_bytes(self) -> bool:
        return bool(self.policy.cte_type != "7bit")


class DecodedGenerator(Generator):
    """Writes the parts that are text, and a note in place of each other one."""

    def __init__(
        self,
        outfp: Any,
        mangle_from_: Any = None,
        maxheaderlen: Any = None,
        fmt: str | None = None,
        *,
        policy: Any = None,
    ) -> None:
        super().__init__(outfp, mangle_from_, maxheaderlen, policy=policy)
        usual = "[Non-text (%(type)s) part of message omitted, filename %(filename)s]"
        self._note = usual if fmt is None else fmt

    def _dispatch(self, msg: Any) -> None:
        for part in msg.walk():
            facts = {"maintype": part.get_content_maintype(), "subtype": part.get_content_subtype()}
            if facts["maintype"] == "text":
                self.write(f"{part.get_payload()}\n")
            elif facts["maintype"] != "multipart":
                facts["type"], facts["filename"] = part.get_content_type(), part.get_filename("[no filename]")
                facts["description"] = part.get("Content-Description", "[no description]")
                facts["encoding"] = part.get("Content-Transfer-Encoding", "[no encoding]")
                self.write(self._note % facts + "\n")
