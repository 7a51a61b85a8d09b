"""Sorts, merges and prints what the profilers have measured."""

import marshal
import os
import re
import sys
import time
from dataclasses import make_dataclass
from enum import StrEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self

    type Function = tuple[str, int, str]

__all__ = ["FunctionProfile", "SortKey", "Stats", "StatsProfile"]

_SYNONYMS = {"ncalls": "calls", "cumtime": "cumulative", "module": "filename", "tottime": "time"}
_INDENT = " " * 8


class SortKey(StrEnum):
    """What functions can be sorted by."""

    CALLS, CUMULATIVE, FILENAME, LINE, NAME = "calls", "cumulative", "filename", "line", "name"
    NFL, PCALLS, STDNAME, TIME = "nfl", "pcalls", "stdname", "time"

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return cls(_SYNONYMS[value]) if value in _SYNONYMS else None


_ROW = ["ncalls", "tottime", "percall_tottime", "cumtime", "percall_cumtime", "file_name", "line_number"]
FunctionProfile = make_dataclass("FunctionProfile", _ROW, unsafe_hash=True, module=__name__)
StatsProfile = make_dataclass(
    "StatsProfile", ["total_tt", "func_profiles"], unsafe_hash=True, module=__name__
)


def func_strip_path(func_name: Function) -> Function:
    """The function, with its file's folder left out."""
    return os.path.basename(func_name[0]), func_name[1], func_name[2]


def func_std_string(func_name: Function) -> str:
    """The function as the tables show it."""
    file, line, name = func_name
    if (file, line) != ("~", 0):
        return f"{file}:{line}({name})"
    return "{" + name[1:-1] + "}" if name[:1] + name[-1:] == "<>" else name


def add_callers(target: dict[Any, Any], source: dict[Any, Any]) -> dict[Any, Any]:
    """The sum of two tables of callers, whose entries are counts or tuples of figures."""
    merged = dict(target)
    for caller, new in source.items():
        if (old := merged.get(caller)) is None:
            merged[caller] = new
        else:
            merged[caller] = (
                tuple(map(sum, zip(old, new, strict=True))) if isinstance(new, tuple) else old + new
            )
    return merged


def add_func_stats(target: Any, source: Any) -> Any:
    """The sum of two entries of `Stats.stats`."""
    return *map(sum, zip(target[:4], source[:4], strict=True)), add_callers(target[4], source[4])


def f8(x: float) -> str:
    """A time as the tables show it."""
    return f"{x:8.3f}"


def _calls(whole: int, outermost: int) -> str:
    return str(whole) if whole == outermost else f"{whole}/{outermost}"


