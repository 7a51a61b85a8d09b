"""The aliases of standard classes, such as `List`, and the ready-made type variables."""

from _typing._parameters import TypeVar

from ._forms import _SpecialGenericAlias

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

AnyStr = TypeVar("AnyStr", bytes, str)
T, KT, VT = TypeVar("T"), TypeVar("KT"), TypeVar("VT")
AnyStr.__module__ = T.__module__ = KT.__module__ = VT.__module__ = "typing"

# For each module, its aliases: the name, the number of parameters, and perhaps the class.
_TABLE = {
    "builtins": "List:1:list Dict:2:dict Set:1:set FrozenSet:1:frozenset Tuple:-1:tuple Type:1:type",
    "collections": "Deque:1:deque DefaultDict:2:defaultdict OrderedDict:2 Counter:1 ChainMap:2",
    "collections.abc": "AbstractSet:1:Set AsyncGenerator:2 AsyncIterable:1 AsyncIterator:1 Awaitable:1 "
    "ByteString:0 Callable:2 Collection:1 Container:1 Coroutine:3 Generator:3 Hashable:0 ItemsView:2 "
    "Iterable:1 Iterator:1 KeysView:1 Mapping:2 MappingView:1 MutableMapping:2 MutableSequence:1 "
    "MutableSet:1 Reversible:1 Sequence:1 Sized:0 ValuesView:1",
    "contextlib": "ContextManager:2:AbstractContextManager AsyncContextManager:2:AbstractAsyncContextManager",
    "re": "Pattern:1 Match:1",
}
_ALIASES = {row.partition(":")[0]: (home, row) for home, rows in _TABLE.items() for row in rows.split()}


def __getattr__(name: str) -> Any:
    if name not in _ALIASES:
        raise AttributeError(name)
    home, row = _ALIASES[name]
    _, count, original, *_ = *row.split(":"), name
    default = type(None) if name.endswith("Generator") else bool | None if home == "contextlib" else None
    origin = getattr(__import__(home, fromlist=[original]), original)
    defaults = (default,) * (int(count) - 1) if default else ()
    return globals().setdefault(name, _SpecialGenericAlias(origin, int(count), name=name, defaults=defaults))
