from types import CodeType

opmap: dict[str, int]

def instructions(
    code: CodeType, /
) -> list[tuple[int, tuple[int | None, object, str], int | None, bool]]: ...
def listing(code: CodeType, depth: int | None = None, /) -> str: ...
