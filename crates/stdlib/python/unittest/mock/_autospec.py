"""Mocks that copy the attributes and the signatures of real objects."""

import inspect
from functools import partial
from types import FunctionType, MethodType

from ._calls import is_dunder
from ._kinds import AsyncMock, MagicMock, NonCallableMagicMock
from ._mock import Deferred, InvalidSpecError, is_async, is_mock, seal, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_callable(spec: Any) -> bool:
    return callable(getattr(spec, "__func__", spec) if isinstance(spec, classmethod | staticmethod) else spec)


def has_callable_instances(cls: Any) -> bool:
    return (
        any(vars(base).get("__call__") for base in cls.__mro__) if isinstance(cls, type) else is_callable(cls)
    )


def check_not_misspelled(options: Any) -> None:
    for typo in "autospect", "auto_spec", "set_spec":
        if typo in options:
            raise RuntimeError(f"{typo!r} might be a typo; use unsafe=True if this is intended")


def _as_function(mock: Any, original: Any) -> Any:
    """A real function, so that it binds as a method. It shares the mock's attributes."""

    def function(*args: Any, **kwargs: Any) -> Any:
        return mock(*args, **kwargs)

    made: Any = inspect.markcoroutinefunction(function) if mock._mock_is_async else function
    # A function has no properties, so these two become plain entries of the shared dict.
    state = vars(mock)
    state.update(vars(made), mock=mock)
    state.update(return_value=mock.return_value, side_effect=mock.side_effect)
    state.update(
        {name: getattr(mock, name) for name in dir(type(mock)) if name.startswith(("assert_", "reset_"))}
    )
    state.update({name: getattr(mock, name) for name in mock._mock_children})
    made.__dict__ = state
    for name in "return_value", "side_effect":
        setattr(type(mock), f"_mock_{name}", _Shared(name, state[name]))
    for name in "__name__", "__qualname__", "__doc__", "__module__":
        setattr(made, name, getattr(original, name))
    return made


class _Shared:
    """Keeps a mock's setting under its public name, where a function that shares the dict finds it."""

    def __init__(self, name: str, known: Any) -> None:
        self.name, self.known = name, known

    def __get__(self, mock: Any, owner: Any = None) -> Any:
        if mock is None:
            return self
        if vars(mock)[self.name] is not self.known:
            # It was assigned on the function, which cannot prepare it.
            setattr(mock, self.name, vars(mock)[self.name])
        return vars(mock)[self.name]

    def __set__(self, mock: Any, value: Any) -> None:
        vars(mock)[self.name] = self.known = value


def _takes_self(owner: Any, name: str) -> bool:
    return isinstance(owner, type) and isinstance(inspect.getattr_static(owner, name, None), FunctionType)


def _child(parent: Any, link: str, spec: Any, is_strict: bool, as_instance: bool, drops_first: bool) -> Any:
    if is_mock(spec):
        subject = f"attr {link!r} from target {parent._mock_name or parent!r}"
        raise InvalidSpecError(
            f"Cannot autospec {subject} as it has already been mocked out. [attr={spec!r}]"
        )
    child = _imitate(spec, is_strict, as_instance, drops_first, {})
    parent._mock_adopt(child, link)
    if parent._mock_sealed:
        _ = child.return_value if isinstance(spec, FunctionType | MethodType) else None
        seal(child)
    return child


def _imitate(spec: Any, is_strict: bool, as_instance: bool, drops_first: bool, options: Any) -> Any:
    spec, is_class = type(spec) if type(spec) in (list, tuple) else spec, isinstance(spec, type)
    if inspect.isdatadescriptor(spec):
        return MagicMock(**options)
    kind: Any = AsyncMock if is_async(spec) else MagicMock
    if not (has_callable_instances(spec) if as_instance and is_class else is_callable(spec)):
        kind = NonCallableMagicMock
    mock = kind(
        **{"spec_set" if is_strict else "spec": spec},
        name=options.pop("name", None),
        wraps=options.pop("wraps", None),
    )
    mock._mock_checks_arguments, mock._spec_signature = True, signature_of(spec, as_instance, drops_first)
    vars(mock)["__signature__"] = mock._spec_signature
    if is_class and as_instance:
        mock._mock_methods += [
            name for name in getattr(spec, "__dataclass_fields__", ()) if not hasattr(spec, name)
        ]
    elif is_class and "return_value" not in options and mock._mock_wraps is None:
        mock.return_value = _child(mock, "()", spec, is_strict, True, False)
    for name in dir(spec):
        if not is_dunder(name):
            mock._mock_children[name] = Deferred(partial(_attribute, mock, spec, name, is_strict))
    if "return_value" in options:
        mock._mock_return_value = options.pop("return_value")
    mock.configure_mock(**options)
    return mock


def _attribute(parent: Any, spec: Any, name: str, is_strict: bool) -> Any:
    if not hasattr(spec, name):
        return parent._mock_make_child(name)
    child = _child(parent, name, getattr(spec, name), is_strict, False, _takes_self(spec, name))
    if parent._mock_wraps is not None:
        child._mock_wraps = getattr(parent._mock_wraps, name, None)
    return child


def create_autospec(
    spec: Any, spec_set: bool = False, instance: bool = False, *, unsafe: bool = False, **kwargs: Any
) -> Any:
    """A mock that has only the attributes of `spec`, and whose calls must fit the same signatures."""
    if is_mock(spec):
        raise InvalidSpecError(f"Cannot autospec a Mock object. [object={spec!r}]")
    if not unsafe:
        check_not_misspelled(kwargs)
    mock = _imitate(spec, spec_set, instance, False, kwargs)
    return _as_function(mock, spec) if isinstance(spec, FunctionType | MethodType) else mock
