"""Running examples and reporting on them."""

import __future__

import linecache
import pdb  # noqa: T100
import sys
import traceback
from collections import namedtuple
from io import StringIO
from linecache import getlines as _getlines

from ._checking import (
    FAIL_FAST,
    IGNORE_EXCEPTION_DETAIL,
    REPORT_ONLY_FIRST_FAILURE,
    SKIP,
    OutputChecker,
    indented,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TestResults(namedtuple("TestResults", "failed attempted")):
    """How many examples failed and were tried. `skipped` is a further attribute."""

    skipped = 0

    def __new__(cls, failed: int, attempted: int, *, skipped: int = 0) -> Any:
        vars(made := super().__new__(cls, failed, attempted))["skipped"] = skipped
        return made

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}{f', skipped={self.skipped}' * bool(self.skipped)})"


def _counted(count: int, noun: str, width: int = 1) -> str:
    return f"{count:{width}} {noun}{'s' * (count != 1)}"


def _class_name(message: str) -> str:
    return message.partition("\n")[0].partition(":")[0].rpartition(".")[2]


def _report_of(exc_info: Any) -> str:
    return "".join(traceback.format_exception(*exc_info))


def _debugger_for(out: Any) -> Any:
    """What stands for `pdb.set_trace` while examples run."""

    def set_trace(**options: Any) -> None:
        from ._debugging import RedirectedPdb

        RedirectedPdb(out).set_trace(sys._getframe(1))

    return set_trace


