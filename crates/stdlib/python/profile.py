"""A profiler that is written in Python, and so can be extended. `cProfile` is much quicker."""

import sys
import time

from _profiling import Runner, run_and_report, run_command_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["Profile", "run", "runctx"]


class _Totals:
    """What is known of one function."""

    def __init__(self) -> None:
        self.outermost_calls = self.running = 0
        self.own_time = self.whole_time = 0.0
        self.callers: dict[Any, int] = {}


class Profile(Runner):
    """`timer` gives a number, or numbers to add up. `bias` is what one event adds to it; see `calibrate`."""

    bias: float = 0

    def __init__(self, timer: Callable[[], Any] | None = None, bias: float | None = None) -> None:
        self.timer, self.bias = timer or time.process_time, self.bias if bias is None else bias
        self.__totals: dict[Any, _Totals] = {}
        # For each call in progress: its name, its frame or built-in, and the program's time when it began.
        self.__calls: list[tuple[Any, Any, float]] = []
        self.__elapsed = self.__last_reading = 0.0

    def get_time(self) -> float:
        """The timer's reading, as one number."""
        reading = self.timer()
        return reading if isinstance(reading, (int, float)) else sum(reading)

    def __enter_call(self, name: tuple[str, int, str], subject: Any) -> None:
        self.__totals.setdefault(name, _Totals()).running += 1
        self.__calls.append((name, subject, self.__elapsed))

    def __leave_call(self) -> None:
        name, _, began = self.__calls.pop()
        totals, caller = (
            self.__totals[name],
            self.__calls[-1][0] if self.__calls else ("profile", 0, "profiler"),
        )
        totals.callers[caller] = totals.callers.get(caller, 0) + 1
        totals.running -= 1
        if not totals.running:
            totals.outermost_calls += 1
            totals.whole_time += self.__elapsed - began

    def dispatcher(self, frame: Any, event: str, arg: Any) -> None:
        """The function for `sys.setprofile`. Its own time is not counted."""
        spent = self.get_time() - self.__last_reading - self.bias
        if self.__calls:
            self.__elapsed += spent
            self.__totals[self.__calls[-1][0]].own_time += spent
        if event == "call":
            self.__enter_call(
                (frame.f_code.co_filename, frame.f_code.co_firstlineno, frame.f_code.co_name), frame
            )
        elif event == "c_call":
            self.__enter_call(("", 0, arg.__name__), arg)
        elif self.__calls and self.__calls[-1][1] == (frame if event == "return" else arg):
            self.__leave_call()
        self.__last_reading = self.get_time()

    def enable(self) -> None:
        """Starts to measure this thread."""
        self.__last_reading = self.get_time()
        sys.setprofile(self.dispatcher)

    def disable(self) -> None:
        """Stops, and ends the calls that are in progress."""
        if sys.getprofile() == self.dispatcher:
            sys.setprofile(None)
        while self.__calls:
            self.__leave_call()

    def snapshot_stats(self) -> None:
        """Keeps what has been measured so far in `stats`."""
        self.stats = {
            name: (it.outermost_calls, sum(it.callers.values()), it.own_time, it.whole_time, dict(it.callers))
            for name, it in self.__totals.items()
        }

    def calibrate(self, m: int, verbose: int = 0) -> float:
        """Estimates `bias` from `m` empty calls."""

        def calls() -> None:
            for _ in range(m):
                (lambda: None)()  # noqa: PLC3002

        began = self.get_time()
        calls()
        plain, trial = self.get_time() - began, Profile(self.timer, 0)
        trial.runcall(calls)
        bias = (trial.__elapsed - plain) / (2 * m)
        if verbose:
            print(f"without profiling {plain}, with it {trial.__elapsed}, for each event {bias}")
        return bias


def run(statement: Any, filename: Any = None, sort: Any = -1) -> None:
    """Profiles statements in the namespace of `__main__`, and prints the result or saves it."""
    run_and_report(Profile(), statement, None, filename, sort)


def runctx(statement: Any, globals: Any, locals: Any, filename: Any = None, sort: Any = -1) -> None:
    """The same, in these namespaces."""
    run_and_report(Profile(), statement, (globals, locals), filename, sort)


if __name__ == "__main__":
    run_command_line("profile", Profile())
