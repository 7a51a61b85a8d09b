"""What would need sockets, subprocesses or threads. Each raises an error that says so."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def refusals(**needs: str) -> dict[str, Any]:
    """Functions by name. Each argument lists the names that would need what it is called."""

    def refusal(name: str, need: str) -> Any:
        def refuse(*args: Any, **kwargs: Any) -> None:
            raise NotImplementedError(f"{name}() needs {need}, which are not supported")

        refuse.__name__ = refuse.__qualname__ = name
        return refuse

    return {name: refusal(name, need) for need, names in needs.items() for name in names.split()}


_REFUSED = refusals(
    sockets="open_connection open_unix_connection start_server start_unix_server",
    subprocesses="create_subprocess_exec create_subprocess_shell",
    threads="run_coroutine_threadsafe to_thread",
)
_REFUSED |= {
    name: type(name, (), {"__init__": refuse, "__module__": "asyncio"})
    for name, refuse in refusals(sockets="Server StreamReader StreamWriter").items()
}
globals().update(_REFUSED)
__all__ = [*_REFUSED]  # noqa: PLE0604
