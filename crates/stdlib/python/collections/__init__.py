"""Containers beyond the built-in ones."""

import sys
from _collections import (
    OrderedDict,
    _deque_iterator,  # noqa: F401
    _deque_reverse_iterator,  # noqa: F401
    _tuplegetter,
    defaultdict,
    deque,
)

from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "ChainMap", "Counter", "OrderedDict", "UserDict", "UserList", "UserString", "defaultdict", "deque",
    "namedtuple",
]  # fmt: skip

__getattr__, __dir__ = exports(
    globals(),
    {
        "collections._chain": "ChainMap",
        "collections._counter": "Counter",
        "collections._user": "UserDict UserList UserString",
        "collections.abc": "abc",
    },
)


def _checked_fields(typename: str, fields: list[str], rename: bool) -> tuple[str, ...]:
    from keyword import iskeyword

    if rename:
        for at, field in enumerate(fields):
            if not field.isidentifier() or iskeyword(field) or field[0] == "_" or field in fields[:at]:
                fields[at] = f"_{at}"
    for word in typename, *fields:
        if not word.isidentifier():
            raise ValueError(f"Type names and field names must be valid identifiers: {word!r}")
        if iskeyword(word):
            raise ValueError(f"Type names and field names cannot be a keyword: {word!r}")
    for at, field in enumerate(fields):
        if field[0] == "_" and not rename:
            raise ValueError(f"Field names cannot start with an underscore: {field!r}")
        if fields.index(field) < at:
            raise ValueError(f"Encountered duplicate field name: {field!r}")
    return tuple(map(sys.intern, fields))


def namedtuple(
    typename: Any, field_names: Any, *, rename: bool = False, defaults: Any = None, module: Any = None
) -> Any:
    """Makes a subclass of tuple whose items also have names."""
    typename = str(typename)
    words = field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names
    fields = _checked_fields(typename, [str(word) for word in words], rename)
    size, listed = len(fields), ", ".join(fields) + "," * (len(fields) == 1)
    layout = f"({', '.join([field + '=%r' for field in fields])})"
    scope = {"_new": tuple.__new__, "__builtins__": {}, "__name__": f"namedtuple_{typename}"}
    create = eval(f"lambda _cls, {listed}: _new(_cls, ({listed}))", scope)
    create.__name__, create.__doc__ = "__new__", f"Create new instance of {typename}({listed})"
    if defaults is not None:
        create.__defaults__ = defaults = tuple(defaults)
        if len(defaults) > size:
            raise TypeError("Got more default values than field names")

    def _make(kind: Any, iterable: Any) -> Any:
        """An instance that holds the iterable's items."""
        made = tuple.__new__(kind, iterable)
        if len(made) != size:
            raise TypeError(f"Expected {size} arguments, got {len(made)}")
        return made

    def _replace(self: Any, /, **changes: Any) -> Any:
        """A copy in which the named fields differ."""
        made = self._make(map(changes.pop, fields, self))  # noqa: B912
        if changes:
            raise TypeError(f"Got unexpected field names: {list(changes)!r}")
        return made

    def _asdict(self: Any) -> Any:
        """The fields as a dict."""
        return dict(zip(self._fields, self))  # noqa: B905

    def __repr__(self: Any) -> str:
        return self.__class__.__name__ + layout % self  # type: ignore[no-any-return]

    def __getnewargs__(self: Any) -> Any:
        return tuple(self)

    body: dict[str, Any] = {}
    for method in create, _make, _replace, _asdict, __repr__, __getnewargs__:
        method.__qualname__ = f"{typename}.{method.__name__}"
        body[method.__name__] = method
    body.update(__doc__=f"{typename}({listed})", __slots__=(), _fields=fields, __match_args__=fields)
    body.update(_make=classmethod(_make), __replace__=_replace)
    body["_field_defaults"] = dict(zip(fields[size - len(defaults or ()) :], defaults or (), strict=True))
    body["__module__"] = (sys._getframemodulename(1) or "__main__") if module is None else module
    for at, field in enumerate(fields):
        body[field] = _tuplegetter(at, f"Alias for field number {at}")
    return type(typename, (tuple,), body)
