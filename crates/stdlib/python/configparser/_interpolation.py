"""References from one value to another."""

import re

from ._errors import (
    InterpolationDepthError,
    InterpolationMissingOptionError,
    InterpolationSyntaxError,
    NoOptionError,
    NoSectionError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Interpolation:
    """Hooks on the way of each value into and out of a parser. These leave it as it is."""

    def before_get(self, parser: Any, section: Any, option: str, value: Any, defaults: Any) -> Any:
        return value

    def before_set(self, parser: Any, section: Any, option: str, value: Any) -> Any:
        return value

    before_read = before_write = before_set


class _Substitution(Interpolation):
    # The character that starts a reference, the bracket after it, and a pattern for the rest.
    _sign: str
    _opening: str
    _name: str
    _look_up: Any

    def _pattern(self) -> str:
        return rf"[{self._sign}](?:([{self._sign}])|[{self._opening}]{self._name})?"

    def before_set(self, parser: Any, section: Any, option: str, value: Any) -> Any:
        strays = re.sub(self._pattern()[:-1], "", value)
        if self._sign in strays:
            raise ValueError(
                f"invalid interpolation syntax in {value!r} at position {strays.index(self._sign)}"
            )
        return value

    def before_get(self, parser: Any, section: Any, option: str, value: Any, defaults: Any) -> Any:
        return self._expand(parser, section, option, value, defaults, 1) if self._sign in value else value

    def _expand(self, parser: Any, section: Any, option: str, value: str, scope: Any, depth: int) -> str:
        from . import MAX_INTERPOLATION_DEPTH

        def replace(found: re.Match[str]) -> Any:

            if found[1]:
                return found[1]
            if not found[2]:
                rest = found.string[found.start() :]
                complaint = f"'{self._sign}' must be followed by '{self._sign}' or '{self._opening}', found:"
                complaint = (
                    "bad interpolation variable reference" if rest[1:2] == self._opening else complaint
                )
                raise InterpolationSyntaxError(option, section, f"{complaint} {rest!r}")
            if self._sign == "$" and found[2].count(":") > 1:
                raise InterpolationSyntaxError(
                    option, section, f"More than one ':' found: {found.string[found.end() :]!r}"
                )
            return self._look_up(parser, section, option, found[2], scope, depth + 1, raw)

        raw = parser.get(section, option, raw=True, fallback=value)
        if depth > MAX_INTERPOLATION_DEPTH:
            raise InterpolationDepthError(option, section, raw)
        return re.sub(self._pattern(), replace, value)


class BasicInterpolation(_Substitution):
    """`%(name)s` stands for another option of the section, and `%%` for a percent sign."""

    _sign, _opening, _name = "%", "(", r"([^)]+)\)s"

    def _look_up(
        self, parser: Any, section: Any, option: str, name: str, scope: Any, depth: int, raw: str
    ) -> Any:
        if (name := parser.optionxform(name)) not in scope:
            raise InterpolationMissingOptionError(option, section, raw, name)
        return (
            self._expand(parser, section, option, scope[name], scope, depth)
            if "%" in scope[name]
            else scope[name]
        )


class ExtendedInterpolation(_Substitution):
    """`${name}` or `${section:name}` stands for another option, and `$$` for a dollar sign."""

    _sign, _opening, _name = "$", "{", r"([^}]+)\}"

    def _look_up(
        self, parser: Any, section: Any, option: str, name: str, scope: Any, depth: int, raw: str
    ) -> Any:
        home, colon, key = name.rpartition(":")
        home, key = home if colon else section, parser.optionxform(key)
        try:
            value = parser.get(home, key, raw=True) if colon else scope[key]
        except KeyError, NoSectionError, NoOptionError:
            raise InterpolationMissingOptionError(option, section, raw, name) from None
        if "$" not in (value or ""):
            return value
        return self._expand(parser, home, key, value, dict(parser.items(home, raw=True)), depth)
