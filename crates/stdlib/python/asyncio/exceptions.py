"""The exceptions of asyncio."""

from builtins import TimeoutError

__all__ = ["BrokenBarrierError", "CancelledError", "IncompleteReadError", "InvalidStateError"]
__all__ += ["LimitOverrunError", "SendfileNotAvailableError", "TimeoutError"]


class CancelledError(BaseException):
    """A future or a task was cancelled."""


class InvalidStateError(Exception):
    """A future is done when it should not be, or the reverse."""


class SendfileNotAvailableError(RuntimeError):
    """The system cannot send that file by itself."""


class BrokenBarrierError(RuntimeError):
    """A barrier was aborted or reset."""


class IncompleteReadError(EOFError):
    """A stream ended early."""

    def __init__(self, partial: bytes, expected: int | None) -> None:
        total = "undefined" if expected is None else expected
        super().__init__(f"{len(partial)} bytes read on a total of {total} expected bytes")
        self.partial, self.expected = partial, expected

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.partial, self.expected)


class LimitOverrunError(Exception):
    """A stream's buffer filled before a separator came."""

    def __init__(self, message: str, consumed: int) -> None:
        super().__init__(message)
        self.consumed = consumed

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.args[0], self.consumed)
