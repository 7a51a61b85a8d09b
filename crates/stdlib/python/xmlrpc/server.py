"""Serving procedures."""

import inspect
import os
import socketserver
import sys
from functools import partial
from html import escape
from http.server import BaseHTTPRequestHandler

from ._values import Fault
from .client import dumps, gzip_decode, gzip_encode, loads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def resolve_dotted_attribute(obj: Any, attr: str, allow_dotted_names: bool = True) -> Any:
    """An attribute that is not private."""
    for name in attr.split(".") if allow_dotted_names else [attr]:
        if name.startswith("_"):
            raise AttributeError(f'attempt to access private attribute "{name}"')
        obj = getattr(obj, name)
    return obj


def list_public_methods(obj: Any) -> list[str]:
    """The names of an object's methods that are not private."""
    return [name for name in dir(obj) if name[0] != "_" and callable(getattr(obj, name))]


def _as_fault(error: BaseException) -> Fault:
    return error if isinstance(error, Fault) else Fault(1, f"{type(error)}:{error}")


class SimpleXMLRPCDispatcher:
    """Holds the procedures, and calls them."""

    def __init__(
        self, allow_none: bool = False, encoding: Any = None, use_builtin_types: bool = False
    ) -> None:
        self.allow_none, self.encoding, self.use_builtin_types = (
            allow_none,
            encoding or "utf-8",
            use_builtin_types,
        )
        self.funcs: dict[str, Any] = {}
        self.instance: Any = None
        self.allow_dotted_names = False

    def register_instance(self, instance: Any, allow_dotted_names: bool = False) -> None:
        """Serves an object's public methods. Dotted names let a client reach anything that it refers to."""
        self.instance, self.allow_dotted_names = instance, allow_dotted_names

    def register_function(self, function: Any = None, name: str | None = None) -> Any:
        """Serves a function. It can be used as a decorator."""
        if function is None:
            return partial(self.register_function, name=name)
        self.funcs[name or function.__name__] = function
        return function

    def register_introspection_functions(self) -> None:
        """Serves the procedures that describe the others."""
        for name in "listMethods", "methodHelp", "methodSignature":
            self.funcs[f"system.{name}"] = getattr(self, f"system_{name}")

    def register_multicall_functions(self) -> None:
        """Serves the procedure that makes several calls."""
        self.funcs["system.multicall"] = self.system_multicall

    def _find(self, method: str) -> Any:
        try:
            return self.funcs.get(method) or (
                self.instance and resolve_dotted_attribute(self.instance, method, self.allow_dotted_names)
            )
        except AttributeError:
            return None

    def _dispatch(self, method: str, params: Any) -> Any:
        if method not in self.funcs and hasattr(self.instance, "_dispatch"):
            return self.instance._dispatch(method, params)
        if (function := self._find(method)) is None:
            raise Exception(f'method "{method}" is not supported')  # noqa: TRY002
        return function(*params)

    def _marshaled_dispatch(self, data: Any, dispatch_method: Any = None, path: Any = None) -> bytes:
        try:
            params, method = loads(data, use_builtin_types=self.use_builtin_types)
            text = dumps(
                ((dispatch_method or self._dispatch)(method, params),),
                None,
                True,
                self.encoding,
                self.allow_none,
            )
        except Exception as error:  # noqa: BLE001
            text = dumps(_as_fault(error), encoding=self.encoding, allow_none=self.allow_none)
        return text.encode(self.encoding, "xmlcharrefreplace")

    def system_listMethods(self) -> list[str]:
        """The names of the procedures."""
        if hasattr(self.instance, "_listMethods"):
            return sorted({*self.funcs, *self.instance._listMethods()})
        return sorted(
            {
                *self.funcs,
                *([] if hasattr(self.instance, "_dispatch") else list_public_methods(self.instance)),
            }
        )

    def system_methodHelp(self, method_name: str) -> Any:
        """A procedure's documentation."""
        if method_name not in self.funcs and hasattr(self.instance, "_methodHelp"):
            return self.instance._methodHelp(method_name)
        return ((function := self._find(method_name)) and inspect.getdoc(function)) or ""

    def system_methodSignature(self, method_name: str) -> str:
        """Says that signatures are not known."""
        return "signatures not supported"

    def system_multicall(self, call_list: Any) -> list[Any]:
        """The result, in a list, or the fault of each call."""
        results: list[Any] = []
        for call in call_list:
            try:
                results.append([self._dispatch(call["methodName"], call["params"])])
            except Exception as error:  # noqa: BLE001
                results.append(vars(_as_fault(error)))
        return results


