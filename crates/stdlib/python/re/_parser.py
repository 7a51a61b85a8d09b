"""A pattern as a tree, from which packages make examples or order tokens. The compiler checks it first."""

import re
from types import SimpleNamespace

from . import _constants
from ._constants import *

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAXWIDTH = 1 << 64
FLAGS = {"i": 2, "L": 4, "m": 8, "s": 16, "u": 32, "x": 64, "a": 256}
_op: Any = _constants
_ESCAPE = r"\\(?:x..|u.{4}|U.{8}|N\{.*?\}|[0-7]{1,3}|.)"
_PIECE = rf"""(?sx)
    (?P<nothing> \(\?\#[^)]*\) | \(\?[a-zA-Z]+\) )
  | (?P<anchor> [$^] | \\[AbBzZ] )
  | \[(?P<set> \^?+\]?+(?:\\.|[^]\\])* )\]
  | (?!\\[0-7]{{3}})\\(?P<number>[1-9][0-9]?) | \(\?P=(?P<name>\w+)\)
  | (?P<open> \( (?: \?P<\w+> | \?<?[=!] | \?> | \?\(\w+\) | \?[-a-zA-Z]*: )? )
  | (?P<repeat> [*+?] | \{{(?:[0-9]+|[0-9]*,[0-9]*)\}} ) [+?]?
  | (?P<other> {_ESCAPE} | . )
"""
_COUNTS = {"*": (0, _op.MAXREPEAT), "+": (1, _op.MAXREPEAT), "?": (0, 1)}
_REPEATS = {"": _op.MAX_REPEAT, "?": _op.MIN_REPEAT, "+": _op.POSSESSIVE_REPEAT}
_ANCHORS = {"^": "BEGINNING", "$": "END", "A": "BEGINNING_STRING", "b": "BOUNDARY", "B": "NON_BOUNDARY"}
_CATEGORIES = {rf"\{letter}": code for letter, code in zip("dDsSwW", _op.CHCODES, strict=False)}


class SubPattern:
    """A sequence of pairs: an operation, and what it needs."""

    def __init__(self, state: Any, data: Any = None) -> None:
        self.state, self.data = state, [] if data is None else data

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: Any) -> Any:
        return SubPattern(self.state, self.data[index]) if isinstance(index, slice) else self.data[index]

    def __repr__(self) -> str:
        return repr(self.data)

    def _width(self, op: Any, value: Any) -> Any:
        if op in _REPEATS.values():
            low, high = value[2].getwidth()
            return low * value[0], high * (MAXWIDTH if value[1] == _op.MAXREPEAT else value[1])
        match op.name:
            case "BRANCH" | "GROUPREF_EXISTS":
                options = value[1] if op is _op.BRANCH else value[1:]
                lows, highs = zip(*(it.getwidth() if it else (0, 0) for it in options), strict=True)
                return min(lows), max(highs)
            case "SUBPATTERN" | "ATOMIC_GROUP":
                return (value[-1] if op is _op.SUBPATTERN else value).getwidth()
            case "GROUPREF":
                return self.state.groupwidths[value]
        return (1, 1) if op.name in ("ANY", "IN", "LITERAL", "NOT_LITERAL") else (0, 0)

    def getwidth(self) -> tuple[int, int]:
        """The least and the most characters that a match can have."""
        widths = [self._width(*item) for item in self.data]
        return min(sum(it[0] for it in widths), MAXWIDTH - 1), min(sum(it[1] for it in widths), MAXWIDTH)


def _member(text: str) -> Any:
    if text in _CATEGORIES:
        return _op.CATEGORY, _CATEGORIES[text]
    is_coded = text[1:2].isalnum() and text.isascii()
    return _op.LITERAL, ord(text.encode().decode("unicode_escape") if is_coded else text[-1])


def _set(text: str) -> Any:
    is_negated, members = text[0] == "^", []
    for low, high in re.findall(rf"(?s)({_ESCAPE}|.)(?:-({_ESCAPE}|.))?", text[is_negated:]):
        members.append((_op.RANGE, (_member(low)[1], _member(high)[1])) if high else _member(low))
    members = [*dict.fromkeys(members)]
    if len(members) == 1 and members[0][0] is _op.LITERAL:
        return _op.NOT_LITERAL if is_negated else _op.LITERAL, members[0][1]
    return _op.IN, [(_op.NEGATE, None)] * is_negated + members


