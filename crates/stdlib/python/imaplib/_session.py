"""The connection to an IMAP server: sending commands, and sorting what comes back."""

import errno
import re
import socket
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CRLF, IMAP4_PORT, IMAP4_SSL_PORT = b"\r\n", 143, 993

# The states in which each command is allowed. Programs add their extensions.
Commands = {
    name: states
    for states, names in {
        ("NONAUTH", "AUTH", "SELECTED", "LOGOUT"): "CAPABILITY LOGOUT NOOP",
        ("NONAUTH",): "AUTHENTICATE LOGIN STARTTLS",
        ("AUTH",): "ENABLE PROXYAUTH",
        ("AUTH", "SELECTED"): "APPEND CREATE DELETE DELETEACL EXAMINE GETACL GETANNOTATION GETQUOTA "
        "GETQUOTAROOT IDLE LIST LSUB MYRIGHTS NAMESPACE RENAME SELECT SETACL SETANNOTATION SETQUOTA STATUS "
        "SUBSCRIBE UNSUBSCRIBE",
        ("SELECTED",): "CHECK CLOSE COPY EXPUNGE FETCH MOVE PARTIAL SEARCH SORT STORE THREAD UID UNSELECT",
    }.items()
    for name in names.split()
}
_RESPONSE = re.compile(rb"(\S+) (?:(\d+) )?([A-Za-z][-\w]*)(?: (.*))?", re.DOTALL)
_CODE = re.compile(rb"\[([A-Z-]+)(?: ([^\]]*))?\]")
_LITERAL = re.compile(rb"\{(\d{1,20})\+?\}\Z")


