"""Shows the stack bytecode of functions, classes, modules and source text."""

import sys
from opcode import *
from opcode import __all__ as _opcode_names
from opcode import opname

from _dis import instructions as _instructions
from _dis import listing as _listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any, TextIO

__all__ = ["Bytecode", "Instruction", "Positions", "code_info", "dis", "disassemble", "disco", "distb"]
__all__ += ["findlinestarts", "get_instructions", "show_code"]
__all__ += _opcode_names  # noqa: PLE0605

_FLAG_BITS = {
    **dict(enumerate(["OPTIMIZED", "NEWLOCALS", "VARARGS", "VARKEYWORDS", "NESTED", "GENERATOR", "NOFREE"])),
    7: "COROUTINE",
    8: "ITERABLE_COROUTINE",
    9: "ASYNC_GENERATOR",
    26: "HAS_DOCSTRING",
    27: "METHOD",
}
COMPILER_FLAG_NAMES = {1 << bit: name for bit, name in _FLAG_BITS.items()}


class _Record(tuple):  # type: ignore[type-arg]
    """A tuple whose items can also be read by the names in `_fields`."""

    _fields: tuple[str, ...] = ()

    def __new__(cls, *values: object) -> Any:
        return super().__new__(cls, values + (None,) * (len(cls._fields) - len(values)))

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return self[self._fields.index(name)]

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"{type(self).__name__}({fields})"


class Positions(_Record):
    """The source that an instruction stands for."""

    _fields = ("lineno", "end_lineno", "col_offset", "end_col_offset")


class Instruction(_Record):
    """One instruction, with the value and the meaning of its argument."""

    _fields = (
        *("opname", "opcode", "arg", "argval", "argrepr", "offset", "starts_line"),
        *("line_number", "positions", "jump_target", "is_jump_target"),
    )


def _code_of(subject: Any) -> CodeType:
    if isinstance(subject, str):
        try:
            return compile(subject, "<disassembly>", "eval")
        except SyntaxError:
            pass
        return compile(subject, "<disassembly>", "exec")
    for attribute in ("__func__", "__code__", "gi_code", "cr_code", "ag_code"):
        subject = getattr(subject, attribute, subject)
    if not hasattr(subject, "co_code"):
        raise TypeError(f"don't know how to disassemble {type(subject).__name__} objects")
    code: CodeType = subject
    return code


def get_instructions(x: object, *, first_line: int | None = None) -> Iterator[Instruction]:
    """The instructions of a function, a generator, a code object or source text."""
    code = _code_of(x)
    shift = 0 if first_line is None else first_line - code.co_firstlineno
    found, previous = [], None
    for index, (row, place) in enumerate(zip(_instructions(code), code.co_positions(), strict=True)):
        opcode, argument, target, is_target = row
        line = place[0] and place[0] + shift
        where = (2 * index, line != previous, line, Positions(*place), target, is_target)
        found.append(Instruction(opname[opcode], opcode, *argument, *where))
        previous = line
    return iter(found)


def findlinestarts(code: CodeType) -> Iterator[tuple[int, int | None]]:
    """The offset at which each run of instructions from one line starts, and that line."""
    return ((start, line) for start, _, line in code.co_lines())


def disassemble(co: CodeType, lasti: int = -1, *, file: TextIO | None = None) -> None:
    """Prints one code object, without those nested in it."""
    print(_listing(co, 0), end="", file=file)


disco = disassemble


def distb(tb: Any = None, *, file: TextIO | None = None) -> None:
    """Prints the code of a traceback's frame, or that in which the last exception was raised."""
    dis(tb and tb.tb_frame.f_code, file=file, depth=0)


def dis(x: Any = None, *, file: TextIO | None = None, depth: int | None = None) -> None:
    """Prints the code of `x`, or with no argument that in which the last exception was raised."""
    if x is None:
        entry = getattr(getattr(sys, "last_exc", None), "__traceback__", None)
        if entry is None:
            raise RuntimeError("no last traceback to disassemble")
        while entry.tb_next is not None:
            entry = entry.tb_next
        x = entry.tb_frame.f_code
    if not isinstance(x, (type, type(sys))):
        print(_listing(_code_of(x), depth), end="", file=file)
        return
    for name, member in sorted(vars(x).items()):
        is_inner_class = isinstance(member, type) and member.__qualname__.startswith(
            f"{x.__qualname__}." if isinstance(x, type) else ""
        )
        if is_inner_class or hasattr(getattr(member, "__func__", member), "__code__"):
            print(f"Disassembly of {name}:", file=file)
            dis(member, file=file, depth=depth)
            print(file=file)


def code_info(x: object) -> str:
    """A code object's counts, constants and names."""
    code = _code_of(x)
    facts = {
        "Name": code.co_name,
        "Filename": code.co_filename,
        "Argument count": code.co_argcount,
        "Positional-only arguments": code.co_posonlyargcount,
        "Kw-only arguments": code.co_kwonlyargcount,
        "Number of locals": code.co_nlocals,
        "Stack size": code.co_stacksize,
        "Flags": hex(code.co_flags),
    }
    tables = {
        "Constants": tuple(map(repr, code.co_consts)),
        "Names": code.co_names,
        "Variable names": code.co_varnames,
        "Free variables": code.co_freevars,
        "Cell variables": code.co_cellvars,
    }
    lines = [f"{label + ':':18} {value}" for label, value in facts.items()]
    for label, items in tables.items():
        if items:
            lines += [f"{label}:", *(f"{index:4}: {item}" for index, item in enumerate(items))]
    return "\n".join(lines)


def show_code(co: object, *, file: TextIO | None = None) -> None:
    """Prints `code_info`."""
    print(code_info(co), file=file)


class Bytecode:
    """The instructions of one piece of code, to iterate over or print."""

    def __init__(self, x: object, *, first_line: int | None = None) -> None:
        self._subject = x
        self.codeobj = _code_of(x)
        self.first_line = self.codeobj.co_firstlineno if first_line is None else first_line

    def __iter__(self) -> Iterator[Instruction]:
        return get_instructions(self.codeobj, first_line=self.first_line)

    def __repr__(self) -> str:
        return f"Bytecode({self._subject!r})"

    def dis(self) -> str:
        """The listing, as text."""
        return str(_listing(self.codeobj.replace(co_firstlineno=self.first_line), 0))

    def info(self) -> str:
        """The code object's counts, constants and names."""
        return code_info(self.codeobj)


if __name__ == "__main__":
    with open(sys.argv[1] if sys.argv[1:] else 0, "rb") as _source:
        dis(compile(_source.read(), str(_source.name), "exec"))
