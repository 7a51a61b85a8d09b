"""Running tests and reporting on them as text."""

import sys
import time
import warnings

import _colours

from .case import _SubTest
from .result import TestResult

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True
_GOOD, _DOUBTFUL, _BAD, _HEADING = "32", "33", "31", "1;31"
_HIDDEN_BELOW = 0.001


class _WritelnDecorator:
    """A stream that also has `writeln`."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "stream"), name)

    def writeln(self, arg: Any = None) -> None:
        self.write(f"{arg or ''}\n")


def _paint(stream: Any, text: str, colour: str) -> str:
    return _colours.paint(text, colour) if _colours.are_wanted(stream) else text


class TextTestResult(TestResult):
    """Writes a character or a line for each outcome."""

    separator1, separator2 = "=" * 70, "-" * 70
    _is_line_open = False

    def __init__(self, stream: Any, descriptions: bool, verbosity: int, *, durations: Any = None) -> None:
        super().__init__(stream, descriptions, verbosity)
        self.stream, self.descriptions, self.durations = stream, descriptions, durations
        self.dots, self.showAll = verbosity == 1, verbosity > 1

    def getDescription(self, test: Any) -> str:
        """A test's name, and the first line of its docstring."""
        summary = self.descriptions and test.shortDescription()
        return f"{test}\n{summary}" if summary else str(test)

    def _write(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()

    def _announce(self, test: Any, dot: str, word: str, colour: str, remark: str = "") -> None:
        if self.showAll:
            is_subtest = isinstance(test, _SubTest)
            if is_subtest or not self._is_line_open:
                self._write(
                    "\n" * self._is_line_open + "  " * is_subtest + f"{self.getDescription(test)} ... "
                )
            self._write(f"{_paint(self.stream, word, colour)}{remark}\n")
            self._is_line_open = False
        elif self.dots:
            self._write(_paint(self.stream, dot, colour))

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if self.showAll:
            self._write(f"{self.getDescription(test)} ... ")
            self._is_line_open = True

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        super().addSubTest(test, subtest, err)
        if err is not None:
            word = "FAIL" if issubclass(err[0], subtest.failureException) else "ERROR"
            self._announce(subtest, word[0], word, _BAD)

    def addSuccess(self, test: Any) -> None:
        super().addSuccess(test)
        self._announce(test, ".", "ok", _GOOD)

    def addError(self, test: Any, err: Any) -> None:
        super().addError(test, err)
        self._announce(test, "E", "ERROR", _BAD)

    def addFailure(self, test: Any, err: Any) -> None:
        super().addFailure(test, err)
        self._announce(test, "F", "FAIL", _BAD)

    def addSkip(self, test: Any, reason: str) -> None:
        super().addSkip(test, reason)
        self._announce(test, "s", "skipped", _DOUBTFUL, f" {reason!r}")

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        super().addExpectedFailure(test, err)
        self._announce(test, "x", "expected failure", _DOUBTFUL)

    def addUnexpectedSuccess(self, test: Any) -> None:
        super().addUnexpectedSuccess(test)
        self._announce(test, "u", "unexpected success", _BAD)

    def _title(self, flavour: str, test: Any) -> str:
        return _paint(self.stream, flavour, _BAD) + _paint(
            self.stream, f": {self.getDescription(test)}", _HEADING
        )

    def printErrors(self) -> None:
        self._write("\n" * (self.dots or self.showAll))
        for flavour, faults in ("ERROR", self.errors), ("FAIL", self.failures):
            self.printErrorList(flavour, faults)
        if lines := [self._title("UNEXPECTED SUCCESS", test) for test in self.unexpectedSuccesses]:
            self._write("\n".join([self.separator1, *lines, ""]))

    def printErrorList(self, flavour: str, errors: Any) -> None:
        """Writes each test and its report."""
        for test, report in errors:
            self._write(f"{self.separator1}\n{self._title(flavour, test)}\n{self.separator2}\n{report}\n")


class TextTestRunner:
    """Runs a test or a suite, and writes the outcome to a stream, by default `sys.stderr`."""

    resultclass: Any = TextTestResult

    def __init__(
        self,
        stream: Any = None,
        descriptions: bool = True,
        verbosity: int = 1,
        failfast: bool = False,
        buffer: bool = False,
        resultclass: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: Any = None,
    ) -> None:
        self.stream = _WritelnDecorator(sys.stderr if stream is None else stream)
        self.descriptions, self.verbosity, self.failfast, self.buffer = (
            descriptions,
            verbosity,
            failfast,
            buffer,
        )
        self.warnings, self.tb_locals, self.durations = warnings, tb_locals, durations
        self.resultclass = resultclass or self.resultclass

    def _makeResult(self) -> Any:
        return self.resultclass(self.stream, self.descriptions, self.verbosity)

    def run(self, test: Any) -> Any:
        """Runs, reports, and returns the result."""
        result = self._makeResult()
        if signals := sys.modules.get("unittest.signals"):
            signals.registerResult(result)
        result.failfast, result.buffer, result.tb_locals = self.failfast, self.buffer, self.tb_locals
        result.durations, start = self.durations, time.perf_counter()
        with warnings.catch_warnings(action=self.warnings or None):
            getattr(result, "startTestRun", bool)()
            try:
                test(result)
            finally:
                getattr(result, "stopTestRun", bool)()
        spent = time.perf_counter() - start
        result.printErrors()
        lines = self._slowest(result) + ([result.separator2] if hasattr(result, "separator2") else [])
        lines += [f"Ran {result.testsRun} test{'s' * (result.testsRun != 1)} in {spent:.3f}s", ""]
        self.stream.writeln("\n".join([*lines, self._verdict(result)]))
        self.stream.flush()
        return result

    def _slowest(self, result: Any) -> list[str]:
        if self.durations is None or not result.collectedDurations:
            return []
        slowest = sorted(result.collectedDurations, key=lambda it: -it[1])[: self.durations or None]
        lines = [
            f"{f'{spent:.3f}s':10} {name}"
            for name, spent in slowest
            if spent >= _HIDDEN_BELOW or self.verbosity > 1
        ]
        note = f"\n(durations < {_HIDDEN_BELOW}s were hidden; use -v to show these durations)"
        return [
            "Slowest test durations",
            TextTestResult.separator2,
            *lines,
            note * (len(lines) < len(slowest)),
        ]

    def _verdict(self, result: Any) -> str:
        tallies = [
            ("failures", result.failures, _HEADING),
            ("errors", result.errors, _HEADING),
            ("skipped", result.skipped, _DOUBTFUL),
            ("expected failures", result.expectedFailures, _DOUBTFUL),
            ("unexpected successes", result.unexpectedSuccesses, _BAD),
        ]
        details = ", ".join(
            _paint(self.stream, f"{name}={len(it)}", colour) for name, it, colour in tallies if it
        )
        verdict = ("OK", _GOOD) if result.testsRun or result.skipped else ("NO TESTS RAN", _DOUBTFUL)
        return _paint(self.stream, *(verdict if result.wasSuccessful() else ("FAILED", _HEADING))) + (
            details and f" ({details})"
        )
