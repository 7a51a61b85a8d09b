"""Tests that are coroutines."""

import asyncio
import contextvars
import inspect

from .case import TestCase
from .util import strclass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


class IsolatedAsyncioTestCase(TestCase):
    """Runs each test, with its fixtures and cleanups, on a loop of its own."""

    loop_factory: Any = None

    def __init__(self, methodName: str = "runTest") -> None:
        super().__init__(methodName)
        self._test_context = contextvars.copy_context()

    async def asyncSetUp(self) -> None:
        """Is awaited after `setUp`."""

    async def asyncTearDown(self) -> None:
        """Is awaited before `tearDown`."""

    def addAsyncCleanup(self, func: Any, /, *args: Any, **kwargs: Any) -> None:
        """As `addCleanup`, for a coroutine function."""
        self.addCleanup(func, *args, **kwargs)

    async def enterAsyncContext(self, cm: Any) -> Any:
        """As `enterContext`, for an asynchronous context manager."""
        kind = type(cm)
        if not (hasattr(kind, "__aenter__") and hasattr(kind, "__aexit__")):
            raise TypeError(
                f"'{strclass(kind)}' object does not support the asynchronous context manager protocol"
            )
        entered = await kind.__aenter__(cm)
        self.addAsyncCleanup(kind.__aexit__, cm, None, None, None)
        return entered

    def _call(self, function: Any, args: Any, kwargs: Any) -> Any:
        if inspect.iscoroutinefunction(function):
            return self._runner.run(function(*args, **kwargs), context=self._test_context)
        return self._test_context.run(function, *args, **kwargs)

    def _callSetUp(self) -> None:
        self._runner.get_loop()
        for fixture in self.setUp, self.asyncSetUp:
            self._call(fixture, (), {})

    def _callTearDown(self) -> None:
        for fixture in self.asyncTearDown, self.tearDown:
            self._call(fixture, (), {})

    def _on_new_loop(self, action: Any, *args: Any) -> Any:
        self._runner = asyncio.Runner(debug=True, loop_factory=type(self).loop_factory)
        try:
            return action(*args)
        finally:
            self._runner.close()

    def run(self, result: Any = None) -> Any:
        return self._on_new_loop(super().run, result)

    def debug(self) -> None:
        self._on_new_loop(super().debug)
