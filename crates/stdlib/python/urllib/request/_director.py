"""Requests, and the opener that takes each one through its handlers."""

import re
import socket
import sys
from bisect import insort

from ..error import URLError
from ..parse import unquote, unwrap, urlsplit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_TIMEOUT = vars(socket)["_GLOBAL_DEFAULT_TIMEOUT"]
VERSION = "{}.{}".format(*sys.version_info)
_URL = re.compile(r"([^/:]+):(?://([^/?]*))?(.*)", re.DOTALL)
_HOOK = re.compile(r"([^_]+)_(?:(open|request|response)|error[^_]*_(.*))")


def request_host(request: Any) -> str:
    """The host of a request, in lower case and without its port."""
    return re.sub(
        r":[0-9]+\Z", "", urlsplit(request.full_url).netloc or request.get_header("Host", "")
    ).lower()


class Request:
    """A URL, and what to send to it."""

    def __init__(
        self,
        url: str,
        data: Any = None,
        headers: Any = None,
        origin_req_host: str | None = None,
        unverifiable: bool = False,
        method: str | None = None,
    ) -> None:
        self.full_url, self._data, self.unverifiable = url, data, unverifiable
        self.headers: dict[str, Any] = {}
        self.unredirected_hdrs: dict[str, Any] = {}
        self._tunnel_host: str | None = None
        for name, value in (headers or {}).items():
            self.add_header(name, value)
        self.origin_req_host = request_host(self) if origin_req_host is None else origin_req_host
        if method:
            self.method = method

    @property
    def full_url(self) -> Any:
        """The whole URL."""
        return f"{self._full_url}#{self.fragment}" if self.fragment else self._full_url

    @full_url.setter
    def full_url(self, url: str) -> None:
        address, mark, fragment = unwrap(url).partition("#")
        if not (found := _URL.fullmatch(address)):
            raise ValueError(f"unknown url type: {url!r}")
        self._full_url: str | None = address
        self.fragment, self.type, self.host = (
            fragment if mark else None,
            found[1].lower(),
            found[2] and unquote(found[2]),
        )
        self.selector = f"/{found[3]}" if found[2] is not None and found[3][:1] == "?" else found[3]

    @full_url.deleter
    def full_url(self) -> None:
        self._full_url, self.fragment, self.selector = None, None, ""

    @property
    def data(self) -> Any:
        """The body. Changing it drops the Content-Length."""
        return self._data

    @data.setter
    def data(self, data: Any) -> None:
        if data != self._data:
            self._data = data
            self.remove_header("Content-length")

    @data.deleter
    def data(self) -> None:
        self.data = None

    def get_method(self) -> str:
        """`method`, or else POST if there is data and GET if not."""
        return getattr(self, "method", "GET" if self.data is None else "POST")

    def get_full_url(self) -> Any:
        """The same as `full_url`."""
        return self.full_url

    def set_proxy(self, host: str, type: str) -> None:
        """Sends the request through a proxy. HTTPS goes through a tunnel."""
        if self.type == "https" and not self._tunnel_host:
            self._tunnel_host = self.host
        else:
            self.type, self.selector = type, self.full_url
        self.host = host

    def has_proxy(self) -> bool:
        """Whether the request goes to a proxy, and not through a tunnel."""
        return bool(self.selector == self.full_url)

    def add_header(self, key: str, val: Any) -> None:
        """Sets a header."""
        self.headers[key.capitalize()] = val

    def add_unredirected_header(self, key: str, val: Any) -> None:
        """Sets a header that is not sent on after a redirect."""
        self.unredirected_hdrs[key.capitalize()] = val

    def has_header(self, header_name: str) -> bool:
        """Whether a header is set. Only its first letter is a capital."""
        return header_name in self.headers or header_name in self.unredirected_hdrs

    def get_header(self, header_name: str, default: Any = None) -> Any:
        """The value of a header."""
        return (self.unredirected_hdrs | self.headers).get(header_name, default)

    def remove_header(self, header_name: str) -> None:
        """Removes a header, if it is set."""
        for headers in self.headers, self.unredirected_hdrs:
            headers.pop(header_name, None)

    def header_items(self) -> list[tuple[str, Any]]:
        """Every name and value."""
        return list((self.unredirected_hdrs | self.headers).items())


