from typing import Any

class ExpatError(Exception):
    code: int
    lineno: int
    offset: int

def __getattr__(name: str) -> Any: ...
