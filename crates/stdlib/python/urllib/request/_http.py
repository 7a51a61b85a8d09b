"""The handlers for HTTP: sending, errors, redirects and cookies."""

import http.client
import string

from ..error import HTTPError, URLError
from ..parse import quote, urljoin, urlsplit
from ._director import BaseHandler, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class AbstractHTTPHandler(BaseHandler):
    """What the handlers for HTTP and HTTPS share."""

    def __init__(self, debuglevel: int | None = None) -> None:
        self._debuglevel = http.client.HTTPConnection.debuglevel if debuglevel is None else debuglevel

    def set_http_debuglevel(self, level: int) -> None:
        """Above 0, prints what is sent and received."""
        self._debuglevel = level

    def do_request_(self, request: Any) -> Any:
        """Adds the headers that a request lacks."""
        if not request.host:
            raise URLError("no host given")
        usual = []
        if (data := request.data) is not None:
            if isinstance(data, str):
                raise TypeError(
                    "POST data should be bytes, an iterable of bytes, or a file object. "
                    "It cannot be of type str."
                )
            usual.append(("Content-type", "application/x-www-form-urlencoded"))
            if not (request.has_header("Content-length") or request.has_header("Transfer-encoding")):
                length = vars(http.client)["_connection"].content_length(data, request.get_method())
                usual.append(
                    ("Transfer-encoding", "chunked") if length is None else ("Content-length", str(length))
                )
        usual.append(("Host", urlsplit(request.selector).netloc if request.has_proxy() else request.host))
        for name, value in *usual, *self.parent.addheaders:
            if not request.has_header(name.capitalize()):
                request.add_unredirected_header(name, value)
        return request

    def do_open(self, http_class: Any, req: Any, **http_conn_args: Any) -> Any:
        """Sends a request on a connection of its own, and returns the response."""
        if not req.host:
            raise URLError("no host given")
        connection = http_class(req.host, timeout=req.timeout, **http_conn_args)
        connection.set_debuglevel(self._debuglevel)
        headers = req.unredirected_hdrs | {
            name: it for name, it in req.headers.items() if name not in req.unredirected_hdrs
        }
        headers = {name.title(): value for name, value in headers.items()} | {"Connection": "close"}
        if req._tunnel_host:
            # The proxy's credentials are not for the server beyond it.
            for_proxy = {name: headers.pop(name) for name in ["Proxy-Authorization"] if name in headers}
            connection.set_tunnel(req._tunnel_host, headers=for_proxy)
        try:
            try:
                is_chunked = req.has_header("Transfer-encoding")
                connection.request(
                    req.get_method(), req.selector, req.data, headers, encode_chunked=is_chunked
                )
            except OSError as error:
                raise URLError(error) from error
            response = connection.getresponse()
        except BaseException:
            connection.close()
            raise
        if connection.sock:
            connection.sock.close()  # The response's file keeps it open for as long as it needs.
            connection.sock = None
        response.url, response.msg = req.get_full_url(), response.reason
        return response


class HTTPHandler(AbstractHTTPHandler):
    """Opens http: URLs."""

    http_request = AbstractHTTPHandler.do_request_

    def http_open(self, req: Any) -> Any:
        """Sends a request."""
        return self.do_open(http.client.HTTPConnection, req)


class HTTPSHandler(AbstractHTTPHandler):
    """Opens https: URLs."""

    https_request = AbstractHTTPHandler.do_request_

    def __init__(
        self, debuglevel: int | None = None, context: Any = None, check_hostname: bool | None = None
    ) -> None:
        super().__init__(http.client.HTTPSConnection.debuglevel if debuglevel is None else debuglevel)
        if check_hostname is not None:
            import ssl

            context = context or ssl.create_default_context()
            context.check_hostname = check_hostname
        self._context = context

    def https_open(self, req: Any) -> Any:
        """Sends a request."""
        return self.do_open(http.client.HTTPSConnection, req, context=self._context)


