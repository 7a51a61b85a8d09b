"""The commands that move: through the stack, through a chain of exceptions, and on with the program."""

import signal
import sys

from ._evaluation import describe
from ._session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Restart(Exception):
    """Has the program that the command line named run again."""

    __module__ = "pdb"


def _number(text: str) -> int | None:
    try:
        return int(text)
    except ValueError:
        return None


class Moving(Session):
    """A command that lets the program go on returns True."""

    def __climb(self, arg: str, direction: int, end: int, complaint: str) -> None:
        if self.curindex == end:
            self.error(complaint)
        elif (count := _number(arg or "1")) is None:
            self.error(f"Invalid frame count ({arg})")
        else:
            room = abs(end - self.curindex)
            self._select_frame(self.curindex + direction * (room if count < 0 else min(count, room)))

    def do_up(self, arg: str) -> None:
        """u(p) [count]

        Selects the caller of this frame, or the frame that many calls out.
        """
        self.__climb(arg, -1, 0, "Oldest frame")

    def do_down(self, arg: str) -> None:
        """d(own) [count]

        Selects the frame that this one called, or the one that many calls in.
        """
        self.__climb(arg, 1, len(self.stack) - 1, "Newest frame")

    def do_exceptions(self, arg: str) -> None:
        """exceptions [number]

        Lists the exceptions that led to the one that is being looked into, or moves to one of them.
        """
        chain = self._chained_exceptions
        if not chain:
            self.message("There is no chain of exceptions: post_mortem was not given one.")
        elif not arg:
            for index, error in enumerate(chain):
                mark = ">" if index == self._chained_exception_index else " "
                text = text if len(text := repr(error)) <= 80 else text[:77] + "..."
                self.message(f"{mark} {index if error.__traceback__ else '-':>3} {text}")
        elif (number := _number(arg)) is None:
            self.error("Argument must be an integer")
        elif not 0 <= number < len(chain):
            self.error("No exception with that number")
        elif chain[number].__traceback__ is None:
            self.error("This exception does not have a traceback, cannot jump to it")
        else:
            self._chained_exception_index = number
            self.setup(None, chain[number].__traceback__)
            self.print_stack_entry(self.stack[self.curindex])

    def __go_on(self, command: Any, arg: str, aim: Callable[..., None], *place: Any) -> bool:
        if arg:
            self._refuse(command, arg)
        else:
            aim(*place)
        return not arg

    def do_step(self, arg: str) -> bool:
        """s(tep)

        Goes on to the next line, even if that is in a function that this one calls.
        """
        return self.__go_on(self.do_step, arg, self.set_step)

    def do_next(self, arg: str) -> bool:
        """n(ext)

        Goes on to the next line of this function, or to its return.
        """
        return self.__go_on(self.do_next, arg, self.set_next, self.curframe)

    def do_return(self, arg: str) -> bool:
        """r(eturn)

        Goes on until this function returns.
        """
        return self.__go_on(self.do_return, arg, self.set_return, self.curframe)

    def do_continue(self, arg: str) -> bool:
        """c(ont(inue))

        Goes on until a breakpoint, or until Ctrl-C is pressed.
        """
        if not (arg or self.nosigint):
            try:
                Session._previous_sigint_handler = signal.signal(signal.SIGINT, self.sigint_handler)
            except ValueError, PermissionError:
                pass  # Only the main thread may, and only if the host lets it.
        return self.__go_on(self.do_continue, arg, self.set_continue)

    def do_until(self, arg: str) -> bool:
        """unt(il) [lineno]

        Goes on until this function reaches a later line, or the given one, or returns.
        """
        if (line := _number(arg)) is None and arg:
            self.error(f"Error in argument: {arg!r}")
        elif line is not None and line <= self.curframe.f_lineno:
            self.error('"until" line number is smaller than current line number')
        else:
            self.set_until(self.curframe, line)
            return True
        return False

    def do_jump(self, arg: str) -> None:
        """j(ump) lineno

        Sets the line that runs next, in the innermost frame. It cannot be inside a loop, a `with` or a
        handler that the frame is not in now.
        """
        if not arg:
            self._refuse(self.do_jump, arg)
        elif self.curindex != len(self.stack) - 1:
            self.error("You can only jump within the bottom frame")
        elif (line := _number(arg)) is None:
            self.error("The 'jump' command requires a line number")
        else:
            try:
                self.curframe.f_lineno = line
            except ValueError as refusal:
                self.error(f"Jump failed: {refusal}")
                return
            self.stack[self.curindex] = self.curframe, line
            self.print_stack_entry(self.stack[self.curindex])

    def do_debug(self, arg: str) -> None:
        """debug code

        Steps through a statement, in a second debugger.
        """
        if not arg:
            self._refuse(self.do_debug, arg)
            return
        from . import Pdb

        self.stop_trace()
        inner = Pdb(self.completekey, self.stdin, self.stdout)
        inner.prompt = f"({self.prompt.strip()}) "
        self.message("ENTERING RECURSIVE DEBUGGER")
        try:
            sys.call_tracing(inner.run, (arg, self.curframe.f_globals, self.curframe.f_locals))
        except Exception as error:  # noqa: BLE001
            self.error(describe(error))
        self.message("LEAVING RECURSIVE DEBUGGER")
        self.start_trace()
        self.lastcmd = inner.lastcmd

    def do_run(self, arg: str) -> None:
        """run [args...]

        Runs the program again, with these arguments if there are any. Breakpoints and aliases are kept.
        """
        import shlex

        if self.mode == "inline":
            self.error("run/restart needs a program that was started with `python -m pdb`")
            return
        try:
            sys.argv[1:] = shlex.split(arg) if arg else sys.argv[1:]
        except ValueError as fault:
            self.error(f"Cannot run {arg}: {fault}")
            return
        raise Restart

    def do_quit(self, arg: str) -> bool:
        """q(uit) | exit

        Ends the program and the debugger.
        """
        if self.mode == "inline":
            answer: str | None = "?"
            while answer not in (None, "", "y", "n"):
                answer = self._read_line("Quitting pdb will kill the process. Quit anyway? [y/n] ")
                answer = answer and answer.strip().lower()
            if answer == "n":
                return False
            raise SystemExit(1)
        self._user_requested_quit = True
        self.set_quit()
        return True

    def do_EOF(self, arg: str) -> bool:
        """EOF

        The end of the input is the same as quit.
        """
        self.message("")
        return self.do_quit(arg)

    do_u, do_d, do_s, do_n, do_r, do_unt, do_j = (
        do_up,
        do_down,
        do_step,
        do_next,
        do_return,
        do_until,
        do_jump,
    )
    do_c, do_cont, do_restart, do_q, do_exit = do_continue, do_continue, do_run, do_quit, do_quit
