"""Programs that read commands a line at a time."""

import string
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Cmd"]

PROMPT, IDENTCHARS = "(Cmd) ", string.ascii_letters + string.digits + "_"


class Cmd:
    """Calls `do_NAME` with the rest of each line that starts with NAME."""

    prompt, identchars, ruler, use_rawinput = PROMPT, IDENTCHARS, "=", True
    lastcmd = doc_leader = ""
    doc_header, undoc_header = "Documented commands (type help <topic>):", "Undocumented commands:"
    misc_header, nohelp = "Miscellaneous help topics:", "*** No help on %s"
    intro: Any = None

    def __init__(self, completekey: Any = "tab", stdin: Any = None, stdout: Any = None) -> None:
        self.stdin, self.stdout = (
            sys.stdin if stdin is None else stdin,
            sys.stdout if stdout is None else stdout,
        )
        self.completekey = completekey
        self.cmdqueue: list[str] = []

    def __say(self, text: Any) -> None:
        self.stdout.write(f"{text}\n")

    def __next_line(self) -> Any:
        if self.cmdqueue:
            return self.cmdqueue.pop(0)
        if self.use_rawinput:
            try:
                return input(self.prompt)
            except EOFError:
                return "EOF"
        self.stdout.write(self.prompt)
        self.stdout.flush()
        return (self.stdin.readline() or "EOF").rstrip("\r\n")

    def cmdloop(self, intro: Any = None) -> None:
        """Reads and runs commands until one returns something true."""
        self.preloop()
        if not (self.use_rawinput and self.completekey):
            return self.__converse(intro)
        import readline

        self.old_completer = readline.get_completer()
        readline.set_completer(self.complete)
        readline.parse_and_bind(f"{self.completekey}: complete")
        try:
            self.__converse(intro)
        finally:
            readline.set_completer(self.old_completer)

    def __converse(self, intro: Any) -> None:
        self.intro = self.intro if intro is None else intro
        if self.intro:
            self.__say(self.intro)
        while True:
            line = self.precmd(self.__next_line())
            if self.postcmd(self.onecmd(line), line):
                break
        self.postloop()

    def preloop(self) -> None:
        """Called before the first command."""

    def postloop(self) -> None:
        """Called after the last command."""

    def precmd(self, line: str) -> str:
        """The line to run, for the one that was read."""
        return line

    def postcmd(self, stop: Any, line: str) -> Any:
        """Whether to stop, after a command."""
        return stop

    def parseline(self, line: str) -> tuple[Any, Any, str]:
        """The command, its argument and the line. `?` stands for help, and `!` for shell."""
        line = line.strip()
        if not line or (line[0] == "!" and not hasattr(self, "do_shell")):
            return None, None, line
        line = {"?": "help ", "!": "shell "}.get(line[0], line[0]) + line[1:]
        rest = line.lstrip(self.identchars)
        return line[: len(line) - len(rest)], rest.strip(), line

    def onecmd(self, line: str) -> Any:
        """Runs one line. Returns whether to stop."""
        name, argument, line = self.parseline(line)
        if not line:
            return self.emptyline()
        if name is not None:
            self.lastcmd = "" if line == "EOF" else line
        command = getattr(self, f"do_{name}", None) if name else None
        return self.default(line) if command is None else command(argument)

    def emptyline(self) -> Any:
        """Repeats the last command."""
        return self.onecmd(self.lastcmd) if self.lastcmd else None

    def default(self, line: str) -> Any:
        """Called for a line that names no command."""
        self.__say(f"*** Unknown syntax: {line}")

    def get_names(self) -> list[str]:
        """The attributes among which commands are looked for."""
        return dir(type(self))

    def __named(self, prefix: str, start: str = "") -> list[str]:
        return [name.removeprefix(prefix) for name in self.get_names() if name.startswith(prefix + start)]

    def completedefault(self, *ignored: Any) -> list[str]:
        """The completions of an argument, for a command without a `complete_` method."""
        return []

    def completenames(self, text: str, *ignored: Any) -> list[str]:
        """The commands that start with some text."""
        return self.__named("do_", text)

    def complete_help(self, *args: Any) -> list[str]:
        """The commands and topics that start with some text."""
        return list({*self.completenames(*args), *self.__named("help_", args[0])})

    def complete(self, text: str, state: int) -> Any:
        """One completion, for `readline`."""
        if state == 0:
            import readline

            line = readline.get_line_buffer().lstrip()
            blanks = len(readline.get_line_buffer()) - len(line)
            start, end = readline.get_begidx() - blanks, readline.get_endidx() - blanks
            own = getattr(self, f"complete_{self.parseline(line)[0]}", self.completedefault)
            self.completion_matches = (own if start > 0 else self.completenames)(text, line, start, end)
        return self.completion_matches[state] if state < len(self.completion_matches) else None

    def do_help(self, arg: str) -> Any:
        """List available commands with "help" or detailed help with "help cmd"."""
        if not arg:
            topics, commands = set(self.__named("help_")), sorted(set(self.__named("do_")))
            documented = [it for it in commands if it in topics or getattr(self, f"do_{it}").__doc__]
            self.__say(self.doc_leader)
            self.print_topics(self.doc_header, documented, 15, 80)
            self.print_topics(self.misc_header, sorted(topics.difference(commands)), 15, 80)
            self.print_topics(self.undoc_header, [it for it in commands if it not in documented], 15, 80)
        elif hasattr(self, f"help_{arg}"):
            getattr(self, f"help_{arg}")()
        elif text := hasattr(self, f"do_{arg}") and getattr(self, f"do_{arg}").__doc__:
            from inspect import cleandoc

            self.__say(cleandoc(text))
        else:
            self.__say(self.nohelp % (arg,))

    def print_topics(self, header: str, cmds: Any, cmdlen: int, maxcol: int) -> None:
        """Prints names under a heading, if there are any."""
        if cmds:
            self.__say(f"{header}\n{self.ruler * len(header)}" if self.ruler else header)
            self.columnize(cmds, maxcol - 1)
            self.__say("")

    def columnize(self, list: Any, displaywidth: int = 80) -> None:
        """Prints strings down columns, in as few rows as will fit."""
        if others := [str(at) for at, it in enumerate(list or ()) if not isinstance(it, str)]:
            raise TypeError(f"list[i] not a string for i in {', '.join(others)}")
        if not list:
            self.__say("<empty>")
            return
        for height in range(1, len(list) + 1):
            widths = [max(map(len, list[at : at + height])) for at in range(0, len(list), height)]
            if sum(widths) + 2 * (len(widths) - 1) <= displaywidth:
                break
        widths = widths if height < len(list) else [0]
        for row in range(height):
            self.__say("  ".join(map(str.ljust, list[row::height], widths, strict=False)))
