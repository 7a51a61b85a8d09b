"""Checking that a file compiles. The interpreter keeps its own cache, so code is stored only on request."""

import marshal
import os
import sys
import traceback
from enum import Enum
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["PyCompileError", "PycInvalidationMode", "compile", "main"]


class PyCompileError(Exception):
    """A file does not compile."""

    def __init__(self, exc_type: Any, exc_value: Any, file: Any, msg: str = "") -> None:
        self.exc_type_name, self.exc_value, self.file = exc_type.__name__, exc_value, file
        self.msg = msg or "".join(traceback.format_exception_only(exc_value))
        super().__init__(self.msg, self.exc_type_name, exc_value, file)

    def __str__(self) -> str:
        return self.msg


class PycInvalidationMode(Enum):
    """How stored code is known to be stale. Here it is always by a hash."""

    TIMESTAMP = 1
    CHECKED_HASH = 2
    UNCHECKED_HASH = 3


def compile(
    file: Any,
    cfile: Any = None,
    dfile: Any = None,
    doraise: bool = False,
    optimize: int = -1,
    invalidation_mode: Any = None,
    quiet: int = 0,
) -> Any:
    """Compiles a file. With `cfile`, writes there a header of 16 bytes and the marshalled code."""
    loader = SourceFileLoader("__main__", path := os.fspath(file))
    source = loader.get_data(path)
    try:
        code = loader.source_to_code(source, dfile or path, _optimize=optimize)
    except (SyntaxError, ValueError) as cause:
        error = PyCompileError(type(cause), cause, dfile or path)
        if quiet < 2 and doraise:
            raise error from cause
        if quiet < 2:
            print(error, file=sys.stderr)
        return None
    if cfile is not None:
        os.makedirs(os.path.dirname(cfile) or ".", exist_ok=True)
        with open(cfile, "wb") as stored:
            stored.write(MAGIC_NUMBER + b"\3\0\0\0" + source_hash(source) + marshal.dumps(code))
    return cfile


def main() -> None:
    """Checks the files that the command line names."""
    import argparse

    parser = argparse.ArgumentParser(description="Check that files compile.")
    parser.add_argument("-q", "--quiet", action="store_true", help="do not print the error")
    parser.add_argument(
        "filenames", nargs="+", help="the files, or - to read their names from standard input"
    )
    given = parser.parse_args()
    for name in sys.stdin.read().splitlines() if given.filenames == ["-"] else given.filenames:
        try:
            compile(name, doraise=True)
        except (PyCompileError, OSError) as error:
            parser.exit(1, None if given.quiet else str(error))


if __name__ == "__main__":
    main()
