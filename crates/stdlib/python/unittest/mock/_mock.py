"""What every mock does: it makes attributes on demand, and keeps to its specification."""

import inspect
import sys
from functools import partial
from types import FunctionType, MethodType

from . import _specials
from ._calls import DEFAULT, _CallList, is_dunder, join_path
from ._checks import CallChecks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DELETED: Any = object()
_TYPOS = "assert", "assret", "asert", "aseert", "assrt"
_UNPREFIXED = {name.removeprefix("assert_") for name in vars(CallChecks) if name.startswith("assert_")}
_OWN = {"return_value", "side_effect", "called", "call_count", "call_args", "call_args_list", "mock_calls"}
_OWN |= {"method_calls", "await_count", "await_args", "await_args_list", "_spec_signature"}


class InvalidSpecError(Exception):
    """A mock was given as the specification of another."""


class Deferred:
    """A child that is made when it is first asked for."""

    def __init__(self, make: Any) -> None:
        self.make = make


def is_mock(value: Any) -> bool:
    return issubclass(type(value), NonCallableMock)


def mock_in(value: Any) -> Any:
    """The mock that a value is, or that is behind it if it is a function made from a specification."""
    value = getattr(value, "mock", None) if type(value) is FunctionType else value
    return value if is_mock(value) else None


def is_exception(value: Any) -> bool:
    return isinstance(value, BaseException) or (isinstance(value, type) and issubclass(value, BaseException))


def is_async(value: Any) -> bool:
    if is_mock(value):
        return bool(value._mock_is_async)
    return inspect.iscoroutinefunction(getattr(value, "__func__", value))


def signature_of(spec: Any, as_instance: bool, drops_first: bool) -> Any:
    """The signature with which something would be called, or None."""
    if isinstance(spec, type):
        spec, drops_first = spec.__call__ if as_instance else spec.__init__, True  # type: ignore[misc]
    elif isinstance(spec, classmethod | staticmethod):
        spec, drops_first = spec.__func__, drops_first or isinstance(spec, classmethod)
    elif not isinstance(spec, FunctionType | MethodType | partial):
        spec = getattr(spec, "__call__", None)  # noqa: B004
    try:
        return inspect.signature(partial(spec, None) if drops_first else spec, annotation_format=3)  # type: ignore[arg-type]
    except TypeError, ValueError:
        return None


