"""Two texts side by side, in an HTML table."""

from itertools import groupby, zip_longest

from ._lines import IS_CHARACTER_JUNK, ndiff

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    # A line's number, its text, and the guide that marks each character.
    type Cell = tuple[int | str, str, str]
    # Whether the line changed, and its two sides. `None` stands for lines left out.
    type Row = tuple[bool, Cell, Cell] | None

_CLASSES = {"+": "diff_add", "-": "diff_sub", "^": "diff_chg"}
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", " ": "&nbsp;", "\t": "&nbsp;"})
_COLUMNS = "        " + " ".join(["<colgroup></colgroup>"] * 3) + "\n"
_PAGE = """<!DOCTYPE html>
<html>
<head>
<meta http-equiv="Content-Type" content="text/html; charset=%s" />
<title>Differences</title>
<style>
:root { color-scheme: light dark }
.diff { font-family: monospace }
.diff_header, .diff_next { background: #8884; text-align: right }
.diff_add { background: #0c06 }
.diff_chg { background: #ec06 }
.diff_sub { background: #f336 }
</style>
</head>
<body>%s
<p class="diff"><span class="diff_add">added</span> <span class="diff_chg">changed</span>
<span class="diff_sub">deleted</span>. Links lead to the (f)irst change, the (n)ext one and the (t)op.</p>
</body>
</html>
"""


def _rows(delta: list[str]) -> Iterator[Row]:
    """Lines that are equal or edited go abreast. Those between them are paired off as they come."""
    numbers, at = [0, 0], 0
    loose: tuple[list[Cell], list[Cell]] = [], []
    delta += ["", "", ""]

    def take(side: int, guide: str = "") -> Cell:
        nonlocal at
        numbers[side] += 1
        text, at = delta[at][2:], at + 1
        if delta[at][:1] == "?":
            guide, at = delta[at][2:-1], at + 1
        return (
            (numbers[side], text or " ", guide * (len(text) or 1))
            if is_loose
            else (numbers[side], text, guide.ljust(len(text)))
        )

    while True:
        tags = "".join(line[:1] for line in delta[at : at + 3])
        if is_loose := tags.startswith(("-", "+")) and tags[:3] not in ("-?+", "-+?"):
            loose[tags[0] == "+"].append(take(tags[0] == "+", tags[0]))
            continue
        yield from ((True, old, new) for old, new in zip_longest(*loose, fillvalue=("", "\n", " ")))
        loose = [], []
        if not tags:
            return
        old = take(0)
        at -= tags[0] == " "
        yield tags[0] != " ", old, take(1)


def _near_changes(rows: list[Row], reach: int) -> list[Row]:
    shown = {
        near
        for at, row in enumerate(rows)
        if row and row[0]
        for near in range(max(at - reach, 0), min(at + reach + 1, len(rows)))
    }
    return [row for at in sorted(shown) for row in [None] * (at > 0 and at - 1 not in shown) + [rows[at]]]


def _wrapped(row: Row, width: int | None) -> list[Row]:
    if row is None or not width:
        return [row]
    sides = [
        [
            (">" if at else number, text[at : at + width], guide[at : at + width])
            for at in range(0, len(text) or 1, width)
        ]
        for number, text, guide in row[1:]
    ]
    return [(row[0], old, new) for old, new in zip_longest(*sides, fillvalue=("", " ", " "))]


def _cell(prefix: str, number: int | str, text: str, guide: str) -> str:
    body = ""
    for mark, run in groupby(zip(text, guide, strict=True), lambda pair: pair[1].strip()):
        piece = "".join(character for character, _ in run)
        body += (
            f'<span class="{_CLASSES[mark]}">{piece.translate(_ESCAPES)}</span>'
            if mark
            else piece.translate(_ESCAPES | {9: "\t"})
        )
    label = f' id="{prefix}{number}"' if isinstance(number, int) else ""
    body = body.rstrip().replace("\t", "&nbsp;")
    return f'<td class="diff_header"{label}>{number}</td><td nowrap="nowrap">{body}</td>'


