"""Passwords, and the basic and digest schemes of RFC 7617 and RFC 7616."""

import os
import re

from ..error import HTTPError, URLError
from ..parse import urlsplit
from ._director import BaseHandler
from ._proxies import basic_credentials

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LIST_ITEM = re.compile(r'(?:[^,"]|"(?:[^"\\]|\\.)*+"?)+', re.DOTALL)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_CHALLENGE = re.compile(
    r"""(?i)(?:^|,)[ \t]*+([^ \t,=]++)[ \t]++(?:[\w-]++=(?:"[^"]*+"|[^ \t,"]*+)[ \t]*+,[ \t]*+){0,8}?"""
    r"""realm=(["']?)([^"']*)\2"""
)


def parse_http_list(s: str) -> list[str]:
    """The items of a list with commas, which may also stand inside quoted strings."""
    return [
        _QUOTED.sub(lambda it: re.sub(r"\\(.)", r"\1", it[0]), item).strip() for item in _LIST_ITEM.findall(s)
    ]


def parse_keqv_list(l: Any) -> dict[str, str]:  # noqa: E741
    """The values, unquoted, in a list of `name=value` items."""
    pairs = (item.split("=", 1) for item in l)
    return {name: value[1:-1] if value[:1] == value[-1:] == '"' else value for name, value in pairs}


class HTTPPasswordMgr:
    """Users and passwords, by realm and by the URLs that they hold under."""

    def __init__(self) -> None:
        self.passwd: dict[Any, dict[Any, tuple[str, str]]] = {}

    def _scopes(self, uri: Any) -> Any:
        return tuple(
            (urlsplit(it).scheme if "//" in it else "", self.reduce_uri(it, has_port))
            for it in ([uri] if isinstance(uri, str) else uri)
            for has_port in (True, False)
        )

    def _covers(self, scopes: Any, uri: str) -> bool:
        # A password given for https is never sent over http.
        return any(
            self.is_suburi(base, place) and (scheme == wanted or "" in (scheme, wanted))
            for wanted, place in self._scopes(uri)
            for scheme, base in scopes
        )

    def add_password(self, realm: Any, uri: Any, user: str, passwd: str) -> None:
        """Adds a password for one URL or several."""
        self.passwd.setdefault(realm, {})[self._scopes(uri)] = user, passwd

    def find_user_password(self, realm: Any, authuri: str) -> tuple[Any, Any]:
        """The user and the password, or two Nones."""
        known = self.passwd.get(realm, {}).items()
        return next((pair for scopes, pair in known if self._covers(scopes, authuri)), (None, None))

    def reduce_uri(self, uri: str, default_port: bool = True) -> tuple[str, str]:
        """The address and the path of a URL, or of an address alone."""
        parts = urlsplit(uri)
        if not parts.netloc:
            return uri, "/"
        port = {"http": ":80", "https": ":443"}.get(parts.scheme, "") if default_port else ""
        return parts.netloc + ("" if re.search(r":[0-9]+\Z", parts.netloc) else port), parts.path or "/"

    def is_suburi(self, base: Any, test: Any) -> bool:
        """Whether one reduced URL is at or below another."""
        return bool(
            base == test or (base[0] == test[0] and test[1].startswith(base[1].removesuffix("/") + "/"))
        )


class HTTPPasswordMgrWithDefaultRealm(HTTPPasswordMgr):
    """The realm None stands for any."""

    def find_user_password(self, realm: Any, authuri: str) -> tuple[Any, Any]:
        found = super().find_user_password(realm, authuri)
        return super().find_user_password(None, authuri) if found[0] is None else found


