"""The East Asian character sets, each told by how it departs from its kin in the Encoding Standard."""

import re
from functools import cached_property

from _multibyte import character

_JIS = "\u301c\u2016\u2212\xa2\xa3\xac"
_SHIFTED_JIS = dict(zip((0x8160, 0x8161, 0x817C, 0x8191, 0x8192, 0x81CA), _JIS, strict=True))
_ROMAN = {0x5C: "\xa5", 0x7E: "\u203e"}
_BIG5 = {0xA145: "\u2022", 0xA14E: "\uff64", 0xA1C2: "\u203e", 0xA1E3: "\u223c", 0xA1F2: "\u2641"}
_BIG5 |= {0xA1F3: "\u2609", 0xA244: "\xa5", 0xA246: "\xa2", 0xA247: "\xa3"}
_SLASHES = {0xA241: "\uff0f", 0xA242: "\uff3c"}
_TENS = {0xA451: "\u5341", 0xA4CA: "\u5345"}
_GB_PRIVATE = dict(
    zip(
        (0xA3A0, *range(0xA6D9, 0xA6E0), 0xA6EC, 0xA6ED, 0xA6F3, 0xA8BC, 0x8135F437)
        + (0xFE59, 0xFE61, 0xFE66, 0xFE67, 0xFE6D, 0xFE7E, 0xFE90, 0xFEA0),
        map(
            chr,
            (
                0xE5E5,
                *range(0xE78D, 0xE797),
                0xE7C7,
                0x1E3F,
                *map(ord, "\ue81e\ue826\ue82b\ue82c\ue832\ue843\ue854\ue864"),
            ),
        ),
        strict=True,
    )
)
_PAIR = rb"[\x81-\xfe].?"
_SHIFTED_PAIR = rb"[\x81-\x9f\xe0-\xfc].?"


def _code(number: int) -> bytes:
    return number.to_bytes((number.bit_length() + 7) // 8)


def _four_bytes(index: int) -> bytes:
    """GB 18030 counts its long codes in tens and 126s by turns."""
    return bytes(
        [index // 12600 + 0x81, index // 1260 % 10 + 0x30, index // 10 % 126 + 0x81, index % 10 + 0x30]
    )


class Charset(dict[bytes, str]):
    """The character of each code, found when it is first asked for.

    `long` matches a code of several bytes, or the start of one. `lacks` lists ranges of codes in hex.
    `changed` codes stand for other characters, and `written` ones are what those characters are written as.
    """

    def __init__(
        self,
        label: str,
        long: bytes,
        lacks: str = "",
        changed: dict[int, str] | None = None,
        written: dict[int, str] | None = None,
        least_trail: int = 0,
        has_private: bool = False,
    ) -> None:
        super().__init__({_code(number): it for number, it in (changed or {}).items()})
        self._label, self._long, self._written = label, long, written or {}
        self._least_trail, self._has_private = least_trail, has_private
        ranges = [it.split("-") for it in lacks.split()]
        self._lacks = [(bytes.fromhex(it[0]), bytes.fromhex(it[-1])) for it in ranges]

    def _find(self, code: bytes) -> str | None:
        found = character(self._label, code)
        if not found or (code[1:] and code[-1] < self._least_trail):
            return None
        if "\ue000" <= found < "\uf900" and not self._has_private:
            return None
        return None if any(low <= code <= high for low, high in self._lacks) else found

    def __missing__(self, code: bytes) -> str:
        if not (found := self._find(code)):
            raise KeyError(code)
        return self.setdefault(code, found)

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        """Matches one code, whether or not it is valid."""
        return re.compile(self._long + b"|.", re.DOTALL)

    @cached_property
    def _codes(self) -> dict[str, bytes]:
        codes = [bytes([it]) for it in range(256)]
        codes += [bytes([lead, trail]) for lead in range(0x81, 0xFF) for trail in range(0x40, 0xFF)]
        if self._label == "euc-jp":
            codes += [bytes([0x8F, row, cell]) for row in range(0xA1, 0xFF) for cell in range(0xA1, 0xFF)]
        elif self._label == "gb18030":
            codes += map(_four_bytes, range(39420))
        found = {it: code for code in reversed(codes) if (it := self.get(code) or self._find(code))}
        return found | {it: _code(number) for number, it in self._written.items()}

    def code_of(self, text: str) -> bytes | None:
        """The bytes of one character, or None."""
        if text > "\uffff" and self._label == "gb18030":
            return _four_bytes(189000 + ord(text) - 0x10000)
        return self._codes.get(text)


CHARSETS = {
    "shift_jis": Charset("shift_jis", _SHIFTED_PAIR, "80 8740-879c ed40-fcfc", _SHIFTED_JIS, _ROMAN),
    "cp932": Charset(
        "shift_jis",
        _SHIFTED_PAIR,
        changed=dict(zip((0xA0, 0xFD, 0xFE, 0xFF), "\uf8f0\uf8f1\uf8f2\uf8f3", strict=True)),
        written=_SHIFTED_JIS,
        has_private=True,
    ),
    "euc_jp": Charset(
        "euc-jp",
        rb"\x8f.{,2}|[\x80-\xff].?",
        "ada1-adfc f9a1-fcfe",
        dict(zip((0xA1C1, 0xA1C2, 0xA1DD, 0xA1F1, 0xA1F2, 0xA2CC, 0x8FA2B7), _JIS + "~", strict=True)),
        _ROMAN,
    ),
    "gb2312": Charset(
        "gbk",
        _PAIR,
        "80-a0ff a2a1-a2aa a2e3 a6d9-a6ff a8bb-a8c0 aa-afff f8-ff",
        {0xA1A4: "\u30fb", 0xA1AA: "\u2015"},
        least_trail=0xA1,
    ),
    "gbk": Charset("gbk", _PAIR, "80 a2e3 a3a0 a6d9-a6df a6ec-a6ed a6f3 a8bc a8bf a989-a995 fe50-fea0"),
    "gb18030": Charset("gb18030", rb"[\x81-\xfe](?:[0-9].{,2}|.?)", "80", _GB_PRIVATE, has_private=True),
    "big5": Charset("big5", _PAIR, "81-a0ff a3c0-a3e1 c6a1-c8ff f9d6-ff", _BIG5 | _SLASHES, _SLASHES | _TENS),
    "cp950": Charset("big5", _PAIR, "81-a0ff a3c0-a3e0 c6a1-c8ff fa-ff", {0xF9FE: "\u2593"}, _BIG5 | _TENS),
    "euc_kr": Charset("euc-kr", _PAIR, "81-a0ff a4d4", written={0xA4D4: "\u3164"}, least_trail=0xA1),
    "cp949": Charset("euc-kr", _PAIR),
}
