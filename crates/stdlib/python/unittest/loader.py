"""Finding tests in classes, modules and folders."""

import os
import sys
from fnmatch import fnmatch, fnmatchcase
from functools import cmp_to_key
from types import FunctionType, ModuleType

from ._marks import SkipTest
from .case import FunctionTestCase, TestCase
from .suite import TestSuite
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


class _FailedTest(TestCase):
    """Takes the place of tests that could not be loaded."""

    def __init__(self, name: str, error: BaseException) -> None:
        def reraise() -> None:
            raise error

        vars(self)[name] = reraise
        super().__init__(name)


class ModuleSkipped(_FailedTest):
    """The same for a module that asked to be skipped."""


def _import(name: str) -> Any:
    __import__(name)
    return sys.modules[name]


def _is_case_class(subject: Any) -> bool:
    return (
        isinstance(subject, type)
        and issubclass(subject, TestCase)
        and subject not in (TestCase, FunctionTestCase)
    )


class TestLoader:
    """Makes suites. What goes wrong on the way is listed in `errors`, and becomes a test that fails."""

    testMethodPrefix = "test"
    sortTestMethodsUsing: Any = staticmethod(lambda first, second: (first > second) - (first < second))
    testNamePatterns: Any = None
    suiteClass: Any = TestSuite
    _top: Any = None

    def __init__(self) -> None:
        self.errors: list[str] = []
        self._entered_packages: set[str] = set()

    def _failure(self, name: str, error: BaseException, heading: str) -> Any:
        from traceback import format_exception

        if isinstance(error, SkipTest):
            return self.suiteClass([ModuleSkipped(name, error)])
        self.errors.append(f"{heading}\n{''.join(format_exception(error))}")
        return self.suiteClass(
            [_FailedTest(name, ImportError(self.errors[-1]) if "import" in heading else error)]
        )

    def getTestCaseNames(self, testCaseClass: Any) -> list[str]:
        """The names of a class's tests, in order."""
        names, patterns = (
            [it for it in dir(testCaseClass) if it.startswith(self.testMethodPrefix)],
            self.testNamePatterns,
        )
        names = [it for it in names if callable(getattr(testCaseClass, it))]
        if patterns is not None:
            names = [
                name
                for name in names
                if any(fnmatchcase(f"{strclass(testCaseClass)}.{name}", it) for it in patterns)
            ]
        return (
            sorted(names, key=cmp_to_key(self.sortTestMethodsUsing)) if self.sortTestMethodsUsing else names
        )

    def loadTestsFromTestCase(self, testCaseClass: Any) -> Any:
        """The tests of a class."""
        if issubclass(testCaseClass, TestSuite):
            raise TypeError(
                "Test cases should not be derived from TestSuite. Maybe you meant to derive from TestCase?"
            )
        names = self.getTestCaseNames(testCaseClass) or ["runTest"] * hasattr(testCaseClass, "runTest")
        return self.suiteClass(map(testCaseClass, names if _is_case_class(testCaseClass) else ()))

    def loadTestsFromModule(self, module: Any, *, pattern: Any = None) -> Any:
        """The tests of each class in a module, or what its `load_tests` makes of them."""
        classes = filter(_is_case_class, [getattr(module, name) for name in dir(module)])
        tests = self.suiteClass([self.loadTestsFromTestCase(it) for it in classes])
        try:
            return module.load_tests(self, tests, pattern) if hasattr(module, "load_tests") else tests
        except Exception as error:  # noqa: BLE001
            return self._failure(module.__name__, error, "Failed to call load_tests:")

    def loadTestsFromName(self, name: str, module: Any = None) -> Any:
        """The tests of the module, class, method, suite or function with a dotted name."""
        found, parent = module, None
        for part in name.split("."):
            if found is None or (hasattr(found, "__path__") and not hasattr(found, part) and module is None):
                try:
                    found = _import(f"{found.__name__}.{part}" if found else part)
                except ImportError as error:
                    return self._failure(part, error, f"Failed to import test module: {part}")
            else:
                try:
                    parent, found = found, getattr(found, part)
                except AttributeError as error:
                    return self._failure(part, error, "Failed to access attribute:")
        if isinstance(found, ModuleType):
            return self.loadTestsFromModule(found)
        if _is_case_class(found):
            return self.loadTestsFromTestCase(found)
        if isinstance(found, FunctionType) and _is_case_class(parent):
            test = parent(part)  # type: ignore[misc]
            if not isinstance(getattr(test, part), FunctionType):
                return self.suiteClass([test])
        if not callable(found):
            raise TypeError(f"don't know how to make test from: {found}")
        made = found if isinstance(found, TestSuite) else found()
        if not isinstance(made, TestSuite | TestCase):
            raise TypeError(f"calling {found} returned {made}, not a test")
        return made if isinstance(made, TestSuite) else self.suiteClass([made])

    def loadTestsFromNames(self, names: Any, module: Any = None) -> Any:
        """The same for several names."""
        return self.suiteClass([self.loadTestsFromName(name, module) for name in names])

    def discover(self, start_dir: str, pattern: str = "test*.py", top_level_dir: Any = None) -> Any:
        """The tests in the matching files of a folder or a package, and of the packages in it."""
        outer, top = self._top, top_level_dir or self._top
        if not os.path.isdir(start := os.path.abspath(start_dir)):
            try:
                package = _import(start_dir)
                start = os.path.abspath(package.__path__[0])
            except ImportError, AttributeError:
                raise ImportError(f"Start directory is not importable: {start_dir!r}") from None
            top = top or os.path.join(start, *[os.pardir] * len(start_dir.split(".")))
        self._top = top = os.path.abspath(top or start)
        if top not in sys.path:
            sys.path.insert(0, top)
        try:
            return self.suiteClass(list(self._search(start, pattern)))
        finally:
            self._top = outer

    def _load_file(self, name: str, pattern: str) -> Any:
        """The tests of a module, and whether those are all that it stands for."""
        try:
            module = _import(name)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return self._failure(name, error, f"Failed to import test module: {name}"), True
        self._entered_packages.add(name)
        try:
            return self.loadTestsFromModule(module, pattern=pattern), hasattr(module, "load_tests")
        finally:
            self._entered_packages.discard(name)

    def _search(self, folder: str, pattern: str) -> Any:
        package = "" if folder == self._top else os.path.relpath(folder, self._top).replace(os.sep, ".")
        if package and package not in self._entered_packages:
            tests, is_complete = self._load_file(package, pattern)
            yield tests
            if is_complete:
                return
        for entry in sorted(os.listdir(folder)):
            path, (stem, extension) = os.path.join(folder, entry), os.path.splitext(entry)
            if any(os.path.isfile(os.path.join(path, f"__init__{it}")) for it in _EXTENSIONS):
                yield from self._search(path, pattern)
            elif (
                extension in _EXTENSIONS
                and stem.isidentifier()
                and stem != "__init__"
                and fnmatch(entry, pattern)
            ):
                yield self._load_file(f"{package}.{stem}".lstrip("."), pattern)[0]


_EXTENSIONS = ".py", ".src"
defaultTestLoader = TestLoader()