class Session:
    """What the commands of `IMAP4` rest on. Its private methods are those that extensions call."""

    class error(Exception):
        """A command is wrong, or failed."""

    class abort(error):
        """The connection is of no more use."""

    class readonly(abort):
        """The mailbox can no longer be changed."""

    sock: Any = None
    # Bytes to send after the next command, or a function that answers each of the server's challenges.
    literal: Any = None
    state, is_readonly, utf8_enabled = "LOGOUT", False, False

    def __init__(self) -> None:
        self.debug, self.tagpre, self.tagnum = sys.modules["imaplib"].Debug, b"A", 0
        self.tagged_commands: dict[bytes, Any] = {}
        self.untagged_responses: dict[str, Any] = {}
        self.__received = bytearray()

    def _create_socket(self, timeout: Any) -> Any:
        if timeout is not None and not timeout:
            raise ValueError("Non-blocking socket (timeout=0) is not supported")
        sys.audit("imaplib.open", self, self.host, self.port)
        address: Any = self.host or None, self.port
        return socket.create_connection(address, *([] if timeout is None else [timeout]))

    def _secure(self, sock: Any, context: Any) -> Any:
        import ssl

        # What came in the clear must not pass for something that came under TLS.
        self.__received.clear()
        return (context or ssl.create_default_context()).wrap_socket(sock, server_hostname=self.host)

    def open(self, host: str = "", port: int = IMAP4_PORT, timeout: Any = None) -> None:
        """Connects."""
        self.host, self.port = host, port
        self.sock = self._create_socket(timeout)

    def _receive(self) -> Any:
        return self.sock.recv(1 << 16)

    def __fill(self) -> bool:
        self.__received += (data := self._receive())
        return bool(data)

    def read(self, size: int) -> bytes:
        """Reads so many bytes, or as many as come."""
        while len(self.__received) < size and self.__fill():
            pass
        data = bytes(self.__received[:size])
        del self.__received[:size]
        return data

    def readline(self) -> bytes:
        """Reads a line."""
        searched, limit = 0, sys.modules["imaplib"]._MAXLINE
        while not (end := self.__received.find(b"\n", searched) + 1):
            if (searched := len(self.__received)) > limit or not self.__fill():
                break
        if (end or searched) > limit:
            raise self.error(f"got more than {limit} bytes")
        return Session.read(self, end or searched)

    def send(self, data: bytes) -> None:
        """Sends bytes."""
        sys.audit("imaplib.send", self, data)
        self.sock.sendall(data)

    def shutdown(self) -> None:
        """Disconnects."""
        with self.sock:
            try:
                self.sock.shutdown(socket.SHUT_RDWR)
            except OSError as error:
                if error.errno not in (errno.ENOTCONN, errno.EBADF):
                    raise

    def socket(self) -> Any:
        """The connection's socket."""
        return self.sock

    def _has_input(self, timeout: float | None) -> bool:
        """Waits for the start of a response, and says whether one came in time."""
        if not self.__received and self.sock is not None:
            usual = self.sock.gettimeout()
            self.sock.settimeout(None if timeout is None else max(timeout, 1e-6))
            try:
                self.__fill()
            except TimeoutError:
                return False
            finally:
                self.sock.settimeout(usual)
        return True

    def __log(self, text: str) -> None:
        if self.debug >= 4:
            print(f"  {time.strftime('%M:%S')} {text}", file=sys.stderr)

    def _get_line(self) -> bytes:
        if not (line := self.readline()).endswith(CRLF):
            raise self.abort(f"socket error: unterminated line: {line!r}" if line else "socket error: EOF")
        self.__log(f"< {line!r}")
        return line[:-2]

    def _next_response(self) -> tuple[bytes, str, list[Any]]:
        """Reads a response: its tag, which is `*` or `+` if it has none, its kind, and its parts."""
        if (line := self._get_line())[:2] in (b"+", b"+ "):
            return b"+", "", [line[2:]]
        found = _RESPONSE.fullmatch(line)
        if not found or (found[1] != b"*" and found[1] not in self.tagged_commands):
            raise self.abort(f"unexpected response: {line!r}")
        kind, text = found[3].decode().upper(), b" ".join(filter(None, found.group(2, 4)))
        parts: list[Any] = []
        if kind not in ("OK", "NO", "BAD", "BYE", "PREAUTH"):
            while size := _LITERAL.search(text):
                parts.append((text, self.read(int(size[1]))))
                text = self._get_line()
        elif code := _CODE.match(text):
            self.untagged_responses.setdefault(code[1].decode(), []).append(code[2] or b"")
        return found[1], kind, [*parts, text]

    def _keep(self, tag: bytes, kind: str, parts: list[Any]) -> None:
        if tag == b"*":
            self.untagged_responses.setdefault(kind, []).extend(parts)
        elif tag != b"+":
            self.tagged_commands[tag] = kind, parts

    def _check_bye(self) -> None:
        if farewell := self.untagged_responses.get("BYE"):
            raise self.abort(farewell[-1].decode(errors="replace"))

    def _invitation(self, tag: bytes) -> Any:
        """The text with which the server asks for more, or None if it ends the command instead."""
        while self.tagged_commands[tag] is None:
            if (response := self._next_response())[0] == b"+":
                return response[2][0]
            self._keep(*response)
        return None

    def __send_line(self, data: bytes) -> None:
        try:
            self.send(data + CRLF)
        except OSError as error:
            raise self.abort(f"socket error: {error}") from error

    def _command(self, name: str, *args: Any) -> bytes:
        literal, self.literal = self.literal, None
        if self.state not in Commands[name]:
            allowed = ", ".join(Commands[name])
            raise self.error(
                f"command {name} illegal in state {self.state}, only allowed in states {allowed}"
            )
        for kind in "OK", "NO", "BAD":
            self.untagged_responses.pop(kind, None)
        if "READ-ONLY" in self.untagged_responses and not self.is_readonly:
            raise self.readonly("mailbox status changed to READ-ONLY")
        tag, encoding = b"%s%d" % (self.tagpre, self.tagnum), "utf-8" if self.utf8_enabled else "ascii"
        words: list[Any] = [word for word in (tag, name, *args) if word is not None]
        line = b" ".join(word.encode(encoding) if isinstance(word, str) else word for word in words)
        if re.search(rb"[\0\r\n]", line):
            raise ValueError("NUL, CR and LF not allowed in commands")
        if _LITERAL.search(line):
            raise ValueError("a command cannot end with the size of a literal; set `literal` instead")
        if literal is not None and not callable(literal):
            line += b" {%d}" % len(literal)
        self.tagnum, self.tagged_commands[tag] = self.tagnum + 1, None
        self.__log(f"> {tag + b' LOGIN ***' if name == 'LOGIN' else line!r}")
        self.__send_line(line)
        while literal is not None and (challenge := self._invitation(tag)) is not None:
            self.__send_line(literal(challenge) if callable(literal) else literal)
            literal = literal if callable(literal) else None
        return tag

    def _command_complete(self, name: str, tag: bytes) -> Any:
        while True:
            if name != "LOGOUT":
                self._check_bye()
            elif "BYE" in self.untagged_responses:
                return "BYE", self.untagged_responses["BYE"]
            if self.tagged_commands[tag] is not None:
                break
            try:
                self._keep(*self._next_response())
            except self.error as error:
                raise type(error)(f"command: {name} => {error}") from None
        kind, parts = self.tagged_commands.pop(tag)
        if kind == "BAD":
            raise self.error(f"{name} command error: {kind} {parts}")
        return kind, parts

    def _simple_command(self, name: str, *args: Any) -> Any:
        return self._command_complete(name, self._command(name, *args))

    def _untagged_response(self, typ: str, dat: Any, name: str) -> Any:
        return typ, dat if typ == "NO" else self.untagged_responses.pop(name, [None])


