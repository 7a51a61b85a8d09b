"""The commands that show values, source and help."""

import linecache
import re
import sys

from . import _evaluation
from ._evaluation import describe, safe_repr
from ._session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PAGE = 11


class Showing(Session):
    """None of these moves the program."""

    def print_stack_trace(self, count: int | None = None) -> None:
        """Shows the whole stack, the newest or with a minus the oldest `count` frames, or with 0 the selected
        one."""
        chosen = slice(None, -count) if count and count < 0 else slice(-(count or 0), None)
        for entry in [self.stack[self.curindex]] if count == 0 else self.stack[chosen]:
            self.print_stack_entry(entry)

    def do_where(self, arg: str) -> None:
        """w(here) [count]

        Shows the stack, with the newest frame last and a mark at the selected one. A count limits it to the
        newest frames or, if it is negative, to the oldest.
        """
        if arg and not arg.removeprefix("-").isdecimal():
            self.error(f"Invalid count ({arg})")
        else:
            self.print_stack_trace(int(arg) if arg else None)

    def do_args(self, arg: str) -> None:
        """a(rgs)

        Shows the parameters of this function, with the values that they have now.
        """
        if arg:
            self._refuse(self.do_args, arg)
            return
        code, values = self.curframe.f_code, self.curframe.f_locals
        count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & 0xC).bit_count()
        for name in code.co_varnames[:count]:
            self.message(
                f"{name} = {safe_repr(values[name], name) if name in values else '*** undefined ***'}"
            )

    def do_retval(self, arg: str) -> None:
        """retval

        Shows what this function is returning.
        """
        if arg:
            self._refuse(self.do_retval, arg)
        elif "__return__" in self.curframe.f_locals:
            self.message(safe_repr(self.curframe.f_locals["__return__"], "retval"))
        else:
            self.error("Not yet returned!")

    def __show(self, command: Any, expression: str, present: Callable[[Any], str]) -> None:
        if not expression:
            self._refuse(command, expression)
            return
        try:
            self.message(present(_evaluation.evaluate(expression, self.curframe)))
        except BaseException as error:  # noqa: BLE001
            self.error(describe(error))

    def do_p(self, arg: str) -> None:
        """p expression

        Shows the value of an expression.
        """
        self.__show(self.do_p, arg, repr)

    def do_pp(self, arg: str) -> None:
        """pp expression

        Shows the value of an expression, laid out by pprint.
        """
        from pprint import pformat

        self.__show(self.do_pp, arg, pformat)

    def do_whatis(self, arg: str) -> None:
        """whatis expression

        Says what kind of thing the value of an expression is.
        """

        def kind_of(value: Any) -> str:
            if code := getattr(getattr(value, "__func__", value), "__code__", None):
                return f"{'Method' if hasattr(value, '__func__') else 'Function'} {code.co_name}"
            return (
                f"Class {value.__module__}.{value.__qualname__}" if type(value) is type else str(type(value))
            )

        self.__show(self.do_whatis, arg, kind_of)

    def __listing(self, lines: list[str], first: int, frame: Any = None) -> str:
        """`B` marks a breakpoint, `->` the frame's line, and `>>` the one at which an exception was
        raised."""
        breaks = self.get_file_breaks(frame.f_code.co_filename) if frame else ()
        marks = {self.tb_lineno.get(frame): ">>", frame and frame.f_lineno: "->"}
        return "\n".join(
            f"{number:>3} "[: max(4, len(str(number)))]
            + f"{'B' if number in breaks else ' '}{marks.get(number, '')}\t{line.rstrip()}"
            for number, line in enumerate(lines, max(first, 1))
        )

    def do_list(self, arg: str) -> None:
        """l(ist) [first[, last] | .]

        Shows eleven lines of source around this one or the given one, and the next eleven each time after
        that. A second number is the last line or, if it is smaller than the first, a count.
        """
        self.lastcmd, frame = "list", self.curframe
        if not re.fullmatch(r"|\.|\d+(\s*,\s*\d+)?", arg):
            self.error(f"Error in argument: {arg!r}")
            return
        numbers = [int(number) for number in re.findall(r"\d+", arg)]
        if len(numbers) == 2:
            first, last = max(numbers[0], 1), numbers[1] + numbers[0] * (numbers[1] < numbers[0])
        else:
            centre = numbers[0] if numbers else frame.f_lineno
            first = self.lineno + 1 if self.lineno is not None and not arg else max(centre - _PAGE // 2, 1)
            last = first + _PAGE - 1
        file = frame.f_code.co_filename
        file = frame.f_globals.get("__file__") or file if file.startswith("<frozen") else file
        lines = linecache.getlines(file, frame.f_globals)
        if shown := lines[first - 1 : last]:
            self.message(self.__listing(shown, first, frame))
        self.lineno = min(last, len(lines))
        if last > len(lines):
            self.message("[EOF]")

    def do_longlist(self, arg: str) -> None:
        """ll | longlist

        Shows the whole source of this function or module.
        """
        from inspect import getsourcelines

        if arg:
            self._refuse(self.do_longlist, arg)
            return
        try:
            self.message(self.__listing(*getsourcelines(self.curframe), self.curframe))
        except OSError as failure:
            self.error(str(failure))

    def do_source(self, arg: str) -> None:
        """source expression

        Shows the source of a function, a class or a module.
        """
        from inspect import getsourcelines

        self.__show(self.do_source, arg, lambda value: self.__listing(*getsourcelines(value)))

    def do_display(self, arg: str) -> None:
        """display [expression]

        Shows an expression whenever the program stops in this frame and its value has changed. With no
        argument, lists those expressions.
        """
        watched = self.displaying.setdefault(self.curframe, {})
        if not arg:
            self.message("Currently displaying:" if watched else "No expression is being displayed")
            for text, value in watched.items():
                self.message(f"{text}: {safe_repr(value, text)}")
        elif fault := _evaluation.syntax_error_in(arg):
            self.error(f"Unable to display {arg}: {fault}")
        else:
            watched[arg] = self._value_or_error(arg)
            self.message(f"display {arg}: {safe_repr(watched[arg], arg)}")

    def do_undisplay(self, arg: str) -> None:
        """undisplay [expression]

        Stops showing an expression in this frame, or all of them.
        """
        if not arg:
            self.displaying.pop(self.curframe, None)
        elif self.displaying.get(self.curframe, {}).pop(arg, self) is self:
            self.error(f"not displaying {arg}")

    def do_interact(self, arg: str) -> None:
        """interact

        Starts a Python prompt with a copy of this frame's variables.
        """
        from code import InteractiveConsole

        console = InteractiveConsole({**self.curframe.f_globals, **self.curframe.f_locals}, local_exit=True)
        console.write = lambda data: self.message(data, end="")  # type: ignore[method-assign]
        console.interact("*pdb interact start*", "*exit from pdb interact command*")

    def do_alias(self, arg: str) -> None:
        """alias [name [command]]

        Gives a command a name. In it, %1 to %9 stand for the arguments and %* for all of them. Without a
        command, shows that alias, or all of them.
        """
        name, _, command = arg.partition(" ")
        numbers = sorted({int(digit) for digit in re.findall(r"%([1-9])", command)})
        if "%*" not in command and numbers != list(range(1, len(numbers) + 1)):
            self.error("Replaceable parameters must be consecutive")
        elif command:
            self.aliases[name] = command.strip()
        elif name and name not in self.aliases:
            self.error(f"Unknown alias '{name}'")
        else:
            for shown in [name] if name else sorted(self.aliases):
                self.message(f"{shown} = {self.aliases[shown]}")

    def do_unalias(self, arg: str) -> None:
        """unalias name

        Forgets an alias.
        """
        if not arg:
            self._refuse(self.do_unalias, arg)
        self.aliases.pop(arg, None)

    def do_help(self, arg: str) -> None:
        """h(elp) [command]

        Lists the commands, or describes one. Whatever is not a command is run as Python; `!` before it makes
        sure.
        """
        command = getattr(self, f"do_{arg}", None)
        if not arg or hasattr(self, f"help_{arg}"):
            super().do_help(arg)
        elif command is None or sys.flags.optimize > 1:
            self.error(f"No help for {arg!r}")
        elif command.__doc__ is None:
            self.error(f"No help for {arg!r}; __doc__ string missing")
        else:
            self.message(f"    Usage: {command.__doc__.rstrip()}")

    do_w, do_bt, do_a, do_rv, do_l, do_ll, do_h = (
        do_where,
        do_where,
        do_args,
        do_retval,
        do_list,
        do_longlist,
        do_help,
    )
