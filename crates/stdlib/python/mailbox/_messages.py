"""Messages, with the state that each format keeps for them."""

import calendar
import copy
import email
import email.message
import io
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class Message(email.message.Message):
    """A message made from another, or from text, bytes or a file."""

    # How a format spells the states that others have too. "new" is what no mail reader has yet listed.
    _SPELLINGS: ClassVar[dict[str, str]] = {}

    def __init__(self, message: Any = None) -> None:
        super().__init__()
        if isinstance(message, io.TextIOWrapper):
            message = message.buffer
        if hasattr(message, "read"):
            message = message.read()
        if isinstance(message, str):
            message = email.message_from_string(message)
        elif isinstance(message, bytes):
            message = email.message_from_bytes(message)
        elif isinstance(message, email.message.Message):
            message = copy.deepcopy(message)
        elif message is not None:
            raise TypeError(f"Invalid message type: {type(message)}")
        if message is not None:
            vars(self).update(vars(message))
        if not self._SPELLINGS or getattr(message, "_SPELLINGS", None) is self._SPELLINGS:
            return
        self._start()
        if isinstance(message, Message) and message._SPELLINGS:
            states, date = message._states(), message._delivery()
            if isinstance(message, _StatusMessage):
                del self["Status"], self["X-Status"]
            self._adopt([mark for state, mark in self._SPELLINGS.items() if state in states], date)

    def _start(self) -> None:
        """Sets the format's state as it is for a new message."""

    def _marks(self) -> Any:
        return ()

    def _delivery(self) -> Any:
        return None

    def _adopt(self, marks: list[str], date: Any) -> None:
        """Takes on the state of a message in another format."""

    def _states(self) -> set[str]:
        states = {state for state, mark in self._SPELLINGS.items() if mark in self._marks()}
        if "unseen" in self._SPELLINGS:
            return states | ({"old"} if "unseen" in states else {"old", "seen"})
        return states if "seen" in states else states | {"unseen"}


class MaildirMessage(Message):
    """A message with a subfolder, flags and a date of delivery."""

    _SPELLINGS: ClassVar[dict[str, str]] = {
        "old": "cur",
        "flagged": "F",
        "passed": "P",
        "replied": "R",
        "seen": "S",
        "deleted": "T",
    }

    def _start(self) -> None:
        self.__subdir, self.__info, self.__date = "new", "", time.time()

    def _marks(self) -> Any:
        return [self.__subdir, *self.get_flags()]

    def _delivery(self) -> Any:
        return self.__date

    def _adopt(self, marks: list[str], date: Any) -> None:
        self.set_subdir("cur" if "cur" in marks else "new")
        if flags := "".join(marks).removeprefix("cur"):
            self.set_flags(flags)
        if date is not None:
            self.set_date(date)

    def get_subdir(self) -> str:
        """Either "new" or "cur"."""
        return self.__subdir

    def set_subdir(self, subdir: str) -> None:
        """Sets the subfolder."""
        if subdir not in ("new", "cur"):
            raise ValueError(f"subdir must be 'new' or 'cur': {subdir}")
        self.__subdir = subdir

    def get_flags(self) -> str:
        """The flags, a letter each."""
        return self.__info[2:] if self.__info.startswith("2,") else ""

    def set_flags(self, flags: Any) -> None:
        """Replaces the flags."""
        self.__info = "2," + "".join(sorted(flags))

    def add_flag(self, flag: str) -> None:
        """Sets some flags."""
        self.set_flags({*self.get_flags(), *flag})

    def remove_flag(self, flag: str) -> None:
        """Clears some flags."""
        if flags := self.get_flags():
            self.set_flags(set(flags).difference(flag))

    def get_date(self) -> float:
        """The time of delivery."""
        return self.__date

    def set_date(self, date: Any) -> None:
        """Sets the time of delivery."""
        try:
            self.__date = float(date)
        except ValueError:
            raise TypeError(f"can't convert to float: {date}") from None

    def get_info(self) -> str:
        """What follows the colon in the file's name."""
        return self.__info

    def set_info(self, info: str) -> None:
        """Sets what follows the colon in the file's name."""
        if not isinstance(info, str):
            raise TypeError(f"info must be a string: {type(info)}")
        self.__info = info


