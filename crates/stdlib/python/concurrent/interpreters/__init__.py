"""More interpreters in this process. Each has objects of its own, and can run on a core of its own."""

import atexit
import sys
from _interpreters import Child, current_id  # type: ignore[attr-defined]
from _weakref import ref
from marshal import dumps

from _lazy_names import exports

from ._crossing import InterpreterError, NotShareableError, main_file, pack, unpack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ExecutionFailed", "Interpreter", "InterpreterError", "InterpreterNotFoundError"]
__all__ += ["NotShareableError", "create", "get_current", "get_main", "is_shareable", "list_all"]
__all__ += ["Queue", "QueueEmpty", "QueueFull", "create_queue"]

# Weak references to the interpreters' handles, by number.
_known: dict[int, Any] = {}


class InterpreterNotFoundError(InterpreterError):
    """An interpreter has been closed."""


class ExecutionFailed(InterpreterError):
    """Code in another interpreter raised an exception, which `excinfo` describes."""

    def __init__(self, excinfo: Any, packed: bytes | None = None) -> None:
        super().__init__(excinfo.formatted)
        self.excinfo, self._packed = excinfo, packed

    def __str__(self) -> str:
        return (
            f"{self.excinfo.formatted}\n\nUncaught in the interpreter:\n\n{self.excinfo.errdisplay}".rstrip()
        )

    def _original(self) -> Any:
        """A copy of the exception, or None if it cannot cross."""
        try:
            return self._packed and unpack(self._packed)
        except NotShareableError:
            return None


class Interpreter:
    """An interpreter. Only its maker can run code in it, and it is closed when that drops it."""

    _id: int
    _child: Any = None
    _setup: Any = None

    def __new__(cls, id: int, /) -> Any:
        if (known := _known.get(id := range(id).stop)) and (handle := known()):
            return handle
        if id not in (0, current_id()):
            raise InterpreterNotFoundError(f"unrecognized interpreter ID {id}")
        return cls._make(id, None)

    @classmethod
    def _make(cls, id: int, child: Any) -> Any:
        made = object.__new__(cls)
        made._id, made._child = id, child
        _known[id] = ref(made)
        return made

    id = property(lambda self: self._id, doc="Its number.")
    whence = property(lambda self: "_interpreters module" if self._id else "runtime init", doc="Its origin.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._id})"

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> Any:
        return type(self), (self._id,)

    def _check_exists(self) -> None:
        if self._id not in _known:
            raise InterpreterNotFoundError(f"unrecognized interpreter ID {self._id}")

    def is_running(self) -> bool:
        """Whether it is running code."""
        self._check_exists()
        return self._child is None or self._child.is_running()

    def _ask(self, *request: Any) -> Any:
        if self.is_running():
            raise InterpreterError("interpreter already running")
        packed, self._setup = dumps((self._setup, pack(request))), None
        if (answer := self._child.call(packed)) is None:
            raise InterpreterError("the interpreter gave no answer")
        outcome, *details = unpack(answer)
        if outcome == "failed":
            raise ExecutionFailed(*details)
        if outcome == "unshareable":
            raise NotShareableError(*details)
        return details[0]

    def close(self) -> None:
        """Shuts it down."""
        self._check_exists()
        if self._child is None:
            raise InterpreterError(
                f"cannot destroy the {'current' if self._id == current_id() else 'main'} interpreter"
            )
        if not self._child.close():
            raise InterpreterError("interpreter running")
        del _known[self._id]

    def __del__(self) -> None:
        if self._child is not None and self._child.close():
            _known.pop(self._id, None)

    def prepare_main(self, ns: Any = None, /, **kwargs: Any) -> None:
        """Sets globals in its `__main__` to copies of some objects."""
        self._ask("bind", dict(ns or (), **kwargs))

    def exec(self, code: Any, /) -> None:
        """Runs source, a code object, or the body of a function without arguments, in its `__main__`."""
        if isinstance(code, str | bytes):
            # A syntax error is the caller's own.
            compile(code, "<script>", "exec")
        else:
            code = getattr(code, "__code__", code)
            if not hasattr(code, "co_code"):
                raise TypeError(f"unsupported script {code!r}")
            if code.co_argcount or code.co_kwonlyargcount or code.co_freevars:
                raise ValueError(f"code with {'a closure' if code.co_freevars else 'args'} not supported")
        self._ask("exec", code)

    def call(self, callable: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Makes a call in it, on copies of the arguments, and returns a copy of the result."""
        if not hasattr(type(callable), "__call__"):  # noqa: B004
            raise TypeError(f"expected a callable, got {callable!r}")
        return self._ask("call", callable, args, kwargs)

    def call_in_thread(self, callable: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Starts `call` in a new thread, and returns that."""
        from threading import Thread

        thread = Thread(target=self.call, args=(callable, *args), kwargs=kwargs)
        thread.start()
        return thread


def create() -> Any:
    """A new interpreter, with this one's `sys.path`, limits and grants."""
    child = Child()
    made = Interpreter._make(child.id, child)
    # It is set up with its first request, so that several can start at once.
    made._setup = [it for it in sys.path if type(it) is str], [*map(str, sys.argv)], main_file()
    return made


def get_current() -> Any:
    """The interpreter that is running this."""
    return Interpreter(current_id())


def get_main() -> Any:
    """The first interpreter."""
    return Interpreter(0)


def list_all() -> list[Any]:
    """The first interpreter, this one, and those that this one has made."""
    handles = {get_main(), get_current(), *filter(None, (it() for it in [*_known.values()]))}
    return sorted(handles, key=lambda it: it.id)


def is_shareable(obj: object) -> bool:
    """Whether an object is of a type that always crosses, and stays equal."""
    return type(obj) in (type(None), bool, int, float, str, bytes, tuple) or hasattr(type(obj), "_channel")


@atexit.register
def _close_all() -> None:
    for interpreter in list_all():
        interpreter.__del__()


__getattr__, __dir__ = exports(
    globals(),
    {"concurrent.interpreters._queues": "Queue QueueEmpty QueueFull create_queue"},
)
