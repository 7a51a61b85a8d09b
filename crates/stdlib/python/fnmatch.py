"""Matches names against the shell's wildcards: `*`, `?`, `[abc]` and `[!abc]`."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["filter", "filterfalse", "fnmatch", "fnmatchcase", "translate"]

_MAX_MATCHERS = 1024
_matchers: dict[str | bytes, Callable[[Any], object]] = {}


def _set(body: str) -> str:
    """The regular expression for what stood between brackets."""
    negated = body.startswith("!")
    members = ""
    for low, high in re.findall(r"(?s)(.)(?:-(.))?", body[negated:]):
        if not high or low <= high:
            members += "-".join("\\" + end if end in "\\-&~|" else end for end in low + high)
    if not members:
        return "." if negated else "(?!)"
    return f"[{'^' if negated else '\\' * (members[0] in '^[')}{members}]"


def translate(pat: str) -> str:
    """A regular expression that matches the same names as a pattern."""
    runs = [""]
    for token in re.findall(r"(?s)\*+|\[!?+\]?+[^]]*+\]|.", pat):
        if token[0] == "*":
            runs.append("")
        else:
            runs[-1] += _set(token[1:-1]) if len(token) > 1 else "." if token == "?" else re.escape(token)
    # The earliest place for each inner run is as good as any, so there is no need to backtrack.
    inner = "".join(f"(?>.*?{run})" for run in runs[1:-1])
    return f"(?s:{runs[0]}{inner}{'.*' + runs[-1] if len(runs) > 1 else ''})\\z"


def _matcher(pattern: Any) -> Callable[[Any], object]:
    if pattern not in _matchers:
        if len(_matchers) >= _MAX_MATCHERS:
            _matchers.clear()
        binary = isinstance(pattern, bytes)
        source: Any = translate(pattern.decode("latin1")).encode("latin1") if binary else translate(pattern)
        _matchers[pattern] = re.compile(source).match
    return _matchers[pattern]


def _path(name: Any) -> Any:
    return name.__fspath__() if hasattr(name, "__fspath__") else name


def fnmatchcase(name: Any, pat: Any) -> bool:
    """Whether a string matches."""
    return _matcher(pat)(name) is not None


def fnmatch(name: Any, pat: Any) -> bool:
    """Whether a string or a path matches."""
    return fnmatchcase(_path(name), _path(pat))


def filter(names: Iterable[Any], pat: Any) -> list[Any]:
    """The names that match."""
    matches = _matcher(_path(pat))
    return [name for name in names if matches(name)]


def filterfalse(names: Iterable[Any], pat: Any) -> list[Any]:
    """The names that do not match."""
    matches = _matcher(_path(pat))
    return [name for name in names if not matches(name)]
