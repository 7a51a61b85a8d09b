"""Compiling a file into the cache that imports read, or into a file that can be run alone."""

import os
import sys
import traceback
from enum import Enum
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source

import _import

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
    """Compiles a file, and gives the path of what was written. `dfile` is what an error calls the source."""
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
    if cfile is None:
        cfile = cache_from_source(path, optimization=None if optimize < 0 else optimize or "")
    if os.path.islink(cfile) or (os.path.exists(cfile) and not os.path.isfile(cfile)):
        raise FileExistsError(f"{cfile} is not a regular file, and would be changed into one")
    os.makedirs(os.path.dirname(cfile) or ".", exist_ok=True)
    # It holds the source's text, so it has no more readers than that. None of them may see a part of it.
    draft, permissions = f"{os.fspath(cfile)}.{os.urandom(4).hex()}", os.stat(path).st_mode & 0o666 | 0o200
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, permissions)) as stored:
        try:
            stored.write(_import.pack(source, code))
            stored.flush()
            os.replace(draft, cfile)
        except OSError:
            os.remove(draft)
            raise
    return cfile


def main() -> None:
    """Compiles the files that the command line names."""
    import argparse

    parser = argparse.ArgumentParser(description="Compile files into the import cache.")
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
