from types import CodeType

opmap: dict[str, int]

def instructions(code: CodeType, /) -> list[tuple[int, tuple[int | None, object, str], int | None, bool]]: ...
def listing(code: CodeType, depth: int | None = None, /) -> str: ...

operand_kinds: dict[int, str]

def stack_effect(opcode: int, oparg: int | None = None, /, *, jump: bool | None = None) -> int: ...
