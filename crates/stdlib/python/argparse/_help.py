"""Laying out help. Programs override the private methods too, so their names are fixed."""

import _colours

from ._usage import fold, usage_parts
from ._values import ONE_OR_MORE, OPTIONAL, PARSER, REMAINDER, SUPPRESS, ZERO_OR_MORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LAYOUTS = {
    None: "%s",
    OPTIONAL: "[%s]",
    ZERO_OR_MORE: "[%s ...]",
    ONE_OR_MORE: "%s [%s ...]",
    REMAINDER: "...",
}
_LAYOUTS |= {PARSER: "%s ...", SUPPRESS: ""}
_SPACE = str.maketrans("\t\n\r\v\f", "     ")


def _squeezed(text: str) -> str:
    return " ".join(filter(None, text.translate(_SPACE).split(" "))).strip()


class HelpFormatter:
    """Collects the parts of a page of help, and lays them out once the widest argument is known."""

    def __init__(
        self,
        prog: str,
        indent_increment: int = 2,
        max_help_position: int = 24,
        width: Any = None,
        color: bool = True,
    ) -> None:
        if width is None:
            from shutil import get_terminal_size

            width = get_terminal_size().columns - 2
        self._prog, self._indent_increment, self._width = prog, indent_increment, width
        self._max_help_position = min(max_help_position, max(width - 20, 2 * indent_increment))
        self._current_indent = self._action_max_length = 0
        # For each open section, its heading and the calls that will give its text.
        self._open: list[Any] = [(None, [])]
        self._set_color(color)

    def _set_color(self, color: bool) -> None:
        self._is_coloured = color and _colours.are_wanted()

    def _paint(self, text: str, code: str) -> str:
        return _colours.paint(text, code) if self._is_coloured else text

    def _indent(self) -> None:
        self._current_indent += self._indent_increment

    def _dedent(self) -> None:
        self._current_indent -= self._indent_increment

    def _add_item(self, func: Any, args: Any) -> None:
        self._open[-1][1].append((func, args))

    def start_section(self, heading: Any) -> None:
        """Starts an indented part of the page."""
        self._open.append((heading, []))
        self._indent()

    def end_section(self) -> None:
        """Ends that part."""
        self._dedent()
        self._add_item(self._format_section, self._open.pop())

    def add_text(self, text: Any) -> None:
        """Adds a paragraph."""
        if text not in (None, SUPPRESS):
            self._add_item(self._format_text, [text])

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: Any = None) -> None:
        """Adds the usage line."""
        if usage != SUPPRESS:
            self._add_item(self._format_usage, [usage, actions, groups, prefix])

    def add_argument(self, action: Any) -> None:
        """Adds the entry for an argument."""
        if action.help == SUPPRESS:
            return
        for entries in [action], self._iter_indented_subactions(action):
            for entry in entries:
                reach = self._current_indent + _colours.width(self._format_action_invocation(entry))
                self._action_max_length = max(self._action_max_length, reach)
        self._add_item(self._format_action, [action])

    def add_arguments(self, actions: Any) -> None:
        """Adds the entry for each of some arguments."""
        for action in actions:
            self.add_argument(action)

    def format_help(self) -> str:
        """The page."""
        page = self._join_parts([func(*args) for func, args in self._open[0][1]])
        while "\n\n\n" in page:
            page = page.replace("\n\n\n", "\n\n")
        return page and page.strip("\n") + "\n"

    def _join_parts(self, parts: Any) -> str:
        return "".join(it for it in parts if it and it != SUPPRESS)

    def _format_section(self, heading: Any, items: Any) -> str:
        self._indent()
        body = self._join_parts([func(*args) for func, args in items])
        self._dedent()
        title = (
            ""
            if heading in (None, SUPPRESS)
            else " " * self._current_indent + self._paint(f"{heading}:", "1;34") + "\n"
        )
        return body and f"\n{title}{body}\n"

    def _format_text(self, text: str) -> str:
        text = text % {"prog": self._prog} if "%(prog)" in text else text
        indent = self._current_indent
        return self._fill_text(text, max(self._width - indent, 11), " " * indent) + "\n\n"

    def _format_usage(self, usage: Any, actions: Any, groups: Any, prefix: Any) -> str:
        prefix, prog = "usage: " if prefix is None else prefix, self._paint(str(self._prog), "1;35")
        if usage is not None:
            text = self._paint(usage % {"prog": prog + "\x1b[35m" * self._is_coloured}, "35")
        else:
            text = fold(
                len(prefix), prog, *usage_parts(self, actions, groups), self._width - self._current_indent
            )
        return f"{self._paint(prefix, '1;34')}{text}\n\n"

    def _format_action(self, action: Any) -> str:
        column = min(self._action_max_length + 2, self._max_help_position)
        head = " " * self._current_indent + self._format_action_invocation(action)
        text = self._expand_help(action) if action.help and action.help.strip() else ""
        lines = (
            [" " * column + it for it in self._split_lines(text, max(self._width - column, 11))]
            if text
            else []
        )
        if action.help and (reach := _colours.width(head)) + 2 <= column:
            head += (lines.pop(0) if lines else " " * column)[reach:]
        entries = [self._format_action(it) for it in self._iter_indented_subactions(action)]
        return "\n".join([head, *lines, ""]) + self._join_parts(entries)

    def _iter_indented_subactions(self, action: Any) -> Any:
        self._indent()
        yield from getattr(action, "_get_subactions", list)()
        self._dedent()

    def _format_action_invocation(self, action: Any) -> str:
        if not action.option_strings:
            names = self._metavar_formatter(action, self._get_default_metavar_for_positional(action))(1)
            return self._paint(" ".join(names), "1;32")
        text = ", ".join(self._paint(it, "1;36" if len(it) > 2 else "1;32") for it in action.option_strings)
        if action.nargs == 0:
            return text
        values = self._format_args(action, self._get_default_metavar_for_optional(action))
        return f"{text} {self._paint(values, '1;33')}"

    def _metavar_formatter(self, action: Any, default_metavar: Any) -> Any:
        name = action.metavar
        if name is None:
            name = (
                default_metavar if action.choices is None else "{" + ",".join(map(str, action.choices)) + "}"
            )
        return lambda count: name if isinstance(name, tuple) else (name,) * count

    def _format_args(self, action: Any, default_metavar: Any) -> str:
        names, nargs = self._metavar_formatter(action, default_metavar), action.nargs
        if nargs == ZERO_OR_MORE and len(names(1)) == 2:
            return "[{} [{} ...]]".format(*names(1))
        if nargs not in _LAYOUTS and not isinstance(nargs, int):
            raise ValueError("invalid nargs value")
        layout = _LAYOUTS[nargs] if nargs in _LAYOUTS else " ".join(["%s"] * nargs)
        return layout if nargs in (REMAINDER, SUPPRESS) else layout % names(layout.count("%"))

    def _expand_help(self, action: Any) -> Any:
        if "%" not in (text := self._get_help_string(action)):
            return text
        values = {
            name: getattr(it, "__name__", it) for name, it in vars(action).items() if it is not SUPPRESS
        }
        if action.choices is not None:
            values["choices"] = ", ".join(map(str, action.choices))
        return text % (values | {"prog": self._prog})

    def _split_lines(self, text: str, width: int) -> list[str]:
        from textwrap import wrap

        return wrap(_squeezed(text), width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        from textwrap import fill

        return fill(_squeezed(text), width, initial_indent=indent, subsequent_indent=indent)

    def _get_help_string(self, action: Any) -> Any:
        return action.help

    def _get_default_metavar_for_optional(self, action: Any) -> Any:
        return action.dest.upper()

    def _get_default_metavar_for_positional(self, action: Any) -> Any:
        return action.dest


class RawDescriptionHelpFormatter(HelpFormatter):
    """Keeps the line breaks of descriptions."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "".join(indent + line for line in text.splitlines(True))


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    """Keeps the line breaks of all help."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        return text.splitlines()


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    """Mentions each argument's default."""

    def _get_help_string(self, action: Any) -> Any:
        text = action.help or ""
        can_be_absent = not action.required and (
            action.option_strings or action.nargs in (OPTIONAL, ZERO_OR_MORE)
        )
        is_untold = "%(default)" not in text and action.default is not SUPPRESS
        return text + " (default: %(default)s)" if can_be_absent and is_untold else text


class MetavarTypeHelpFormatter(HelpFormatter):
    """Calls each value by the name of its type."""

    def _get_default_metavar_for_optional(self, action: Any) -> Any:
        return action.type.__name__

    _get_default_metavar_for_positional = _get_default_metavar_for_optional
