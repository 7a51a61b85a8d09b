"""Paths as objects."""

from ._concrete import Path, PosixPath, UnsupportedOperation, WindowsPath
from ._pure import PurePath, PurePosixPath, PureWindowsPath

__all__ = [
    "Path", "PosixPath", "PurePath", "PurePosixPath", "PureWindowsPath", "UnsupportedOperation",
    "WindowsPath",
]  # fmt: skip
