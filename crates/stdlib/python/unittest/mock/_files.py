"""A mock of `open`."""

import io

from ._calls import DEFAULT
from ._kinds import MagicMock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def mock_open(mock: Any = None, read_data: Any = "") -> Any:
    """A mock of `open`, each call of which gives a file that holds `read_data`."""
    handle: Any = MagicMock(spec=[*{*dir(io.TextIOWrapper), *dir(io.BytesIO), "name", "mode"}])
    contents: Any = None

    def rewind(*args: Any, **kwargs: Any) -> Any:
        nonlocal contents
        contents = io.BytesIO(read_data) if isinstance(read_data, bytes) else io.StringIO(read_data)
        return DEFAULT

    def serve(name: str) -> None:
        method = getattr(handle, name)
        method.return_value = None
        method.side_effect = lambda *args: (
            getattr(contents, name)(*args) if method.return_value is None else DEFAULT
        )

    def leave(*exception: Any) -> None:
        handle.close()

    rewind()
    for name in "read", "readline", "readlines", "__iter__":
        serve(name)
    handle.__next__.side_effect = lambda: handle.readline.return_value or next(contents)
    handle.write.return_value, handle.__enter__.return_value, handle.__exit__.side_effect = (
        None,
        handle,
        leave,
    )
    mock = MagicMock(name="open", spec=dir(open)) if mock is None else mock
    mock.side_effect, mock.return_value = rewind, handle
    return mock
