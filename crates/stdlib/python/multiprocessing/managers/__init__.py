"""Managers: processes that keep objects for others to share."""

import array
import collections.abc
import queue
import threading
import time

from .. import ProcessError, connection, get_context, pool, process, util
from ._proxy import (
    AutoProxy,
    BaseProxy,
    IteratorProxy,
    MakeProxyType,
    RemoteError,  # noqa: F401
    ask,
    wrap,
)
from ._server import Server, Token

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

__all__ = ["BaseManager", "BaseProxy", "SyncManager", "Token"]

_NEW, _STARTED, _ENDED = range(3)


def _run_server(server: Any, settings: Any, report: Any, initializer: Any, initargs: Any) -> None:
    if initializer is not None:
        initializer(*initargs)
    serving = server(*settings)
    with report:
        report.send(serving.address)
    serving.serve_forever()


def _stop_server(child: Any, address: Any, authkey: bytes, patience: float | None) -> None:
    try:
        ask(address, authkey, "shutdown")
    except EOFError, OSError:
        pass
    for insist in child.terminate, child.kill:
        child.join(patience)
        insist()
    child.join()


class BaseManager:
    """Starts or reaches a server. Each type that is registered becomes a method that makes one there."""

    _registry: dict[str, Any] = {}  # noqa: RUF012
    _Server = Server

    def __init__(
        self,
        address: Any = None,
        authkey: bytes | None = None,
        serializer: str = "pickle",
        ctx: Any = None,
        *,
        shutdown_timeout: float | None = 1.0,
    ) -> None:
        if serializer != "pickle":
            raise NotImplementedError("only the 'pickle' serializer is supported")
        key = process.current_process().authkey if authkey is None else authkey
        self._address, self._authkey = address, process.AuthenticationString(key)
        self._context, self._patience, self._state = ctx, shutdown_timeout, _NEW
        self._process: Any = None

    address = property(lambda self: self._address)

    def _check_new(self) -> None:
        if self._state != _NEW:
            raise ProcessError(
                "Already started server" if self._state == _STARTED else "Manager has shut down"
            )

    def get_server(self) -> Any:
        """A server to run in this process."""
        self._check_new()
        return self._Server(self._registry, self._address, self._authkey)

    def connect(self) -> None:
        """Reaches a server that is running at the address."""
        connection.Client(self._address, authkey=self._authkey).close()
        self._state = _STARTED

    def start(self, initializer: Any = None, initargs: Any = ()) -> None:
        """Starts a server in a new process, which first calls `initializer`."""
        self._check_new()
        if initializer is not None and not callable(initializer):
            raise TypeError("initializer must be a callable")
        reader, writer = connection.Pipe(duplex=False)
        job = self._Server, (self._registry, self._address, self._authkey), writer, initializer, initargs
        child = self._process = (self._context or get_context()).Process(target=_run_server, args=job)
        child.name = f"{type(self).__name__}-{child.name.rpartition('-')[2]}"
        with reader:
            with writer:
                child.start()
            self._address, self._state = reader.recv(), _STARTED
        self._stop = util.Finalize(
            self, _stop_server, (child, self._address, self._authkey, self._patience), exitpriority=0
        )

    def shutdown(self) -> None:
        """Ends the server that `start` started."""
        if self._process is None:
            raise ProcessError("this manager has started no server")
        self._state = _ENDED
        self._stop()

    def join(self, timeout: float | None = None) -> None:
        """Waits for the server to end."""
        if self._process is not None:
            self._process.join(timeout)

    def _number_of_objects(self) -> Any:
        return ask(self._address, self._authkey, "count")[1]

    def __enter__(self) -> Self:
        if self._state != _STARTED:
            self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.shutdown()

    @classmethod
    def register(
        cls,
        typeid: str,
        callable: Any = None,
        proxytype: Any = None,
        exposed: Any = None,
        method_to_typeid: Any = None,
        create_method: bool = True,
    ) -> None:
        """Adds a type. `method_to_typeid` names the methods whose results are shared too, and their types."""
        exposed = exposed or getattr(proxytype, "_exposed_", None)
        results = method_to_typeid or getattr(proxytype, "_method_to_typeid_", None)
        cls._registry = cls._registry | {typeid: (callable, exposed, results, proxytype or AutoProxy)}

        def create(self: BaseManager, /, *args: Any, **options: Any) -> Any:
            if self._state != _STARTED:
                raise AssertionError("server not yet started")
            shared = ask(self._address, self._authkey, "create", typeid, args, options)[1]
            return wrap(shared, self._address, self._registry, self, self._authkey)

        if create_method:
            create.__name__ = create.__qualname__ = typeid
            setattr(cls, typeid, create)


class Namespace:
    """An object with whatever attributes it is given."""

    def __init__(self, /, **attributes: Any) -> None:
        vars(self).update(attributes)

    def __repr__(self) -> str:
        shown = sorted(f"{name}={it!r}" for name, it in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(shown)})"


class Value:
    """Holds one value."""

    def __init__(self, typecode: str, value: Any, lock: bool = True) -> None:
        self._typecode, self.value = typecode, value

    def get(self) -> Any:
        return self.value

    def set(self, value: Any) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._typecode!r}, {self.value!r})"


def Array(typecode: str, sequence: Any, lock: bool = True) -> Any:
    return array.array(typecode, sequence)


