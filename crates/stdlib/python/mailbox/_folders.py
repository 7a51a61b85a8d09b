"""The mailboxes that are folders with a file for each message: Maildir and MH."""

import itertools
import os
import re
import shutil
import time
from contextlib import suppress
from os.path import isdir, join

from ._base import (
    FormatError,
    Mailbox,
    NoSuchMailboxError,
    NotEmptyError,
    flatten,
    lock_open_file,
    missing,
    replacing,
    sync,
    take_locks,
)
from ._messages import MaildirMessage, MHMessage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_deliveries = itertools.count(1)


def _create(path: str, data: bytes) -> None:
    with open(path, "xb") as file:
        try:
            file.write(data)
            sync(file)
        except BaseException:
            os.remove(path)
            raise


class _Folder(Mailbox):
    # The path of a message's file. It raises `KeyError` if there is none.
    _locate: Any
    # What starts the name of a folder inside this one.
    _PREFIX = ""

    def _make(self, create: bool) -> bool:
        """Makes the folder, and says whether it had to."""
        if os.path.exists(self._path):
            return False
        if not create:
            raise NoSuchMailboxError(self._path)
        os.mkdir(self._path, 0o700)
        return True

    def __contains__(self, key: Any) -> bool:
        with suppress(KeyError):
            return bool(self._locate(key))
        return False

    def __len__(self) -> int:
        return len(self.keys())

    def remove(self, key: Any) -> None:
        """Removes a message."""
        try:
            os.remove(self._locate(key))
        except FileNotFoundError:
            raise missing(key) from None

    def get_file(self, key: Any) -> Any:
        """A message's file, open for reading."""
        try:
            return open(self._locate(key), "rb")
        except FileNotFoundError:
            raise missing(key) from None

    def get_bytes(self, key: Any) -> Any:
        """A message as it is stored."""
        with self.get_file(key) as file:
            return file.read()

    def list_folders(self) -> list[str]:
        """The names of the folders in this one."""
        names = [name for name in os.listdir(self._path) if name.startswith(self._PREFIX)]
        return [name.removeprefix(self._PREFIX) for name in names if isdir(join(self._path, name))]

    def _inner(self, folder: str) -> str:
        name = self._PREFIX + os.fspath(folder)
        if os.path.isabs(name) or {"", ".", ".."}.intersection(name.split("/")):
            raise ValueError(f"not the name of a folder in the mailbox: {folder!r}")
        return join(self._path, name)

    def get_folder(self, folder: str) -> Any:
        """A folder in this one."""
        return type(self)(self._inner(folder), self._factory, False)

    def add_folder(self, folder: str) -> Any:
        """Makes a folder in this one, and returns it."""
        return type(self)(self._inner(folder), self._factory)

    def flush(self) -> None:
        """There is nothing to write, since each change is written at once."""

    def close(self) -> None:
        """Unlocks."""
        self.unlock()


