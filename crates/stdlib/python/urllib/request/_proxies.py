"""Proxies, and the environment variables that name them."""

import os
import re
import sys
from binascii import b2a_base64
from functools import partial

from ..parse import unquote
from ._director import BaseHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def basic_credentials(user: str, password: str) -> str:
    """The value of a header for basic authentication."""
    return "Basic " + b2a_base64(f"{user}:{password}".encode(), newline=False).decode()


def getproxies_environment() -> dict[str, str]:
    """The proxy for each scheme, from variables such as `http_proxy`. Lower case wins over upper."""
    found = {}
    for name in sorted(
        (it for it in os.environ if it[1:].lower().endswith("_proxy")), key=lambda it: it.endswith("_proxy")
    ):
        # Under CGI, a client can set HTTP_PROXY by sending a header.
        if not (
            name[:-6].lower() == "http" and "REQUEST_METHOD" in os.environ and not name.endswith("_proxy")
        ):
            found[name[:-6].lower()] = os.environ[name]
    return {scheme: url for scheme, url in found.items() if url}


def proxy_bypass_environment(host: str, proxies: Any = None) -> bool:
    """Whether `no_proxy` covers a host, which may have a port."""
    listed = (getproxies_environment() if proxies is None else proxies).get("no", "")
    names = tuple(f".{it.strip().lstrip('.').lower()}" for it in listed.split(",") if it.strip())
    return listed == "*" or any(
        f".{it.lower()}".endswith(names) for it in (host, re.sub(r":[0-9]*\Z", "", host))
    )


def _parse_proxy(proxy: str) -> tuple[Any, Any, Any, str]:
    """The scheme, user, password and address in a proxy's URL, or in its address alone."""
    scheme, rest = None, proxy
    if found := re.fullmatch(r"(?s)(?:([^/:]+):)?(/.*)", proxy):
        if not found[2].startswith("//"):
            raise ValueError(f"proxy URL with no authority: {proxy!r}")
        end = found[2].find("/", max(found[2].find("@"), 2))
        scheme, rest = found[1] and found[1].lower(), found[2][2 : end if end >= 0 else None]
    credentials, at_sign, address = rest.rpartition("@")
    user, colon, password = credentials.partition(":")
    return scheme, user if at_sign else None, password if colon else None, address


class ProxyHandler(BaseHandler):
    """Sends requests through the proxy for their scheme. By default the environment names those."""

    handler_order = 100

    def __init__(self, proxies: Any = None) -> None:
        self.proxies = sys.modules["urllib.request"].getproxies() if proxies is None else proxies
        for scheme, url in self.proxies.items():
            setattr(self, f"{scheme.lower()}_open", partial(self.proxy_open, proxy=url, type=scheme.lower()))

    def proxy_open(self, req: Any, proxy: str, type: str) -> Any:
        """Points a request at a proxy. If that changes its scheme, it is opened afresh."""
        if req.host and sys.modules["urllib.request"].proxy_bypass(req.host):
            return None
        original = req.type
        scheme, user, password, address = _parse_proxy(proxy)
        if user and password:
            req.add_unredirected_header(
                "Proxy-authorization", basic_credentials(unquote(user), unquote(password))
            )
        req.set_proxy(unquote(address), scheme or original)
        return (
            None if original in (scheme or original, "https") else self.parent.open(req, timeout=req.timeout)
        )