def _proxy(name: str, methods: str, in_place: str = "") -> Any:
    """The operators that are `in_place` give back the proxy, where the object would give itself."""

    def changing(operator: str) -> Any:
        def method(self: Any, other: Any) -> Any:
            self._callmethod(operator, (other,))
            return self

        return method

    made = MakeProxyType(name, f"{methods} {in_place}".split())
    made.__class_getitem__ = classmethod(type(list[int]))
    for operator in in_place.split():
        setattr(made, operator, changing(operator))
    return made


_ITEMS = "__len__ __getitem__ __setitem__"
_CONTAINER = "__contains__ __len__ clear copy pop"
ArrayProxy = _proxy("ArrayProxy", _ITEMS)
EventProxy = _proxy("EventProxy", "is_set set clear wait")
ListProxy = _proxy(
    "ListProxy",
    f"{_ITEMS} {_CONTAINER} __add__ __delitem__ __mul__ __reversed__ __rmul__ append count "
    "extend index insert remove reverse sort",
    "__iadd__ __imul__",
)
DictProxy = _proxy(
    "DictProxy",
    f"{_ITEMS} {_CONTAINER} __delitem__ __iter__ __or__ __reversed__ __ror__ fromkeys get items "
    "keys popitem setdefault update values",
    "__ior__",
)
SetProxy = _proxy(
    "SetProxy",
    f"{_CONTAINER} __and__ __ge__ __gt__ __iter__ __le__ __lt__ __or__ __rand__ __ror__ __rsub__ __rxor__ "
    "__sub__ __xor__ add difference difference_update discard intersection intersection_update isdisjoint "
    "issubset issuperset remove symmetric_difference symmetric_difference_update union update",
    "__iand__ __ior__ __isub__ __ixor__",
)
DictProxy._method_to_typeid_ = {"__iter__": "Iterator"}
collections.abc.MutableSequence.register(ListProxy)
collections.abc.MutableMapping.register(DictProxy)
collections.abc.MutableSet.register(SetProxy)


class ValueProxy(_proxy("ValueProxy", "get set")):  # type: ignore[misc]
    value = property(lambda self: self.get(), lambda self, value: self.set(value))


class AcquirerProxy(_proxy("AcquirerProxy", "acquire release locked")):  # type: ignore[misc]
    def acquire(self, blocking: bool = True, timeout: float | None = None) -> Any:
        return self._callmethod("acquire", (blocking,) if timeout is None else (blocking, timeout))

    __enter__ = acquire

    def __exit__(self, *details: object) -> None:
        self.release()


class ConditionProxy(AcquirerProxy, _proxy("ConditionProxy", "wait notify notify_all")):  # type: ignore[misc]
    _exposed_ = "acquire", "release", "locked", "wait", "notify", "notify_all"

    def wait_for(self, predicate: Any, timeout: float | None = None) -> Any:
        deadline = None if timeout is None else time.monotonic() + timeout
        while not (result := predicate()) and (deadline is None or time.monotonic() < deadline):
            self.wait(deadline and deadline - time.monotonic())
        return result


class BarrierProxy(_proxy("BarrierProxy", "wait abort reset")):  # type: ignore[misc]
    _exposed_ = "wait", "abort", "reset", "__getattribute__"

    def __getattr__(self, name: str) -> Any:
        if name not in ("parties", "n_waiting", "broken"):
            raise AttributeError(name)
        return self._callmethod("__getattribute__", (name,))


class NamespaceProxy(BaseProxy):
    """An attribute whose name starts with `_` is the proxy's own."""

    _exposed_ = "__getattribute__", "__setattr__", "__delattr__"

    def _pass_on(self, method: str, name: str, *value: Any) -> Any:
        return (
            getattr(object, method)(self, name, *value)
            if name[0] == "_"
            else self._callmethod(method, (name, *value))
        )

    def __getattr__(self, name: str) -> Any:
        return self._pass_on("__getattribute__", name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._pass_on("__setattr__", name, value)

    def __delattr__(self, name: str) -> None:
        self._pass_on("__delattr__", name)


_POOL_METHODS = "apply apply_async imap imap_unordered map map_async starmap starmap_async"


class PoolProxy(_proxy("PoolProxy", f"{_POOL_METHODS} close join terminate")):  # type: ignore[misc]
    _method_to_typeid_ = dict.fromkeys(("apply_async", "map_async", "starmap_async"), "AsyncResult")
    _method_to_typeid_ |= dict.fromkeys(("imap", "imap_unordered"), "Iterator")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.terminate()


class SyncManager(BaseManager):
    """A manager of lists, dicts, sets, namespaces, queues, locks and the like."""


_TYPES: list[Any] = [
    ("Queue", queue.Queue),
    ("JoinableQueue", queue.Queue),
    ("Event", threading.Event, EventProxy),
    *(
        (name, getattr(threading, name), AcquirerProxy)
        for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore")
    ),
    ("Condition", threading.Condition, ConditionProxy),
    ("Barrier", threading.Barrier, BarrierProxy),
    ("Pool", pool.Pool, PoolProxy),
    ("list", list, ListProxy),
    ("dict", dict, DictProxy),
    ("set", set, SetProxy),
    ("Value", Value, ValueProxy),
    ("Array", Array, ArrayProxy),
    ("Namespace", Namespace, NamespaceProxy),
]
for _row in _TYPES:
    SyncManager.register(*_row)
SyncManager.register("Iterator", proxytype=IteratorProxy, create_method=False)
SyncManager.register("AsyncResult", create_method=False)