class Maildir(_Folder):
    """A folder to which many programs can deliver at once."""

    colon, _PREFIX = ":", "."

    def __init__(self, dirname: Any, factory: Any = None, create: bool = True) -> None:
        super().__init__(dirname, factory, create)
        self._files: dict[str, str] = {}
        self._unread: Any = None
        if self._make(create):
            for name in "tmp", "new", "cur":
                os.mkdir(join(self._path, name), 0o700)

    def iterkeys(self) -> Any:
        """Yields the keys."""
        self._files = {
            entry.name.partition(self.colon)[0]: entry.path
            for subdir in ("cur", "new")
            for entry in os.scandir(join(self._path, subdir))
            if not entry.name.startswith(".") and not entry.is_dir()
        }
        return iter(list(self._files))

    def _locate(self, key: Any) -> str:
        if not os.path.exists(self._files.get(key, "")) and key not in self.iterkeys():
            raise missing(key)
        return self._files[key]

    def _place(self, subdir: str, key: str, info: str) -> str:
        if "/" in info:
            raise ValueError("info cannot contain a slash")
        return join(self._path, subdir, key + (info and self.colon + info))

    def _deliver(self, message: Any, key: Any = None) -> str:
        seconds, micros = divmod(time.time_ns() // 1000, 10**6)
        name = f"{seconds}.M{micros}R{os.urandom(8).hex()}Q{next(_deliveries)}.localhost"
        temporary, old = join(self._path, "tmp", name), None if key is None else self._locate(key)
        key = key or name
        if has_state := isinstance(message, MaildirMessage):
            path = self._place(message.get_subdir(), key, message.get_info())
        else:
            path = old or self._place("new", key, "")
        _create(temporary, flatten(message))
        if has_state:
            os.utime(temporary, (seconds, message.get_date()))
        # Over the old file first, so that the key never names two files, or none.
        os.replace(temporary, old or path)
        if old:
            os.replace(old, path)
        self._files[key] = path
        return str(key)

    def add(self, message: Any) -> str:
        """Adds a message, and returns its key."""
        return self._deliver(message)

    def __setitem__(self, key: Any, message: Any) -> None:
        self._locate(key)
        self._deliver(message, key)

    def _subdir(self, key: str) -> str:
        return os.path.basename(os.path.dirname(self._locate(key)))

    def get_message(self, key: Any) -> Any:
        """A message."""
        message = MaildirMessage(self.get_bytes(key))
        message.set_subdir(self._subdir(key))
        message.set_info(self.get_info(key))
        message.set_date(os.path.getmtime(self._locate(key)))
        return message

    def get_info(self, key: str) -> str:
        """What follows the colon in the name of a message's file."""
        return os.path.basename(self._locate(key)).partition(self.colon)[2]

    def set_info(self, key: str, info: str) -> None:
        """Renames a message's file."""
        if not isinstance(info, str):
            raise TypeError(f"info must be a string: {type(info)}")
        os.rename(self._locate(key), path := self._place(self._subdir(key), key, info))
        self._files[key] = path

    def get_flags(self, key: str) -> str:
        """A message's flags."""
        return info[2:] if (info := self.get_info(key)).startswith("2,") else ""

    def set_flags(self, key: str, flags: str) -> None:
        """Replaces a message's flags."""
        if not isinstance(flags, str):
            raise TypeError(f"flags must be a string: {type(flags)}")
        self.set_info(key, "2," + "".join(sorted(set(flags))))

    def add_flag(self, key: str, flag: str) -> None:
        """Sets some of a message's flags."""
        self.set_flags(key, self.get_flags(key) + flag)

    def remove_flag(self, key: str, flag: str) -> None:
        """Clears some of a message's flags."""
        if flags := self.get_flags(key):
            self.set_flags(key, "".join(letter for letter in flags if letter not in flag))

    def add_folder(self, folder: str) -> Any:
        """Makes a folder in this one, and returns it."""
        made = super().add_folder(folder)
        open(join(made._path, "maildirfolder"), "ab").close()
        return made

    def remove_folder(self, folder: str) -> None:
        """Removes an empty folder."""
        path = self._inner(folder)
        if any(name[0] != "." for subdir in ("new", "cur") for name in os.listdir(join(path, subdir))):
            raise NotEmptyError(f"Folder contains message(s): {folder}")
        for name in os.listdir(path):
            if name not in ("new", "cur", "tmp") and isdir(join(path, name)):
                raise NotEmptyError(f"Folder contains subdirectory '{folder}': {name}")
        shutil.rmtree(path)

    def clean(self) -> None:
        """Removes the temporary files that have not been read for 36 hours."""
        for entry in os.scandir(join(self._path, "tmp")):
            if entry.stat().st_atime < time.time() - 36 * 3600:
                os.remove(entry.path)

    def next(self) -> Any:
        """Each message in turn, and then None."""
        self._unread = self._unread or self.itervalues()
        return next(self._unread, None)

    def lock(self) -> None:
        """The format needs no lock."""

    unlock = lock


class MH(_Folder):
    """A folder of numbered messages, with named sequences of them."""

    def __init__(self, path: Any, factory: Any = None, create: bool = True) -> None:
        super().__init__(path, factory, create)
        self._last = 0, 0
        self._sequences = join(self._path, ".mh_sequences")
        self._locks: Any = None
        if self._make(create):
            _create(self._sequences, b"")

    def iterkeys(self) -> Any:
        """Yields the keys, in order."""
        return iter(sorted(int(name) for name in os.listdir(self._path) if name.isascii() and name.isdigit()))

    def _locate(self, key: Any) -> str:
        if not str(key).isdigit() or not os.path.exists(path := join(self._path, str(key))):
            raise missing(key)
        return path

    def add(self, message: Any) -> int:
        """Adds a message, and returns its key."""
        # The folder is listed again only if it has changed since the last message was added.
        key, changed = self._last
        if changed != os.stat(self._path).st_mtime_ns or key not in self or key + 1 in self:
            key = max(self.iterkeys(), default=0)
        _create(join(self._path, str(key := key + 1)), flatten(message))
        self._enrol(key, message)
        self._last = key, os.stat(self._path).st_mtime_ns
        return key

    def __setitem__(self, key: Any, message: Any) -> None:
        with replacing(self._locate(key)) as file:
            file.write(flatten(message))
        self._enrol(key, message)

    def _enrol(self, key: int, message: Any) -> None:
        if isinstance(message, MHMessage):
            sequences = {name: set(keys) - {key} for name, keys in self.get_sequences().items()}
            for name in message.get_sequences():
                sequences.setdefault(name, set()).add(key)
            self.set_sequences(sequences)

    def get_message(self, key: Any) -> MHMessage:
        """A message."""
        message = MHMessage(self.get_bytes(key))
        message.set_sequences(
            name for name, ranges in self._ranges().items() if any(int(key) in keys for keys in ranges)
        )
        return message

    def _ranges(self) -> dict[str, list[range]]:
        sequences = {}
        with (
            suppress(FileNotFoundError),
            open(self._sequences, encoding="utf-8-sig", errors="replace") as file,
        ):
            # As in a header, an indented line continues the one before.
            for line in filter(str.strip, re.sub(r"\n[ \t]", " ", file.read()).split("\n")):
                name, colon, rest = line.partition(":")
                found: Any = [re.fullmatch(r"(\d{1,20})(?:-(\d{1,20}))?", word) for word in rest.split()]
                if not colon or not all(found):
                    raise FormatError(f"Invalid sequence specification: {line.rstrip()}")
                sequences[name] = [range(int(ends[1]), int(ends[2] or ends[1]) + 1) for ends in found]
        return sequences

    def get_sequences(self) -> dict[str, list[int]]:
        """The keys in each sequence."""
        present = self.keys()
        return {
            name: members
            for name, ranges in self._ranges().items()
            if (members := [key for key in present if any(key in keys for keys in ranges)])
        }

    def set_sequences(self, sequences: Any) -> None:
        """Replaces all the sequences."""
        lines = []
        for name, keys in sequences.items():
            if re.search(r"^\s|[:\r\n]", name):
                raise ValueError(f"not the name of a sequence: {name!r}")
            groups = itertools.groupby(enumerate(sorted(set(keys))), lambda pair: pair[1] - pair[0])
            runs = [[key for _, key in group] for _, group in groups]
            if words := [f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs]:
                lines.append(f"{name}: {' '.join(words)}\n")
        with replacing(self._sequences) as file:
            file.write("".join(lines).encode())
        if self._locks:
            lock_open_file(self._locks.enter_context(open(self._sequences, "ab")))  # noqa: SIM115

    def pack(self) -> None:
        """Numbers the messages afresh, without gaps."""
        sequences, numbers = self.get_sequences(), {key: number for number, key in enumerate(self.keys(), 1)}
        for key, number in numbers.items():
            os.rename(join(self._path, str(key)), join(self._path, str(number)))
        if sequences:
            self.set_sequences({name: [numbers[key] for key in keys] for name, keys in sequences.items()})

    def remove_folder(self, folder: str) -> None:
        """Removes an empty folder."""
        if set(os.listdir(path := self._inner(folder))) - {".mh_sequences"}:
            raise NotEmptyError(f"Folder not empty: {self._path}")
        shutil.rmtree(path)

    def lock(self) -> None:
        """Keeps out other programs that lock."""
        if not self._locks:
            file = open(self._sequences, "ab")  # noqa: SIM115
            try:
                self._locks = take_locks(file)
            except BaseException:
                file.close()
                raise
            self._locks.enter_context(file)

    def unlock(self) -> None:
        """Lets other programs in."""
        locks, self._locks = self._locks, None
        if locks:
            locks.close()
