"""The current loop, and handles on the callbacks that it has been given."""

import _asyncio
from _asyncio import _get_running_loop, _set_running_loop, get_running_loop  # noqa: F401

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "AbstractEventLoop",
    "Handle",
    "TimerHandle",
    "get_event_loop",
    "get_running_loop",
    "new_event_loop",
]
__all__ += ["AbstractServer", "set_event_loop"]


def _policy() -> Any:
    from . import _policies

    return _policies.current


def _abstract(self: Any, *args: Any, **kwargs: Any) -> Any:
    """An operation, which a subclass must supply."""
    raise NotImplementedError


async def _abstract_coroutine(self: Any, *args: Any, **kwargs: Any) -> Any:
    """An operation to await, which a subclass must supply."""
    raise NotImplementedError


class AbstractEventLoop:
    """What every event loop derives from."""

    run_forever = run_until_complete = stop = is_running = is_closed = close = _abstract
    call_soon = call_soon_threadsafe = call_later = call_at = time = _abstract
    create_future = create_task = get_task_factory = set_task_factory = _abstract
    run_in_executor = set_default_executor = get_debug = set_debug = _abstract
    add_reader = remove_reader = add_writer = remove_writer = _abstract
    add_signal_handler = remove_signal_handler = get_exception_handler = set_exception_handler = _abstract
    default_exception_handler = call_exception_handler = _abstract
    shutdown_asyncgens = shutdown_default_executor = getaddrinfo = getnameinfo = _abstract_coroutine
    create_connection = create_server = create_unix_connection = create_unix_server = _abstract_coroutine
    create_datagram_endpoint = connect_accepted_socket = sendfile = start_tls = _abstract_coroutine
    connect_read_pipe = connect_write_pipe = subprocess_exec = subprocess_shell = _abstract_coroutine
    sock_recv = sock_recv_into = sock_recvfrom = sock_recvfrom_into = sock_sendall = _abstract_coroutine
    sock_sendto = sock_connect = sock_accept = sock_sendfile = _abstract_coroutine


class AbstractServer:
    """What every server derives from."""

    close = close_clients = abort_clients = get_loop = is_serving = _abstract
    start_serving = serve_forever = wait_closed = _abstract_coroutine

    async def __aenter__(self) -> Any:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()
        await self.wait_closed()


def get_event_loop() -> Any:
    """The running loop, or else the one that was set for this thread."""
    loop = _get_running_loop()
    return _policy().get_event_loop() if loop is None else loop


def set_event_loop(loop: Any) -> None:
    """Sets the loop that is used while none is running."""
    _policy().set_event_loop(loop)


def new_event_loop() -> Any:
    """Makes a loop."""
    return _policy().new_event_loop()


def describe_call(callback: Any) -> str:
    text = f"{getattr(callback, '__qualname__', None) or repr(callback)}()"
    code = getattr(callback, "__code__", None)
    return f"{text} at {code.co_filename}:{code.co_firstlineno}" if code else text


class Handle(_asyncio.Handle):
    """A callback that is waiting for its turn."""

    __slots__ = ()

    def _report(self, callback: Any, error: BaseException) -> None:
        message = f"Exception in callback {describe_call(callback)}"
        self._loop.call_exception_handler({"message": message, "exception": error, "handle": self})

    def __repr__(self) -> str:
        when = [f"when={self.when()}"] if isinstance(self, TimerHandle) else []
        parts = ["cancelled", *when] if self.cancelled() else [*when, describe_call(self._callback)]
        return f"<{type(self).__name__} {' '.join(parts)}>"


class TimerHandle(Handle):
    """A callback that is waiting for a time."""

    __slots__ = ("_when",)

    def __init__(self, when: float, callback: Any, args: Any, loop: Any, context: Any = None) -> None:
        Handle.__init__(self, callback, args, loop, context)
        self._when = when

    def when(self) -> float:
        """When it is due, by the loop's clock."""
        return self._when

    def __lt__(self, other: TimerHandle) -> bool:
        return self._when < other._when

    def __le__(self, other: TimerHandle) -> bool:
        return self._when <= other._when
