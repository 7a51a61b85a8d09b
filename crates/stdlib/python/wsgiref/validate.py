"""Checking that an application and its server both keep to PEP 3333."""

import re
import sys
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["validator"]

_METHODS = ("DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE")
_STREAMS = {
    "wsgi.input": ("read", "readline", "readlines", "__iter__"),
    "wsgi.errors": ("flush", "write", "writelines"),
}
_REQUIRED = (
    "REQUEST_METHOD", "SERVER_NAME", "SERVER_PORT", "wsgi.version", *_STREAMS, "wsgi.multithread",
    "wsgi.multiprocess", "wsgi.run_once",
)  # fmt: skip


class WSGIWarning(Warning):
    """Something is allowed, but unwise."""


def _require(holds: Any, *message: str) -> None:
    if not holds:
        raise AssertionError(*message)


def _advise(holds: Any, message: str) -> None:
    if not holds:
        warnings.warn(message, WSGIWarning, stacklevel=3)


def _typed(value: Any, kind: type, what: str) -> Any:
    _require(type(value) is kind, f"{what} must be of type {kind.__name__} (got {value!r})")
    return value


def _check_environ(environ: Any) -> None:
    _typed(environ, dict, "Environment")
    for key in _REQUIRED:
        _require(key in environ, f"Environment missing required key: {key!r}")
    for key, value in environ.items():
        _require(
            key not in ("HTTP_CONTENT_TYPE", "HTTP_CONTENT_LENGTH"),
            f"Environment should not have the key: {key}",
        )
        if "." not in key:
            _typed(value, str, f"Environmental variable {key}")
    for key, methods in _STREAMS.items():
        for method in methods:
            _require(
                hasattr(environ[key], method), f"{key} ({environ[key]!r}) doesn't have the attribute {method}"
            )
    _typed(environ["wsgi.version"], tuple, "wsgi.version")
    _require(
        environ["wsgi.url_scheme"] in ("http", "https"),
        f"wsgi.url_scheme unknown: {environ['wsgi.url_scheme']!r}",
    )
    _advise("QUERY_STRING" in environ, "QUERY_STRING is not in the WSGI environment")
    _advise(environ["REQUEST_METHOD"] in _METHODS, f"Unknown REQUEST_METHOD: {environ['REQUEST_METHOD']!r}")
    for key in "SCRIPT_NAME", "PATH_INFO":
        _require(environ.get(key, "")[:1] in "/", f"{key} doesn't start with /: {environ.get(key)!r}")
    _require(
        int(environ.get("CONTENT_LENGTH") or 0) >= 0,
        f"Invalid CONTENT_LENGTH: {environ.get('CONTENT_LENGTH')!r}",
    )
    _require(
        environ.get("SCRIPT_NAME") or "PATH_INFO" in environ, "One of SCRIPT_NAME or PATH_INFO is required"
    )
    _require(
        environ.get("SCRIPT_NAME") != "/", "SCRIPT_NAME cannot be '/'; it should be '', and PATH_INFO '/'"
    )


def _check_response(status: Any, headers: Any) -> None:
    code = _typed(status, str, "Status").split(None, 1)[0]
    _require(len(code) == 3, f"Status codes must be three characters: {code!r}")
    _require(int(code) >= 100, f"Status code is invalid: {code!r}")
    _advise(
        status[3:4] == " ",
        f"The status string ({status!r}) should be three digits, a space and an explanation",
    )
    _require(type(headers) is list, f"Headers ({headers!r}) must be of type list: {type(headers)!r}")
    for header in headers:
        _require(type(header) is tuple and len(header) == 2, f"Individual headers ({header!r}) must be pairs")
        name, value = _typed(header[0], str, "Header name"), _typed(header[1], str, "Header value")
        _require(name.lower() != "status", f"The Status header cannot be used (value: {value!r})")
        _require(re.fullmatch("[A-Za-z][A-Za-z0-9_-]*(?<![_-])", name), f"Bad header name: {name!r}")
        _require(not re.search(r"[\x00-\x1f]", value), f"Bad header value: {value!r}")
    has_type = any(name.lower() == "content-type" for name, _ in headers)
    if code in ("204", "304"):
        _require(
            not has_type, f"Content-Type header found in a {code} response, which must not return content."
        )
    else:
        _require(has_type, f"No Content-Type header found in headers ({headers})")


class _Input:
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def read(self, *args: Any) -> Any:
        _require(len(args) == 1)
        return _typed(self._stream.read(*args), bytes, "Input")

    def readline(self, *args: Any) -> Any:
        _require(len(args) <= 1)
        return _typed(self._stream.readline(*args), bytes, "Input")

    def readlines(self, *args: Any) -> Any:
        _require(len(args) <= 1)
        return [_typed(line, bytes, "Input") for line in _typed(self._stream.readlines(*args), list, "Lines")]

    def __iter__(self) -> Any:
        return iter(self.readline, b"")

    def close(self) -> None:
        _require(False, "input.close() must not be called")


class _Errors:
    def __init__(self, stream: Any) -> None:
        self._stream, self.flush = stream, stream.flush

    def write(self, text: str) -> None:
        self._stream.write(_typed(text, str, "Error output"))

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def close(self) -> None:
        _require(False, "errors.close() must not be called")


class _Body:
    def __init__(self, body: Any, calls: list[Any]) -> None:
        self._body, self._blocks, self._calls, self.closed = body, iter(body), calls, False

    def __iter__(self) -> _Body:
        return self

    def __next__(self) -> Any:
        _require(not self.closed, "Iterator read after closed")
        block = next(self._blocks)
        _require(type(block) is bytes, f"Iterator yielded non-bytestring ({block!r})")
        _require(self._calls, "The application gave its body before it called start_response")
        return block

    def close(self) -> None:
        self.closed = True
        if hasattr(self._body, "close"):
            self._body.close()

    def __del__(self) -> None:
        if not getattr(self, "closed", True):
            sys.stderr.write("Iterator garbage collected without being closed")


def validator(application: Any) -> Any:
    """An application that passes each request on, and raises `AssertionError` at any breach."""

    def checked(*args: Any, **keywords: Any) -> _Body:
        _require(len(args) == 2, "Two arguments required")
        _require(not keywords, "No keyword arguments allowed")
        environ, start_response = args
        calls: list[Any] = []

        def start(*details: Any, **keywords: Any) -> Any:
            _require(len(details) in (2, 3), f"Invalid number of arguments: {details}")
            _require(not keywords, "No keyword arguments allowed")
            _check_response(*details[:2])
            _require(all(it is None or type(it) is tuple for it in details[2:]), "exc_info is not a tuple")
            calls.append(write := start_response(*details))
            return lambda data: write(_typed(data, bytes, "Output"))

        _check_environ(environ)
        environ["wsgi.input"], environ["wsgi.errors"] = (
            _Input(environ["wsgi.input"]),
            _Errors(environ["wsgi.errors"]),
        )
        body = application(environ, start)
        _require(
            body is not None and body is not False,
            "The application must return an iterator, if only an empty list",
        )
        _require(
            not isinstance(body, (str, bytes)),
            "You should not return a string as your application iterator, "
            "instead return a single-item list containing a bytestring.",
        )
        return _Body(body, calls)

    return checked
