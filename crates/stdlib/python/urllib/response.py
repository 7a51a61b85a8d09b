"""Files that also have a URL, a status and headers."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["addbase", "addclosehook", "addinfo", "addinfourl"]


class addbase:
    """Stands for a file."""

    def __init__(self, fp: Any) -> None:
        self.fp = self.file = fp

    def __getattr__(self, name: str) -> Any:
        if "file" not in vars(self) or name.startswith("__"):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self.file, name)

    def __iter__(self) -> Any:
        return iter(self.file)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at {id(self)} whose fp = {self.file!r}>"

    def __enter__(self) -> Any:
        if self.fp.closed:
            raise ValueError("I/O operation on closed file")
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file."""
        self.file.close()


class addclosehook(addbase):
    """Calls a function when it is first closed."""

    def __init__(self, fp: Any, closehook: Any, *hookargs: Any) -> None:
        super().__init__(fp)
        self.closehook, self.hookargs = closehook, hookargs

    def close(self) -> None:
        hook, self.closehook = self.closehook, None
        try:
            if hook:
                hook(*self.hookargs)
        finally:
            super().close()


class addinfo(addbase):
    """A file with headers."""

    def __init__(self, fp: Any, headers: Any) -> None:
        super().__init__(fp)
        self.headers = headers

    def info(self) -> Any:
        """The same as `headers`."""
        return self.headers


class addinfourl(addinfo):
    """A file with headers, a URL and a status."""

    status = property(lambda self: self.code)

    def __init__(self, fp: Any, headers: Any, url: str, code: Any = None) -> None:
        super().__init__(fp, headers)
        self.url, self.code = url, code

    def getcode(self) -> Any:
        """The same as `status`."""
        return self.code

    def geturl(self) -> str:
        """The same as `url`."""
        return self.url
