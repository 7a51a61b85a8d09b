"""The lines of a failed expression, with marks under them. All offsets count bytes of UTF-8."""

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _parse(source: bytes) -> Any:
    try:
        return ast.parse(source.decode()).body[0]
    except SyntaxError, ValueError, IndexError, RecursionError:
        return None


def _span(source: bytes, node: Any) -> range:
    rows = source.split(b"\n")
    ends = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return range(*(sum(len(row) + 1 for row in rows[: line - 1]) + column for line, column in ends))


def _focus(code: bytes, shift: int) -> range | None:
    """The operator of a binary operation, or the brackets of a call or a subscript."""
    source = b"(" + code + b"\n)"
    match getattr(_parse(source), "value", None):
        case ast.BinOp(left=operand, right=right):
            limit = _span(source, right).start
        case ast.Call(func=operand) | ast.Subscript(value=operand):
            limit = 0
        case _:
            return None
    rest = source[_span(source, operand).stop :]
    while (rest := rest.lstrip(b" \t\f\n\\)")).startswith(b"#"):
        rest = rest.partition(b"\n")[2]
    start = len(source) - len(rest)
    stop = len(code) + 1 if not limit else start + 1 + (start + 1 < limit and rest[1] not in b" \t\n\\#")
    return range(start - 1 + shift, stop - 1 + shift)


def _is_only_call(source: bytes, failed: range) -> bool:
    match _parse(source):
        case ast.Return(ast.Call(ast.Name()) as call) | ast.Assign([ast.Name()], ast.Call() as call):
            return _span(source, call) == failed
    return False


def _width(character: str) -> int:
    if character.isascii():
        return 1
    from unicodedata import east_asian_width

    return 1 + (east_asian_width(character) in "WF")


def excerpt(lines: list[str], start: int, end: int) -> list[str]:
    """What to print for an expression from a column of the first line to one of the last."""
    margin = min(len(line) - len(line.lstrip()) for line in lines if line)
    rows = [line[margin:].encode(errors="replace") for line in lines]
    source, starts = b"\n".join(rows), [0]
    for row in rows[:-1]:
        starts.append(starts[-1] + len(row) + 1)
    failed = range(max(start - margin, 0), starts[-1] + max(end - margin, 0))
    code = source[failed.start : failed.stop]
    focus = _focus(code, failed.start)
    has_marks = (focus or code.strip() != source.strip()) and not _is_only_call(source, failed)
    telling = {0, len(rows) - 1}
    for offset in (focus.start, focus.stop) if focus else ():
        middle = source.count(b"\n", 0, offset)
        telling.update(range(max(middle - 1, 0), min(middle + 2, len(rows))))

    def render(index: int) -> list[str]:
        text, marks, offset = rows[index].decode(), "", starts[index]
        indent = len(text) - len(text.lstrip())
        for column, character in enumerate(text):
            if offset < failed.stop:
                mark = " " if column < indent or offset < failed.start else "~^"[offset in (focus or failed)]
                marks += mark * _width(character)
            offset += len(character.encode())
        return [text, marks] if has_marks else [text]

    shown, expected = [], 0
    for index in sorted(telling):
        if skipped := index - expected:
            shown += render(expected) if skipped == 1 else [f"...<{skipped} lines>..."]
        shown += render(index)
        expected = index + 1
    return shown
