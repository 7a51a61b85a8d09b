"""The tables of RFC 3454, for preparing names before they are compared."""

import unicodedata
from bisect import bisect_right

from ._tables import TABLES as _TABLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _test(*names: str) -> Any:
    tables = [[int(it, 16) for it in _TABLES[name].split()] for name in names]
    return lambda code: any(bisect_right(edges, ord(code)) % 2 for edges in tables)


globals().update({f"in_table_{name}": _test(name) for name in _TABLES})
in_table_c11_c12, in_table_c21_c22, _is_unassigned = _test("c11", "c12"), _test("c21", "c22"), _test("a1")


def map_table_b3(code: str) -> str:
    """A character with its case folded."""
    return code if _is_unassigned(code) or any(map(_is_unassigned, code.casefold())) else code.casefold()


def map_table_b2(a: str) -> str:
    """The same, for text that is then put in the form NFKC."""
    normal = unicodedata.normalize("NFKC", folded := map_table_b3(a))
    again = unicodedata.normalize("NFKC", "".join(map(map_table_b3, normal)))
    return folded if again == normal or _is_unassigned(a) else again
