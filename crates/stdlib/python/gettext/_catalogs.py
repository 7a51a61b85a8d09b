"""Catalogs, and the .mo files that hold them."""

import builtins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAGIC = 0x950412DE
_LONGEST_RULE = 1000
# C's operators, the loosest first, and how Python writes those that it writes otherwise.
_LEVELS = ["||"], ["&&"], ["==", "!="], ["<", ">", "<=", ">="], ["+", "-"], ["*", "/", "%"]
_SPELLINGS = {"||": "or", "&&": "and", "/": "//"}


def _plural_rule(rule: str) -> Any:
    """Turns an expression of C in `n` into a function. Nothing but numbers and operators gets through."""
    import re

    if len(rule) > _LONGEST_RULE:
        raise ValueError("plural form expression is too long")
    tokens = ["", *reversed(re.findall(r"[0-9]+|[=!<>]=|&&|\|\||\S", rule))]

    def take(*expected: str) -> str:
        if (token := tokens.pop()) in expected or (token.isdecimal() and "n" in expected):
            return str(token)
        raise ValueError(
            f"unexpected token in plural form: {token}" if token else "unexpected end of plural form"
        )

    def operand(level: int) -> str:
        if level < len(_LEVELS):
            text = operand(level + 1)
            while tokens[-1] in _LEVELS[level]:
                text = f"({text} {_SPELLINGS.get(sign := tokens.pop(), sign)} {operand(level + 1)})"
            return text
        token = take("n", "!", "(")
        return f"(not {operand(level)})" if token == "!" else f"({choice(')')})" if token == "(" else token

    def choice(end: str) -> str:
        test = operand(0)
        if take("?", end) == end:
            return test
        chosen = choice(":")
        return f"{chosen if chosen.isdecimal() else f'({chosen})'} if {test} else {choice(end)}"

    try:
        return eval(f"lambda n: int({choice('')})", {})
    except RecursionError, SyntaxError:
        raise ValueError("plural form expression is too complex") from None


class NullTranslations:
    """A catalog that is empty, and so asks its fallback or gives each message back."""

    def __init__(self, fp: Any = None) -> None:
        self._info: dict[str, str] = {}
        self._charset: Any = None
        self._fallback: Any = None
        if fp is not None:
            self._parse(fp)

    def _parse(self, fp: Any) -> None:
        """Reads a file. A subclass supplies this."""

    def _look_up(self, context: Any, message: str, n: Any) -> Any:
        return None

    def _translate(
        self, method: str, args: Any, context: Any, one: str, many: Any = None, n: Any = None
    ) -> Any:
        if (found := self._look_up(context, one, n)) is not None:
            return found
        return getattr(self._fallback, method)(*args) if self._fallback else one if n in (None, 1) else many

    def add_fallback(self, fallback: Any) -> None:
        """Adds a catalog to ask when this one and its other fallbacks lack a message."""
        if self._fallback is None:
            self._fallback = fallback
        else:
            self._fallback.add_fallback(fallback)

    def gettext(self, message: str) -> Any:
        """A message's translation."""
        return self._translate("gettext", [message], None, message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> Any:
        """The form of it that goes with a number."""
        return self._translate("ngettext", [msgid1, msgid2, n], None, msgid1, msgid2, n)

    def pgettext(self, context: str, message: str) -> Any:
        """As `gettext`, within a context."""
        return self._translate("pgettext", [context, message], context, message)

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: int) -> Any:
        """As `ngettext`, within a context."""
        return self._translate("npgettext", [context, msgid1, msgid2, n], context, msgid1, msgid2, n)

    def info(self) -> dict[str, str]:
        """The fields of the catalog's header."""
        return self._info

    def charset(self) -> Any:
        """The encoding of the catalog's file."""
        return self._charset

    def install(self, names: Any = None) -> None:
        """Makes `_`, and any methods that are named, built-ins."""
        wanted = {"gettext", "ngettext", "pgettext", "npgettext"}.intersection(names or ())
        vars(builtins).update({name: getattr(self, name) for name in wanted}, _=self.gettext)


class GNUTranslations(NullTranslations):
    """A catalog from a .mo file."""

    def _parse(self, fp: Any) -> None:
        data, name = fp.read(), getattr(fp, "name", "")
        order: Any = "little" if data[:4] == _MAGIC.to_bytes(4, "little") else "big"

        def piece(start: int, length: int) -> Any:
            if start + length > len(data):
                raise OSError(0, "File is corrupt", name)
            return data[start : start + length]

        def number(at: int) -> int:
            return int.from_bytes(piece(at, 4), order)

        if number(0) != _MAGIC:
            raise OSError(0, "Bad magic number", name)
        if (version := number(4) >> 16) > 1:
            raise OSError(0, f"Bad version number {version}", name)
        keys, texts = (
            [piece(number(at + 4), number(at)) for at in range(table, table + 8 * number(8), 8)]
            for table in (number(12), number(16))
        )
        entries = dict(zip(keys, texts, strict=True))
        for line in filter(None, map(str.strip, entries.get(b"", b"").decode(errors="replace").split("\n"))):
            field, colon, value = line.partition(":")
            if colon and not line.startswith("#-#"):
                self._info[field.strip().lower()] = value.strip()
            elif self._info and not line.startswith("#-#"):
                self._info[next(reversed(self._info))] += f"\n{line}"
        self._charset = self._info.get("content-type", "").partition("charset=")[2] or None
        rule = self._info.get("plural-forms", "").partition("plural=")[2].partition(";")[0]
        self.plural, encoding = _plural_rule(rule or "n != 1"), self._charset or "ascii"
        self._catalog: dict[Any, str] = {}
        for key, text in entries.items():
            message, has_forms, _ = key.decode(encoding).partition("\0")
            forms = text.decode(encoding).split("\0")
            self._catalog |= (
                {(message, at): it for at, it in enumerate(forms)} if has_forms else {message: forms[0]}
            )

    def _look_up(self, context: Any, message: str, n: Any) -> Any:
        key = message if context is None else f"{context}\x04{message}"
        form = self._catalog.get((key, self.plural(1 if n is None else n)))
        return self._catalog.get(key, form) if n is None else form
