"""The current loop, and handles on the callbacks that it has been given."""

from contextvars import copy_context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AbstractEventLoop",
    "Handle",
    "TimerHandle",
    "get_event_loop",
    "get_running_loop",
    "new_event_loop",
]
__all__ += ["set_event_loop"]

_running: Any = None
_policy: Any = None


class AbstractEventLoop:
    """What every event loop derives from."""


def _get_running_loop() -> Any:
    return _running


def _set_running_loop(loop: Any) -> None:
    global _running
    _running = loop


def get_running_loop() -> Any:
    """The loop that is running now."""
    if _running is None:
        raise RuntimeError("no running event loop")
    return _running


def get_event_loop() -> Any:
    """The running loop, or else the one that was set."""
    return _policy.get_event_loop() if _running is None else _running


def set_event_loop(loop: Any) -> None:
    """Sets the loop that is used while none is running."""
    _policy.set_event_loop(loop)


def new_event_loop() -> Any:
    """Makes a loop."""
    return _policy.new_event_loop()


def describe_call(callback: Any) -> str:
    text = f"{getattr(callback, '__qualname__', None) or repr(callback)}()"
    code = getattr(callback, "__code__", None)
    return f"{text} at {code.co_filename}:{code.co_firstlineno}" if code else text


class Handle:
    """A callback that is waiting for its turn."""

    __slots__ = ("__weakref__", "_args", "_callback", "_context", "_loop")

    def __init__(self, callback: Any, args: Any, loop: Any, context: Any = None) -> None:
        self._callback, self._args, self._loop = callback, args, loop
        self._context = copy_context() if context is None else context

    def get_context(self) -> Any:
        """The context that the callback runs in."""
        return self._context

    def cancel(self) -> None:
        """Prevents the call."""
        self._callback = self._args = None

    def cancelled(self) -> bool:
        """Whether the call was prevented."""
        return self._callback is None

    def _run(self) -> None:
        try:
            self._context.run(self._callback, *self._args)
        except SystemExit, KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001
            message = f"Exception in callback {describe_call(self._callback)}"
            self._loop.call_exception_handler({"message": message, "exception": error, "handle": self})

    def __repr__(self) -> str:
        when = [f"when={self.when()}"] if isinstance(self, TimerHandle) else []
        parts = ["cancelled", *when] if self.cancelled() else [*when, describe_call(self._callback)]
        return f"<{type(self).__name__} {' '.join(parts)}>"


class TimerHandle(Handle):
    """A callback that is waiting for a time."""

    __slots__ = ("_when",)

    def __init__(self, when: float, callback: Any, args: Any, loop: Any, context: Any = None) -> None:
        Handle.__init__(self, callback, args, loop, context)
        self._when = when

    def when(self) -> float:
        """When it is due, by the loop's clock."""
        return self._when

    def __lt__(self, other: TimerHandle) -> bool:
        return self._when < other._when

    def __le__(self, other: TimerHandle) -> bool:
        return self._when <= other._when
