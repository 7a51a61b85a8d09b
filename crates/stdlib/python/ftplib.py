"""A client for FTP, as RFC 959 describes it. With TLS, the server is checked by default."""

import re
import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["FTP", "FTP_TLS", "all_errors", "error_perm", "error_proto", "error_reply", "error_temp"]

FTP_PORT, MAXLINE, CRLF, B_CRLF = 21, 8192, "\r\n", b"\r\n"
_DEFAULT_TIMEOUT = vars(socket)["_GLOBAL_DEFAULT_TIMEOUT"]


class Error(Exception):
    """The base of the others."""


class error_reply(Error):
    """A reply was not the one expected."""


class error_temp(Error):
    """A reply in the 400s."""


class error_perm(Error):
    """A reply in the 500s."""


class error_proto(Error):
    """A reply is malformed."""


all_errors = (Error, OSError, EOFError)


def _expect(reply: str, *starts: str) -> str:
    if not reply.startswith(starts):
        raise error_reply(reply)
    return reply


def _find(pattern: str, reply: str, code: str) -> re.Match[str]:
    if not (found := re.search(pattern, _expect(reply, code), re.ASCII)):
        raise error_proto(reply)
    return found


def parse150(resp: str) -> int | None:
    """The size that a reply announces, if any."""
    found = re.search(r"(?i) \(([0-9]+) bytes\)", _expect(resp, "150"))
    return int(found[1]) if found else None


def parse227(resp: str) -> tuple[str, int]:
    """The address in the reply to PASV."""
    *host, high, low = _find(r"\d+(?:,\d+){5}", resp, "227")[0].split(",")
    return ".".join(host), int(high) * 256 + int(low)


def parse229(resp: str, peer: Any) -> tuple[str, int]:
    """The address in the reply to EPSV."""
    return peer[0], int(_find(r"\((.)\1\1(\d+)\1\)", resp, "229")[2])


def parse257(resp: str) -> str:
    """The folder in the reply to MKD or PWD."""
    found = re.match(r'257 "((?:[^"]|"")*)', _expect(resp, "257"))
    return found[1].replace('""', '"') if found else ""


