"""Every public name of the package."""

import _sqlite3
from _sqlite3 import (  # noqa: F401
    Cursor,
    DatabaseError,
    DataError,
    Error,
    IntegrityError,
    InterfaceError,
    InternalError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    Row,
    Warning,
    complete_statement,
    enable_callback_tracebacks,
    sqlite_version,
)
from collections.abc import Sequence as _Sequence

from ._adapting import (  # noqa: F401  # noqa: F401
    PARSE_COLNAMES,
    PARSE_DECLTYPES,
    Date,
    DateFromTicks,
    PrepareProtocol,
    Time,
    TimeFromTicks,
    Timestamp,
    TimestampFromTicks,
    adapt,
    adapters,
    converters,
    register_adapter,
    register_converter,
)
from ._blob import Blob
from ._codes import CONSTANTS as _CONSTANTS
from ._connection import LEGACY_TRANSACTION_CONTROL, Connection, connect  # noqa: F401

apilevel, paramstyle, threadsafety, Binary = "2.0", "qmark", 3, memoryview
sqlite_version_info = tuple(map(int, _sqlite3.sqlite_version.split(".")))
globals().update(_CONSTANTS)
_Sequence.register(Row)
for _class in Blob, Connection, PrepareProtocol:
    _class.__module__ = "sqlite3"
