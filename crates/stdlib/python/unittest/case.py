"""One test, and how it is run."""

import sys
import time
from contextlib import contextmanager

from ._assertions import Assertions
from ._marks import SkipTest, _enter, _unwind
from .result import TestResult
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True
# pytest imports this by name.
_subtest_msg_sentinel: Any = object()


class _Abandon(Exception):
    """Ends a test from inside a subtest, whose failure has been reported."""


class _Run:
    """The state of one run of a test."""

    is_clean, is_failure_expected, expected_failure = True, False, None

    def __init__(self, result: Any) -> None:
        self.result = result

    @contextmanager
    def part(self, test: Any) -> Any:
        """Reports whatever stops one part: a fixture, the test's method, a subtest or a cleanup."""
        was_clean, self.is_clean, is_subtest = self.is_clean, True, isinstance(test, _SubTest)
        try:
            yield
        except KeyboardInterrupt:
            raise
        except _Abandon:
            pass
        except SkipTest as reason:
            self.is_clean = False
            self.result.addSkip(test, str(reason))
        except BaseException as error:  # noqa: BLE001
            self.is_clean &= self.is_failure_expected
            if self.is_failure_expected:
                self.expected_failure = sys.exc_info()
            elif is_subtest:
                self.result.addSubTest(test.test_case, test, sys.exc_info())
            else:
                add = (
                    self.result.addFailure
                    if isinstance(error, test.failureException)
                    else self.result.addError
                )
                add(test, sys.exc_info())
        else:
            if is_subtest and self.is_clean:
                self.result.addSubTest(test.test_case, test, None)
        finally:
            self.is_clean &= was_clean


class TestCase(Assertions):
    """A class whose methods are tests. Each instance runs one of them."""

    _outcome: Any = None
    _subtest: Any = None
    _class_cleanups: list[Any] = []  # noqa: RUF012
    tearDown_exceptions: Any = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._class_cleanups = []

    def __init__(self, methodName: str = "runTest") -> None:
        if methodName != "runTest" and not hasattr(self, methodName):
            raise ValueError(f"no such test method in {type(self)}: {methodName}")
        self._testMethodName = methodName
        self._testMethodDoc = getattr(self, methodName).__doc__ if hasattr(self, methodName) else "No test"
        self._cleanups: list[Any] = []

    def setUp(self) -> None:
        """Is called before each test."""

    def tearDown(self) -> None:
        """Is called after each test whose `setUp` worked."""

    @classmethod
    def setUpClass(cls) -> None:
        """Is called before the first test of the class."""

    @classmethod
    def tearDownClass(cls) -> None:
        """Is called after the last."""

    def addCleanup(self, function: Any, /, *args: Any, **kwargs: Any) -> None:
        """Has a function called after `tearDown`, even if `setUp` fails."""
        self._cleanups += [(function, args, kwargs)]

    def enterContext(self, cm: Any) -> Any:
        """Enters a context manager until then."""
        return _enter(cm, self.addCleanup)

    def doCleanups(self) -> bool:
        """Calls those functions now, the latest first."""
        run = self._outcome or _Run(TestResult())
        while self._cleanups:
            with run.part(self):
                self._call(*self._cleanups.pop())
        return run.is_clean

    @classmethod
    def addClassCleanup(cls, function: Any, /, *args: Any, **kwargs: Any) -> None:
        """Has a function called after `tearDownClass`, even if `setUpClass` fails."""
        cls._class_cleanups += [(function, args, kwargs)]

    @classmethod
    def enterClassContext(cls, cm: Any) -> Any:
        """Enters a context manager until then."""
        return _enter(cm, cls.addClassCleanup)

    @classmethod
    def doClassCleanups(cls) -> None:
        """Calls those functions now."""
        cls.tearDown_exceptions = _unwind(cls._class_cleanups)

    def skipTest(self, reason: str) -> None:
        """Skips this test."""
        raise SkipTest(reason)

    @contextmanager
    def subTest(self, msg: Any = _subtest_msg_sentinel, **params: Any) -> Any:
        """A block whose failure is reported with these details, and does not end the test."""
        run, outer = self._outcome, self._subtest
        if run is None or not hasattr(run.result, "addSubTest"):
            yield
            return
        self._subtest = _SubTest(self, msg, params | (outer.params if outer else {}) | params)
        try:
            with run.part(self._subtest):
                yield
        finally:
            self._subtest = outer
        if run.expected_failure if run.is_clean else getattr(run.result, "failfast", False):
            raise _Abandon

    def _call(self, function: Any, args: Any, kwargs: Any) -> Any:
        return function(*args, **kwargs)

    def _callSetUp(self) -> None:
        self.setUp()

    def _callTearDown(self) -> None:
        self.tearDown()

    def _callTestMethod(self, method: Any) -> None:
        if (returned := self._call(method, (), {})) is not None:
            import warnings

            kind = type(returned).__name__
            message = "It is deprecated to return a value that is not None from a test case "
            message += f"({method} returned {kind!r})"
            message += ". Maybe you forgot to use IsolatedAsyncioTestCase as the base class?" * (
                kind == "coroutine"
            )
            warnings.warn(message, DeprecationWarning, stacklevel=3)

    def _mark(self, name: str) -> Any:
        """What a decorator has noted on the class or on the test's method."""
        key = f"__unittest_{name}__"
        return getattr(self, key, "") or getattr(getattr(self, self._testMethodName), key, "")

    def run(self, result: Any = None) -> Any:
        """Runs the test, and records what happens in a result."""
        is_own = result is None
        if is_own:
            result = self.defaultTestResult()
            getattr(result, "startTestRun", bool)()
        result.startTest(self)
        try:
            if self._mark("skip"):
                result.addSkip(self, self._mark("skip_why"))
            else:
                self._outcome = _Run(result)
                self._perform(self._outcome)
        finally:
            self._outcome = None
            result.stopTest(self)
            if is_own:
                getattr(result, "stopTestRun", bool)()
        return result

    def _perform(self, run: _Run) -> None:
        start, should_fail = time.perf_counter(), bool(self._mark("expecting_failure"))
        with run.part(self):
            self._callSetUp()
        if run.is_clean:
            run.is_failure_expected = should_fail
            with run.part(self):
                self._callTestMethod(getattr(self, self._testMethodName))
            run.is_failure_expected = False
            with run.part(self):
                self._callTearDown()
        self.doCleanups()
        if hasattr(run.result, "addDuration"):
            run.result.addDuration(self, time.perf_counter() - start)
        failure, run.expected_failure = run.expected_failure, None
        if run.is_clean and failure:
            run.result.addExpectedFailure(self, failure)
        elif run.is_clean:
            (run.result.addUnexpectedSuccess if should_fail else run.result.addSuccess)(self)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.run(*args, **kwargs)

    def debug(self) -> None:
        """Runs the test, and lets any exception out."""
        if self._mark("skip"):
            raise SkipTest(self._mark("skip_why"))
        self._callSetUp()
        self._callTestMethod(getattr(self, self._testMethodName))
        self._callTearDown()
        while self._cleanups:
            self._call(*self._cleanups.pop())

    def countTestCases(self) -> int:
        """One."""
        return 1

    def defaultTestResult(self) -> Any:
        """The result for a run that is given none."""
        return TestResult()

    def shortDescription(self) -> Any:
        """The first line of the test's docstring, or None."""
        return (self._testMethodDoc or "").strip().partition("\n")[0].strip() or None

    def id(self) -> Any:
        """The test's full name."""
        return f"{strclass(type(self))}.{self._testMethodName}"

    def _identity(self) -> Any:
        return self._testMethodName

    def __eq__(self, other: object) -> Any:
        return self._identity() == other._identity() if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), self._testMethodName))

    def __str__(self) -> str:
        return f"{self._testMethodName} ({TestCase.id(self)})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} testMethod={self._testMethodName}>"


