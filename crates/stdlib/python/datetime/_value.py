"""What the module's immutable types have in common."""

from operator import eq, ge, gt, le, lt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def type_name(value: object) -> str:
    cls = type(value)
    return f"datetime.{cls.__name__}" if cls.__module__ == "datetime" else cls.__name__


def field(position: int) -> Any:
    """A read-only attribute for one item of `_fields`."""
    return property(lambda self: self._fields[position])


class Ordered:
    """Derives every comparison from `_compare(other, test)`. A subclass must set `__hash__` again."""

    __slots__ = ()
    _compare: Any

    def __eq__(self, other: object) -> Any:
        return self._compare(other, eq)

    def __lt__(self, other: object) -> Any:
        return self._compare(other, lt)

    def __le__(self, other: object) -> Any:
        return self._compare(other, le)

    def __gt__(self, other: object) -> Any:
        return self._compare(other, gt)

    def __ge__(self, other: object) -> Any:
        return self._compare(other, ge)


class Record(Ordered):
    """A value whose `_fields` are the arguments of its constructor, which `_names` lists."""

    __slots__ = ("_fields",)
    _fields: tuple[Any, ...]
    _names: tuple[str, ...]
    isoformat: Any
    strftime: Any

    def replace(self, /, *args: Any, **changes: Any) -> Any:
        """A copy with some fields changed."""
        for name in changes.keys() - self._names:
            raise TypeError(f"replace() got an unexpected keyword argument '{name}'")
        if len(args) > (most := len(self._names) - ("fold" in self._names)):
            raise TypeError(f"replace() takes at most {most} arguments ({len(args)} given)")
        for place, name in enumerate(self._names[: len(args)], 1):
            if name in changes:
                raise TypeError(f"argument for replace() given by name ('{name}') and position ({place})")
        kept = zip(self._names[len(args) :], self._fields[len(args) :], strict=True)
        values = [*args, *(changes.get(name, value) for name, value in kept)]
        cls: Any = type(self)
        if "fold" in self._names and (fold := values.pop()):
            return cls(*values, fold=fold)
        return cls(*values)

    __replace__ = replace

    def __str__(self) -> Any:
        return self.isoformat()

    def __format__(self, spec: str, /) -> Any:
        if not isinstance(spec, str):
            raise TypeError(f"__format__() argument 1 must be str, not {type(spec).__name__}")
        return self.strftime(spec) if spec else str(self)
