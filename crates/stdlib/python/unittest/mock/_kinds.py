"""Mocks that can be called or awaited, and those that have special methods."""

from . import _specials
from ._calls import DEFAULT, _Call, _CallList, is_dunder, join_path
from ._checks import AwaitChecks
from ._mock import NonCallableMock, is_async, is_exception

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Calling(NonCallableMock):
    def __init__(
        self,
        /,
        spec: Any = None,
        side_effect: Any = None,
        return_value: Any = DEFAULT,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        vars(self)["_mock_return_value"] = return_value
        super().__init__(spec, *args, **kwargs)
        if side_effect is not None:
            self.side_effect = side_effect

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if self._mock_checks_arguments and self._spec_signature is not None:
            self._spec_signature.bind(*args, **kwargs)
        self._mock_record(args, kwargs)
        return self._execute_mock_call(*args, **kwargs)

    def _mock_record(self: Any, args: Any, kwargs: Any) -> None:
        self.called, self.call_args = True, _Call((args, kwargs), two=True)
        self.call_count += 1
        self.call_args_list.append(self.call_args)
        path, is_method = "", True
        for mock in self._mock_ancestry():
            record = _Call((path, args, kwargs))
            mock.mock_calls.append(record)
            if path and is_method:
                mock.method_calls.append(record)
            is_method &= mock._mock_link != "()" and not is_dunder(mock._mock_link)
            path = join_path(mock._mock_link, path)

    def _mock_effect(self, args: Any, kwargs: Any) -> Any:
        effect = self._mock_side_effect
        if effect is None:
            return DEFAULT
        if callable(effect) and not is_exception(effect):
            return effect(*args, **kwargs)
        outcome = effect if is_exception(effect) else next(effect)
        if is_exception(outcome):
            raise outcome
        return outcome

    def _mock_result(self, args: Any, kwargs: Any) -> Any:
        is_wrapped = self._mock_wraps is not None and self._mock_return_value is DEFAULT
        return self._mock_wraps(*args, **kwargs) if is_wrapped else self.return_value

    def _execute_mock_call(self, /, *args: Any, **kwargs: Any) -> Any:
        outcome = self._mock_effect(args, kwargs)
        return self._mock_result(args, kwargs) if outcome is DEFAULT else outcome


async def _any_coroutine(*args: Any, **kwargs: Any) -> None:
    """Lends its code to asynchronous mocks, by which `inspect` knows them."""


class Awaiting(Calling, AwaitChecks):
    _mock_is_async = True

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        vars(self).update(__code__=_any_coroutine.__code__, __name__="AsyncMock", __annotations__=None)
        vars(self).update(__defaults__=(), __kwdefaults__={})
        super().__init__(*args, **kwargs)

    def _mock_forget(self) -> None:
        super()._mock_forget()
        vars(self).update(await_count=0, await_args=None, await_args_list=_CallList())

    async def _execute_mock_call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.await_count += 1
        self.await_args = _Call((args, kwargs), two=True)
        self.await_args_list.append(self.await_args)
        try:
            outcome = self._mock_effect(args, kwargs)
        except StopIteration:
            raise StopAsyncIteration from None
        outcome = await outcome if is_async(self._mock_side_effect) else outcome
        if outcome is not DEFAULT:
            return outcome
        outcome = self._mock_result(args, kwargs)
        return await outcome if self._mock_return_value is DEFAULT and is_async(self._mock_wraps) else outcome


class _Special:
    """Stands for a special method until that is first used."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, owner: Any, cls: Any = None) -> Any:
        if owner is None:
            return self
        was_sealed, owner._mock_sealed = owner._mock_sealed, False
        setattr(owner, self.name, method := owner._mock_make_child(self.name))
        owner._mock_sealed = was_sealed
        _specials.preset(owner, method, self.name)
        return method

    def __call__(self, owner: Any, /, *args: Any) -> Any:
        return getattr(owner, self.name)(*args)


_SPECIALS = {name: _Special(name) for name in _specials.PRESET}


class Magic(NonCallableMock):
    _mock_is_magic = True

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        super().mock_add_spec(spec, spec_set)
        for name, special in _SPECIALS.items():
            is_wanted = self._mock_methods is None or name in self._mock_methods
            if is_wanted and name not in vars(type(self)):
                setattr(type(self), name, special)
            elif not is_wanted and name in vars(type(self)):
                delattr(self, name)


class Mock(Calling):
    """A callable mock. It records its calls, and its attributes are more of the same."""


class NonCallableMagicMock(Magic):
    """A `MagicMock` that cannot itself be called."""


class MagicMock(Magic, Mock):
    """A `Mock` that has most special methods."""


class AsyncMock(Awaiting, Magic, Mock):
    """A mock of a coroutine function."""


class PropertyMock(Mock):
    """A mock of a property, to be set on a class. Reading it and setting it are calls."""

    def _get_child_mock(self, /, _new_name: str = "", _is_coroutine: bool = False, **kw: Any) -> Any:
        return MagicMock(**kw)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self()

    def __set__(self, instance: Any, value: Any) -> None:
        self(value)
