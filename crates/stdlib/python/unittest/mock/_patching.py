"""Replacing attributes and the items of dicts for a while."""

import builtins
import inspect
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import wraps
from pkgutil import resolve_name
from types import ModuleType

from ._autospec import check_not_misspelled, create_autospec, has_callable_instances
from ._calls import DEFAULT
from ._kinds import AsyncMock, MagicMock, NonCallableMagicMock
from ._mock import InvalidSpecError, NonCallableMock, is_async, is_mock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ABSENT: Any = object()
_started: list[Any] = []


def _resolved(target: Any) -> Any:
    return resolve_name(target) if type(target) is str else target


def _wrap(function: Any, patchers: list[Any]) -> Any:
    @contextmanager
    def patched(args: Any, kwargs: Any) -> Any:
        with ExitStack() as stack:
            for patcher in map(copy, patchers):
                args = patcher._supply(stack.enter_context(patcher), args, kwargs)
            yield args

    def plain(*args: Any, **kwargs: Any) -> Any:
        with patched(args, kwargs) as more:
            return function(*more, **kwargs)

    async def asynchronous(*args: Any, **kwargs: Any) -> Any:
        with patched(args, kwargs) as more:
            return await function(*more, **kwargs)

    return wraps(function)(asynchronous if inspect.iscoroutinefunction(function) else plain)


class _Patcher:
    """A change that lasts for a `with` block, for each call of a function, or from `start` to `stop`."""

    def _supply(self, made: Any, args: Any, kwargs: Any) -> Any:
        """Adds to the arguments of a decorated function."""
        return args

    def __call__(self, subject: Any) -> Any:
        if isinstance(subject, type):
            for name in dir(subject):
                if name.startswith(patch.TEST_PREFIX) and callable(method := getattr(subject, name)):
                    setattr(subject, name, self(method))
            return subject
        # pytest takes each of the `patchings` for a patch of an attribute.
        if not isinstance(self, _patch):
            return _wrap(subject, [self])
        if not hasattr(subject, "patchings"):
            patchers: list[Any] = []
            subject = _wrap(subject, patchers)
            subject.patchings = patchers
        # Stacked patches share one wrapper, so that the lowest supplies the first argument.
        subject.patchings.append(self)
        return subject

    def start(self: Any) -> Any:
        """Makes the change."""
        made = self.__enter__()
        _started.append(self)
        return made

    def stop(self: Any) -> None:
        """Undoes what `start` did."""
        if self in _started:
            _started.remove(self)
            self.__exit__(None, None, None)