class _Reader:
    def __init__(self, text: str, state: Any) -> None:
        self.text, self.at, self.state = text, 0, state

    def _repeated(self, item: Any, repeat: str, greed: str) -> Any:
        least, comma, most = repeat[1:-1].partition(",")
        counts = _COUNTS.get(repeat) or (
            int(least or 0),
            int(most or least) if most or not comma else _op.MAXREPEAT,
        )
        is_bare = item[0] is _op.SUBPATTERN and item[1][:3] == (None, 0, 0)
        return _REPEATS[greed], (*counts, item[1][3] if is_bare else SubPattern(self.state, [item]))

    def _atom(self, kind: Any, text: str, is_verbose: bool) -> Any:
        match kind:
            case "open":
                return self._group(text, is_verbose)
            case "set":
                return _set(text)
            case "anchor":
                return _op.AT, getattr(_op, f"AT_{_ANCHORS.get(text[-1], 'END_STRING')}")
            case "number" | "name":
                return _op.GROUPREF, self.state.groupdict.get(text) or int(text)
        return (
            (_op.ANY, None)
            if text == "."
            else (_op.IN, [_member(text)])
            if text in _CATEGORIES
            else _member(text)
        )

    def _options(self, is_verbose: bool) -> list[SubPattern]:
        """The branches before the closing parenthesis."""
        branches: list[list[Any]] = [[]]
        while found := re.compile(_PIECE).match(self.text, self.at):
            self.at, kind, items, whole = found.end(), found.lastgroup or "", branches[-1], found[0]
            if whole == ")":
                break
            if whole == "|":
                branches.append([])
            elif is_verbose and whole == "#":
                self.at = (self.text + "\n").index("\n", self.at)
            elif kind == "repeat":
                items[-1] = self._repeated(items[-1], found[kind], whole.removeprefix(found[kind]))
            elif kind != "nothing" and not (is_verbose and whole in " \t\n\r\v\f"):
                items.append(self._atom(kind, found[kind], is_verbose))
        return [
            SubPattern(self.state, [part for it in items for part in _spliced(*it)]) for items in branches
        ]

    def choice(self, is_verbose: bool) -> SubPattern:
        options = self._options(is_verbose)
        return SubPattern(self.state, [(_op.BRANCH, (None, options))]) if options[1:] else options[0]

    def _group(self, opener: str, is_verbose: bool) -> Any:
        widths = self.state.groupwidths
        if opener == "(" or opener.startswith("(?P<"):
            number = len(widths)
            widths.append(None)
            widths[number] = (body := self.choice(is_verbose)).getwidth()
            return _op.SUBPATTERN, (number, 0, 0, body)
        if opener[-1] == ")":
            number = self.state.groupdict.get(opener[3:-1]) or int(opener[3:-1])
            return _op.GROUPREF_EXISTS, (number, *self._options(is_verbose), None)[:3]
        if opener[-1] == ">":
            return _op.ATOMIC_GROUP, self.choice(is_verbose)
        if opener[-1] != ":":
            op = _op.ASSERT if opener[-1] == "=" else _op.ASSERT_NOT
            return op, (-1 if "<" in opener else 1, self.choice(is_verbose))
        added, _, removed = (sum(FLAGS.get(letter, 0) for letter in it) for it in opener.partition("-"))
        body = self.choice(bool(is_verbose or added & FLAGS["x"]) and not removed & FLAGS["x"])
        return _op.SUBPATTERN, (None, added, removed, body)


def _spliced(op: Any, value: Any) -> Any:
    return value[3].data if op is _op.SUBPATTERN and value[:3] == (None, 0, 0) else [(op, value)]


def parse(str: Any, flags: int = 0) -> SubPattern:
    """The tree of a pattern."""
    compiled = re.compile(str, flags)
    state = SimpleNamespace(
        flags=compiled.flags, groupdict=dict(compiled.groupindex), groups=compiled.groups + 1
    )
    state.groupwidths = [None]
    text = str.decode("latin-1") if isinstance(str, bytes) else str
    return _Reader(text, state).choice(bool(compiled.flags & re.VERBOSE))
