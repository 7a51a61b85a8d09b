"""Tasks that take turns on an event loop. The parts for input and output are loaded at their first use."""

from _lazy_names import exports as _exports

from ._policies import *
from ._waiting import *
from .base_events import *
from .coroutines import *
from .events import *
from .events import _get_running_loop, _set_running_loop  # type: ignore[attr-defined]  # noqa: F401
from .exceptions import *
from .futures import *
from .locks import *
from .protocols import *
from .queues import *
from .runners import *
from .selector_events import *
from .taskgroups import *
from .tasks import *
from .threads import *
from .timeouts import *
from .transports import *

__all__ = [name for name, it in globals().items() if name[0] != "_" and type(it).__name__ != "module"]

_LAZY = {
    "asyncio._server": "Server",
    "asyncio.streams": """StreamReader StreamReaderProtocol StreamWriter open_connection open_unix_connection
        start_server start_unix_server streams""",
    "asyncio.subprocess": "create_subprocess_exec create_subprocess_shell subprocess",
    "asyncio.graph": """FrameCallGraphEntry FutureCallGraph capture_call_graph format_call_graph
        print_call_graph graph""",
    "asyncio.log": "log",
    "asyncio.trsock": "trsock",
}
__all__ += [it for home, names in _LAZY.items() for it in names.split() if not home.endswith("." + it)]
__getattr__, __dir__ = _exports(globals(), _LAZY)
