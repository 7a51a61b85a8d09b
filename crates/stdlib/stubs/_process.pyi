from os import get_blocking as get_blocking
from os import kill as kill
from os import killpg as killpg
from os import pipe as pipe
from os import set_blocking as set_blocking
from os import waitpid as waitpid
from typing import Any

def spawn(name: Any, programs: Any, arguments: Any, environment: Any, steps: Any, /) -> int: ...
def can_pass(fd: int, /) -> bool: ...
def await_exit(pid: int, timeout: float | None = None, /) -> bool: ...
