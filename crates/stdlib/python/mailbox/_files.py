"""The mailboxes that are one file: mbox, MMDF and Babyl."""

import io
import os
import re
from codecs import BOM_UTF8
from functools import cached_property

from ._base import (
    ExternalClashError,
    FormatError,
    Mailbox,
    NoSuchMailboxError,
    flatten,
    lock_open_file,
    missing,
    replacing,
    sync,
    take_locks,
)
from ._messages import BabylMessage, MMDFMessage, _StatusMessage, mboxMessage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BLANK = b"\n", b"\r\n"


class _OneFile(Mailbox):
    """Records in a file. New ones are appended at once, and `flush` drops those that are no longer used."""

    # What stands before and after each record.
    _OPENING = _CLOSING = b""
    # Yields where each record starts and ends.
    _scan: Any
    # Makes the record of a message.
    _encode: Any

    def __init__(self, path: Any, factory: Any = None, create: bool = True) -> None:
        super().__init__(path, factory, create)
        self._locks: Any = None
        self._has_gaps = self._has_grown = False
        if not os.path.exists(self._path):
            if not create:
                raise NoSuchMailboxError(self._path)
            open(self._path, "ab").close()
        self._open()

    def _open(self) -> None:
        try:
            self._file: Any = open(self._path, "rb+")  # noqa: SIM115
        except OSError:
            self._file = open(self._path, "rb")  # noqa: SIM115

    @cached_property
    def _spans(self) -> dict[int, tuple[int, int]]:
        spans = dict(enumerate(self._scan()))
        self._next_key, self._size = len(spans), self._file.tell()
        return spans

    def _lines(self) -> Any:
        self._file.seek(0)
        position = self._file.seek(3 if self._file.read(3) == BOM_UTF8 else 0)
        for line in self._file:
            if position <= len(BOM_UTF8) and b"\r" in line.rstrip(b"\r\n"):
                raise FormatError(f"the lines of {self._path} end in CR alone; convert them to LF")
            yield position, line
            position += len(line)

    def _preamble(self) -> bytes:
        return b""

    def _record(self, key: Any) -> Any:
        if key not in self._spans:
            raise missing(key)
        start, end = self._spans[key]
        self._file.seek(start)
        return self._file.read(end - start)

    def _write(self, file: Any, record: bytes) -> tuple[int, int]:
        start = file.tell() + len(self._OPENING)
        file.write(self._OPENING + record + self._CLOSING)
        return start, start + len(record)

    def _append(self, message: Any) -> tuple[int, int]:
        record, file = self._encode(message), self._file
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        # A file that stops in the middle of a line would swallow the record's start.
        is_cut = self._CLOSING.endswith(b"\n") and file.read(1) != b"\n"
        lead = self._preamble() if not size else b"\n" if is_cut else b""
        try:
            file.seek(size)
            file.write(lead)
            span = self._write(file, record)
            file.flush()
        except BaseException:
            file.truncate(size)
            raise
        # Only our own bytes are counted, so that `flush` sees what another program has added.
        self._size += file.tell() - size
        self._has_grown = True
        return span

    def add(self, message: Any) -> int:
        """Adds a message, and returns its key."""
        spans = self._spans
        spans[self._next_key] = self._append(message)
        self._next_key += 1
        return self._next_key - 1

    def remove(self, key: Any) -> None:
        """Removes a message."""
        if self._spans.pop(key, None) is None:
            raise missing(key)
        self._has_gaps = True

    def __setitem__(self, key: Any, message: Any) -> None:
        if key not in self._spans:
            raise missing(key)
        self._spans[key], self._has_gaps = self._append(message), True

    def iterkeys(self) -> Any:
        """Yields the keys."""
        return iter(list(self._spans))

    def __contains__(self, key: Any) -> bool:
        return key in self._spans

    def __len__(self) -> int:
        return len(self._spans)

    def get_file(self, key: Any, *args: Any, **options: Any) -> Any:
        """What `get_bytes` gives, as a file."""
        return io.BytesIO(self.get_bytes(key, *args, **options))

    def lock(self) -> None:
        """Keeps out other programs that lock."""
        self._locks = self._locks or take_locks(self._file)

    def unlock(self) -> None:
        """Lets other programs in."""
        locks, self._locks = self._locks, None
        if locks:
            locks.close()

    def flush(self) -> None:
        """Writes the changes to the disk."""
        if self._has_gaps:
            if (size := os.path.getsize(self._path)) != self._size:
                raise ExternalClashError(
                    f"Size of mailbox file changed (expected {self._size}, found {size})"
                )
            with replacing(self._path) as file:
                file.write(self._preamble())
                spans = {key: self._write(file, self._record(key)) for key in self._spans}
                size = file.tell()
            self._file.close()
            self._open()
            self._spans, self._size = spans, size
            if self._locks:
                self._locks.callback(lock_open_file(self._file))
        elif self._has_grown:
            sync(self._file)
        self._has_gaps = self._has_grown = False

    def close(self) -> None:
        """Flushes, unlocks and closes."""
        try:
            self.flush()
        finally:
            self.unlock()
            self._file.close()


