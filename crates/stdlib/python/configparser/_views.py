"""The mappings through which a parser shows its sections and its converters."""

from collections.abc import MutableMapping
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


class SectionProxy(MutableMapping):  # type: ignore[type-arg]
    """One section's options, together with the defaults."""

    def __init__(self, parser: Any, name: Any) -> None:
        self._parser, self._name = parser, name

    parser = property(lambda self: self._parser)
    name = property(lambda self: self._name)

    def _ask(self, getter: Any, option: str, fallback: Any = None, **options: Any) -> Any:
        return getter(self._name, option, fallback=fallback, **options)

    def get(self, option: str, fallback: Any = None, **options: Any) -> Any:
        """An option's value, or the fallback."""
        return self._ask(self._parser.get, option, fallback, **options)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("get") or name[3:] not in self._parser.converters:
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return partial(self._ask, getattr(self._parser, name))

    def __contains__(self, option: object) -> Any:
        return self._parser.has_option(self._name, option)

    def __getitem__(self, option: str) -> Any:
        if option not in self:
            raise KeyError(option)
        return self._parser.get(self._name, option)

    def __setitem__(self, option: str, value: Any) -> None:
        self._parser._check_types(option, value)
        self._parser.set(self._name, option, value)

    def __delitem__(self, option: str) -> None:
        if option not in self or not self._parser.remove_option(self._name, option):
            raise KeyError(option)

    def __iter__(self) -> Iterator[str]:
        is_default = self._name == self._parser.default_section
        yield from list(self._parser.defaults() if is_default else self._parser.options(self._name))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<Section: {self._name}>"


class ConverterMapping(MutableMapping):  # type: ignore[type-arg]
    """Each converter gives its parser a `get<name>` method. Those that the class defines map to `None`."""

    def __init__(self, parser: Any) -> None:
        self._parser = parser
        names = [
            name for name in dir(type(parser)) if name.startswith("get") and callable(getattr(parser, name))
        ]
        self._converters: dict[str, Any] = {name[3:]: None for name in names if name != "get"}

    def __getitem__(self, name: str) -> Any:
        return self._converters[name]

    def __setitem__(self, name: str, convert: Any) -> None:
        if not isinstance(name, str):
            raise ValueError(f"Incompatible key: {name} (type: {type(name)})")  # noqa: TRY004
        if not name:
            raise ValueError('Incompatible key: cannot use "" as a name')
        self._converters[name] = convert
        setattr(self._parser, "get" + name, partial(self._parser._get_conv, conv=convert))

    def __delitem__(self, name: str) -> None:
        del self._converters[name]
        vars(self._parser).pop("get" + name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(self._converters)

    def __len__(self) -> int:
        return len(self._converters)
