"""The half of `TarFile` that puts members on the disk."""

import builtins
import os
import stat
import sys

from . import _constants as tar
from ._constants import ExtractError
from ._filters import NAMED, FilterError, LinkFallbackError, data_filter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def copyfileobj(
    src: Any, dst: Any, length: int | None = None, exception: Any = OSError, bufsize: int | None = None
) -> None:
    """Copies `length` bytes, or all."""
    left = sys.maxsize if length is None else length
    while left and (piece := src.read(min(left, bufsize or 1 << 16))):
        dst.write(piece)
        left -= len(piece)
    if left and length is not None:
        raise exception("unexpected end of data")


def account(module: str, function: str, key: Any, field: int, fallback: Any) -> Any:
    """A user's or a group's name or number, if the system knows it."""
    try:
        return getattr(__import__(module), function)(key)[field]
    except ImportError, KeyError, OSError, TypeError, ValueError:
        return fallback


class Extracting:
    """Each kind of member has a `make` method, which a subclass can replace."""

    errorlevel, debug = 1, 0
    extraction_filter: Any = None

    def _dbg(self, level: int, message: str) -> None:
        if level <= self.debug:
            print(message, file=sys.stderr)

    def _chosen_filter(self, filter: Any) -> Any:
        if filter is None:
            if isinstance(self.extraction_filter, str):
                raise TypeError(
                    "String names are not supported for TarFile.extraction_filter. Use a function."
                )
            return self.extraction_filter or data_filter
        if not callable(filter) and filter not in NAMED:
            raise ValueError(f"filter {filter!r} not found")
        return filter if callable(filter) else NAMED[filter]

    def _tolerate(self, work: Any, *args: Any) -> Any:
        """Does something, and gives None for a failure that `errorlevel` lets pass."""
        try:
            return work(*args)
        except (OSError, UnicodeEncodeError, FilterError, ExtractError) as error:
            if self.errorlevel > isinstance(error, ExtractError):
                raise
            self._dbg(1, f"tarfile: {type(error).__name__} {error}")
            return None

    def _extract_one(
        self: Any, member: Any, path: Any, filter: Any, sets_attributes: Any, numeric_owner: bool
    ) -> Any:
        self._check("r")
        original = self.getmember(member) if isinstance(member, str) else member
        if (info := self._tolerate(filter, original, path)) is not None:
            self._destination = path, filter
            sets = not info.isdir() if sets_attributes is None else sets_attributes
            self._tolerate(self._extract_member, info, os.path.join(path, info.name), sets, numeric_owner)
        return info

    def extract(
        self,
        member: Any,
        path: Any = "",
        set_attrs: bool = True,
        *,
        numeric_owner: bool = False,
        filter: Any = None,
    ) -> None:
        """Writes one member under a folder. The filter is by default `data`."""
        self._extract_one(member, path, self._chosen_filter(filter), bool(set_attrs), numeric_owner)

    def extractall(
        self: Any, path: Any = ".", members: Any = None, *, numeric_owner: bool = False, filter: Any = None
    ) -> None:
        """Writes every member, or the given ones, under a folder. The filter is by default `data`."""
        chosen, folders = self._chosen_filter(filter), []
        for member in self if members is None else members:
            if (info := self._extract_one(member, path, chosen, None, numeric_owner)) and info.isdir():
                folders.append(info)
        # Filling a folder would change its time, and its permissions might forbid it.
        for info in sorted(folders, key=lambda it: it.name, reverse=True):
            target = os.path.join(path, info.name)
            try:
                # A later member may have put a link on the way to it.
                is_safe = chosen(info, path) is not None and stat.S_ISDIR(os.lstat(target).st_mode)
            except OSError, FilterError, ExtractError:
                continue
            if is_safe:
                self._tolerate(self._set_attributes, info, target, numeric_owner)

    def _extract_member(
        self, tarinfo: Any, targetpath: str, set_attrs: bool = True, numeric_owner: bool = False
    ) -> None:
        path = targetpath.rstrip("/")
        if (folder := os.path.dirname(path)) and not os.path.exists(folder):
            os.makedirs(folder, exist_ok=True)
        self._dbg(1, f"{tarinfo.name} -> {tarinfo.linkname}" if tarinfo.linkname else tarinfo.name)
        makers = {
            tar.DIRTYPE: self.makedir,
            tar.FIFOTYPE: self.makefifo,
            tar.CHRTYPE: self.makedev,
            tar.BLKTYPE: self.makedev,
        }
        makers |= dict.fromkeys((tar.LNKTYPE, tar.SYMTYPE), self.makelink) | dict.fromkeys(
            tar.REGULAR_TYPES, self.makefile
        )
        makers.get(tarinfo.type, self.makeunknown)(tarinfo, path)
        if set_attrs:
            self._set_attributes(tarinfo, path, numeric_owner)

    def _set_attributes(self, info: Any, path: str, numeric_owner: bool) -> None:
        self.chown(info, path, numeric_owner)
        if not os.path.islink(path):
            self.chmod(info, path)
            self.utime(info, path)

    def makedir(self, tarinfo: Any, targetpath: str) -> None:
        """Makes a folder."""
        try:
            os.mkdir(targetpath, 0o777 if tarinfo.mode is None else 0o700)
        except FileExistsError:
            if not os.path.isdir(targetpath):
                raise

    def makefile(self: Any, tarinfo: Any, targetpath: str) -> None:
        """Writes a file, with its holes."""
        self.fileobj.seek(tarinfo.offset_data)
        with builtins.open(targetpath, "wb") as target:
            for start, size in [(0, tarinfo.size)] if tarinfo.sparse is None else tarinfo.sparse:
                if start:
                    target.seek(start)
                copyfileobj(self.fileobj, target, size, tar.ReadError, self.copybufsize)
            if tarinfo.sparse is not None:
                target.truncate(tarinfo.size)

    def makeunknown(self, tarinfo: Any, targetpath: str) -> None:
        """Writes a member of an unknown type as a file."""
        self.makefile(tarinfo, targetpath)
        self._dbg(1, f"tarfile: Unknown file type {tarinfo.type!r}, extracted as regular file.")

    def makefifo(self, tarinfo: Any, targetpath: str) -> None:
        """Makes a named pipe."""
        if not hasattr(os, "mkfifo"):
            raise ExtractError("fifo not supported by system")
        os.mkfifo(targetpath)

    def makedev(self, tarinfo: Any, targetpath: str) -> None:
        """Makes a device."""
        if not hasattr(os, "mknod"):
            raise ExtractError("special devices not supported by system")
        mode = (0o600 if tarinfo.mode is None else tarinfo.mode) | (
            stat.S_IFBLK if tarinfo.isblk() else stat.S_IFCHR
        )
        os.mknod(targetpath, mode, os.makedev(tarinfo.devmajor, tarinfo.devminor))

    def makelink(self: Any, tarinfo: Any, targetpath: str) -> None:
        """Makes a link. Where that cannot be done, it makes a copy of the member that is linked to."""
        root, filter = self._destination
        # A hard link to a symbolic link would lead elsewhere from its new place, so it goes to the file.
        source = (
            tarinfo.linkname if tarinfo.issym() else os.path.realpath(os.path.join(root, tarinfo.linkname))
        )
        try:
            if tarinfo.issym() or os.path.exists(source):
                if tarinfo.issym() or source != os.path.realpath(targetpath):
                    if os.path.lexists(targetpath):
                        os.unlink(targetpath)
                    (os.symlink if tarinfo.issym() else os.link)(source, targetpath)
                return
        except OSError, NotImplementedError:
            pass
        try:
            original = self._linked_member(tarinfo)
            copy = filter(original.replace(name=tarinfo.name, deep=False), root)
        except KeyError:
            if tarinfo.islnk():
                raise
            raise ExtractError("unable to resolve link inside archive") from None
        except FilterError as cause:
            raise LinkFallbackError(tarinfo, original.name) from cause
        if copy is not None:
            self._extract_member(copy, targetpath)

    def chown(self, tarinfo: Any, targetpath: str, numeric_owner: bool) -> None:
        """Sets the owner, which only the superuser can."""
        user, group = tarinfo.uid, tarinfo.gid
        if not numeric_owner:
            user = account("pwd", "getpwnam", tarinfo.uname, 2, user) if tarinfo.uname else user
            group = account("grp", "getgrnam", tarinfo.gname, 2, group) if tarinfo.gname else group
        if (user, group) != (None, None) and hasattr(os, "chown") and os.geteuid() == 0:
            change = os.lchown if tarinfo.issym() else os.chown
            _attempt(
                "owner", change, targetpath, -1 if user is None else user, -1 if group is None else group
            )

    def chmod(self, tarinfo: Any, targetpath: str) -> None:
        """Sets the permissions."""
        if tarinfo.mode is not None:
            _attempt("mode", os.chmod, targetpath, tarinfo.mode)

    def utime(self, tarinfo: Any, targetpath: str) -> None:
        """Sets the time."""
        if tarinfo.mtime is not None:
            _attempt("modification time", os.utime, targetpath, (tarinfo.mtime, tarinfo.mtime))


def _attempt(what: str, change: Any, *args: Any) -> None:
    try:
        change(*args)
    except (OSError, OverflowError, ValueError) as error:
        raise ExtractError(f"could not change {what}") from error