class _Enveloped(_OneFile):
    """Each record starts with a "From " line."""

    _MESSAGE: Any

    def _encode(self, message: Any) -> bytes:
        data = flatten(message)
        if data.startswith(b"From "):
            envelope, _, data = data.partition(b"\n")
        else:
            if isinstance(message, _StatusMessage):
                line = f"From {message.get_from()}"
            else:
                line = message.get_unixfrom() if hasattr(message, "get_unixfrom") else ""
            envelope = (line or f"From {mboxMessage().get_from()}").encode("ascii", "surrogateescape")
            if b"\n" in envelope:
                raise ValueError("the envelope's line cannot contain a newline")
        return envelope + b"\n" + re.sub(rb"(?m)^From ", b">From ", data)

    def get_bytes(self, key: Any, from_: bool = False) -> Any:
        """A message as it is stored, with its "From " line if asked."""
        record = self._record(key)
        return record if from_ or not record.startswith(b"From ") else record.partition(b"\n")[2]

    def get_string(self, key: Any, from_: bool = False) -> Any:
        """A message as text."""
        return self._MESSAGE(self.get_bytes(key, from_)).as_string(unixfrom=from_)

    def get_message(self, key: Any) -> Any:
        """A message."""
        return self._MESSAGE(self._record(key))


class mbox(_Enveloped):
    """A file in which each line that starts with "From " starts a message."""

    _MESSAGE, _CLOSING = mboxMessage, b"\n"

    def _preamble(self) -> Any:
        # What stands before the first "From " line may be a damaged message, so it is kept.
        self._file.seek(0)
        lead = self._file.read(self._lead)
        return lead if lead[-1:] in b"\n" else lead + b"\n"

    def _encode(self, message: Any) -> bytes:
        record = super()._encode(message)
        return record if record.endswith(b"\n") and record.count(b"\n") > 1 else record + b"\n"

    def _scan(self) -> Any:
        start, end, self._lead = None, 0, 0
        for position, line in self._lines():
            if line.startswith(b"From "):
                if start is not None:
                    yield start, end
                start = position
            elif start is None:
                self._lead = position + len(line)
            end = position if line in _BLANK else position + len(line)
        if start is not None:
            yield start, end

    def _write(self, file: Any, record: bytes) -> tuple[int, int]:
        return super()._write(file, record if record.endswith(b"\n") else record + b"\n")


