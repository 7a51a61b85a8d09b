"""The commands for breakpoints."""

import linecache
import os
import sys
from bdb import Breakpoint

from . import _evaluation
from ._session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def find_first_executable_line(code: Any) -> int:
    """The first line that a function runs."""
    lines = [line for line, *_ in code.co_positions()]
    from dis import opmap

    start = code.co_code[::2].find(opmap["RESUME"]) + 1
    first: int = next(filter(None, lines[start:]), code.co_firstlineno)
    return first


def find_function(funcname: str, filename: str, module_globals: Any = None) -> tuple[str, str, int] | None:
    """The name, the file and the first line that runs of the first function with that name in a file."""
    try:
        pending = [
            compile(
                "".join(linecache.updatecache(filename, module_globals)), filename, "exec", dont_inherit=True
            )
        ]
    except SyntaxError, ValueError:
        return None
    for code in pending:
        if code.co_name == funcname and code.co_flags & 1:
            return funcname, filename, find_first_executable_line(code)
        pending += [inner for inner in code.co_consts if isinstance(inner, type(code))]
    return None


class Breaking(Session):
    """Sets, changes and lists breakpoints."""

    def defaultFile(self) -> str:
        """The file of a breakpoint that names none."""
        file: str = self.curframe.f_code.co_filename
        return self.mainpyfile if file == "<string>" and self.mainpyfile else file

    def lookupmodule(self, filename: str) -> str | None:
        """The path of a file or a dotted module, which is looked for on `sys.path`."""
        name = filename if filename.endswith((".py", ".src")) else filename.replace(".", os.sep) + ".py"
        paths = (os.path.join(folder, name) for folder in sys.path)
        return next(filter(os.path.isfile, [filename, *paths]), None)

    def checkline(self, filename: str, lineno: int, module_globals: Any = None) -> int:
        """The line's number if it seems to have code. Otherwise 0, after saying why."""
        line = linecache.getline(
            filename, lineno, module_globals or (self.curframe and self.curframe.f_globals)
        )
        if not line:
            self.message("End of file")
        elif not line.strip() or line.lstrip().startswith(("#", '"""', "'''")):
            self.error("Blank or comment")
        else:
            return lineno
        return 0

    def __locate(self, place: str) -> tuple[str, int, str | None, Any]:
        """The file, the line, any function's name and its globals. Raises `ValueError` with a message."""
        if place.isdecimal():
            return self.defaultFile(), int(place), None, None
        file, colon, line = (part.strip() for part in place.rpartition(":"))
        if colon:
            if (path := self.lookupmodule(file)) is None:
                raise ValueError(f"{file!r} not found from sys.path")
            if not line.isdecimal():
                raise ValueError(f"Bad lineno: {line}")
            return path, int(line), None, None
        function = self._value_or_error(place)
        if code := getattr(getattr(function, "__func__", function), "__code__", None):
            return code.co_filename, find_first_executable_line(code), code.co_name, function.__globals__
        module, _, name = place.strip("'\"").removeprefix("self.").rpartition(".")
        path = module and self.lookupmodule(module)
        if found := find_function(
            name, self.canonic(path or self.defaultFile()), None if path else self.curframe.f_globals
        ):
            return found[1], found[2], name, None
        raise ValueError(f"The specified object {place!r} is not a function or was not found along sys.path.")

    def do_break(self, arg: str, temporary: bool = False) -> None:
        """b(reak) [ ([filename:]lineno | function) [, condition] ]

        Sets a breakpoint at a line, or at the start of a function. It stops the program only if the condition
        is true. With no argument, lists the breakpoints.
        """
        if not arg:
            if self.breaks:
                self.message("Num Type         Disp Enb   Where")
                self.message("\n".join(point.bpformat() for point in Breakpoint.bpbynumber if point))
            return
        place, _, condition = (part.strip() for part in arg.partition(","))
        if condition and (fault := _evaluation.syntax_error_in(condition)):
            self.error(f"Invalid condition {condition}: {fault}")
            return
        try:
            file, line, function, module_globals = self.__locate(place)
        except ValueError as refusal:
            self.error(str(refusal))
            return
        if not self.checkline(file, line, module_globals):
            return
        if reason := self.set_break(file, line, temporary, condition or None, function):  # type: ignore[func-returns-value, unused-ignore]
            self.error(reason)
        else:
            point = self.get_breaks(file, line)[-1]
            self.message(f"Breakpoint {point.number} at {point.file}:{point.line}")

    do_b = do_break

    def do_tbreak(self, arg: str) -> None:
        """tbreak [ ([filename:]lineno | function) [, condition] ]

        Like break, but the breakpoint is deleted once it has stopped the program.
        """
        self.do_break(arg, True)

    def __numbered(self, numbers: list[Any], complaint: str = "") -> list[Any]:
        found = []
        for number in numbers:
            try:
                found.append(self.get_bpbynumber(number))
            except ValueError as refusal:
                self.error(f"{complaint}{refusal}")
        return found

    def do_enable(self, arg: str) -> None:
        """enable bpnumber [bpnumber ...]

        Lets these breakpoints stop the program again.
        """
        for point in self.__numbered(arg.split() or [""]):
            point.enable()
            self.message(f"Enabled {point}")

    def do_disable(self, arg: str) -> None:
        """disable bpnumber [bpnumber ...]

        Keeps these breakpoints, but has them not stop the program.
        """
        for point in self.__numbered(arg.split() or [""]):
            point.disable()
            self.message(f"Disabled {point}")

    def do_condition(self, arg: str) -> None:
        """condition bpnumber [condition]

        Gives a breakpoint a new condition, or takes its condition away.
        """
        number, _, condition = arg.partition(" ")
        if condition and (fault := _evaluation.syntax_error_in(condition.strip())):
            self.error(f"Invalid condition {condition}: {fault}")
            return
        for point in self.__numbered([number]):
            point.cond = condition.strip() or None
            changed = f"New condition set for breakpoint {point.number}."
            self.message(changed if point.cond else f"Breakpoint {point.number} is now unconditional.")

    def do_ignore(self, arg: str) -> None:
        """ignore bpnumber [count]

        Has a breakpoint let the program pass that many times.
        """
        number, _, count = (part.strip() for part in arg.partition(" "))
        if count and not count.isdecimal():
            self._refuse(self.do_ignore, arg)
            return
        for point in self.__numbered([number]):
            point.ignore = int(count or 0)
            passes = (
                f"Will ignore next {point.ignore} crossing{'s' * (point.ignore != 1)} of breakpoint {number}."
            )
            self.message(passes if point.ignore else f"Will stop next time breakpoint {number} is reached.")

    def do_clear(self, arg: str) -> None:
        """cl(ear) [filename:lineno | bpnumber ...]

        Deletes the breakpoints of a line, or those with these numbers. With no argument, asks to delete them
        all.
        """
        file, colon, line = arg.rpartition(":")
        if not arg:
            is_sure = (self._read_line("Clear all breaks? ") or "").strip().lower() in ("y", "yes")
            points = [point for point in Breakpoint.bpbynumber if point and is_sure]
        elif not colon:
            points = self.__numbered(arg.split())
        elif not line.strip().isdecimal():
            self.error(f"Invalid line number ({line})")
            return
        elif not (points := list(self.get_breaks(file, int(line)))):
            self.error(str(self.clear_break(file, int(line))))
        for point in points:
            self.clear_bpbynumber(point.number)
            self.message(f"Deleted {point}")

    do_cl = do_clear

    def do_commands(self, arg: str) -> None:
        """(Pdb) commands [bpnumber]
        (com) ...
        (com) end
        (Pdb)

        Sets the commands that run whenever a breakpoint stops the program, by default the latest one. The
        list ends with `end`, or with a command that goes on. If it has `silent`, the place is not shown.
        """
        if arg and not arg.isdecimal():
            self._refuse(self.do_commands, arg)
            return
        for point in self.__numbered([arg or str(len(Breakpoint.bpbynumber) - 1)], "cannot set commands: "):
            try:
                self.commands[point.number] = self.__read_commands()
            except KeyboardInterrupt:
                self.error("command definition aborted, old commands restored")

    def __read_commands(self) -> list[str]:
        lines = []
        while (typed := self._read_line("(com) ")) is not None:
            name, _, line = self.parseline(self.precmd(typed))
            if name in ("end", "EOF"):
                break
            lines += [line] * bool(line)
            if getattr(getattr(self, f"do_{name}", None), "__name__", None) in self.commands_resuming:
                break
        return lines
