"""The special methods that a mock can have, and what they do until they are configured."""

from ._calls import DEFAULT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _dunders(names: str) -> set[str]:
    return {f"__{name}__" for name in names.split()}


_OPERATORS = "add sub mul matmul truediv floordiv mod lshift rshift and xor or pow"
ASYNCHRONOUS = _dunders("aenter aexit anext")
# Those that a MagicMock has from the start.
PRESET = ASYNCHRONOUS | _dunders(
    " ".join(side + name for name in _OPERATORS.split() for side in ("", "r", "i"))
)
PRESET |= _dunders("lt gt le ge eq ne getitem setitem delitem len contains iter hash str sizeof enter exit")
PRESET |= _dunders("divmod rdivmod neg pos abs invert complex int float index round trunc floor ceil bool")
PRESET |= _dunders("next fspath aiter")
ALLOWED = PRESET | _dunders(
    "get set delete reversed missing reduce reduce_ex getinitargs getnewargs getstate"
)
ALLOWED |= _dunders("setstate getformat repr dir subclasses format getnewargs_ex")
FORBIDDEN = _dunders("getattr setattr init new prepare instancecheck subclasscheck del")

_RESULTS = {"int": 1, "contains": False, "len": 0, "exit": False, "aexit": False, "complex": 1j, "float": 1.0}
_RESULTS |= {"bool": True, "index": 1} | dict.fromkeys(("lt", "gt", "le", "ge"), NotImplemented)


class _AsyncIterator:
    def __init__(self, items: Any) -> None:
        self._items = iter(items)

    def __aiter__(self) -> Any:
        return self

    async def __anext__(self) -> Any:
        for item in self._items:
            return item
        raise StopAsyncIteration


def preset(owner: Any, method: Any, name: str) -> None:
    """Gives the mock of a special method its usual behaviour."""
    name = name.strip("_")

    def compare(other: Any) -> Any:
        if method._mock_return_value is not DEFAULT:
            return method._mock_return_value
        return name == "eq" if other is owner else NotImplemented

    def iterate() -> Any:
        items = () if method._mock_return_value is DEFAULT else method._mock_return_value
        return iter(items) if name == "iter" else _AsyncIterator(items)

    if name in _RESULTS:
        method.return_value = _RESULTS[name]
    elif name in ("hash", "str", "sizeof"):
        method.return_value = getattr(object, f"__{name}__")(owner)
    elif name == "fspath":
        method.return_value = f"{type(owner).__name__}/{owner._extract_mock_name()}/{id(owner)}"
    elif name in ("eq", "ne", "iter", "aiter"):
        method.side_effect = compare if len(name) == 2 else iterate
