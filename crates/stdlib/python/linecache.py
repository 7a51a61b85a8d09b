"""Lines of source files, each file being read once."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["checkcache", "clearcache", "getline", "lazycache"]

# By file name: (size, time of modification, lines, path), or (a function that gives the source,).
# Tools that generate code add entries of their own, with None for the time.
cache: dict[str, Any] = {}


def getline(filename: str, lineno: int, module_globals: Any = None) -> str:
    """One line, counting from 1, or an empty string if it cannot be had."""
    lines = getlines(filename, module_globals)
    return lines[lineno - 1] if 0 < lineno <= len(lines) else ""


def getlines(filename: str, module_globals: Any = None) -> list[str]:
    """Every line of a file, or none if it cannot be read."""
    entry = cache.get(filename, ())
    return entry[2] if len(entry) > 1 else updatecache(filename, module_globals)


def clearcache() -> None:
    """Forgets every file."""
    cache.clear()


def checkcache(filename: str | None = None) -> None:
    """Forgets one file, or each of them, if it has changed since it was read."""
    for name in list(cache) if filename is None else [filename]:
        entry = cache.get(name, ())
        if len(entry) > 1 and entry[1] is not None and _stamp(entry[3]) != entry[:2]:
            del cache[name]


def lazycache(filename: str, module_globals: Any) -> bool:
    """Notes that a module's loader can supply a file, without asking it yet."""
    if filename in cache:
        return len(cache[filename]) == 1
    if _is_label(filename) or not module_globals:
        return False
    spec = module_globals.get("__spec__")
    name = getattr(spec, "name", None) or module_globals.get("__name__")
    loader = getattr(spec, "loader", None) or module_globals.get("__loader__")
    if name and (get_source := getattr(loader, "get_source", None)):
        cache[filename] = (lambda: get_source(name),)
    return filename in cache


def updatecache(filename: str, module_globals: Any = None) -> list[str]:
    """Reads a file afresh: from its path, or else its module's loader, or else along `sys.path`."""
    if len(cache.get(filename, ())) > 1:
        del cache[filename]
    if _is_label(filename):
        return []
    import os

    if _stamp(filename) is None and lazycache(filename, module_globals):
        try:
            source = cache[filename][0]() or ""
            cache[filename] = len(source), None, [f"{line}\n" for line in source.splitlines()], filename
            return getlines(filename)
        except ImportError, OSError:
            pass
    for folder in ["", *(it for it in sys.path if isinstance(it, str))]:
        if stamp := _stamp(path := os.path.join(folder, filename)):
            cache[filename] = *stamp, _read(path), path
            return getlines(filename)
    return []


def _is_label(filename: str) -> bool:
    return not filename or (filename[0] == "<" and filename[-1] == ">")


def _stamp(path: str) -> Any:
    import os

    try:
        status = os.stat(path)
    except OSError, ValueError:
        return None
    # Reading a pipe or a device might never end.
    return (status.st_size, status.st_mtime) if os.path.isfile(path) else None


def _read(path: str) -> list[str]:
    import tokenize

    try:
        with tokenize.open(path) as file:
            return [line if line[-1] == "\n" else line + "\n" for line in file] or ["\n"]
    except OSError, SyntaxError, UnicodeError:
        return []
