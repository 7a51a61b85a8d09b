"""Differences between lists of lines, in the formats that people read."""

from ._matcher import SequenceMatcher, likeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# Lines are shown as edits of each other if they are this alike, and at most this far out of step.
_ALIKE, _REACH = 0.74999, 10


def IS_LINE_JUNK(line: str, pat: Any = None) -> bool:
    """Whether a line is blank but for at most one `#`."""
    return line.strip() in ("", "#") if pat is None else pat(line) is not None


def IS_CHARACTER_JUNK(ch: str, ws: str = " \t") -> bool:
    """Whether a character is a space or a tab."""
    return ch in ws


def _tagged(tag: str, lines: Iterable[Any]) -> list[str]:
    return [f"{tag}{line}" for line in lines]


def _slice(lines: Any, start: int, end: int) -> list[Any]:
    return [lines[at] for at in range(start, end)]


def _swap(old: list[str], new: list[str]) -> list[str]:
    """The shorter side goes first."""
    removed, added = _tagged("- ", old), _tagged("+ ", new)
    return added + removed if len(new) < len(old) else removed + added


class Differ:
    """Lists every line of two texts, with guides under those that were edited."""

    __module__ = "difflib"

    def __init__(self, linejunk: Any = None, charjunk: Any = None) -> None:
        self.linejunk, self.charjunk = linejunk, charjunk

    def compare(self, a: Any, b: Any) -> Iterator[str]:
        """The lines, each after one of `- `, `+ `, `? ` and two spaces."""
        for tag, a_start, a_end, b_start, b_end in SequenceMatcher(self.linejunk, a, b).get_opcodes():
            old, new = _slice(a, a_start, a_end), _slice(b, b_start, b_end)
            yield from _tagged("  ", old) if tag == "equal" else self._replace(old, new)

    def _replace(self, old: list[str], new: list[str]) -> Iterator[str]:
        old_done = new_done = 0
        for at, line in enumerate(new):
            if not (near := range(max(at - _REACH, old_done), min(at + _REACH + 1, len(old)))):
                break
            matcher, best, partner = SequenceMatcher(self.charjunk, b=line), _ALIKE, None
            for candidate in near:
                if (score := likeness(matcher, old[candidate], best)) > best:
                    best, partner = score, candidate
            if partner is not None:
                yield from _swap(old[old_done:partner], new[new_done:at])
                matcher.set_seq1(old[partner])
                yield from [f"  {line}"] if old[partner] == line else self._edit(matcher)
                old_done, new_done = partner + 1, at + 1
        yield from _swap(old[old_done:], new[new_done:])

    def _edit(self, matcher: SequenceMatcher) -> Iterator[str]:
        steps: Any = matcher.get_opcodes()
        for sign, line, side in ("-", matcher.a, 1), ("+", matcher.b, 3):
            marks = "".join(
                {"equal": " ", "replace": "^"}.get(step[0], sign) * (step[side + 1] - step[side])
                for step in steps
            )
            # Tabs are repeated in the guide so that it lines up.
            guide = "".join(
                it if mark == " " and it.isspace() else mark for it, mark in zip(line, marks, strict=True)
            ).rstrip()
            yield f"{sign} {line}"
            if guide:
                yield f"? {guide}\n"


def ndiff(a: Any, b: Any, linejunk: Any = None, charjunk: Any = IS_CHARACTER_JUNK) -> Iterator[str]:
    """What `Differ` gives."""
    return Differ(linejunk, charjunk).compare(a, b)


def restore(delta: Iterable[str], which: int) -> Iterator[str]:
    """The first or the second text, from what `ndiff` gave."""
    if int(which) not in (1, 2):
        raise ValueError(f"unknown delta choice (must be 1 or 2): {which!r}")
    tags = "  ", "- " if int(which) == 1 else "+ "
    yield from (line[2:] for line in delta if line.startswith(tags))


def _hunks(
    a: Any, b: Any, marks: tuple[str, str], labels: tuple[str, ...], n: int, ending: str
) -> tuple[list[str], list[Any]]:
    """The lines that name the two files, and the clusters of changes."""
    for lines in a, b:
        if lines and not isinstance(lines[0], str):
            raise TypeError(f"lines to compare must be str, not {type(lines[0]).__name__} ({lines[0]!r})")
    if isinstance(a, str) or isinstance(b, str):
        raise TypeError(
            f"input must be a sequence of strings, not {type(a if isinstance(a, str) else b).__name__}"
        )
    for label in *labels, ending:
        if not isinstance(label, str):
            raise TypeError(f"all arguments must be str, not: {label!r}")
    groups = list(SequenceMatcher(None, a, b).get_grouped_opcodes(n))
    titles = [
        f"{mark} {name}{date and '\t' + date}{ending}"
        for mark, name, date in zip(marks, labels[:2], labels[2:], strict=True)
    ]
    return titles if groups else [], groups


def unified_diff(
    a: Any,
    b: Any,
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    """The changes as `diff -u` shows them, with `n` lines of context."""

    def extent(start: int, end: int) -> str:
        return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"

    titles, groups = _hunks(a, b, ("---", "+++"), (fromfile, tofile, fromfiledate, tofiledate), n, lineterm)
    yield from titles
    for group in groups:
        yield f"@@ -{extent(group[0][1], group[-1][2])} +{extent(group[0][3], group[-1][4])} @@{lineterm}"
        for tag, a_start, a_end, b_start, b_end in group:
            yield from _tagged(" " if tag == "equal" else "-", a[a_start:a_end])
            yield from _tagged("+", () if tag == "equal" else b[b_start:b_end])


def context_diff(
    a: Any,
    b: Any,
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    """The changes as `diff -c` shows them, with `n` lines of context."""
    titles, groups = _hunks(a, b, ("***", "---"), (fromfile, tofile, fromfiledate, tofiledate), n, lineterm)
    yield from titles
    for group in groups:
        yield "*" * 15 + lineterm
        for lines, side, rule, sign in (a, 1, "*", "- "), (b, 3, "-", "+ "):
            start, end = group[0][side], group[-1][side + 1]
            yield f"{rule * 3} {f'{start + 1},' * (end - start > 1)}{end} {rule * 4}{lineterm}"
            if any(step[0] != "equal" and step[side] < step[side + 1] for step in group):
                for step in group:
                    yield from _tagged(
                        {"equal": "  ", "replace": "! "}.get(step[0], sign),
                        lines[step[side] : step[side + 1]],
                    )


def diff_bytes(
    dfunc: Any,
    a: Any,
    b: Any,
    fromfile: bytes = b"",
    tofile: bytes = b"",
    fromfiledate: bytes = b"",
    tofiledate: bytes = b"",
    n: int = 3,
    lineterm: bytes = b"\n",
) -> Iterator[bytes]:
    """Applies `unified_diff` or `context_diff` to lines of bytes in any encoding."""

    def text(data: Any) -> Any:
        if not hasattr(data, "decode"):
            raise TypeError(f"all arguments must be bytes, not {type(data).__name__} ({data!r})")
        return data.decode("ascii", "surrogateescape")

    texts = list(map(text, a)), list(map(text, b))
    for line in dfunc(*texts, *map(text, (fromfile, tofile, fromfiledate, tofiledate)), n, text(lineterm)):
        yield line.encode("ascii", "surrogateescape")
