"""What is done when an argument is met. Programs subclass the private classes by these names."""

import sys

from ._values import LEFTOVERS, OPTIONAL, PARSER, SUPPRESS, ArgumentError, Described

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Action(Described):
    """One declared argument. It is called with the values that were given for it."""

    _shown = ("option_strings", "dest", "nargs", "const", "default", "type", "choices", "required", "help")
    _shown += ("metavar", "deprecated")  # type: ignore[assignment]

    def __init__(
        self,
        option_strings: Any,
        dest: Any,
        nargs: Any = None,
        const: Any = None,
        default: Any = None,
        type: Any = None,
        choices: Any = None,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        self.option_strings, self.dest, self.nargs, self.const = option_strings, dest, nargs, const
        self.default, self.type, self.choices, self.required = default, type, choices, required
        self.help, self.metavar, self.deprecated = help, metavar, deprecated

    def format_usage(self) -> Any:
        """How the option is spelled in the usage line."""
        return self.option_strings[0]

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        raise NotImplementedError(".__call__() not defined")


class _Valued(Action):
    _objection: str

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.nargs == 0:
            raise ValueError(self._objection)
        if self.const is not None and self.nargs != OPTIONAL:
            raise ValueError(f"nargs must be {OPTIONAL!r} to supply const")


class _StoreAction(_Valued):
    _objection = (
        "nargs for store actions must be != 0; if you have nothing to store, actions such as store true "
    )
    _objection += "or store const may be more appropriate"

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, values)


def _fresh_list(namespace: Any, name: str) -> Any:
    """Puts a copy in place of the list, which may be a default that is used again."""
    from copy import copy

    items = getattr(namespace, name, None)
    setattr(namespace, name, items := [] if items is None else copy(items))
    return items


class _AppendAction(_Valued):
    _objection = (
        "nargs for append actions must be != 0; if arg strings are not supplying the value to append, "
    )
    _objection += "the append const action may be more appropriate"

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _fresh_list(namespace, self.dest).append(values)


class _ExtendAction(_AppendAction):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _fresh_list(namespace, self.dest).extend(values)


class _Constant(Action):
    def __init__(
        self,
        option_strings: Any,
        dest: Any,
        const: Any = None,
        default: Any = None,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
        deprecated: bool = False,
    ) -> None:
        super().__init__(
            option_strings, dest, 0, const, default, None, None, required, help, metavar, deprecated
        )


class _StoreConstAction(_Constant):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, self.const)


class _AppendConstAction(_Constant):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        _fresh_list(namespace, self.dest).append(self.const)


class _Switch(Action):
    """Takes no value. A subclass may have its own `const`, `default` and `help`."""

    const: Any = None
    default: Any = None
    help: Any = None

    def __init__(
        self,
        option_strings: Any,
        dest: Any,
        default: Any = ...,
        required: bool = False,
        help: Any = ...,
        deprecated: bool = False,
    ) -> None:
        default, help = self.default if default is ... else default, self.help if help is ... else help
        Action.__init__(
            self, option_strings, dest, 0, self.const, default, None, None, required, help, None, deprecated
        )


class _StoreTrueAction(_Switch, _StoreConstAction):
    const, default = True, False


class _StoreFalseAction(_Switch, _StoreConstAction):
    const, default = False, True


class _CountAction(_Switch):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        setattr(namespace, self.dest, (getattr(namespace, self.dest, None) or 0) + 1)


class BooleanOptionalAction(_Switch):
    """Makes `--name` store True and `--no-name` False."""

    def __init__(self, option_strings: Any, *args: Any, **options: Any) -> None:
        spellings = []
        for option in option_strings:
            if option.startswith("--no-"):
                raise ValueError(f"invalid option name {option!r} for BooleanOptionalAction")
            spellings += [option, f"--no-{option[2:]}"] if option.startswith("--") else [option]
        super().__init__(spellings, *args, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        if option_string in self.option_strings:
            setattr(namespace, self.dest, option_string[:5] != "--no-")

    def format_usage(self) -> str:
        return " | ".join(self.option_strings)


class _HelpAction(_Switch):
    default = SUPPRESS

    def __init__(self, option_strings: Any, dest: Any = SUPPRESS, *args: Any, **options: Any) -> None:
        super().__init__(option_strings, dest, *args, **options)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        parser.print_help()
        parser.exit()


class _VersionAction(_Switch):
    default, help = SUPPRESS, "show program's version number and exit"

    def __init__(
        self, option_strings: Any, version: Any = None, dest: Any = SUPPRESS, **options: Any
    ) -> None:
        super().__init__(option_strings, dest, **options)
        self.version = version

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        formatter = parser._get_formatter()
        formatter.add_text(parser.version if self.version is None else self.version)
        parser._print_message(formatter.format_help(), sys.stdout)
        parser.exit()


class _SubParsersAction(Action):
    """Hands the rest of the command line to the parser that its first word names."""

    __class_getitem__: Any = classmethod(type(list[int]))
    _color = True

    def __init__(
        self,
        option_strings: Any,
        prog: str,
        parser_class: Any,
        dest: Any = SUPPRESS,
        required: bool = False,
        help: Any = None,
        metavar: Any = None,
    ) -> None:
        super().__init__(
            option_strings, dest, PARSER, choices={}, required=required, help=help, metavar=metavar
        )
        self._prog_prefix, self._parser_class, self._name_parser_map = prog, parser_class, self.choices
        self._choices_actions: list[Action] = []
        self._retired: set[str] = set()

    def add_parser(self, name: str, *, deprecated: bool = False, aliases: Any = (), **kwargs: Any) -> Any:
        """Makes the parser for one subcommand."""
        for word in name, *aliases:
            if word in self.choices:
                raise ValueError(f"conflicting subparser{'' if word is name else ' alias'}: {word}")
        label = f"{name} ({', '.join(aliases)})" if aliases else name
        entry = Action([], name, help=kwargs.pop("help"), metavar=label) if "help" in kwargs else None
        if kwargs.get("prog") is None:
            kwargs["prog"] = f"{self._prog_prefix} {name}"
        parser = self._parser_class(**{"color": self._color} | kwargs)
        if entry:
            parser._check_help(entry)
            self._choices_actions.append(entry)
        self.choices.update(dict.fromkeys([name, *aliases], parser))
        self._retired.update([name, *aliases] if deprecated else ())
        return parser

    def _get_subactions(self) -> list[Action]:
        return self._choices_actions

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        command, *rest = values
        if self.dest != SUPPRESS:
            setattr(namespace, self.dest, command)
        if command not in self._name_parser_map:
            raise ArgumentError(self, f"unknown parser {command!r} (choices: {', '.join(self.choices)})")
        if command in self._retired:
            parser._warning(f"command '{command}' is deprecated")
        found, unknown = self._name_parser_map[command].parse_known_args(rest, None)
        for item in vars(found).items():
            setattr(namespace, *item)
        if unknown:
            setattr(namespace, LEFTOVERS, getattr(namespace, LEFTOVERS, []) + unknown)


BY_NAME: dict[Any, Any] = {None: _StoreAction, "store": _StoreAction, "store_const": _StoreConstAction}
BY_NAME |= {"store_true": _StoreTrueAction, "store_false": _StoreFalseAction, "count": _CountAction}
BY_NAME |= {"append": _AppendAction, "append_const": _AppendConstAction, "extend": _ExtendAction}
BY_NAME |= {"help": _HelpAction, "version": _VersionAction, "parsers": _SubParsersAction}
__all__ = [name for name in dir() if name.endswith("Action")]
