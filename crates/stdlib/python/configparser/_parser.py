"""Configurations: sections of options, over a section of defaults."""

import re
from collections import ChainMap
from collections.abc import MutableMapping

from ._errors import (
    DuplicateOptionError,
    DuplicateSectionError,
    NoOptionError,
    NoSectionError,
    UnnamedSectionDisabledError,
)
from ._interpolation import BasicInterpolation, Interpolation
from ._syntax import UNNAMED_SECTION, Syntax
from ._views import ConverterMapping, SectionProxy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

DEFAULTSECT = "DEFAULT"
_ABSENT: Any = object()


class RawConfigParser(MutableMapping):  # type: ignore[type-arg]
    """A configuration whose values may be of any type, and by default are not interpolated."""

    __module__ = "configparser"
    SECTCRE = re.compile(r"\[(?P<header>.+)\]")
    BOOLEAN_STATES = dict.fromkeys(("1", "yes", "true", "on"), True) | dict.fromkeys(
        ("0", "no", "false", "off"), False
    )
    _interpolation = Interpolation()
    converters = property(lambda self: self._converters)

    def __init__(
        self,
        defaults: Any = None,
        dict_type: Any = dict,
        allow_no_value: bool = False,
        *,
        delimiters: Any = ("=", ":"),
        comment_prefixes: Any = ("#", ";"),
        inline_comment_prefixes: Any = None,
        strict: bool = True,
        empty_lines_in_values: bool = True,
        default_section: str = DEFAULTSECT,
        interpolation: Any = _ABSENT,
        converters: Any = (),
        allow_unnamed_section: bool = False,
    ) -> None:
        if interpolation is not _ABSENT:
            self._interpolation = Interpolation() if interpolation is None else interpolation
        if not isinstance(self._interpolation, Interpolation):
            raise TypeError(
                f"interpolation= must be None or an instance of Interpolation; "
                f"got an object of type {type(interpolation)}"
            )
        self._syntax = Syntax(
            delimiters, comment_prefixes, inline_comment_prefixes, allow_no_value, empty_lines_in_values
        )
        self._dict, self._sections, self._defaults = dict_type, dict_type(), dict_type()
        self._proxies: dict[Any, SectionProxy] = {}
        self._strict, self._allow_unnamed_section, self.default_section = (
            strict,
            allow_unnamed_section,
            default_section,
        )
        self._converters = ConverterMapping(self)
        self._converters.update(converters)
        if defaults:
            self._take_defaults(defaults)

    def _take_defaults(self, defaults: Any) -> None:
        self._defaults.update((self.optionxform(option), value) for option, value in defaults.items())

    def _table(self, section: Any) -> Any:
        if section in self._sections:
            return self._sections[section]
        if section and section != self.default_section:
            raise NoSectionError(section)
        return self._defaults

    def _open(self, section: Any) -> None:
        if section not in self:
            self._sections[section] = self._dict()

    def _check_types(self, option: object, value: object) -> None:
        if not isinstance(option, str):
            raise TypeError("option keys must be strings")
        if not isinstance(value, str) and (value or not self._syntax.allows_no_value):
            raise TypeError("option values must be strings")

    def optionxform(self, optionstr: str) -> str:
        """The form in which an option's name is kept."""
        return optionstr.lower()

    def defaults(self) -> Any:
        """The options that every section inherits."""
        return self._defaults

    def sections(self) -> list[Any]:
        """The names of the sections, but for the default one."""
        return list(self._sections)

    def has_section(self, section: Any) -> bool:
        """Whether `sections` lists this one."""
        return section in self._sections

    def add_section(self, section: Any) -> None:
        """Adds an empty section."""
        if section == self.default_section:
            raise ValueError(f"Invalid section name: {section!r}")
        if section is UNNAMED_SECTION and not self._allow_unnamed_section:
            raise UnnamedSectionDisabledError
        if section in self._sections:
            raise DuplicateSectionError(section)
        self._open(section)

    def remove_section(self, section: Any) -> bool:
        """Removes a section, and says whether it existed."""
        self._proxies.pop(section, None)
        return self._sections.pop(section, None) is not None

    def options(self, section: Any) -> list[str]:
        """The names of a section's options, and then of the defaults."""
        if section not in self._sections:
            raise NoSectionError(section)
        return list({**self._sections[section], **self._defaults})

    def has_option(self, section: Any, option: str) -> bool:
        """Whether a section exists, and has or inherits an option."""
        if section and section not in self:
            return False
        return (option := self.optionxform(option)) in self._table(section) or option in self._defaults

    def set(self, section: Any, option: str, value: Any = None) -> None:
        """Gives an option a value."""
        value = value and self._interpolation.before_set(self, section, option, value)
        self._table(section)[self.optionxform(option)] = value

    def remove_option(self, section: Any, option: str) -> bool:
        """Removes an option, and says whether it existed."""
        return self._table(section).pop(self.optionxform(option), _ABSENT) is not _ABSENT

    def _scope(self, section: Any, extras: Any) -> Any:
        if section not in self:
            raise NoSectionError(section)
        given = {
            self.optionxform(key): None if value is None else str(value)
            for key, value in (extras or {}).items()
        }
        return ChainMap(given, self._table(section), self._defaults)

    def _value(self, section: Any, option: str, scope: Any, raw: bool) -> Any:
        if option not in scope:
            raise NoOptionError(option, section)
        value = scope[option]
        return (
            value
            if raw or value is None
            else self._interpolation.before_get(self, section, option, value, scope)
        )

    def get(  # type: ignore[override]
        self, section: Any, option: str, *, raw: bool = False, vars: Any = None, fallback: Any = _ABSENT
    ) -> Any:
        """An option's value: from `vars`, the section, the defaults or the fallback, in that order."""
        try:
            return self._value(section, self.optionxform(option), self._scope(section, vars), raw)
        except NoSectionError, NoOptionError:
            if fallback is _ABSENT:
                raise
            return fallback

    def _get_conv(
        self, section: Any, option: str, conv: Any, *, fallback: Any = _ABSENT, **options: Any
    ) -> Any:
        try:
            return conv(self.get(section, option, **options))
        except NoSectionError, NoOptionError:
            if fallback is _ABSENT:
                raise
            return fallback

    def _boolean(self, text: str) -> bool:
        if text.lower() not in self.BOOLEAN_STATES:
            raise ValueError(f"Not a boolean: {text}")
        return self.BOOLEAN_STATES[text.lower()]

    def getint(self, section: Any, option: str, **options: Any) -> Any:
        """As `get`, for an integer."""
        return self._get_conv(section, option, int, **options)

    def getfloat(self, section: Any, option: str, **options: Any) -> Any:
        """As `get`, for a float."""
        return self._get_conv(section, option, float, **options)

    def getboolean(self, section: Any, option: str, **options: Any) -> Any:
        """As `get`, for one of the `BOOLEAN_STATES`."""
        return self._get_conv(section, option, self._boolean, **options)

    def items(self, section: Any = _ABSENT, raw: bool = False, vars: Any = None) -> Any:
        """A section's options and their values, or without one, all the sections."""
        if section is _ABSENT:
            return super().items()
        scope = self._scope(section, vars)
        return [(option, self._value(section, option, scope, raw)) for option in scope.parents]

    def read(self, filenames: Any, encoding: str | None = None) -> list[Any]:
        """Reads those of the files that can be opened, and lists them."""
        done = []
        for name in (
            [filenames]
            if isinstance(filenames, (str, bytes)) or hasattr(filenames, "__fspath__")
            else filenames
        ):
            try:
                with open(name, encoding=encoding) as file:
                    self.read_file(file, name)
            except OSError:
                continue
            done.append(name.__fspath__() if hasattr(name, "__fspath__") else name)
        return done

    def read_file(self, f: Any, source: object = None) -> None:
        """Reads lines. `source` names them in errors."""
        self._syntax.read(self, f, getattr(f, "name", "<???>") if source is None else source)

    def read_string(self, string: str, source: object = "<string>") -> None:
        """Reads a text."""
        from io import StringIO

        self.read_file(StringIO(string), source)

    def read_dict(self, dictionary: Any, source: object = "<dict>") -> None:
        """Reads a mapping of sections to mappings, making text of everything."""
        seen: dict[Any, dict[str, None]] = {}
        for section, options in dictionary.items():
            section = section if section is UNNAMED_SECTION else str(section)
            if section not in self or (self._strict and section in seen):
                self.add_section(section)
            seen[section] = {}
            for option, value in options.items():
                if (option := self.optionxform(str(option))) in seen[section] and self._strict:
                    raise DuplicateOptionError(section, option, source)
                seen[section][option] = None
                self.set(section, option, None if value is None else str(value))

    def write(self, fp: Any, space_around_delimiters: bool = True) -> None:
        """Writes the configuration, without the comments that it was read with."""
        # The unnamed section has no header, so after any other it would be read back as part of that.
        first = [
            section
            for section in (UNNAMED_SECTION, self.default_section)
            if section in self and self._table(section)
        ]
        for section in *first, *(section for section in self._sections if section is not UNNAMED_SECTION):
            fp.write("".join(self._syntax.write(self, section, space_around_delimiters)))

    def popitem(self) -> tuple[Any, SectionProxy]:
        """Removes the first section. The default one always stays."""
        for section in self.sections():
            return section, self.pop(section)
        raise KeyError

    def __getitem__(self, section: Any) -> SectionProxy:
        if section not in self:
            raise KeyError(section)
        return self._proxies.setdefault(section, SectionProxy(self, section))

    def __setitem__(self, section: Any, options: Any) -> None:
        if section in self:
            if self[section] is options:
                return
            self._table(section).clear()
        self.read_dict({section: options})

    def __delitem__(self, section: Any) -> None:
        if section == self.default_section:
            raise ValueError("Cannot remove the default section.")
        if not self.remove_section(section):
            raise KeyError(section)

    def __contains__(self, section: object) -> bool:
        return section == self.default_section or self.has_section(section)

    def __len__(self) -> int:
        return len(self._sections) + 1

    def __iter__(self) -> Iterator[Any]:
        return iter([self.default_section, *self._sections])


class ConfigParser(RawConfigParser):
    """A configuration of text, in which by default `%(name)s` refers to another option."""

    __module__ = "configparser"
    _interpolation = BasicInterpolation()

    def _take_defaults(self, defaults: Any) -> None:
        # The syntax of their references is only checked when they are used.
        chosen, self._interpolation = self._interpolation, Interpolation()  # type: ignore[assignment]
        self.read_dict({self.default_section: defaults})
        self._interpolation = chosen

    def add_section(self, section: Any) -> None:
        if not isinstance(section, str) and section is not UNNAMED_SECTION:
            raise TypeError("section names must be strings or UNNAMED_SECTION")
        super().add_section(section)

    def set(self, section: Any, option: str, value: Any = None) -> None:
        self._check_types(option, value)
        super().set(section, option, value)
