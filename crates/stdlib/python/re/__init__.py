"""Regular expressions, for str and for bytes."""

import _re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

__all__ = [
    "ASCII",
    "DEBUG",
    "DOTALL",
    "IGNORECASE",
    "LOCALE",
    "MULTILINE",
    "NOFLAG",
    "UNICODE",
    "VERBOSE",
    "A",
    "I",
    "L",
    "M",
    "Match",
    "Pattern",
    "PatternError",
    "RegexFlag",
    "S",
    "U",
    "X",
    "compile",
    "error",
    "escape",
    "findall",
    "finditer",
    "fullmatch",
    "match",
    "purge",
    "search",
    "split",
    "sub",
    "subn",
]

Match, Pattern, escape = _re.Match, _re.Pattern, _re.escape

_FLAG_NAMES = {
    256: "ASCII",
    2: "IGNORECASE",
    4: "LOCALE",
    32: "UNICODE",
    8: "MULTILINE",
    16: "DOTALL",
    64: "VERBOSE",
    128: "DEBUG",
}
_NAMED_BITS = sum(_FLAG_NAMES)
_flags: dict[int, RegexFlag] = {}


class _FlagType(type):
    """Makes the class of flags a collection of its members, as an enumeration is."""

    __members__: dict[str, RegexFlag]

    def __iter__(cls) -> Iterator[RegexFlag]:
        return map(cls, _FLAG_NAMES)

    def __len__(cls) -> int:
        return len(_FLAG_NAMES)

    def __getitem__(cls, name: str) -> RegexFlag:
        return cls.__members__[name]

    def __repr__(cls) -> str:
        return f"<flag {cls.__name__!r}>"


class RegexFlag(int, metaclass=_FlagType):
    """Options for compiling a pattern, which combine with `|`."""

    def __new__(cls, value: int) -> RegexFlag:  # noqa: PYI034
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid RegexFlag")  # noqa: TRY004
        value = int(value)
        if value < 0:
            value += 1 << max(value.bit_length(), _NAMED_BITS.bit_length())
        if value not in _flags:
            _flags[value] = int.__new__(cls, value)
        return _flags[value]

    @property
    def value(self) -> int:
        return int(self)

    @property
    def name(self) -> str | None:
        names = [name for bit, name in _FLAG_NAMES.items() if bit & self.value]
        if names and (others := self.value & ~_NAMED_BITS):
            names.append(hex(others))
        return "|".join(names) or (None if self else "NOFLAG")

    def __repr__(self) -> str:
        if self.name is None:
            return f"re.RegexFlag({self.value})"
        return "|".join(name if name[0] == "0" else f"re.{name}" for name in self.name.split("|"))

    def __reduce_ex__(self, protocol: object) -> Any:
        return RegexFlag, (self.value,)

    def __or__(self, other: int) -> RegexFlag:
        return _as_flag(int.__or__(self, other))

    def __and__(self, other: int) -> RegexFlag:
        return _as_flag(int.__and__(self, other))

    def __xor__(self, other: int) -> RegexFlag:
        return _as_flag(int.__xor__(self, other))

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> RegexFlag:
        return RegexFlag(~self.value)

    def __contains__(self, other: int) -> bool:
        return self & other == other

    def __iter__(self) -> Iterator[RegexFlag]:
        return (RegexFlag(bit) for bit in _FLAG_NAMES if bit & self.value)

    def __len__(self) -> int:
        return self.bit_count()


def _as_flag(bits: Any) -> RegexFlag:
    flag: RegexFlag = bits if bits is NotImplemented else _flags.get(bits) or RegexFlag(bits)
    return flag


NOFLAG, DEBUG = RegexFlag(0), RegexFlag(128)
A = ASCII = RegexFlag(256)
I = IGNORECASE = RegexFlag(2)  # noqa: E741
L = LOCALE = RegexFlag(4)
U = UNICODE = RegexFlag(32)
M = MULTILINE = RegexFlag(8)
S = DOTALL = RegexFlag(16)
X = VERBOSE = RegexFlag(64)
RegexFlag.__members__ = {name: globals()[name] for name in __all__ if name.isupper()}
for _name, _flag in RegexFlag.__members__.items():
    setattr(RegexFlag, _name, _flag)


