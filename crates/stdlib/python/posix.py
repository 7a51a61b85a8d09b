"""The system's calls, which programs reach through `os`."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

environ = dict(os.environb)


def __getattr__(name: str) -> Any:
    if name.startswith("__") and name != "__all__":
        raise AttributeError(f"module 'posix' has no attribute {name!r}")
    return getattr(os, name)


def __dir__() -> list[str]:
    return dir(os)
