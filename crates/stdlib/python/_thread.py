"""The primitives under `threading`, for a program that has one thread."""

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["TIMEOUT_MAX", "LockType", "RLock", "allocate_lock", "error", "get_ident", "get_native_id", "lock"]
__all__ += ["start_new_thread"]

TIMEOUT_MAX = 9223372036.0
error = RuntimeError


def _wait_in_vain(timeout: float | None) -> bool:
    if timeout is None:
        raise RuntimeError("this wait would never end, because other threads are not supported")
    time.sleep(max(timeout, 0))
    return False


class _Guard:
    acquire: Callable[..., bool]
    release: Callable[..., None]

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()


class _Mutex(_Guard):
    _depth = 0
    _reentrant: bool
    _name: str
    _not_held: str

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        """Takes the lock, and says whether that worked."""
        if timeout != -1:
            if not blocking:
                raise ValueError("can't specify a timeout for a non-blocking call")
            if timeout < 0:
                raise ValueError("timeout value must be a non-negative number")
        if self._depth and not self._reentrant:
            return bool(blocking) and _wait_in_vain(None if timeout == -1 else timeout)
        self._depth += 1
        return True

    def release(self) -> None:
        """Undoes one `acquire`."""
        if not self._depth:
            raise RuntimeError(self._not_held)
        self._depth -= 1

    def locked(self) -> bool:
        """Whether the lock is held."""
        return self._depth > 0

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot pickle '{self._name}' object")

    def __repr__(self) -> str:
        holder = f" owner={int(self.locked())} count={self._depth}" * self._reentrant
        return f"<{'' if self._depth else 'un'}locked {self._name} object{holder} at {id(self):#x}>"


class lock(_Mutex):
    """A lock that can be held once."""

    _reentrant, _name, _not_held = False, "_thread.lock", "release unlocked lock"


class RLock(_Mutex):
    """A lock that its holder can take again."""

    _reentrant, _name, _not_held = True, "_thread.RLock", "cannot release un-acquired lock"


class _local:
    """Attributes that belong to the current thread."""

    def __new__(cls, /, *args: object, **kwargs: object) -> Any:
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError("Initialization arguments are not supported")
        return object.__new__(cls)

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle '_thread._local' object")


def get_ident() -> int:
    """The number of the one thread."""
    return 1


def start_new_thread(function: object, args: object, kwargs: object = None, /) -> None:
    """Raises `RuntimeError`."""
    raise RuntimeError("can't start new thread: threads are not supported")


LockType = allocate_lock = lock
get_native_id = get_ident
