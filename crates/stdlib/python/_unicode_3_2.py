"""`unicodedata.ucd_3_2_0`: the properties as of Unicode 3.2, which the rules for domain names fix."""

import unicodedata
from itertools import groupby
from stringprep import in_table_a1 as _is_later

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# For each property that has changed since: its earlier values, each with the code points that had it.
_EARLIER: dict[str, dict[Any, str]] = {
    "category": {
        "So": "a7 b6 f14 2118 2132", "Ll": "aa ba 294 2071 207f", "Pd": "ad",
        "Sk": "2b9-2ba 2c6-2cf 2ec 374", "Po": "5be 166d 23b6", "Me": "6de",
        "Lo": "10d0-10f8 13a0-13f4 1885-1886 a015 10341", "Nd": "1369-1371", "Mn": "1734 302e-302f",
        "Mc": "17b4-17b5", "Zs": "200b", "Nl": "2183", "Sm": "2308-230b", "Ps": "23b4 fd3e",
        "Pe": "23b5 fd3f", "Pc": "30fb ff65",
    },
    "bidirectional": {
        "ET": """ 2b 2d 207a-207b 208a-208b 2212 fb29 fe62-fe63 ff0b ff0d """, "ES": "2f ff0f",
        "ON": "ad 2044 2132 2800-28ff", "AL": "6dd", "NSM": "6de cbf cc6 1734 302e-302f",
        "BN": "70f fff9-fffb", "L": """ 17b4-17b5 1885-1886 1d6c1 1d6db 1d6fb 1d715 1d735 1d74f 1d76f 1d789
        1d7a9 1d7c3 """, "WS": "202f", "EN": "2460-2487 24ea",
    },
    "east_asian_width": {
        "N": "231a-231b 25fd-25fe 2630-2637 2648-2653",
    },
    "mirrored": {
        0: """ f3a-f3d 169b-169c 226d fe59-fe5e fe64-fe65 1d6db 1d715 1d74f 1d789 1d7c3 """, 1: "29a1",
    },
    "decimal": {
        2: "b2 136a 2082", 3: "b3 136b 2083", 1: "b9 1369 2081", 4: "136c 2074 2084", 5: "136d 2075 2085",
        6: "136e 2076 2086", 7: "136f 2077 2087", 8: "1370 2078 2088", 9: "1371 2079 2089", 0: "2070 2080",
    },
    "numeric": {
        1.0: "9f4", 2.0: "9f5", 3.0: "9f6", 4.0: "9f7", None: """ 9f8 3405 3483 382a 3b4d 4e24 4e96 4ec0
        4ee8 4fe9 5006 5344 534c 53c4 5e7a 5efe 62d0 6d1e 6f06 7695 79ed 8cb3 920e 94a9 9621 f96b f973 f978
        f9b2 f9d1 f9d3 f9fd 10341 1034a 20001 20064 200e2 20121 2092a 20983 2098c 2099c 20aea 20afd 20b19
        22390 22998 23b1b 2626d 2f890 """, 1000000000000.0: "5146", 1e+20: "5793",
    },
}  # fmt: skip
# The ideographs whose decompositions were corrected afterwards.
_UNCORRECTED = {0x2F868: 0x2136A, 0x2F874: 0x5F33, 0x2F91F: 0x43AB, 0x2F95F: 0x7AAE, 0x2F9BF: 0x4D57}
# Never assigned, so it answers for every character that came later.
_UNASSIGNED = "\U000efffd"


def _property(name: str) -> Any:
    present = getattr(unicodedata, name)
    earlier: dict[str, Any] = {}
    for value, ranges in _EARLIER.get(name, {}).items():
        for ends in (it.split("-") for it in ranges.split()):
            earlier |= dict.fromkeys(map(chr, range(int(ends[0], 16), int(ends[-1], 16) + 1)), value)

    def look_up(self: object, chr: str, /, *default: object) -> Any:
        unicodedata.category(chr)
        if (value := earlier.get(chr)) is not None:
            return value
        return present(_UNASSIGNED if chr in earlier or _is_later(chr) else chr, *default)

    return look_up


class UCD:
    """Has the functions of `unicodedata`."""

    __module__ = "unicodedata"
    unidata_version = "3.2.0"
    lookup = staticmethod(unicodedata.lookup)
    name, decimal, digit, numeric = map(_property, ("name", "decimal", "digit", "numeric"))
    category, bidirectional, combining = map(_property, ("category", "bidirectional", "combining"))
    east_asian_width, mirrored, decomposition = map(
        _property, ("east_asian_width", "mirrored", "decomposition")
    )

    def normalize(self, form: Any, unistr: str, /) -> str:
        """The text in a normal form. Characters that came later are left alone."""
        runs = (
            (is_later, "".join(run)) for is_later, run in groupby(unistr.translate(_UNCORRECTED), _is_later)
        )
        return "".join(run if is_later else unicodedata.normalize(form, run) for is_later, run in runs)

    def is_normalized(self, form: Any, unistr: str, /) -> bool:
        """Whether the text is in that form already."""
        return self.normalize(form, unistr) == unistr


ucd_3_2_0 = UCD()