class SimpleXMLRPCRequestHandler(BaseHTTPRequestHandler):
    """Passes the body of each POST to the server's procedures."""

    rpc_paths: Any = ("/", "/RPC2")
    encode_threshold: int | None = 1400
    wbufsize, disable_nagle_algorithm = -1, True
    server: Any

    def is_rpc_path_valid(self) -> bool:
        """Whether the path is one that is served."""
        return not self.rpc_paths or self.path in self.rpc_paths

    def _answer(self, status: int, body: bytes = b"", **headers: str) -> None:
        self.send_response(status)
        for name, value in (headers | {"Content_length": str(len(body))}).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def report_404(self) -> None:
        """Says that there is no such page."""
        self._answer(404, b"No such page", Content_type="text/plain")

    def do_POST(self) -> None:
        """Answers a call."""
        if not self.is_rpc_path_valid():
            self.report_404()
            return
        try:
            size, data = int(self.headers.get("content-length", "")), bytearray()
            while len(data) < size and (piece := self.rfile.read(min(size - len(data), 1 << 20))):
                data += piece
            body = (
                gzip_decode(bytes(data))
                if self.headers.get("content-encoding", "").lower() == "gzip"
                else bytes(data)
            )
        except ValueError:
            self._answer(400)
            return
        body = self.server._marshaled_dispatch(body, getattr(self, "_dispatch", None), self.path)
        is_long = self.encode_threshold is not None and len(body) > self.encode_threshold
        if is_long and "gzip" in self.headers.get("accept-encoding", "").replace(" ", "").split(","):
            self._answer(200, gzip_encode(body), Content_type="text/xml", Content_Encoding="gzip")
        else:
            self._answer(200, body, Content_type="text/xml")

    def log_request(self, code: Any = "-", size: Any = "-") -> None:
        if self.server.logRequests:
            super().log_request(code, size)


class SimpleXMLRPCServer(socketserver.TCPServer, SimpleXMLRPCDispatcher):
    """A server of procedures."""

    allow_reuse_address = True

    def __init__(
        self,
        addr: Any,
        requestHandler: Any = SimpleXMLRPCRequestHandler,
        logRequests: bool = True,
        allow_none: bool = False,
        encoding: Any = None,
        bind_and_activate: bool = True,
        use_builtin_types: bool = False,
    ) -> None:
        self.logRequests = logRequests
        SimpleXMLRPCDispatcher.__init__(self, allow_none, encoding, use_builtin_types)
        socketserver.TCPServer.__init__(self, addr, requestHandler, bind_and_activate)


class CGIXMLRPCRequestHandler(SimpleXMLRPCDispatcher):
    """Answers one call as a CGI program."""

    def handle_request(self, request_text: Any = None) -> None:
        """Answers the call that is given, or else the one on standard input."""
        if request_text is None:
            request_text = sys.stdin.read(int(os.environ.get("CONTENT_LENGTH") or -1))
        body = self._marshaled_dispatch(request_text)
        print(f"Content-Type: text/xml\nContent-Length: {len(body)}\n", flush=True)
        sys.stdout.buffer.write(body)


class XMLRPCDocGenerator:
    """Describes a dispatcher's procedures in a page of HTML."""

    server_name = server_title = "XML-RPC Server Documentation"
    server_documentation = "This server exports the following methods through the XML-RPC protocol."

    def set_server_title(self, server_title: str) -> None:
        """Sets the page's title."""
        self.server_title = server_title

    def set_server_name(self, server_name: str) -> None:
        """Sets its heading."""
        self.server_name = server_name

    def set_server_documentation(self, server_documentation: str) -> None:
        """Sets its first paragraph."""
        self.server_documentation = server_documentation

    def generate_html_documentation(self: Any) -> str:
        """The page."""
        parts = [f"<!DOCTYPE html>\n<title>Python: {escape(self.server_title)}</title>"]
        parts += [
            f"<h1>{escape(self.server_name)}</h1>",
            f"<p>{escape(self.server_documentation)}</p>",
            "<dl>",
        ]
        for name in self.system_listMethods():
            try:
                signature = str(inspect.signature(self._find(name)))
            except Exception:  # noqa: BLE001
                signature = "(...)"
            parts += [f"<dt><strong>{escape(name)}</strong>{escape(signature)}</dt>"]
            parts += [f"<dd><pre>{escape(self.system_methodHelp(name))}</pre></dd>"]
        return "\n".join([*parts, "</dl>\n"])


class DocXMLRPCRequestHandler(SimpleXMLRPCRequestHandler):
    """Also answers GET, with the server's page."""

    server: Any

    def do_GET(self) -> None:
        """Sends the page."""
        if self.is_rpc_path_valid():
            self._answer(
                200,
                self.server.generate_html_documentation().encode(),
                Content_type="text/html; charset=UTF-8",
            )
        else:
            self.report_404()


class DocXMLRPCServer(SimpleXMLRPCServer, XMLRPCDocGenerator):
    """A server that describes itself."""

    def __init__(
        self, addr: Any, requestHandler: Any = DocXMLRPCRequestHandler, *args: Any, **options: Any
    ) -> None:
        super().__init__(addr, requestHandler, *args, **options)


class DocCGIXMLRPCRequestHandler(CGIXMLRPCRequestHandler, XMLRPCDocGenerator):
    """The same under CGI."""

    def handle_request(self, request_text: Any = None) -> None:
        """Answers a call, or GET with the page."""
        if request_text is None and os.environ.get("REQUEST_METHOD") == "GET":
            page = self.generate_html_documentation().encode()
            print(f"Content-Type: text/html; charset=UTF-8\nContent-Length: {len(page)}\n", flush=True)
            sys.stdout.buffer.write(page)
            sys.stdout.buffer.flush()
        else:
            super().handle_request(request_text)