class FunctionTestCase(TestCase):
    """A plain function as a test."""

    def __init__(
        self, testFunc: Any, setUp: Any = None, tearDown: Any = None, description: Any = None
    ) -> None:
        super().__init__()
        self._functions, self._testMethodDoc = (testFunc, setUp, tearDown), description or testFunc.__doc__
        vars(self).update({name: it for name, it in (("setUp", setUp), ("tearDown", tearDown)) if it})

    def runTest(self) -> None:
        """Calls the function."""
        self._functions[0]()

    def id(self) -> Any:
        return self._functions[0].__name__

    def _identity(self) -> Any:
        return self._functions, self._testMethodDoc

    def __str__(self) -> str:
        return f"{strclass(type(self))} ({self.id()})"

    def __repr__(self) -> str:
        return f"<{strclass(type(self))} tec={self._functions[0]}>"


class _SubTest(TestCase):
    def __init__(self, test_case: Any, message: Any, params: Any) -> None:
        super().__init__()
        self.test_case, self._message, self.params = test_case, message, params
        self.failureException, self._testMethodDoc = test_case.failureException, test_case.shortDescription()

    def _identity(self) -> Any:
        return self.id()

    def _label(self) -> str:
        parts = [] if self._message is _subtest_msg_sentinel else [f"[{self._message}]"]
        parts += [f"({', '.join(f'{name}={it!r}' for name, it in self.params.items())})"] * bool(self.params)
        return " ".join(parts) or "(<subtest>)"

    def id(self) -> str:
        return f"{self.test_case.id()} {self._label()}"

    def __str__(self) -> str:
        return f"{self.test_case} {self._label()}"
