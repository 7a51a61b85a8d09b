from typing import Any

class Connection:
    in_transaction: bool
    def execute(self, sql: str, parameters: Any = ..., /) -> Any: ...

def __getattr__(name: str) -> Any: ...
