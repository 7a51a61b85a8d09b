"""The debugger. Start it with `breakpoint()`, or run a program under it with `python -m pdb`; then type
`help`."""

import sys

from ._breaking import Breaking, find_first_executable_line, find_function  # noqa: F401
from ._moving import Moving, Restart  # noqa: F401
from ._session import Session
from ._showing import Showing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["Pdb", "get_default_backend", "help", "pm", "post_mortem", "run", "runcall", "runctx", "runeval"]
__all__ += ["set_default_backend", "set_trace"]

line_prefix = "\n-> "


class Pdb(Breaking, Moving, Showing):
    """A debugger that takes commands from the terminal."""


def set_default_backend(backend: str) -> None:
    """Sets the `backend` of debuggers that are not given one."""
    if backend not in ("settrace", "monitoring"):
        raise ValueError(f"Invalid backend: {backend}")
    Session.default_backend = backend


def get_default_backend() -> str:
    """The `backend` of debuggers that are not given one."""
    return Session.default_backend


def run(statement: Any, globals: Any = None, locals: Any = None) -> None:
    """Debugs statements."""
    Pdb().run(statement, globals, locals)


def runeval(expression: Any, globals: Any = None, locals: Any = None) -> Any:
    """Debugs an expression, and returns its value."""
    return Pdb().runeval(expression, globals, locals)


def runctx(statement: Any, globals: Any, locals: Any) -> None:
    """The same as `run`."""
    run(statement, globals, locals)


def runcall(*args: Any, **kwds: Any) -> Any:
    """Debugs a call of the first argument with the rest."""
    return Pdb().runcall(*args, **kwds)


def set_trace(*, header: str | None = None, commands: list[str] | None = None) -> None:
    """Enters the debugger in the caller's frame. It is the last one used, with its displays and aliases."""
    debugger = Session.last_used or Pdb(mode="inline", backend="monitoring")
    if header is not None:
        debugger.message(header)
    debugger.set_trace(sys._getframe(1), commands=commands)


def post_mortem(t: Any = None) -> None:
    """Looks into an exception or a traceback, by default the one that is being handled."""
    subject = sys.exception() if t is None else t
    if getattr(subject, "__traceback__", subject) is None:
        raise ValueError("A valid traceback must be passed if no exception is being handled")
    debugger = Pdb()
    debugger.reset()
    debugger.interaction(None, subject)


def pm() -> None:
    """Looks into the last exception that nothing caught."""
    post_mortem(sys.last_exc)


def help() -> None:
    """Describes every command."""
    debugger = Pdb(readrc=False)
    commands = {getattr(debugger, name).__doc__ for name in dir(debugger) if name.startswith("do_")}
    print(__doc__, *sorted(filter(None, commands)), sep="\n\n")


def main() -> None:
    """Debugs the program that the command line names."""
    from ._program import debug_program

    debug_program(Pdb)