class FTP:
    """A connection to a server. Most commands return its reply."""

    host, port, maxline, debugging = "", FTP_PORT, MAXLINE, 0
    passiveserver, trust_server_pasv_ipv4_address = True, False
    sock: Any = None
    file: Any = None
    welcome: Any = None

    def __init__(
        self,
        host: str = "",
        user: str = "",
        passwd: str = "",
        acct: str = "",
        timeout: Any = _DEFAULT_TIMEOUT,
        source_address: Any = None,
        *,
        encoding: str = "utf-8",
    ) -> None:
        self.timeout, self.source_address, self.encoding = timeout, source_address, encoding
        if host:
            self.connect(host)
        if host and user:
            self.login(user, passwd, acct)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *args: object) -> None:
        try:
            if self.sock is not None:
                self.quit()
        except OSError, EOFError:
            pass
        finally:
            self.close()

    def _use(self, sock: Any) -> None:
        self.sock, self.af, self.file = sock, sock.family, sock.makefile("r", encoding=self.encoding)

    def connect(self, host: str = "", port: int = 0, timeout: Any = ..., source_address: Any = None) -> Any:
        """Connects, and returns the greeting."""
        self.host, self.port, self.source_address = (
            host or self.host,
            port or self.port,
            source_address or self.source_address,
        )
        self.timeout = self.timeout if timeout is ... else timeout
        if self.timeout is not None and not self.timeout:
            raise ValueError("Non-blocking socket (timeout=0) is not supported")
        sys.audit("ftplib.connect", self, self.host, self.port)
        self._use(socket.create_connection((self.host, self.port), self.timeout, self.source_address))
        self.welcome = self.getresp()
        return self.welcome

    def getwelcome(self) -> Any:
        """The greeting."""
        return self.welcome

    def set_debuglevel(self, level: int) -> None:
        """Above 0, prints the commands and the replies."""
        self.debugging = level

    debug = set_debuglevel

    def set_pasv(self, val: bool) -> None:
        """Sets whether the client makes the connections for data, which it does by default."""
        self.passiveserver = val

    def sanitize(self, s: str) -> str:
        """A line as it is printed, without any password."""
        return repr(s[:5] + re.sub(r"[^\r\n]", "*", s[5:]) if s[:5].upper() == "PASS " else s)

    def putline(self, line: str) -> None:
        """Sends a line."""
        if "\r" in line or "\n" in line:
            raise ValueError("an illegal newline character should not be contained")
        self.sock.sendall((line + CRLF).encode(self.encoding))

    def putcmd(self, line: str) -> None:
        """Sends a command."""
        if self.debugging:
            print("*cmd*", self.sanitize(line))
        self.putline(line)

    def _line(self, file: Any) -> Any:
        if len(line := file.readline(self.maxline + 1)) > self.maxline:
            raise Error(f"got more than {self.maxline} bytes")
        return line

    def getline(self) -> Any:
        """Reads a line."""
        if not (line := self._line(self.file)):
            raise EOFError
        return line.removesuffix("\n")

    def getmultiline(self) -> str:
        """Reads a reply, which may have several lines."""
        lines = [self.getline()]
        while lines[0][3:4] == "-" and (lines[-1][:3] != lines[0][:3] or lines[-1][3:4] == "-"):
            lines.append(self.getline())
        return "\n".join(lines)

    def getresp(self) -> str:
        """Reads a reply, and raises one that is an error."""
        reply = self.getmultiline()
        self.lastresp = reply[:3]
        if self.debugging:
            print("*resp*", self.sanitize(reply))
        if not reply.startswith(("1", "2", "3")):
            raise {"4": error_temp, "5": error_perm}.get(reply[:1], error_proto)(reply)
        return reply

    def voidresp(self) -> str:
        """Reads a reply that must be a success."""
        return _expect(self.getresp(), "2")

    def sendcmd(self, cmd: str) -> str:
        """Sends a command, and reads its reply."""
        self.putcmd(cmd)
        return self.getresp()

    def voidcmd(self, cmd: str) -> str:
        """Sends a command that must succeed."""
        return _expect(self.sendcmd(cmd), "2")

    def abort(self) -> str:
        """Asks for the transfer to stop."""
        self.sock.sendall(b"ABOR\r\n", 0 if hasattr(self.sock, "unwrap") else socket.MSG_OOB)
        if not (reply := self.getmultiline()).startswith(("426", "225", "226")):
            raise error_proto(reply)
        return reply

    def login(self, user: str = "", passwd: str = "", acct: str = "") -> str:
        """Logs in, by default as anonymous."""
        user, passwd = user or "anonymous", passwd or ""
        passwd += "anonymous@" if user == "anonymous" and passwd in ("", "-") else ""
        for command in f"USER {user}", f"PASS {passwd}", f"ACCT {acct or ''}":
            if not (reply := self.sendcmd(command)).startswith("3"):
                break
        return _expect(reply, "2")

    def sendport(self, host: str, port: int) -> str:
        """Tells the server where to connect, for IPv4."""
        return self.voidcmd(f"PORT {host.replace('.', ',')},{port // 256},{port % 256}")

    def sendeprt(self, host: str, port: int) -> str:
        """Tells the server where to connect."""
        return self.voidcmd(f"EPRT |{1 if self.af == socket.AF_INET else 2}|{host}|{port}|")

    def _timed(self, sock: Any) -> Any:
        if self.timeout is not _DEFAULT_TIMEOUT:
            sock.settimeout(self.timeout)
        return sock

    def makeport(self) -> Any:
        """A socket that listens for the server."""
        listener = socket.create_server((self.sock.getsockname()[0], 0), family=self.af, backlog=1)
        (self.sendport if self.af == socket.AF_INET else self.sendeprt)(*listener.getsockname()[:2])
        return self._timed(listener)

    def makepasv(self) -> tuple[str, int]:
        """Where the server listens for data. It is not believed if it names another host."""
        if self.af != socket.AF_INET:
            return parse229(self.sendcmd("EPSV"), self.sock.getpeername())
        host, port = parse227(self.sendcmd("PASV"))
        return host if self.trust_server_pasv_ipv4_address else self.sock.getpeername()[0], port

    def ntransfercmd(self, cmd: str, rest: Any = None) -> tuple[Any, int | None]:
        """Starts a transfer. Returns its socket, and its size if that is known."""
        is_passive = self.passiveserver
        sock = (
            socket.create_connection(self.makepasv(), self.timeout, self.source_address)
            if is_passive
            else self.makeport()
        )
        try:
            if rest is not None:
                self.sendcmd(f"REST {rest}")
            reply = self.sendcmd(cmd)
            # Some servers report a success first.
            reply = _expect(self.getresp() if reply[0] == "2" else reply, "1")
        except BaseException:
            sock.close()
            raise
        if not is_passive:
            with sock as listener:
                sock = self._timed(listener.accept()[0])
        return sock, parse150(reply) if reply.startswith("150") else None

    def transfercmd(self, cmd: str, rest: Any = None) -> Any:
        """Starts a transfer, and returns its socket."""
        return self.ntransfercmd(cmd, rest)[0]

    def _transfer(self, kind: str, cmd: str, rest: Any, pieces: Any, callback: Any) -> str:
        self.voidcmd(f"TYPE {kind}")
        with self.transfercmd(cmd, rest) as sock:
            for piece in pieces(sock):
                if callback:
                    callback(piece)
            if hasattr(sock, "unwrap"):
                sock.unwrap()
        return self.voidresp()

    def retrbinary(self, cmd: str, callback: Any, blocksize: int = 8192, rest: Any = None) -> str:
        """Fetches bytes, and calls back with each block."""
        return self._transfer("I", cmd, rest, lambda sock: iter(lambda: sock.recv(blocksize), b""), callback)

    def retrlines(self, cmd: str, callback: Any = None) -> str:
        """Fetches text, and calls back with each line, or prints it."""

        def lines(sock: Any) -> Any:
            with sock.makefile("r", encoding=self.encoding) as file:
                while line := self._line(file):
                    yield line.removesuffix("\n")

        return self._transfer("A", cmd, None, lines, callback or print)

    def _store(self, kind: str, cmd: str, rest: Any, pieces: Any, callback: Any) -> str:
        return self._transfer(
            kind, cmd, rest, lambda sock: (sock.sendall(it) or it for it in pieces), callback
        )

    def storbinary(
        self, cmd: str, fp: Any, blocksize: int = 8192, callback: Any = None, rest: Any = None
    ) -> str:
        """Sends a binary file."""
        return self._store("I", cmd, rest, iter(lambda: fp.read(blocksize) or b"", b""), callback)

    def storlines(self, cmd: str, fp: Any, callback: Any = None) -> str:
        """Sends the lines of a binary file as text."""
        lines = (
            it.removesuffix(b"\n").removesuffix(b"\r") + B_CRLF for it in iter(lambda: self._line(fp), b"")
        )
        return self._store("A", cmd, None, lines, callback)

    def nlst(self, *args: str) -> list[str]:
        """The names in a folder."""
        names: list[str] = []
        self.retrlines(" ".join(["NLST", *args]), names.append)
        return names

    def dir(self, *args: Any) -> None:
        """Prints a listing, or passes its lines to a last argument that is a function."""
        callback = args[-1] if args and not isinstance(args[-1], str) else None
        self.retrlines(" ".join(["LIST", *(it for it in args if it and isinstance(it, str))]), callback)

    def mlsd(self, path: str = "", facts: Any = ()) -> Any:
        """Yields each name in a folder, with a dict of facts."""
        if facts:
            self.sendcmd(f"OPTS MLST {';'.join(facts)};")
        lines: list[str] = []
        self.retrlines(f"MLSD {path}" if path else "MLSD", lines.append)
        for known, _, name in (line.partition(" ") for line in lines):
            yield (
                name,
                {key.lower(): value for key, _, value in (it.partition("=") for it in known[:-1].split(";"))},
            )

    def acct(self, password: str) -> str:
        """Names an account."""
        return self.voidcmd(f"ACCT {password}")

    def rename(self, fromname: str, toname: str) -> str:
        """Renames a file."""
        _expect(self.sendcmd(f"RNFR {fromname}"), "3")
        return self.voidcmd(f"RNTO {toname}")

    def delete(self, filename: str) -> str:
        """Removes a file."""
        return _expect(self.sendcmd(f"DELE {filename}"), "250", "200")

    def cwd(self, dirname: str) -> str:
        """Changes the folder."""
        try:
            if dirname == "..":
                return self.voidcmd("CDUP")
        except error_perm as error:
            if not str(error).startswith("500"):
                raise
        return self.voidcmd(f"CWD {dirname or '.'}")

    def size(self, filename: str) -> int | None:
        """The size of a file, or None."""
        return int(reply[3:]) if (reply := self.sendcmd(f"SIZE {filename}")).startswith("213") else None

    def mkd(self, dirname: str) -> str:
        """Makes a folder, and returns its path."""
        return parse257(reply) if (reply := self.voidcmd(f"MKD {dirname}")).startswith("257") else ""

    def rmd(self, dirname: str) -> str:
        """Removes a folder."""
        return self.voidcmd(f"RMD {dirname}")

    def pwd(self) -> str:
        """The current folder."""
        return parse257(reply) if (reply := self.voidcmd("PWD")).startswith("257") else ""

    def quit(self) -> str:
        """Says goodbye, and closes the connection."""
        reply = self.voidcmd("QUIT")
        self.close()
        return reply

    def close(self) -> None:
        """Closes the connection."""
        opened, self.file, self.sock = (self.file, self.sock), None, None
        for it in filter(None, opened):
            it.close()


