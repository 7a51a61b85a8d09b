"""The parser and its groups. Packages use `_short_opt`, `_long_opt` and the `_process_` methods."""

import os
import sys

from ._formatters import IndentedHelpFormatter
from ._options import (
    NO_DEFAULT,
    SUPPRESS_HELP,
    SUPPRESS_USAGE,
    AmbiguousOptionError,
    BadOptionError,
    Option,
    OptionConflictError,
    OptionValueError,
    Values,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def complete(start: str, names: Any) -> Any:
    """The one name that is, or starts with, some text."""
    found = [start] if start in names else sorted(it for it in names if it.startswith(start))
    if len(found) != 1:
        raise AmbiguousOptionError(start, found) if found else BadOptionError(start)
    return found[0]


def _names(option: Any) -> Any:
    return option._short_opts + option._long_opts


class OptionContainer:
    """Something that holds options. A parser and its groups share their tables of names."""

    _short_opt: dict[str, Any]
    _long_opt: dict[str, Any]
    defaults: dict[str, Any]

    def __init__(self, option_class: Any, conflict_handler: str, description: str | None) -> None:
        self.option_list: list[Any] = []
        self.option_class = option_class
        self.set_conflict_handler(conflict_handler)
        self.set_description(description)

    def set_conflict_handler(self, handler: str) -> None:
        """Sets whether a name that is taken is an "error", or is taken over to "resolve" that."""
        if handler not in ("error", "resolve"):
            raise ValueError(f"invalid conflict_resolution value {handler!r}")
        self.conflict_handler = handler

    def set_description(self, description: str | None) -> None:
        """Sets the text before the options."""
        self.description = description

    def get_description(self) -> Any:
        """The text before the options."""
        return self.description

    def destroy(self) -> None:
        """Breaks the cycles of references."""
        for name in "_short_opt", "_long_opt", "defaults", "option_list", "option_groups", "formatter":
            vars(self).pop(name, None)

    def _table(self, name: str) -> dict[str, Any]:
        return self._short_opt if len(name) == 2 else self._long_opt

    def add_option(self, *args: Any, **kwargs: Any) -> Any:
        """Adds an option, or makes one from the arguments."""
        if isinstance(args[0], str):
            option = self.option_class(*args, **kwargs)
        elif len(args) > 1 or kwargs:
            raise TypeError("invalid arguments")
        elif not isinstance(option := args[0], Option):
            raise TypeError(f"not an Option instance: {option!r}")
        taken = [name for name in _names(option) if name in self._table(name)]
        if taken and self.conflict_handler == "error":
            raise OptionConflictError(f"conflicting option string(s): {', '.join(taken)}", option)
        for name in taken:
            old = self._table(name)[name]
            (old._short_opts if len(name) == 2 else old._long_opts).remove(name)
            if not _names(old):
                old.container.option_list.remove(old)
        option.container = self
        self.option_list.append(option)
        for name in _names(option):
            self._table(name)[name] = option
        if option.dest is not None:
            self.defaults[option.dest] = (
                self.defaults.get(option.dest) if option.default is NO_DEFAULT else option.default
            )
        return option

    def add_options(self, option_list: Any) -> None:
        """Adds several options."""
        for option in option_list:
            self.add_option(option)

    def get_option(self, opt_str: str) -> Any:
        """The option of a name, or None."""
        return self._table(opt_str).get(opt_str)

    def has_option(self, opt_str: str) -> bool:
        """Whether there is an option of a name."""
        return opt_str in self._table(opt_str)

    def remove_option(self, opt_str: str) -> None:
        """Removes the option of a name, with its other names."""
        if (option := self.get_option(opt_str)) is None:
            raise ValueError(f"no such option {opt_str!r}")
        for name in _names(option):
            del self._table(name)[name]
        option.container.option_list.remove(option)

    def format_option_help(self, formatter: Any) -> str:
        """The help for the options."""
        return "".join(formatter.format_option(it) for it in self.option_list if it.help != SUPPRESS_HELP)

    def format_description(self, formatter: Any) -> Any:
        """The description as it is shown."""
        return formatter.format_description(self.get_description())

    def format_help(self, formatter: Any) -> Any:
        """The description and the options."""
        parts = [self.format_description(formatter)] if self.description else []
        return "\n".join(parts + [self.format_option_help(formatter)] * bool(self.option_list))


class OptionGroup(OptionContainer):
    """Options that the help shows under a heading."""

    def __init__(self, parser: Any, title: str, description: str | None = None) -> None:
        super().__init__(parser.option_class, parser.conflict_handler, description)
        self.parser, self.title = parser, title
        self._short_opt, self._long_opt, self.defaults = parser._short_opt, parser._long_opt, parser.defaults

    def set_title(self, title: str) -> None:
        """Sets the heading."""
        self.title = title

    def format_help(self, formatter: Any) -> Any:
        heading = formatter.format_heading(self.title)
        formatter.indent()
        body = super().format_help(formatter)
        formatter.dedent()
        return heading + body


class OptionParser(OptionContainer):
    """Turns a command line into values and the arguments that are left."""

    standard_option_list: Any = []  # noqa: RUF012

    def __init__(
        self,
        usage: str | None = None,
        option_list: Any = None,
        option_class: Any = Option,
        version: str | None = None,
        conflict_handler: str = "error",
        description: str | None = None,
        formatter: Any = None,
        add_help_option: bool = True,
        prog: str | None = None,
        epilog: str | None = None,
    ) -> None:
        OptionContainer.__init__(self, option_class, conflict_handler, description)
        self._short_opt, self._long_opt, self.defaults = {}, {}, {}
        self.option_groups: list[Any] = []
        self.prog, self.version, self.epilog = prog, version, epilog
        self.allow_interspersed_args = self.process_default_values = True
        self.rargs: Any = None
        self.largs: Any = None
        self.values: Any = None
        self.formatter = IndentedHelpFormatter() if formatter is None else formatter
        self.formatter.set_parser(self)
        self.set_usage(usage)
        self.add_options([*self.standard_option_list, *(option_list or ())])
        if version:
            self._add_version_option()
        if add_help_option:
            self._add_help_option()

    def _add_version_option(self) -> None:
        self.add_option("--version", action="version", help="show program's version number and exit")

    def _add_help_option(self) -> None:
        self.add_option("-h", "--help", action="help", help="show this help message and exit")

    def destroy(self) -> None:
        for group in self.option_groups:
            group.destroy()
        super().destroy()

    def set_usage(self, usage: str | None) -> None:
        """Sets the line of usage, in which `%prog` is the program's name."""
        text = "%prog [options]" if usage is None else usage
        self.usage = None if text == SUPPRESS_USAGE else text[7:] if text[:7].lower() == "usage: " else text

    def enable_interspersed_args(self) -> None:
        """Lets options follow other arguments."""
        self.allow_interspersed_args = True

    def disable_interspersed_args(self) -> None:
        """Stops at the first argument that is not an option."""
        self.allow_interspersed_args = False

    def set_process_default_values(self, process: bool) -> None:
        """Sets whether defaults that are text are converted as arguments are."""
        self.process_default_values = process

    def set_default(self, dest: str, value: Any) -> None:
        """Sets one default."""
        self.defaults[dest] = value

    def set_defaults(self, **kwargs: Any) -> None:
        """Sets several defaults."""
        self.defaults.update(kwargs)

    def _get_all_options(self) -> list[Any]:
        return [option for holder in (self, *self.option_groups) for option in holder.option_list]

    def get_default_values(self) -> Values:
        """The values before any option is seen."""
        values = dict(self.defaults)
        for option in self._get_all_options() if self.process_default_values else ():
            if isinstance(text := values.get(option.dest), str):
                values[option.dest] = option.check_value(option.get_opt_string(), text)
        return Values(values)

    def add_option_group(self, *args: Any, **kwargs: Any) -> Any:
        """Adds a group, or makes one from the arguments."""
        if isinstance(args[0], str):
            group = OptionGroup(self, *args, **kwargs)
        elif len(args) > 1 or kwargs:
            raise TypeError("invalid arguments")
        elif not isinstance(group := args[0], OptionGroup):
            raise TypeError(f"not an OptionGroup instance: {group!r}")
        elif group.parser is not self:
            raise ValueError("invalid OptionGroup (wrong parser)")
        self.option_groups.append(group)
        return group

    def get_option_group(self, opt_str: str) -> Any:
        """The group of the option of a name, or None."""
        option = self.get_option(opt_str)
        return option.container if option and option.container is not self else None

    def parse_args(self, args: Any = None, values: Any = None) -> Any:
        """The values and the other arguments, by default from `sys.argv`."""
        self.rargs, self.largs = list(sys.argv[1:] if args is None else args), []
        self.values = values = self.get_default_values() if values is None else values
        others, waiting = self.largs, self.rargs
        try:
            self._process_args(others, waiting, values)
        except (BadOptionError, OptionValueError) as error:
            self.error(str(error))
        return self.check_values(values, others + waiting)

    def check_values(self, values: Any, args: list[str]) -> Any:
        """What `parse_args` returns. A subclass can check them here."""
        return values, args

    def _process_args(self, largs: list[str], rargs: list[str], values: Any) -> None:
        while rargs and rargs[0] != "--":
            if rargs[0].startswith("-") and rargs[0] != "-":
                (self._process_long_opt if rargs[0][1] == "-" else self._process_short_opts)(rargs, values)
            elif self.allow_interspersed_args:
                largs.append(rargs.pop(0))
            else:
                return
        del rargs[:1]

    def _match_long_opt(self, opt: str) -> Any:
        return complete(opt, self._long_opt)

    def _run(self, option: Any, name: str, waiting: list[str], values: Any) -> None:
        value: Any = None
        if option.takes_value():
            if len(waiting) < (count := option.nargs):
                self.error(f"{name} option requires {count} argument{'s' * (count != 1)}")
            value, waiting[:count] = waiting[0] if count == 1 else tuple(waiting[:count]), []
        option.process(name, value, values, self)

    def _process_long_opt(self, rargs: list[str], values: Any) -> None:
        start, equals, attached = rargs.pop(0).partition("=")
        rargs[:0] = [attached] if equals else []
        option = self._long_opt[name := self._match_long_opt(start)]
        if equals and not option.takes_value():
            self.error(f"{name} option does not take a value")
        self._run(option, name, rargs, values)

    def _process_short_opts(self, rargs: list[str], values: Any) -> None:
        letters = rargs.pop(0)[1:]
        while letters:
            name, letters = f"-{letters[0]}", letters[1:]
            if not (option := self._short_opt.get(name)):
                raise BadOptionError(name)
            if option.takes_value() and letters:
                rargs[:0], letters = [letters], ""
            self._run(option, name, rargs, values)

    def get_prog_name(self) -> str:
        """The program's name."""
        return os.path.basename(sys.argv[0]) if self.prog is None else self.prog

    def expand_prog_name(self, s: Any) -> Any:
        """Text with the program's name in place of `%prog`."""
        return s.replace("%prog", self.get_prog_name())

    def get_description(self) -> Any:
        return self.expand_prog_name(self.description)

    def exit(self, status: int = 0, msg: str | None = None) -> None:
        """Ends the program."""
        if msg:
            sys.stderr.write(msg)
        sys.exit(status)

    def error(self, msg: str) -> None:
        """Prints the usage and a message, and ends the program."""
        self.print_usage(sys.stderr)
        self.exit(2, f"{self.get_prog_name()}: error: {msg}\n")

    def get_usage(self) -> Any:
        """The line of usage."""
        return self.formatter.format_usage(self.expand_prog_name(self.usage)) if self.usage else ""

    def get_version(self) -> Any:
        """The version."""
        return self.expand_prog_name(self.version or "")

    def print_usage(self, file: Any = None) -> None:
        """Prints the line of usage."""
        if self.usage:
            print(self.get_usage(), file=file)

    def print_version(self, file: Any = None) -> None:
        """Prints the version."""
        if self.version:
            print(self.get_version(), file=file)

    def format_option_help(self, formatter: Any = None) -> str:
        formatter = formatter or self.formatter
        formatter.store_option_strings(self)
        heading = formatter.format_heading("Options")
        formatter.indent()
        parts = [OptionContainer.format_option_help(self, formatter)] if self.option_list else []
        parts += [group.format_help(formatter) for group in self.option_groups]
        formatter.dedent()
        return heading + "\n".join(parts) if parts else ""

    def format_epilog(self, formatter: Any) -> Any:
        """The epilog as it is shown."""
        return formatter.format_epilog(self.epilog)

    def format_help(self, formatter: Any = None) -> Any:
        formatter = formatter or self.formatter
        usage = f"{self.get_usage()}\n" if self.usage else ""
        description = f"{self.format_description(formatter)}\n" if self.description else ""
        return usage + description + self.format_option_help(formatter) + self.format_epilog(formatter)

    def print_help(self, file: Any = None) -> None:
        """Prints the whole help."""
        (sys.stdout if file is None else file).write(self.format_help())
