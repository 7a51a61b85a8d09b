"""Proxies, which pass calls on to an object in a manager's process."""

import os
import threading

from .. import connection, context, process, util
from ._server import BROKE, RAISED, SHARED, Token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each thread has its own connections, so that a call that waits holds up no other, and a lock knows its
# holder.
_threads: Any = threading.local()


class RemoteError(Exception):
    """The manager's process could not carry out a request. The argument is its traceback."""

    __module__ = "multiprocessing.managers"

    def __str__(self) -> str:
        return f"\n{'-' * 75}\n{self.args[0]}{'-' * 75}"


def ask(address: Any, authkey: bytes, *request: Any) -> tuple[int, Any]:
    """Makes a request of the server at an address."""
    server = getattr(process.current_process(), "_manager_server", None)
    if server and server.address == address and request[0] in ("hold", "let_go"):
        return getattr(server, request[0])(*request[1:])  # type: ignore[no-any-return]
    idle = _threads.__dict__.setdefault(os.getpid(), {})
    # It is taken out while in use, since a finalizer may make a request in the middle of this one.
    channel = idle.pop(address, None) or connection.Client(address, authkey=authkey)
    channel.send(request)
    reply = channel.recv_bytes()
    if request[0] != "shutdown":
        idle[address] = channel
    kind, value = connection.reduction.ForkingPickler.loads(reply)  # type: ignore[attr-defined]
    if kind in (RAISED, BROKE):
        raise value if kind == RAISED else RemoteError(value)
    return kind, value


def _let_go(token: Any, authkey: bytes) -> None:
    try:
        ask(token.address, authkey, "let_go", token.id)
    except EOFError, OSError, RemoteError:
        # The server has ended, and the object with it.
        pass


class BaseProxy:
    """Stands for a shared object, which lives for as long as any proxy of it does."""

    __module__ = "multiprocessing.managers"

    def __init__(
        self,
        token: Any,
        serializer: str = "pickle",
        manager: Any = None,
        authkey: bytes | None = None,
        exposed: Any = None,
        incref: bool = True,
    ) -> None:
        key = process.AuthenticationString(
            authkey or (manager._authkey if manager else process.current_process().authkey)
        )
        vars(self).update(_token=token, _manager=manager, _authkey=key, _exposed=exposed)
        self._token: Any
        self._manager: Any
        self._authkey: bytes
        self._exposed: Any
        self._hold(incref)
        util.register_after_fork(self, BaseProxy._hold_again)

    def _hold(self, asks: bool) -> None:
        if asks:
            ask(self._token.address, self._authkey, "hold", self._token.id)
        util.Finalize(self, _let_go, (self._token, self._authkey), exitpriority=10)

    def _hold_again(self) -> None:
        try:
            self._hold(True)
        except EOFError, OSError, RemoteError:
            pass

    def _callmethod(self, methodname: str, args: Any = (), kwds: Any = None) -> Any:
        """Calls a method of the shared object."""
        kind, value = ask(
            self._token.address, self._authkey, "call", self._token.id, methodname, args, kwds or {}
        )
        if kind != SHARED:
            return value
        registry = self._manager._registry if self._manager else {}
        return wrap(value, self._token.address, registry, self._manager, self._authkey)

    def _getvalue(self) -> Any:
        """A copy of the shared object."""
        return ask(self._token.address, self._authkey, "value", self._token.id)[1]

    def __reduce__(self) -> tuple[Any, ...]:
        key = self._authkey if context.get_spawning_popen() is not None else None
        kind = AutoProxy if getattr(self, "_is_automatic", False) else type(self)
        return _rebuild, (kind, self._token, key, self._exposed)

    def __deepcopy__(self, memo: Any) -> Any:
        import copy

        return copy.deepcopy(self._getvalue(), memo)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object, typeid {self._token.typeid!r} at {id(self):#x}>"

    def __str__(self) -> Any:
        try:
            return self._callmethod("__repr__")
        except EOFError, OSError, RemoteError:
            return repr(self)[:-1] + "; '__str__()' failed>"


def _rebuild(kind: Any, token: Any, authkey: bytes | None, exposed: Any) -> Any:
    server = getattr(process.current_process(), "_manager_server", None)
    if server and server.address == token.address:
        authkey = server.authkey
    return kind(token, "pickle", authkey=authkey, exposed=exposed)


def wrap(
    shared: tuple[str, str, Any], address: Any, registry: dict[str, Any], manager: Any, authkey: bytes
) -> Any:
    """A proxy for an object that the server has just shared, and already counts as held."""
    typeid, key, exposed = shared
    kind = registry[typeid][3] if typeid in registry else IteratorProxy if typeid == "Iterator" else AutoProxy
    return kind(
        Token(typeid, address, key), "pickle", manager=manager, authkey=authkey, exposed=exposed, incref=False
    )


def _passing_on(name: str) -> Any:
    def method(self: BaseProxy, /, *args: Any, **options: Any) -> Any:
        return self._callmethod(name, args, options)

    method.__name__ = method.__qualname__ = name
    return method


def MakeProxyType(name: str, exposed: Any) -> Any:
    """A class of proxies that pass on the methods with these names."""
    members = {"__module__": "multiprocessing.managers", "_exposed_": tuple(exposed)}
    return type(name, (BaseProxy,), {method: _passing_on(method) for method in exposed} | members)


_automatic: dict[Any, Any] = {}


def AutoProxy(
    token: Any,
    serializer: str,
    manager: Any = None,
    authkey: Any = None,
    exposed: Any = (),
    incref: bool = True,
) -> Any:
    """A proxy with the methods that the server exposes."""
    if (key := (f"AutoProxy[{token.typeid}]", tuple(exposed))) not in _automatic:
        _automatic[key] = MakeProxyType(*key)
        _automatic[key]._is_automatic = True
    return _automatic[key](token, serializer, manager, authkey, exposed, incref)


class IteratorProxy(MakeProxyType("IteratorProxy", ["__next__", "send", "throw", "close"])):  # type: ignore[misc]
    def __iter__(self) -> Any:
        return self
