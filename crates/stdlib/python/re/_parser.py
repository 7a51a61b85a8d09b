"""`parse(pattern).getwidth()`, by which parser generators order their tokens. There is no tree."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAXWIDTH = 1 << 64
_PIECE = r"""(?sx)
    (?P<nothing> \(\?\#[^)]*\) | \(\?[a-zA-Z]+\) )
  | (?P<anchor> [$^] | \\[AbBzZ] )
  | (?P<single> \[\^?\]?(?:\\.|[^]\\])*\] | \\(?:x..|u.{4}|U.{8}|N\{.*?\}|0[0-7]{0,2}|[0-7]{3}) )
  | \\(?P<number>\d\d?) | \(\?P=(?P<name>\w+)\)
  | (?P<open> \( (?: \?P<\w+> | \?<?[=!] | \?> | \?\(\w+\) | \?[-a-zA-Z]*: )? )
  | (?P<repeat> [*+?] | \{(?:\d+|\d*,\d*)\} ) [+?]?
  | (?P<other> \\?. )
"""
_COUNTS = {"*": (0, MAXWIDTH), "+": (1, MAXWIDTH), "?": (0, 1)}


def _counts(repeat: str) -> tuple[int, int]:
    least, comma, most = repeat[1:-1].partition(",")
    return _COUNTS.get(repeat) or (int(least or 0), int((most or MAXWIDTH) if comma else least))


class SubPattern:
    """A pattern that is known to be valid."""

    def __init__(self, pattern: Any, flags: int) -> None:
        self._compiled = re.compile(pattern, flags)
        self._text = pattern if isinstance(pattern, str) else pattern.decode("latin-1")

    def getwidth(self) -> tuple[int, int]:
        """The least and the most characters that a match can have."""
        self._at = 0
        self._groups: list[tuple[int, int]] = [(0, 0)]
        return self._branches(bool(self._compiled.flags & re.VERBOSE))

    def _branches(self, is_verbose: bool, may_skip: bool = False) -> tuple[int, int]:
        """The width of what comes before the closing parenthesis."""
        branches: list[list[tuple[int, int]]] = [[]]
        while found := re.compile(_PIECE).match(self._text, self._at):
            self._at, kind, items = found.end(), found.lastgroup or "", branches[-1]
            if (text := found[kind]) == ")":
                break
            if text == "|":
                branches.append([])
            elif is_verbose and text == "#":
                self._at = (self._text + "\n").index("\n", self._at)
            elif kind == "repeat":
                (low, high), (least, most) = items.pop(), _counts(text)
                items.append((low * least, high * most))
            elif kind == "open":
                items.append(self._group(text, is_verbose))
            elif kind in ("number", "name"):
                items.append(self._groups[self._compiled.groupindex.get(text) or int(text)])
            elif kind != "nothing" and not (is_verbose and text in " \t\n\r\v\f"):
                items.append((0, 0) if kind == "anchor" else (1, 1))
        lows, highs = ([sum(item[side] for item in items) for items in branches] for side in (0, 1))
        return 0 if may_skip and len(lows) == 1 else min(*lows, MAXWIDTH), min(max(highs), MAXWIDTH)

    def _group(self, opener: str, is_verbose: bool) -> tuple[int, int]:
        if opener == "(" or opener.startswith("(?P<"):
            number = len(self._groups)
            self._groups.append((0, 0))
            self._groups[number] = self._branches(is_verbose)
            return self._groups[number]
        if opener.endswith(":") and "x" in opener:
            is_verbose = "x" in opener.partition("-")[0]
        width = self._branches(is_verbose, may_skip=opener.endswith(")"))
        return (0, 0) if opener.endswith(("=", "!")) else width


def parse(pattern: Any, flags: int = 0) -> SubPattern:
    """Checks a pattern."""
    return SubPattern(pattern, flags)
