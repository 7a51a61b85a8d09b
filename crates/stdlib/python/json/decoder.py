"""From JSON text to values."""

from _json import scan, scanstring, skip_space

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Hook = Callable[[Any], Any] | None

__all__ = ["JSONDecodeError", "JSONDecoder", "scanstring"]

_CONSTANTS = {name: float(name) for name in ("NaN", "Infinity", "-Infinity")}


class JSONDecodeError(ValueError):
    """`doc` is not JSON, because of `msg`, at `pos`, which is at `lineno` and `colno`."""

    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = 1 + doc.count("\n", 0, pos), pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.msg, self.doc, self.pos)


class JSONDecoder:
    """Reads JSON. The hooks replace the usual conversions; without `strict`, strings may hold controls."""

    def __init__(
        self,
        *,
        object_hook: Hook = None,
        parse_float: Hook = None,
        parse_int: Hook = None,
        parse_constant: Hook = None,
        strict: bool = True,
        object_pairs_hook: Hook = None,
    ) -> None:
        self.object_hook, self.object_pairs_hook, self.strict = object_hook, object_pairs_hook, strict
        self.parse_float, self.parse_int = parse_float or float, parse_int or int
        self.parse_constant = parse_constant or _CONSTANTS.get

    def decode(self, s: str) -> Any:
        """The one value that the whole text holds."""
        value, end = self.raw_decode(s, idx=skip_space(s, 0))
        if (rest := skip_space(s, end)) < len(s):
            raise JSONDecodeError("Extra data", s, rest)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        """The value that starts at `idx`, and where it ends."""
        return scan(
            s,
            idx,
            self.strict,
            self.object_hook,
            self.object_pairs_hook,
            self.parse_float,
            self.parse_int,
            self.parse_constant,
        )
