"""Timing small pieces of code."""

import gc
import itertools
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Timer", "default_timer", "repeat", "timeit"]

default_timer = time.perf_counter
default_number, default_repeat = 1_000_000, 5
_FILENAME = "<timeit-src>"
_TEMPLATE = """def inner(_turns, _timer, _setup, _stmt):
    {setup}
    _start = _timer()
    for _ in _turns:
        {stmt}
        pass
    return _timer() - _start
"""


def reindent(src: str, indent: int) -> str:
    """Source with each line but the first moved to the right."""
    return src.replace("\n", "\n" + " " * indent)


class Timer:
    """Times a statement or a callable, after a setup that is not timed."""

    def __init__(
        self, stmt: Any = "pass", setup: Any = "pass", timer: Any = default_timer, globals: Any = None
    ) -> None:
        def code(part: Any, role: str, indent: int) -> str:
            if not (isinstance(part, str) or callable(part)):
                raise ValueError(f"{role} is neither a string nor callable")  # noqa: TRY004
            # On its own, it cannot `return` or `break` out of the loop.
            compile(text := part if isinstance(part, str) else f"_{role}()", _FILENAME, "exec")
            return reindent(text, indent)

        self.timer, self._parts = timer, (setup, stmt)
        self.src = _TEMPLATE.format(setup=code(setup, "setup", 4), stmt=code(stmt, "stmt", 8))
        made: dict[str, Any] = {}
        exec(compile(self.src, _FILENAME, "exec"), {"gc": gc} if globals is None else globals, made)  # noqa: S102
        self.inner = made["inner"]

    def timeit(self, number: int = default_number) -> Any:
        """The seconds that `number` runs take, with the collector off."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return self.inner(itertools.repeat(None, number), self.timer, *self._parts)
        finally:
            (gc.enable if was_collecting else gc.disable)()

    def repeat(self, repeat: int = default_repeat, number: int = default_number) -> list[float]:
        """Several such timings."""
        return [self.timeit(number) for _ in range(repeat)]

    def autorange(self, callback: Any = None) -> Any:
        """The first of 1, 2, 5, 10, 20... runs that takes a fifth of a second, and its timing."""
        for number in (step * 10**power for power in itertools.count() for step in (1, 2, 5)):
            spent = self.timeit(number)
            if callback:
                callback(number, spent)
            if spent >= 0.2:
                return number, spent

    def print_exc(self, file: Any = None) -> None:
        """Prints the exception that is being handled, with the lines of the timed code."""
        import linecache
        import traceback

        linecache.cache[_FILENAME] = len(self.src), None, self.src.splitlines(True), _FILENAME
        traceback.print_exc(file=file)


def timeit(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    number: int = default_number,
    globals: Any = None,
) -> Any:
    """One timing."""
    return Timer(stmt, setup, timer, globals).timeit(number)


def repeat(
    stmt: Any = "pass",
    setup: Any = "pass",
    timer: Any = default_timer,
    repeat: int = default_repeat,
    number: int = default_number,
    globals: Any = None,
) -> list[float]:
    """Several timings."""
    return Timer(stmt, setup, timer, globals).repeat(repeat, number)


_UNITS = {"sec": 1.0, "msec": 1e-3, "usec": 1e-6, "nsec": 1e-9}
_USAGE = """\
usage: -m timeit [options] [statement ...]

  -s, --setup S    run this once before each timing
  -n, --number N   how many runs to time; by default, enough for 0.2 seconds
  -r, --repeat N   how many timings to take the best of; by default, 5
  -p, --process    measure the processor's time, not the clock's
  -u, --unit U     nsec, usec, msec or sec
  -v, --verbose    show each timing; again, with more digits
"""


def _report(timer: Timer, number: int, repeat: int, verbosity: int, unit: str | None) -> None:
    digits = 3 + max(verbosity - 1, 0)

    def spell(seconds: float) -> str:
        chosen = unit or next((name for name, size in _UNITS.items() if seconds >= size), "nsec")
        return f"{seconds / _UNITS[chosen]:.{digits}g} {chosen}"

    def loops(count: int) -> str:
        return f"{count} loop{'s' * (count != 1)}"

    if not number:
        number = timer.autorange(
            lambda n, spent: verbosity and print(f"{loops(n)} -> {spent:.{digits}g} secs")
        )[0]
        print(end="\n" * bool(verbosity))
    timings = timer.repeat(repeat, number)
    if verbosity:
        print(f"raw times: {', '.join(map(spell, timings))}\n")
    best, worst = min(timings) / number, max(timings) / number
    print(f"{loops(number)}, best of {repeat}: {spell(best)} per loop")
    if worst >= best * 4:
        import warnings

        message = f"The timings are unreliable: the worst ({spell(worst)}) is over four times the best."
        warnings.warn_explicit(message, UserWarning, "", 0)


def main(args: Any = None, *, _wrap_timer: Any = lambda timer: timer) -> int | None:
    """The command line. It gives the exit status, if that is not 0."""
    import getopt
    import sys

    names = ["number=", "setup=", "repeat=", "process", "unit=", "verbose", "help"]
    try:
        options, statements = getopt.getopt(sys.argv[1:] if args is None else args, "n:s:r:pu:vh", names)
    except getopt.GetoptError as error:
        print(error, "use -h/--help for command line help", sep="\n")
        return 2
    given = {
        letter: [value for name, value in options if name.lstrip("-")[0] == letter] for letter in "nsrpuvh"
    }
    if given["h"]:
        print(_USAGE, end="")
        return 0
    if (unit := given["u"][-1] if given["u"] else None) not in (None, *_UNITS):
        print("Unrecognized unit. Please select nsec, usec, msec, or sec.", file=sys.stderr)
        return 2
    number, repeat = int((given["n"] or ["0"])[-1]), max(int((given["r"] or [str(default_repeat)])[-1]), 1)
    clock = _wrap_timer(time.process_time if given["p"] else default_timer)
    timer = Timer("\n".join(statements) or "pass", "\n".join(given["s"]) or "pass", clock)
    try:
        _report(timer, number, repeat, len(given["v"]), unit)
    except Exception:  # noqa: BLE001
        timer.print_exc()
        return 1
    return None


if __name__ == "__main__":
    raise SystemExit(main())
