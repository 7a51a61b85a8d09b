"""Reading robots.txt, as RFC 9309 describes it."""

import re
import time
from collections import namedtuple

from .parse import quote, unquote, urlsplit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["RobotFileParser"]

RequestRate = namedtuple("RequestRate", "requests seconds")


def _normalized(path: str) -> str:
    return "?".join(
        quote(unquote(it, errors="surrogateescape"), "/=&", errors="surrogateescape")
        for it in path.split("?", 1)
    )


def _matches(pattern: str, path: str) -> bool:
    """Whether a path starts with a pattern, in which `*` is any text and a last `$` is the end."""
    first, *others = map(_normalized, (pattern[:-1] if pattern.endswith("$") else f"{pattern}*").split("*"))
    if not path.startswith(first) or not others:
        return path == first
    at = len(first)
    for piece in others[:-1]:
        if (at := path.find(piece, at)) < 0:
            return False
        at += len(piece)
    return path.endswith(others[-1], at)


class _Group:
    def __init__(self) -> None:
        self.agents: list[str] = []
        self.lines: list[tuple[str, str]] = []

    def __str__(self) -> str:
        settings_first = sorted(self.lines, key=lambda it: it[0].endswith("allow"))
        lines = [*(("user-agent", it) for it in self.agents), *settings_first]
        return "\n".join(f"{name.capitalize()}: {value}" for name, value in lines)


class RobotFileParser:
    """Answers questions about one site's rules."""

    def __init__(self, url: str = "") -> None:
        self.allow_all = self.disallow_all = False
        self.last_checked: float = 0
        self.sitemaps: list[str] = []
        self._groups: list[_Group] = []
        self.set_url(url)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self._groups))

    def mtime(self) -> float:
        """When the rules were last read."""
        return self.last_checked

    def modified(self) -> None:
        """Notes that the rules were read now."""
        self.last_checked = time.time()

    def set_url(self, url: str) -> None:
        """Sets where the rules are."""
        self.url = url
        self.host, self.path = urlsplit(url)[1:3]

    def read(self) -> None:
        """Fetches and parses the rules."""
        from .error import HTTPError
        from .request import urlopen

        try:
            with urlopen(self.url) as response:
                self.parse(response.read().decode("utf-8", "surrogateescape").splitlines())
        except HTTPError as error:
            self.disallow_all, self.allow_all = error.code in (401, 403), 400 <= error.code < 500
            error.close()

    def parse(self, lines: Any) -> None:
        """Adds the rules in some lines."""
        self.modified()
        group = None
        for line in lines:
            name, colon, value = (it.strip("\ufeff \t\r\n") for it in line.partition("#")[0].partition(":"))
            match name.lower() if colon else "":
                case "user-agent":
                    if group is None or group.lines:
                        self._groups.append(group := _Group())
                    group.agents.append(value)
                case "allow" | "disallow" | "crawl-delay" | "request-rate" if group:
                    group.lines.append((name.lower(), value))
                case "sitemap":
                    self.sitemaps.append(value)

    def _lines_for(self, useragent: str) -> list[tuple[str, str]]:
        for name in useragent.partition("/")[0].lower(), "*":
            if groups := [it for it in self._groups if name in map(str.lower, it.agents)]:
                return [line for group in groups for line in group.lines]
        return []

    def can_fetch(self, useragent: str, url: str) -> bool:
        """Whether a robot may fetch a URL. The longest rule that matches decides."""
        if self.disallow_all or self.allow_all or not self.last_checked:
            return self.allow_all and not self.disallow_all
        path = _normalized(re.sub(r"^(?:[\w+.-]+:)?//[^/?#]*|#.*", "", url)) or "/"
        rules = [it for it in self._lines_for(useragent) if it[0].endswith("allow") and it[1]]
        verdicts = [(len(pattern), name == "allow") for name, pattern in rules if _matches(pattern, path)]
        return path == "/robots.txt" or max(verdicts, default=(0, True))[1]

    def _numbers(self, useragent: str, setting: str, count: int) -> list[int] | None:
        for name, value in self._lines_for(useragent)[::-1]:
            fields = [it.strip() for it in value.split("/")]
            if name == setting and len(fields) == count and all(map(str.isdecimal, fields)):
                return [int(it) for it in fields]
        return None

    def crawl_delay(self, useragent: str) -> int | None:
        """The seconds to wait between requests, or None."""
        return found[0] if (found := self._numbers(useragent, "crawl-delay", 1)) else None

    def request_rate(self, useragent: str) -> RequestRate | None:
        """How many requests may be made in how many seconds, or None."""
        return RequestRate(*found) if (found := self._numbers(useragent, "request-rate", 2)) else None

    def site_maps(self) -> list[str] | None:
        """The URLs of the site's maps, or None."""
        return self.sitemaps or None
