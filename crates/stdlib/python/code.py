"""Building a prompt like the interpreter's own."""

import builtins
import sys
import traceback
from codeop import CommandCompiler, compile_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["InteractiveConsole", "InteractiveInterpreter", "compile_command", "interact"]


class InteractiveInterpreter:
    """Compiles and runs source in one namespace, and reports what goes wrong."""

    def __init__(self, locals: Any = None) -> None:
        self.locals = {"__name__": "__console__", "__doc__": None} if locals is None else locals
        self.compile = CommandCompiler()

    def runsource(self, source: str, filename: str = "<input>", symbol: str = "single") -> bool:
        """Runs source if it is complete. Returns whether more is needed."""
        try:
            if (code := self.compile(source, filename, symbol)) is None:
                return True
        except OverflowError, SyntaxError, ValueError:
            self.showsyntaxerror(filename, source=source)
        else:
            self.runcode(code)
        return False

    def runcode(self, code: Any) -> None:
        """Runs code. Only `SystemExit` gets out."""
        try:
            exec(code, self.locals)  # noqa: S102
        except SystemExit:
            raise
        except BaseException:  # noqa: BLE001
            self.showtraceback()

    def showsyntaxerror(self, filename: str | None = None, **kwargs: Any) -> None:
        """Reports the syntax error that is being handled."""
        error: Any = sys.exception()
        if isinstance(error, SyntaxError):
            lines = kwargs.get("source", "").splitlines()
            error.filename = filename or error.filename
            if not error.text and 0 < (error.lineno or 0) <= len(lines):
                error.text = lines[(error.lineno or 0) - 1]
        self._report(error.with_traceback(None))

    def showtraceback(self) -> None:
        """Reports the exception that is being handled, without this module's own frame."""
        error: Any = sys.exception()
        self._report(error.with_traceback(error.__traceback__.tb_next))

    def _report(self, error: Any) -> None:
        details = type(error), error, error.__traceback__
        vars(sys).update(
            zip(("last_type", "last_value", "last_traceback"), details, strict=True), last_exc=error
        )
        if sys.excepthook is sys.__excepthook__:
            self.write("".join(traceback.format_exception(error)))
            return
        try:
            sys.excepthook(*details)
        except SystemExit:
            raise
        except BaseException as second:  # noqa: BLE001
            second.__context__ = None
            trace = second.__traceback__ and second.__traceback__.tb_next
            print("Error in sys.excepthook:", file=sys.stderr)
            sys.__excepthook__(type(second), second.with_traceback(trace), trace)
            print("\nOriginal exception was:", file=sys.stderr)
            sys.__excepthook__(*details)

    def write(self, data: str) -> None:
        """Writes to standard error."""
        sys.stderr.write(data)


def _leave(code: Any = None) -> None:
    """Ends a console without closing standard input."""
    raise SystemExit(code)


class InteractiveConsole(InteractiveInterpreter):
    """Also prompts, and collects lines. With `local_exit`, `exit()` ends only the console."""

    def __init__(self, locals: Any = None, filename: str = "<console>", *, local_exit: bool = False) -> None:
        super().__init__(locals)
        self.filename, self.local_exit = filename, local_exit
        self.resetbuffer()

    def resetbuffer(self) -> None:
        """Forgets the lines so far."""
        self.buffer: list[str] = []

    def push(self, line: str, filename: str | None = None, _symbol: str = "single") -> bool:
        """Adds a line, and runs the lines if they are complete. Returns whether more are needed."""
        self.buffer.append(line)
        if not (
            needs_more := self.runsource("\n".join(self.buffer), filename or self.filename, symbol=_symbol)
        ):
            self.resetbuffer()
        return needs_more

    def raw_input(self, prompt: str = "") -> str:
        """Reads a line."""
        return input(prompt)

    def _converse(self) -> None:
        needs_more = False
        while True:
            try:
                try:
                    line = self.raw_input(sys.ps2 if needs_more else sys.ps1)  # type: ignore[arg-type]
                except EOFError:
                    break
                needs_more = self.push(line)
            except KeyboardInterrupt:
                self.write("\nKeyboardInterrupt\n")
                self.resetbuffer()
                needs_more = False
            except SystemExit:
                if not self.local_exit:
                    raise
                break
        self.write("\n")

    def interact(self, banner: Any = None, exitmsg: str | None = None) -> None:
        """Prompts until the input ends."""
        name = type(self).__name__
        prompts = {key: it for key, it in {"ps1": ">>> ", "ps2": "... "}.items() if not hasattr(sys, key)}
        exits = {key: it for key, it in vars(builtins).items() if key in ("exit", "quit") and self.local_exit}
        vars(sys).update(prompts)
        vars(builtins).update(dict.fromkeys(exits, _leave))
        if banner is None:
            hint = 'Type "help", "copyright", "credits" or "license" for more information.'
            banner = f"Python {sys.version} on {sys.platform}\n{hint}\n({name})"
        if banner:
            self.write(f"{banner}\n")
        try:
            self._converse()
        finally:
            vars(builtins).update(exits)
            for key in prompts:
                vars(sys).pop(key, None)
            if farewell := f"now exiting {name}..." if exitmsg is None else exitmsg:
                self.write(f"{farewell}\n")


def interact(
    banner: Any = None, readfunc: Any = None, local: Any = None, exitmsg: Any = None, local_exit: bool = False
) -> None:
    """Runs a console."""
    console: Any = InteractiveConsole(local, local_exit=local_exit)
    if readfunc is not None:
        console.raw_input = readfunc
    console.interact(banner, exitmsg)


if __name__ == "__main__":
    __import__("_commands").run("code")
