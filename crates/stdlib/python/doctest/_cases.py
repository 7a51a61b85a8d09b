"""Examples as tests for `unittest`."""

from unittest import TestCase

from ._running import DocTestRunner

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
        self._runner = DocTestRunner(checker, False, optionflags)
        self._runner.DIVIDER = "-" * 70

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
        results = self._runner.run(test, out=report.append, clear_globs=False)
        if results.skipped == results.attempted:
            self.skipTest("all examples were skipped")
        if results.failed:
            place = f'File "{test.filename}", line {test.lineno}, in {test.name.rpartition(".")[2]}'
            self.fail(f"Failed doctest test for {test.name}\n  {place}\n\n{''.join(report)}")

    def id(self) -> Any:
        return self._test.name

    _identity = id

    def shortDescription(self) -> str:
        return f"Doctest: {self._test.name}"

    def __repr__(self) -> str:
        owner, _, name = self._test.name.rpartition(".")
        return f"{name} ({owner})"

    __str__ = __repr__
