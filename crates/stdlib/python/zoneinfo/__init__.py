"""The IANA time zones, read from the system's TZif files or else from the `tzdata` package."""

import os
from _datetime import _changing_zone
from weakref import WeakValueDictionary

from ._tzif import read_zone

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = [
    "TZPATH",
    "InvalidTZPathWarning",
    "ZoneInfo",
    "ZoneInfoNotFoundError",
    "available_timezones",
    "reset_tzpath",
]

TZPATH: tuple[str, ...]
_SYSTEM_FOLDERS = "/usr/share/zoneinfo", "/usr/lib/zoneinfo", "/usr/share/lib/zoneinfo", "/etc/zoneinfo"
# So many of the latest zones stay cached even when nothing else holds them.
_KEPT = 8


class ZoneInfoNotFoundError(KeyError):
    """No zone has this key."""


class InvalidTZPathWarning(RuntimeWarning):
    """`PYTHONTZPATH` holds a relative path."""


def reset_tzpath(to: Any = None) -> None:
    """Sets the folders to search: by default those in `PYTHONTZPATH`, or else the system's."""
    global TZPATH
    if isinstance(to, (str, bytes)):
        raise TypeError(f"tzpaths must be a list or tuple, not {type(to)}: {to!r}")
    setting = os.environ.get("PYTHONTZPATH", os.pathsep.join(_SYSTEM_FOLDERS))
    folders = [*map(os.fspath, to)] if to is not None else setting.split(os.pathsep) if setting else []
    if relative := [folder for folder in folders if not os.path.isabs(folder)]:
        complaint = "\n    ".join(
            ["Paths should be absolute but found the following relative paths:", *relative]
        )
        if to is not None:
            raise ValueError(complaint)
        from warnings import warn

        warn(
            "Invalid paths specified in PYTHONTZPATH environment variable. " + complaint,
            InvalidTZPathWarning,
            stacklevel=2,
        )
    TZPATH = tuple(filter(os.path.isabs, folders))


def _folders() -> Any:
    yield from TZPATH
    try:
        yield from (os.path.join(folder, "zoneinfo") for folder in __import__("tzdata").__path__)
    except ImportError:
        pass


def _find(key: str) -> str:
    if os.path.isabs(key):
        raise ValueError(f"ZoneInfo keys may not be absolute paths, got: {key}")
    if os.path.normpath(key) != key:
        raise ValueError(f"ZoneInfo keys must be normalized relative paths, got: {key}")
    if key.partition("/")[0] in (".", ".."):
        raise ValueError(f"ZoneInfo keys must refer to subdirectories of TZPATH, got: {key}")
    for folder in _folders():
        if os.path.isfile(path := os.path.join(folder, key)):
            return path
    raise ZoneInfoNotFoundError(f"No time zone found with key {key}")


def _is_zone(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return file.read(4) == b"TZif"
    except OSError:
        return False


def available_timezones() -> set[str]:
    """The keys of all the zones that can be found."""
    keys = set()
    for root in _folders():
        for folder, inner, names in os.walk(root):
            inner[:] = [name for name in inner if folder != root or name not in ("posix", "right")]
            paths = [os.path.join(folder, name) for name in names]
            keys |= {os.path.relpath(path, root) for path in paths if _is_zone(path)}
    return keys - {"posixrules"}


class ZoneInfo(_changing_zone):  # type: ignore[misc]
    """A zone with its history. The same key gives the same object."""

    _cache: Any = WeakValueDictionary()  # noqa: RUF012
    _latest: dict[str, ZoneInfo] = {}  # noqa: RUF012
    _key_: str | None
    _file_: str | None = None
    _is_shared_ = False
    key = property(lambda self: self._key_)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._cache, cls._latest = WeakValueDictionary(), {}

    def __new__(cls, key: str) -> Any:
        if (zone := cls._cache.get(key)) is None:
            zone = cls._cache[key] = cls.no_cache(key)
            zone._is_shared_ = True
        cls._latest[key] = cls._latest.pop(key, zone)
        if len(cls._latest) > _KEPT:
            del cls._latest[next(iter(cls._latest))]
        return zone

    @classmethod
    def _read(cls, file: Any, key: str | None) -> Any:
        zone: Any = _changing_zone.__new__(cls)
        zone._key_ = key
        zone._load_(*read_zone(file.read()), cls is ZoneInfo)
        return zone

    @classmethod
    def no_cache(cls, key: str) -> Any:
        """A new object for a zone."""
        with open(_find(key), "rb") as file:
            return cls._read(file, key)

    @classmethod
    def from_file(cls, file_obj: Any, /, key: str | None = None) -> Any:
        """The zone in a binary file."""
        zone = cls._read(file_obj, key)
        zone._file_ = repr(file_obj)
        return zone

    @classmethod
    def clear_cache(cls, *, only_keys: Any = None) -> None:
        """Forgets some zones, or all."""
        for key in list(cls._cache if only_keys is None else only_keys):
            cls._cache.pop(key, None)
            cls._latest.pop(key, None)

    @classmethod
    def _unpickle(cls, key: str, is_shared: bool, /) -> Any:
        return cls(key) if is_shared else cls.no_cache(key)

    def __reduce__(self) -> Any:
        if self._file_:
            from pickle import PicklingError

            raise PicklingError("Cannot pickle a ZoneInfo file from a file stream.")
        return type(self)._unpickle, (self._key_, int(self._is_shared_))

    def __str__(self) -> str:
        return repr(self) if self._key_ is None else self._key_

    def __repr__(self) -> str:
        name = "zoneinfo.ZoneInfo" if type(self) is ZoneInfo else type(self).__name__
        return f"{name}.from_file({self._file_})" if self._key_ is None else f"{name}(key={self._key_!r})"


reset_tzpath()
