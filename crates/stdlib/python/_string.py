"""The parts of `str.format`, which sandboxes use to vet a format before it is applied."""

from string import Formatter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Trail:
    """Notes each attribute and item that is asked of it."""

    def __init__(self, steps: list[Any]) -> None:
        object.__setattr__(self, "steps", steps)

    def __getattribute__(self, name: str) -> Any:
        object.__getattribute__(self, "steps").append((True, name))
        return self

    def __getitem__(self, key: Any) -> Any:
        object.__getattribute__(self, "steps").append((False, key))
        return self


def formatter_parser(text: str, /) -> Any:
    """Each run of literal text, with the field that follows it."""
    return Formatter().parse(text)


def formatter_field_name_split(name: str, /) -> Any:
    """The argument that a field names, and for each further step whether it is an attribute, and its key."""
    steps: list[Any] = []
    vars(formatter := Formatter())["get_value"] = lambda *_: _Trail(steps)
    return formatter.get_field(name, (), {})[1], iter(steps)
