"""Writing tests, finding them, running them and reporting on them."""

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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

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
__all__ += ["IsolatedAsyncioTestCase"]


def __getattr__(name: str) -> Any:
    if name != "IsolatedAsyncioTestCase":
        raise AttributeError(f"module 'unittest' has no attribute {name!r}")
    from .async_case import IsolatedAsyncioTestCase

    return IsolatedAsyncioTestCase
