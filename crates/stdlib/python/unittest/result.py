"""What became of each test."""

import sys
from io import StringIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _hide_own_frames(tb: Any, is_failure: bool) -> Any:
    """Drops the frames that ran the test, and of a failure also those of the `assert` method."""

    def is_own(entry: Any) -> bool:
        scope = entry.tb_frame.f_globals
        return (
            "__unittest" in scope
            or scope.get("__name__") in ("contextlib", "contextvars")
            or scope.get("__package__") == "asyncio"
        )

    while tb and is_own(tb):
        tb = tb.tb_next
    last = tb if is_failure else None
    while last and last.tb_next:
        if "__unittest" in last.tb_next.tb_frame.f_globals:
            last.tb_next = None
        last = last.tb_next
    return tb


class TestResult:
    """Collects the outcomes of tests. A subclass can report them as they come."""

    failfast = buffer = tb_locals = shouldStop = _shows_output = False
    _real_streams: Any = None

    def __init__(self, stream: Any = None, descriptions: Any = None, verbosity: Any = None) -> None:
        self.testsRun = 0
        self.errors: list[Any] = []
        self.failures: list[Any] = []
        self.skipped: list[Any] = []
        self.expectedFailures: list[Any] = []
        self.unexpectedSuccesses: list[Any] = []
        self.collectedDurations: list[Any] = []

    def __repr__(self) -> str:
        kind, counts = (
            type(self),
            f"run={self.testsRun} errors={len(self.errors)} failures={len(self.failures)}",
        )
        return f"<{kind.__module__}.{kind.__qualname__} {counts}>"

    def startTestRun(self) -> None:
        """Is called before the first test."""

    def stopTestRun(self) -> None:
        """Is called after the last."""

    def printErrors(self) -> None:
        """Is called by a runner at the end."""

    def startTest(self, test: Any) -> None:
        """Is called before each test."""
        self.testsRun += 1
        self._setupStdout()

    def stopTest(self, test: Any) -> None:
        """Is called after each test."""
        self._restoreStdout()

    def _setupStdout(self) -> None:
        self._shows_output = False
        if self.buffer:
            self._real_streams, self._captures = (sys.stdout, sys.stderr), (StringIO(), StringIO())
            sys.stdout, sys.stderr = self._captures

    def _captured(self) -> list[str]:
        texts = zip(("Stdout", "Stderr"), (it.getvalue() for it in self._captures), strict=True)
        return [text and f"\n{name}:\n{text.removesuffix('\n')}\n" for name, text in texts]

    def _restoreStdout(self) -> None:
        if streams := self._real_streams:
            (sys.stdout, sys.stderr), self._real_streams = streams, None
            for stream, text in zip(streams, self._captured() if self._shows_output else (), strict=False):
                stream.write(text)

    def _exc_info_to_string(self, err: Any, test: Any) -> str:
        from traceback import TracebackException

        kind, error, tb = err
        tb, earlier, seen = _hide_own_frames(tb, kind is test.failureException), [error], {id(error)}
        for later in earlier:
            for link in (later.__cause__, later.__context__) if later is not None else ():
                if link is not None and id(link) not in seen:
                    link.__traceback__ = _hide_own_frames(
                        link.__traceback__, type(link) is test.failureException
                    )
                    seen.add(id(link))
                    earlier.append(link)
        summary = TracebackException(kind, error, tb, capture_locals=self.tb_locals, compact=True)
        return "".join([*summary.format(), *(self._captured() if self._real_streams else ())])

    def _add_fault(self, faults: list[Any], test: Any, err: Any) -> None:
        faults.append((test, self._exc_info_to_string(err, test)))
        self._shows_output = True
        if self.failfast:
            self.stop()

    def addError(self, test: Any, err: Any) -> None:
        """A test raised an unexpected exception. `err` is what `sys.exc_info` gave."""
        self._add_fault(self.errors, test, err)

    def addFailure(self, test: Any, err: Any) -> None:
        """A test's check failed."""
        self._add_fault(self.failures, test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        """A subtest ended, and passed if `err` is None."""
        if err is not None:
            self._add_fault(
                self.failures if issubclass(err[0], test.failureException) else self.errors, subtest, err
            )

    def addSuccess(self, test: Any) -> None:
        """A test passed."""

    def addSkip(self, test: Any, reason: str) -> None:
        """A test was skipped."""
        self.skipped += [(test, reason)]

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        """A test that ought to fail did."""
        self.expectedFailures += [(test, self._exc_info_to_string(err, test))]

    def addUnexpectedSuccess(self, test: Any) -> None:
        """A test that ought to fail passed."""
        self.unexpectedSuccesses += [test]
        if self.failfast:
            self.stop()

    def addDuration(self, test: Any, elapsed: float) -> None:
        """A test took some seconds."""
        self.collectedDurations += [(str(test), elapsed)]

    def wasSuccessful(self) -> bool:
        """Whether all is well so far."""
        return not (self.errors or self.failures or self.unexpectedSuccesses)

    def stop(self) -> None:
        """Asks that no more tests be run."""
        self.shouldStop = True
