"""Which cookies are accepted and returned, by Netscape's rules and those of RFC 2965."""

import re
from urllib.parse import quote, urlsplit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Under a country's domain, each of these is shared by many parties.
_SHARED_LABELS = (
    "ac aero biz cat co com coop edu eu gov info int jobs mil mobi museum name net org pro travel"
)


def _is_name(host: str) -> bool:
    return not re.search(r"\.[0-9]+\Z", host)


def domain_match(A: str, B: str) -> bool:
    """Whether the host `A` is `B`, or is under it if that starts with a dot."""
    host, domain = A.lower(), B.lower()
    return host == domain or (
        _is_name(host) and host[:1] != "." and domain[:1] == "." and host.endswith(domain)
    )


def _is_listed(host: str, listed: Any) -> bool:
    host = host.lower()
    return any(
        host == it or (_is_name(host) and it[:1] == "." and host.endswith(it))
        for it in map(str.lower, listed)
    )


def request_host(request: Any) -> str:
    """The host of a request, in lower case and without its port."""
    host = urlsplit(request.get_full_url()).netloc.rpartition("@")[2] or request.get_header("Host", "")
    return re.sub(r":[0-9]+\Z", "", host).lower()


def eff_request_host(request: Any) -> tuple[str, str]:
    """The host, and the same with `.local` after it if it has no dot."""
    host = request_host(request)
    return host, host if "." in host or ":" in host else f"{host}.local"


def escape_path(path: str) -> str:
    """A path in the form in which paths are compared."""
    return re.sub("%[0-9a-fA-F]{2}", lambda it: it[0].upper(), quote(path, "%/;:@&=+$,!~*'()"))


def request_path(request: Any) -> str:
    """The path of a request."""
    return "/" + escape_path(urlsplit(request.get_full_url()).path).removeprefix("/")


def request_port(request: Any) -> str | None:
    """The port of a request, or None if it is not a number."""
    _, colon, port = request.host.rpartition("]")[2].partition(":")
    return "80" if not colon else port if port.isdigit() else None


def _is_third_party(request: Any) -> bool:
    origin = request.origin_req_host
    parent = origin.partition(".")[2]
    reach = f".{parent}" if _is_name(origin) and ("." in parent or parent == "local") else origin
    return not domain_match(request_host(request), reach)


def _dotted(domain: str) -> str:
    return domain if domain[:1] in (".", "") else f".{domain}"


class CookiePolicy:
    """What a jar asks. A subclass supplies `set_ok` and `return_ok`."""

    def set_ok(self, cookie: Any, request: Any) -> bool:
        """Whether to accept a cookie."""
        raise NotImplementedError

    def return_ok(self, cookie: Any, request: Any) -> bool:
        """Whether to send a cookie."""
        raise NotImplementedError

    def domain_return_ok(self, domain: str, request: Any) -> bool:
        """Whether any cookie of a domain might be sent."""
        return True

    def path_return_ok(self, path: str, request: Any) -> bool:
        """Whether any cookie of a path might be sent."""
        return True


