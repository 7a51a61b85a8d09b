"""What the debugger does at a stop: shows the place, and reads commands until one lets the program go on."""

import bdb
import cmd
import os
import re
import signal
import sys

from . import _evaluation
from ._evaluation import CONVENIENCE, describe, safe_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, ClassVar

_PARAMETER = re.compile(r"%([1-9*])")


def _start_up_lines() -> list[str]:
    lines: list[str] = []
    for path in os.path.expanduser("~/.pdbrc"), ".pdbrc":
        try:
            with open(path, encoding="utf-8-sig") as file:
                lines += file
        except OSError:
            continue
    return lines


def _chain(error: BaseException | None) -> list[BaseException]:
    """An exception, after those that led to it."""
    found: dict[int, BaseException] = {}
    while error is not None and id(error) not in found:
        found[id(error)] = error
        has_context = error.__cause__ is None and not error.__suppress_context__
        error = error.__context__ if has_context else error.__cause__
    return list(found.values())[::-1]


def _stamp(path: str) -> float | None:
    try:
        return os.path.getmtime(path)
    except OSError:
        return None


class Session(bdb.Bdb, cmd.Cmd):
    """The debugger without its commands."""

    MAX_CHAINED_EXCEPTION_DEPTH = 999
    commands_resuming: ClassVar[list[str]] = [
        f"do_{name}" for name in ["continue", "step", "next", "return", "quit", "jump", "until"]
    ]
    # So that `c.count` and `n(1)` are read as Python, and not as commands with odd arguments.
    identchars = cmd.Cmd.identchars + "=.[](),\"'+-*/%@&|<>~^"
    default_backend = "settrace"
    last_used: ClassVar[Session | None] = None
    _previous_sigint_handler: ClassVar[Any] = None
    _stamps: ClassVar[dict[str, float | None]] = {}

    def __init__(
        self,
        completekey: str = "tab",
        stdin: Any = None,
        stdout: Any = None,
        skip: Iterable[str] | None = None,
        nosigint: bool = False,
        readrc: bool = True,
        mode: str | None = None,
        backend: str | None = None,
        colorize: bool = False,
    ) -> None:
        bdb.Bdb.__init__(self, skip, backend or self.default_backend)  # type: ignore[arg-type]
        cmd.Cmd.__init__(self, completekey, stdin, stdout)
        sys.audit("pdb.Pdb")
        self.prompt, self.use_rawinput = "(Pdb) ", self.use_rawinput and not stdout
        self.nosigint, self.mode, self.colorize, self.allow_kbdint = nosigint, mode, colorize, False
        self.rcLines = _start_up_lines() if readrc else []
        self.aliases: dict[str, str] = {}
        self.displaying: dict[Any, dict[str, Any]] = {}
        self.commands: dict[int, list[str]] = {}
        self.tb_lineno: dict[Any, int] = {}
        self.mainpyfile, self._wait_for_mainpyfile, self._user_requested_quit = "", False, False
        self.currentbp = 0
        self.curframe: Any = None
        self._chained_exceptions: list[BaseException] = []
        self._chained_exception_index = 0
        self.forget()

    def message(self, msg: Any, end: str = "\n") -> None:
        """Says something to the user."""
        print(msg, end=end, file=self.stdout)

    def error(self, msg: str) -> None:
        """Says what went wrong."""
        print("***", msg, file=self.stdout)

    def _refuse(self, command: Any, arg: str) -> None:
        """Says how a command is used, which is the first paragraph of its help."""
        usage = (command.__doc__ or "").partition("\n\n")[0].replace("\n", "\n" + " " * 11)
        self.error(f"Invalid argument: {arg}" if arg else "Argument is required for this command")
        self.message(f"    Usage: {usage}")

    @property
    def curframe_locals(self) -> Any:
        """The variables of the selected frame."""
        return self.curframe.f_locals

    @curframe_locals.setter
    def curframe_locals(self, value: Any) -> None:
        """Subclasses for older versions keep a copy here. The live view needs none."""

    def begin_program(self, file: str) -> None:
        """Has the first stop be at the first line of this file."""
        self.mainpyfile, self._wait_for_mainpyfile, self._user_requested_quit = (
            self.canonic(file),
            True,
            False,
        )
        self._stamps.clear()

    def set_trace(self, frame: Any = None, *, commands: Iterable[str] | None = None) -> None:
        """Stops in the frame, which is the caller's by default, and runs those commands there."""
        Session.last_used = self
        self.rcLines += commands or ()
        super().set_trace(frame or sys._getframe(1))

    def sigint_handler(self, signum: int, frame: Any) -> None:
        """Stops a program that has been told to continue."""
        if self.allow_kbdint:
            raise KeyboardInterrupt
        self.message("\nProgram interrupted. (Use 'cont' to resume).")
        self.set_trace(frame)

    def reset(self) -> None:
        """Gets ready for a new run."""
        super().reset()
        self.forget()

    def forget(self) -> None:
        """Lets go of the place where the program stopped."""
        if self.curframe is not None:
            self.curframe.f_globals.pop(CONVENIENCE, None)
        self.stack: list[tuple[Any, int]] = []
        self.lineno: int | None = None
        self.curframe, self.curindex = None, 0
        self.tb_lineno.clear()

    def setup(self, f: Any, tb: Any) -> None:
        """Takes in the place where the program has stopped."""
        self.forget()
        self.stack, self.curindex = self.get_stack(f, tb)
        while tb is not None:
            self.tb_lineno[tb.tb_frame], tb = tb.tb_lineno, tb.tb_next
        self.curframe = self.stack[self.curindex][0]
        self.set_convenience_variable(self.curframe, "_frame", self.curframe)
        if self._chained_exceptions:
            exception = self._chained_exceptions[self._chained_exception_index]
            self.set_convenience_variable(self.curframe, "_exception", exception)
        lines, self.rcLines = [line.strip() for line in self.rcLines], []
        self.cmdqueue += [line for line in lines if line and line[0] != "#"]

    def set_convenience_variable(self, frame: Any, name: str, value: object) -> None:
        """Sets `$name` until the program goes on."""
        frame.f_globals.setdefault(CONVENIENCE, {})[name] = value

    def user_call(self, frame: Any, argument_list: Any) -> None:
        """Stops at a call."""
        if not self._wait_for_mainpyfile and self.stop_here(frame):
            self.message("--Call--")
            self.interaction(frame, None)

    def user_line(self, frame: Any) -> None:
        """Stops at a line, and first runs the commands of any breakpoint there."""
        if self._wait_for_mainpyfile and self.canonic(frame.f_code.co_filename) != self.mainpyfile:
            return
        self._wait_for_mainpyfile = False
        self.cmdqueue += self.commands.get(self.currentbp, ())
        self.currentbp = 0
        self.interaction(frame, None)

    user_opcode = user_line

    def user_return(self, frame: Any, return_value: Any) -> None:
        """Stops at a return."""
        if not self._wait_for_mainpyfile:
            frame.f_locals["__return__"] = return_value
            self.set_convenience_variable(frame, "_retval", return_value)
            self.message("--Return--")
            self.interaction(frame, None)

    def user_exception(self, frame: Any, exc_info: Any) -> None:
        """Stops at an exception."""
        if not self._wait_for_mainpyfile:
            kind, error, traceback = exc_info
            frame.f_locals["__exception__"] = kind, error
            self.set_convenience_variable(frame, "_exception", error)
            self.message("Internal " * (kind is StopIteration and not traceback) + describe(error))
            self.interaction(frame, traceback)

    def interaction(self, frame: Any, tb_or_exc: Any) -> None:
        """Takes commands for a frame, a traceback or an exception."""
        if Session._previous_sigint_handler:
            try:
                signal.signal(signal.SIGINT, Session._previous_sigint_handler)
                Session._previous_sigint_handler = None
            except ValueError:
                pass  # Only the main thread may.
        if isinstance(tb_or_exc, BaseException):
            self._chained_exceptions = _chain(tb_or_exc)[-self.MAX_CHAINED_EXCEPTION_DEPTH :]
            self._chained_exception_index, tb_or_exc = (
                len(self._chained_exceptions) - 1,
                tb_or_exc.__traceback__,
            )
        try:
            self.setup(frame, tb_or_exc)
            # The place is shown just before the user is asked, and not at all if a waiting command goes on.
            self.cmdqueue.append(marker := "_where_stopped")
            self._cmdloop()
            self.cmdqueue[:] = [line for line in self.cmdqueue if line is not marker]
            self.forget()
        finally:
            self._chained_exceptions = []

    def _cmdloop(self) -> None:
        while True:
            self.allow_kbdint = True
            try:
                return self.cmdloop()
            except KeyboardInterrupt:
                self.message("--KeyboardInterrupt--")
            finally:
                self.allow_kbdint = False

    def print_stack_entry(self, frame_lineno: tuple[Any, int], prompt_prefix: str = "\n-> ") -> None:
        """Shows one entry of the stack, with a mark if it is the selected one."""
        mark = ">" if frame_lineno[0] is self.curframe else " "
        self.message(f"{mark} {self.format_stack_entry(frame_lineno, prompt_prefix)}")

    def _select_frame(self, number: int) -> None:
        self.curindex, self.curframe, self.lineno = number, self.stack[number][0], None
        self.set_convenience_variable(self.curframe, "_frame", self.curframe)
        self.print_stack_entry(self.stack[number])

    def _warn_of_edits(self) -> None:
        file = self.curframe and self.curframe.f_code.co_filename
        if file and self._stamps.setdefault(file, stamp := _stamp(file)) != stamp:
            self._stamps[file] = stamp
            self.error(f"WARNING: file '{file}' was edited, running stale code until the program is rerun")

    def _value_or_error(self, expression: str) -> Any:
        try:
            return _evaluation.evaluate(expression, self.curframe)
        except BaseException as error:  # noqa: BLE001
            return _Failure(f"** raised {describe(error)} **")

    def _show_changed_displays(self) -> None:
        watched = self.displaying.get(self.curframe, {})
        for text, old in watched.items():
            if (new := self._value_or_error(text)) is not old and new != old:
                watched[text] = new
                self.message(f"display {text}: {safe_repr(new, text)}  [old: {safe_repr(old, text)}]")

    def _expand_alias(self, name: str, arguments: list[str]) -> str | None:
        text = self.aliases[name]
        wanted = max((int(it) for it in _PARAMETER.findall(text) if it != "*"), default=0)
        if len(arguments) < wanted or (len(arguments) > wanted and "%*" not in text):
            self.error(
                f"{'Not enough' if len(arguments) < wanted else 'Too many'} arguments for alias '{name}'"
            )
            return None
        return _PARAMETER.sub(
            lambda it: " ".join(arguments) if it[1] == "*" else arguments[int(it[1]) - 1], text
        )

    def precmd(self, line: str) -> str:
        """Expands aliases, and leaves what follows `;;` for later."""
        expanded = set()
        while (words := line.split()) and words[0] in self.aliases and words[0] not in expanded:
            expanded.add(words[0])
            line = self._expand_alias(words[0], words[1:]) or "!"
        if words and words[0] != "alias" and ";;" in line:
            line, _, rest = line.partition(";;")
            self.cmdqueue.insert(0, rest.lstrip())
        return line.rstrip()

    def onecmd(self, line: str) -> Any:
        """Runs one command."""
        self._warn_of_edits()
        if line == "_where_stopped":
            self.print_stack_entry(self.stack[self.curindex])
            self._show_changed_displays()
            return False
        if line == "silent" and "_where_stopped" in self.cmdqueue:
            self.cmdqueue.remove("_where_stopped")
            return False
        return super().onecmd(line)

    def _read_line(self, prompt: str) -> str | None:
        """A further line for the command in progress, or None at the end of the input."""
        if self.cmdqueue and self.cmdqueue[0] != "_where_stopped":
            return self.cmdqueue.pop(0)
        if not self.use_rawinput:
            self.message(prompt, end="")
            self.stdout.flush()
            return line.rstrip("\r\n") if (line := self.stdin.readline()) else None
        try:
            return input(prompt)
        except EOFError:
            return None

    def displayhook(self, obj: object) -> None:
        """Shows the value of an expression statement."""
        if obj is not None:
            self.message(repr(obj))

    def default(self, line: str) -> None:
        """Runs a Python statement, and asks for the rest of one that is not finished."""
        from codeop import compile_command

        source = line.removeprefix("!").strip()
        saved = sys.stdin, sys.stdout, sys.displayhook
        try:
            while (
                code := compile_command(
                    _evaluation.without_dollars(source) + "\n" * ("\n" not in source), "<stdin>"
                )
            ) is None:
                if (more := self._read_line("...   ")) is None:
                    self.lastcmd = ""
                    self.message("")
                    return
                self.lastcmd = source = f"{source}\n{more}"
            sys.stdin, sys.stdout, sys.displayhook = self.stdin, self.stdout, self.displayhook
            _evaluation.run(code, self.curframe)
        except BaseException as error:  # noqa: BLE001
            self.error(describe(error))
        finally:
            sys.stdin, sys.stdout, sys.displayhook = saved

    def completedefault(self, text: str, *ignored: Any) -> list[str]:
        """The names and attributes in the selected frame that start with the text."""
        from rlcompleter import Completer

        completer = Completer({**self.curframe.f_globals, **self.curframe.f_locals})
        return completer.attr_matches(text) if "." in text else completer.global_matches(text)

    def completenames(self, text: str, *ignored: Any) -> list[str]:
        """Commands, and then names."""
        return super().completenames(text, *ignored) + (self.completedefault(text) if text else [])


class _Failure(str):
    """Stands for the value of an expression that raises."""

    __slots__ = ()
    __repr__ = str.__str__