class HtmlDiff:
    """Makes tables, or whole pages, that highlight the changes between two lists of lines."""

    __module__ = "difflib"
    # Keeps anchors distinct when several tables share a page.
    _tables_made = 0

    def __init__(
        self,
        tabsize: int = 8,
        wrapcolumn: int | None = None,
        linejunk: Any = None,
        charjunk: Any = IS_CHARACTER_JUNK,
    ) -> None:
        self._tabsize, self._wrapcolumn, self._junk = tabsize, wrapcolumn, (linejunk, charjunk)

    def _expand(self, line: str) -> str:
        """A tab becomes one tab for each column, so that it still differs from spaces."""
        return (
            line.replace(" ", "\0")
            .expandtabs(self._tabsize)
            .replace(" ", "\t")
            .replace("\0", " ")
            .rstrip("\n")
        )

    def make_file(
        self,
        fromlines: Any,
        tolines: Any,
        fromdesc: str = "",
        todesc: str = "",
        context: bool = False,
        numlines: int = 5,
        *,
        charset: str = "utf-8",
    ) -> str:
        """A page that holds the table."""
        page = _PAGE % (charset, self.make_table(fromlines, tolines, fromdesc, todesc, context, numlines))
        return page.encode(charset, "xmlcharrefreplace").decode(charset)

    def make_table(
        self,
        fromlines: Any,
        tolines: Any,
        fromdesc: str = "",
        todesc: str = "",
        context: bool = False,
        numlines: int = 5,
    ) -> str:
        """The table, with all lines or only `numlines` around each change. The descriptions are HTML."""
        table, HtmlDiff._tables_made = HtmlDiff._tables_made, HtmlDiff._tables_made + 1
        rows = list(
            _rows(
                list(ndiff(list(map(self._expand, fromlines)), list(map(self._expand, tolines)), *self._junk))
            )
        )
        rows = [
            part
            for row in (_near_changes(rows, numlines) if context else rows)
            for part in _wrapped(row, self._wrapcolumn)
        ]
        changed = [bool(row and row[0]) for row in rows]
        starts = [at for at, is_changed in enumerate(changed) if is_changed and not (at and changed[at - 1])]
        anchor = f"difflib_chg_to{table}__"
        targets = {max(at - numlines, 0): f' id="{anchor}{count}"' for count, at in enumerate(starts)}
        links: dict[int, tuple[object, str]] = {0: (0, "f")} | {
            at: (count, "n") for count, at in enumerate(starts, 1)
        }
        links[starts[-1] if starts else 0] = "top", "t"
        notice = f"<td></td><td>&nbsp;{'No Differences Found' if context else 'Empty File'}&nbsp;</td>"
        cells = [row and (_cell(f"from{table}_", *row[1]), _cell(f"to{table}_", *row[2])) for row in rows]
        body = []
        for at, sides in enumerate(cells or [(notice, notice)]):
            link = '<a href="#{}{}">{}</a>'.format(anchor, *links[at]) if at in links else ""
            if sides:
                body.append(
                    f'            <tr><td class="diff_next"{targets.get(at, "")}>{link}</td>{sides[0]}'
                    f'<td class="diff_next">{link}</td>{sides[1]}</tr>\n'
                )
            elif at:
                body.append("        </tbody>        \n        <tbody>\n")
        titles = "".join(
            f'<th class="diff_next"><br /></th><th colspan="2" class="diff_header">{title}</th>'
            for title in (fromdesc, todesc)
        )
        head = f"<thead><tr>{titles}</tr></thead>" if fromdesc or todesc else ""
        return (
            f'\n    <table class="diff" id="{anchor}top"\n'
            '           cellspacing="0" cellpadding="0" rules="groups" >\n'
            f"{_COLUMNS * 2}        {head}\n        <tbody>\n{''.join(body)}        </tbody>\n    </table>"
        )
