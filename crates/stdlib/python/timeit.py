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
            return text.replace("\n", "\n" + " " * indent)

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
