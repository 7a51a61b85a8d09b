"""Waiting for several files at once, by the best means that the system has."""

import select as _select
from abc import ABC, abstractmethod
from collections import namedtuple
from collections.abc import Mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

    type _Ready = list[tuple[SelectorKey, int]]

_KINDS = EVENT_READ, EVENT_WRITE = 1, 2

SelectorKey = namedtuple("SelectorKey", "fileobj fd events data")
SelectorKey.__doc__ = "A file, its descriptor, the events that are wanted of it, and whatever was attached."


class BaseSelector(ABC):
    """A set of files to wait for."""

    @abstractmethod
    def register(self, fileobj: Any, events: int, data: Any = None) -> SelectorKey:
        """Adds a file."""
        raise NotImplementedError

    @abstractmethod
    def unregister(self, fileobj: Any) -> SelectorKey:
        """Takes a file out."""
        raise NotImplementedError

    def modify(self, fileobj: Any, events: int, data: Any = None) -> SelectorKey:
        """Changes a file's events or data."""
        self.unregister(fileobj)
        return self.register(fileobj, events, data)

    @abstractmethod
    def select(self, timeout: float | None = None) -> _Ready:
        """Waits, and lists the key of each file that is ready, with its events."""
        raise NotImplementedError

    @abstractmethod
    def get_map(self) -> Any:
        """A mapping from the files to their keys, or None once closed."""
        raise NotImplementedError

    def get_key(self, fileobj: Any) -> Any:
        """A file's key."""
        if (keys := self.get_map()) is None:
            raise RuntimeError("Selector is closed")
        try:
            return keys[fileobj]
        except KeyError:
            raise KeyError(f"{fileobj!r} is not registered") from None

    def close(self) -> None:  # noqa: B027
        """Gives up whatever the selector holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _number(file: Any, keys: dict[int, SelectorKey]) -> Any:
    """A file's descriptor. One that has been closed is known by the key that it was given."""
    try:
        number = file if isinstance(file, int) else int(file.fileno())
    except AttributeError, TypeError, ValueError:
        number = None
    if number is not None and number >= 0:
        return number
    for key in keys.values():
        if key.fileobj is file:
            return key.fd
    raise ValueError(
        f"Invalid file object: {file!r}" if number is None else f"Invalid file descriptor: {number}"
    )


class _Keys(Mapping):  # type: ignore[type-arg]
    def __init__(self, keys: dict[int, SelectorKey]) -> None:
        self._keys = keys

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[int]:
        return iter(self._keys)

    def __getitem__(self, file: Any) -> SelectorKey:
        if (key := self._keys.get(_number(file, self._keys))) is None:
            raise KeyError(f"{file!r} is not registered")
        return key


def _check_events(events: int) -> None:
    if not events or events & ~(EVENT_READ | EVENT_WRITE):
        raise ValueError(f"Invalid events: {events!r}")


class _Selector(BaseSelector):
    """Keeps the keys. A subclass that has a set in the system keeps that in step through `_change`."""

    def __init__(self) -> None:
        self._keys: dict[int, SelectorKey] = {}
        self._map: Any = _Keys(self._keys)

    def _change(self, number: int, old_events: int, new_events: int) -> None:
        pass

    def _find(self, file: Any) -> SelectorKey:
        return _Keys(self._keys)[file]

    def register(self, fileobj: Any, events: int, data: Any = None) -> SelectorKey:
        _check_events(events)
        if (number := _number(fileobj, self._keys)) in self._keys:
            raise KeyError(f"{fileobj!r} (FD {number}) is already registered")
        self._change(number, 0, events)
        key = self._keys[number] = SelectorKey(fileobj, number, events, data)
        return key

    def unregister(self, fileobj: Any) -> SelectorKey:
        key = self._keys.pop(self._find(fileobj).fd)
        try:
            self._change(key.fd, key.events, 0)
        except OSError:
            # The file has been closed, which took it out already.
            return key
        return key

    def modify(self, fileobj: Any, events: int, data: Any = None) -> SelectorKey:
        key = self._find(fileobj)
        if events != key.events:
            _check_events(events)
            del self._keys[key.fd]
            self._change(key.fd, key.events, events)
        key = self._keys[key.fd] = SelectorKey(key.fileobj, key.fd, events, data)
        return key

    def get_map(self) -> Any:
        return self._map

    def close(self) -> None:
        self._keys.clear()
        self._map = None


class SelectSelector(_Selector):
    """A selector on `select.select`."""

    def select(self, timeout: float | None = None) -> _Ready:
        keys = self._keys
        readers, writers = ([it.fd for it in keys.values() if it.events & kind] for kind in _KINDS)
        readable, writable, _ = _select.select(readers, writers, [], timeout and max(timeout, 0))
        ready = dict.fromkeys(readable, EVENT_READ)
        for number in writable:
            ready[number] = ready.get(number, 0) | EVENT_WRITE
        return [(key, events & key.events) for it, events in ready.items() if (key := keys.get(it))]


class _KeptSelector(_Selector):
    """A selector on `poll` or `epoll`, which number their events alike."""

    _set: Any
    # The units of its timeouts in a second.
    _scale: int

    def _change(self, number: int, old_events: int, new_events: int) -> None:
        mask = (new_events & EVENT_READ and _select.POLLIN) | (new_events & EVENT_WRITE and _select.POLLOUT)
        if not new_events:
            self._set.unregister(number)
        elif old_events:
            self._set.modify(number, mask)
        else:
            self._set.register(number, mask)

    def select(self, timeout: float | None = None) -> _Ready:
        ready, keys = [], self._keys
        for number, mask in self._set.poll(timeout and max(timeout, 0) * self._scale):
            if (key := keys.get(number)) is not None:
                # An error or a hang-up counts as both.
                events = _PLAIN_EVENTS.get(mask, EVENT_READ | EVENT_WRITE)
                ready.append((key, events & key[2]))
        return ready


_PLAIN_EVENTS = {_select.POLLIN: EVENT_READ, _select.POLLOUT: EVENT_WRITE}


class PollSelector(_KeptSelector):
    """A selector on `select.poll`."""

    def __init__(self) -> None:
        super().__init__()
        self._set, self._scale = _select.poll(), 1000


class EpollSelector(_KeptSelector):
    """A selector on `select.epoll`."""

    def __init__(self) -> None:
        super().__init__()
        self._set, self._scale = _select.epoll(), 1

    def fileno(self) -> Any:
        """The selector's own descriptor."""
        return self._set.fileno()

    def close(self) -> None:
        self._set.close()
        super().close()


DefaultSelector = EpollSelector
