"""Measures how often each function is called, and for how long."""

from _lsprof import Profiler

from _profiling import Runner, run_and_report, run_command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = ["Profile", "run", "runctx"]


def label(code: Any) -> tuple[str, int, str]:
    """How `pstats` names a function. A built-in comes as text."""
    return ("~", 0, code) if isinstance(code, str) else (code.co_filename, code.co_firstlineno, code.co_name)


class Profile(Profiler, Runner):
    """`Profile(timer=None, timeunit=0.0, subcalls=True, builtins=True)`. It can be used in a `with`."""

    def snapshot_stats(self) -> None:
        """Keeps what has been measured so far in `stats`."""
        entries, self.stats = self.getstats(), {}
        for it in entries:
            # Code that is made again and again has one name.
            *old, callers = self.stats.get(label(it.code), (0, 0, 0, 0, {}))
            new = it.callcount - it.reccallcount, it.callcount, it.inlinetime, it.totaltime
            self.stats[label(it.code)] = *map(sum, zip(old, new, strict=True)), callers
        for caller in entries:
            for call in caller.calls or ():
                callers = self.stats[label(call.code)][4]
                old = callers.get(label(caller.code), (0, 0, 0, 0))
                new = call.callcount, call.callcount - call.reccallcount, call.inlinetime, call.totaltime
                callers[label(caller.code)] = tuple(map(sum, zip(old, new, strict=True)))

    def __enter__(self) -> Self:
        self.enable()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.disable()


def run(statement: Any, filename: Any = None, sort: Any = -1) -> None:
    """Profiles statements in the namespace of `__main__`, and prints the result or saves it."""
    run_and_report(Profile(), statement, None, filename, sort)


def runctx(statement: Any, globals: Any, locals: Any, filename: Any = None, sort: Any = -1) -> None:
    """The same, in these namespaces."""
    run_and_report(Profile(), statement, (globals, locals), filename, sort)


if __name__ == "__main__":
    run_command_line("cProfile", Profile())
