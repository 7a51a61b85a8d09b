"""The names that programs use to start others. Starting one is not supported."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEVNULL", "PIPE", "STDOUT", "CalledProcessError", "CompletedProcess", "Popen", "SubprocessError"]
__all__ += ["TimeoutExpired", "call", "check_call", "check_output", "getoutput", "getstatusoutput", "run"]

PIPE, STDOUT, DEVNULL = -1, -2, -3


class SubprocessError(Exception):
    """Something went wrong with a process."""


_stdout = property(lambda self: self.output, lambda self, value: setattr(self, "output", value))


class CalledProcessError(SubprocessError):
    """A process ended with a status other than 0."""

    stdout = _stdout

    def __init__(self, returncode: int, cmd: Any, output: Any = None, stderr: Any = None) -> None:
        self.returncode, self.cmd, self.output, self.stderr = returncode, cmd, output, stderr

    def __str__(self) -> str:
        if self.returncode < 0:
            return f"Command '{self.cmd}' died with signal {-self.returncode}."
        return f"Command '{self.cmd}' returned non-zero exit status {self.returncode}."


class TimeoutExpired(SubprocessError):
    """A process took too long."""

    stdout = _stdout

    def __init__(self, cmd: Any, timeout: float, output: Any = None, stderr: Any = None) -> None:
        self.cmd, self.timeout, self.output, self.stderr = cmd, timeout, output, stderr

    def __str__(self) -> str:
        return f"Command '{self.cmd}' timed out after {self.timeout} seconds"


class CompletedProcess:
    """What a process left behind."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, args: Any, returncode: int, stdout: Any = None, stderr: Any = None) -> None:
        self.args, self.returncode, self.stdout, self.stderr = args, returncode, stdout, stderr

    def check_returncode(self) -> None:
        """Raises `CalledProcessError` unless the status was 0."""
        if self.returncode != 0:
            raise CalledProcessError(self.returncode, self.args, output=self.stdout, stderr=self.stderr)

    def __repr__(self) -> str:
        shown = (f"{name}={it!r}" for name, it in vars(self).items() if it is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


def run(*args: Any, **options: Any) -> None:
    """Raises `OSError`, which is how a program that cannot be started is always reported."""
    from errno import ENOTSUP

    raise OSError(ENOTSUP, "subprocesses are not supported")


class Popen:
    """A process. Making one raises `OSError`."""

    __class_getitem__: Any = classmethod(type(list[int]))
    __init__ = run


call = check_call = check_output = getoutput = getstatusoutput = run


def list2cmdline(seq: Any) -> str:
    """Arguments as one command line, quoted by the rules of Windows."""
    import os
    import re

    def quote(argument: str) -> str:
        escaped = re.sub(r'(?<!\\)(\\*)"', r'\1\1\\"', argument)
        if argument and " " not in argument and "\t" not in argument:
            return escaped
        return '"' + escaped + "\\" * (len(argument) - len(argument.rstrip("\\"))) + '"'

    return " ".join(quote(os.fsdecode(argument)) for argument in seq)