class _patch(_Patcher):
    _undo: Any = None
    attribute_name = None

    def __init__(
        self,
        target: Any,
        attribute: str,
        new: Any = DEFAULT,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        *,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        if new_callable is not None and (new is not DEFAULT or autospec is not None):
            raise ValueError(
                f"Cannot use '{'autospec' if new is DEFAULT else 'new'}' and 'new_callable' together"
            )
        if not unsafe:
            check_not_misspelled(kwargs)
        for role, model in ("spec", spec), ("spec_set", spec_set):
            if is_mock(model):
                reason = f"the {role} has already been mocked out. [{role}={model!r}]"
                raise InvalidSpecError(f"Cannot spec attr {attribute!r} as {reason}")
        self._target, self.attribute, self.new, self.create = target, attribute, new, create
        self.spec, self.spec_set, self.autospec = (
            None if it is False else it for it in (spec, spec_set, autospec)
        )
        self.new_callable, self.kwargs = new_callable, kwargs

    def _supply(self, made: Any, args: Any, kwargs: Any) -> Any:
        return (*args, made) if self.new is DEFAULT else args

    def _replacement(self, original: Any) -> Any:
        models = [it for it in (self.spec, self.autospec, self.spec_set) if it is not None]
        if self.spec is not None and self.autospec is not None:
            raise TypeError("Can't specify spec and autospec")
        if len(models) > 1 and self.spec_set is not True:
            raise TypeError("Can't provide explicit spec_set *and* spec or autospec")
        if self.new is not DEFAULT:
            if self.autospec is not None:
                raise TypeError("autospec creates the mock for you. Can't specify autospec and new.")
            if self.kwargs:
                raise TypeError("Can't pass kwargs to a mock we aren't creating")
            return self.new
        if models and original is _ABSENT:
            raise TypeError(f"Can't use '{'spec' if self.autospec is None else 'autospec'}' with create=True")
        model = (original if models[0] is True else models[0]) if models else None
        if self.autospec is not None:
            settings: Any = {"name": self.attribute} | self.kwargs
            return create_autospec(model, bool(self.spec_set), unsafe=True, **settings)
        is_names = type(model) in (list, tuple)
        kind: Any = AsyncMock if is_async(model if models else original) else MagicMock
        if models and not ("__call__" in model if is_names else callable(model)):  # type: ignore[operator]
            kind = NonCallableMagicMock
        kind = self.new_callable or kind
        options: Any = {"spec_set" if self.spec_set else "spec": model} if models else {}
        named = (
            {"name": self.attribute} if isinstance(kind, type) and issubclass(kind, NonCallableMock) else {}
        )
        made = kind(**options | named | self.kwargs)
        if models and isinstance(original, type) and is_mock(made) and "return_value" not in self.kwargs:
            made.return_value = (kind if is_names or has_callable_instances(model) else NonCallableMagicMock)(
                **options | self.kwargs
            )
        return made

    def __enter__(self) -> Any:
        if self._undo:
            raise RuntimeError("Patch is already started")
        target, name = _resolved(self._target), self.attribute
        is_own = name in getattr(target, "__dict__", ())
        original = vars(target)[name] if is_own else getattr(target, name, _ABSENT)
        is_builtin = isinstance(target, ModuleType) and name[0] != "_" and hasattr(builtins, name)
        if original is _ABSENT and not (self.create or is_builtin):
            raise AttributeError(f"{target} does not have the attribute {name!r}")
        setattr(target, name, made := self._replacement(original))
        self._undo = target, original, is_own
        return made

    def __exit__(self, *exception: object) -> None:
        if not self._undo:
            return
        (target, original, is_own), name, self._undo = self._undo, self.attribute, None
        if not is_own:
            delattr(target, name)
        # Deleting uncovers an inherited value, but not one that a slot or a descriptor held.
        is_held = inspect.isdatadescriptor(inspect.getattr_static(type(target), name, None))
        if original is not _ABSENT and (is_own or is_held or not hasattr(target, name)):
            setattr(target, name, original)


class _Several(_Patcher):
    """Patches the attributes of one object that are named as keywords. DEFAULT asks for a mock."""

    def __init__(
        self,
        target: Any,
        spec: Any = None,
        create: bool = False,
        spec_set: Any = None,
        autospec: Any = None,
        new_callable: Any = None,
        **kwargs: Any,
    ) -> None:
        if not kwargs:
            raise ValueError("Must supply at least one keyword argument with patch.multiple")
        options = spec, create, spec_set, autospec, new_callable
        self._patches = [_patch(target, name, new, *options) for name, new in kwargs.items()]
        # pytest-mock reads the first patch from this object, and the others from that list.
        self.new, self.additional_patchers = self._patches[0].new, self._patches[1:]

    def _supply(self, made: Any, args: Any, kwargs: Any) -> Any:
        kwargs.update(made)
        return args

    def __enter__(self) -> Any:
        with ExitStack() as stack:
            made = {it: stack.enter_context(copy(it)) for it in self._patches}
            self._stack = stack.pop_all()
        return {it.attribute: mock for it, mock in made.items() if it.new is DEFAULT}

    def __exit__(self, *exception: object) -> None:
        self._stack.close()


class _Items(_Patcher):
    """Sets items of a mapping, and afterwards puts back all that it held."""

    _saved: Any = None

    def __init__(self, in_dict: Any, values: Any = (), clear: bool = False, **kwargs: Any) -> None:
        self.in_dict, self.values, self.clear = in_dict, dict(values, **kwargs), clear

    def _fill(self, items: Any, clears: bool) -> None:
        for key in [*self.in_dict] if clears else ():
            del self.in_dict[key]
        for key, value in items.items():
            self.in_dict[key] = value

    def __enter__(self) -> Any:
        self.in_dict = _resolved(self.in_dict)
        self._saved = {key: self.in_dict[key] for key in self.in_dict}
        self._fill(self.values, self.clear)
        return self.in_dict

    def __exit__(self, *exception: object) -> None:
        if self._saved is not None:
            self._fill(self._saved, True)


def _by_name(target: Any, *args: Any, **kwargs: Any) -> _patch:
    """Replaces what a dotted name stands for, by default with a `MagicMock`."""
    if not isinstance(target, str) or "." not in target:
        raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
    owner, _, attribute = target.rpartition(".")
    return _patch(owner, attribute, *args, **kwargs)


def _on_object(target: Any, attribute: str, *args: Any, **kwargs: Any) -> _patch:
    """Replaces an attribute of an object."""
    if type(target) is str:
        raise TypeError(f"{target!r} must be the actual object to be patched, not a str")
    return _patch(target, attribute, *args, **kwargs)


def _stop_all() -> None:
    """Stops every patch that was started."""
    while _started:
        _started[-1].stop()


patch: Any = _by_name
patch.__name__ = patch.__qualname__ = "patch"
vars(patch).update(object=_on_object, dict=_Items, multiple=_Several, stopall=_stop_all, TEST_PREFIX="test")
