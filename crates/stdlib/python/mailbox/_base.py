"""What every kind of mailbox shares: the mapping, locks, and writing safely."""

import email.generator
import email.message
import errno
import io
import os
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from types import GenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Error(Exception):
    """The base of the others."""


class NoSuchMailboxError(Error):
    """There is no mailbox at the path."""


class NotEmptyError(Error):
    """A folder that is to be removed holds something."""


class ExternalClashError(Error):
    """Another program holds the lock, or has changed the mailbox."""


class FormatError(Error):
    """A file is damaged, or a message cannot be stored in its format."""


def missing(key: Any) -> KeyError:
    """The error for a key that names nothing."""
    return KeyError(f"No message with key: {key}")


def flatten(message: Any) -> bytes:
    """The bytes of a message in any of the forms that `add` takes."""
    if isinstance(message, email.message.Message):
        email.generator.BytesGenerator(output := io.BytesIO(), False, 0).flatten(message)
        return output.getvalue()
    if hasattr(message, "read"):
        content = getattr(message, "buffer", message).read()
        return flatten(content).replace(b"\r\n", b"\n")
    if isinstance(message, str):
        if not message.isascii():
            raise ValueError("String input must be ASCII-only; use bytes or a Message instead")
        return message.encode()
    if not isinstance(message, bytes):
        raise TypeError(f"Invalid message type: {type(message)}")
    return message


def sync(file: Any) -> None:
    """Puts what has been written on the disk."""
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def replacing(path: str) -> Any:
    """A file that takes the place, the mode and the owner of another once it is whole."""
    folder, name = os.path.split(path := os.path.realpath(path))
    descriptor, temporary = tempfile.mkstemp(prefix=f".{name}.", dir=folder)
    try:
        with open(descriptor, "wb") as file:
            yield file
            sync(file)
        with suppress(FileNotFoundError):
            os.chmod(temporary, (old := os.stat(path)).st_mode)
            with suppress(AttributeError, OSError):
                os.chown(temporary, old.st_uid, old.st_gid)
        os.replace(temporary, path)
    except BaseException:
        os.remove(temporary)
        raise


def lock_open_file(file: Any) -> Any:
    """Takes the system's lock, where the host has such locks. Returns what releases it."""
    try:
        import fcntl
    except ImportError, PermissionError:
        return lambda: None
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno in (errno.EAGAIN, errno.EACCES, errno.EROFS):
            raise ExternalClashError(f"lockf: lock unavailable: {file.name}") from None
        raise
    return lambda: file.closed or fcntl.lockf(file, fcntl.LOCK_UN)


def take_locks(file: Any) -> Any:
    """Locks a file in both of the ways that mail programs do. Closing the result unlocks it."""
    with ExitStack() as held:
        held.callback(lock_open_file(file))
        try:
            open(f"{file.name}.lock", "xb").close()
            held.callback(os.remove, f"{file.name}.lock")
        except FileExistsError:
            raise ExternalClashError(f"dot lock unavailable: {file.name}") from None
        except OSError as error:
            # The folder of a system's spool is often closed to its users.
            if error.errno not in (errno.EACCES, errno.EROFS):
                raise
        return held.pop_all()


def _abstract(self: Any, *args: Any) -> Any:
    raise NotImplementedError("Method must be implemented by subclass")


class Mailbox:
    """Messages by key. Iterating gives the messages, and each is a copy."""

    __class_getitem__: Any = classmethod(GenericAlias)
    add: Any
    remove: Any
    iterkeys: Any
    __setitem__: Any
    __contains__: Any
    __len__: Any
    get_message: Any
    get_bytes: Any
    get_file: Any
    add = remove = iterkeys = __setitem__ = __contains__ = __len__ = _abstract
    get_message = get_bytes = get_file = flush = lock = unlock = close = _abstract

    def __init__(self, path: Any, factory: Any = None, create: bool = True) -> None:
        self._path: str = os.path.abspath(os.path.expanduser(path))
        self._factory = factory

    def __getitem__(self, key: Any) -> Any:
        if not self._factory:
            return self.get_message(key)
        with self.get_file(key) as file:
            return self._factory(file)

    def __delitem__(self, key: Any) -> None:
        self.remove(key)

    def __iter__(self) -> Any:
        return self.itervalues()

    def discard(self, key: Any) -> None:
        """Removes a message, if it is there."""
        with suppress(KeyError):
            self.remove(key)

    def get(self, key: Any, default: Any = None) -> Any:
        """A message, or the default."""
        with suppress(KeyError):
            return self[key]
        return default

    def get_string(self, key: Any) -> str:
        """A message as text."""
        return email.message_from_bytes(self.get_bytes(key)).as_string()

    def iteritems(self) -> Any:
        """Yields the keys with their messages, but for those that vanish meanwhile."""
        absent = object()
        return ((key, found) for key in self.iterkeys() if (found := self.get(key, absent)) is not absent)

    def itervalues(self) -> Any:
        """Yields the messages."""
        return (message for _, message in self.iteritems())

    def keys(self) -> list[Any]:
        """The keys."""
        return list(self.iterkeys())

    def values(self) -> list[Any]:
        """The messages."""
        return list(self.itervalues())

    def items(self) -> list[Any]:
        """The keys with their messages."""
        return list(self.iteritems())

    def clear(self) -> None:
        """Removes every message."""
        for key in self.keys():
            self.discard(key)

    def pop(self, key: Any, default: Any = None) -> Any:
        """Removes a message and returns it, or the default."""
        message = self.get(key, default)
        self.discard(key)
        return message

    def popitem(self) -> Any:
        """Removes some message, and returns its key and it."""
        if not (item := next(self.iteritems(), None)):
            raise KeyError("No messages in mailbox")
        self.discard(item[0])
        return item

    def update(self, arg: Any = None) -> None:
        """Replaces messages. The keys must be in use."""
        absent = False
        for key, message in getattr(arg, "iteritems", getattr(arg, "items", lambda: arg or ()))():
            try:
                self[key] = message
            except KeyError:
                absent = True
        if absent:
            raise KeyError("No message with key(s)")
