"""Writing tests, finding them, running them and reporting on them."""

from _lazy_names import exports

from ._marks import (
    SkipTest,
    addModuleCleanup,
    doModuleCleanups,
    enterModuleContext,
    expectedFailure,
    skip,
    skipIf,
    skipUnless,
)
from .case import FunctionTestCase, TestCase
from .loader import TestLoader, defaultTestLoader
from .main import TestProgram, main
from .result import TestResult
from .runner import TextTestResult, TextTestRunner
from .suite import BaseTestSuite, TestSuite

__all__ = [
    "BaseTestSuite",
    "FunctionTestCase",
    "SkipTest",
    "TestCase",
    "TestLoader",
    "TestProgram",
    "TestResult",
]
__all__ += ["TestSuite", "TextTestResult", "TextTestRunner", "addModuleCleanup", "defaultTestLoader"]
__all__ += [
    "doModuleCleanups",
    "enterModuleContext",
    "expectedFailure",
    "main",
    "skip",
    "skipIf",
    "skipUnless",
]
__all__ += ["IsolatedAsyncioTestCase", "installHandler", "registerResult", "removeHandler", "removeResult"]


__getattr__, __dir__ = exports(
    globals(),
    {
        "unittest.async_case": "IsolatedAsyncioTestCase",
        "unittest.signals": "installHandler registerResult removeHandler removeResult signals",
    },
)
