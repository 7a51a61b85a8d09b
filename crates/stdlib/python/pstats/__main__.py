"""`python -m pstats [FILE ...]`: a prompt for looking through saved profiles."""

import cmd
import sys

from . import Stats

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_COMMANDS = {
    "add": (Stats.add, "FILE: adds another profile"),
    "callees": (Stats.print_callees, "[LIMIT ...]: shows what each function called"),
    "callers": (Stats.print_callers, "[LIMIT ...]: shows who called each function"),
    "reverse": (Stats.reverse_order, ": turns the order round"),
    "sort": (Stats.sort_stats, f"KEY ...: sorts by any of {', '.join(sorted(Stats.sort_arg_dict_default))}"),
    "stats": (Stats.print_stats, "[LIMIT ...]: shows the table. A limit is a count, a fraction or a pattern"),
    "strip": (Stats.strip_dirs, ": leaves the folders out of file names"),
}


def _argument(word: str) -> Any:
    return int(word) if word.isdecimal() else float(word) if word.replace(".", "", 1).isdecimal() else word


class Browser(cmd.Cmd):
    """Applies each command to the profile that was read last."""

    prompt = "% "

    def __init__(self, files: list[str]) -> None:
        super().__init__()
        self.stats = Stats(*files)

    def default(self, line: str) -> Any:
        """Runs one command."""
        name, *words = line.split()
        try:
            if name == "read":
                self.stats = Stats(*words)
            elif name in _COMMANDS:
                method: Any = _COMMANDS[name][0]
                method(self.stats, *words if name == "add" else map(_argument, words))
            elif name not in ("quit", "EOF"):
                self.do_help("")
        except (OSError, KeyError, TypeError, ValueError, EOFError) as fault:
            print(f"*** {type(fault).__name__}: {fault}")
        return name in ("quit", "EOF")

    def do_help(self, arg: str) -> None:
        """Lists the commands."""
        print(
            "read FILE: starts again with this profile",
            *(f"{it} {how}" for it, (_, how) in _COMMANDS.items()),
            "quit",
            sep="\n",
        )


Browser(sys.argv[1:]).cmdloop()
