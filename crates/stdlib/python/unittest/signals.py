"""Having the first Ctrl-C end a run of tests after the current one, with its report."""

import signal
import weakref
from functools import wraps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True

_results: Any = weakref.WeakKeyDictionary()
_installed: Any = None


class _Handler:
    def __init__(self, former: Any) -> None:
        self.former, self._has_stopped = former, False

    def __call__(self, number: int, frame: Any) -> None:
        # Code under test may have put its own handler in front of this one.
        if self._has_stopped or signal.getsignal(signal.SIGINT) is not self:
            if self.former == signal.SIG_DFL:
                raise KeyboardInterrupt
            if callable(self.former):
                self.former(number, frame)
        self._has_stopped = True
        for result in [*_results]:
            result.stop()


def installHandler() -> None:
    """Has Ctrl-C stop the results that are registered."""
    global _installed
    if not isinstance(signal.getsignal(signal.SIGINT), _Handler):
        _installed = _Handler(signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, _installed)


def removeHandler(method: Any = None) -> Any:
    """Undoes `installHandler`. As a decorator, it does so while a test runs."""
    if method is None:
        if _installed is not None:
            signal.signal(signal.SIGINT, _installed.former)
        return None

    @wraps(method)
    def unhandled(*args: Any, **kwargs: Any) -> Any:
        handler = signal.getsignal(signal.SIGINT)
        removeHandler()
        try:
            return method(*args, **kwargs)
        finally:
            signal.signal(signal.SIGINT, handler)

    return unhandled


def registerResult(result: Any) -> None:
    """Has Ctrl-C stop a result, for as long as that lives."""
    _results[result] = True


def removeResult(result: Any) -> bool:
    """Undoes `registerResult`, and says whether there was anything to undo."""
    return bool(_results.pop(result, False))