class Stats:
    """The results of profilers or files. `stats` gives for each function its outermost calls, all its calls,
    its own time, its whole time and its callers."""

    # The columns that each key compares, with their directions. After the four figures come file, line,
    # name and all three.
    sort_arg_dict_default: ClassVar[dict[str, Any]] = {
        key: (tuple((column, -1 if column < 4 else 1) for column in columns), words)
        for key, columns, words in [
            ("pcalls", [0], "primitive call count"),
            ("calls", [1], "call count"),
            ("time", [2], "internal time"),
            ("cumulative", [3], "cumulative time"),
            ("filename", [4], "file name"),
            ("line", [5], "line number"),
            ("name", [6], "function name"),
            ("stdname", [7], "standard name"),
            ("nfl", [6, 4, 5], "name/file/line"),
        ]
        for key in [key, *(other for other, same in _SYNONYMS.items() if same == key)]
    }

    def __init__(self, *args: Any, stream: Any = None) -> None:
        self.stream = sys.stdout if stream is None else stream
        self.stats: dict[Function, Any] = {}
        self.files: list[str] = []
        self.fcn_list: list[Function] | None = None
        self.sort_type = ""
        self.add(*args)

    total_calls = property(lambda self: sum(entry[1] for entry in self.stats.values()))
    prim_calls = property(lambda self: sum(entry[0] for entry in self.stats.values()))
    total_tt = property(lambda self: sum(entry[2] for entry in self.stats.values()))

    def load_stats(self, arg: Any) -> None:
        """Replaces the results with those of a file or a profiler."""
        if isinstance(arg, (str, os.PathLike)):
            with open(arg, "rb") as saved:
                self.stats = marshal.load(saved)
                self.files = [f"{time.ctime(os.fstat(saved.fileno()).st_mtime)}    {os.fspath(arg)}"]
        elif hasattr(arg, "create_stats"):
            arg.create_stats()
            self.stats, arg.stats = arg.stats, {}
        if arg is not None and not (self.stats and isinstance(self.stats, dict)):
            raise TypeError(f"Cannot create or construct a {type(self)!r} object from {arg!r}")

    def __merge(self, entries: Any) -> None:
        self.fcn_list = None
        for function, entry in entries:
            self.stats[function] = (
                add_func_stats(self.stats[function], entry) if function in self.stats else entry
            )

    def add(self, *arg_list: Any) -> Self:
        """Adds the results of files, profilers or other `Stats`."""
        for source in arg_list:
            other = source if isinstance(source, Stats) else Stats()
            if other is not source:
                other.load_stats(source)
            self.files += other.files
            self.__merge(list(other.stats.items()))
        return self

    def dump_stats(self, filename: Any) -> None:
        """Saves the results."""
        with open(filename, "wb") as saved:
            marshal.dump(self.stats, saved)

    def strip_dirs(self) -> Self:
        """Leaves the folders out of all file names. Functions that then look alike are merged."""
        entries, self.stats = self.stats, {}
        for function, (*figures, callers) in entries.items():
            short = {func_strip_path(caller): calls for caller, calls in callers.items()}
            self.__merge([(func_strip_path(function), (*figures, short))])
        return self

    def get_sort_arg_defs(self) -> dict[str, Any]:
        """`sort_arg_dict_default`, with each abbreviation that can mean only one order."""
        meanings: dict[str, set[Any]] = {}
        for key, meaning in self.sort_arg_dict_default.items():
            for length in range(len(key)):
                meanings.setdefault(key[: length + 1], set()).add(meaning)
        return {key: found.pop() for key, found in meanings.items() if len(found) == 1}

    def sort_stats(self, *field: Any) -> Self:
        """Sorts by the first key, then by the next."""
        if len(field) == 1 and isinstance(field[0], int):
            field = ({-1: "stdname", 0: "calls", 1: "time", 2: "cumulative"}[field[0]],)
        if len(set(map(type, field))) > 1:
            raise TypeError("Can't have mixed argument type")
        meanings = [self.get_sort_arg_defs()[str(key)] for key in field]
        rows: list[Any] = [
            (*entry[:4], *function, func_std_string(function), function)
            for function, entry in self.stats.items()
        ]
        for column, direction in reversed([step for steps, _ in meanings for step in steps]):
            rows.sort(key=lambda row: row[column], reverse=direction < 0)
        self.fcn_list = [row[-1] for row in rows] if field else None
        self.sort_type = ", ".join(words for _, words in meanings)
        return self

    def reverse_order(self) -> Self:
        """Turns the sorted list round."""
        self.fcn_list = self.fcn_list and self.fcn_list[::-1]
        return self

    def calc_callees(self) -> None:
        """Sets `all_callees`, which is to each function's callees as `stats` is to its callers."""
        self.all_callees: dict[Function, dict[Function, Any]] = {function: {} for function in self.stats}
        for callee, entry in self.stats.items():
            for caller, calls in entry[4].items():
                self.all_callees.setdefault(caller, {})[callee] = calls

    def get_stats_profile(self) -> Any:
        """The table as objects."""
        rows = {}
        for function in self.fcn_list or self.stats:
            outermost, calls, own, whole, _ = self.stats[function]
            times = own, own / calls if calls else -1, whole, whole / outermost if outermost else -1
            rows[function[2]] = FunctionProfile(
                _calls(calls, outermost), *(round(it, 3) for it in times), *function[:2]
            )
        return StatsProfile(round(self.total_tt, 3), rows)

    def __say(self, *parts: Any, end: str = "\n") -> None:
        print(*parts, end=end, file=self.stream)

    def get_print_list(self, sel_list: Any) -> tuple[int, list[Function]]:
        """The width of a column of names, and the functions that pass each count, fraction or pattern in
        turn."""
        chosen = list(self.fcn_list or self.stats)
        notes = [f"Ordered by: {self.sort_type}" if self.fcn_list else "Random listing order was used"]
        for limit in sel_list:
            before = len(chosen)
            if isinstance(limit, str):
                try:
                    chosen = [function for function in chosen if re.search(limit, func_std_string(function))]
                except re.error:
                    notes.append(f"<Invalid regular expression {limit!r}>")
            elif isinstance(limit, float) and 0 <= limit < 1:
                del chosen[int(before * limit + 0.5) :]
            elif isinstance(limit, int) and limit >= 0:
                del chosen[limit:]
            if len(chosen) < before:
                notes.append(f"List reduced from {before} to {len(chosen)} due to restriction <{limit!r}>")
        if chosen:
            self.__say("".join(f"   {note}\n" for note in notes))
        return max((len(func_std_string(function)) + 2 for function in chosen), default=0), chosen

    def print_stats(self, *amount: Any) -> Self:
        """Prints a row for each function that `get_print_list` chooses."""
        if self.files:
            self.__say("\n".join(self.files), end="\n\n")
        primitive = f" ({self.prim_calls} primitive calls)" * (self.prim_calls != self.total_calls)
        self.__say(f"{_INDENT} {self.total_calls} function calls{primitive} in {self.total_tt:.3f} seconds\n")
        if chosen := self.get_print_list(amount)[1]:
            self.print_title()
            for function in chosen:
                self.print_line(function)
            self.__say("\n")
        return self

    def print_title(self) -> None:
        """Prints the heading of that table."""
        self.__say(
            *(f"{word:>8}" for word in [" " * 3 + "ncalls", "tottime", "percall", "cumtime", "percall"]),
            end=" ",
        )
        self.__say("filename:lineno(function)")

    def print_line(self, func: Function) -> None:
        """Prints one row of that table."""
        outermost, calls, own, whole, _ = self.stats[func]
        each = [
            f8(spent / count) if count else _INDENT for spent, count in [(own, calls), (whole, outermost)]
        ]
        self.__say(
            f"{_calls(calls, outermost):>9}", f8(own), each[0], f8(whole), each[1], func_std_string(func)
        )

    def print_callers(self, *amount: Any) -> Self:
        """Prints who called each chosen function."""
        return self.__print_links(
            amount, {it: entry[4] for it, entry in self.stats.items()}, "was called by...", "<-"
        )

    def print_callees(self, *amount: Any) -> Self:
        """Prints what each chosen function called."""
        self.calc_callees()
        return self.__print_links(amount, self.all_callees, "called...", "->")

    def __print_links(self, amount: Any, links: dict[Function, Any], title: str, arrow: str) -> Self:
        width, chosen = self.get_print_list(amount)
        if not chosen:
            return self
        self.__say("Function".ljust(width) + title)
        if any(isinstance(calls, tuple) for others in links.values() for calls in others.values()):
            self.__say(" " * width + "    ncalls  tottime  cumtime")
        for function in chosen:
            rows = [self.__link(other, calls) for other, calls in sorted(links[function].items())]
            self.__say(func_std_string(function).ljust(width) + arrow, ("\n" + " " * (width + 3)).join(rows))
        self.__say("\n")
        return self

    def __link(self, other: Function, calls: Any) -> str:
        if isinstance(calls, tuple):
            return f"{_calls(*calls[:2]):>7} {f8(calls[2])} {f8(calls[3])}  {func_std_string(other)}"
        return f"{func_std_string(other)}({calls}) {f8(self.stats[other][3] if other in self.stats else 0)}"
