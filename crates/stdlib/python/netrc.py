"""The logins in a .netrc file."""

import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["NetrcParseError", "netrc"]

_TOKEN = re.compile(r'\s*+(?:"((?:[^"\\]|\\.)*+)"?|((?:[^\s\\]|\\.?)*+))', re.DOTALL)
_FIELDS = {"login": 0, "user": 0, "account": 1, "password": 2}


class NetrcParseError(Exception):
    """The file is malformed, or others could read it."""

    def __init__(self, msg: str, filename: Any = None, lineno: int | None = None) -> None:
        super().__init__(msg)
        self.msg, self.filename, self.lineno = msg, filename, lineno

    def __str__(self) -> str:
        return f"{self.msg} ({self.filename}, line {self.lineno})"


class _Tokens:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def take(self) -> str:
        found: Any = _TOKEN.match(self.text, self.at)
        self.at = found.end()
        return re.sub(r"(?s)\\(.?)", r"\1", found[1] or found[2] or "")

    def line(self) -> str | None:
        if self.at >= len(self.text):
            return None
        start, self.at = self.at, self.text.find("\n", self.at) + 1 or len(self.text)
        return self.text[start : self.at]


class netrc:
    """`hosts` has the login, account and password for each machine, and `macros` the lines of each macro."""

    def __init__(self, file: Any = None) -> None:
        self.hosts: dict[str, tuple[str, ...]] = {}
        self.macros: dict[str, list[str]] = {}
        path = os.path.join(os.path.expanduser("~"), ".netrc") if file is None else file
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as opened:
            tokens = _Tokens(opened.read())
        try:
            self._read(tokens)
        except ValueError as error:
            raise NetrcParseError(str(error), path, tokens.text.count("\n", 0, tokens.at) + 1) from None
        if file is None and any(login != "anonymous" for login, _, _ in self.hosts.values()):
            status = os.stat(path)
            if status.st_uid != os.getuid():
                raise NetrcParseError("~/.netrc file owner does not match current user")
            if status.st_mode & 0o077:
                raise NetrcParseError(
                    "~/.netrc access too permissive: "
                    "access permissions must restrict access to only the owner"
                )

    def _read(self, tokens: _Tokens) -> None:
        host = None
        while word := tokens.take():
            if word[0] == "#":
                tokens.line()
            elif word in ("machine", "default"):
                if not (host := tokens.take() if word == "machine" else word):
                    raise ValueError("missing 'machine' name")
                self.hosts[host] = "", "", ""
            elif word == "macdef":
                host, lines = None, self.macros.setdefault(tokens.take(), [])
                tokens.line()
                while (line := tokens.line()) != "\n":
                    if line is None:
                        raise ValueError("Macro definition missing null line terminator.")
                    lines.append(line)
            elif host is not None and word in _FIELDS:
                old, at = self.hosts[host], _FIELDS[word]
                self.hosts[host] = (*old[:at], tokens.take(), *old[at + 1 :])
            else:
                raise ValueError(f"bad {'toplevel' if host is None else 'follower'} token {word!r}")

    def authenticators(self, host: str) -> Any:
        """The login, account and password for a host, or the default ones, or None."""
        return self.hosts.get(host) or self.hosts.get("default")

    def __repr__(self) -> str:
        lines = []
        for host, (login, account, password) in self.hosts.items():
            lines += [
                f"machine {host}",
                f"\tlogin {login}",
                *[f"\taccount {account}"] * bool(account),
                f"\tpassword {password}",
            ]
        lines += [f"macdef {name}\n{''.join(body)}" for name, body in self.macros.items()]
        return "".join(f"{line}\n" for line in lines)
