"""Shows the lines of a program as they run, counts them, or lists the functions that are called."""

import linecache
import os
import sys
import threading
import time

from ._results import CoverageResults, module_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__all__ = ["CoverageResults", "Trace"]


class Trace:
    """Does one of three things: `countcallers`, `countfuncs`, or else `count` and `trace`, which are for
    lines."""

    def __init__(
        self,
        count: int = 1,
        trace: int = 1,
        countfuncs: int = 0,
        countcallers: int = 0,
        ignoremods: Iterable[str] = (),
        ignoredirs: Iterable[str] = (),
        infile: Any = None,
        outfile: Any = None,
        timing: bool = False,
    ) -> None:
        self.trace, self.infile, self.outfile = trace, infile, outfile
        self.start_time = time.monotonic() if timing else None
        self.counts: dict[tuple[str, int], int] = {}
        self.__is_counting = count
        self.__called: dict[Any, int] = {}
        self.__callers: dict[Any, int] = {}
        self.__ignored_modules = tuple(f"{name}." for name in ignoremods)
        self.__ignored_folders = tuple(os.path.normpath(folder) + os.sep for folder in ignoredirs)
        on_lines = self.__enter_for_lines if count or trace else None
        self.globaltrace = (
            self.__note_caller if countcallers else self.__note_function if countfuncs else on_lines
        )

    def file_module_function_of(self, frame: Any) -> tuple[str, str, str]:
        """The frame's file, its module, and its function with any class."""
        code = frame.f_code
        return code.co_filename, module_name(code.co_filename), code.co_qualname.rpartition("<locals>.")[2]

    def __note_caller(self, frame: Any, why: str, arg: Any) -> None:
        if frame.f_back:
            self.__callers[
                self.file_module_function_of(frame.f_back), self.file_module_function_of(frame)
            ] = 1

    def __note_function(self, frame: Any, why: str, arg: Any) -> None:
        self.__called[self.file_module_function_of(frame)] = 1

    def __enter_for_lines(self, frame: Any, why: str, arg: Any) -> Any:
        file = frame.f_globals.get("__file__")
        if not file or file.startswith(self.__ignored_folders):
            return None
        if f"{module_name(file)}.".startswith(self.__ignored_modules):
            return None
        if self.trace:
            print(f" --- modulename: {module_name(file)}, funcname: {frame.f_code.co_name}")
        return self.localtrace

    def localtrace(self, frame: Any, why: str, arg: Any) -> Any:
        """Counts or shows a line."""
        if why == "line":
            place = frame.f_code.co_filename, frame.f_lineno
            if self.__is_counting:
                self.counts[place] = self.counts.get(place, 0) + 1
            if self.trace:
                clock = "" if self.start_time is None else f"{time.monotonic() - self.start_time:.2f} "
                source = linecache.getline(*place).rstrip("\n")
                print(f"{clock}{os.path.basename(place[0])}({place[1]}){': ' * bool(source)}{source}")
        return self.localtrace

    def run(self, cmd: Any) -> None:
        """Traces statements in the namespace of `__main__`."""
        self.runctx(cmd, vars(sys.modules["__main__"]))

    def runctx(self, cmd: Any, globals: Any = None, locals: Any = None) -> None:
        """Traces statements in these namespaces, and the threads that they start."""
        threading.settrace(self.globaltrace)  # type: ignore[arg-type, unused-ignore]
        try:
            self.runfunc(exec, cmd, {} if globals is None else globals, locals)
        finally:
            threading.settrace(None)

    def runfunc(self, func: Callable[..., Any], /, *args: Any, **kw: Any) -> Any:
        """Traces a call, and returns its result."""
        sys.settrace(self.globaltrace)
        try:
            return func(*args, **kw)
        finally:
            sys.settrace(None)

    def results(self) -> CoverageResults:
        """All that has been gathered so far."""
        return CoverageResults(self.counts, self.__called, self.infile, self.__callers, self.outfile)
