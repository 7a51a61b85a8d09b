"""From values to JSON text."""

from _json import encode, encode_basestring, encode_basestring_ascii

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = ["JSONEncoder", "encode_basestring", "encode_basestring_ascii"]


class JSONEncoder:
    """Writes JSON. To write other types, override `default` or pass a function as `default`."""

    item_separator, key_separator = ", ", ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable[[Any], Any] | None = None,
    ) -> None:
        self.skipkeys, self.sort_keys, self.indent = skipkeys, sort_keys, indent
        self.ensure_ascii, self.check_circular, self.allow_nan = ensure_ascii, check_circular, allow_nan
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default is not None:
            self.default = default  # type: ignore[assignment, method-assign]

    def default(self, o: Any) -> Any:
        """Something to write in place of `o`, for which JSON has no form."""
        raise TypeError(f"Object of type {o.__class__.__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        """The JSON for `o`."""
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: Any, _one_shot: bool = False) -> Iterator[str]:
        """The JSON for `o`, in pieces."""
        indent = self.indent if self.indent is None or isinstance(self.indent, str) else " " * self.indent
        options = self.ensure_ascii, self.check_circular, self.allow_nan, self.sort_keys, self.skipkeys
        return iter(
            encode(o, _one_shot, self.default, indent, self.item_separator, self.key_separator, *options)
        )
