"""Matching by the longest common run, and then likewise on either side of it."""

from collections import Counter, namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    type Opcode = tuple[str, int, int, int, int]

Match = namedtuple("Match", "a b size", module="difflib")


class SequenceMatcher:
    """Compares two sequences of hashable items. No match starts on junk, or on what is common in `b`."""

    __module__ = "difflib"
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, isjunk: Any = None, a: Any = "", b: Any = "", autojunk: bool = True) -> None:
        self.isjunk, self.autojunk = isjunk, autojunk
        self.set_seqs(a, b)

    def set_seqs(self, a: Any, b: Any) -> None:
        """Sets both sequences."""
        self.set_seq1(a)
        self.set_seq2(b)

    def set_seq1(self, a: Any) -> None:
        """Sets the first sequence, which is the cheap one to change."""
        self.a = a
        self._blocks: list[Match] = []

    def set_seq2(self, b: Any) -> None:
        """Sets the second sequence, and indexes it."""
        self.b, self._blocks = b, []
        self._counts: Counter[Any] | None = None
        places: dict[Any, list[int]] = {}
        for place, item in enumerate(b):
            places.setdefault(item, []).append(place)
        most = len(b) // 100 + 1 if self.autojunk and len(b) >= 200 else len(b)
        self.bjunk = set(filter(self.isjunk, places)) if self.isjunk else set()
        self.bpopular = {item for item in places if len(places[item]) > most} - self.bjunk
        for item in self.bjunk | self.bpopular:
            del places[item]
        self.b2j = places

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        """The earliest of the longest runs that two slices share."""
        a, b, places = self.a, self.b, self.b2j
        ahi, bhi = len(a) if ahi is None else ahi, len(b) if bhi is None else bhi
        a_end, b_end, size = alo, blo, 0
        # The lengths of the runs that reach the current item of `a`, by where they would go on in `b`.
        runs: dict[int, int] = {}
        for at in range(alo, ahi):
            earlier, runs = runs, {}
            for place in places.get(a[at], ()):
                if place >= bhi:
                    break
                if place >= blo:
                    length = runs[place + 1] = earlier[place] + 1 if place in earlier else 1
                    if length > size:
                        a_end, b_end, size = at + 1, place + 1, length
        start, shift = a_end - size, b_end - a_end
        for takes_junk in False, True:
            while start > max(alo, blo - shift) and self._extends(start - 1, shift, takes_junk):
                start -= 1
            while a_end < min(ahi, bhi - shift) and self._extends(a_end, shift, takes_junk):
                a_end += 1
        return Match(start, start + shift, a_end - start)

    def _extends(self, at: int, shift: int, takes_junk: bool) -> Any:
        item = self.b[at + shift]
        return (item in self.bjunk) == takes_junk and self.a[at] == item

    def get_matching_blocks(self) -> list[Match]:
        """The shared runs in order, and last an empty one at the ends of both sequences."""
        if self._blocks:
            return self._blocks
        found, waiting = [], [(0, len(self.a), 0, len(self.b))]
        while waiting:
            alo, ahi, blo, bhi = waiting.pop()
            if alo < ahi and blo < bhi and (run := self.find_longest_match(alo, ahi, blo, bhi))[2]:
                found.append(run)
                waiting += (alo, run[0], blo, run[1]), (run[0] + run[2], ahi, run[1] + run[2], bhi)
        blocks: list[Match] = []
        for a, b, size in sorted(found):
            if blocks and a - blocks[-1].a == b - blocks[-1].b == blocks[-1].size:
                a, b, size = blocks[-1].a, blocks[-1].b, size + blocks.pop().size
            blocks.append(Match(a, b, size))
        self._blocks = [*blocks, Match(len(self.a), len(self.b), 0)]
        return self._blocks

    def get_opcodes(self) -> list[Opcode]:
        """The steps that turn `a` into `b`: each a tag, a slice of `a` and a slice of `b`."""
        steps, a_done, b_done = [], 0, 0
        for a, b, size in self.get_matching_blocks():
            if tag := ("", "delete", "insert", "replace")[(a > a_done) + 2 * (b > b_done)]:
                steps.append((tag, a_done, a, b_done, b))
            a_done, b_done = a + size, b + size
            if size:
                steps.append(("equal", a, a_done, b, b_done))
        return steps

    def get_grouped_opcodes(self, n: int = 3) -> Iterator[list[Opcode]]:
        """The steps in clusters, each with up to `n` equal items around it."""
        steps = self.get_opcodes()
        group: list[Opcode] = []
        for at, (tag, a, a_end, b, b_end) in enumerate(steps, 1):
            kept = min(n, a_end - a)
            if tag != "equal" or (1 < at < len(steps) and a_end - a <= 2 * n):
                group.append((tag, a, a_end, b, b_end))
                continue
            if at > 1:
                yield [*group, (tag, a, a + kept, b, b + kept)]
            group = [(tag, a_end - kept, a_end, b_end - kept, b_end)]
        if group and group[-1][0] != "equal":
            yield group

    def _share(self, matched: int) -> float:
        return 2 * matched / total if (total := len(self.a) + len(self.b)) else 1.0

    def ratio(self) -> float:
        """The share of all items that are matched."""
        return self._share(sum(block[2] for block in self.get_matching_blocks()))

    def quick_ratio(self) -> float:
        """A bound on `ratio` that ignores order."""
        theirs = self._counts = self._counts or Counter(iter(self.b))
        return self._share(
            sum(min(count, theirs.get(item, 0)) for item, count in Counter(iter(self.a)).items())
        )

    def real_quick_ratio(self) -> float:
        """A bound on `ratio` from the lengths alone."""
        return self._share(min(len(self.a), len(self.b)))


def likeness(matcher: SequenceMatcher, a: Any, least: float) -> float:
    """The ratio for a new first sequence, or -1 if a cheap bound puts it below `least`."""
    matcher.set_seq1(a)
    return matcher.ratio() if matcher.real_quick_ratio() >= least and matcher.quick_ratio() >= least else -1


def get_close_matches(word: Any, possibilities: Any, n: int = 3, cutoff: float = 0.6) -> list[Any]:
    """Up to `n` of the possibilities whose ratio reaches `cutoff`, the best first."""
    if not n > 0:
        raise ValueError(f"n must be > 0: {n!r}")
    if not 0 <= cutoff <= 1:
        raise ValueError(f"cutoff must be in [0.0, 1.0]: {cutoff!r}")
    matcher = SequenceMatcher(b=word)
    scored = [(score, it) for it in possibilities if (score := likeness(matcher, it, cutoff)) >= cutoff]
    return [it for _, it in sorted(scored, reverse=True)[:n]]
