"""Compiling what is typed at a prompt, which may not be complete yet."""

import __future__

import re
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["CommandCompiler", "Compile", "compile_command"]

PyCF_DONT_IMPLY_DEDENT, PyCF_ONLY_AST = 0x200, 0x400
_FUTURE_FLAGS = sum({getattr(__future__, name).compiler_flag for name in __future__.all_feature_names})
_STILL_OPEN = re.compile("was never closed|unterminated triple-quoted|unexpected EOF")
_ENDINGS = (" pass", "pass", "finally: pass", "def _(): pass", " case _: pass", "except: pass")


def _failure(source: str, symbol: str) -> SyntaxError | None:
    try:
        compile(source, "<input>", symbol, PyCF_ONLY_AST, dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def _is_unfinished(source: str, symbol: str) -> bool:
    last = source.rpartition("\n")[2]
    if (error := _failure(source + "\n", symbol)) is None:
        if symbol == "eval" or not last:
            return False
        # A compound statement at a prompt goes on until an empty line.
        tree: Any = compile(source + "\n", "<input>", "exec", PyCF_ONLY_AST, dont_inherit=True)
        return symbol == "single" and any(hasattr(it, "body") or hasattr(it, "cases") for it in tree.body)
    if _STILL_OPEN.search(error.msg) or ("unterminated" in error.msg and last.endswith("\\")):
        return True
    lines = [line for line in source.split("\n") if line.strip()[:1] not in ("", "#")]
    if symbol == "eval" or not lines:
        return not lines
    # It is unfinished if one more line would make it whole, or would at least move the error past its end.
    depths = {line[: len(line) - len(line.lstrip())] for line in lines}
    errors = (_failure(f"{source}\n{depth}{ending}\n", "exec") for depth in depths for ending in _ENDINGS)
    return _failure(source + "\n", "exec") is not None and any(
        it is None or (it.msg.startswith("expected 'except'") and (it.lineno or 0) > source.count("\n") + 1)
        for it in errors
    )


def _compile_command(compiler: Any, source: str, filename: str, symbol: str) -> Any:
    if symbol != "eval" and all(line.strip()[:1] in ("", "#") for line in source.split("\n")):
        source = "pass"
    with warnings.catch_warnings(action="ignore"):
        if _is_unfinished(source, symbol):
            return None
    return compiler(source, filename, symbol)


def compile_command(source: str, filename: str = "<input>", symbol: str = "single", flags: int = 0) -> Any:
    """Code, or None if more lines could complete the source. It raises `SyntaxError` if none could."""
    return _compile_command(
        lambda text, name, mode: Compile()(text, name, mode, flags), source, filename, symbol
    )


class Compile:
    """Like `compile`, but a `__future__` statement stays in force for later calls."""

    def __init__(self) -> None:
        self.flags = PyCF_DONT_IMPLY_DEDENT

    def __call__(self, source: Any, filename: str, symbol: str, flags: int = 0, **kwargs: Any) -> Any:
        code = compile(source, filename, symbol, (flags | self.flags) & ~PyCF_DONT_IMPLY_DEDENT, True)
        self.flags |= getattr(code, "co_flags", 0) & _FUTURE_FLAGS
        return code


class CommandCompiler:
    """Like `compile_command`, but a `__future__` statement stays in force for later calls."""

    def __init__(self) -> None:
        self.compiler = Compile()

    def __call__(self, source: str, filename: str = "<input>", symbol: str = "single") -> Any:
        return _compile_command(self.compiler, source, filename, symbol)
