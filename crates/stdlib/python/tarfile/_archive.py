"""The archive itself."""

import builtins
import copy
import os
import stat
import sys
import time

from . import _constants as tar
from ._constants import BLOCKSIZE, NUL, CompressionError, ReadError
from ._extracting import Extracting, account, copyfileobj
from ._info import TarInfo
from ._reading import ExFileObject
from ._streams import METHODS, Stream, compressed, is_damage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TYPES = {
    stat.S_IFREG: tar.REGTYPE, stat.S_IFDIR: tar.DIRTYPE, stat.S_IFLNK: tar.SYMTYPE,
    stat.S_IFIFO: tar.FIFOTYPE, stat.S_IFCHR: tar.CHRTYPE, stat.S_IFBLK: tar.BLKTYPE,
}  # fmt: skip
_LEVELS = {
    "gz": ["compresslevel"],
    "bz2": ["compresslevel"],
    "xz": ["preset"],
    "zst": ["level", "options", "zstd_dict"],
}


def _options(method: str, kwargs: dict[str, Any]) -> dict[str, Any]:
    return {name: kwargs.pop(name) for name in _LEVELS.get(method, ()) if name in kwargs}


def _opener(method: str) -> Any:
    def open_compressed(
        cls: Any, name: Any, mode: str = "r", fileobj: Any = None, *level: Any, **kwargs: Any
    ) -> Any:
        """Opens a compressed archive, to which nothing can be appended."""
        if mode not in ("r", "w", "x"):
            raise ValueError("mode must be 'r', 'w' or 'x'")
        options = dict(zip(_LEVELS[method], level, strict=False)) | _options(method, kwargs)
        file = compressed(method, name, mode, fileobj, options)
        try:
            if mode == "r":
                file.peek(1)
            archive = cls.taropen(name, mode, file, **kwargs)
        except BaseException as error:
            file.close()
            if mode == "r" and isinstance(error, Exception) and is_damage(error):
                raise ReadError(f"not {METHODS[method][2]} file") from error
            raise
        archive._extfileobj = False
        return archive

    return classmethod(open_compressed)


