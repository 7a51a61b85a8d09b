"""Runs what is typed at the debugger's prompt, in a frame of the program."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CONVENIENCE = "__pdb_convenience_variables"
_DOLLAR = re.compile(r"\$(?!\d)(\w+)")


def without_dollars(source: str) -> str:
    """The source with each `$name` looked up among the convenience variables, unless it is inside a
    string."""
    if "$" not in source:
        return source
    import ast

    try:
        tree = ast.parse(_DOLLAR.sub(lambda found: f"{CONVENIENCE}{found.start()}", source))
        in_code: Any = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    except SyntaxError:
        in_code = None

    def spelling(found: re.Match[str]) -> str:
        is_variable = in_code is None or f"{CONVENIENCE}{found.start()}" in in_code
        return f"{CONVENIENCE}[{found[1]!r}]" if is_variable else found[0]

    return _DOLLAR.sub(spelling, source)


def run(code: Any, frame: Any) -> Any:
    """Runs code with the frame's variables, which functions and generators inside it can also read."""
    outer, own = frame.f_globals, frame.f_locals
    if outer is own or not any(isinstance(constant, type(code)) for constant in code.co_consts):
        return eval(code, outer, own)
    merged = {**outer, **own}
    before = merged.copy()
    try:
        return eval(code, merged, own)
    finally:
        outer.update((name, value) for name, value in merged.items() if before.get(name, before) is not value)


def evaluate(expression: str, frame: Any) -> Any:
    """The value of an expression in the frame."""
    return run(compile(without_dollars(expression.strip()), "<string>", "eval", dont_inherit=True), frame)


def describe(error: BaseException) -> str:
    """The last line that a traceback of it would have."""
    from traceback import format_exception_only

    return format_exception_only(error)[-1].strip()


def syntax_error_in(expression: str) -> str | None:
    """What is wrong with an expression, if it cannot be compiled."""
    try:
        compile(without_dollars(expression), "<stdin>", "eval")
    except SyntaxError as error:
        return describe(error)
    return None


def safe_repr(value: object, expression: str) -> str:
    """The `repr` of the value of an expression, or a note of how that fails."""
    try:
        return repr(value)
    except Exception as error:  # noqa: BLE001
        return f"*** repr({expression}) failed: {describe(error)} ***"
