"""Sending mail, as RFC 5321 describes. With TLS, the server is checked unless a context says otherwise."""

import copy
import io
import re
import socket
import sys
from binascii import a2b_base64, b2a_base64
from email.generator import BytesGenerator
from email.utils import getaddresses, parseaddr

from ._errors import (
    SMTPAuthenticationError,
    SMTPConnectError,
    SMTPDataError,
    SMTPException,
    SMTPHeloError,
    SMTPNotSupportedError,
    SMTPRecipientsRefused,
    SMTPResponseException,
    SMTPSenderRefused,
    SMTPServerDisconnected,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "LMTP", "SMTP", "SMTP_SSL", "SMTPAuthenticationError", "SMTPConnectError", "SMTPDataError",
    "SMTPException", "SMTPHeloError", "SMTPNotSupportedError", "SMTPRecipientsRefused",
    "SMTPResponseException", "SMTPSenderRefused", "SMTPServerDisconnected", "quoteaddr", "quotedata",
]  # fmt: skip

SMTP_PORT, SMTP_SSL_PORT, LMTP_PORT, CRLF, bCRLF = 25, 465, 2003, "\r\n", b"\r\n"
_MAXLINE = 8192
_DEFAULT_TIMEOUT = vars(socket)["_GLOBAL_DEFAULT_TIMEOUT"]
for _class in [it for it in globals().values() if isinstance(it, type) and issubclass(it, SMTPException)]:
    _class.__module__ = __name__


def _bare(text: str) -> str:
    return parseaddr(text)[1] if any(parseaddr(text)) else text


def quoteaddr(addrstring: str) -> str:
    """An address as it stands in a command."""
    bare = _bare(addrstring)
    return bare if bare.strip().startswith("<") else f"<{bare}>"


def _with_crlf(text: str) -> str:
    return re.sub(r"\r\n?|\n", CRLF, text)


def quotedata(data: str) -> str:
    """Text as it is sent: with CRLF, and each line's first dot doubled."""
    return re.sub(r"(?m)^\.", "..", _with_crlf(data))


def _base64(text: str) -> str:
    return b2a_base64(text.encode(), newline=False).decode()


def _secure(sock: Any, context: Any, host: str) -> Any:
    import ssl

    return (context or ssl.create_default_context()).wrap_socket(sock, server_hostname=host)


