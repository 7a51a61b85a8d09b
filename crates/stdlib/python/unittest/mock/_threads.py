"""A mock that another thread is expected to call."""

from _thread import RLock, _Event  # type: ignore[attr-defined]

from ._kinds import Magic, Mock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNSET: Any = object()
_lock = RLock()


class ThreadingMock(Magic, Mock):
    """A `MagicMock` whose calls can be waited for."""

    DEFAULT_TIMEOUT: float | None = None

    def __init__(self, /, *args: Any, timeout: float | None = _UNSET, **kwargs: Any) -> None:
        vars(self)["_mock_timeout"] = self.DEFAULT_TIMEOUT if timeout is _UNSET else timeout
        super().__init__(*args, **kwargs)

    def _get_child_mock(self, /, _new_name: str = "", _is_coroutine: bool = False, **kw: Any) -> Any:
        options = {} if _is_coroutine else {"timeout": self._mock_timeout}
        return super()._get_child_mock(_new_name, _is_coroutine, **kw | options)

    def _mock_forget(self) -> None:
        super()._mock_forget()
        # An event for any call, and one for each set of arguments that has been passed or waited for.
        vars(self).update(_mock_any_call=_Event(), _mock_events=[])

    def _mock_event(self, args: Any, kwargs: Any) -> Any:
        with _lock:
            for arguments, event in self._mock_events:
                if arguments == (args, kwargs):
                    return event
            self._mock_events.append(((args, kwargs), event := _Event()))
            return event

    def _execute_mock_call(self, /, *args: Any, **kwargs: Any) -> Any:
        result = super()._execute_mock_call(*args, **kwargs)
        self._mock_event(args, kwargs).set()
        self._mock_any_call.set()
        return result

    def wait_until_called(self, *, timeout: float | None = _UNSET) -> None:
        """Waits until it has been called. Raises `AssertionError` at the timeout."""
        timeout = self._mock_timeout if timeout is _UNSET else timeout
        if not self._mock_any_call.wait(timeout):
            raise AssertionError(f"{self._mock_name or 'mock'} was not called before timeout({timeout}).")

    def wait_until_any_call_with(self, /, *args: Any, **kwargs: Any) -> None:
        """Waits until it has been called with these arguments. Raises `AssertionError` at the timeout."""
        if not self._mock_event(args, kwargs).wait(self._mock_timeout):
            words = [*map(repr, args), *(f"{name}={value!r}" for name, value in kwargs.items())]
            raise AssertionError(f"{self._mock_name or 'mock'}({', '.join(words)}) call not found")
