"""Sets of characters, `$` templates and customizable formatting."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "Formatter",
    "Template",
    "ascii_letters",
    "ascii_lowercase",
    "ascii_uppercase",
    "capwords",
    "digits",
    "hexdigits",
    "octdigits",
    "printable",
    "punctuation",
    "whitespace",
]  # fmt: skip

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
octdigits, hexdigits = digits[:8], digits + "abcdefABCDEF"
punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: Any, sep: Any = None) -> Any:
    """Capitalizes each word."""
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class _Pattern:
    """Compiles a template class's pattern when it is first wanted."""

    def __init__(self, source: Any = None) -> None:
        self.source = source

    def __get__(self, instance: Any, owner: Any) -> Any:
        import re

        mark, word = re.escape(owner.delimiter), owner.idpattern
        braced = rf"\{{(?P<braced>{owner.braceidpattern or word})\}}"
        source = self.source or f"{mark}(?:(?P<escaped>{mark})|(?P<named>{word})|{braced}|(?P<invalid>))"
        owner.pattern = re.compile(
            source, (re.IGNORECASE if owner.flags is None else owner.flags) | re.VERBOSE
        )
        return owner.pattern


class Template:
    """Text in which `$name` and `${name}` are to be replaced."""

    delimiter, idpattern = "$", "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern = flags = None
    pattern: Any = _Pattern()
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(source := vars(cls).get("pattern"), str | None):
            cls.pattern = _Pattern(source)

    def __init__(self, template: Any) -> None:
        self.template = template

    def _name_in(self, found: Any) -> Any:
        name = found["named"] or found["braced"]
        if name is None and found["escaped"] is None and found["invalid"] is None:
            raise ValueError("Unrecognized named group in pattern", self.pattern)
        return name

    def _fill(self, mapping: Any, overrides: Any, is_strict: bool) -> Any:
        def replace(found: Any) -> Any:
            if (name := self._name_in(found)) is not None:
                try:
                    return str(overrides[name] if name in overrides else mapping[name])
                except KeyError:
                    if is_strict:
                        raise
            elif found["escaped"] is not None:
                return self.delimiter
            elif is_strict:
                before = self.template[: found.start("invalid")].splitlines(keepends=True) or [" "]
                raise ValueError(f"Invalid placeholder in string: line {len(before)}, col {len(before[-1])}")
            return found[0]

        return self.pattern.sub(replace, self.template)

    def substitute(self, mapping: Any = None, /, **kws: Any) -> Any:
        """Replaces every placeholder, or raises an error."""
        return self._fill(kws if mapping is None else mapping, kws, True)

    def safe_substitute(self, mapping: Any = None, /, **kws: Any) -> Any:
        """Replaces the placeholders that it can."""
        return self._fill(kws if mapping is None else mapping, kws, False)

    def is_valid(self) -> bool:
        """Whether every placeholder is well formed."""
        return all(self._name_in(it) or it["invalid"] is None for it in self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        """The placeholders' names, each once, in order."""
        return list(dict.fromkeys(filter(None, map(self._name_in, self.pattern.finditer(self.template)))))


def _find_any(text: str, characters: str, start: int) -> int:
    return next((at for at in range(start, len(text)) if text[at] in characters), len(text))


def _read_field(text: str, start: int) -> tuple[str, str, str | None, int]:
    """The name, specification, conversion and end of the field whose contents begin at `start`."""
    at = _find_any(text, "{}[:!", start)
    while text[at : at + 1] == "[":
        at = _find_any(text, "{}[:!", _find_any(text, "]", at))
    if at == len(text):
        raise ValueError("expected '}' before end of string")
    if text[at] == "{":
        raise ValueError("unexpected '{' in field name")
    name, conversion = text[start:at], None
    if text[at] == "!":
        conversion, at = text[at + 1 : at + 2], at + 2
        if not conversion:
            raise ValueError("end of string while looking for conversion specifier")
        if text[at : at + 1] not in ":}":
            raise ValueError("expected ':' after conversion specifier")
    depth = 1
    for end in range(at, len(text)):
        depth += (text[end] == "{") - (text[end] == "}")
        if not depth:
            return name, text[at + 1 : end], conversion, end + 1
    raise ValueError("unmatched '{' in format spec")


def _as_key(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


class Formatter:
    """`str.format`, in steps that a subclass can change."""

    def format(self, format_string: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: Any, args: Any, kwargs: Any) -> Any:
        used: set[Any] = set()
        automatic, is_manual = 0, False

        def expand(text: str, depth: int) -> str:
            nonlocal automatic, is_manual
            if depth > 2:
                raise ValueError("Max string recursion exceeded")
            pieces = []
            for literal, field, spec, conversion in self.parse(text):
                pieces.append(literal or "")
                if field is None:
                    continue
                head = field[: _find_any(field, ".[", 0)]
                if not head and is_manual:
                    raise ValueError(
                        "cannot switch from manual field specification to automatic field numbering"
                    )
                if head.isdecimal() and automatic:
                    raise ValueError(
                        "cannot switch from automatic field numbering to manual field specification"
                    )
                is_manual |= head.isdecimal()
                if not head:
                    field, automatic = f"{automatic}{field}", automatic + 1
                value, key = self.get_field(field, args, kwargs)
                used.add(key)
                pieces.append(
                    self.format_field(self.convert_field(value, conversion), expand(spec or "", depth + 1))
                )
            return "".join(pieces)

        result = expand(format_string, 0)
        self.check_unused_args(used, args, kwargs)
        return result

    def parse(self, format_string: Any) -> Any:
        """Yields each run of literal text with the name, specification and conversion that follow it."""
        text, start = format_string, 0
        while start < len(text):
            at = _find_any(text, "{}", start)
            brace = text[at : at + 1]
            if not brace or text[at + 1 : at + 2] == brace:
                yield text[start : at + 1], None, None, None
                start = at + 2
            elif brace == "}" or at + 1 == len(text):
                raise ValueError(f"Single '{brace}' encountered in format string")
            else:
                *field, end = _read_field(text, at + 1)
                yield text[start:at], *field
                start = end

    def get_field(self, field_name: Any, args: Any, kwargs: Any) -> Any:
        """The object that a field names, and the key of the argument that it came from."""
        at = _find_any(field_name, ".[", 0)
        key = _as_key(field_name[:at])
        value = self.get_value(key, args, kwargs)
        while at < len(field_name):
            if field_name[at] not in ".[":
                raise ValueError("Only '.' or '[' may follow ']' in format field specifier")
            is_item = field_name[at] == "["
            end = _find_any(field_name, "]" if is_item else ".[", at + 1)
            if is_item and end == len(field_name):
                raise ValueError("Missing ']' in format string")
            if not (step := field_name[at + 1 : end]):
                raise ValueError("Empty attribute in format string")
            value, at = value[_as_key(step)] if is_item else getattr(value, step), end + is_item
        return value, key

    def get_value(self, key: Any, args: Any, kwargs: Any) -> Any:
        return (args if isinstance(key, int) else kwargs)[key]

    def check_unused_args(self, used_args: Any, args: Any, kwargs: Any) -> None:
        """Does nothing, unless a subclass wants it to."""

    def format_field(self, value: Any, format_spec: Any) -> Any:
        return format(value, format_spec)

    def convert_field(self, value: Any, conversion: Any) -> Any:
        if conversion not in (None, "s", "r", "a"):
            raise ValueError(f"Unknown conversion specifier {conversion}")
        return value if conversion is None else {"s": str, "r": repr, "a": ascii}[conversion](value)
