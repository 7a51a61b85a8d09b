from typing import Any

NAMES: list[str]

def __getattr__(name: str) -> Any: ...
