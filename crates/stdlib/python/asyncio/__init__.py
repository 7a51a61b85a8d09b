"""Tasks that take turns on an event loop. There are no sockets, subprocesses or threads."""

from ._absent import *
from ._policies import *
from ._waiting import *
from .base_events import *
from .coroutines import *
from .events import *
from .events import _get_running_loop, _set_running_loop  # noqa: F401
from .exceptions import *
from .futures import *
from .locks import *
from .protocols import *
from .queues import *
from .runners import *
from .taskgroups import *
from .tasks import *
from .timeouts import *

__all__ = [name for name, it in globals().items() if name[0] != "_" and type(it).__name__ != "module"]
