"""Keys, strings, numbers and dates."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CONTROLS = r"\0-\x08\x0b-\x1f\x7f"
_SPACES, _BLANKS = re.compile(r"[ \t]*"), re.compile(r"[ \t\n]*")
_COMMENT = re.compile(rf"#[^\n{_CONTROLS}]*")
_BARE_KEY = re.compile(r"[-\w]*", re.ASCII)
# By the quotes that open a string: what stands for itself inside it.
_PLAIN = {
    '"': re.compile(rf'[^"\\\n{_CONTROLS}]*'),
    '"""': re.compile(rf'[^"\\{_CONTROLS}]*'),
    "'": re.compile(rf"[^'\n{_CONTROLS}]*"),
    "'''": re.compile(rf"[^'{_CONTROLS}]*"),
}
_ESCAPES = dict(zip('btnfr"\\', '\b\t\n\f\r"\\', strict=True))
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_TIME = rf"{_CLOCK}:[0-5]\d(?:\.\d+)?"
_DIGITS = r"\d(?:_?\d)*"
_SCALAR = re.compile(
    rf"(?P<date>\d{{4}}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01]))"
    rf"(?P<datetime>[Tt ]{_TIME}(?:[Zz]|[-+]{_CLOCK})?)?"
    rf"|(?P<time>{_TIME})|(?P<bool>true|false)"
    r"|(?P<based>0(?:x[\da-fA-F](?:_?[\da-fA-F])*|o[0-7](?:_?[0-7])*|b[01](?:_?[01])*))"
    rf"|[-+]?(?:(?:0|{_DIGITS})(?P<fraction>\.{_DIGITS})?(?P<exponent>[eE][-+]?{_DIGITS})?|(?P<special>inf|nan))",
    re.ASCII,
)
_MAX_KEY_PARTS = 1000


class TOMLDecodeError(ValueError):
    """The text is not TOML."""

    __module__ = "tomllib"

    def __init__(self, msg: Any = None, doc: Any = None, pos: Any = None, *args: Any) -> None:
        if args or not (isinstance(msg, str) and isinstance(doc, str) and isinstance(pos, int)):
            from warnings import warn

            warn(
                "Free-form arguments for TOMLDecodeError are deprecated. "
                "Please set 'msg' (str), 'doc' (str) and 'pos' (int) arguments only.",
                DeprecationWarning,
                stacklevel=2,
            )
            super().__init__(*(it for it in (msg, doc, pos) if it is not None), *args)
            return
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        place = f"line {self.lineno}, column {self.colno}" if pos < len(doc) else "end of document"
        super().__init__(f"{msg} (at {place})")


class Scanner:
    """A position in a text."""

    def __init__(self, text: str, parse_float: Any) -> None:
        self.text, self.at, self.parse_float = text, 0, parse_float

    def error(self, message: str) -> TOMLDecodeError:
        return TOMLDecodeError(message, self.text, self.at)

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, token: str) -> bool:
        if is_next := self.text.startswith(token, self.at):
            self.at += len(token)
        return is_next

    def run(self, pattern: re.Pattern[str] = _SPACES) -> str:
        if not (found := pattern.match(self.text, self.at)):
            return ""
        self.at = found.end()
        return found[0]

    def skip_comment(self) -> bool:
        if (comment := self.run(_COMMENT)) and self.peek() not in "\n":
            raise self.error(f"Found invalid character {self.peek()!r}")
        return bool(comment)

    def skip_lines(self) -> None:
        while self.run(_BLANKS) or self.skip_comment():
            pass

    def key(self) -> tuple[str, ...]:
        parts: list[str] = []
        while not parts or self.take("."):
            self.run()
            if (quote := self.peek()) in _PLAIN:
                parts.append(self.string(quote))
            elif bare := self.run(_BARE_KEY):
                parts.append(bare)
            else:
                raise self.error("Invalid initial character for a key part")
            if len(parts) > _MAX_KEY_PARTS:
                raise RecursionError(f"TOML key has more than the allowed {_MAX_KEY_PARTS} parts")
            self.run()
        return tuple(parts)

    def string(self, quotes: str) -> str:
        self.take(quotes)
        if is_long := len(quotes) == 3:
            self.take("\n")
        if quotes[0] == "'" and self.text.find(quotes, self.at) < 0:
            self.at = len(self.text)
            raise self.error(f"Expected {quotes!r}")
        pieces = []
        while True:
            pieces.append(self.run(_PLAIN[quotes]))
            if self.take(quotes):
                # Up to two more quotes belong to the string.
                return "".join(pieces) + quotes[0] * (
                    self.take(quotes[0]) + self.take(quotes[0]) if is_long else 0
                )
            if self.take(quotes[0]):
                pieces.append(quotes[0])
            elif self.take("\\"):
                pieces.append(self._escape(is_long))
            elif found := self.peek():
                raise self.error(f"{'Illegal' if quotes[0] == '"' else 'Found invalid'} character {found!r}")
            else:
                raise self.error("Unterminated string")

    def _escape(self, is_long: bool) -> str:
        code = self.peek()
        if is_long and code in (" ", "\t", "\n"):
            self.run()
            if self.peek() not in "\n":
                raise self.error("Unescaped '\\' in a string")
            self.run(_BLANKS)
            return ""
        self.at += 1
        if code in _ESCAPES:
            return _ESCAPES[code]
        if not (width := {"u": 4, "U": 8}.get(code)):
            raise self.error("Unescaped '\\' in a string")
        digits = self.text[self.at : self.at + width]
        if len(digits) < width or digits.strip("0123456789abcdefABCDEF"):
            raise self.error("Invalid hex value")
        self.at += width
        if (number := int(digits, 16)) > 0x10FFFF or 0xD800 <= number < 0xE000:
            raise self.error("Escaped character is not a Unicode scalar value")
        return chr(number)

    def scalar(self) -> Any:
        if (quote := self.peek()) in _PLAIN:
            return self.string(quote * 3 if self.text.startswith(quote * 3, self.at) else quote)
        if not (found := _SCALAR.match(self.text, self.at)):
            raise self.error("Invalid value")
        value: Any
        match found.lastgroup:
            case None | "based":
                value = int(found[0], 0)
            case "bool":
                value = found[0] == "true"
            case "date" | "datetime" | "time" as kind:
                import datetime

                try:
                    value = getattr(datetime, kind).fromisoformat(found[0].upper())
                except ValueError as error:
                    raise self.error("Invalid date or datetime") from error
            case _:
                if isinstance(value := self.parse_float(found[0]), (dict, list)):
                    raise ValueError("parse_float must not return dicts or lists")  # noqa: TRY004
        self.at = found.end()
        return value
