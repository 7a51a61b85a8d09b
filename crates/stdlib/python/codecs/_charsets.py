"""The East Asian encodings in which a code always means the same.

A table converts as far as it can. `read` and `write` then take one step, as in every East Asian codec.
"""

from bisect import bisect_right
from functools import cache

from _multibyte import Table

from ._east_asian_tables import LONG_CODES, SETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # Some text, or None for a fault; how many bytes that took, or 0 if they are too few; and the next state.
    type Read = tuple[str | None, int, int]
    # Some bytes, or None for a fault; how many characters that took, or 0 to see more; and the next state.
    type Written = tuple[bytes | None, int, int]


def spelled(code: int) -> bytes:
    return code.to_bytes((code.bit_length() + 7) // 8)


def _table(name: str) -> Any:
    base, changes, _ = SETS[name]
    table = _table(base) if base in SETS else Table(base)
    for change in changes.split(" ")[:-1]:
        place, _, text = change.partition(":")
        first, _, count = place.partition("+")
        if not text:
            table.clear(*(int(it, 16) for it in place.split("-")))
        else:
            run = range(ord(text), ord(text) + int(count, 16)) if count else ()
            table.define(int(first, 16), "".join(map(chr, run)) or text)
    return table


class Charset:
    """A code may be a letter and an accent. The table stops at such letters, and `write` looks on."""

    def __init__(self, name: str) -> None:
        self.name, self.table = name, _table(name)
        self.table.invert()
        self.pairs: dict[int, str] = {}
        for entry in SETS[name][2].split(" ")[:-1]:
            code, is_pair, text = entry.partition("=")
            if is_pair and text:
                self.pairs[int(code, 16)] = text
            else:
                self.table.write_as(ord(entry[-1]), int(entry[:-2], 16))
        self.codes = {text[0]: self.table.code_of(ord(text[0])) for text in self.pairs.values()}
        for letter in self.codes:
            self.table.write_as(ord(letter), 0)
        self.codes |= {text: code for code, text in self.pairs.items()}

    def _size(self, head: bytes) -> int:
        """How many bytes the code that starts so should have."""
        if self.name.startswith("shift_jis"):
            last = 0xEA if self.name == "shift_jis" else 0xFC
            return 2 if 0x81 <= head[0] <= 0x9F or 0xE0 <= head[0] <= last else 1
        return 3 if head[0] == 0x8F and self.name.startswith("euc_j") else 2

    def read(self, data: bytes, at: int, state: int) -> Read:
        if len(data) - at < self._size(head := data[at : at + 2]):
            return None, 0, 0
        text = self.pairs.get(int.from_bytes(head))
        return text, 2 if text else 1, 0

    def write(self, text: str, at: int, state: int, is_last: bool) -> Written:
        if text[at] not in self.codes:
            return None, 1, 0
        if at + 1 == len(text) and not is_last:
            return None, 0, 0
        part = pair if (pair := text[at : at + 2]) in self.codes else text[at]
        return (spelled(code) if (code := self.codes[part]) else None), len(part), 0

    def finish(self, state: int) -> tuple[bytes, int]:
        """What ends a text, and the state after that."""
        return b"", 0


class _Chinese(Charset):
    """GB 18030 has codes of four bytes for every other character, counted in tens and 126s by turns."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        runs = [[int(it, 16) for it in run.split(":")] for run in LONG_CODES.split()]
        self._indexes, self._points = zip(*runs, [189000, 0x10000], strict=True)

    def read(self, data: bytes, at: int, state: int) -> Read:
        if not (code := data[at : at + 4])[1:2].isdigit():
            return super().read(data, at, state)
        if len(code) < 4:
            return None, 0, 0
        index = (((code[0] - 0x81) * 10 + code[1] - 0x30) * 126 + code[2] - 0x81) * 10 + code[3] - 0x30
        is_sound = 0x81 <= code[0] and 0x81 <= code[2] <= 0xFE and code[3:].isdigit()
        if not is_sound or not (index < 39420 or 189000 <= index < 189000 + 0x100000):
            return None, 1, 0
        run = bisect_right(self._indexes, index) - 1
        return chr(self._points[run] + index - self._indexes[run]), 4, 0

    def write(self, text: str, at: int, state: int, is_last: bool) -> Written:
        if 0xD800 <= (point := ord(text[at])) < 0xE000:
            return None, 1, 0
        run = bisect_right(self._points, point) - 1
        index = self._indexes[run] + point - self._points[run]
        digits = index // 12600 + 0x81, index // 1260 % 10 + 0x30, index // 10 % 126 + 0x81, index % 10 + 0x30
        return bytes(digits), 1, 0


class _Korean(Charset):
    """EUC-KR spells a syllable that has no code as a filler and three letters."""

    _FILLER = "\u3164"
    _LETTERS = (
        "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ",
        "".join(map(chr, range(0x314F, 0x3164))),
        _FILLER + "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ",
    )

    def read(self, data: bytes, at: int, state: int) -> Read:
        if not (code := data[at : at + 8]).startswith(b"\xa4\xd4"):
            return super().read(data, at, state)
        if len(code) < 8:
            return None, 0, 0
        first, middle, last = (
            it.find(chr(0x3090 + byte)) for it, byte in zip(self._LETTERS, code[3::2], strict=True)
        )
        if min(first, middle, last) < 0 or code[::2] != b"\xa4" * 4:
            return None, 1, 0
        return chr(0xAC00 + (first * 21 + middle) * 28 + last), 8, 0

    def write(self, text: str, at: int, state: int, is_last: bool) -> Written:
        if not 0 <= (index := ord(text[at]) - 0xAC00) < 11172:
            return None, 1, 0
        places = index // 588, index // 28 % 21, index % 28
        letters = self._FILLER + "".join(it[place] for it, place in zip(self._LETTERS, places, strict=True))
        return b"".join(bytes([0xA4, ord(it) - 0x3090]) for it in letters), 1, 0


@cache
def charset(name: str) -> Charset:
    return {"gb18030": _Chinese, "euc_kr": _Korean}.get(name, Charset)(name)
