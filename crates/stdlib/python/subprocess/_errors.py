"""How running a program fails."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class SubprocessError(Exception):
    """Something went wrong with a process."""

    __module__ = "subprocess"


_stdout = property(lambda self: self.output, lambda self, value: setattr(self, "output", value))


class CalledProcessError(SubprocessError):
    """A process ended with a status other than 0."""

    __module__ = "subprocess"
    stdout = _stdout

    def __init__(self, returncode: int, cmd: Any, output: Any = None, stderr: Any = None) -> None:
        self.returncode, self.cmd, self.output, self.stderr = returncode, cmd, output, stderr

    def __str__(self) -> str:
        if self.returncode and self.returncode < 0:
            from signal import Signals

            number = -self.returncode
            cause = repr(Signals(number)) if number in Signals else f"unknown signal {number}"
            return f"Command '{self.cmd}' died with {cause}."
        return f"Command '{self.cmd}' returned non-zero exit status {self.returncode}."


class TimeoutExpired(SubprocessError):
    """A process took too long."""

    __module__ = "subprocess"
    stdout = _stdout

    def __init__(self, cmd: Any, timeout: Any, output: Any = None, stderr: Any = None) -> None:
        self.cmd, self.timeout, self.output, self.stderr = cmd, timeout, output, stderr

    def __str__(self) -> str:
        return f"Command '{self.cmd}' timed out after {self.timeout} seconds"