class NonCallableMock(CallChecks):
    """A mock that cannot itself be called."""

    _mock_is_async = _mock_is_magic = _mock_sealed = _mock_unsafe = _mock_is_strict = False
    # The mock that holds it, and as what: the name of an attribute, or "()" for a result.
    _mock_parent: Any = None
    _mock_link = ""
    # The names that it may have, its specification and the class that it claims, if there is one.
    _mock_methods: Any = None
    _mock_spec: Any = None
    _mock_class: Any = None
    _spec_signature: Any = None
    _mock_name: Any = None
    _mock_wraps: Any = None
    _mock_side_effect: Any = None
    _mock_return_value: Any = DEFAULT
    _mock_checks_arguments = False

    def __new__(cls, /, spec: Any = None, *args: Any, **kwargs: Any) -> Any:
        from ._kinds import Awaiting, Calling

        # Special methods are looked up on the class, so each mock has one of its own.
        bases: Any = (cls,)
        if issubclass(cls, Calling) and not cls._mock_is_async and is_async(kwargs.get("spec_set") or spec):
            bases = Awaiting, cls
        return object.__new__(
            type(cls.__name__, bases, {"__doc__": cls.__doc__, "__module__": cls.__module__})
        )

    def __init__(
        self,
        /,
        spec: Any = None,
        wraps: Any = None,
        name: Any = None,
        spec_set: Any = None,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        vars(self).update(_mock_name=name, _mock_wraps=wraps, _mock_unsafe=unsafe, _mock_children={})
        self._mock_forget()
        self.mock_add_spec(spec if spec_set is None else spec_set, spec_set is not None)
        self.configure_mock(**kwargs)

    def _mock_forget(self) -> None:
        vars(self).update(called=False, call_count=0, call_args=None)
        vars(self).update(call_args_list=_CallList(), mock_calls=_CallList(), method_calls=_CallList())

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        """Limits the attributes that can be read, or also set, to those of an object or a list of names."""
        if is_mock(spec):
            raise InvalidSpecError(f"Cannot spec a Mock object. [object={spec!r}]")
        is_model = spec is not None and type(spec) not in (list, tuple)
        self._mock_is_strict, self._mock_spec = spec_set, spec if is_model else None
        self._mock_methods = dir(spec) if is_model else spec
        self._mock_class = (spec if isinstance(spec, type) else type(spec)) if is_model else None
        self._spec_signature = signature_of(spec, False, False) if is_model else None

    def configure_mock(self, /, **kwargs: Any) -> None:
        """Sets attributes, whose names may be dotted."""
        for path in sorted(kwargs, key=lambda it: it.count(".")):
            owner, (*steps, last) = self, path.split(".")
            for step in steps:
                owner = getattr(owner, step)
            setattr(owner, last, kwargs[path])

    def attach_mock(self, mock: Any, attribute: str) -> None:
        """Makes a mock an attribute whose calls are recorded here, whatever its name or parent was."""
        vars(mock_in(mock)).update(_mock_parent=None, _mock_name=None)
        setattr(self, attribute, mock)

    def _mock_ancestry(self) -> Any:
        mock = self
        while mock is not None:
            yield mock
            mock = mock._mock_parent

    def _mock_adopt(self, value: Any, link: str) -> bool:
        child = mock_in(value)
        if child is None or child._mock_name or child._mock_parent is not None:
            return False
        if any(it is child for it in self._mock_ancestry()):
            return False
        child._mock_parent, child._mock_link, child._mock_name = self, link, None if link == "()" else link
        return True

    def _mock_make_child(self, link: str, **options: Any) -> Any:
        if self._mock_sealed:
            raise AttributeError(join_path(self._extract_mock_name(), link))
        is_coroutine = link in _specials.ASYNCHRONOUS
        if self._mock_spec is not None and not is_dunder(link):
            is_coroutine = is_async(inspect.getattr_static(self._mock_spec, link, None))
        child = self._get_child_mock(_new_name=link, _is_coroutine=is_coroutine, **options)
        self._mock_adopt(child, link)
        return child

    def _get_child_mock(self, /, _new_name: str = "", _is_coroutine: bool = False, **kw: Any) -> Any:
        """Makes an attribute or a result. A subclass may choose another class for them."""
        from ._kinds import AsyncMock, Calling, MagicMock, Mock

        if _is_coroutine:
            return AsyncMock(**kw)
        if self._mock_is_async:
            is_plain = _new_name in _specials.PRESET or _new_name in (self._mock_methods or ())
            return (MagicMock if is_plain else AsyncMock)(**kw)
        if issubclass(type(self), Calling):
            return type(self).__base__(**kw)  # type: ignore[misc]
        return (MagicMock if self._mock_is_magic else Mock)(**kw)

    @property
    def return_value(self) -> Any:
        """What a call gives: by default another mock, always the same."""
        if self._mock_return_value is DEFAULT and self._mock_wraps is None:
            self._mock_return_value = self._mock_make_child("()")
        return self._mock_return_value

    @return_value.setter
    def return_value(self, value: Any) -> None:
        self._mock_return_value = value
        self._mock_adopt(value, "()")

    @property
    def side_effect(self) -> Any:
        """A function to call, an exception to raise, or an iterable of results and exceptions."""
        return self._mock_side_effect

    @side_effect.setter
    def side_effect(self, effect: Any) -> None:
        try:
            self._mock_side_effect = effect if callable(effect) or is_exception(effect) else iter(effect)
        except TypeError:
            self._mock_side_effect = effect

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        return self._mock_class or type(self)

    def reset_mock(self, *, return_value: bool = False, side_effect: bool = False) -> None:
        """Forgets the calls of this mock and of those below it, and optionally how they were configured."""
        pending, seen = [(self, True)], set()
        while pending:
            mock, is_attribute = pending.pop()
            if mock is None or id(mock) in seen:
                continue
            seen.add(id(mock))
            mock._mock_forget()
            if return_value and is_attribute and not (mock._mock_is_magic and is_dunder(mock._mock_link)):
                mock._mock_return_value = DEFAULT
            if side_effect and is_attribute:
                mock._mock_side_effect = None
            pending += [(mock_in(it), is_attribute) for it in mock._mock_children.values()]
            pending.append((mock_in(mock._mock_return_value), False))

    def __getattr__(self, name: str) -> Any:
        if name == "_mock_children":
            raise AttributeError(name)
        allowed = self._mock_methods
        if allowed is not None and (name not in allowed or name in _specials.ALLOWED):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        if (allowed is None and is_dunder(name)) or self._mock_children.get(name) is DELETED:
            raise AttributeError(name)
        if allowed is None and not self._mock_unsafe and (name.startswith(_TYPOS) or name in _UNPREFIXED):
            advice = f"Use a spec for the mock if {name!r} is meant to be an attribute."
            raise AttributeError(f"{name!r} is not a valid assertion. {advice}")
        if name not in self._mock_children:
            wrapped = None if self._mock_wraps is None else getattr(self._mock_wraps, name)
            self._mock_children[name] = self._mock_make_child(name, wraps=wrapped)
        elif type(child := self._mock_children[name]) is Deferred:
            self._mock_children[name] = child.make()
        return self._mock_children[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _OWN or name.startswith("_mock_"):
            return object.__setattr__(self, name, value)
        is_foreign = self._mock_methods is not None and name not in self._mock_methods
        if is_foreign and (name in _specials.ALLOWED or (self._mock_is_strict and name not in vars(self))):
            raise AttributeError(f"Mock object has no attribute '{name}'")
        if name in _specials.FORBIDDEN:
            raise AttributeError(f"Attempting to set unsupported magic method {name!r}.")
        if name == "__class__":
            self._mock_class = value
        elif name in _specials.ALLOWED:
            method = value if is_mock(value) else lambda *args, **kwargs: value(*args, **kwargs)
            setattr(type(self), name, method)
            vars(self)[name] = method if is_mock(value) else method.__get__(self)
            if is_mock(value):
                self._mock_adopt(value, name)
                self._mock_children[name] = value
        else:
            if self._mock_adopt(value, name):
                self._mock_children[name] = value
            if self._mock_sealed and not hasattr(self, name):
                raise AttributeError(f"Cannot set {self._extract_mock_name()}.{name}")
            # A PropertyMock that is being attached must not take this for an assignment through it.
            if is_mock(value) and vars(type(self)).get(name) is value:
                return None
            object.__setattr__(self, name, value)
        return None

    def __delattr__(self, name: str) -> None:
        if name in _specials.ALLOWED and name in vars(type(self)):
            delattr(type(self), name)
        elif name not in vars(self) and self._mock_children.get(name) is DELETED:
            raise AttributeError(name)
        vars(self).pop(name, None)
        self._mock_children[name] = DELETED

    def __dir__(self) -> Any:
        if not vars(sys.modules[__package__])["FILTER_DIR"]:
            return object.__dir__(self)
        public = [name for name in (*dir(type(self)), *vars(self)) if name[0] != "_"]
        children = [name for name, it in self._mock_children.items() if it is not DELETED]
        return sorted({*public, *children, *(self._mock_methods or ()), *filter(is_dunder, vars(self))})

    def _extract_mock_name(self) -> str:
        *below, root = self._mock_ancestry()
        path = root._mock_name or "mock"
        for mock in reversed(below):
            path = join_path(path, mock._mock_link)
        return str(path)

    def __repr__(self) -> str:
        name = self._extract_mock_name()
        spec = self._mock_class and f" spec{'_set' * self._mock_is_strict}={self._mock_class.__name__!r}"
        return f"<{type(self).__name__}{f' name={name!r}' * (name != 'mock')}{spec or ''} id='{id(self)}'>"


def seal(mock: Any) -> None:
    """Stops a mock, and those that it made or adopted, from making any more."""
    mock._mock_sealed = True
    for child in *mock._mock_children.values(), mock._mock_return_value:
        if is_mock(child) and child._mock_parent is mock:
            seal(child)
