"""Compiling files ahead of time, into the cache that imports read."""

import os
import py_compile
import sys
from importlib.util import cache_from_source
from pathlib import Path

import _import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["compile_dir", "compile_file", "compile_path"]


def _is_current(source: str, target: str) -> bool:
    return os.path.isfile(target) and _import.is_current(Path(source).read_bytes(), Path(target).read_bytes())


def _store(path: str, targets: dict[int, str], shown: str, links_copies: bool) -> None:
    previous = None
    for level, target in targets.items():
        py_compile.compile(path, target, shown, True, level)
        if (
            links_copies
            and previous
            and previous != target
            and Path(previous).read_bytes() == Path(target).read_bytes()
        ):
            os.remove(target)
            os.link(previous, target)
        previous = target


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
    """Compiles a source file, and says whether it could. Only errors show the path that `ddir` changes."""
    levels = [optimize] if isinstance(optimize, int) else sorted(set(optimize))
    if hardlink_dupes and len(levels) < 2:
        raise ValueError(
            "Hardlinking of duplicated bytecode makes sense only for more than one optimization level"
        )
    if ddir is not None and (stripdir is not None or prependdir is not None):
        raise ValueError("ddir cannot be used with stripdir or prependdir")
    path = os.fspath(fullname)
    if not (path.endswith((".py", ".src")) and os.path.isfile(path)) or (rx and rx.search(path)):
        return True
    if limit_sl_dest and os.path.islink(path):
        allowed = os.path.join(os.path.realpath(limit_sl_dest), "")
        if not os.path.realpath(path).startswith(allowed):
            return True
    named = {level: None if level < 0 else level or "" for level in levels}
    beside = os.path.splitext(path)[0] + ".pyc"
    targets = {
        level: beside if legacy else cache_from_source(path, optimization=it) for level, it in named.items()
    }
    shown = os.path.join(ddir, os.path.basename(path)) if ddir is not None else path
    if stripdir is not None and Path(shown).is_relative_to(stripdir):
        shown = str(Path(shown).relative_to(stripdir))
    try:
        if force or not all(_is_current(path, target) for target in targets.values()):
            if not quiet:
                print(f"Compiling {path!r}...")
            _store(path, targets, os.path.join(prependdir or "", shown), hardlink_dupes)
    except (py_compile.PyCompileError, OSError) as error:
        if quiet < 2:
            print(f"*** Error compiling {path!r}...\n" if quiet else "*** ", error, sep="")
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
    succeeded, settings = True, (force, rx, quiet, legacy, optimize)
    for entry in entries:
        if not entry.is_dir(follow_symlinks=False):
            succeeded &= compile_file(entry.path, ddir, *settings, **options)
        elif entry.name != "__pycache__" and (maxlevels is None or maxlevels > 0):
            inner = ddir and os.path.join(ddir, entry.name)
            succeeded &= compile_dir(entry.path, maxlevels and maxlevels - 1, inner, *settings, **options)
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
    parser.add_argument(
        "-j", "--workers", type=int, default=1, help="accepted, but one file is compiled at a time"
    )
    parser.add_argument("-b", dest="legacy", action="store_true", help="write each .pyc beside its source")
    parser.add_argument("-d", dest="ddir", help="the folder that errors say the files are in")
    parser.add_argument("-s", dest="stripdir", help="what errors leave out at the start of each path")
    parser.add_argument("-p", dest="prependdir", help="what errors put before each path")
    parser.add_argument(
        "-i", dest="listing", help="also take the paths in this file, or with - in standard input"
    )
    parser.add_argument("-o", dest="optimize", type=int, action="append", help="a level of optimisation")
    parser.add_argument("-e", dest="limit_sl_dest", help="skip the links that lead out of this folder")
    parser.add_argument(
        "--hardlink-dupes", action="store_true", help="link the levels whose code is the same"
    )
    modes = "timestamp", "checked-hash", "unchecked-hash"
    parser.add_argument("--invalidation-mode", choices=modes, help="accepted, but a hash is always checked")
    given = parser.parse_args()
    if given.ddir is not None and (given.stripdir is not None or given.prependdir is not None):
        parser.error("-d cannot be used in combination with -s or -p")
    if given.hardlink_dupes and len(set(given.optimize or ())) < 2:
        parser.error("--hardlink-dupes needs more than one level of optimisation")
    if given.listing:
        listed = sys.stdin.read() if given.listing == "-" else Path(given.listing).read_text()
        given.paths += filter(None, map(str.strip, listed.splitlines()))
    names = "force", "quiet", "legacy", "ddir", "stripdir", "prependdir", "limit_sl_dest", "hardlink_dupes"
    options: dict[str, Any] = {name: getattr(given, name) for name in names} | {
        "rx": given.skip,
        "optimize": given.optimize or -1,
    }
    results = [
        compile_file(path, **options) if os.path.isfile(path) else compile_dir(path, given.depth, **options)
        for path in given.paths
    ]
    return (
        all(results)
        if results or given.listing
        else compile_path(1, 0, given.force, given.quiet, given.legacy)
    )


if __name__ == "__main__":
    sys.exit(not main())
