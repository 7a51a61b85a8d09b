"""Opening URLs, through a chain of handlers."""

import os
import socket as socket  # Programs patch it through this module.

from ..error import ContentTooShortError as ContentTooShortError
from ..error import HTTPError as HTTPError
from ..error import URLError as URLError
from ..parse import quote, unquote, unquote_to_bytes, unwrap, urljoin, urlparse, urlsplit, urlunparse  # noqa: F401
from ..response import addclosehook as addclosehook
from ..response import addinfourl as addinfourl
from ._authentication import (
    AbstractBasicAuthHandler,
    AbstractDigestAuthHandler,
    HTTPBasicAuthHandler,
    HTTPDigestAuthHandler,
    HTTPPasswordMgr,
    HTTPPasswordMgrWithDefaultRealm,
    HTTPPasswordMgrWithPriorAuth,
    ProxyBasicAuthHandler,
    ProxyDigestAuthHandler,
)
from ._authentication import parse_http_list as parse_http_list
from ._authentication import parse_keqv_list as parse_keqv_list
from ._director import DEFAULT_TIMEOUT, BaseHandler, OpenerDirector, Request, UnknownHandler
from ._director import VERSION as __version__  # noqa: F401
from ._director import request_host as request_host
from ._ftp import CacheFTPHandler, FTPHandler
from ._http import AbstractHTTPHandler as AbstractHTTPHandler
from ._http import (
    HTTPCookieProcessor,
    HTTPDefaultErrorHandler,
    HTTPErrorProcessor,
    HTTPHandler,
    HTTPRedirectHandler,
    HTTPSHandler,
)
from ._local import DataHandler, FileHandler, pathname2url, url2pathname
from ._proxies import ProxyHandler, getproxies_environment, proxy_bypass_environment
from ._proxies import _parse_proxy as _parse_proxy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AbstractBasicAuthHandler", "AbstractDigestAuthHandler", "BaseHandler", "CacheFTPHandler", "DataHandler",
    "FTPHandler", "FileHandler", "HTTPBasicAuthHandler", "HTTPCookieProcessor", "HTTPDefaultErrorHandler",
    "HTTPDigestAuthHandler", "HTTPErrorProcessor", "HTTPHandler", "HTTPPasswordMgr",
    "HTTPPasswordMgrWithDefaultRealm", "HTTPPasswordMgrWithPriorAuth", "HTTPRedirectHandler", "HTTPSHandler",
    "OpenerDirector", "ProxyBasicAuthHandler", "ProxyDigestAuthHandler", "ProxyHandler", "Request",
    "UnknownHandler", "build_opener", "getproxies", "install_opener", "pathname2url", "url2pathname",
    "urlcleanup", "urlopen", "urlretrieve",
]  # fmt: skip

for _class in [
    it for it in globals().values() if isinstance(it, type) and it.__module__.startswith(__name__)
]:
    _class.__module__ = __name__
getproxies, proxy_bypass = getproxies_environment, proxy_bypass_environment
_USUAL_HANDLERS = (
    ProxyHandler, UnknownHandler, HTTPHandler, HTTPDefaultErrorHandler, HTTPRedirectHandler, FTPHandler,
    FileHandler, HTTPErrorProcessor, DataHandler, HTTPSHandler,
)  # fmt: skip
_opener: Any = None
_downloads: list[str] = []


def build_opener(*handlers: Any) -> OpenerDirector:
    """An opener with the usual handlers and these. One of a usual class, or a subclass, takes its place."""
    opener, kinds = OpenerDirector(), [it if isinstance(it, type) else type(it) for it in handlers]
    usual = [it for it in _USUAL_HANDLERS if not any(issubclass(kind, it) for kind in kinds)]
    for handler in *usual, *handlers:
        opener.add_handler(handler() if isinstance(handler, type) else handler)
    return opener


def install_opener(opener: Any) -> None:
    """Sets the opener that `urlopen` uses."""
    global _opener
    _opener = opener


def urlopen(url: Any, data: Any = None, timeout: Any = DEFAULT_TIMEOUT, *, context: Any = None) -> Any:
    """Opens a URL or a `Request`, and returns the response."""
    if context:
        return build_opener(HTTPSHandler(context=context)).open(url, data, timeout)
    if _opener is None:
        install_opener(build_opener())
    return _opener.open(url, data, timeout)


def urlretrieve(url: str, filename: Any = None, reporthook: Any = None, data: Any = None) -> tuple[Any, Any]:
    """Copies a URL to a file, by default a temporary one. Returns its name and the headers."""
    with urlopen(url, data) as response:
        headers, size, count, block = response.info(), 0, 0, 8192
        if not filename and url[:5].lower() == "file:":
            return os.path.normpath(url2pathname(url, require_scheme=True, resolve_host=True)), headers
        if not filename:
            import tempfile

            descriptor, filename = tempfile.mkstemp()
            os.close(descriptor)
            _downloads.append(filename)
        promised = int(headers.get("Content-Length", -1))
        with open(filename, "wb") as file:
            while True:
                if reporthook:
                    reporthook(count, block, promised)
                if not (piece := response.read(block)):
                    break
                size, count = size + file.write(piece), count + 1
    if size < promised:
        message = f"retrieval incomplete: got only {size} out of {promised} bytes"
        raise ContentTooShortError(message, (filename, headers))
    return filename, headers


def urlcleanup() -> None:
    """Removes the temporary files of `urlretrieve`, and forgets the installed opener."""
    install_opener(None)
    while _downloads:
        if os.path.exists(path := _downloads.pop()):
            os.remove(path)
