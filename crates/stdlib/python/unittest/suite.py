"""Collections of tests, and the fixtures that classes and modules share."""

import sys

from . import _marks, case
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


class BaseTestSuite:
    """Tests and other suites, to be run in order."""

    def __init__(self, tests: Any = ()) -> None:
        self._tests: list[Any] = []
        self._released = 0
        self.addTests(tests)

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tests={[*self]}>"

    def __eq__(self, other: object) -> bool:
        return [*self] == [*other] if isinstance(other, type(self)) else NotImplemented

    def __iter__(self) -> Any:
        return iter(self._tests)

    def countTestCases(self) -> Any:
        """How many tests there are, at any depth."""
        return self._released + sum(test.countTestCases() for test in self if test)

    def addTest(self, test: Any) -> None:
        """Adds a test or a suite."""
        if not callable(test):
            raise TypeError(f"{test!r} is not callable")
        if isinstance(test, type) and issubclass(test, case.TestCase | TestSuite):
            raise TypeError("TestCases and TestSuites must be instantiated before passing them to addTest()")
        self._tests.append(test)

    def addTests(self, tests: Any) -> None:
        """Adds several."""
        if isinstance(tests, str):
            raise TypeError("tests must be an iterable of tests, not a string")
        for test in tests:
            self.addTest(test)

    def _removeTestAtIndex(self, index: int) -> None:
        """Frees a test that has been run, and with it whatever it holds."""
        if index < len(self._tests):
            self._released += getattr(self._tests[index], "countTestCases", int)()
            self._tests[index] = None

    def _run_one(self, test: Any, result: Any) -> None:
        test(result)

    def run(self, result: Any) -> Any:
        """Runs the tests until they end or the result says to stop."""
        for index, test in enumerate(self):
            if result.shouldStop:
                break
            self._run_one(test, result)
            self._removeTestAtIndex(index)
        return result

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def debug(self) -> None:
        """Runs the tests, and lets any exception out."""
        for test in self:
            test.debug()


class _Fixture(case.TestCase):
    """Takes the place of a test when a shared fixture fails."""

    def __init__(self, description: str) -> None:
        super().__init__()
        self.description, self._testMethodDoc = description, None

    def __str__(self) -> str:
        return self.description

    id = _identity = __str__

    def __repr__(self) -> str:
        return f"<ErrorHolder description={self.description!r}>"


class _Fixtures:
    """Sets up and tears down classes and modules as a run goes by. With no result, errors get out."""

    def __init__(self, result: Any) -> None:
        self.result, self.has_module, self.has_class = result, False, False
        self.cls: Any = None

    def report(self, stage: str, owner: str, info: Any) -> None:
        error, stand_in = info[1], _Fixture(f"{stage} ({owner})")
        if self.result is None:
            raise error
        if isinstance(error, _marks.SkipTest):
            self.result.addSkip(stand_in, str(error))
        else:
            self.result.addError(stand_in, info)

    def attempt(self, stage: str, owner: Any, name: str, clean_up: Any) -> bool:
        """Calls a fixture. The cleanups follow a tearing down, or a setting up that failed."""
        getattr(self.result, "_setupStdout", bool)()
        try:
            try:
                getattr(owner, stage, bool)()
                has_worked = True
            except Exception:  # noqa: BLE001
                has_worked = False
                self.report(stage, name, sys.exc_info())
            for info in clean_up() if stage.startswith("tear") or not has_worked else ():
                self.report(stage, name, info)
            return has_worked
        finally:
            getattr(self.result, "_restoreStdout", bool)()

    def on_class(self, stage: str) -> bool:
        def clean_up() -> Any:
            getattr(self.cls, "doClassCleanups", bool)()
            return getattr(self.cls, "tearDown_exceptions", ())

        return getattr(self.cls, "__unittest_skip__", False) or self.attempt(
            stage, self.cls, strclass(self.cls), clean_up
        )

    def on_module(self, stage: str) -> bool:
        name = self.cls.__module__
        return self.attempt(
            stage, sys.modules.get(name), name, lambda: _marks._unwind(_marks._module_cleanups)
        )

    def move_to(self, cls: Any) -> bool:
        """Says whether the tests of a class can be run. None ends the run."""
        if cls is not self.cls:
            is_new_module = not (cls and self.cls and cls.__module__ == self.cls.__module__)
            if self.has_class:
                self.on_class("tearDownClass")
            if self.has_module and is_new_module:
                self.on_module("tearDownModule")
            self.cls = cls
            if is_new_module:
                self.has_module = cls is not None and self.on_module("setUpModule")
            self.has_class = self.has_module and self.on_class("setUpClass")
        return self.has_class


class TestSuite(BaseTestSuite):
    """A suite that also sets up and tears down the classes and modules of its tests."""

    def _run_one(self, test: Any, result: Any) -> None:
        if hasattr(test, "__iter__") or result._shared_fixtures.move_to(type(test)):
            test(result)

    def run(self, result: Any) -> Any:
        if getattr(result, "_shared_fixtures", None):
            return super().run(result)
        result._shared_fixtures = fixtures = _Fixtures(result)
        try:
            super().run(result)
            fixtures.move_to(None)
        finally:
            result._shared_fixtures = None
        return result

    def debug(self) -> None:
        fixtures, pending = _Fixtures(None), [*self][::-1]
        while pending:
            if hasattr(test := pending.pop(), "__iter__"):
                pending += [*test][::-1]
            elif fixtures.move_to(type(test)):
                test.debug()
        fixtures.move_to(None)