class SMTP:
    """A connection to a mail server. Most commands return the reply's code and text."""

    default_port, ehlo_msg, debuglevel, does_esmtp = SMTP_PORT, "ehlo", 0, False
    sock: Any = None
    file: Any = None
    helo_resp: Any = None
    ehlo_resp: Any = None

    def __init__(
        self,
        host: str = "",
        port: int = 0,
        local_hostname: Any = None,
        timeout: Any = _DEFAULT_TIMEOUT,
        source_address: Any = None,
    ) -> None:
        self._host, self.timeout, self.source_address, self.command_encoding = (
            host,
            timeout,
            source_address,
            "ascii",
        )
        self.esmtp_features: dict[str, str] = {}
        if host and (reply := self.connect(host, port))[0] != 220:
            self.close()
            raise SMTPConnectError(*reply)
        if local_hostname is None and "." not in (local_hostname := socket.getfqdn()):
            address = self.sock.getsockname() if self.sock else None
            local_hostname = (
                f"[{address[0] if isinstance(address, tuple) and '.' in address[0] else '127.0.0.1'}]"
            )
        self.local_hostname = local_hostname

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: object) -> None:
        try:
            if (reply := self.docmd("QUIT"))[0] != 221:
                raise SMTPResponseException(*reply)
        except SMTPServerDisconnected:
            pass
        finally:
            self.close()

    def set_debuglevel(self, debuglevel: int) -> None:
        """At 1, prints what is sent and received. At 2, with the time."""
        self.debuglevel = debuglevel

    def _trace(self, *details: Any) -> None:
        if self.debuglevel > 0:
            from datetime import datetime

            print(*[datetime.now().time()] * (self.debuglevel > 1), *details, file=sys.stderr)

    def _get_socket(self, host: str, port: int, timeout: Any) -> Any:
        self._trace("connect: to", (host, port), self.source_address)
        return socket.create_connection((host, port), timeout, self.source_address)

    def connect(
        self, host: str = "localhost", port: int = 0, source_address: Any = None
    ) -> tuple[int, bytes]:
        """Connects. The host may end in a colon and the port."""
        if self.timeout is not None and not self.timeout:
            raise ValueError("Non-blocking socket (timeout=0) is not supported")
        if not port and host.count(":") == 1:
            host, digits = host.split(":")
            if not digits.isdecimal():
                raise OSError("nonnumeric port")
            port = int(digits)
        self._host, self.source_address = host, source_address or self.source_address
        sys.audit("smtplib.connect", self, host, port or self.default_port)
        self.sock, self.file = self._get_socket(host, port or self.default_port, self.timeout), None
        return self.getreply()

    def _lost(self, message: str) -> SMTPServerDisconnected:
        self.close()
        return SMTPServerDisconnected(message)

    def send(self, s: Any) -> None:
        """Sends text or bytes as they are."""
        self._trace("send:", repr(s))
        if not self.sock:
            raise SMTPServerDisconnected("please run connect() first")
        try:
            self.sock.sendall(s.encode(self.command_encoding) if isinstance(s, str) else s)
        except OSError:
            raise self._lost("Server not connected") from None

    def putcmd(self, cmd: str, args: str = "") -> None:
        """Sends one command."""
        line = f"{cmd} {args}" if args else cmd
        if "\r" in line or "\n" in line:
            raise ValueError(
                f"command and arguments contain prohibited newline characters: {repr(line)[1:-1]}"
            )
        self.send(line + CRLF)

    def getreply(self) -> tuple[int, bytes]:
        """Reads one reply. Its code is -1 if it is malformed."""
        self.file, lines = self.file or self.sock.makefile("rb"), []
        while True:
            try:
                line = self.file.readline(_MAXLINE + 1)
            except OSError as error:
                raise self._lost(f"Connection unexpectedly closed: {error}") from error
            if not line:
                raise self._lost("Connection unexpectedly closed")
            self._trace("reply:", repr(line))
            if len(line) > _MAXLINE:
                self.close()
                raise SMTPResponseException(500, "Line too long.")
            lines.append(line[4:].strip())
            if not line[:3].isdigit() or line[3:4] != b"-":
                return int(line[:3]) if line[:3].isdigit() else -1, b"\n".join(lines)

    def docmd(self, cmd: str, args: str = "") -> tuple[int, bytes]:
        """Sends a command, and reads its reply."""
        self.putcmd(cmd, args)
        return self.getreply()

    def helo(self, name: str = "") -> tuple[int, bytes]:
        """Greets in the old way."""
        _, self.helo_resp = reply = self.docmd("helo", name or self.local_hostname)
        return reply

    def ehlo(self, name: str = "") -> tuple[int, bytes]:
        """Greets, and learns the server's extensions."""
        self.esmtp_features = {}
        code, self.ehlo_resp = reply = self.docmd(self.ehlo_msg, name or self.local_hostname)
        if code == 250:
            self.does_esmtp = True
            for word, details in re.findall(
                r"\n([A-Za-z0-9][-A-Za-z0-9]*)[ =]?(.*)", reply[1].decode("latin-1")
            ):
                earlier = self.esmtp_features.get("auth", "") + " " if word.lower() == "auth" else ""
                self.esmtp_features[word.lower()] = earlier + details.strip()
        return reply

    def ehlo_or_helo_if_needed(self) -> None:
        """Greets, unless that has been done."""
        if (
            self.helo_resp is self.ehlo_resp is None
            and self.ehlo()[0] // 100 != 2
            and (reply := self.helo())[0] // 100 != 2
        ):
            raise SMTPHeloError(*reply)

    def has_extn(self, opt: str) -> bool:
        """Whether the server has an extension."""
        return opt.lower() in self.esmtp_features

    def _need(self, extension: str, message: str) -> None:
        self.ehlo_or_helo_if_needed()
        if not self.has_extn(extension):
            raise SMTPNotSupportedError(message)

    def help(self, args: str = "") -> bytes:
        """The server's help."""
        return self.docmd("help", args)[1]

    def noop(self) -> tuple[int, bytes]:
        """Asks for nothing but a reply."""
        return self.docmd("noop")

    def rset(self) -> tuple[int, bytes]:
        """Gives up the message that has been begun."""
        self.command_encoding = "ascii"
        return self.docmd("rset")

    def verify(self, address: str) -> tuple[int, bytes]:
        """Asks whether an address exists."""
        return self.docmd("vrfy", _bare(address))

    vrfy = verify

    def expn(self, address: str) -> tuple[int, bytes]:
        """Asks who is on a list."""
        return self.docmd("expn", _bare(address))

    def mail(self, sender: str, options: Any = ()) -> tuple[int, bytes]:
        """Begins a message."""
        if self.does_esmtp and "smtputf8" in map(str.lower, options):
            self._need("smtputf8", "SMTPUTF8 not supported by server")
            self.command_encoding = "utf-8"
        return self.docmd(
            "mail", " ".join([f"from:{quoteaddr(sender)}", *(options if self.does_esmtp else ())])
        )

    def rcpt(self, recip: str, options: Any = ()) -> tuple[int, bytes]:
        """Adds a recipient."""
        return self.docmd("rcpt", " ".join([f"to:{quoteaddr(recip)}", *(options if self.does_esmtp else ())]))

    def data(self, msg: Any) -> tuple[int, bytes]:
        """Sends the message itself."""
        if (reply := self.docmd("data"))[0] != 354:
            raise SMTPDataError(*reply)
        body = re.sub(rb"(?m)^\.", b"..", _with_crlf(msg).encode("ascii") if isinstance(msg, str) else msg)
        self.send(body.removesuffix(bCRLF) + b"\r\n.\r\n")
        return self.getreply()

    def auth(self, mechanism: str, authobject: Any, *, initial_response_ok: bool = True) -> tuple[int, bytes]:
        """Logs in by one mechanism. `authobject` answers each challenge."""
        first = authobject() if initial_response_ok else None
        reply = self.docmd("AUTH", mechanism.upper() + ("" if first is None else f" {_base64(first)}"))
        self._answers = int(first is not None)
        while reply[0] == 334:
            if (count := self._answers + 1) > 5:
                raise SMTPException(f"Server AUTH mechanism infinite loop. Server response: {reply!r}")
            self._answers = count
            reply = self.docmd(_base64(authobject(a2b_base64(reply[1]))))
        if reply[0] not in (235, 503):
            raise SMTPAuthenticationError(*reply)
        return reply

    def auth_cram_md5(self, challenge: Any = None) -> str | None:
        """Answers for CRAM-MD5."""
        import hmac

        return (
            None
            if challenge is None
            else f"{self.user} {hmac.digest(self.password.encode(), challenge, 'md5').hex()}"
        )

    def auth_plain(self, challenge: Any = None) -> str:
        """Answers for PLAIN."""
        return f"\0{self.user}\0{self.password}"

    def auth_login(self, challenge: Any = None) -> str:
        """Answers for LOGIN."""
        return self.user if challenge is None or self._answers < 2 else self.password

    def login(self, user: str, password: str, *, initial_response_ok: bool = True) -> tuple[int, bytes]:
        """Logs in by the first mechanism that works."""
        self._need("auth", "SMTP AUTH extension not supported by server.")
        self.user, self.password = user, password
        failure = SMTPException("No suitable authentication method found.")
        for name in filter(self.esmtp_features["auth"].split().__contains__, ("CRAM-MD5", "PLAIN", "LOGIN")):
            try:
                answer = getattr(self, f"auth_{name.lower().replace('-', '_')}")
                return self.auth(name, answer, initial_response_ok=initial_response_ok)
            except SMTPAuthenticationError as error:
                failure = error
        raise failure

    def starttls(self, *, context: Any = None) -> tuple[int, bytes]:
        """Goes over to TLS, and forgets what the server said before."""
        self._need("starttls", "STARTTLS extension not supported by server.")
        if (reply := self.docmd("STARTTLS"))[0] != 220:
            raise SMTPResponseException(*reply)
        self.file.close()
        self.file = None
        self.sock = _secure(self.sock, context, self._host)
        self._forget()
        return reply

    def _forget(self) -> None:
        self.helo_resp, self.ehlo_resp, self.esmtp_features, self.does_esmtp = None, None, {}, False

    def _give_up(self, code: int, error: SMTPException) -> SMTPException:
        try:
            self.close() if code == 421 else self.rset()
        except SMTPServerDisconnected:
            pass
        return error

    def sendmail(
        self, from_addr: str, to_addrs: Any, msg: Any, mail_options: Any = (), rcpt_options: Any = ()
    ) -> Any:
        """Sends a message. Returns the reply for each recipient that was refused, unless all were."""
        self.ehlo_or_helo_if_needed()
        msg = _with_crlf(msg).encode("ascii") if isinstance(msg, str) else msg
        recipients, refused = [to_addrs] if isinstance(to_addrs, str) else list(to_addrs), {}
        if (reply := self.mail(from_addr, [*[f"size={len(msg)}"] * self.has_extn("size"), *mail_options]))[
            0
        ] != 250:
            raise self._give_up(reply[0], SMTPSenderRefused(*reply, from_addr))
        for recipient in recipients:
            if (reply := self.rcpt(recipient, rcpt_options))[0] not in (250, 251):
                refused[recipient] = reply
            if reply[0] == 421:
                break
        if reply[0] == 421 or refused.keys() == set(recipients):
            raise self._give_up(reply[0], SMTPRecipientsRefused(refused))
        if (reply := self.data(msg))[0] != 250:
            raise self._give_up(reply[0], SMTPDataError(*reply))
        return refused

    def send_message(
        self,
        msg: Any,
        from_addr: Any = None,
        to_addrs: Any = None,
        mail_options: Any = (),
        rcpt_options: Any = (),
    ) -> Any:
        """Sends a `Message`, by default from and to the addresses in its headers. Bcc is left out."""
        if (count := len(msg.get_all("Resent-Date", ()))) > 1:
            raise ValueError("message has more than one 'Resent-' header block")
        prefix = "Resent-" * count
        if from_addr is None:
            from_addr = getaddresses([msg.get(f"{prefix}Sender", msg[f"{prefix}From"])])[0][1]
        if to_addrs is None:
            to_addrs = [
                it
                for _, it in getaddresses(filter(None, (msg[prefix + name] for name in ("To", "Bcc", "Cc"))))
            ]
        shown, policy = copy.copy(msg), msg.policy
        del shown["Bcc"], shown["Resent-Bcc"]
        if not "".join([from_addr, *to_addrs]).isascii():
            self._need("smtputf8", "An address is not ASCII, and the server does not advertise SMTPUTF8")
            policy, mail_options = policy.clone(utf8=True), (*mail_options, "SMTPUTF8", "BODY=8BITMIME")
        BytesGenerator(text := io.BytesIO(), policy=policy).flatten(shown, linesep=CRLF)
        return self.sendmail(from_addr, to_addrs, text.getvalue(), mail_options, rcpt_options)

    def close(self) -> None:
        """Closes the connection."""
        opened, self.file, self.sock = (self.file, self.sock), None, None
        for it in filter(None, opened):
            it.close()

    def quit(self) -> tuple[int, bytes]:
        """Says goodbye, and closes the connection."""
        reply = self.docmd("quit")
        self._forget()
        self.close()
        return reply


