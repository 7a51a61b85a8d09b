"""Handlers that send records over the network."""

import time

from ._output import Handler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _is_path(address: Any) -> bool:
    return isinstance(address, (str, bytes))


class SocketHandler(Handler):
    """Sends pickled records down a stream. After a failure it waits ever longer before connecting again."""

    retryStart, retryFactor, retryMax = 1.0, 2.0, 30.0
    closeOnError = False

    def __init__(self, host: Any, port: int | None) -> None:
        super().__init__()
        self.host, self.port, self.address = host, port, host if port is None else (host, port)
        self.sock: Any = None
        self.retryTime: float | None = None

    def makeSocket(self, timeout: float = 1) -> Any:
        """A connected socket."""
        import socket

        if self.port is not None:
            return socket.create_connection(self.address, timeout)
        return _connected(socket.AF_UNIX, socket.SOCK_STREAM, self.address, timeout)

    def createSocket(self) -> None:
        """Connects, if it is time to try."""
        now = time.time()
        if self.retryTime is not None and now < self.retryTime:
            return
        try:
            self.sock, self.retryTime = self.makeSocket(), None
        except OSError:
            is_first = self.retryTime is None
            self.retryPeriod: float = (
                self.retryStart if is_first else min(self.retryPeriod * self.retryFactor, self.retryMax)
            )
            self.retryTime = now + self.retryPeriod

    def _drop(self) -> None:
        sock, self.sock = self.sock, None
        if sock:
            sock.close()

    def send(self, s: bytes) -> None:
        """Sends bytes, which are lost if there is no connection."""
        if self.sock is None:
            self.createSocket()
        try:
            if self.sock:
                self.sock.sendall(s)
        except OSError:
            self._drop()

    def makePickle(self, record: Any) -> bytes:
        """The record's attributes as a pickle, after its length in four bytes."""
        import pickle

        if record.exc_info:
            self.format(record)  # That leaves the traceback in `exc_text`.
        fields = vars(record) | {"msg": record.getMessage(), "args": None, "exc_info": None}
        fields.pop("message", None)
        data = pickle.dumps(fields, 1)
        return len(data).to_bytes(4) + data

    def handleError(self, record: Any) -> None:
        if self.closeOnError and self.sock:
            self._drop()
        else:
            super().handleError(record)

    def emit(self, record: Any) -> None:
        self._send(lambda it: self.send(self.makePickle(it)), record)

    def close(self) -> None:
        self._locked(self._drop)
        super().close()


def _connected(family: int, kind: int, address: Any, timeout: float | None, connects: bool = True) -> Any:
    import socket

    sock = socket.socket(family, kind)
    try:
        if timeout:
            sock.settimeout(timeout)
        if connects:
            sock.connect(address)
    except BaseException:
        sock.close()
        raise
    return sock


class DatagramHandler(SocketHandler):
    """Sends each pickled record as a datagram."""

    def makeSocket(self, timeout: float = 1) -> Any:
        import socket

        return socket.socket(socket.AF_UNIX if self.port is None else socket.AF_INET, socket.SOCK_DGRAM)

    def send(self, s: bytes) -> None:
        if self.sock is None:
            self.createSocket()
        self.sock.sendto(s, self.address)


class SysLogHandler(Handler):
    """Sends records to a syslog server, at a host and port or at a path."""

    LOG_EMERG, LOG_ALERT, LOG_CRIT, LOG_ERR, LOG_WARNING, LOG_NOTICE, LOG_INFO, LOG_DEBUG = range(8)
    LOG_KERN, LOG_USER, LOG_MAIL, LOG_DAEMON, LOG_AUTH, LOG_SYSLOG, LOG_LPR, LOG_NEWS = range(8)
    LOG_UUCP, LOG_CRON, LOG_AUTHPRIV, LOG_FTP, LOG_NTP, LOG_SECURITY, LOG_CONSOLE, LOG_SOLCRON = range(8, 16)
    LOG_LOCAL0, LOG_LOCAL1, LOG_LOCAL2, LOG_LOCAL3 = range(16, 20)
    LOG_LOCAL4, LOG_LOCAL5, LOG_LOCAL6, LOG_LOCAL7 = range(20, 24)

    _priorities = "emerg,panic alert crit,critical err,error warning,warn notice info debug"
    _facilities = (
        "kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp security console solaris-cron"
    )
    priority_names = {it: at for at, names in enumerate(_priorities.split()) for it in names.split(",")}  # noqa: RUF012
    facility_names = {it: at for at, it in enumerate(_facilities.split() + [f"local{n}" for n in range(8)])}  # noqa: RUF012
    priority_map = {it.upper(): it for it in ("debug", "info", "warning", "error", "critical")}  # noqa: RUF012
    ident, append_nul = "", True

    def __init__(
        self,
        address: Any = ("localhost", 514),
        facility: Any = LOG_USER,
        socktype: Any = None,
        timeout: Any = None,
    ) -> None:
        super().__init__()
        self.address, self.facility, self.socktype, self.timeout = address, facility, socktype, timeout
        self.socket: Any = None
        self.createSocket()

    def createSocket(self) -> None:
        """Connects. A local server that is not there yet is tried again at each record."""
        import socket

        self.unixsocket, failure = _is_path(self.address), OSError("getaddrinfo returns an empty list")
        choices: list[Any]
        if self.unixsocket:
            kinds = [self.socktype] if self.socktype else [socket.SOCK_DGRAM, socket.SOCK_STREAM]
            choices = [(socket.AF_UNIX, kind, self.address) for kind in kinds]
        else:
            found = socket.getaddrinfo(
                self.address[0], self.address[1], 0, self.socktype or socket.SOCK_DGRAM
            )
            choices = [(it[0], it[1], it[4]) for it in found]
        for family, kind, address in choices:
            try:
                connects = self.unixsocket or kind == socket.SOCK_STREAM
                self.socket, self.socktype = _connected(family, kind, address, self.timeout, connects), kind
                return
            except OSError as error:
                failure = error
        if not self.unixsocket:
            raise failure

    def encodePriority(self, facility: Any, priority: Any) -> Any:
        """The number for a facility and a priority, each a number or a name."""
        facility = self.facility_names[facility] if isinstance(facility, str) else facility
        return facility << 3 | (self.priority_names[priority] if isinstance(priority, str) else priority)

    def mapPriority(self, levelName: str) -> str:
        """The priority for a level."""
        return self.priority_map.get(levelName, "warning")

    def _drop(self) -> None:
        sock, self.socket = self.socket, None
        if sock:
            sock.close()

    def _deliver(self, record: Any) -> None:
        import socket

        priority = self.encodePriority(self.facility, self.mapPriority(record.levelname))
        data = f"<{priority}>{self.ident}{self.format(record)}".encode() + b"\0" * self.append_nul
        if self.socket and self.unixsocket:
            try:
                self.socket.sendall(data)
                return
            except OSError:
                self._drop()
        if not self.socket:
            self.createSocket()
        if not self.socket:
            raise ConnectionError(f"no syslog server listens at {self.address!r}")
        if self.unixsocket or self.socktype != socket.SOCK_DGRAM:
            self.socket.sendall(data)
        else:
            self.socket.sendto(data, self.address)

    def emit(self, record: Any) -> None:
        self._send(self._deliver, record)

    def close(self) -> None:
        self._locked(self._drop)
        super().close()


