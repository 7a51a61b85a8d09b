"""Running programs to answer requests, as RFC 3875 describes."""

import os
import posixpath
from urllib.parse import unquote

from .. import HTTPStatus
from ._files import SimpleHTTPRequestHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CGIHTTPRequestHandler(SimpleHTTPRequestHandler):
    """Runs the programs in `cgi_directories`, and serves other files as they are."""

    cgi_directories = ["/cgi-bin", "/htbin"]  # noqa: RUF012
    have_fork = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        import warnings

        message = "'http.server.CGIHTTPRequestHandler' is deprecated and slated for removal in Python 3.15"
        warnings.warn(message, DeprecationWarning, stacklevel=2)
        super().__init__(*args, **kwargs)

    def do_POST(self) -> None:
        """Runs a program."""
        if self.is_cgi():
            self.run_cgi()
        else:
            self.send_error(HTTPStatus.NOT_IMPLEMENTED, "Can only POST to CGI scripts")

    def send_head(self) -> Any:
        if not self.is_cgi():
            return super().send_head()
        self.run_cgi()
        return None

    def is_cgi(self) -> bool:
        """Whether the path is in one of the folders. If so, `cgi_info` is that folder and the rest."""
        path, mark, query = self.path.partition("?")
        path = posixpath.normpath("/" + unquote(path).lstrip("/")) + "/" * path.endswith("/")
        for folder in self.cgi_directories:
            if path.startswith(f"{folder}/"):
                self.cgi_info = folder, path[len(folder) + 1 :] + mark + query
                return True
        return False

    def is_executable(self, path: str) -> bool:
        """Whether a file can be run."""
        return os.access(path, os.X_OK)

    def is_python(self, path: str) -> bool:
        """Whether a file is a Python script."""
        return path.lower().endswith((".py", ".pyw"))

    def _variables(self, script: str, rest: str, query: str) -> dict[str, str]:
        headers = self.headers
        found = {
            "AUTH_TYPE": "".join(headers.get("authorization", "").split()[:1]),
            "CONTENT_LENGTH": headers.get("content-length", ""),
            "CONTENT_TYPE": headers.get("content-type", headers.get_content_type()),
            "GATEWAY_INTERFACE": "CGI/1.1",
            "PATH_INFO": rest,
            "PATH_TRANSLATED": self.translate_path(rest),
            "QUERY_STRING": query,
            "REMOTE_ADDR": self.client_address[0],
            "REMOTE_HOST": "",
            "REQUEST_METHOD": self.command,
            "SCRIPT_NAME": script,
            "SERVER_NAME": vars(self.server)["server_name"],
            "SERVER_PORT": str(vars(self.server)["server_port"]),
            "SERVER_PROTOCOL": self.protocol_version,
            "SERVER_SOFTWARE": self.version_string(),
        }
        for name in "accept", "cookie", "referer", "user-agent":
            found[f"HTTP_{name.upper().replace('-', '_')}"] = ",".join(headers.get_all(name, ()))
        return found

    def run_cgi(self) -> None:
        """Runs the program that `cgi_info` names, and sends its output."""
        import subprocess

        script, rest = self.cgi_info
        rest, _, query = rest.partition("?")
        steps = rest.split("/")
        while steps and os.path.isdir(self.translate_path(script)):
            script += "/" + steps.pop(0)
        if not os.path.exists(program := self.translate_path(script)):
            self.send_error(HTTPStatus.NOT_FOUND, f"No such CGI script ({script!r})")
            return
        if not (os.path.isfile(program) and self.is_executable(program)):
            self.send_error(HTTPStatus.FORBIDDEN, f"CGI script is not an executable file ({script!r})")
            return
        variables = self._variables(script, "".join(f"/{it}" for it in steps), query)
        body, length = bytearray(), variables["CONTENT_LENGTH"]
        size = int(length) if length.isdecimal() and len(length) < 20 else 0
        while len(body) < size and (piece := self.rfile.read(min(size - len(body), 1 << 20))):
            body += piece
        self.send_response(HTTPStatus.OK, "Script output follows")
        self.flush_headers()
        words = [query.replace("+", " ")] if "=" not in query else []
        done = subprocess.run(
            [program, *words], input=body, stdout=subprocess.PIPE, env=os.environ | variables, check=False
        )
        self.wfile.write(done.stdout)
        self.close_connection = True
        if done.returncode:
            self.log_error("CGI script exit code %d", done.returncode)
