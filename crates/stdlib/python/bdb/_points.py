"""Breakpoints."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class Breakpoint:
    """A place to stop. All of them are listed in the class, by number and by file and line."""

    __module__ = "bdb"
    next: ClassVar[int] = 1
    bplist: ClassVar[dict[tuple[str, int], list[Breakpoint]]] = {}
    bpbynumber: ClassVar[list[Breakpoint | None]] = [None]

    def __init__(
        self, file: str, line: int, temporary: bool = False, cond: Any = None, funcname: Any = None
    ) -> None:
        self.file, self.line, self.temporary, self.cond, self.funcname = file, line, temporary, cond, funcname
        self.enabled, self.ignore, self.hits = True, 0, 0
        self.func_first_executable_line: int | None = None
        self.number, Breakpoint.next = Breakpoint.next, Breakpoint.next + 1
        self.bpbynumber.append(self)
        self.bplist.setdefault((file, line), []).append(self)

    @staticmethod
    def clearBreakpoints() -> None:
        """Forgets them all, and starts the numbers again."""
        Breakpoint.next, Breakpoint.bplist, Breakpoint.bpbynumber = 1, {}, [None]

    def deleteMe(self) -> None:
        """Takes it off the lists."""
        self.bpbynumber[self.number] = None
        neighbours = self.bplist[self.file, self.line]
        neighbours.remove(self)
        if not neighbours:
            del self.bplist[self.file, self.line]

    def enable(self) -> None:
        """Lets it stop the program."""
        self.enabled = True

    def disable(self) -> None:
        """Keeps it from stopping the program."""
        self.enabled = False

    def bpformat(self) -> str:
        """Its row in a table of breakpoints, with any details below."""
        fate, state = "del" if self.temporary else "keep", "yes" if self.enabled else "no"
        rows = [
            f"{self.number:<4}breakpoint   {fate:<5}{state:<6}at {self.file}:{self.line}",
            self.cond and f"stop only if {self.cond}",
            self.ignore and f"ignore next {self.ignore} hits",
            self.hits and f"breakpoint already hit {self.hits} time{'s' * (self.hits > 1)}",
        ]
        return "\n\t".join(row for row in rows if row)

    def bpprint(self, out: Any = None) -> None:
        """Prints `bpformat`."""
        print(self.bpformat(), file=out or sys.stdout)

    def __str__(self) -> str:
        return f"breakpoint {self.number} at {self.file}:{self.line}"


def checkfuncname(b: Breakpoint, frame: Any) -> bool:
    """Whether the frame is at the breakpoint. That of a function is at the first line that it is seen to
    run."""
    if not b.funcname:
        return bool(b.line == frame.f_lineno)
    if b.funcname == frame.f_code.co_name and not b.func_first_executable_line:
        b.func_first_executable_line = frame.f_lineno
    return (b.funcname, b.func_first_executable_line) == (frame.f_code.co_name, frame.f_lineno)


def effective(file: str, line: int, frame: Any) -> tuple[Breakpoint | None, bool | None]:
    """The first breakpoint there that stops the frame, and whether it may be cleared if it is temporary."""
    for point in Breakpoint.bplist[file, line]:
        if not (point.enabled and checkfuncname(point, frame)):
            continue
        point.hits += 1
        try:
            holds = not point.cond or bool(eval(point.cond, frame.f_globals, frame.f_locals))
        except Exception:  # noqa: BLE001
            # Stopping shows the user that the condition is broken.
            return point, False
        if holds and point.ignore <= 0:
            return point, True
        point.ignore -= holds
    return None, None


class BreakTable:
    """The breakpoints that one debugger heeds. A method that changes them returns a message if it cannot."""

    def __init__(self) -> None:
        self.fncache: dict[str, str] = {}
        self.breaks: dict[str, list[int]] = {}
        for file, line in Breakpoint.bplist:
            self.breaks.setdefault(file, []).append(line)

    def canonic(self, filename: str) -> str:
        """The absolute form of a file's name. A label in angle brackets is left as it is."""
        if filename not in self.fncache:
            is_label = filename[:1] + filename[-1:] == "<>"
            self.fncache[filename] = filename if is_label else os.path.abspath(filename)
        return self.fncache[filename]

    def _add_break(self, filename: str, line: int, *details: Any) -> str | None:
        import linecache

        file = self.canonic(filename)
        if not linecache.getline(file, line):
            return f"Line {file}:{line} does not exist"
        if line not in self.breaks.setdefault(file, []):
            self.breaks[file].append(line)
        Breakpoint(file, line, *details)
        return None

    def __delete(self, points: list[Breakpoint]) -> None:
        for point in list(points):
            point.deleteMe()
        remaining = {
            file: [line for line in lines if (file, line) in Breakpoint.bplist]
            for file, lines in self.breaks.items()
        }
        self.breaks.clear()
        self.breaks.update((file, lines) for file, lines in remaining.items() if lines)

    def clear_break(self, filename: str, lineno: int) -> str | None:
        """Deletes the breakpoints of a line."""
        if (file := self.canonic(filename)) not in self.breaks:
            return f"There are no breakpoints in {file}"
        if lineno not in self.breaks[file]:
            return f"There is no breakpoint at {file}:{lineno}"
        self.__delete(self.get_breaks(file, lineno))
        return None

    def clear_bpbynumber(self, arg: Any) -> str | None:
        """Deletes one breakpoint."""
        try:
            self.__delete([self.get_bpbynumber(arg)])
        except ValueError as refusal:
            return str(refusal)
        return None

    def clear_all_file_breaks(self, filename: str) -> str | None:
        """Deletes the breakpoints of a file."""
        if (file := self.canonic(filename)) not in self.breaks:
            return f"There are no breakpoints in {file}"
        self.__delete([point for line in self.breaks[file] for point in self.get_breaks(file, line)])
        return None

    def clear_all_breaks(self) -> str | None:
        """Deletes every breakpoint."""
        if not self.breaks:
            return "There are no breakpoints"
        self.__delete([point for point in Breakpoint.bpbynumber if point])
        return None

    def get_bpbynumber(self, arg: Any) -> Breakpoint:
        """The breakpoint with this number, which may be text. Raises `ValueError` if there is none."""
        if not arg:
            raise ValueError("Breakpoint number expected")
        try:
            number = int(arg)
        except ValueError:
            raise ValueError(f"Non-numeric breakpoint number {arg}") from None
        if not 0 <= number < len(Breakpoint.bpbynumber):
            raise ValueError(f"Breakpoint number {number} out of range")
        if (point := Breakpoint.bpbynumber[number]) is None:
            raise ValueError(f"Breakpoint {number} already deleted")
        return point

    def get_break(self, filename: str, lineno: int) -> bool:
        """Whether a line has a breakpoint."""
        return lineno in self.get_file_breaks(filename)

    def get_breaks(self, filename: str, lineno: int) -> list[Breakpoint]:
        """The breakpoints of a line."""
        points = Breakpoint.bplist.get((self.canonic(filename), lineno), [])
        return points if self.get_break(filename, lineno) else []

    def get_file_breaks(self, filename: str) -> list[int]:
        """The lines of a file that have breakpoints."""
        return self.breaks.get(self.canonic(filename), [])

    def get_all_breaks(self) -> dict[str, list[int]]:
        """Those lines for each file."""
        return self.breaks