class DocTestRunner:
    """Runs tests and keeps count. A subclass can change the `report` methods."""

    DIVIDER = "*" * 70

    def __init__(self, checker: Any = None, verbose: Any = None, optionflags: int = 0) -> None:
        self._checker, self._verbose = (
            checker or OutputChecker(),
            "-v" in sys.argv if verbose is None else verbose,
        )
        self.optionflags, self.tries, self.failures, self.skips = optionflags, 0, 0, 0
        self._fakeout = StringIO()
        self._tallies: dict[str, tuple[int, int]] = {}

    def _heading(self, test: Any, example: Any) -> str:
        place = f"Line {example.lineno + 1}"
        if test.filename:
            line = "?" if test.lineno is None else test.lineno + example.lineno + 1
            place = f'File "{test.filename}", line {line}'
        return f"{self.DIVIDER}\n{place}, in {test.name}\nFailed example:\n{indented(example.source)}"

    def report_start(self, out: Any, test: Any, example: Any) -> None:
        """An example is about to run."""
        if self._verbose:
            expected = f":\n{indented(example.want)}" if example.want else " nothing\n"
            out(f"Trying:\n{indented(example.source)}Expecting{expected}")

    def report_success(self, out: Any, test: Any, example: Any, got: str) -> None:
        """It printed what it should."""
        if self._verbose:
            out("ok\n")

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        """It printed something else."""
        out(self._heading(test, example) + self._checker.output_difference(example, got, self.optionflags))

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        """It raised an exception when it should not."""
        out(f"{self._heading(test, example)}Exception raised:\n{indented(_report_of(exc_info))}")

    def _attempt(self, test: Any, example: Any, filename: str, flags: int) -> Any:
        """Gives whether an example passed, the method that reports that, and what that method is told."""
        linecache.cache[filename] = len(example.source), None, example.source.splitlines(True), filename
        error: Any = None
        try:
            exec(compile(example.source, filename, "single", flags, True), test.globs)  # noqa: S102
        except KeyboardInterrupt:
            raise
        except BaseException as raised:  # noqa: BLE001
            error = raised
        capture = self._fakeout
        got, check = capture.getvalue(), self._checker.check_output
        got = got and got.removesuffix("\n") + "\n"
        capture.truncate(capture.seek(0))
        if error is None:
            passed = check(example.want, got, self.optionflags)
            return passed, self.report_success if passed else self.report_failure, got
        info = type(error), error, error.__traceback__.tb_next
        if example.exc_msg is None:
            return False, self.report_unexpected_exception, info
        lines = traceback.format_exception_only(error)
        message = "".join(lines[next(at for at, line in enumerate(lines) if line[0] != " ") :])
        passed = check(example.exc_msg, message, self.optionflags)
        if not passed and self.optionflags & IGNORE_EXCEPTION_DETAIL:
            passed = check(_class_name(example.exc_msg), _class_name(message), self.optionflags)
        return passed, self.report_success if passed else self.report_failure, got + _report_of(info)

    def run(self, test: Any, compileflags: Any = None, out: Any = None, clear_globs: bool = True) -> Any:
        """Runs the examples of a test in order."""
        if compileflags is None:
            compileflags = __future__.annotations.compiler_flag * (
                test.globs.get("annotations") is __future__.annotations
            )
        saved, out = (sys.stdout, sys.displayhook), out or sys.stdout.write
        usual_set_trace, pdb.set_trace = pdb.set_trace, _debugger_for(sys.stdout)
        sys.stdout, sys.displayhook = self._fakeout, sys.__displayhook__
        try:
            results = self.__run(test, compileflags, out)
        finally:
            sys.stdout, sys.displayhook = saved
            pdb.set_trace = usual_set_trace
        if clear_globs:
            test.globs.clear()
        return results

    # sympy builds its own runner from `_fakeout` and these three methods.

    def __run(self, test: Any, compileflags: int, out: Any) -> Any:
        common, failed, tried, skipped = self.optionflags, 0, 0, 0
        try:
            for number, example in enumerate(test.examples):
                self.optionflags, tried = common, tried + 1
                for flag, is_on in example.options.items():
                    self.optionflags = self.optionflags & ~flag | flag * is_on
                if self.optionflags & SKIP:
                    skipped += 1
                    continue
                is_told = not (failed and common & REPORT_ONLY_FIRST_FAILURE)
                if is_told:
                    self.report_start(out, test, example)
                filename = f"<doctest {test.name}[{number}]>"
                passed, report, outcome = self._attempt(test, example, filename, compileflags)
                failed += not passed
                if is_told:
                    report(out, test, example, outcome)
                if failed and self.optionflags & FAIL_FAST:
                    break
        finally:
            self.optionflags = common
        self.__record_outcome(test, failed, tried, skipped)
        return TestResults(failed, tried, skipped=skipped)

    def __record_outcome(self, test: Any, failed: int, tried: int, skipped: int) -> None:
        before = self._tallies.get(test.name, (0, 0))
        self._tallies[test.name] = before[0] + failed, before[1] + tried
        self.failures += failed
        self.tries += tried
        self.skips += skipped

    def __patched_linecache_getlines(self, filename: str, module_globals: Any = None) -> list[str]:
        # The examples are in its cache already.
        return _getlines(filename, module_globals)

    def summarize(self, verbose: Any = None) -> Any:
        """Prints the totals for everything that has been run."""
        verbose, tallies = self._verbose if verbose is None else verbose, sorted(self._tallies.items())
        empty = [f"    {name}" for name, (_, tried) in tallies if not tried]
        good = [
            f" {_counted(tried, 'test', 3)} in {name}"
            for name, (failed, tried) in tallies
            if tried and not failed
        ]
        bad = [f" {failed:3} of {tried:3} in {name}" for name, (failed, tried) in tallies if failed]
        for lines, verdict in (
            (empty * verbose, "had no tests"),
            (good * verbose, "passed all tests"),
            (bad, "had failures"),
        ):
            if lines:
                print(
                    *[self.DIVIDER] * (lines is bad),
                    f"{_counted(len(lines), 'item')} {verdict}:",
                    *lines,
                    sep="\n",
                )
        if verbose:
            print(f"{_counted(self.tries, 'test')} in {_counted(len(tallies), 'item')}.")
            print(f"{self.tries - self.failures} passed{f' and {self.failures} failed' * bool(bad)}.")
        if bad:
            skips = f" and {_counted(self.skips, 'skipped test')}" * bool(self.skips)
            print(f"***Test Failed*** {_counted(self.failures, 'failure')}{skips}.")
        elif verbose:
            print("Test passed.")
        return TestResults(self.failures, self.tries, skipped=self.skips)


class DocTestFailure(Exception):
    """An example printed the wrong thing under a `DebugRunner`."""

    def __init__(self, test: Any, example: Any, got: str) -> None:
        super().__init__(test)
        self.test, self.example, self.got = test, example, got


class UnexpectedException(Exception):
    """An example raised an exception under one."""

    def __init__(self, test: Any, example: Any, exc_info: Any) -> None:
        super().__init__(test)
        self.test, self.example, self.exc_info = test, example, exc_info


class DebugRunner(DocTestRunner):
    """Raises an exception at the first failure."""

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        raise DocTestFailure(test, example, got)

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        raise UnexpectedException(test, example, exc_info)
