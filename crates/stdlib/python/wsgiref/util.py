"""Working with a WSGI environment."""

from urllib.parse import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "FileWrapper", "application_uri", "guess_scheme", "is_hop_by_hop", "request_uri",
    "setup_testing_defaults", "shift_path_info",
]  # fmt: skip

_HOP_BY_HOP = "connection keep-alive proxy-authenticate proxy-authorization te trailers"
_HOP_BY_HOP += " transfer-encoding upgrade"
_PORTS = {"http": "80", "https": "443"}


class FileWrapper:
    """Iterates over a file in blocks."""

    def __init__(self, filelike: Any, blksize: int = 8192) -> None:
        self.filelike, self.blksize = filelike, blksize
        if close := getattr(filelike, "close", None):
            self.close = close

    def __iter__(self) -> FileWrapper:
        return self

    def __next__(self) -> Any:
        if block := self.filelike.read(self.blksize):
            return block
        raise StopIteration


def is_hop_by_hop(header_name: str) -> bool:
    """Whether a header concerns one connection, and so is not an application's to send."""
    return header_name.lower() in _HOP_BY_HOP.split()


def guess_scheme(environ: Any) -> str:
    """`https` or `http`, by the variable HTTPS."""
    return "https" if environ.get("HTTPS") in ("1", "on", "yes") else "http"


def application_uri(environ: Any) -> str:
    """The URL of the application."""
    scheme, host = environ["wsgi.url_scheme"], environ.get("HTTP_HOST")
    if not host:
        port = environ["SERVER_PORT"]
        host = environ["SERVER_NAME"] + ("" if port == _PORTS.get(scheme, "80") else f":{port}")
    return f"{scheme}://{host}{quote(environ.get('SCRIPT_NAME') or '/', encoding='latin-1')}"


def request_uri(environ: Any, include_query: bool = True) -> str:
    """The URL of the request."""
    path = quote(environ.get("PATH_INFO", ""), "/;=,", "latin-1")
    query = include_query and environ.get("QUERY_STRING")
    return (
        application_uri(environ)
        + (path if environ.get("SCRIPT_NAME") else path[1:])
        + (f"?{query}" if query else "")
    )


def shift_path_info(environ: Any) -> Any:
    """Moves one name from PATH_INFO to SCRIPT_NAME, and returns it. None if there is none."""
    from posixpath import normpath

    if not (path := environ.get("PATH_INFO")):
        return None
    _, *middle, last = path.split("/") if "/" in path else ("", path)
    name, *rest = [*(it for it in middle if it not in ("", ".")), last]
    environ["SCRIPT_NAME"] = normpath(f"{environ.get('SCRIPT_NAME', '')}/{name}").removesuffix("/") + "/" * (
        not name
    )
    environ["PATH_INFO"] = "".join(f"/{it}" for it in rest)
    return None if name == "." else name


def setup_testing_defaults(environ: Any) -> None:
    """Adds whatever an environment lacks to be a valid one."""
    from io import BytesIO, StringIO

    if "SCRIPT_NAME" not in environ and "PATH_INFO" not in environ:
        environ.update(SCRIPT_NAME="", PATH_INFO="/")
    usual: dict[str, Any] = {
        "HTTP_HOST": environ.setdefault("SERVER_NAME", "127.0.0.1"),
        "REQUEST_METHOD": "GET",
    }
    usual |= {
        "SERVER_PROTOCOL": "HTTP/1.0",
        "wsgi.version": (1, 0),
        "wsgi.input": BytesIO(),
        "wsgi.errors": StringIO(),
    }
    usual |= dict.fromkeys(("wsgi.multiprocess", "wsgi.multithread", "wsgi.run_once"), 0)
    if port := _PORTS.get(environ.setdefault("wsgi.url_scheme", guess_scheme(environ))):
        usual["SERVER_PORT"] = port
    environ.update(usual | environ)
