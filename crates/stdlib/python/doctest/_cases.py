"""Examples as tests for `unittest`."""

import sys
from unittest import TestCase

from ._checking import REPORTING_FLAGS
from ._running import DebugRunner, DocTestRunner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


class DocTestCase(TestCase):
    """Runs the examples of one docstring or file."""

    def __init__(
        self, test: Any, optionflags: int = 0, setUp: Any = None, tearDown: Any = None, checker: Any = None
    ) -> None:
        super().__init__()
        self._test, self._globals, self._fixtures = test, dict(test.globs), (setUp, tearDown)
        self._checker, self._flags = checker, optionflags

    def setUp(self) -> None:
        self._test.globs = dict(self._globals)
        if self._fixtures[0]:
            self._fixtures[0](self._test)

    def tearDown(self) -> None:
        if self._fixtures[1]:
            self._fixtures[1](self._test)

    def runTest(self) -> None:
        """Fails with the report of every example that does."""
        test, report = self._test, list[str]()
        usual = 0 if self._flags & REPORTING_FLAGS else sys.modules["doctest"]._unittest_reportflags
        runner = DocTestRunner(self._checker, False, self._flags | usual)
        runner.DIVIDER = "-" * 70
        results = runner.run(test, out=report.append, clear_globs=False)
        if results.skipped == results.attempted:
            self.skipTest("all examples were skipped")
        if results.failed:
            place = f'File "{test.filename}", line {test.lineno}, in {test.name.rpartition(".")[2]}'
            self.fail(f"Failed doctest test for {test.name}\n  {place}\n\n{''.join(report)}")

    def debug(self) -> None:
        """Runs the examples, and raises an exception at the first that fails."""
        self.setUp()
        DebugRunner(self._checker, False, self._flags).run(self._test, clear_globs=False)
        self.tearDown()

    def id(self) -> Any:
        return self._test.name

    _identity = id

    def shortDescription(self) -> str:
        return f"Doctest: {self._test.name}"

    def __repr__(self) -> str:
        owner, _, name = self._test.name.rpartition(".")
        return f"{name} ({owner})"

    __str__ = __repr__


class DocFileCase(DocTestCase):
    """Runs the examples of a text file."""

    def id(self) -> Any:
        return self._test.name.replace(".", "_")

    def __repr__(self) -> str:
        return str(self._test.filename)

    __str__ = __repr__
