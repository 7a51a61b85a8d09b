"""Compiling files ahead of time, into the cache that imports read."""

import glob
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["compile_dir", "compile_file", "compile_path"]


def _store(path: str, force: bool, quiet: int) -> None:
    folder, name = os.path.split(path)
    pattern = glob.escape(os.path.join(folder, "__pycache__", name.removesuffix(".py"))) + ".vm-*.pyc"
    for cache in glob.glob(pattern) if force else ():
        os.remove(cache)
    if not quiet:
        print(f"Compiling {path!r}...")
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, False
    try:
        SourceFileLoader(name, path).get_code(name)
    finally:
        sys.dont_write_bytecode = usual
    if not glob.glob(pattern):
        raise OSError("the cache is turned off, or cannot be written")


def compile_file(
    fullname: Any,
    ddir: Any = None,
    force: bool = False,
    rx: Any = None,
    quiet: int = 0,
    legacy: bool = False,
    optimize: Any = -1,
    invalidation_mode: Any = None,
    *,
    stripdir: Any = None,
    prependdir: Any = None,
    limit_sl_dest: Any = None,
    hardlink_dupes: bool = False,
) -> bool:
    """Compiles a source file, and says whether it could. The cache holds no path for `ddir` to change."""
    levels = {optimize} if isinstance(optimize, int) else set(optimize)
    if legacy or hardlink_dupes or levels - {-1, sys.flags.optimize}:
        raise NotImplementedError("the cache has one file for each source, in __pycache__")
    if ddir is not None and (stripdir is not None or prependdir is not None):
        raise ValueError("ddir cannot be used with stripdir or prependdir")
    path = os.fspath(fullname)
    if not (path.endswith((".py", ".src")) and os.path.isfile(path)) or (rx and rx.search(path)):
        return True
    if limit_sl_dest and os.path.islink(path):
        allowed = os.path.join(os.path.realpath(limit_sl_dest), "")
        if not os.path.realpath(path).startswith(allowed):
            return True
    try:
        _store(path, force, quiet)
    except (SyntaxError, ValueError, OSError) as error:
        if quiet < 2:
            print(f"*** Error compiling {path!r}..." if quiet else "*** ", end="\n" if quiet else "")
            print("".join(traceback.format_exception_only(error)))
        return False
    return True


def compile_dir(
    dir: Any,
    maxlevels: int | None = None,
    ddir: Any = None,
    force: bool = False,
    rx: Any = None,
    quiet: int = 0,
    legacy: bool = False,
    optimize: Any = -1,
    workers: int = 1,
    invalidation_mode: Any = None,
    **options: Any,
) -> bool:
    """Compiles the source files under a folder. The keyword options are those of `compile_file`."""
    if workers < 0:
        raise ValueError("workers must be greater or equal to 0")
    if not quiet:
        print(f"Listing {os.fspath(dir)!r}...")
    try:
        entries = sorted(os.scandir(dir), key=lambda entry: entry.name)
    except OSError:
        entries = []
        if quiet < 2:
            print(f"Can't list {os.fspath(dir)!r}")
    succeeded, settings = True, (ddir, force, rx, quiet, legacy, optimize)
    for entry in entries:
        if not entry.is_dir(follow_symlinks=False):
            succeeded &= compile_file(entry.path, *settings, **options)
        elif entry.name != "__pycache__" and (maxlevels is None or maxlevels > 0):
            succeeded &= compile_dir(entry.path, maxlevels and maxlevels - 1, *settings, **options)
    return succeeded


def compile_path(
    skip_curdir: int = 1,
    maxlevels: int = 0,
    force: bool = False,
    quiet: int = 0,
    legacy: bool = False,
    optimize: Any = -1,
    invalidation_mode: Any = None,
) -> bool:
    """Compiles the source files in the folders of `sys.path`."""
    folders = [folder or "." for folder in sys.path if not skip_curdir or folder not in ("", ".")]
    results = [
        compile_dir(folder, maxlevels, None, force, None, quiet, legacy, optimize) for folder in folders
    ]
    return all(results)


def main() -> bool:
    """Compiles what the command line names, and says whether it could."""
    import argparse
    import re

    parser = argparse.ArgumentParser(description="Compile files into the import cache.")
    parser.add_argument("paths", nargs="*", help="files or folders; by default those of sys.path")
    parser.add_argument("-l", dest="depth", action="store_const", const=0, help="do not enter subfolders")
    parser.add_argument("-r", dest="depth", type=int, help="enter subfolders to this depth")
    parser.add_argument("-f", dest="force", action="store_true", help="compile even what is up to date")
    parser.add_argument(
        "-q", dest="quiet", action="count", default=0, help="print only errors; twice, nothing"
    )
    parser.add_argument(
        "-x", dest="skip", type=re.compile, help="skip the paths in which this pattern is found"
    )
    parser.add_argument("-j", "--workers", type=int, help="accepted, but one file is compiled at a time")
    given = parser.parse_args()
    options = {"force": given.force, "quiet": given.quiet, "rx": given.skip}
    results = [
        compile_file(path, **options) if os.path.isfile(path) else compile_dir(path, given.depth, **options)
        for path in given.paths
    ]
    return all(results) if results else compile_path(force=given.force, quiet=given.quiet)


if __name__ == "__main__":
    sys.exit(not main())
