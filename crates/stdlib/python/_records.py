"""Tuples whose items also have names, as the system's structures are given."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Record(tuple):  # type: ignore[type-arg]
    __match_args__: tuple[str, ...]
    n_fields: int
    _extras: tuple[Any, ...]

    def __new__(cls, sequence: Any) -> Any:
        items, shown = tuple(sequence), len(cls.__match_args__)
        if not shown <= len(items) <= cls.n_fields:
            raise TypeError(f"{cls._title()}() takes a {shown}-sequence ({len(items)}-sequence given)")
        made = super().__new__(cls, items[:shown])
        vars(made)["_extras"] = items[shown:] + (None,) * (cls.n_fields - len(items))
        return made

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("readonly attribute")

    @classmethod
    def _title(cls) -> str:
        return f"{cls.__module__}.{cls.__name__}"

    def __repr__(self) -> str:
        items = ", ".join(f"{name}={item!r}" for name, item in zip(self.__match_args__, self, strict=True))
        return f"{self._title()}({items})"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ((*self, *self._extras),)

    def __replace__(self, /, **changes: Any) -> Any:
        items = [changes.pop(name, item) for name, item in zip(self.__match_args__, self, strict=True)]
        if changes:
            raise TypeError(f"got unexpected field name(s): {list(changes)}")
        return _Record.__new__(type(self), (*items, *self._extras))


def record(title: str, items: str, extras: str = "") -> Any:
    """A class that is made from one sequence. The `extras` follow the items there, and have only names."""
    module, _, name = title.rpartition(".")
    names, hidden = tuple(items.split()), extras.split()
    members: dict[str, Any] = {"__module__": module, "__match_args__": names, "n_unnamed_fields": 0}
    members |= {"n_sequence_fields": len(names), "n_fields": len(names) + len(hidden)}
    members |= {name: property(lambda self, at=at: self[at]) for at, name in enumerate(names)}  # type: ignore[misc]
    members |= {name: property(lambda self, at=at: self._extras[at]) for at, name in enumerate(hidden)}  # type: ignore[misc]
    return type(name, (_Record,), members)