class HTTPPasswordMgrWithPriorAuth(HTTPPasswordMgrWithDefaultRealm):
    """Also knows where to send credentials before they are asked for."""

    def __init__(self) -> None:
        super().__init__()
        self.authenticated: dict[Any, bool] = {}

    def add_password(
        self, realm: Any, uri: Any, user: str, passwd: str, is_authenticated: bool = False
    ) -> None:
        self.update_authenticated(uri, is_authenticated)
        for each in {realm, None}:
            super().add_password(each, uri, user, passwd)

    def update_authenticated(self, uri: Any, is_authenticated: bool = False) -> None:
        """Sets whether to send credentials to some URLs at once."""
        self.authenticated[self._scopes(uri)] = is_authenticated

    def is_authenticated(self, authuri: str) -> bool | None:
        """Whether to send credentials to a URL at once."""
        return next((it for scopes, it in self.authenticated.items() if self._covers(scopes, authuri)), None)


class _Authenticator:
    auth_header: str
    parent: Any

    def _adopt(self, passwords: Any) -> None:
        self.passwd: Any = HTTPPasswordMgr() if passwords is None else passwords
        self.add_password = self.passwd.add_password

    def _retry(self, request: Any, credentials: str) -> Any:
        if request.get_header(self.auth_header.capitalize()) == credentials:
            return None
        request.add_unredirected_header(self.auth_header, credentials)
        return self.parent.open(request, timeout=request.timeout)


