"""The opcodes of this interpreter's stack bytecode."""

from _dis import operand_kinds as _kinds
from _dis import opmap, stack_effect

__all__ = ["EXTENDED_ARG", "HAVE_ARGUMENT", "cmp_op", "hasarg", "hascompare", "hasconst", "hasexc", "hasfree"]
__all__ += ["hasjabs", "hasjrel", "hasjump", "haslocal", "hasname", "opmap", "opname", "stack_effect"]

# Tools ask for this number. It never appears, since an operand of any size is part of its instruction.
EXTENDED_ARG = opmap["EXTENDED_ARG"] = 255

_names = {number: name for name, number in opmap.items()}
opname = [_names.get(number, f"<{number}>") for number in range(256)]
cmp_op = ("<", "<=", "==", "!=", ">", ">=")

hasarg = sorted(_kinds)
HAVE_ARGUMENT = hasarg[0]
hasconst, hasname, hasjump, _has_variable = (
    [number for number in hasarg if _kinds[number] == kind]
    for kind in ("constant", "name", "label", "variable")
)
hasfree = [number for number in _has_variable if not opname[number].endswith("_FAST")]
haslocal = [number for number in _has_variable if number not in hasfree]
hascompare, hasjrel = [opmap["COMPARE_OP"]], hasjump
hasjabs: list[int] = []
hasexc: list[int] = []
