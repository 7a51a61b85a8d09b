"""Time limits on blocks of code."""

from .events import get_running_loop
from .exceptions import CancelledError
from .tasks import current_task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Timeout", "timeout", "timeout_at"]


class Timeout:
    """Cancels the code in an `async with` block at a deadline, and raises `TimeoutError` from it."""

    _state = "created"
    _timer: Any = None

    def __init__(self, when: Any) -> None:
        self._deadline = when

    def when(self) -> Any:
        """The deadline by the loop's clock, or None."""
        return self._deadline

    def expired(self) -> bool:
        """Whether the deadline was reached."""
        return self._state in ("expiring", "expired")

    def reschedule(self, when: Any) -> None:
        """Moves the deadline, or with None removes it."""
        if self._state == "created":
            raise RuntimeError("Timeout has not been entered")
        if self._state != "active":
            raise RuntimeError(f"Cannot change state of {self._state} Timeout")
        self._disarm()
        self._deadline, loop = when, get_running_loop()
        if when is not None:
            self._timer = (
                loop.call_at(when, self._expire) if when > loop.time() else loop.call_soon(self._expire)
            )

    def _disarm(self) -> None:
        if self._timer:
            self._timer = self._timer.cancel()

    def _expire(self) -> None:
        self._state = "expiring"
        self._task.cancel()

    async def __aenter__(self) -> Any:
        if self._state != "created":
            raise RuntimeError("Timeout has already been entered")
        if (task := current_task()) is None:
            raise RuntimeError("Timeout should be used inside a task")
        self._state, self._task, self._earlier_requests = "active", task, task.cancelling()
        self.reschedule(self._deadline)
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: object
    ) -> None:
        self._disarm()
        if self._state != "expiring":
            self._state = "finished"
            return
        self._state = "expired"
        # If somebody else has cancelled the task too, the cancellation goes on.
        if self._task.uncancel() <= self._earlier_requests and error is not None:
            if isinstance(error, CancelledError):
                raise TimeoutError from error
            for failure in error, *(error.exceptions if isinstance(error, ExceptionGroup) else ()):
                _explain(failure)

    def __repr__(self) -> str:
        when = self._deadline and round(self._deadline, 3)
        return f"<Timeout [{self._state}]{f' when={when}' * (self._state == 'active')}>"


def _explain(error: Any) -> None:
    """Puts a `TimeoutError` between an error and the cancellation that led to it."""
    while error is not None and not isinstance(error.__context__, CancelledError):
        error = error.__context__
    if error is not None:
        link = TimeoutError()
        link.__cause__ = link.__context__ = error.__context__
        error.__context__ = link


def timeout(delay: Any) -> Timeout:
    """A limit of some seconds from now, or none."""
    now = get_running_loop().time()
    return Timeout(None if delay is None else now + delay)


def timeout_at(when: Any) -> Timeout:
    """A limit at a time on the loop's clock, or none."""
    return Timeout(when)
