"""Objects that stand in for others and record how they are used."""

from ._autospec import create_autospec
from ._calls import ANY, DEFAULT, _Call, _CallList, call, sentinel  # noqa: F401
from ._files import mock_open
from ._kinds import AsyncMock, MagicMock, Mock, NonCallableMagicMock, PropertyMock
from ._kinds import Calling as CallableMixin  # noqa: F401
from ._mock import InvalidSpecError, NonCallableMock, seal
from ._patching import _patch, patch  # noqa: F401
from ._threads import ThreadingMock

__all__ = ["ANY", "DEFAULT", "FILTER_DIR", "AsyncMock", "InvalidSpecError", "MagicMock", "Mock"]
__all__ += ["NonCallableMagicMock", "NonCallableMock", "PropertyMock", "call", "create_autospec", "mock_open"]
__all__ += ["ThreadingMock", "patch", "seal", "sentinel"]

# Whether `dir` of a mock leaves out private names.
FILTER_DIR = True

for _class in [it for it in globals().values() if isinstance(it, type)]:
    _class.__module__ = __name__
