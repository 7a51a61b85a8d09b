"""Event loop policies, which are deprecated: objects that make loops and keep the current one."""

from _thread import _local

from . import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AbstractEventLoopPolicy",
    "DefaultEventLoopPolicy",
    "get_event_loop_policy",
    "set_event_loop_policy",
]


class AbstractEventLoopPolicy:
    """What every policy derives from."""

    def get_event_loop(self) -> Any:
        """The current loop."""
        raise NotImplementedError

    def set_event_loop(self, loop: Any) -> None:
        """Sets the current loop."""
        raise NotImplementedError

    def new_event_loop(self) -> Any:
        """Makes a loop."""
        raise NotImplementedError


class DefaultEventLoopPolicy(AbstractEventLoopPolicy):
    """Makes the standard loop."""

    def __init__(self) -> None:
        self._local = _local()

    def get_event_loop(self) -> Any:
        if (loop := getattr(self._local, "loop", None)) is None:
            from threading import current_thread

            raise RuntimeError(f"There is no current event loop in thread {current_thread().name!r}.")
        return loop

    def set_event_loop(self, loop: Any) -> None:
        if not isinstance(loop, events.AbstractEventLoop | None):
            raise TypeError(
                f"loop must be an instance of AbstractEventLoop or None, not '{type(loop).__name__}'"
            )
        self._local.loop = loop

    def new_event_loop(self) -> Any:
        from .selector_events import EventLoop

        return EventLoop()


current: AbstractEventLoopPolicy = DefaultEventLoopPolicy()


def _deprecate(name: str) -> None:
    import warnings

    message = f"'asyncio.{name}' is deprecated and slated for removal in Python 3.16"
    warnings.warn(message, DeprecationWarning, 3)


def get_event_loop_policy() -> Any:
    """The policy in force."""
    _deprecate("get_event_loop_policy")
    return current


def set_event_loop_policy(policy: Any) -> None:
    """Puts a policy in force, or a new default one for None."""
    global current
    _deprecate("set_event_loop_policy")
    if not isinstance(policy, AbstractEventLoopPolicy | None):
        given = type(policy).__name__
        raise TypeError(f"policy must be an instance of AbstractEventLoopPolicy or None, not '{given}'")
    current = DefaultEventLoopPolicy() if policy is None else policy
