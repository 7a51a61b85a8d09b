"""The process that keeps a manager's objects, and calls their methods for others."""

import threading

from .. import connection, process
from ..context import AuthenticationError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How a request can end. A reply is one of these and a value.
RETURNED, RAISED, SHARED, BROKE = range(4)
_ALWAYS_EXPOSED = "__str__", "__repr__"


class Token:
    """Names a shared object."""

    __module__ = "multiprocessing.managers"

    def __init__(self, typeid: str, address: Any, id: str) -> None:
        self.typeid, self.address, self.id = typeid, address, id

    def __repr__(self) -> str:
        return f"Token(typeid={self.typeid!r}, address={self.address!r}, id={self.id!r})"


class _Entry:
    def __init__(self, obj: Any, exposed: tuple[str, ...], results: dict[str, str]) -> None:
        self.obj, self.exposed, self.results, self.holders = obj, exposed, results, 0


class Server:
    """Serves each connection in a thread of its own. A request names a method of this class."""

    __module__ = "multiprocessing.managers"
    _REQUESTS = "create", "call", "value", "hold", "let_go", "count", "shutdown"

    def __init__(
        self, registry: dict[str, Any], address: Any, authkey: bytes, serializer: str = "pickle"
    ) -> None:
        self.registry, self.authkey = registry, authkey
        self.listener = connection.Listener(address, backlog=128)
        self.address = self.listener.address
        self.stop_event, self._lock = threading.Event(), threading.RLock()
        self._entries: dict[str, _Entry] = {}

    def serve_forever(self) -> None:
        """Serves until it is shut down, and then raises `SystemExit`."""
        process.current_process()._manager_server = self  # type: ignore[attr-defined]
        threading.Thread(target=self._accept, daemon=True).start()
        try:
            self.stop_event.wait()
        except KeyboardInterrupt:
            pass
        raise SystemExit(0)

    def _accept(self) -> None:
        while not self.stop_event.is_set():
            try:
                threading.Thread(target=self._serve, args=(self.listener.accept(),), daemon=True).start()
            except OSError:
                self.stop_event.wait(0.01)

    def _serve(self, client: Any) -> None:
        try:
            with client:
                connection.deliver_challenge(client, self.authkey)
                connection.answer_challenge(client, self.authkey)
                while True:
                    self._answer(client, client.recv_bytes())
        except EOFError, OSError, AuthenticationError:
            pass

    def _answer(self, client: Any, message: bytes) -> None:
        import pickle

        name = None
        try:
            name, *args = pickle.loads(message)
            if name not in self._REQUESTS:
                raise ValueError(f"there is no request called {name!r}")
            client.send(getattr(self, name)(*args))
        except Exception:  # noqa: BLE001
            import traceback

            client.send((BROKE, traceback.format_exc()))
        if name == "shutdown":
            self.stop_event.set()

    def _share(self, typeid: str, obj: Any) -> tuple[int, Any]:
        _, exposed, results, _ = self.registry[typeid]
        if exposed is None:
            exposed = [name for name in dir(obj) if name[0] != "_" and callable(getattr(obj, name))]
        with self._lock:
            entry = self._entries.setdefault(
                f"{id(obj):x}", _Entry(obj, (*exposed, *(results or ())), results or {})
            )
            entry.holders += 1
        return SHARED, (typeid, f"{id(obj):x}", entry.exposed)

    def create(self, typeid: str, args: Any, options: Any) -> tuple[int, Any]:
        make = self.registry[typeid][0]
        return self._share(typeid, args[0] if make is None else make(*args, **options))

    def call(self, key: str, method: str, args: Any, options: Any) -> tuple[int, Any]:
        entry = self._entries[key]
        if method not in entry.exposed and method not in _ALWAYS_EXPOSED:
            raise AttributeError(
                f"method {method!r} of {type(entry.obj)!r} object is not in exposed={entry.exposed!r}"
            )
        try:
            result = getattr(entry.obj, method)(*args, **options)
        except Exception as failure:  # noqa: BLE001
            return RAISED, failure
        if method in entry.results:
            return self._share(entry.results[method], result)
        is_view = isinstance(result, (type({}.keys()), type({}.values()), type({}.items())))
        return RETURNED, list(result) if is_view else result

    def value(self, key: str) -> tuple[int, Any]:
        return RETURNED, self._entries[key].obj

    def hold(self, key: str) -> tuple[int, Any]:
        with self._lock:
            self._entries[key].holders += 1
        return RETURNED, None

    def let_go(self, key: str) -> tuple[int, Any]:
        with self._lock:
            self._entries[key].holders -= 1
            if not self._entries[key].holders:
                del self._entries[key]
        return RETURNED, None

    def count(self) -> tuple[int, Any]:
        return RETURNED, len(self._entries)

    def shutdown(self) -> tuple[int, Any]:
        return RETURNED, None