class PatternError(Exception):
    """A pattern or a template is malformed. `pos`, `lineno` and `colno` say where, if known."""

    def __init__(self, msg: str, pattern: Any = None, pos: int | None = None) -> None:
        self.msg, self.pattern, self.pos = msg, pattern, pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            newline = "\n" if isinstance(pattern, str) else b"\n"
            lines = pattern[:pos].split(newline)
            self.lineno, self.colno = len(lines), len(lines[-1]) + 1
            place = f" (line {self.lineno}, column {self.colno})" if newline in pattern else ""
            msg = f"{msg} at position {pos}{place}"
        super().__init__(msg)


error = PatternError

_CACHE_SIZE = 512
_cache: dict[Any, Any] = {}


def _compile(pattern: Any, flags: int) -> Any:
    key = pattern if flags == 0 and type(pattern) is str else (type(pattern), pattern, flags)
    compiled = _cache.get(key)
    if compiled is not None:
        return compiled
    if isinstance(pattern, Pattern):
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    if not isinstance(pattern, (str, bytes)):
        raise TypeError("first argument must be string or compiled pattern")
    if len(_cache) >= _CACHE_SIZE:
        del _cache[next(iter(_cache))]
    compiled = _cache[key] = _re.compile(pattern, flags)
    return compiled


def purge() -> None:
    """Forget the patterns that were compiled lately."""
    _cache.clear()


def compile(pattern: Any, flags: int = 0) -> Any:
    """The Pattern for the text of a regular expression."""
    return _compile(pattern, flags)


def match(pattern: Any, string: Any, flags: int = 0) -> Any:
    """The match at the start of the string, or None."""
    return _compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Any:
    """The match of the whole string, or None."""
    return _compile(pattern, flags).fullmatch(string)


def search(pattern: Any, string: Any, flags: int = 0) -> Any:
    """The first match anywhere in the string, or None."""
    return _compile(pattern, flags).search(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> Any:
    """A list with the text of each match, or of its one group, or a tuple of its groups."""
    return _compile(pattern, flags).findall(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Any:
    """An iterator over the matches."""
    return _compile(pattern, flags).finditer(string)


class _Omitted(int):
    """A zero that tells a missing argument from a given one."""


_ZERO = _Omitted()


def _by_position(function: str, rest: tuple[int, ...], limit: int, flags: int) -> tuple[int, int]:
    """The limit and the flags, when they are passed in the deprecated way."""
    name, required = ("maxsplit", 2) if function == "split" else ("count", 3)
    for keyword, value in [(name, limit), ("flags", flags)][: len(rest)]:
        if value is not _ZERO:
            raise TypeError(f"{function}() got multiple values for argument '{keyword}'")
    if len(rest) > 2:
        raise TypeError(
            f"{function}() takes from {required} to {required + 2} positional arguments "
            f"but {required + len(rest)} were given"
        )
    import warnings

    warnings.warn(f"'{name}' is passed as positional argument", DeprecationWarning, stacklevel=3)
    return rest[0], rest[1] if len(rest) == 2 else flags


def split(pattern: Any, string: Any, *args: int, maxsplit: int = _ZERO, flags: int = _ZERO) -> Any:
    """The pieces between the matches, with the groups of each match between them."""
    if args:
        maxsplit, flags = _by_position("split", args, maxsplit, flags)
    return _compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, *args: int, count: int = _ZERO, flags: int = _ZERO) -> Any:
    """The string with its matches replaced by a template, or by what a function makes of them."""
    if args:
        count, flags = _by_position("sub", args, count, flags)
    return _compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, *args: int, count: int = _ZERO, flags: int = _ZERO) -> Any:
    """What `sub` gives, and the number of replacements."""
    if args:
        count, flags = _by_position("subn", args, count, flags)
    return _compile(pattern, flags).subn(repl, string, count)


class Scanner:
    """Splits text into tokens by a list of (pattern, action) pairs, the first of which wins."""

    def __init__(self, lexicon: Sequence[tuple[Any, Any]], flags: int = 0) -> None:
        self.lexicon = lexicon
        self._rules = [(_compile(pattern, flags), action) for pattern, action in lexicon]

    def scan(self, string: Any) -> tuple[list[Any], Any]:
        """The tokens, and the rest of the string from where nothing matched."""
        tokens: list[Any] = []
        position = 0
        while True:
            attempts = ((rule.match(string, position), action) for rule, action in self._rules)
            found, token = next((pair for pair in attempts if pair[0]), (None, None))
            if found is None or found.end() == position:
                return tokens, string[position:]
            if callable(token):
                self.match = found
                token = token(self, found.group())
            if token is not None:
                tokens.append(token)
            position = found.end()
