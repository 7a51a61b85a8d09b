"""The protocols of `pathlib`."""

from typing import Protocol, runtime_checkable

__all__ = ["PathInfo"]


@runtime_checkable
class PathInfo(Protocol):
    """What `Path.info` gives."""

    def exists(self, *, follow_symlinks: bool = True) -> bool: ...
    def is_dir(self, *, follow_symlinks: bool = True) -> bool: ...
    def is_file(self, *, follow_symlinks: bool = True) -> bool: ...
    def is_symlink(self) -> bool: ...