class FTP_TLS(FTP):
    """FTP with TLS, as RFC 4217 describes it. Data is protected only after `prot_p`."""

    def __init__(
        self,
        host: str = "",
        user: str = "",
        passwd: str = "",
        acct: str = "",
        *,
        context: Any = None,
        **options: Any,
    ) -> None:
        import ssl

        self.context, self._prot_p = context or ssl.create_default_context(), False
        super().__init__(host, user, passwd, acct, **options)

    def login(self, user: str = "", passwd: str = "", acct: str = "", secure: bool = True) -> str:
        if secure and not hasattr(self.sock, "unwrap"):
            self.auth()
        return super().login(user, passwd, acct)

    def auth(self) -> str:
        """Protects the commands."""
        if hasattr(self.sock, "unwrap"):
            raise ValueError("Already using TLS")
        reply = self.voidcmd("AUTH TLS")
        self.file.close()
        self._use(self.context.wrap_socket(self.sock, server_hostname=self.host))
        return reply

    def ccc(self) -> str:
        """Goes back to commands in the clear."""
        if not hasattr(self.sock, "unwrap"):
            raise ValueError("not using TLS")
        reply = self.voidcmd("CCC")
        self.sock = self.sock.unwrap()
        return reply

    def prot_p(self) -> str:
        """Protects the data."""
        self.voidcmd("PBSZ 0")
        reply, self._prot_p = self.voidcmd("PROT P"), True
        return reply

    def prot_c(self) -> str:
        """Sends the data in the clear."""
        reply, self._prot_p = self.voidcmd("PROT C"), False
        return reply

    def ntransfercmd(self, cmd: str, rest: Any = None) -> tuple[Any, int | None]:
        sock, size = super().ntransfercmd(cmd, rest)
        return self.context.wrap_socket(sock, server_hostname=self.host) if self._prot_p else sock, size


if __name__ == "__main__":
    raise SystemExit("ftplib has no command line")