class _StatusMessage(Message):
    """A message with a "From " line, whose flags are in its headers."""

    _SPELLINGS: ClassVar[dict[str, str]] = {
        "seen": "R",
        "old": "O",
        "deleted": "D",
        "flagged": "F",
        "replied": "A",
    }

    def _start(self) -> None:
        if (line := self.get_unixfrom() or "").startswith("From "):
            self.set_from(line[5:])
        else:
            self.set_from("MAILER-DAEMON", True)

    def _marks(self) -> Any:
        return self.get_flags()

    def _delivery(self) -> Any:
        try:
            date = " ".join(self.__sender.split()[-5:])
            return calendar.timegm(time.strptime(date, "%a %b %d %H:%M:%S %Y"))
        except ValueError:
            return None

    def _adopt(self, marks: list[str], date: Any) -> None:
        if marks:
            self.add_flag("".join(marks))
        if date is not None:
            self.set_from("MAILER-DAEMON", time.gmtime(date))

    def get_from(self) -> str:
        """The envelope's line, without "From "."""
        return self.__sender

    def set_from(self, from_: str, time_: Any = None) -> None:
        """Sets the envelope's line. `time_` is a time tuple to add to it, or True for now."""
        self.__sender: str = from_
        if time_ is not None:
            self.__sender += " " + time.asctime(time.gmtime() if time_ is True else time_)

    def get_flags(self) -> str:
        """The flags, a letter each."""
        return f"{self.get('Status', '')}{self.get('X-Status', '')}"

    def set_flags(self, flags: Any) -> None:
        """Replaces the flags."""
        for header, letters in (
            ("Status", "RO"),
            ("X-Status", ["D", "F", "A", *sorted({*flags} - {*"RODFA"})]),
        ):
            store = self.replace_header if header in self else self.add_header
            store(header, "".join(letter for letter in letters if letter in flags))

    def add_flag(self, flag: str) -> None:
        """Sets some flags."""
        self.set_flags({*self.get_flags(), *flag})

    def remove_flag(self, flag: str) -> None:
        """Clears some flags."""
        if flags := self.get_flags():
            self.set_flags(set(flags).difference(flag))


class mboxMessage(_StatusMessage):
    """A message of an mbox file."""


class MMDFMessage(_StatusMessage):
    """A message of an MMDF file."""


class _NamedMessage(Message):
    """A message whose state is a list of names."""

    def _start(self) -> None:
        self._names: list[str] = []

    def _marks(self) -> Any:
        return self._names

    def _adopt(self, marks: list[str], date: Any) -> None:
        self._names = list(dict.fromkeys(marks))

    def _add_name(self, what: str, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError(f"{what} must be a string: {type(name)}")
        if name not in self._names:
            self._names.append(name)

    def _remove_name(self, name: str) -> None:
        self._names = [other for other in self._names if other != name]


class MHMessage(_NamedMessage):
    """A message that belongs to sequences."""

    _SPELLINGS: ClassVar[dict[str, str]] = {"unseen": "unseen", "replied": "replied", "flagged": "flagged"}

    def get_sequences(self) -> list[str]:
        """The names of its sequences."""
        return list(self._names)

    def set_sequences(self, sequences: Any) -> None:
        """Replaces its sequences."""
        self._names = list(sequences)

    def add_sequence(self, sequence: str) -> None:
        """Joins a sequence."""
        self._add_name("sequence", sequence)

    def remove_sequence(self, sequence: str) -> None:
        """Leaves a sequence."""
        self._remove_name(sequence)


class BabylMessage(_NamedMessage):
    """A message with labels, and a second set of headers for showing."""

    _SPELLINGS: ClassVar[dict[str, str]] = {
        "unseen": "unseen",
        "passed": "forwarded",
        "replied": "answered",
        "deleted": "deleted",
    }

    def _start(self) -> None:
        super()._start()
        self.__visible = Message()

    def _states(self) -> set[str]:
        return super()._states() | ({"passed"} if "resent" in self._names else set())

    def get_labels(self) -> list[str]:
        """The labels."""
        return list(self._names)

    def set_labels(self, labels: Any) -> None:
        """Replaces the labels."""
        self._names = list(labels)

    def add_label(self, label: str) -> None:
        """Adds a label."""
        self._add_name("label", label)

    def remove_label(self, label: str) -> None:
        """Removes a label."""
        self._remove_name(label)

    def get_visible(self) -> Message:
        """A copy of the headers that are shown."""
        return Message(self.__visible)

    def set_visible(self, visible: Any) -> None:
        """Replaces the headers that are shown."""
        self.__visible = Message(visible)

    def update_visible(self) -> None:
        """Brings the headers that are shown into line with the real ones."""
        shown, self.__visible = self.__visible, Message()
        for name in [*shown.keys(), "Date", "From", "Reply-To", "To", "CC", "Subject"]:
            if name in self and name not in self.__visible:
                self.__visible[name] = self[name]