class AbstractBasicAuthHandler(_Authenticator):
    """Answers challenges of the basic scheme."""

    def __init__(self, password_mgr: Any = None) -> None:
        self._adopt(password_mgr)

    def http_error_auth_reqed(self, authreq: str, host: str, req: Any, headers: Any) -> Any:
        """Tries again with a password, if the header `authreq` holds a challenge."""
        other = None
        for header in headers.get_all(authreq) or ():
            for scheme, quote, realm in _CHALLENGE.findall(header) or [
                ("".join(header.split()[:1]), '"', None)
            ]:
                if scheme.lower() != "basic":
                    other = scheme
                elif realm is not None:
                    if not quote:
                        import warnings

                        warnings.warn("Basic Auth Realm was unquoted", UserWarning, stacklevel=3)
                    return self.retry_http_basic_auth(host, req, realm)
        if other is not None:
            raise ValueError(f"AbstractBasicAuthHandler does not support the following scheme: {other!r}")
        return None

    def retry_http_basic_auth(self, host: str, req: Any, realm: str) -> Any:
        """Tries again, unless there is no password or it has been tried."""
        user, password = self.passwd.find_user_password(realm, host)
        return None if password is None else self._retry(req, basic_credentials(user, password))

    def http_request(self, req: Any) -> Any:
        """Adds credentials where they are known to be wanted."""
        is_wanted = hasattr(self.passwd, "is_authenticated") and self.passwd.is_authenticated(req.full_url)
        if is_wanted and not req.has_header("Authorization"):
            req.add_unredirected_header(
                "Authorization", basic_credentials(*self.passwd.find_user_password(None, req.full_url))
            )
        return req

    def http_response(self, req: Any, response: Any) -> Any:
        """Notes whether the request got through."""
        if hasattr(self.passwd, "is_authenticated"):
            self.passwd.update_authenticated(req.full_url, response.code // 100 == 2)
        return response

    https_request, https_response = http_request, http_response


class HTTPBasicAuthHandler(AbstractBasicAuthHandler, BaseHandler):
    """Basic authentication with a server."""

    auth_header = "Authorization"

    def http_error_401(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        """Tries again with a password."""
        return self.http_error_auth_reqed("www-authenticate", req.full_url, req, headers)


class ProxyBasicAuthHandler(AbstractBasicAuthHandler, BaseHandler):
    """Basic authentication with a proxy."""

    auth_header = "Proxy-authorization"

    def http_error_407(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        """Tries again with a password."""
        return self.http_error_auth_reqed("proxy-authenticate", req.host, req, headers)


class AbstractDigestAuthHandler(_Authenticator):
    """Answers challenges of the digest scheme."""

    def __init__(self, passwd: Any = None) -> None:
        self._adopt(passwd)
        self.retried = self.nonce_count = 0
        self.last_nonce: str | None = None

    def reset_retry_count(self) -> None:
        """Forgets the failed attempts."""
        self.retried = 0

    def http_error_auth_reqed(self, auth_header: str, host: str, req: Any, headers: Any) -> Any:
        """Tries again with a digest, if the header `auth_header` holds a challenge."""
        if self.retried > 5:
            raise HTTPError(req.full_url, 401, "digest auth failed", headers, None)
        self.retried += 1
        challenge = headers.get(auth_header) or "basic"
        scheme = challenge.split()[0]
        if scheme.lower() not in ("basic", "digest"):
            raise ValueError(f"AbstractDigestAuthHandler does not support the following scheme: '{scheme}'")
        return self.retry_http_digest_auth(req, challenge) if scheme.lower() == "digest" else None

    def _answer(self, header: str, request: Any, headers: Any) -> Any:
        try:
            return self.http_error_auth_reqed(header, request.host, request, headers)
        finally:
            self.reset_retry_count()

    def retry_http_digest_auth(self, req: Any, auth: str) -> Any:
        """Tries again, unless there is no password."""
        answer = self.get_authorization(
            req, parse_keqv_list(filter(None, parse_http_list(auth.partition(" ")[2])))
        )
        return self._retry(req, f"Digest {answer}") if answer else None

    def get_cnonce(self, nonce: str) -> str:
        """The client's own nonce."""
        return os.urandom(8).hex()

    def get_algorithm_impls(self, algorithm: str) -> tuple[Any, Any]:
        """The functions that hash text, and text with a secret."""
        import hashlib

        if not (name := {"MD5": "md5", "SHA": "sha1", "SHA-256": "sha256"}.get(algorithm)):
            raise ValueError(f"Unsupported digest authentication algorithm {algorithm!r}")

        def digest(*fields: str) -> str:
            return str(hashlib.new(name, ":".join(fields).encode()).hexdigest())

        return digest, digest

    def get_authorization(self, req: Any, chal: dict[str, str]) -> str | None:
        """The answer to a challenge, or None."""
        if "realm" not in chal or "nonce" not in chal:
            return None
        realm, nonce, algorithm = chal["realm"], chal["nonce"], chal.get("algorithm", "MD5")
        digest, keyed = self.get_algorithm_impls(algorithm)
        user, password = self.passwd.find_user_password(realm, req.full_url)
        if user is None:
            return None
        salt, tail = nonce, ""
        if "qop" in chal:
            if "auth" not in chal["qop"].replace(" ", "").split(","):
                raise URLError(f"qop '{chal['qop']}' is not supported.")
            self.nonce_count, self.last_nonce = self.nonce_count + 1 if nonce == self.last_nonce else 1, nonce
            count, own = f"{self.nonce_count:08x}", self.get_cnonce(nonce)
            salt, tail = f"{nonce}:{count}:{own}:auth", f', qop=auth, nc={count}, cnonce="{own}"'
        proof = keyed(
            digest(f"{user}:{realm}:{password}"), f"{salt}:{digest(f'{req.get_method()}:{req.selector}')}"
        )
        fields = {"username": user, "realm": realm, "nonce": nonce, "uri": req.selector, "response": proof}
        fields |= {"opaque": chal["opaque"]} if chal.get("opaque") else {}
        escaped = (
            (name, re.sub(r'(["\\])', r"\\\1", it))
            for name, it in (fields | {"algorithm": algorithm}).items()
        )
        return ", ".join(f'{name}="{value}"' for name, value in escaped) + tail


class HTTPDigestAuthHandler(BaseHandler, AbstractDigestAuthHandler):
    """Digest authentication with a server. It is tried before the basic scheme."""

    auth_header, handler_order = "Authorization", 490

    def http_error_401(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        """Tries again with a digest."""
        return self._answer("www-authenticate", req, headers)


class ProxyDigestAuthHandler(BaseHandler, AbstractDigestAuthHandler):
    """Digest authentication with a proxy."""

    auth_header, handler_order = "Proxy-Authorization", 490

    def http_error_407(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        """Tries again with a digest."""
        return self._answer("proxy-authenticate", req, headers)
