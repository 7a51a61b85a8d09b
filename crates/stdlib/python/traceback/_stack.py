"""Summaries of frames, which keep none of their objects alive."""

import linecache
import sys
from itertools import groupby, islice

import _traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_REPEATS = 3


def shown(convert: Any, value: Any, role: str) -> Any:
    """`str` or `repr` of a value, or a note that it failed."""
    try:
        return convert(value)
    except BaseException:  # noqa: BLE001
        return f"<{role} {convert.__name__}() failed>"


def painted(text: Any, is_wanted: bool, code: str = "35") -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if is_wanted else f"{text}"


def walk_tb(tb: Any) -> Any:
    """Each frame of a traceback and its line number."""
    return ((entry.tb_frame, entry.tb_lineno) for entry in _entries(tb))


def _entries(tb: Any) -> Any:
    while tb is not None:
        yield tb
        tb = tb.tb_next


class FrameSummary:
    """Where one frame was. It unpacks as its file name, line number, name and line."""

    __slots__ = ("_text", "colno", "end_colno", "end_lineno", "filename", "lineno", "locals", "name")

    def __init__(
        self,
        filename: str,
        lineno: Any,
        name: str,
        *,
        lookup_line: bool = True,
        locals: Any = None,
        line: Any = None,
        end_lineno: Any = None,
        colno: Any = None,
        end_colno: Any = None,
    ) -> None:
        self.filename, self.lineno, self.name, self._text = filename, lineno, name, line
        self.end_lineno, self.colno, self.end_colno = end_lineno or lineno, colno, end_colno
        self.locals = {key: shown(repr, value, "local") for key, value in locals.items()} if locals else None
        if lookup_line:
            self._rows()

    def _rows(self) -> Any:
        if self._text is None and self.lineno is not None:
            numbers = range(self.lineno, self.end_lineno + 1)
            self._text = "\n".join(linecache.getline(self.filename, it).rstrip() for it in numbers)
        return None if self._text is None else self._text.removesuffix("\n").split("\n")

    @property
    def line(self) -> Any:
        """The first line of the code that was running, stripped."""
        rows = self._rows()
        return rows and rows[0].strip()

    def __iter__(self) -> Any:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, index: Any) -> Any:
        return (*self,)[index]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> bool:
        if isinstance(other, FrameSummary):
            return bool(self[:3] == other[:3] and self.locals == other.locals)
        return (*self,) == other if isinstance(other, tuple) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


def _summarize(places: Any, limit: Any, lookup_lines: bool, capture_locals: bool) -> list[FrameSummary]:
    """Each place is a frame, its first and last line, and its first and last column."""
    if limit is None and (setting := getattr(sys, "tracebacklimit", None)) is not None:
        limit = max(setting, 0)
    found, checked = [], set()
    for frame, line, last, start, end in islice(places, limit) if (limit or 0) >= 0 else [*places][limit:]:
        filename = frame.f_code.co_filename
        if filename not in checked:
            checked.add(filename)
            linecache.checkcache(filename)
            linecache.lazycache(filename, frame.f_globals)
        summary = FrameSummary(
            filename,
            line,
            frame.f_code.co_name,
            lookup_line=lookup_lines,
            locals=frame.f_locals if capture_locals else None,
            end_lineno=last,
            colno=start,
            end_colno=end,
        )
        found.append(summary)
    return found


def summarize_traceback(tb: Any, limit: Any, lookup_lines: bool = True, capture_locals: bool = False) -> Any:
    def place(entry: Any) -> Any:
        frame, offset = entry.tb_frame, entry.tb_lasti
        position = next(islice(frame.f_code.co_positions(), offset // 2, None), None) if offset >= 0 else None
        return frame, *(position or (entry.tb_lineno, None, None, None))

    return StackSummary(_summarize(map(place, _entries(tb)), limit, lookup_lines, capture_locals))


class StackSummary(list):  # type: ignore[type-arg]
    """A list of frame summaries."""

    @classmethod
    def extract(
        cls, frame_gen: Any, *, limit: Any = None, lookup_lines: bool = True, capture_locals: bool = False
    ) -> StackSummary:
        """Summarizes pairs of a frame and a line number."""
        places = ((frame, line, None, None, None) for frame, line in frame_gen)
        return cls(_summarize(places, limit, lookup_lines, capture_locals))

    @classmethod
    def from_list(cls, a_list: Any) -> StackSummary:
        """Takes frame summaries, or tuples that stand for them."""
        return cls(it if isinstance(it, FrameSummary) else FrameSummary(*it[:3], line=it[3]) for it in a_list)

    def format_frame_summary(self, frame_summary: Any, *, colorize: bool = False) -> Any:
        """The text for one frame. A subclass may return None to leave the frame out."""
        frame, code = frame_summary, None
        file, line, name = (painted(it, colorize) for it in (f'"{frame.filename}"', frame.lineno, frame.name))
        if frame.line and frame.colno is not None and frame.end_colno is not None:
            code = _traceback.excerpt("\n".join(frame._rows()), frame.colno, frame.end_colno, colorize)
        parts = [
            f"  File {file}, line {line}, in {name}\n",
            code or (f"    {frame.line}\n" if frame.line else ""),
        ]
        return "".join(
            parts + [f"    {name} = {value}\n" for name, value in sorted((frame.locals or {}).items())]
        )

    def format(self, *, colorize: bool = False) -> list[str]:
        """A string for each frame, with long runs of the same frame cut short."""
        options = {"colorize": True} if colorize else {}
        texts = ((frame[:3], self.format_frame_summary(frame, **options)) for frame in self)
        pieces = []
        for _, run in groupby((it for it in texts if it[1] is not None), lambda it: it[0]):
            pieces += [text for _, text in islice(run, _MAX_REPEATS)]
            if more := len([*run]):
                pieces.append(f"  [Previous line repeated {more} more time{'s' * (more > 1)}]\n")
        return pieces