class _Delimited(_OneFile):
    """Each record stands between lines of control characters."""

    # The lines that can open a record, and those that can close one.
    _STARTS: tuple[bytes, ...]
    _ENDS: tuple[bytes, ...]

    def _scan(self) -> Any:
        start, end = None, 0
        for position, line in self._lines():
            text = line.rstrip(b"\r\n")
            closes = start is not None and text in self._ENDS
            if closes:
                yield start, max(start or 0, end)
                start = None
            # Where one line does both jobs, it does only one at a time.
            if text in self._STARTS and not (closes and self._STARTS == self._ENDS):
                start = position + len(line)
            end = position + len(line.removesuffix(b"\n").removesuffix(b"\r"))
        if start is not None:
            yield start, self._file.tell()

    def _checked(self, record: bytes) -> bytes:
        if any(line.rstrip(b"\r") in self._ENDS for line in record.split(b"\n")):
            raise FormatError("a line of the message would be read as its end")
        return record


class MMDF(_Delimited, _Enveloped):
    """A file in which lines of four Control-A surround each message."""

    _MESSAGE, _OPENING, _CLOSING = MMDFMessage, b"\1\1\1\1\n", b"\n\1\1\1\1\n"
    _STARTS = _ENDS = (b"\1\1\1\1",)

    def _encode(self, message: Any) -> bytes:
        return self._checked(super()._encode(message))


_ATTRIBUTES = "unseen", "deleted", "filed", "answered", "forwarded", "edited", "resent"


def _split_headers(data: bytes) -> tuple[bytes, bytes]:
    """The lines of headers that start some bytes, and what follows the blank line after them."""
    found: Any = re.match(rb"((?:(?:From |[!-9;-~]+:|[ \t]).*\n?)*)(?:\r?\n)?", data)
    return found[1] + (b"\n" if found[1][-1:] not in b"\n" else b""), data[found.end() :]


class Babyl(_Delimited):
    """A file of Rmail. A record is its labels, the real headers, those that are shown, and the body."""

    _OPENING, _CLOSING, _STARTS, _ENDS = b"\f\n", b"\n\x1f", (b"\x1f\f",), (b"\x1f\f", b"\x1f")

    def _preamble(self) -> bytes:
        return f"BABYL OPTIONS:\nVersion: 5\nLabels:{','.join(self.get_labels())}\n\x1f".encode()

    def _encode(self, message: Any) -> bytes:
        headers, body = _split_headers(flatten(message))
        labels, shown = [], headers
        if isinstance(message, BabylMessage):
            labels, shown = message.get_labels(), _split_headers(flatten(message.get_visible()))[0]
        if any("," in label or "\n" in label for label in labels):
            raise ValueError("a label cannot contain a comma or a newline")
        standard = "".join(f" {label}," for label in labels if label in _ATTRIBUTES)
        own = "".join(f" {label}," for label in labels if label not in _ATTRIBUTES)
        return self._checked(
            f"1,{standard},{own}\n".encode() + b"%s\n*** EOOH ***\n%s\n%s" % (headers, shown, body)
        )

    def _parts(self, key: Any) -> tuple[list[str], bytes, bytes, bytes]:
        status, _, rest = self._record(key).partition(b"\n")
        if not (divider := re.search(rb"(?m)^\*\*\* EOOH \*\*\*\r?\n", rest)):
            raise FormatError(f"message {key} has no EOOH line")
        labels = [label.strip() for label in status.decode(errors="replace").split(",")[1:]]
        shown, body = _split_headers(rest[divider.end() :])
        # Until Rmail has shown a message, its only headers are those after the divider.
        headers = shown if status.startswith(b"0") else _split_headers(rest[: divider.start()])[0]
        return list(filter(None, labels)), headers, shown, body

    def get_bytes(self, key: Any) -> bytes:
        """A message with its real headers."""
        _, headers, _, body = self._parts(key)
        return headers + b"\n" + body

    def get_message(self, key: Any) -> BabylMessage:
        """A message."""
        labels, headers, shown, body = self._parts(key)
        message = BabylMessage(headers + b"\n" + body)
        message.set_labels(labels)
        message.set_visible(shown)
        return message

    def get_labels(self) -> list[str]:
        """The labels in use, other than the standard ones."""
        return sorted({label for key in self._spans for label in self._parts(key)[0]}.difference(_ATTRIBUTES))
