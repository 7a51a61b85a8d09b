"""The `assert` methods of mocks, for calls and for awaits."""

from ..util import safe_repr
from ._calls import _Call, _CallList, _parts, spell_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _normalized(mock: Any, record: Any) -> Any:
    """A call as its mock's signature would bind it, or the `TypeError` if it would not."""
    name, args, kwargs = _parts(record) if isinstance(record, tuple) else ("", None, {})
    for step in filter(None, name.replace("()", "").split(".")):
        mock = getattr(mock, step, None) if step in getattr(mock, "_mock_children", ()) else None
        mock = getattr(mock, "mock", None) if type(mock).__name__ == "function" else mock
    if args is None or (signature := getattr(mock, "_spec_signature", None)) is None:
        return record
    try:
        bound = signature.bind(*args, **kwargs)
    except TypeError as error:
        return error.with_traceback(None)
    return _Call((name, bound.args, bound.kwargs))


def _compare(mock: Any, expected: Any, actual: Any) -> Any:
    """Both lists normalized, and the first error among the expected."""
    expected, actual = ([_normalized(mock, it) for it in calls] for calls in (expected, actual))
    return expected, actual, next((it for it in expected if isinstance(it, Exception)), None)


def _name(mock: Any) -> str:
    return mock._mock_name or "mock"


def _history(mock: Any) -> str:
    return f"\nCalls: {safe_repr(mock.mock_calls)}." if mock.mock_calls else ""


def _check_last(mock: Any, last: Any, verb: str, args: Any, kwargs: Any) -> None:
    wanted = spell_call(_name(mock), args, kwargs)
    expected, actual, cause = _compare(mock, [_Call((args, kwargs), two=True)], [last])
    if last is None and verb == "await":
        raise AssertionError(f"Expected await: {wanted}\nNot awaited")
    if last is None or actual != expected:
        found = "not called." if last is None else spell_call(_name(mock), *last)
        raise AssertionError(f"expected {verb} not found.\nExpected: {wanted}\n  Actual: {found}") from cause


def _check_any(mock: Any, records: Any, verb: str, args: Any, kwargs: Any) -> None:
    expected, actual, cause = _compare(mock, [_Call((args, kwargs), two=True)], records)
    if cause or not any(it == expected[0] for it in actual):
        raise AssertionError(f"{spell_call(_name(mock), args, kwargs)} {verb} not found") from cause


def _check_several(mock: Any, records: Any, noun: str, calls: Any, any_order: bool) -> None:
    expected, actual, cause = _compare(mock, calls, records)
    if not any_order:
        if expected not in _CallList(actual):
            errors = [it if isinstance(it, Exception) else None for it in expected]
            problem = (
                f"Error processing expected {noun}s.\nErrors: {errors}"
                if cause
                else f"{noun.title()}s not found."
            )
            label = "  Actual" if noun == "call" else "Actual"
            raise AssertionError(
                f"{problem}\nExpected: {_CallList(calls)}\n{label}: {safe_repr(records)}"
            ) from cause
        return
    missing = ()
    for wanted in expected:
        if wanted in actual:
            actual.remove(wanted)
        else:
            missing += (wanted,)  # type: ignore[assignment]
    if missing:
        complaint = (
            f"{_name(mock)!r} does not contain all of {missing!r} in its call list, found {actual!r} instead"
        )
        raise AssertionError(
            complaint if noun == "call" else f"{missing!r} not all found in await list"
        ) from cause


class CallChecks:
    def _mock_check_count(self: Any, holds: bool, wanted: str) -> None:
        if not holds:
            raise AssertionError(
                f"Expected '{_name(self)}' to {wanted}. Called {self.call_count} times.{_history(self)}"
            )

    def assert_called(self: Any) -> None:
        """It was called."""
        if not self.call_count:
            raise AssertionError(f"Expected '{_name(self)}' to have been called.")

    def assert_not_called(self: Any) -> None:
        """It was never called."""
        self._mock_check_count(not self.call_count, "not have been called")

    def assert_called_once(self: Any) -> None:
        """It was called just once."""
        self._mock_check_count(self.call_count == 1, "have been called once")

    def assert_called_with(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """Its last call had these arguments."""
        _check_last(self, self.call_args, "call", args, kwargs)

    def assert_called_once_with(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """Its only call had these arguments."""
        self._mock_check_count(self.call_count == 1, "be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """Some call had these arguments."""
        _check_any(self, self.call_args_list, "call", args, kwargs)

    def assert_has_calls(self: Any, calls: Any, any_order: bool = False) -> None:
        """These calls are among `mock_calls`, by default in a row."""
        _check_several(self, self.mock_calls, "call", calls, any_order)


class AwaitChecks:
    def assert_awaited(self: Any) -> None:
        """It was awaited."""
        if not self.await_count:
            raise AssertionError(f"Expected {_name(self)} to have been awaited.")

    def assert_not_awaited(self: Any) -> None:
        """It was never awaited."""
        if count := self.await_count:
            raise AssertionError(f"Expected {_name(self)} to not have been awaited. Awaited {count} times.")

    def assert_awaited_once(self: Any) -> None:
        """It was awaited just once."""
        if (count := self.await_count) != 1:
            raise AssertionError(f"Expected {_name(self)} to have been awaited once. Awaited {count} times.")

    def assert_awaited_with(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """The call that was awaited last had these arguments."""
        _check_last(self, self.await_args, "await", args, kwargs)

    def assert_awaited_once_with(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """The only call that was awaited had these arguments."""
        self.assert_awaited_once()
        self.assert_awaited_with(*args, **kwargs)

    def assert_any_await(self: Any, /, *args: Any, **kwargs: Any) -> None:
        """Some call that was awaited had these arguments."""
        _check_any(self, self.await_args_list, "await", args, kwargs)

    def assert_has_awaits(self: Any, calls: Any, any_order: bool = False) -> None:
        """These calls were awaited, by default in a row."""
        _check_several(self, self.await_args_list, "await", calls, any_order)
