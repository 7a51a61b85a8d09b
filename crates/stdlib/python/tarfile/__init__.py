"""Archives in the tar formats, plain or compressed."""

from ._archive import TarFile, is_tarfile
from ._constants import *
from ._extracting import copyfileobj as copyfileobj
from ._filters import (
    AbsoluteLinkError,
    AbsolutePathError,
    FilterError,
    LinkFallbackError,
    LinkOutsideDestinationError,
    OutsideDestinationError,
    SpecialFileError,
    data_filter,
    fully_trusted_filter,
    tar_filter,
)
from ._info import TarInfo, itn, nti, nts, stn  # noqa: F401
from ._reading import ExFileObject as ExFileObject

__all__ = [
    "DEFAULT_FORMAT", "ENCODING", "GNU_FORMAT", "PAX_FORMAT", "USTAR_FORMAT", "AbsoluteLinkError",
    "AbsolutePathError", "CompressionError", "ExtractError", "FilterError", "HeaderError",
    "LinkFallbackError", "LinkOutsideDestinationError", "OutsideDestinationError", "ReadError",
    "SpecialFileError", "StreamError", "TarError", "TarFile", "TarInfo", "data_filter",
    "fully_trusted_filter", "is_tarfile", "open", "tar_filter",
]  # fmt: skip

open = TarFile.open
for _class in [it for it in globals().values() if isinstance(it, type)]:
    _class.__module__ = __name__
