"""The archive itself."""

import builtins
import os
import sys
from _thread import RLock

from . import _info, _methods
from ._directory import locate, read_directory, write_directory
from ._info import LOCAL, BadZipFile, LargeZipFile, ZipInfo, limit
from ._members import MemberWriter, ZipExtFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_zipfile(filename: Any) -> bool:
    """Whether a path or an open file holds an archive."""
    try:
        if not hasattr(filename, "read"):
            with builtins.open(filename, "rb") as file:
                return is_zipfile(file)
        position = filename.tell()
        try:
            start, size, *_ = locate(filename)
            filename.seek(start)
            return not size or bool(filename.read(4) == _info.CENTRAL_MARK)
        finally:
            filename.seek(position)
    except OSError, BadZipFile:
        return False


def _copy(source: Any, target: Any) -> None:
    while piece := source.read(1 << 16):
        target.write(piece)


def _warn(message: str, depth: int) -> None:
    import warnings

    warnings.warn(message, stacklevel=depth)


class _Counting:
    """Lets a stream that has no position say how much has been written."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.count, self.flush, self.close = (
            stream,
            0,
            stream.flush,
            getattr(stream, "close", None),
        )

    def write(self, data: bytes) -> None:
        self.stream.write(data)
        self.count += len(data)

    def tell(self) -> int:
        return self.count


class ZipFile:
    """An archive, opened to read ("r"), to write ("w" or "x"), or to add to ("a")."""

    fp: Any = None

    def __init__(
        self,
        file: Any,
        mode: str = "r",
        compression: int = _info.ZIP_STORED,
        allowZip64: bool = True,
        compresslevel: int | None = None,
        *,
        strict_timestamps: bool = True,
        metadata_encoding: str | None = None,
    ) -> None:
        if mode not in ("r", "w", "x", "a"):
            raise ValueError("ZipFile requires mode 'r', 'w', 'x', or 'a'")
        if metadata_encoding and mode != "r":
            raise ValueError("metadata_encoding is only supported for reading files")
        _methods.library(compression)
        self.mode, self.compression, self.compresslevel, self.debug = mode, compression, compresslevel, 0
        self.metadata_encoding, self._allowZip64, self._strict_timestamps = (
            metadata_encoding,
            allowZip64,
            strict_timestamps,
        )
        self.filelist: list[Any] = []
        self.NameToInfo: dict[str, Any] = {}
        self.pwd: bytes | None = None
        self._comment, self._lock, self._users = b"", RLock(), 1
        self._writing, self._seekable, self._didModify = False, True, mode != "r"
        self._filePassed = not isinstance(file, (str, os.PathLike))
        self.filename = getattr(file, "name", None) if self._filePassed else os.fspath(file)
        self.fp = file if self._filePassed else self._open_file(file)
        try:
            self._start()
        except BaseException:
            opened, self.fp = self.fp, None
            self._release(opened)
            raise

    def _open_file(self, path: Any) -> Any:
        *tries, last = {"r": ["rb"], "w": ["w+b", "wb"], "x": ["x+b", "xb"], "a": ["r+b", "w+b", "wb"]}[
            self.mode
        ]
        for mode in tries:
            try:
                return builtins.open(path, mode)
            except FileNotFoundError:
                continue
            except OSError:
                # Falling back would empty an archive that could merely not be read.
                if mode == "r+b":
                    raise
        return builtins.open(path, last)

    def _start(self) -> None:
        if self.mode in "ra":
            try:
                members, self.start_dir, self._comment = read_directory(self.fp, self.metadata_encoding)
                self.filelist, self.NameToInfo, self._didModify = (
                    members,
                    {it.filename: it for it in members},
                    False,
                )
                return
            except BadZipFile:
                if self.mode == "r":
                    raise
                self.fp.seek(0, 2)
        try:
            self.start_dir = self.fp.tell()
        except AttributeError, OSError:
            self.fp, self.start_dir = _Counting(self.fp), 0
        try:
            self.fp.seek(self.start_dir)
        except AttributeError, OSError:
            self._seekable = False

    def _release(self, file: Any) -> None:
        """The file stays open for as long as a member is being read."""
        self._users -= 1
        if not self._users and not self._filePassed:
            file.close()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def __repr__(self) -> str:
        source = f"file={self.fp!r}" if self._filePassed else f"filename={self.filename!r}"
        state = "[closed]" if self.fp is None else f"{source} mode={self.mode!r}"
        return f"<{type(self).__module__}.{type(self).__qualname__} {state}>"

    def close(self) -> None:
        """Writes the directory if anything has changed, and closes the file."""
        if self.fp is None:
            return
        if self._writing:
            raise ValueError("Can't close the ZIP file while there is an open writing handle on it.")
        try:
            if self._didModify and self.mode != "r":
                self._go_to_end()
                write_directory(self.fp, self.filelist, self._comment, self._allowZip64)
                if self.mode == "a":
                    self.fp.truncate()
                self.fp.flush()
        finally:
            file, self.fp = self.fp, None
            self._release(file)

    @property
    def comment(self) -> bytes:
        """The archive's comment."""
        return self._comment

    @comment.setter
    def comment(self, comment: bytes) -> None:
        if not isinstance(comment, bytes):
            raise TypeError(f"comment: expected bytes, got {type(comment).__name__}")
        if len(comment) > 0xFFFF:
            _warn("Archive comment is too long; truncating to 65535 bytes", 3)
        self._comment, self._didModify = comment[:0xFFFF], True

    def namelist(self) -> list[str]:
        """The names of the members."""
        return [info.filename for info in self.filelist]

    def infolist(self) -> list[Any]:
        """The members."""
        return self.filelist

    def getinfo(self, name: str) -> Any:
        """The last member of a name."""
        if name not in self.NameToInfo:
            raise KeyError(f"There is no item named {name!r} in the archive")
        return self.NameToInfo[name]

    def printdir(self, file: Any = None) -> None:
        """Prints a table of the members."""
        dates = ("{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*it.date_time) for it in self.filelist)
        rows = [(it.filename, date, it.file_size) for it, date in zip(self.filelist, dates, strict=True)]
        for name, date, size in ("File Name", "Modified    ", "Size"), *rows:
            print(f"{name:46} {date:>19} {size:>12}", file=file or sys.stdout)

    def setpassword(self, pwd: bytes | None) -> None:
        """Sets the password for encrypted members."""
        if pwd and not isinstance(pwd, bytes):
            raise TypeError(f"pwd: expected bytes, got {type(pwd).__name__}")
        self.pwd = pwd or None

    def testzip(self) -> Any:
        """The name of the first damaged member, or None."""
        for info in self.filelist:
            try:
                with self.open(info) as member:
                    member.seek(0, 2)
                    member.read()
            except BadZipFile:
                return info.filename
        return None

    def read(self, name: Any, pwd: bytes | None = None) -> Any:
        """The bytes of a member."""
        with self.open(name, "r", pwd) as member:
            return member.read()

    def open(self, name: Any, mode: str = "r", pwd: bytes | None = None, *, force_zip64: bool = False) -> Any:
        """A member, by its name or its record, as a binary file."""
        if mode not in ("r", "w"):
            raise ValueError('open() requires mode "r" or "w"')
        if pwd and mode == "w":
            raise ValueError("pwd is only supported for reading files")
        if not self.fp:
            raise ValueError("Attempt to use ZIP archive that was already closed")
        if self._writing:
            raise ValueError("Can't use the ZIP file while there is an open writing handle on it.")
        if mode == "r":
            return self._reader(name if isinstance(name, ZipInfo) else self.getinfo(name), pwd)
        if not isinstance(name, ZipInfo):
            name = ZipInfo(name)
            name.compress_type, name.compress_level = self.compression, self.compresslevel
        return self._writer(name, force_zip64)

    def _reader(self, info: Any, password: Any) -> ZipExtFile:
        with self._lock:
            self.fp.seek(min(max(info.header_offset, 0), self.start_dir))
            if len(head := self.fp.read(LOCAL.size)) < LOCAL.size:
                raise BadZipFile("Truncated file header")
            mark, _, _, flags, *_, name_size, extra_size = LOCAL.unpack(head)
            name = self.fp.read(name_size)
        if mark != _info.LOCAL_MARK:
            raise BadZipFile("Bad magic number for file header")
        if info.flag_bits & (_info.PATCHED | _info.STRONGLY_ENCRYPTED):
            raise NotImplementedError("patched data and strong encryption are not supported")
        if _info.decode_name(name, flags, self.metadata_encoding) != info.orig_filename:
            raise BadZipFile(f"File name in directory {info.orig_filename!r} and header {name!r} differ.")
        start = info.header_offset + LOCAL.size + name_size + extra_size
        if info._end_offset is not None and start + info.compress_size > info._end_offset:
            raise BadZipFile(f"Overlapped entries: {info.orig_filename!r} (possible zip bomb)")
        if not info.flag_bits & _info.ENCRYPTED:
            return ZipExtFile(self, info, start, None)
        if not (password := password or self.pwd):
            raise RuntimeError(f"File {info.filename!r} is encrypted, password required for extraction")
        if not isinstance(password, bytes):
            raise TypeError(f"pwd: expected bytes, got {type(password).__name__}")
        return ZipExtFile(self, info, start, password)

    def _go_to_end(self) -> None:
        if self._seekable:
            self.fp.seek(self.start_dir)

    def _writecheck(self, info: Any) -> None:
        """Readies a new member's record, and the file's position."""
        if not self.fp or self._writing:
            raise ValueError(
                "Attempt to write to a ZIP archive that is closed, or has an open writing handle"
            )
        if self.mode == "r":
            raise ValueError("write() requires mode 'w', 'x', or 'a'")
        if info.filename in self.NameToInfo:
            _warn(f"Duplicate name: {info.filename!r}", 4)
        self._go_to_end()
        info.header_offset, info.CRC, info.compress_size, info._end_offset = self.fp.tell(), 0, 0, None
        if not self._allowZip64 and (
            len(self.filelist) >= limit("ZIP_FILECOUNT_LIMIT") or info.header_offset > limit()
        ):
            raise LargeZipFile("The archive would require ZIP64 extensions")
        self._didModify = True

    def _record(self, info: Any, end: int) -> None:
        self.filelist.append(info)
        self.NameToInfo[info.filename], self.start_dir = info, end

    def _writer(self, info: Any, force_zip64: bool) -> MemberWriter:
        if force_zip64 and not self._allowZip64:
            raise ValueError("force_zip64 is True, but allowZip64 was False when opening the ZIP file.")
        # Compression can make data a little larger.
        is_large = force_zip64 or info.file_size * 1.05 > limit()
        if is_large and not self._allowZip64:
            raise LargeZipFile("Filesize would require ZIP64 extensions")
        self._writecheck(info)
        info.flag_bits = 2 * (info.compress_type == _info.ZIP_LZMA) | _info.HAS_DESCRIPTOR * (
            not self._seekable
        )
        info.external_attr = info.external_attr or 0o600 << 16
        return MemberWriter(self, info, is_large)

    def write(
        self, filename: Any, arcname: Any = None, compress_type: Any = None, compresslevel: Any = None
    ) -> None:
        """Adds a file, or the entry for a folder."""
        info = ZipInfo.from_file(filename, arcname, strict_timestamps=self._strict_timestamps)
        if info.is_dir():
            self.mkdir(info)
            return
        info.compress_type = self.compression if compress_type is None else compress_type
        info.compress_level = self.compresslevel if compresslevel is None else compresslevel
        with builtins.open(filename, "rb") as source, self._lock, self.open(info, "w") as target:
            _copy(source, target)

    def writestr(
        self, zinfo_or_arcname: Any, data: Any, compress_type: Any = None, compresslevel: Any = None
    ) -> None:
        """Adds bytes, or text as UTF-8."""
        info, data = zinfo_or_arcname, data.encode() if isinstance(data, str) else data
        if not isinstance(info, ZipInfo):
            info = ZipInfo(info)._for_archive(self)
        info.compress_type = info.compress_type if compress_type is None else compress_type
        info.compress_level = info.compress_level if compresslevel is None else compresslevel
        info.file_size = memoryview(data).nbytes
        with self._lock, self.open(info, mode="w") as target:
            target.write(data)

    def mkdir(self, zinfo_or_directory_name: Any, mode: int = 0o777) -> None:
        """Adds the entry for a folder."""
        info = zinfo_or_directory_name
        if isinstance(info, str):
            info = ZipInfo(info.removesuffix("/") + "/")
            info.external_attr = ((0o40000 | mode) & 0xFFFF) << 16 | 0x10
        elif not isinstance(info, ZipInfo):
            raise TypeError("Expected type str or ZipInfo")
        elif not info.is_dir():
            raise ValueError("The given ZipInfo does not describe a directory")
        with self._lock:
            self._writecheck(info)
            self.fp.write(info.FileHeader(False))
            self._record(info, self.fp.tell())

    def extract(self, member: Any, path: Any = None, pwd: bytes | None = None) -> Any:
        """Writes one member under a folder, by default the current one, and returns its path."""
        return self._extract_member(member, os.getcwd() if path is None else os.fspath(path), pwd)

    def extractall(self, path: Any = None, members: Any = None, pwd: bytes | None = None) -> None:
        """Writes every member, or the named ones, under a folder."""
        for member in self.namelist() if members is None else members:
            self._extract_member(member, os.getcwd() if path is None else os.fspath(path), pwd)

    def _extract_member(self, member: Any, targetpath: str, pwd: bytes | None) -> str:
        info = member if isinstance(member, ZipInfo) else self.getinfo(member)
        # Whatever would lead out of the folder is dropped from the name.
        names = [it for it in info.filename.split("/") if it not in ("", ".", "..")]
        if not names and not info.is_dir():
            raise ValueError("Empty filename.")
        path = os.path.normpath(os.path.join(targetpath, *names))
        if info.is_dir() or not os.path.exists(os.path.dirname(path) or "."):
            os.makedirs(path if info.is_dir() else os.path.dirname(path), exist_ok=True)
        if not info.is_dir():
            with self.open(info, pwd=pwd) as source, builtins.open(path, "wb") as target:
                _copy(source, target)
        return path


class PyZipFile(ZipFile):
    """Also adds modules and packages. They are stored as source."""

    def __init__(
        self, file: Any, mode: str = "r", compression: int = 0, allowZip64: bool = True, optimize: int = -1
    ) -> None:
        super().__init__(file, mode, compression, allowZip64)

    def writepy(self, pathname: Any, basename: str = "", filterfunc: Any = None) -> None:
        """Adds a module, a package with its subpackages, or the modules in a folder."""
        path = os.fspath(pathname)
        if filterfunc and not filterfunc(path):
            return
        name = os.path.join(basename, os.path.basename(path))
        if not os.path.isdir(path):
            if not path.endswith(".py"):
                raise RuntimeError('Files added with writepy() must end with ".py"')
            self.write(path, name)
            return
        is_package = os.path.isfile(os.path.join(path, "__init__.py"))
        for inner in (os.path.join(path, it) for it in sorted(os.listdir(path))):
            if inner.endswith(".py") or (is_package and os.path.isfile(os.path.join(inner, "__init__.py"))):
                self.writepy(inner, name if is_package else basename, filterfunc)
