"""The command line for running tests."""

import os
import sys

from .loader import _EXTENSIONS, _import, defaultTestLoader
from .runner import TextTestRunner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True
_NO_TESTS_STATUS = 5


def _module_name(name: str) -> str:
    """A test may be named by the path of its file."""
    stem, extension = os.path.splitext(name)
    if (
        extension not in _EXTENSIONS
        or not os.path.isfile(name)
        or os.path.relpath(stem).startswith(os.pardir)
    ):
        return name
    return os.path.relpath(stem).replace(os.sep, ".")


class TestProgram:
    """Runs the tests of a module, or those that the command line names, and exits."""

    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: Any = None,
        testRunner: Any = None,
        testLoader: Any = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: Any = None,
        catchbreak: Any = None,
        buffer: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: Any = None,
    ) -> None:
        self.catchbreak = bool(catchbreak)
        self.module = _import(module) if isinstance(module, str) else module
        self.defaultTest, self.testRunner, self.testLoader, self.exit = (
            defaultTest,
            testRunner,
            testLoader,
            exit,
        )
        self.verbosity, self.failfast, self.buffer = verbosity, bool(failfast), bool(buffer)
        self.warnings, self.tb_locals, self.durations = warnings or "default", tb_locals, durations
        self.tests: list[str] = []
        self.testNamePatterns: list[str] = []
        self.start, self.pattern, self.top = ".", "test*.py", None
        self.parseArgs(sys.argv if argv is None else argv)
        self.runTests()

    def _parser(self, prog: str, discovers: bool) -> Any:
        from argparse import SUPPRESS, ArgumentParser

        parser = ArgumentParser(prog + " discover" * discovers)
        add = parser.add_argument
        add("-v", "--verbose", dest="verbosity", action="store_const", const=2, help="name each test")
        add("-q", "--quiet", dest="verbosity", action="store_const", const=0, help="show only the outcome")
        add("--locals", dest="tb_locals", action="store_true", help="show variables in tracebacks")
        add("--durations", type=int, metavar="N", help="list the N slowest tests, or with 0 all")
        add("-f", "--failfast", action="store_true", help="stop at the first failure")
        add("-c", "--catch", dest="catchbreak", action="store_true", help="report so far at Ctrl-C")
        add("-b", "--buffer", action="store_true", help="show a test's output only if it fails")
        add(
            "-k",
            dest="testNamePatterns",
            action="append",
            metavar="PATTERN",
            help="run only the tests that match",
        )
        if not discovers:
            add("tests", nargs="*", help="modules, files, classes or methods")
            return parser
        add("-s", "--start-directory", dest="start", help="where to look (default: .)")
        add("-p", "--pattern", help="which files to load (default: test*.py)")
        add("-t", "--top-level-directory", dest="top", help="where imports start (default: where to look)")
        for name in "start", "pattern", "top":
            add(name, nargs="?", default=SUPPRESS, help=SUPPRESS)
        return parser

    def parseArgs(self, argv: list[str]) -> None:
        """Reads a command line, and loads the tests."""
        discovers = self.module is None and argv[1:2] == ["discover"]
        if words := argv[1 + discovers :]:
            self._parser(os.path.basename(argv[0]), discovers).parse_args(words, self)
        default = [self.defaultTest] if isinstance(self.defaultTest, str) else self.defaultTest
        self.testNames = [_module_name(it) for it in self.tests] or default
        self.createTests()

    def createTests(self) -> None:
        """Loads the tests into `test`."""
        loader = self.testLoader
        if self.testNamePatterns:
            loader.testNamePatterns = [it if "*" in it else f"*{it}*" for it in self.testNamePatterns]
        if self.testNames:
            self.test = loader.loadTestsFromNames(self.testNames, self.module)
        elif self.module is None:
            self.test = loader.discover(self.start, self.pattern, self.top)
        else:
            self.test = loader.loadTestsFromModule(self.module)

    def runTests(self) -> None:
        """Runs them, and leaves the outcome in `result`."""
        if self.catchbreak:
            from .signals import installHandler

            installHandler()
        runner = self.testRunner or TextTestRunner
        if isinstance(runner, type):
            from inspect import signature

            taken = signature(runner).parameters
            takes_any = any(it.kind == it.VAR_KEYWORD for it in taken.values())
            names = "verbosity", "failfast", "buffer", "warnings", "tb_locals", "durations"
            runner = runner(**{name: getattr(self, name) for name in names if takes_any or name in taken})
        self.result = result = runner.run(self.test)
        if self.exit:
            has_run = result.testsRun or result.skipped
            sys.exit(1 if not result.wasSuccessful() else 0 if has_run else _NO_TESTS_STATUS)


main = TestProgram
