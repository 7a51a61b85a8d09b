"""Skipping tests, expecting them to fail, and cleaning up after them."""

import sys
from functools import wraps

from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True
_module_cleanups: list[Any] = []


class SkipTest(Exception):
    """Skips the test that is running."""

    __module__ = "unittest.case"


def skip(reason: Any) -> Any:
    """Marks a test or a class of them to be skipped."""
    if isinstance(reason, type(skip)):
        return skip("")(reason)

    def mark(test: Any) -> Any:
        def refuse(*args: Any, **kwargs: Any) -> None:
            raise SkipTest(reason)

        marked: Any = test if isinstance(test, type) else wraps(test)(refuse)
        marked.__unittest_skip__, marked.__unittest_skip_why__ = True, reason
        return marked

    return mark


def skipIf(condition: Any, reason: str) -> Any:
    """The same, if a condition holds."""
    return skip(reason) if condition else lambda test: test


def skipUnless(condition: Any, reason: str) -> Any:
    """The same, unless a condition holds."""
    return skipIf(not condition, reason)


def expectedFailure(test_item: Any) -> Any:
    """Marks a test that ought to fail."""
    test_item.__unittest_expecting_failure__ = True
    return test_item


def _enter(manager: Any, add_cleanup: Any) -> Any:
    kind = type(manager)
    if not (hasattr(kind, "__enter__") and hasattr(kind, "__exit__")):
        raise TypeError(f"'{strclass(kind)}' object does not support the context manager protocol")
    entered = kind.__enter__(manager)
    add_cleanup(kind.__exit__, manager, None, None, None)
    return entered


def _unwind(cleanups: list[Any]) -> list[Any]:
    """Calls cleanups, the latest first, and returns what `sys.exc_info` said of each failure."""
    failures = []
    while cleanups:
        function, args, kwargs = cleanups.pop()
        try:
            function(*args, **kwargs)
        except Exception:  # noqa: BLE001
            failures.append(sys.exc_info())
    return failures


def addModuleCleanup(function: Any, /, *args: Any, **kwargs: Any) -> None:
    """Has a function called after `tearDownModule`."""
    _module_cleanups.append((function, args, kwargs))


def enterModuleContext(cm: Any) -> Any:
    """Enters a context manager until then."""
    return _enter(cm, addModuleCleanup)


def doModuleCleanups() -> None:
    """Calls those functions now."""
    if failures := _unwind(_module_cleanups):
        raise failures[0][1]
