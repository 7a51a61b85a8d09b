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


def _value(text: str, start: int, scan_once: Any) -> Any:
    try:
        return scan_once(text, start)
    except StopIteration as stop:
        raise JSONDecodeError("Expecting value", text, stop.value) from None


def _members(text: str, start: int, closer: str, read: Any) -> tuple[list[Any], int]:
    """What `read` makes of each part between commas, and where the closing bracket ends."""
    members: list[Any] = []
    at = skip_space(text, start)
    while not text.startswith(closer, at):
        if members:
            if not text.startswith(",", at):
                raise JSONDecodeError("Expecting ',' delimiter", text, at)
            comma, at = at, skip_space(text, at + 1)
            if text.startswith(closer, at):
                kind = "array" if closer == "]" else "object"
                raise JSONDecodeError(f"Illegal trailing comma before end of {kind}", text, comma)
        member, end = read(at)
        members.append(member)
        at = skip_space(text, end)
    return members, at + 1


def JSONArray(s_and_end: tuple[str, int], scan_once: Any) -> tuple[Any, int]:
    """Reads the rest of an array, for a scanner from `py_make_scanner`."""
    text, start = s_and_end
    return _members(text, start, "]", lambda at: _value(text, at, scan_once))


def JSONObject(
    s_and_end: tuple[str, int],
    strict: bool,
    scan_once: Any,
    object_hook: Hook,
    object_pairs_hook: Hook,
    memo: object = None,
) -> tuple[Any, int]:
    """Reads the rest of an object, for a scanner from `py_make_scanner`."""
    text, start = s_and_end

    def read_pair(at: int) -> Any:
        if not text.startswith('"', at):
            raise JSONDecodeError("Expecting property name enclosed in double quotes", text, at)
        key, end = scanstring(text, at + 1, strict)
        if not text.startswith(":", colon := skip_space(text, end)):
            raise JSONDecodeError("Expecting ':' delimiter", text, colon)
        value, end = _value(text, skip_space(text, colon + 1), scan_once)
        return (key, value), end

    pairs, end = _members(text, start, "}", read_pair)
    if object_pairs_hook is not None:
        return object_pairs_hook(pairs), end
    return dict(pairs) if object_hook is None else object_hook(dict(pairs)), end


py_scanstring = scanstring


class JSONDecoder:
    """Reads JSON. The hooks replace the usual conversions; without `strict`, strings may hold controls."""

    parse_string: Any = staticmethod(scanstring)
    parse_array: Any = staticmethod(JSONArray)
    parse_object: Any = staticmethod(JSONObject)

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
        try:
            return self.scan_once(s, idx)
        except StopIteration as stop:
            raise JSONDecodeError("Expecting value", s, stop.value) from None

    def scan_once(self, string: str, idx: int) -> tuple[Any, int]:
        """As `raw_decode`, but raises `StopIteration` with the position at which a value is missing."""
        try:
            return scan(
                string,
                idx,
                self.strict,
                self.object_hook,
                self.object_pairs_hook,
                self.parse_float,
                self.parse_int,
                self.parse_constant,
            )
        except JSONDecodeError as error:
            if error.msg == "Expecting value" and error.doc is string:
                raise StopIteration(error.pos) from None
            raise
