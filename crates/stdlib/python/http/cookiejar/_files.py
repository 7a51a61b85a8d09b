"""Jars that are saved in files."""

import os
import re

from ._cookie import Cookie
from ._jar import CookieJar
from ._syntax import iso2time, join_header_words, split_header_words, time2isoz

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class LoadError(OSError):
    """A file does not hold cookies in the jar's format."""


def _is_kept(cookie: Any, ignore_discard: bool, ignore_expires: bool) -> bool:
    return (ignore_discard or not cookie.discard) and (ignore_expires or not cookie.is_expired())


class FileCookieJar(CookieJar):
    """The base of the jars with a file. A subclass supplies `save` and `_really_load`."""

    def __init__(self, filename: Any = None, delayload: bool = False, policy: Any = None) -> None:
        super().__init__(policy)
        self.filename, self.delayload = None if filename is None else os.fspath(filename), bool(delayload)

    def _path(self, filename: Any) -> Any:
        if filename is None and self.filename is None:
            raise ValueError(
                "a filename was not supplied (nor was the CookieJar instance initialised with one)"
            )
        return self.filename if filename is None else filename

    def _write(self, filename: Any, text: str) -> None:
        with open(
            self._path(filename),
            "w",
            encoding="utf-8",
            opener=lambda path, flags: os.open(path, flags, 0o600),
        ) as file:
            file.write(text)

    def save(self, filename: Any = None, ignore_discard: bool = False, ignore_expires: bool = False) -> None:
        """Writes the cookies, in a file that only its owner can read."""
        raise NotImplementedError

    def load(self, filename: Any = None, ignore_discard: bool = False, ignore_expires: bool = False) -> None:
        """Adds the cookies in a file."""
        with open(path := self._path(filename), encoding="utf-8-sig") as file:
            try:
                self._really_load(file, path, ignore_discard, ignore_expires)
            except (ValueError, OverflowError, LookupError) as error:
                raise LoadError(f"invalid cookies file {path!r}: {error}") from error

    def _really_load(self, file: Any, path: Any, ignore_discard: bool, ignore_expires: bool) -> None:
        for cookie in self._parse(file, path):
            if _is_kept(cookie, ignore_discard, ignore_expires):
                self.set_cookie(cookie)

    def _parse(self, file: Any, path: Any) -> Any:
        raise NotImplementedError

    def revert(
        self, filename: Any = None, ignore_discard: bool = False, ignore_expires: bool = False
    ) -> None:
        """Replaces the cookies with those in a file. If that fails, they stay as they were."""
        with self._cookies_lock:
            before, self._cookies = self._cookies, {}
            try:
                self.load(filename, ignore_discard, ignore_expires)
            except BaseException:
                self._cookies = before
                raise


def _lwp_line(cookie: Any) -> str:
    flags = {"path_spec": cookie.path_specified, "port_spec": cookie.port_specified}
    flags |= {"domain_dot": cookie.domain_initial_dot, "secure": cookie.secure}
    pairs = [(cookie.name, cookie.value), ("path", cookie.path), ("domain", cookie.domain)]
    pairs += [("port", cookie.port)] * (cookie.port is not None) + [
        (name, None) for name, it in flags.items() if it
    ]
    pairs += [("expires", time2isoz(cookie.expires))] if cookie.expires else []
    pairs += [("discard", None)] * bool(cookie.discard)
    pairs += [it for it in (("comment", cookie.comment), ("commenturl", cookie.comment_url)) if it[1]]
    pairs += [(name, str(it)) for name, it in sorted(cookie._rest.items())]
    return f"Set-Cookie3: {join_header_words([[*pairs, ('version', str(cookie.version))]])}\n"


def _lwp_cookie(pairs: Any) -> Cookie:
    rest = dict(pairs[1:])
    flags = {
        name: rest.pop(name, False) is not False
        for name in ("path_spec", "port_spec", "domain_dot", "secure", "discard")
    }
    version, port, path, domain, date, comment, url = (
        rest.pop(name, None)
        for name in ("version", "port", "path", "domain", "expires", "comment", "commenturl")
    )
    if domain is None or path is None:
        raise ValueError(f"the cookie {pairs[0][0]!r} has no domain or no path")
    expires = date and iso2time(date)
    scope = (
        port,
        flags["port_spec"],
        domain,
        domain.startswith("."),
        flags["domain_dot"],
        path,
        flags["path_spec"],
    )
    return Cookie(
        version,
        pairs[0][0],
        pairs[0][1],
        *scope,
        flags["secure"],
        expires,
        flags["discard"] or not expires,
        comment,
        url,
        rest,
    )


class LWPCookieJar(FileCookieJar):
    """The Set-Cookie3 format of libwww-perl, which keeps every attribute."""

    def as_lwp_str(self, ignore_discard: bool = True, ignore_expires: bool = True) -> str:
        """A line for each cookie."""
        return "".join(_lwp_line(it) for it in self if _is_kept(it, ignore_discard, ignore_expires))

    def save(self, filename: Any = None, ignore_discard: bool = False, ignore_expires: bool = False) -> None:
        self._write(filename, "#LWP-Cookies-2.0\n" + self.as_lwp_str(ignore_discard, ignore_expires))

    def _parse(self, file: Any, path: Any) -> Any:
        if not re.match(r"#LWP-Cookies-\d+\.\d+", file.readline()):
            raise LoadError(f"{path!r} does not look like a Set-Cookie3 (LWP) format file")
        lines = (line.partition(":")[2] for line in file if line.startswith("Set-Cookie3:"))
        return map(_lwp_cookie, split_header_words(lines))


class MozillaCookieJar(FileCookieJar):
    """The cookies.txt format, which curl and browsers also read. It has no ports or versions."""

    def save(self, filename: Any = None, ignore_discard: bool = False, ignore_expires: bool = False) -> None:
        lines = ["# Netscape HTTP Cookie File\n"]
        for it in self:
            if _is_kept(it, ignore_discard, ignore_expires):
                mark = "#HttpOnly_" if "httponly" in map(str.lower, it._rest) else ""
                scope = (
                    mark + it.domain,
                    str(it.domain.startswith(".")).upper(),
                    it.path,
                    str(bool(it.secure)).upper(),
                )
                pair = ("", it.name) if it.value is None else (it.name, it.value)
                lines.append("\t".join([*scope, "" if it.expires is None else str(it.expires), *pair]))
        self._write(filename, "\n".join([*lines, ""]))

    def _parse(self, file: Any, path: Any) -> Any:
        if not re.match("(?i)#(?: Netscape)? HTTP Cookie File", file.readline()):
            raise LoadError(f"{path!r} does not look like a Netscape format cookies file")
        for whole in file:
            line = whole.removeprefix("#HttpOnly_").removesuffix("\n")
            if line.strip()[:1] in ("", "#", "$"):
                continue
            domain, is_wide, folder, secure, expires, name, value = line.split("\t")
            rest = {"HTTPOnly": ""} if whole.startswith("#HttpOnly_") else {}
            scope = None, False, domain, is_wide == "TRUE", domain.startswith("."), folder, False
            yield Cookie(
                0,
                name or value,
                value if name else None,
                *scope,
                secure == "TRUE",
                expires or None,
                not expires,
                None,
                None,
                rest,
            )
