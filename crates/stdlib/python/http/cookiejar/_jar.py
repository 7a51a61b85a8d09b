"""The jar. Packages read `_cookies`, which holds them by domain, path and name, and `_cookies_lock`."""

import re
import threading
import time

from ._cookie import Cookie
from ._policy import DefaultCookiePolicy, eff_request_host, escape_path, request_path, request_port
from ._syntax import parse_ns_headers, quoted, split_header_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FLAGS = ("discard", "secure")
_VALUED = ("comment", "commenturl", "domain", "expires", "max-age", "path", "port", "version")


def _attributes(pairs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The standard attributes and the others. It raises `ValueError` if the cookie must be dropped."""
    standard: dict[str, Any] = {}
    rest = {}
    for name, value in pairs:
        if (key := name.lower()) not in _FLAGS + _VALUED:
            rest[name] = value
        elif value is not None or key in (*_FLAGS, "port"):
            standard.setdefault(key, True if key in _FLAGS and value is None else value)
        elif key not in ("comment", "commenturl", "expires"):
            raise ValueError(f"{key} has no value")
    if "max-age" in standard:
        standard["expires"] = int(time.time()) + min(int(standard["max-age"]), 1 << 62)
    if "version" in standard:
        standard["version"] = int(standard["version"])
    return standard, rest


def _cookie(pairs: Any, request: Any) -> Cookie | None:
    try:
        given, rest = _attributes(pairs[1:])
    except ValueError:
        return None
    version, domain, port = given.get("version"), given.get("domain"), given.get("port")
    folder, slash, _ = request_path(request).rpartition("/")
    return Cookie(
        version,
        *pairs[0],
        port=re.sub(r"\s", "", port) if port else request_port(request) if "port" in given else None,
        port_specified=bool(port),
        domain=eff_request_host(request)[1] if domain is None else "." + domain.removeprefix("."),
        domain_specified=domain is not None,
        domain_initial_dot=(domain or "").startswith("."),
        path=escape_path(given.get("path", "")) or (folder if version == 0 else folder + slash) or "/",
        path_specified=bool(given.get("path")),
        secure=given.get("secure", False),
        expires=given.get("expires"),
        discard=given.get("discard", "expires" not in given),
        comment=given.get("comment"),
        comment_url=given.get("commenturl"),
        rest=rest,
    )  # type: ignore[misc]


def _fields(cookie: Any) -> Any:
    """Yields what stands for a cookie in a Cookie header."""
    if cookie.value is None:
        yield cookie.name
    else:
        yield f"{cookie.name}={quoted(cookie.value) if cookie.version and cookie.value else cookie.value}"
    if cookie.version and cookie.path_specified:
        yield f'$Path="{cookie.path}"'
    if cookie.version and cookie.domain.startswith("."):
        yield f'$Domain="{cookie.domain if cookie.domain_initial_dot else cookie.domain[1:]}"'
    if cookie.version and cookie.port is not None:
        yield f'$Port="{cookie.port}"' if cookie.port_specified else "$Port"


class CookieJar:
    """Cookies in memory."""

    def __init__(self, policy: Any = None) -> None:
        self._policy = DefaultCookiePolicy() if policy is None else policy
        self._cookies: dict[str, dict[str, dict[str, Any]]] = {}
        self._cookies_lock = threading.RLock()

    def set_policy(self, policy: Any) -> None:
        """Sets what decides which cookies are accepted and sent."""
        self._policy = policy

    def __iter__(self) -> Any:
        with self._cookies_lock:
            return iter(
                [it for paths in self._cookies.values() for named in paths.values() for it in named.values()]
            )

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}[{', '.join(map(repr, self))}]>"

    def __str__(self) -> str:
        return f"<{type(self).__name__}[{', '.join(map(str, self))}]>"

    def _cookies_for_request(self, request: Any) -> list[Any]:
        return [
            cookie
            for domain, paths in self._cookies.items()
            if self._policy.domain_return_ok(domain, request)
            for path, named in paths.items()
            if self._policy.path_return_ok(path, request)
            for cookie in named.values()
            if self._policy.return_ok(cookie, request)
        ]

    def add_cookie_header(self, request: Any) -> None:
        """Gives a request its cookies, unless it has some."""
        with self._cookies_lock:
            cookies = sorted(self._cookies_for_request(request), key=lambda it: -len(it.path))
            if cookies and not request.has_header("Cookie"):
                fields = [f"$Version={cookies[0].version}"] if cookies[0].version else []
                fields += [field for cookie in cookies for field in _fields(cookie)]
                request.add_unredirected_header("Cookie", "; ".join(fields))
            offers_newer = self._policy.rfc2965 and not self._policy.hide_cookie2
            if offers_newer and any(it.version != 1 for it in cookies) and not request.has_header("Cookie2"):
                request.add_unredirected_header("Cookie2", '$Version="1"')
            self.clear_expired_cookies()

    def make_cookies(self, response: Any, request: Any) -> list[Any]:
        """The cookies that a response sets. One that has expired is removed from the jar instead."""
        headers, policy = response.info(), self._policy
        newer = split_header_words(headers.get_all("Set-Cookie2", [])) if policy.rfc2965 else []
        older = parse_ns_headers(headers.get_all("Set-Cookie", [])) if policy.netscape else []
        cookies = [it for pairs in newer if (it := _cookie(pairs, request))]
        taken = {(it.domain, it.path, it.name) for it in cookies}
        is_downgraded = getattr(policy, "rfc2109_as_netscape", None)
        for cookie in filter(None, (_cookie(pairs, request) for pairs in older)):
            if cookie.version == 1:
                cookie.rfc2109 = True
                cookie.version = int(policy.rfc2965 if is_downgraded is None else not is_downgraded)
            if (cookie.domain, cookie.path, cookie.name) not in taken:
                cookies.append(cookie)
        expired = [it for it in cookies if it.is_expired()]
        for cookie in expired:
            # A host may remove only what it could have set.
            if policy.set_ok(cookie, request):
                self._cookies.get(cookie.domain, {}).get(cookie.path, {}).pop(cookie.name, None)
        return [it for it in cookies if it not in expired]

    def set_cookie(self, cookie: Any) -> None:
        """Stores a cookie without asking the policy."""
        with self._cookies_lock:
            self._cookies.setdefault(cookie.domain, {}).setdefault(cookie.path, {})[cookie.name] = cookie

    def set_cookie_if_ok(self, cookie: Any, request: Any) -> None:
        """Stores a cookie if the policy accepts it."""
        if self._policy.set_ok(cookie, request):
            self.set_cookie(cookie)

    def extract_cookies(self, response: Any, request: Any) -> None:
        """Stores the cookies of a response that the policy accepts."""
        with self._cookies_lock:
            for cookie in self.make_cookies(response, request):
                self.set_cookie_if_ok(cookie, request)

    def clear(self, domain: Any = None, path: Any = None, name: Any = None) -> None:
        """Removes every cookie, or those of a domain, of a path in it, or of a name there."""
        if name is not None and None in (domain, path):
            raise ValueError("domain and path must be given to remove a cookie by name")
        if path is not None and domain is None:
            raise ValueError("domain must be given to remove cookies by path")
        with self._cookies_lock:
            if name is not None:
                del self._cookies[domain][path][name]
            elif path is not None:
                del self._cookies[domain][path]
            elif domain is not None:
                del self._cookies[domain]
            else:
                self._cookies = {}

    def _remove_all(self, is_unwanted: Any) -> None:
        with self._cookies_lock:
            for cookie in filter(is_unwanted, CookieJar.__iter__(self)):
                self.clear(cookie.domain, cookie.path, cookie.name)

    def clear_session_cookies(self) -> None:
        """Removes the cookies that are not meant to be saved."""
        self._remove_all(lambda cookie: cookie.discard)

    def clear_expired_cookies(self) -> None:
        """Removes the cookies whose time has passed."""
        self._remove_all(lambda cookie: cookie.is_expired())
