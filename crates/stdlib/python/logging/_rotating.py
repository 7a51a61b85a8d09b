"""Handlers that start new files from time to time."""

import os
import time

from ._output import FileHandler

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DAY = 86400


class BaseRotatingHandler(FileHandler):
    """Starts a new file whenever `shouldRollover` says so."""

    namer: Any = None
    rotator: Any = None

    def _rotate_and_write(self: Any, record: Any) -> None:
        if self.shouldRollover(record):
            self.doRollover()
        FileHandler.emit(self, record)

    def emit(self, record: Any) -> None:
        self._send(self._rotate_and_write, record)

    def rotation_filename(self, default_name: str) -> Any:
        """The name for an old file, as `namer` would have it."""
        return self.namer(default_name) if callable(self.namer) else default_name

    def rotate(self, source: str, dest: str) -> None:
        """Moves the current file away, or has `rotator` do that."""
        if callable(self.rotator):
            self.rotator(source, dest)
        elif os.path.exists(source):
            os.replace(source, dest)

    def _is_device(self) -> bool:
        return os.path.exists(self.baseFilename) and not os.path.isfile(self.baseFilename)


class RotatingFileHandler(BaseRotatingHandler):
    """Starts a new file before one would reach `maxBytes`. The old ones end in .1, .2 and so on."""

    def __init__(
        self,
        filename: Any,
        mode: str = "a",
        maxBytes: int = 0,
        backupCount: int = 0,
        encoding: Any = None,
        delay: bool = False,
        errors: Any = None,
    ) -> None:
        super().__init__(filename, "a" if maxBytes > 0 else mode, encoding, delay, errors)
        self.maxBytes, self.backupCount = maxBytes, backupCount

    def shouldRollover(self, record: Any) -> bool:
        """Whether a record would fill the file."""
        self.stream = self.stream or self._open()
        if self.maxBytes <= 0 or self._is_device() or not (size := self.stream.tell()):
            return False
        return bool(size + len(self.format(record)) + 1 >= self.maxBytes)

    def doRollover(self) -> None:
        """Renumbers the old files and starts a new one."""
        self._shut()
        names = [self.rotation_filename(f"{self.baseFilename}.{it}") for it in range(self.backupCount, 0, -1)]
        for older, newer in zip(names, names[1:], strict=False):  # noqa: RUF007
            if os.path.exists(newer):
                os.replace(newer, older)
        if names:
            if os.path.exists(names[-1]):
                os.remove(names[-1])
            self.rotate(self.baseFilename, names[-1])
        self.stream = None if self.delay else self._open()


class TimedRotatingFileHandler(BaseRotatingHandler):
    """Starts a new file at intervals. The old ones end in the time at which they began."""

    def __init__(
        self,
        filename: Any,
        when: str = "h",
        interval: int = 1,
        backupCount: int = 0,
        encoding: Any = None,
        delay: bool = False,
        utc: bool = False,
        atTime: Any = None,
        errors: Any = None,
    ) -> None:
        self.when = when = when.upper()
        self.backupCount, self.utc, self.atTime = backupCount, utc, atTime
        units = {
            "S": (1, "_%H-%M-%S"),
            "M": (60, "_%H-%M"),
            "H": (3600, "_%H"),
            "D": (_DAY, ""),
            "MIDNIGHT": (_DAY, ""),
        }
        if when.startswith("W"):
            if len(when) != 2:
                raise ValueError(
                    f"You must specify a day for weekly rollover from 0 to 6 (0 is Monday): {when}"
                )
            if when[1] not in "0123456":
                raise ValueError(f"Invalid day specified for weekly rollover: {when}")
            self.dayOfWeek, units[when] = int(when[1]), (7 * _DAY, "")
        if when not in units:
            raise ValueError(f"Invalid rollover interval specified: {when}")
        self.interval, self.suffix = units[when][0] * interval, "%Y-%m-%d" + units[when][1]
        super().__init__(filename, "a", encoding, delay, errors)
        path = self.baseFilename
        self.rolloverAt = self.computeRollover(
            int(os.stat(path).st_mtime if os.path.exists(path) else time.time())
        )

    def _fields(self, moment: float) -> Any:
        return time.gmtime(moment) if self.utc else time.localtime(moment)

    def computeRollover(self, currentTime: int) -> Any:
        """When the next file is due."""
        if len(self.when) == 1:
            return currentTime + self.interval
        now, at = self._fields(currentTime), self.atTime
        wanted = at.hour * 3600 + at.minute * 60 + at.second if at else _DAY
        days, period = (
            (0, _DAY) if self.when == "MIDNIGHT" else ((self.dayOfWeek - now.tm_wday) % 7, 7 * _DAY)
        )
        wait = days * _DAY + wanted - (now.tm_hour * 3600 + now.tm_min * 60 + now.tm_sec)
        due = currentTime + (wait if wait > 0 else wait + period) + self.interval - period
        # The clocks may change in between, and may skip the very hour.
        offset = self._fields(due).tm_gmtoff
        shifted = due + now.tm_gmtoff - offset
        return shifted if self._fields(shifted).tm_gmtoff == offset else due

    def shouldRollover(self, record: Any) -> bool:
        """Whether the next file is due."""
        return time.time() >= self.rolloverAt and not self._is_device()

    def getFilesToDelete(self) -> list[str]:
        """The old files beyond `backupCount`."""
        import re

        shape = re.sub("%.", lambda it: r"\d{4}" if it[0] == "%Y" else r"\d\d", re.escape(self.suffix))
        folder = os.path.dirname(self.baseFilename)

        def is_backup(name: str) -> bool:
            made = (
                self.rotation_filename(f"{self.baseFilename}.{it}")
                for it in re.findall(f"(?=({shape}))", name)
            )
            return name in map(os.path.basename, made)

        names = sorted(filter(is_backup, os.listdir(folder)))
        return [os.path.join(folder, name) for name in names[: max(len(names) - self.backupCount, 0)]]

    def doRollover(self) -> None:
        """Dates the current file, deletes the oldest and starts a new one."""
        began = self.rolloverAt - self.interval
        if len(self.when) > 1:
            began += self._fields(self.rolloverAt).tm_gmtoff - self._fields(began).tm_gmtoff
        name = self.rotation_filename(
            f"{self.baseFilename}.{time.strftime(self.suffix, self._fields(began))}"
        )
        if os.path.exists(name):
            return
        self._shut()
        self.rotate(self.baseFilename, name)
        for old in self.getFilesToDelete() if self.backupCount > 0 else ():
            os.remove(old)
        self.stream = None if self.delay else self._open()
        self.rolloverAt = self.computeRollover(int(time.time()))
