"""The primitives under `threading`."""

from threading import TIMEOUT_MAX, Lock, RLock, Thread, get_ident, get_native_id
from threading import local as _local  # noqa: F401

__all__ = ["TIMEOUT_MAX", "LockType", "RLock", "allocate_lock", "error", "get_ident", "get_native_id", "lock"]
__all__ += ["start_new_thread"]

LockType = lock = allocate_lock = Lock
error = RuntimeError


def start_new_thread(function: object, args: object, kwargs: object = None, /) -> None:
    """Raises `RuntimeError`."""
    Thread(name="refused").start()
