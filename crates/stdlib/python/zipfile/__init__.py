"""Archives in the ZIP format."""

from _lazy_names import exports as _exports

from . import _directory, _info
from ._archive import PyZipFile, ZipFile, is_zipfile
from ._info import (
    ZIP_BZIP2,
    ZIP_DEFLATED,
    ZIP_LZMA,
    ZIP_STORED,
    ZIP_ZSTANDARD,
    BadZipFile,
    LargeZipFile,
    ZipInfo,
)
from ._members import ZipExtFile as ZipExtFile

__all__ = [
    "ZIP_BZIP2", "ZIP_DEFLATED", "ZIP_LZMA", "ZIP_STORED", "ZIP_ZSTANDARD", "BadZipFile", "BadZipfile",
    "LargeZipFile", "Path", "PyZipFile", "ZipFile", "ZipInfo", "error", "is_zipfile",
]  # fmt: skip

ZIP64_LIMIT, ZIP_FILECOUNT_LIMIT, ZIP_MAX_COMMENT = (1 << 31) - 1, 0xFFFF, 0xFFFF
DEFAULT_VERSION, ZIP64_VERSION, compressor_names = 20, 45, _info.METHOD_NAMES
sizeFileHeader, sizeCentralDir, sizeEndCentDir = _info.LOCAL.size, _info.CENTRAL.size, _directory.END.size
BadZipfile = error = BadZipFile
for _class in BadZipFile, LargeZipFile, PyZipFile, ZipExtFile, ZipFile, ZipInfo:
    _class.__module__ = __name__
__getattr__, __dir__ = _exports(globals(), {"zipfile._path": "Path", "zipfile.__main__": "main"})
