"""A client for POP3, as RFC 1939 describes it. With TLS, the server is checked by default."""

import errno
import re
import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["POP3", "POP3_SSL", "error_proto"]

POP3_PORT, POP3_SSL_PORT, CR, LF, CRLF = 110, 995, b"\r", b"\n", b"\r\n"
# Programs raise this to read mail with longer lines.
_MAXLINE = 2048
_DEFAULT_TIMEOUT = vars(socket)["_GLOBAL_DEFAULT_TIMEOUT"]


class error_proto(Exception):
    """The server refused a command, or its reply is malformed."""


class POP3:
    """A connection to a mailbox. A long reply is its first line, a list of the others, and their size."""

    encoding = "UTF-8"
    sock: Any = None
    file: Any = None
    __is_verbose = __is_secure = False

    def __init__(self, host: str, port: int = POP3_PORT, timeout: Any = _DEFAULT_TIMEOUT) -> None:
        self.host, self.port = host, port
        if timeout is not None and not timeout:
            raise ValueError("Non-blocking socket (timeout=0) is not supported")
        sys.audit("poplib.connect", self, host, port)
        self.sock = self._create_socket(timeout)
        self.file = self.sock.makefile("rb")
        try:
            self.welcome = self.__status()
        except BaseException:
            self.close()
            raise

    def _create_socket(self, timeout: Any) -> Any:
        return socket.create_connection((self.host, self.port), timeout)

    def _secure(self, sock: Any, context: Any) -> Any:
        import ssl

        sock = (context or ssl.create_default_context()).wrap_socket(sock, server_hostname=self.host)
        self.__is_secure = True
        return sock

    def __line(self) -> bytes:
        line: bytes = self.file.readline(_MAXLINE + 1)
        if not 0 < len(line) <= _MAXLINE:
            raise error_proto("line too long" if line else "-ERR EOF")
        return line

    def __status(self) -> bytes:
        if not (reply := self.__line().removesuffix(LF).removesuffix(CR)).startswith(b"+"):
            raise error_proto(reply)
        return reply

    def _shortcmd(self, line: str) -> bytes:
        if re.search(rb"[\0-\x1f\x7f]", data := line.encode(self.encoding)):
            raise ValueError("Control characters not allowed in commands")
        if self.__is_verbose:
            print("*cmd*", repr("PASS ***" if line.startswith("PASS ") else line))
        sys.audit("poplib.putline", self, data)
        self.sock.sendall(data + CRLF)
        reply = self.__status()
        if self.__is_verbose:
            print("*resp*", repr(reply))
        return reply

    def _longcmd(self, line: str) -> tuple[bytes, Any, int]:
        reply, lines, size = self._shortcmd(line), [], 0
        while (data := self.__line()) not in (b".\r\n", b".\n"):
            data = data[1:] if data.startswith(b"..") else data
            size += len(data)
            lines.append(data.removesuffix(LF).removesuffix(CR))
        return reply, lines, size

    def getwelcome(self) -> bytes:
        """The greeting."""
        return self.welcome

    def set_debuglevel(self, level: int) -> None:
        """Above 0, prints the commands and the replies."""
        self.__is_verbose = level > 0

    def user(self, user: str) -> bytes:
        """Names the user."""
        return self._shortcmd(f"USER {user}")

    def pass_(self, pswd: str) -> bytes:
        """Gives the password, which locks the mailbox until `quit`."""
        return self._shortcmd(f"PASS {pswd}")

    def rpop(self, user: str) -> bytes:
        """Logs in as a user whom the server trusts."""
        return self._shortcmd(f"RPOP {user}")

    def apop(self, user: str, password: str) -> bytes:
        """Logs in without sending the password itself."""
        from hashlib import md5

        _, opening, rest = self.welcome.partition(b"<")
        if b">" not in rest:
            raise error_proto("-ERR APOP not supported by server")
        challenge = opening + rest[: rest.rindex(b">") + 1]
        return self._shortcmd(f"APOP {user} {md5(challenge + password.encode(self.encoding)).hexdigest()}")

    def stat(self) -> tuple[int, int]:
        """The number of messages, and their size."""
        if not (found := re.match(rb"\S+\s+(\d+)\s+(\d+)(?!\S)", self._shortcmd("STAT"))):
            raise error_proto("Invalid STAT response format")
        return int(found[1]), int(found[2])

    def list(self, which: Any = None) -> Any:
        """The size of one message, or of each."""
        return self._longcmd("LIST") if which is None else self._shortcmd(f"LIST {which}")

    def uidl(self, which: Any = None) -> Any:
        """The lasting name of one message, or of each."""
        return self._longcmd("UIDL") if which is None else self._shortcmd(f"UIDL {which}")

    def retr(self, which: Any) -> Any:
        """A whole message."""
        return self._longcmd(f"RETR {which}")

    def top(self, which: Any, howmuch: Any) -> Any:
        """A message's headers, and so many lines of its body."""
        return self._longcmd(f"TOP {which} {howmuch}")

    def dele(self, which: Any) -> bytes:
        """Marks a message to be deleted at `quit`."""
        return self._shortcmd(f"DELE {which}")

    def rset(self) -> bytes:
        """Takes back the deletions."""
        return self._shortcmd("RSET")

    def noop(self) -> bytes:
        """Keeps the connection alive."""
        return self._shortcmd("NOOP")

    def utf8(self) -> bytes:
        """Asks for the mode of RFC 6856."""
        return self._shortcmd("UTF8")

    def capa(self) -> Any:
        """The server's capabilities, each with a list of its parameters."""
        try:
            lines = self._longcmd("CAPA")[1]
        except error_proto as error:
            raise error_proto("-ERR CAPA not supported by server") from error
        return {words[0]: words[1:] for line in lines if (words := line.decode("ascii", "replace").split())}

    def stls(self, context: Any = None) -> bytes:
        """Goes on under TLS."""
        if self.__is_secure:
            raise error_proto("-ERR TLS session already established")
        if "STLS" not in self.capa():
            raise error_proto("-ERR STLS not supported by server")
        reply = self._shortcmd("STLS")
        self.file.close()
        self.sock = self._secure(self.sock, context)
        self.file = self.sock.makefile("rb")
        return reply

    def quit(self) -> bytes:
        """Commits the changes, and disconnects."""
        reply = self._shortcmd("QUIT")
        self.close()
        return reply

    def close(self) -> None:
        """Disconnects."""
        file, sock, self.file, self.sock = self.file, self.sock, None, None
        if sock is not None:
            with sock, file:
                try:
                    sock.shutdown(socket.SHUT_RDWR)
                except OSError as error:
                    if error.errno != errno.ENOTCONN:
                        raise


class POP3_SSL(POP3):
    """A connection that is under TLS from the start."""

    def __init__(
        self, host: str, port: int = POP3_SSL_PORT, *, timeout: Any = _DEFAULT_TIMEOUT, context: Any = None
    ) -> None:
        self.context = context
        super().__init__(host, port, timeout)

    def _create_socket(self, timeout: Any) -> Any:
        return self._secure(super()._create_socket(timeout), self.context)


if __name__ == "__main__":
    raise SystemExit("poplib has no command line")
