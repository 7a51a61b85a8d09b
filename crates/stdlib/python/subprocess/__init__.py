"""Starting other programs, and talking to them."""

import sys

from ._errors import CalledProcessError, SubprocessError, TimeoutExpired
from ._popen import Popen, _active, _cleanup  # noqa: F401
from ._starting import DEVNULL, PIPE, STDOUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEVNULL", "PIPE", "STDOUT", "CalledProcessError", "CompletedProcess", "Popen", "SubprocessError"]
__all__ += ["TimeoutExpired", "call", "check_call", "check_output", "getoutput", "getstatusoutput", "run"]


class CompletedProcess:
    """What a process left behind."""

    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(self, args: Any, returncode: Any, stdout: Any = None, stderr: Any = None) -> None:
        self.args, self.returncode, self.stdout, self.stderr = args, returncode, stdout, stderr

    def check_returncode(self) -> None:
        """Raises `CalledProcessError` unless the status was 0."""
        if self.returncode != 0:
            raise CalledProcessError(self.returncode, self.args, output=self.stdout, stderr=self.stderr)

    def __repr__(self) -> str:
        shown = (f"{name}={it!r}" for name, it in vars(self).items() if it is not None)
        return f"{type(self).__name__}({', '.join(shown)})"


def run(
    *popenargs: Any,
    input: Any = None,
    capture_output: bool = False,
    timeout: float | None = None,
    check: bool = False,
    **options: Any,
) -> CompletedProcess:
    """Runs a program to its end. The other arguments are those of `Popen`."""
    if input is not None:
        if options.get("stdin") is not None:
            raise ValueError("stdin and input arguments may not both be used.")
        options["stdin"] = PIPE
    if capture_output:
        if options.get("stdout") is STDOUT:
            raise ValueError("STDOUT can only be used for stderr")
        if options.get("stdout") is not None or options.get("stderr") is not None:
            raise ValueError("stdout and stderr arguments may not be used with capture_output.")
        options.update(stdout=PIPE, stderr=PIPE)
    with Popen(*popenargs, **options) as process:
        try:
            output, errors = process.communicate(input, timeout=timeout)
        except BaseException:
            process.kill()
            raise
        completed = CompletedProcess(process.args, process.poll(), output, errors)
    if check:
        completed.check_returncode()
    return completed


def call(*popenargs: Any, timeout: float | None = None, **options: Any) -> Any:
    """Runs a program to its end, and returns its exit code."""
    with Popen(*popenargs, **options) as process:
        try:
            return process.wait(timeout=timeout)
        except BaseException:
            process.kill()
            raise


def check_call(*popenargs: Any, **options: Any) -> int:
    """Like `call`, but raises `CalledProcessError` unless the exit code is 0."""
    if code := call(*popenargs, **options):
        raise CalledProcessError(code, popenargs[0] if popenargs else options["args"])
    return 0


def check_output(*popenargs: Any, timeout: float | None = None, **options: Any) -> Any:
    """Like `check_call`, but returns what the program wrote to its standard output."""
    for taken in {"stdout", "check"} & options.keys():
        raise ValueError(f"{taken} argument not allowed, it will be overridden.")
    if options.get("input", ...) is None:
        is_text = any(map(options.get, ("text", "universal_newlines", "encoding", "errors")))
        options["input"] = "" if is_text else b""
    return run(*popenargs, stdout=PIPE, timeout=timeout, check=True, **options).stdout


def getstatusoutput(cmd: Any, *, encoding: str | None = None, errors: str | None = None) -> tuple[int, str]:
    """Runs a command in the shell, and returns its exit code and all that it wrote."""
    done = run(cmd, shell=True, text=True, stdout=PIPE, stderr=STDOUT, encoding=encoding, errors=errors)
    return done.returncode, done.stdout.removesuffix("\n")


def getoutput(cmd: Any, *, encoding: str | None = None, errors: str | None = None) -> str:
    """Runs a command in the shell, and returns all that it wrote."""
    return getstatusoutput(cmd, encoding=encoding, errors=errors)[1]


def _args_from_interpreter_flags() -> list[str]:
    """The flags that give another interpreter this one's settings."""
    names = {
        "B": "dont_write_bytecode",
        "E": "ignore_environment",
        "I": "isolated",
        "P": "safe_path",
        "q": "quiet",
        "O": "optimize",
        "S": "no_site",
        "b": "bytes_warning",
        "s": "no_user_site",
        "v": "verbose",
    }
    flags = ["-" + letter * times for letter, name in names.items() if (times := getattr(sys.flags, name))]
    flags += [f"-W{option}" for option in sys.warnoptions]
    return flags + [f"-X{name}" + f"={value}" * (value is not True) for name, value in sys._xoptions.items()]


def _optim_args_from_interpreter_flags() -> list[str]:
    """The same for `-O` alone, which setuptools asks for."""
    return ["-" + "O" * sys.flags.optimize] * bool(sys.flags.optimize)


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
