"""What `pkg_resources` and other installers ask of CPython's module of this name."""

import sys
from _thread import RLock

# Imports do not take it, since each has a lock of its own. It keeps the packages that do from one another.
_lock = RLock()
acquire_lock, release_lock, lock_held = _lock.acquire, _lock.release, _lock.locked


def extension_suffixes() -> list[str]:
    return []


def is_builtin(name: str, /) -> int:
    return int(name in sys.builtin_module_names)


def is_frozen(name: str, /) -> bool:
    return name in sys.stdlib_module_names and not is_builtin(name)