class SMTP_SSL(SMTP):
    """A connection that uses TLS from the start."""

    default_port = SMTP_SSL_PORT

    def __init__(
        self,
        host: str = "",
        port: int = 0,
        local_hostname: Any = None,
        *,
        context: Any = None,
        **options: Any,
    ) -> None:
        self.context = context
        super().__init__(host, port, local_hostname, **options)

    def _get_socket(self, host: str, port: int, timeout: Any) -> Any:
        return _secure(super()._get_socket(host, port, timeout), self.context, self._host)


class LMTP(SMTP):
    """The local protocol of RFC 2033. A host that starts with a slash is the path of a socket."""

    ehlo_msg, default_port = "lhlo", LMTP_PORT

    def __init__(
        self,
        host: str = "",
        port: int = LMTP_PORT,
        local_hostname: Any = None,
        source_address: Any = None,
        timeout: Any = _DEFAULT_TIMEOUT,
    ) -> None:
        super().__init__(host, port, local_hostname, timeout, source_address)

    def _get_socket(self, host: str, port: int, timeout: Any) -> Any:
        if not host.startswith("/"):
            return super()._get_socket(host, port, timeout)
        self.sock = socket.socket(socket.AF_UNIX)
        try:
            if timeout is not _DEFAULT_TIMEOUT:
                self.sock.settimeout(timeout)
            self.sock.connect(host)
        except OSError:
            self.close()
            raise
        return self.sock
