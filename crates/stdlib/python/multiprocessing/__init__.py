"""Running Python code in other processes, and sharing data with them."""

import sys

from . import context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [name for name in dir(context._default_context) if name[0] != "_"]
globals().update({name: getattr(context._default_context, name) for name in __all__ if name != "reducer"})
__all__.remove("reducer")

SUBDEBUG, SUBWARNING = 5, 25

# A child that is not forked runs the program under this name, and pickles name its classes so.
if "__main__" in sys.modules:
    sys.modules.setdefault("__mp_main__", sys.modules["__main__"])


def __getattr__(name: str) -> Any:
    if name in ("connection", "pool", "queues", "reducer", "reduction", "synchronize", "util"):
        return __import__(f"multiprocessing.{name.replace('reducer', 'reduction')}", fromlist=["__name__"])
    raise AttributeError(f"module 'multiprocessing' has no attribute {name!r}")