class SMTPHandler(Handler):
    """Mails each record. `secure` asks for TLS to log in: it is empty, or names a key and a certificate."""

    def __init__(
        self,
        mailhost: Any,
        fromaddr: str,
        toaddrs: Any,
        subject: str,
        credentials: Any = None,
        secure: Any = None,
        timeout: float = 5.0,
    ) -> None:
        super().__init__()
        self.mailhost, self.mailport = mailhost if isinstance(mailhost, (list, tuple)) else (mailhost, None)
        pair: Any = credentials or (None, None)
        self.username, self.password = pair
        self.fromaddr, self.toaddrs = fromaddr, [toaddrs] if isinstance(toaddrs, str) else toaddrs
        self.subject, self.secure, self.timeout = subject, secure, timeout

    def getSubject(self, record: Any) -> str:
        """The subject for a record."""
        return self.subject

    def _deliver(self, record: Any) -> None:
        import smtplib
        from email.message import EmailMessage
        from email.utils import localtime

        message = EmailMessage()
        message["From"], message["To"] = self.fromaddr, ",".join(self.toaddrs)
        message["Subject"], message["Date"] = self.getSubject(record), localtime()
        message.set_content(self.format(record))
        with smtplib.SMTP(self.mailhost, self.mailport or smtplib.SMTP_PORT, timeout=self.timeout) as server:
            if self.username and self.secure is not None:
                import ssl

                context = ssl.create_default_context()
                if self.secure:
                    context.load_cert_chain(self.secure[-1], self.secure[0])
                server.starttls(context=context)
            if self.username:
                server.login(self.username, self.password)
            server.send_message(message)

    def emit(self, record: Any) -> None:
        self._send(self._deliver, record)


class HTTPHandler(Handler):
    """Sends each record to a web server, as a query or a form."""

    def __init__(
        self,
        host: str,
        url: str,
        method: str = "GET",
        secure: bool = False,
        credentials: Any = None,
        context: Any = None,
    ) -> None:
        super().__init__()
        if method.upper() not in ("GET", "POST"):
            raise ValueError("method must be GET or POST")
        if context is not None and not secure:
            raise ValueError("context parameter only makes sense with secure=True")
        self.host, self.url, self.method = host, url, method.upper()
        self.secure, self.credentials, self.context = secure, credentials, context

    def mapLogRecord(self, record: Any) -> Any:
        """The fields to send."""
        return vars(record)

    def getConnection(self, host: str, secure: bool) -> Any:
        """A connection to the server."""
        from http.client import HTTPConnection, HTTPSConnection

        return HTTPSConnection(host, context=self.context) if secure else HTTPConnection(host)

    def _deliver(self, record: Any) -> None:
        from base64 import b64encode
        from urllib.parse import urlencode

        fields, url, body, headers = urlencode(self.mapLogRecord(record)), self.url, None, {}
        if self.method == "GET":
            url += ("&" if "?" in url else "?") + fields
        else:
            body, headers["Content-type"] = fields, "application/x-www-form-urlencoded"
        if self.credentials:
            headers["Authorization"] = "Basic " + b64encode(":".join(self.credentials).encode()).decode()
        connection = self.getConnection(self.host, self.secure)
        try:
            connection.request(self.method, url, body, headers)
            connection.getresponse().close()
        finally:
            connection.close()

    def emit(self, record: Any) -> None:
        self._send(self._deliver, record)