class DefaultCookiePolicy(CookiePolicy):
    """The usual rules. Each is a method that a subclass can replace."""

    DomainLiberal, DomainStrictNoDots, DomainStrictNonDomain, DomainStrict, DomainRFC2965Match = range(5)

    def __init__(
        self,
        blocked_domains: Any = None,
        allowed_domains: Any = None,
        netscape: bool = True,
        rfc2965: bool = False,
        rfc2109_as_netscape: bool | None = None,
        hide_cookie2: bool = False,
        strict_domain: bool = False,
        strict_rfc2965_unverifiable: bool = True,
        strict_ns_unverifiable: bool = False,
        strict_ns_domain: int = DomainLiberal,
        strict_ns_set_initial_dollar: bool = False,
        strict_ns_set_path: bool = False,
        secure_protocols: Any = ("https", "wss"),
    ) -> None:
        self.netscape, self.rfc2965, self.rfc2109_as_netscape = netscape, rfc2965, rfc2109_as_netscape
        self.hide_cookie2, self.strict_domain, self.secure_protocols = (
            hide_cookie2,
            strict_domain,
            secure_protocols,
        )
        self.strict_rfc2965_unverifiable, self.strict_ns_domain = (
            strict_rfc2965_unverifiable,
            strict_ns_domain,
        )
        self.strict_ns_unverifiable, self.strict_ns_set_path = strict_ns_unverifiable, strict_ns_set_path
        self.strict_ns_set_initial_dollar = strict_ns_set_initial_dollar
        self.set_blocked_domains(blocked_domains or ())
        self.set_allowed_domains(allowed_domains)

    def blocked_domains(self) -> tuple[str, ...]:
        """The domains that are refused."""
        return self._blocked

    def set_blocked_domains(self, blocked_domains: Any) -> None:
        """Sets the domains that are refused."""
        self._blocked: tuple[str, ...] = tuple(blocked_domains)

    def is_blocked(self, domain: str) -> bool:
        """Whether a domain is among the refused."""
        return _is_listed(domain, self._blocked)

    def allowed_domains(self) -> tuple[str, ...] | None:
        """The only domains that are allowed, or None."""
        return self._allowed

    def set_allowed_domains(self, allowed_domains: Any) -> None:
        """Sets the only domains that are allowed."""
        self._allowed: tuple[str, ...] | None = None if allowed_domains is None else tuple(allowed_domains)

    def is_not_allowed(self, domain: str) -> bool:
        """Whether a domain is missing from the allowed."""
        return self._allowed is not None and not _is_listed(domain, self._allowed)

    def set_ok(self, cookie: Any, request: Any) -> bool:
        rules = "version", "verifiability", "name", "path", "domain", "port"
        return all(getattr(self, f"set_ok_{rule}")(cookie, request) for rule in rules)

    def return_ok(self, cookie: Any, request: Any) -> bool:
        rules = "version", "verifiability", "secure", "expires", "port", "domain"
        return all(getattr(self, f"return_ok_{rule}")(cookie, request) for rule in rules)

    def set_ok_version(self, cookie: Any, request: Any) -> bool:
        """The cookie's protocol is switched on."""
        return cookie.version is not None and bool(self.rfc2965 if cookie.version else self.netscape)

    def set_ok_verifiability(self, cookie: Any, request: Any) -> bool:
        """It is not a third party's, if that matters."""
        is_strict = self.strict_rfc2965_unverifiable if cookie.version else self.strict_ns_unverifiable
        return not (is_strict and request.unverifiable and _is_third_party(request))

    return_ok_version, return_ok_verifiability = set_ok_version, set_ok_verifiability

    def set_ok_name(self, cookie: Any, request: Any) -> bool:
        """Its name does not start with a dollar sign, if that matters."""
        return not (cookie.version == 0 and self.strict_ns_set_initial_dollar and cookie.name[:1] == "$")

    def set_ok_path(self, cookie: Any, request: Any) -> bool:
        """Its path covers the request's, if that matters."""
        is_strict = cookie.path_specified and (cookie.version or self.strict_ns_set_path)
        return not is_strict or self.path_return_ok(cookie.path, request)

    def set_ok_domain(self, cookie: Any, request: Any) -> bool:
        """The host may speak for the cookie's domain."""
        domain = cookie.domain
        if self.is_blocked(domain) or self.is_not_allowed(domain):
            return False
        if not cookie.domain_specified:
            return True
        host, effective = eff_request_host(request)
        labels = domain.removeprefix(".").split(".")
        if (
            self.strict_domain
            and len(labels) == 2
            and labels[0] in _SHARED_LABELS.split()
            and len(labels[1]) == 2
        ):
            return False
        if len(labels) == 1 and not effective.endswith(".local"):
            return False
        if not (f".{effective}".endswith(_dotted(domain)) or f".{effective}" == f"{_dotted(domain)}.local"):
            return False
        if (cookie.version or self.strict_ns_domain & self.DomainRFC2965Match) and not domain_match(
            effective, domain
        ):
            return False
        allows_dots = not (cookie.version or self.strict_ns_domain & self.DomainStrictNoDots)
        return allows_dots or "." not in host[: -len(domain)] or not _is_name(host)

    def set_ok_port(self, cookie: Any, request: Any) -> bool:
        """The request's port is among the cookie's."""
        return not cookie.port_specified or self.return_ok_port(cookie, request)

    def return_ok_port(self, cookie: Any, request: Any) -> bool:
        """The request's port is among the cookie's."""
        return not cookie.port or (request_port(request) or "80") in cookie.port.split(",")

    def return_ok_secure(self, cookie: Any, request: Any) -> bool:
        """A secure cookie goes only over a secure protocol."""
        return not cookie.secure or request.type in self.secure_protocols

    def return_ok_expires(self, cookie: Any, request: Any) -> bool:
        """Its time has not passed."""
        return not cookie.is_expired()

    def return_ok_domain(self, cookie: Any, request: Any) -> bool:
        """The host is in the cookie's domain."""
        host = eff_request_host(request)[1]
        if cookie.version:
            return domain_match(host, cookie.domain)
        if self.strict_ns_domain & self.DomainStrictNonDomain and not cookie.domain_specified:
            return bool(host == cookie.domain)
        return f".{host}".endswith(_dotted(cookie.domain))

    def domain_return_ok(self, domain: str, request: Any) -> bool:
        is_within = any(_dotted(host).endswith(_dotted(domain)) for host in eff_request_host(request))
        return is_within and not self.is_blocked(domain) and not self.is_not_allowed(domain)

    def path_return_ok(self, path: str, request: Any) -> bool:
        return f"{request_path(request)}/".startswith(path if path.endswith("/") else f"{path}/")
