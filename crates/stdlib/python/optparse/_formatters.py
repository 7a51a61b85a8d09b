"""The layout of help."""

import os
import textwrap

from ._options import NO_DEFAULT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class HelpFormatter:
    """A subclass supplies `format_usage` and `format_heading`."""

    NO_DEFAULT_VALUE = "none"

    def __init__(
        self, indent_increment: int, max_help_position: int, width: int | None, short_first: int
    ) -> None:
        if width is None:
            columns = os.environ.get("COLUMNS", "").strip()
            width = (int(columns) if columns.isdecimal() else 80) - 2
        self.indent_increment, self.width, self.short_first = indent_increment, width, short_first
        self.help_position = self.max_help_position = min(
            max_help_position, max(width - 20, 2 * indent_increment)
        )
        self.current_indent = self.level = 0
        self.default_tag, self._short_opt_fmt, self._long_opt_fmt = "%default", "%s %s", "%s=%s"
        self.option_strings: dict[Any, str] = {}
        self.parser: Any = None
        self.help_width: Any = None

    def set_parser(self, parser: Any) -> None:
        """Notes the parser, which has the defaults."""
        self.parser = parser

    def _joiner(self, delim: str, kind: str, other: str) -> str:
        if delim not in (" ", other):
            raise ValueError(f"invalid metavar delimiter for {kind} options: {delim!r}")
        return f"%s{delim}%s"

    def set_short_opt_delimiter(self, delim: str) -> None:
        """Sets what stands between a short option and its argument."""
        self._short_opt_fmt = self._joiner(delim, "short", "")

    def set_long_opt_delimiter(self, delim: str) -> None:
        """Sets what stands between a long option and its argument."""
        self._long_opt_fmt = self._joiner(delim, "long", "=")

    def indent(self) -> None:
        """Goes one level in."""
        self.level, self.current_indent = self.level + 1, self.current_indent + self.indent_increment

    def dedent(self) -> None:
        """Goes one level out."""
        self.level, self.current_indent = self.level - 1, self.current_indent - self.indent_increment

    def format_usage(self, usage: str) -> str:
        """The line of usage."""
        raise NotImplementedError("subclasses must implement")

    def format_heading(self, heading: str) -> str:
        """The heading of a group."""
        raise NotImplementedError("subclasses must implement")

    def _format_text(self, text: str) -> str:
        margin = " " * self.current_indent
        return textwrap.fill(
            text, max(self.width - len(margin), 11), initial_indent=margin, subsequent_indent=margin
        )

    def format_description(self, description: Any) -> str:
        """A paragraph before options."""
        return f"{self._format_text(description)}\n" if description else ""

    def format_epilog(self, epilog: Any) -> str:
        """The last paragraph."""
        return f"\n{self._format_text(epilog)}\n" if epilog else ""

    def expand_default(self, option: Any) -> Any:
        """An option's help, with its default in place of `%default`."""
        if self.parser is None or not self.default_tag:
            return option.help
        value = self.parser.defaults.get(option.dest)
        return option.help.replace(
            self.default_tag, str(self.NO_DEFAULT_VALUE if value is None or value is NO_DEFAULT else value)
        )

    def format_option_strings(self, option: Any) -> str:
        """An option's names, each with its argument."""
        groups = [(option._short_opts, self._short_opt_fmt), (option._long_opts, self._long_opt_fmt)]
        argument = option.takes_value() and (option.metavar or option.dest.upper())
        ordered = groups if self.short_first else groups[::-1]
        return ", ".join(
            form % (name, argument) if argument else name for names, form in ordered for name in names
        )

    def store_option_strings(self, parser: Any) -> None:
        """Works out where the column of help starts."""
        widest = 0
        for holder in parser, *parser.option_groups:
            for option in holder.option_list:
                self.option_strings[option] = names = self.format_option_strings(option)
                widest = max(
                    widest,
                    self.current_indent + self.indent_increment * (1 + (holder is not parser)) + len(names),
                )
        self.help_position = min(widest + 2, self.max_help_position)
        self.help_width = max(self.width - self.help_position, 11)

    def format_option(self, option: Any) -> str:
        """An option's names, with its help beside or below them."""
        head, margin = " " * self.current_indent + self.option_strings[option], " " * self.help_position
        lines = (
            [margin + it for it in textwrap.wrap(self.expand_default(option), self.help_width)]
            if option.help
            else []
        )
        if len(head) + 2 <= len(margin):
            head += (lines.pop(0) if lines else margin)[len(head) :]
        return "\n".join([head, *lines, ""])


class IndentedHelpFormatter(HelpFormatter):
    """Each group is indented under its heading."""

    def __init__(
        self,
        indent_increment: int = 2,
        max_help_position: int = 24,
        width: int | None = None,
        short_first: int = 1,
    ) -> None:
        super().__init__(indent_increment, max_help_position, width, short_first)

    def format_usage(self, usage: str) -> str:
        return f"Usage: {usage}\n"

    def format_heading(self, heading: str) -> str:
        return f"{' ' * self.current_indent}{heading}:\n"


class TitledHelpFormatter(HelpFormatter):
    """Each heading is underlined."""

    def __init__(
        self,
        indent_increment: int = 0,
        max_help_position: int = 24,
        width: int | None = None,
        short_first: int = 0,
    ) -> None:
        super().__init__(indent_increment, max_help_position, width, short_first)

    def format_usage(self, usage: str) -> str:
        return f"{self.format_heading('Usage')}  {usage}\n"

    def format_heading(self, heading: str) -> str:
        return f"{heading}\n{'=-'[self.level] * len(heading)}\n"
