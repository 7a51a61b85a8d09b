class Spec:
    style: str
    separator: str
    precision: int | None
    is_alternate: bool
    needs_style: bool
    def assemble(self, is_negative: bool, whole: str, suffix: str, fraction: str | None = None, /) -> str: ...

def read_spec(text: str, /) -> Spec | None: ...