class HTTPErrorProcessor(BaseHandler):
    """Hands each response that is not a success to the handlers of errors."""

    handler_order = 1000

    def http_response(self, request: Any, response: Any) -> Any:
        """The response, or what a handler gave in its place."""
        if response.code // 100 == 2:
            return response
        return self.parent.error("http", request, response, response.code, response.msg, response.info())

    https_response = http_response


class HTTPDefaultErrorHandler(BaseHandler):
    """Raises what no other handler dealt with."""

    def http_error_default(self, req: Any, fp: Any, code: int, msg: str, hdrs: Any) -> Any:
        """Raises `HTTPError`."""
        raise HTTPError(req.full_url, code, msg, hdrs, fp)


def _may_share_secrets(old: str, new: str) -> bool:
    here, there = urlsplit(old.lower()), urlsplit(new.lower())
    return here.netloc == there.netloc and there.scheme in (here.scheme, "https")


class HTTPRedirectHandler(BaseHandler):
    """Follows redirects. Credentials and cookies that were set by hand do not follow to another host."""

    max_repeats, max_redirections = 4, 10
    inf_msg = (
        "The HTTP server returned a redirect error that would lead to an infinite loop.\n"
        "The last 30x error message was:\n"
    )

    def redirect_request(self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Any:
        """The request to make next, or None to leave the redirect to another handler."""
        method = req.get_method()
        allowed = {"GET": (301, 302, 303, 307, 308), "POST": (301, 302, 303)}.get(
            method.replace("HEAD", "GET"), ()
        )
        if code not in allowed:
            raise HTTPError(req.full_url, code, msg, headers, fp)
        dropped = ["content-length", "content-type"]
        if not _may_share_secrets(req.full_url, newurl):
            dropped += "authorization", "cookie", "proxy-authorization"
        kept = {name: value for name, value in req.headers.items() if name.lower() not in dropped}
        return Request(
            newurl.replace(" ", "%20"), None, kept, req.origin_req_host, True, method.replace("POST", "GET")
        )

    def http_error_302(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        """Opens the URL that the response names."""
        if (name := next((it for it in ("location", "uri") if it in headers), None)) is None:
            return None
        parts = urlsplit(headers[name])
        if parts.scheme not in ("http", "https", "ftp", ""):
            raise HTTPError(
                headers[name],
                code,
                f"{msg} - Redirection to url '{headers[name]}' is not allowed",
                headers,
                fp,
            )
        parts = parts._replace(path=parts.path or ("/" if parts.netloc else ""))
        url = urljoin(req.full_url, quote(parts.geturl(), string.punctuation, "latin-1"))
        if (following := self.redirect_request(req, fp, code, msg, headers, url)) is None:
            return None
        visits = following.redirect_dict = vars(req).setdefault("redirect_dict", {})
        if visits.get(url, 0) >= self.max_repeats or len(visits) >= self.max_redirections:
            raise HTTPError(req.full_url, code, self.inf_msg + msg, headers, fp)
        visits[url] = visits.get(url, 0) + 1
        fp.close()
        return self.parent.open(following, timeout=req.timeout)

    http_error_301 = http_error_303 = http_error_307 = http_error_308 = http_error_302


class HTTPCookieProcessor(BaseHandler):
    """Keeps cookies in a jar, and sends them back."""

    def __init__(self, cookiejar: Any = None) -> None:
        from http.cookiejar import CookieJar

        self.cookiejar = CookieJar() if cookiejar is None else cookiejar

    def http_request(self, request: Any) -> Any:
        """Adds the cookies."""
        self.cookiejar.add_cookie_header(request)
        return request

    def http_response(self, request: Any, response: Any) -> Any:
        """Takes the cookies."""
        self.cookiejar.extract_cookies(response, request)
        return response

    https_request, https_response = http_request, http_response
