"""Guessing a table's format from a sample."""

import re
from collections import Counter

from . import Dialect, Error, excel, reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "csv"


def _shape(text: str) -> int | None:
    """The length of a field, or `None` for a number."""
    try:
        complex(text)
    except ValueError:
        return len(text)
    return None


class Sniffer:
    """Guesses the format of a sample."""

    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: Any = None) -> type[Dialect]:
        """A dialect that fits: by what borders quoted fields, or else by what each line has equally often."""
        edge = r"""[^\w\n"']"""
        fields = re.findall(rf"""(?ms)(?:^|(?<=({edge})) ?)(["'])(.*?)\2(?=\r?$|({edge}))""", sample)
        quotes = [field[1] for field in fields]
        quote = max(dict.fromkeys(quotes), key=quotes.count, default='"')
        borders = [field[0] or field[3] for field in fields]
        borders = [mark for mark in borders if mark and (delimiters is None or mark in delimiters)]
        delimiter = max(dict.fromkeys(borders), key=borders.count, default="") or self._steadiest(
            sample, delimiters
        )
        first = re.sub(f"(?s){quote}.*?{quote}", "_", sample).lstrip("\n").partition("\n")[0]
        settings = {
            "delimiter": delimiter,
            "quotechar": quote,
            "doublequote": any(quote in field[2] for field in fields),
            "skipinitialspace": 0 < first.count(delimiter) == first.count(delimiter + " "),
        }
        return type("dialect", (excel,), settings)

    def _steadiest(self, sample: str, allowed: Any) -> str:
        lines = [line for line in sample.split("\n") if line]
        # How many lines have a character each number of times, but for none.
        tallies: dict[str, Counter[int]] = {}
        for seen, line in enumerate(lines, 1):
            for char, count in Counter(line).items():
                if char.isascii() and char != "\r" and (allowed is None or char in allowed):
                    tallies.setdefault(char, Counter())[count] += 1
            # The first lines that show a pattern settle it, since a sample's last rows are often cut short.
            if seen % 10 and seen < len(lines):
                continue
            ranks = {char: (*tally.most_common(1)[0][::-1], char) for char, tally in tallies.items()}
            agreeing, _, best = max(ranks.values(), default=(0, 0, ""))
            if agreeing >= (0.95 if seen < len(lines) else 0.9) * seen:
                return next((it for it in self.preferred if it in ranks and ranks[it][0] == agreeing), best)
        raise Error("Could not determine delimiter")

    def has_header(self, sample: str) -> bool:
        """Whether the first row looks unlike the rest, in most of the columns that are uniform."""
        rows = reader(sample.splitlines(keepends=True), self.sniff(sample))  # type: ignore[arg-type]
        header = next(rows)
        body = [row for _, row in zip(range(21), rows, strict=False) if len(row) == len(header)]
        votes = 0
        for column, title in enumerate(header):
            shapes = {_shape(row[column]) for row in body}
            if len(shapes) <= 1:
                votes += -1 if (_shape(title) if None in shapes else len(title)) in shapes else 1
        return votes > 0
