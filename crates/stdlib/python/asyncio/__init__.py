"""Tasks that take turns on an event loop. Each part is loaded at its first use."""

from _lazy_names import exports as _exports

_LAZY = {
    "asyncio._policies": """AbstractEventLoopPolicy DefaultEventLoopPolicy get_event_loop_policy
        set_event_loop_policy""",
    "asyncio._server": "Server",
    "asyncio._waiting": """ALL_COMPLETED FIRST_COMPLETED FIRST_EXCEPTION as_completed gather shield wait
        wait_for""",
    "asyncio.base_events": "BaseEventLoop base_events",
    "asyncio.coroutines": "iscoroutine iscoroutinefunction coroutines",
    "asyncio.events": """AbstractEventLoop AbstractServer Handle TimerHandle get_event_loop get_running_loop
        new_event_loop set_event_loop _get_running_loop _set_running_loop events""",
    "asyncio.exceptions": """BrokenBarrierError CancelledError IncompleteReadError InvalidStateError
        LimitOverrunError SendfileNotAvailableError TimeoutError exceptions""",
    "asyncio.futures": "Future isfuture wrap_future futures",
    "asyncio.graph": """FrameCallGraphEntry FutureCallGraph capture_call_graph format_call_graph
        print_call_graph graph""",
    "asyncio.locks": "Barrier BoundedSemaphore Condition Event Lock Semaphore locks",
    "asyncio.log": "log",
    "asyncio.protocols": """BaseProtocol BufferedProtocol DatagramProtocol Protocol SubprocessProtocol
        protocols""",
    "asyncio.queues": "LifoQueue PriorityQueue Queue QueueEmpty QueueFull QueueShutDown queues",
    "asyncio.runners": "Runner run runners",
    "asyncio.selector_events": "EventLoop SelectorEventLoop selector_events",
    "asyncio.streams": """StreamReader StreamReaderProtocol StreamWriter open_connection
        open_unix_connection start_server start_unix_server streams""",
    "asyncio.subprocess": "create_subprocess_exec create_subprocess_shell subprocess",
    "asyncio.taskgroups": "TaskGroup taskgroups",
    "asyncio.tasks": """Task all_tasks create_eager_task_factory create_task current_task eager_task_factory
        ensure_future sleep tasks""",
    "asyncio.threads": "run_coroutine_threadsafe to_thread threads",
    "asyncio.timeouts": "Timeout timeout timeout_at timeouts",
    "asyncio.transports": """BaseTransport DatagramTransport ReadTransport SubprocessTransport Transport
        WriteTransport transports""",
    "asyncio.trsock": "trsock",
}
__all__ = [
    name for home, names in _LAZY.items() for name in names.split() if name[0] != "_" and name != home[8:]
]
__getattr__, __dir__ = _exports(globals(), _LAZY)
