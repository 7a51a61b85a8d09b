"""The parser."""

import os
import sys

from ._containers import _ActionsContainer
from ._help import HelpFormatter
from ._reading import Reading
from ._values import (
    LEFTOVERS,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ArgumentError,
    ArgumentTypeError,
    Described,
    Namespace,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _program_name() -> str:
    spec = getattr(sys.modules.get("__main__"), "__spec__", None)
    if spec is None:
        return os.path.basename(sys.argv[0])
    interpreter = os.path.basename(sys.executable) or sys.implementation.name
    return f"{interpreter} -m {spec.name.removesuffix('.__main__')}"


class ArgumentParser(Described, _ActionsContainer):
    """Reads command lines into namespaces."""

    _shown = "prog", "usage", "description", "formatter_class", "conflict_handler", "add_help"
    _parser = property(lambda self: self)

    def __init__(
        self,
        prog: Any = None,
        usage: Any = None,
        description: Any = None,
        epilog: Any = None,
        parents: Any = (),
        formatter_class: Any = HelpFormatter,
        prefix_chars: str = "-",
        fromfile_prefix_chars: Any = None,
        argument_default: Any = None,
        conflict_handler: str = "error",
        add_help: bool = True,
        allow_abbrev: bool = True,
        exit_on_error: bool = True,
        *,
        suggest_on_error: bool = False,
        color: bool = True,
    ) -> None:
        super().__init__(description, prefix_chars, argument_default, conflict_handler)
        self.prog, self.usage, self.epilog = _program_name() if prog is None else prog, usage, epilog
        self.formatter_class, self.fromfile_prefix_chars = formatter_class, fromfile_prefix_chars
        self.add_help, self.allow_abbrev, self.exit_on_error = add_help, allow_abbrev, exit_on_error
        self.suggest_on_error, self.color, self._subparsers = suggest_on_error, color, None
        self._positionals, self._optionals = map(self.add_argument_group, ("positional arguments", "options"))
        if add_help:
            dash = "-" if "-" in prefix_chars else prefix_chars[0]
            purpose = "show this help message and exit"
            self.add_argument(f"{dash}h", f"{dash * 2}help", action="help", default=SUPPRESS, help=purpose)
        for parent in parents:
            self._inherit(parent)

    def _inherit(self, parent: Any) -> None:
        if not isinstance(parent, ArgumentParser):
            raise TypeError("parents must be a list of ArgumentParser")
        twins: dict[Any, Any] = {}
        homes: dict[Any, Any] = {}
        for group in parent._action_groups:
            twin = next((it for it in self._action_groups if it.title == group.title), None)
            twins[group] = twin or self.add_argument_group(
                group.title, group.description, conflict_handler=group.conflict_handler
            )
        for group in parent._mutually_exclusive_groups:
            twins[group] = twins.get(group._container, self).add_mutually_exclusive_group(
                required=group.required
            )
        for group, twin in twins.items():
            homes |= dict.fromkeys(group._group_actions, twin)
        for action in parent._actions:
            homes.get(action, self)._add_action(action)
        self._defaults |= parent._defaults

    def _add_action(self, action: Any) -> Any:
        return (self._optionals if action.option_strings else self._positionals)._add_action(action)

    def add_subparsers(self, **kwargs: Any) -> Any:
        """Declares that a subcommand comes next. The result's `add_parser` adds each."""
        if self._subparsers:
            raise ValueError("cannot have multiple subparser arguments")
        group = self._positionals
        if kwargs.keys() & {"title", "description"}:
            group = self.add_argument_group(
                kwargs.pop("title", "subcommands"), kwargs.pop("description", None)
            )
        if kwargs.get("prog") is None:
            formatter, before = (
                self.formatter_class(prog=self.prog),
                [it for it in self._actions if not it.option_strings],
            )
            formatter._set_color(False)
            formatter.add_usage(None, before, self._mutually_exclusive_groups, "")
            kwargs["prog"] = formatter.format_help().strip()
        make = self._action_class(kwargs.pop("action", "parsers"))
        action = make(**{"option_strings": [], "parser_class": type(self)} | kwargs)
        self._subparsers, action._color = group, self.color
        self._check_help(action)
        return group._add_action(action)

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Reads a command line, by default the program's own."""
        return self._complete(*self.parse_known_args(args, namespace))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Gives the namespace and a list of the words that were not understood."""
        return self._read(args, namespace, False)

    def parse_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        """As `parse_args`, but options may come between the values of a positional argument."""
        return self._complete(*self.parse_known_intermixed_args(args, namespace))

    def parse_known_intermixed_args(self, args: Any = None, namespace: Any = None) -> Any:
        """As `parse_known_args`, with the same freedom."""
        for action in self._actions:
            if action.nargs in (PARSER, REMAINDER) and not action.option_strings:
                raise TypeError(f"parse_intermixed_args: positional arg with nargs={action.nargs}")
        return self._read(args, namespace, True)

    def _complete(self, namespace: Any, unknown: list[str]) -> Any:
        if unknown:
            self._refuse(ArgumentError(None, f"unrecognized arguments: {' '.join(unknown)}"))
        return namespace

    def _refuse(self, fault: ArgumentError) -> None:
        if not self.exit_on_error:
            raise fault
        self.error(str(fault))

    def _read(self, args: Any, namespace: Any, is_intermixed: bool) -> Any:
        namespace = Namespace() if namespace is None else namespace
        declared = [
            (it.dest, it.default)
            for it in self._actions
            if it.dest is not SUPPRESS and it.default is not SUPPRESS
        ]
        for name, default in [*declared, *self._defaults.items()]:
            if not hasattr(namespace, name):
                setattr(namespace, name, default)
        try:
            given = sys.argv[1:] if args is None else args
            words = list(self._expand_files(given) if self.fromfile_prefix_chars else given)
            unknown = Reading(self, words, namespace, is_intermixed).run()
        except ArgumentError as fault:
            self._refuse(fault)
            return namespace, []
        if hasattr(namespace, LEFTOVERS):
            unknown += getattr(namespace, LEFTOVERS)
            delattr(namespace, LEFTOVERS)
        return namespace, unknown

    def _expand_files(self, words: Any) -> Any:
        for word in words:
            if not (word and word[0] in self.fromfile_prefix_chars):
                yield word
                continue
            try:
                with open(word[1:], encoding="utf-8", errors="surrogateescape") as file:
                    lines = file.read().splitlines()
            except OSError as error:
                raise ArgumentError(None, str(error)) from None
            yield from self._expand_files(it for line in lines for it in self.convert_arg_line_to_args(line))

    def convert_arg_line_to_args(self, arg_line: str) -> list[str]:
        """The words on one line of a file of arguments."""
        return [arg_line]

    def _get_value(self, action: Any, word: str) -> Any:
        try:
            return self._registry_get("type", action.type, action.type)(word)
        except ArgumentTypeError as refusal:
            raise ArgumentError(action, str(refusal))  # noqa: B904
        except TypeError, ValueError:
            kind = getattr(action.type, "__name__", None) or repr(action.type)
            raise ArgumentError(action, f"invalid {kind} value: {word!r}")  # noqa: B904

    def _check_value(self, action: Any, value: Any) -> None:
        if (choices := action.choices) is None:
            return
        choices, hint = [*choices] if isinstance(choices, str) else choices, ""
        if value in choices:
            return
        if self.suggest_on_error and all(isinstance(it, str) for it in (value, *choices)):
            from difflib import get_close_matches

            hint = "".join(f", maybe you meant {it!r}?" for it in get_close_matches(value, choices, 1))
        listed = ", ".join(repr(str(it)) for it in choices)
        raise ArgumentError(action, f"invalid choice: {str(value)!r}{hint} (choose from {listed})")

    def _get_formatter(self) -> Any:
        formatter = self.formatter_class(prog=self.prog)
        formatter._set_color(self.color)
        return formatter

    def _begin_help(self) -> Any:
        formatter = self._get_formatter()
        formatter.add_usage(self.usage, self._actions, self._mutually_exclusive_groups)
        return formatter

    def format_usage(self) -> Any:
        """The usage line."""
        return self._begin_help().format_help()

    def format_help(self) -> Any:
        """The whole help."""
        page = self._begin_help()
        page.add_text(self.description)
        for group in self._action_groups:
            page.start_section(group.title)
            page.add_text(group.description)
            page.add_arguments(group._group_actions)
            page.end_section()
        page.add_text(self.epilog)
        return page.format_help()

    def print_usage(self, file: Any = None) -> None:
        """Prints the usage line, by default to `sys.stdout`."""
        self._print_message(self.format_usage(), file or sys.stdout)

    def print_help(self, file: Any = None) -> None:
        """Prints the help, by default to `sys.stdout`."""
        self._print_message(self.format_help(), file or sys.stdout)

    def _print_message(self, message: Any, file: Any = None) -> None:
        try:
            if message and (file := file or sys.stderr):
                file.write(message)
        except OSError:
            pass

    def _warning(self, message: str) -> None:
        self._print_message(f"{self.prog}: warning: {message}\n", sys.stderr)

    def exit(self, status: int = 0, message: Any = None) -> None:
        """Ends the program, after printing any message to `sys.stderr`."""
        self._print_message(message, sys.stderr)
        sys.exit(status)

    def error(self, message: str) -> None:
        """Prints the usage line and a complaint, and ends the program with status 2."""
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.prog}: error: {message}\n")