class TarFile(Extracting):
    """An archive. `open` is the usual way to make one."""

    dereference = ignore_zeros = False
    format, encoding = tar.DEFAULT_FORMAT, tar.ENCODING
    tarinfo: Any = TarInfo
    fileobject: Any = ExFileObject
    errors: Any = None
    OPEN_METH = {it: f"{it}open" for it in ("tar", *METHODS)}  # noqa: RUF012
    gzopen, bz2open, xzopen, zstopen = map(_opener, METHODS)

    def __init__(
        self,
        name: Any = None,
        mode: str = "r",
        fileobj: Any = None,
        format: int | None = None,
        tarinfo: Any = None,
        dereference: bool | None = None,
        ignore_zeros: bool | None = None,
        encoding: str | None = None,
        errors: str = "surrogateescape",
        pax_headers: Any = None,
        debug: int | None = None,
        errorlevel: int | None = None,
        copybufsize: int | None = None,
        stream: bool = False,
    ) -> None:
        if mode not in ("r", "a", "w", "x"):
            raise ValueError("mode must be 'r', 'a', 'w' or 'x'")
        given = {
            "format": format,
            "tarinfo": tarinfo,
            "dereference": dereference,
            "ignore_zeros": ignore_zeros,
        }
        given |= {"encoding": encoding, "debug": debug, "errorlevel": errorlevel}
        vars(self).update({key: it for key, it in given.items() if it is not None})
        self._extfileobj = bool(fileobj)
        if not fileobj:
            mode = "w" if mode == "a" and not os.path.exists(name) else mode
            fileobj = builtins.open(name, "r+b" if mode == "a" else f"{mode}b")  # noqa: SIM115
        elif name is None and isinstance(getattr(fileobj, "name", None), (str, bytes)):
            name = fileobj.name
        self.name, self.mode, self.fileobj = os.path.abspath(name) if name else None, mode, fileobj
        self.errors, self.copybufsize, self.stream = errors, copybufsize, stream
        self.pax_headers = pax_headers if pax_headers is not None and self.format == tar.PAX_FORMAT else {}
        self.members: list[Any] = []
        self.inodes: dict[Any, str] = {}
        self.firstmember: Any = None
        self.closed = self._loaded = False
        self._destination: Any = "", self._chosen_filter("data")
        try:
            self._start()
        except BaseException:
            self._shut()
            raise

    def _start(self) -> None:
        self.offset = self.fileobj.tell()
        if self.mode == "r":
            self.firstmember = self.next()
            return
        while self.mode == "a":
            self.fileobj.seek(self.offset)
            try:
                self.members.append(self.tarinfo.fromtarfile(self))
            except tar.EOFHeaderError:
                self.fileobj.seek(self.offset)
                break
            except tar.HeaderError as error:
                raise ReadError(str(error)) from None
        self._loaded = True
        if self.pax_headers:
            self._write(self.tarinfo.create_pax_global_header(dict(self.pax_headers)))

    @classmethod
    def taropen(cls, name: Any, mode: str = "r", fileobj: Any = None, **kwargs: Any) -> Any:
        """Opens an archive that is not compressed."""
        return cls(name, mode, fileobj, **kwargs)

    @classmethod
    def open(
        cls,
        name: Any = None,
        mode: str = "r",
        fileobj: Any = None,
        bufsize: int = tar.RECORDSIZE,
        **kwargs: Any,
    ) -> Any:
        """Opens an archive. The mode is r, w, x or a, then perhaps `:` or `|` (a stream) and a method."""
        if not name and not fileobj:
            raise ValueError("nothing to open")
        if mode in ("r", "r:*"):
            return cls._open_any(name, fileobj, kwargs)
        access, bar, method = mode.partition("|") if "|" in mode else mode.partition(":")
        access, method = access or "r", method or "tar"
        if not bar and mode not in ("a", "w", "x"):
            raise ValueError("undiscernible mode")
        if bar != "|":
            if method not in cls.OPEN_METH:
                raise CompressionError(f"unknown compression type {method!r}")
            return getattr(cls, cls.OPEN_METH[method])(name, access, fileobj, **kwargs)
        if access not in ("r", "w"):
            raise ValueError("mode must be 'r' or 'w'")
        options = _options(method, kwargs)
        for option in kwargs.keys() & {"compresslevel", "preset"}:
            raise ValueError(f"{option} is not valid for the mode {mode!r}")
        stream = Stream(name, access, method, fileobj, bufsize, options)
        try:
            archive = cls(name, access, stream, **kwargs)
        except BaseException:
            stream.close()
            raise
        archive._extfileobj = False
        return archive

    @classmethod
    def _open_any(cls, name: Any, file: Any, kwargs: dict[str, Any]) -> Any:
        start, failures = file and file.tell(), []
        for method in sorted(cls.OPEN_METH, key=lambda it: it == "tar"):
            try:
                return getattr(cls, cls.OPEN_METH[method])(name, "r", file, **kwargs)
            except (ReadError, CompressionError) as error:
                failures.append(f"\n- method {method}: {error!r}")
                if file:
                    file.seek(start)
        raise ReadError("file could not be opened successfully:" + "".join(failures))

    def _check(self, modes: str = "rawx") -> None:
        if self.closed:
            raise OSError(f"{type(self).__name__} is closed")
        if self.mode not in modes:
            raise OSError(f"bad operation for mode {self.mode!r}")

    def _write(self, data: bytes) -> None:
        self.fileobj.write(data)
        self.offset += len(data)

    def _shut(self) -> None:
        self.closed = True
        if not self._extfileobj:
            self.fileobj.close()

    def close(self) -> None:
        """Marks the end of an archive that is being written, and closes the file."""
        if not self.closed:
            try:
                if self.mode != "r":
                    self._write(NUL * (2 * BLOCKSIZE + -(self.offset + 2 * BLOCKSIZE) % tar.RECORDSIZE))
            finally:
                self._shut()

    def __enter__(self) -> Any:
        self._check()
        return self

    def __exit__(self, kind: object, *details: object) -> None:
        self.close() if kind is None else self._shut()

    def _next_header(self) -> Any:
        while True:
            try:
                return self.tarinfo.fromtarfile(self)
            except (tar.EOFHeaderError, tar.InvalidHeaderError) as error:
                if not self.ignore_zeros:
                    if self.offset == 0 and isinstance(error, tar.InvalidHeaderError):
                        raise ReadError(str(error)) from None
                    return None
                self.offset = self.fileobj.tell()
            except tar.HeaderError as error:
                if self.offset == 0 or isinstance(error, tar.SubsequentHeaderError):
                    raise ReadError(
                        "empty file" if isinstance(error, tar.EmptyHeaderError) else str(error)
                    ) from None
                return None

    def next(self) -> Any:
        """The next member, or None."""
        self._check("ra")
        if (info := self.firstmember) is not None:
            self.firstmember = None
            return info
        if self._loaded:
            return None
        try:
            if self.offset != self.fileobj.tell():
                self.fileobj.seek(min(self.offset, sys.maxsize >> 20) - 1)
                if not self.fileobj.read(1):
                    raise ReadError("unexpected end of data")
            info = self._next_header()
        except Exception as error:
            if not isinstance(error, OSError) and is_damage(error):
                raise ReadError(f"{type(error).__module__} error: {error}") from None
            raise
        self._loaded = info is None
        if info is not None and not self.stream:
            self.members.append(info)
        return info

    def __iter__(self) -> Any:
        at = 0
        while True:
            if self.firstmember is None and at < len(self.members):
                yield self.members[at]
            elif self._loaded or (info := self.next()) is None:
                return
            else:
                yield info
            at += 1

    def getmembers(self) -> builtins.list[Any]:
        """Every member, in order."""
        self._check()
        while not (self._loaded or self.stream):
            self.next()
        return self.members

    def getnames(self) -> builtins.list[str]:
        """The name of every member."""
        return [info.name for info in self.getmembers()]

    def getmember(self, name: str) -> Any:
        """The last member of a name."""
        for info in reversed(self.getmembers()):
            if info.name == name.rstrip("/"):
                return info
        raise KeyError(f"filename {name!r} not found")

    def _linked_member(self, link: Any) -> Any:
        """The member at the end of some links. A hard link is to one before it."""
        for _ in range(40):
            name = os.path.normpath(
                os.path.join(os.path.dirname(link.name) if link.issym() else "", link.linkname)
            )
            known = (
                self.getmembers() if link.issym() else [it for it in self.members if it.offset < link.offset]
            )
            if not (found := [it for it in known if os.path.normpath(it.name) == name]):
                break
            if not ((link := found[-1]).issym() or link.islnk()):
                return link
        raise KeyError(f"linkname {name!r} not found")

    def extractfile(self, member: Any) -> Any:
        """A member's data as a binary file, or None if it has none."""
        self._check("r")
        info = self.getmember(member) if isinstance(member, str) else member
        if info.issym() or info.islnk():
            if isinstance(self.fileobj, Stream):
                raise tar.StreamError("cannot extract (sym)link as file object")
            info = self._linked_member(info)
        return self.fileobject(self, info) if info.isreg() or info.type not in tar.SUPPORTED_TYPES else None

    def list(self, verbose: bool = True, *, members: Any = None) -> None:
        """Prints the members, in the manner of `ls -l` if `verbose` is true."""
        self._check()
        for info in self if members is None else members:
            fields = [info.name + "/" * info.isdir()]
            if verbose:
                kind = next((bits for bits, it in _TYPES.items() if it == info.type), 0)
                mode = "??????????" if info.mode is None else stat.filemode(info.mode | kind)
                size = f"{info.devmajor},{info.devminor}" if info.ischr() or info.isblk() else info.size
                date = (
                    "????-??-?? ??:??:??"
                    if info.mtime is None
                    else time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(info.mtime))
                )
                fields[:0] = mode, f"{info.uname or info.uid}/{info.gname or info.gid}", f"{size:>10}", date
                fields += [f"-> {info.linkname}"] * info.issym() + [f"link to {info.linkname}"] * info.islnk()
            encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
            print(" ".join(fields).encode(encoding, "backslashreplace").decode(encoding), "")

    def gettarinfo(self, name: Any = None, arcname: Any = None, fileobj: Any = None) -> Any:
        """The record for a path or an open file, or None for a socket."""
        self._check("awx")
        name = name if fileobj is None else fileobj.name
        status = os.fstat(fileobj.fileno()) if fileobj else (os.stat if self.dereference else os.lstat)(name)
        if (kind := _TYPES.get(stat.S_IFMT(status.st_mode))) is None:
            return None
        info = self.tarinfo()
        info.name, info.type = os.fspath(name if arcname is None else arcname).lstrip("/"), kind
        info.mode, info.uid, info.gid, info.mtime = (
            status.st_mode,
            status.st_uid,
            status.st_gid,
            status.st_mtime,
        )
        info.uname, info.gname = (
            account("pwd", "getpwuid", info.uid, 0, ""),
            account("grp", "getgrgid", info.gid, 0, ""),
        )
        if info.isreg() and status.st_nlink > 1 and not self.dereference:
            first = self.inodes.setdefault((status.st_ino, status.st_dev), info.name)
            info.type, info.linkname = (kind, "") if first == info.name else (tar.LNKTYPE, first)
        elif info.issym():
            info.linkname = os.readlink(name)
        elif info.ischr() or info.isblk():
            info.devmajor, info.devminor = os.major(status.st_rdev), os.minor(status.st_rdev)
        info.size = status.st_size if info.isreg() else 0
        return info

    def add(self, name: Any, arcname: Any = None, recursive: bool = True, *, filter: Any = None) -> None:
        """Adds a file or a tree. `filter` may change each record, or return None to leave it out."""
        self._check("awx")
        arcname = name if arcname is None else arcname
        info = None if os.path.abspath(name) == self.name else self.gettarinfo(name, arcname)
        if info is None or (filter is not None and (info := filter(info)) is None):
            return
        self._dbg(1, name)
        if info.isreg():
            with builtins.open(name, "rb") as file:
                self.addfile(info, file)
            return
        self.addfile(info)
        for inner in sorted(os.listdir(name)) if info.isdir() and recursive else ():
            self.add(os.path.join(name, inner), os.path.join(arcname, inner), recursive, filter=filter)

    def addfile(self, tarinfo: Any, fileobj: Any = None) -> None:
        """Adds a record, and `tarinfo.size` bytes from a file."""
        self._check("awx")
        if fileobj is None and tarinfo.isreg() and tarinfo.size:
            raise ValueError("fileobj not provided for non zero-size regular file")
        info = copy.copy(tarinfo)
        self._write(info.tobuf(self.format, self.encoding, self.errors))
        if fileobj is not None:
            copyfileobj(fileobj, self.fileobj, info.size, bufsize=self.copybufsize)
            self.offset += info.size
            self._write(NUL * (-info.size % BLOCKSIZE))
        if not self.stream:
            self.members.append(info)


def is_tarfile(name: Any) -> bool:
    """Whether a path or an open file holds an archive."""
    start = name.tell() if hasattr(name, "read") else None
    try:
        (TarFile.open(name) if start is None else TarFile.open(fileobj=name)).close()
        return True
    except tar.TarError:
        return False
    finally:
        if start is not None:
            name.seek(start)
