"""Paths as objects."""

from _lazy_names import exports

_HOMES = {
    "pathlib._concrete": "Path PosixPath UnsupportedOperation WindowsPath",
    "pathlib._pure": "PurePath PurePosixPath PureWindowsPath",
}
__getattr__, __dir__ = exports(globals(), _HOMES)
__all__ = [name for names in _HOMES.values() for name in names.split()]
