"""The handlers for the ftp: URLs of RFC 1738."""

import time

from ..error import URLError
from ..parse import unquote, urlsplit
from ..response import addclosehook, addinfourl
from ._director import BaseHandler
from ._local import headers_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Session:
    """A connection that is logged in and in a folder. Unless it is kept, it ends with its first transfer."""

    def __init__(self, user: str, password: str, host: str, port: int, folders: Any, timeout: Any) -> None:
        import ftplib

        self.ftp, self.is_kept, self.is_busy = ftplib.FTP(), False, False
        try:
            self.ftp.connect(host, port, timeout)
            self.ftp.login(user, password)
            self.ftp.cwd("/".join(folders))
        except BaseException:
            self.ftp.close()
            raise

    def retrfile(self, name: str, kind: str) -> tuple[Any, int | None]:
        import ftplib

        found = None
        try:
            if name and kind != "D":
                self.ftp.voidcmd(f"TYPE {kind}")
                try:
                    found = self.ftp.ntransfercmd(f"RETR {name}")
                except ftplib.error_perm as error:
                    if not str(error).startswith("550"):
                        raise
            if found is None:
                self.ftp.voidcmd("TYPE A")
                if name:
                    here = self.ftp.pwd()
                    self.ftp.cwd(name)  # A folder is listed, and anything else is an error.
                    self.ftp.cwd(here)
                found = self.ftp.ntransfercmd(f"LIST {name}".rstrip())
        except BaseException:
            self.close()
            raise
        self.is_busy = True
        with found[0] as connection:
            return addclosehook(file := connection.makefile("rb"), self._finish, file), found[1]

    def _finish(self, file: Any) -> None:
        import ftplib

        file.close()
        self.is_busy = False
        try:
            if self.is_kept:
                self.ftp.voidresp()
                return
        except ftplib.all_errors:
            pass
        self.close()

    def close(self) -> None:
        self.is_kept = False
        if not self.is_busy:
            self.ftp.close()


class FTPHandler(BaseHandler):
    """Opens ftp: URLs."""

    def ftp_open(self, req: Any) -> Any:
        """Fetches a file, or the listing of a folder."""
        import ftplib
        import mimetypes

        if not req.host:
            raise URLError("ftp error: no host given")
        url = urlsplit(req.full_url)
        path, _, kind = req.selector.partition(";type=")
        *folders, name = map(unquote, path.removeprefix("/").split("/"))
        user, password = unquote(url.username or ""), unquote(url.password or "")
        try:
            session = self.connect_ftp(
                user, password, url.hostname, url.port or ftplib.FTP_PORT, folders, req.timeout
            )
            file, size = session.retrfile(
                name, kind.upper() if kind in tuple("aidAID") else "I" if name else "D"
            )
        except ftplib.all_errors as error:
            raise URLError(f"ftp error: {error}") from error
        fields = {"Content-type": mimetypes.guess_type(req.full_url)[0], "Content-length": size}
        return addinfourl(file, headers_of(fields), req.full_url)

    def connect_ftp(self, user: str, passwd: str, host: Any, port: int, dirs: Any, timeout: Any) -> Any:
        """A session for one transfer."""
        return _Session(user, passwd, host, port, dirs, timeout)


class CacheFTPHandler(FTPHandler):
    """Keeps connections open for a while, to use them again."""

    def __init__(self) -> None:
        self.delay, self.max_conns = 60.0, 16
        self.cache: dict[Any, tuple[Any, float]] = {}

    def setTimeout(self, t: float) -> None:
        """Sets for how many seconds a connection is kept."""
        self.delay = t

    def setMaxConns(self, m: int) -> None:
        """Sets how many connections are kept."""
        self.max_conns = m

    def connect_ftp(self, user: str, passwd: str, host: Any, port: int, dirs: Any, timeout: Any) -> Any:
        self.check_cache()
        session = self.cache.pop(key := (user, passwd, host, port, tuple(dirs), timeout), [None])[0]
        if session is None or session.is_busy or not session.is_kept:
            if session:
                session.close()
            session = super().connect_ftp(user, passwd, host, port, dirs, timeout)
        session.is_kept, self.cache[key] = True, (session, time.monotonic() + self.delay)
        return session

    def check_cache(self) -> None:
        """Closes the connections that are too old or too many."""
        for key, (session, expiry) in list(self.cache.items()):
            if expiry < time.monotonic() or len(self.cache) >= self.max_conns:
                del self.cache[key]
                session.close()

    def clear_cache(self) -> None:
        """Closes every connection."""
        while self.cache:
            self.cache.popitem()[1][0].close()