class Idler:
    """A context in which the server reports changes as they happen. It yields each as a kind and its data."""

    def __init__(self, imap: Any, duration: float | None = None) -> None:
        if "IDLE" not in imap.capabilities:
            raise imap.error("Server does not support IMAP4 IDLE")
        if duration is not None and imap.sock is None:
            raise imap.error("duration requires a socket connection")
        self._imap, self._duration = imap, duration
        self._early: list[Any] = []

    def __enter__(self) -> Any:
        imap = self._imap
        self._tag = imap._command("IDLE")
        while (response := imap._next_response())[0] == b"*":
            self._early.append(response)
        if response[0] != b"+":
            del imap.tagged_commands[self._tag]
            raise imap.error(f"idle denied: {response[2]}")
        self._end = None if self._duration is None else time.monotonic() + self._duration
        self._state, imap.state = imap.state, "IDLING"
        return self

    def __exit__(self, kind: object, *args: object) -> None:
        imap = self._imap
        imap.state = self._state
        while self._early:
            imap._keep(*self._early.pop(0))
        try:
            if imap.tagged_commands[self._tag] is None:
                imap.send(b"DONE" + CRLF)
            imap._command_complete("IDLE", self._tag)
        except OSError:
            if kind is None:
                raise

    def _within(self, timeout: float | None) -> Any:
        imap = self._imap
        if imap.state != "IDLING":
            raise imap.error("IDLE responses can be read only in its `with` block")
        if self._early:
            return self._early.pop(0)[1:]
        if imap.tagged_commands[self._tag] or (timeout is not None and timeout <= 0):
            return None
        if imap._has_input(timeout):
            if (response := imap._next_response())[0] == b"*":
                return response[1:]
            imap._keep(*response)
        return None

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if response := self._within(None if self._end is None else self._end - time.monotonic()):
            return response
        raise StopIteration

    def burst(self, interval: float = 0.1) -> Any:
        """Yields the next response, and those that follow it with no longer gap than `interval`."""
        if self._imap.sock is None:
            raise self._imap.error("burst() requires a socket connection")
        response = next(self, None)
        while response:
            yield response
            response = self._within(interval)