class BaseHandler:
    """The base of the handlers. The opener finds their methods by name, and asks them in `handler_order`."""

    handler_order = 500

    def add_parent(self, parent: Any) -> None:
        """Notes the opener."""
        self.parent = parent

    def close(self) -> None:
        """Frees what the handler holds."""

    def __lt__(self, other: Any) -> bool:
        return not hasattr(other, "handler_order") or bool(self.handler_order < other.handler_order)


class UnknownHandler(BaseHandler):
    """Refuses what no other handler opens."""

    def unknown_open(self, req: Any) -> Any:
        """Raises `URLError`."""
        raise URLError(f"unknown url type: {req.type}")


def _first_answer(handlers: Any, method: str, *args: Any) -> Any:
    answers = (getattr(handler, method)(*args) for handler in handlers or ())
    return next((it for it in answers if it is not None), None)


class OpenerDirector:
    """Opens URLs through its handlers."""

    def __init__(self) -> None:
        self.addheaders = [("User-agent", f"Python-urllib/{VERSION}")]
        self.handlers: list[Any] = []
        self.handle_open: dict[str, list[Any]] = {}
        self.handle_error: dict[str, dict[Any, list[Any]]] = {}
        self.process_request: dict[str, list[Any]] = {}
        self.process_response: dict[str, list[Any]] = {}

    def add_handler(self, handler: Any) -> None:
        """Adds a handler, under each of its methods that is named as a hook."""
        if not hasattr(handler, "add_parent"):
            raise TypeError(f"expected BaseHandler instance, got {type(handler)!r}")
        stages = {
            "open": self.handle_open,
            "request": self.process_request,
            "response": self.process_response,
        }
        names = (it for it in dir(handler) if it not in ("do_open", "proxy_open", "redirect_request"))
        hooks = [found.groups() for found in map(_HOOK.fullmatch, names) if found]
        for scheme, stage, code in hooks:
            if stage:
                insort(stages[stage].setdefault(scheme, []), handler)
            else:
                insort(
                    self.handle_error.setdefault(scheme, {}).setdefault(
                        int(code) if code.isdigit() else code, []
                    ),
                    handler,
                )
        if hooks:
            insort(self.handlers, handler)
            handler.add_parent(self)

    def close(self) -> None:
        """Frees nothing, since an opener holds nothing open."""

    def open(self, fullurl: Any, data: Any = None, timeout: Any = DEFAULT_TIMEOUT) -> Any:
        """Opens a URL or a `Request`, and returns the response."""
        request: Any = Request(fullurl) if isinstance(fullurl, str) else fullurl
        if data is not None:
            request.data = data
        request.timeout, scheme = timeout, request.type
        for handler in self.process_request.get(scheme, ()):
            request = getattr(handler, f"{scheme}_request")(request)
        sys.audit("urllib.Request", request.full_url, request.data, request.headers, request.get_method())
        response = self._open(request)
        for handler in self.process_response.get(scheme, ()):
            response = getattr(handler, f"{scheme}_response")(request, response)
        return response

    def _open(self, req: Any, data: Any = None) -> Any:
        for kind in "default", req.type, "unknown":
            if response := _first_answer(self.handle_open.get(kind), f"{kind}_open", req):
                return response
        return None

    def error(self, proto: str, *args: Any) -> Any:
        """Asks the handlers what to do about an error. For HTTP, the third of `args` is the status."""
        if proto not in ("http", "https"):
            return _first_answer(
                [it for it in self.handlers if hasattr(it, f"{proto}_error")], f"{proto}_error", *args
            )
        for code in args[2], "default":
            if response := _first_answer(
                self.handle_error.get("http", {}).get(code), f"http_error_{code}", *args
            ):
                return response
        return None
