"""The part of the event loop that watches descriptors and signals.

A loop makes its selector when it is first given a descriptor, so one that has none works in the sandbox.
"""

from .base_events import BaseEventLoop, check_plain_callable
from .events import Handle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["EventLoop", "SelectorEventLoop"]

# A selector's events. The data of each key is a list of the file and its handles for those two.
READ, WRITE = 1, 2

_METHODS = {
    "_connections": """connect_accepted_socket create_connection create_datagram_endpoint
        create_unix_connection start_tls""",
    "_pipes": "connect_read_pipe connect_write_pipe",
    "_processes": "subprocess_exec subprocess_shell",
    "_server": "create_server create_unix_server",
    "_sockets": """getaddrinfo getnameinfo sendfile sock_accept sock_connect sock_recv sock_recv_into
        sock_recvfrom sock_recvfrom_into sock_sendall sock_sendfile sock_sendto""",
}


class _Deferred:
    """Stands for a method until its module is needed."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    def __get__(self, loop: Any, owner: Any = None) -> Any:
        function = getattr(__import__(f"asyncio.{self._module}", fromlist=[self._name]), self._name)
        setattr(BaseSelectorEventLoop, self._name, function)
        return function.__get__(loop, owner)


def _number(file: Any) -> int:
    try:
        return file if isinstance(file, int) else int(file.fileno())
    except AttributeError, TypeError, ValueError:
        raise ValueError(f"Invalid file object: {file!r}") from None


class BaseSelectorEventLoop(BaseEventLoop):
    """A loop that also calls back when a descriptor is ready or a signal has come."""

    def __init__(self, selector: Any = None) -> None:
        super().__init__()
        self._selector = selector
        self._watches: dict[int, list[Any]] = {}
        # The descriptors that open transports are in charge of.
        self._claimed: set[int] = set()
        self._signals: dict[int, Handle] = {}

    def _poll(self, timeout: float | None) -> None:
        if not self._is_watching:
            super()._poll(timeout)
            return
        ready = self._ready
        for key, events in self._selector.select(timeout):
            handles = key[3]
            if events & READ:
                ready.append(handles[READ])
            if events & WRITE:
                ready.append(handles[WRITE])

    def _watch(self, number: int, event: int, callback: Any, *args: Any, context: Any = None) -> Handle:
        self._check_open()
        if self._selector is None:
            from selectors import DefaultSelector

            self._selector = DefaultSelector()
        handle = Handle(callback, args, self, context)
        if (handles := self._watches.get(number)) is None:
            self._selector.register(number, event, handles := [None, None, None])
            self._watches[number], self._is_watching = handles, True
        elif handles[event] is None:
            self._selector.modify(number, READ | WRITE, handles)
        else:
            handles[event].cancel()
        handles[event] = handle
        return handle

    def _unwatch(self, number: int, event: int) -> bool:
        if (handles := self._watches.get(number)) is None or handles[event] is None:
            return False
        handles[event] = handles[event].cancel()
        if handles[other := (READ | WRITE) - event] is not None:
            try:
                self._selector.modify(number, other, handles)
                return True
            except OSError:
                # It has been closed, and the selector has dropped it.
                handles[other].cancel()
        else:
            self._selector.unregister(number)
        del self._watches[number]
        self._is_watching = bool(self._watches)
        return True

    def _unclaimed(self, file: Any) -> int:
        if (number := _number(file)) in self._claimed:
            raise RuntimeError(f"File descriptor {file!r} is used by transport")
        if number < 0:
            # It has been closed since it was added.
            return next((it for it, handles in self._watches.items() if handles[0] is file), number)
        return number

    def _add(self, file: Any, event: int, callback: Any, args: Any) -> None:
        self._watch(number := self._unclaimed(file), event, callback, *args)
        self._watches[number][0] = file

    def add_reader(self, fd: Any, callback: Any, *args: Any) -> None:
        """Has a callback called whenever a file can be read."""
        self._add(fd, READ, callback, args)

    def add_writer(self, fd: Any, callback: Any, *args: Any) -> None:
        """Has a callback called whenever a file can be written."""
        self._add(fd, WRITE, callback, args)

    def remove_reader(self, fd: Any) -> bool:
        """Undoes `add_reader`, and says whether there was anything to undo."""
        return self._unwatch(self._unclaimed(fd), READ)

    def remove_writer(self, fd: Any) -> bool:
        """Undoes `add_writer`, and says whether there was anything to undo."""
        return self._unwatch(self._unclaimed(fd), WRITE)

    def add_signal_handler(self, sig: int, callback: Any, *args: Any) -> None:
        """Has a callback called whenever a signal comes. It works only in the main thread."""
        check_plain_callable(callback, "add_signal_handler")
        self._check_open()
        handle = Handle(callback, args, self)
        _set_signal(sig, lambda *_: self._hand_in(handle))
        self._signals[sig] = handle

    def remove_signal_handler(self, sig: int) -> bool:
        """Gives a signal its default action again, and says whether it had a callback."""
        _check_signal(sig)
        if self._signals.pop(sig, None) is None:
            return False
        _set_signal(sig, None)
        return True

    def close(self) -> None:
        super().close()
        for number in [*self._signals]:
            self.remove_signal_handler(number)
        selector, self._selector, self._is_watching = self._selector, None, False
        self._watches.clear()
        if selector is not None:
            selector.close()


def _check_signal(number: int) -> Any:
    import signal

    if not isinstance(number, int):
        raise TypeError(f"sig must be an int, not {number!r}")
    if number not in signal.valid_signals():
        raise ValueError(f"invalid signal number {number}")
    return signal


def _set_signal(number: int, handler: Any) -> None:
    signal = _check_signal(number)
    default = signal.default_int_handler if number == signal.SIGINT else signal.SIG_DFL
    if number in (signal.SIGKILL, signal.SIGSTOP):
        raise RuntimeError(f"sig {number:d} cannot be caught")
    try:
        signal.signal(number, handler or default)
    except ValueError as error:
        raise RuntimeError(str(error)) from None


for _module, _names in _METHODS.items():
    for _name in _names.split():
        setattr(BaseSelectorEventLoop, _name, _Deferred(_module, _name))


class SelectorEventLoop(BaseSelectorEventLoop):
    """The standard loop."""


EventLoop = SelectorEventLoop
