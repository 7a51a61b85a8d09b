"""The East Asian encodings in which escapes choose among character sets: ISO 2022 and HZ."""

from ._charsets import charset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._charsets import Read, Written

# What follows ESC for each set. A set of pairs is a plane of an EUC encoding, whose codes add these bits.
_SETS = {
    b"(B": None, b"(J": None, b"(I": None, b"$B": ("euc_jp", 0x8080), b"$@": ("euc_jp", 0x8080),
    b"$(D": ("euc_jp", 0x8F8080), b"$(C": ("cp949", 0x8080), b"$(A": ("gb2312", 0x8080),
    b"$(O": ("euc_jisx0213", 0x8080), b"$(Q": ("euc_jis_2004", 0x8080), b"$(P": ("euc_jis_2004", 0x8F8080),
}  # fmt: skip
_ESCAPES = [*_SETS]
_ROMAN = {0x5C: "\xa5", 0x7E: "\u203e"}
# The sets of each encoding, in the order in which they are tried.
_CHOICES = {
    "iso2022_jp": b"$B (J $@", "iso2022_jp_1": b"$B $(D (J $@", "iso2022_jp_2": b"$B $(D $(C $(A (J $@",
    "iso2022_jp_ext": b"$B $(D (J (I $@", "iso2022_jp_3": b"$B $(O $(P", "iso2022_jp_2004": b"$B $(Q $(P",
}  # fmt: skip
# The state is the position of the present set, plus 16 times that of one of these.
_UPPER_HALVES = {b".B": "ascii", b".A": "latin-1", b".F": "iso8859-7"}
NAMES = (*_CHOICES, "iso2022_kr", "hz")


def _read_in(escape: bytes, data: bytes, at: int, state: int) -> Read:
    first = data[at]
    if not (plane := _SETS[escape]):
        if escape == b"(I":
            return chr(0xFF40 + first) if 0x21 <= first < 0x60 else None, 1, state
        return (escape == b"(J" and _ROMAN.get(first)) or chr(first), 1, state
    if at + 1 == len(data):
        return None, 0, state
    source, code = charset(plane[0]), first << 8 | data[at + 1] | plane[1]
    is_sound = first > 0x20 and 0x20 < data[at + 1] < 0x7F and not (escape == b"$(P" and _is_older(code))
    return (source.table.character(code) or source.pairs.get(code)) if is_sound else None, 2, state


def _is_older(code: int) -> bool:
    """Whether a code of the second plane belongs to JIS X 0212, which shares that with JIS X 0213."""
    return bool(charset("euc_jp").table.character(code))


def _code_in(escape: bytes, text: str) -> bytes | None:
    if not (plane := _SETS[escape]):
        if escape == b"(I":
            return bytes([ord(text) - 0xFF40]) if "\uff61" <= text <= "\uff9f" else None
        return next((bytes([byte]) for byte, it in _ROMAN.items() if it == text), None)
    source = charset(plane[0])
    code = (source.codes[text] if text in source.codes else source.table.code_of(ord(text))) or 0
    pair = (code & 0x7F7F).to_bytes(2)
    is_within = code & ~0x7F7F == plane[1] and min(pair) > 0x20
    return pair if is_within and not (escape == b"$(P" and _is_older(code)) else None


class _Japanese:
    table = None

    def __init__(self, name: str) -> None:
        self.name, self._choices = name, _CHOICES[name].split()
        self._pairs = charset("euc_jis_2004").codes if b"$(P" in self._choices else {}

    def _escape(self, data: bytes, at: int, state: int) -> Read:
        head = data[at + 1 : at + 4]
        if head[:1] == b"N" and self.name == "iso2022_jp_2":
            if len(head) < 2:
                return None, 0, state
            byte = head[1] ^ 0x80 * (state > 15)
            return bytes([byte]).decode([*_UPPER_HALVES.values()][state >> 4], "ignore") or None, 3, state
        if head[:1] not in b"()$.&":
            return "\x1b", 1, state
        size = next((size for size, byte in enumerate(data[at + 1 : at + 16], 2) if 0x40 <= byte <= 0x5A), 0)
        escape = data[at + 1 : at + size]
        escape = {b"$A": b"$(A", b"$(B": b"$B", b"$(@": b"$@"}.get(escape, escape)
        if escape in (b"(B", *self._choices):
            return "", size, state & ~15 | _ESCAPES.index(escape)
        if escape in _UPPER_HALVES and self.name == "iso2022_jp_2":
            return "", size, state & 15 | [*_UPPER_HALVES].index(escape) << 4
        return "" if escape == b"&@" else None, size or int(len(data) - at >= 16), state

    def read(self, data: bytes, at: int, state: int) -> Read:
        if data[at] == 0x1B:
            return self._escape(data, at, state)
        if not 0x20 <= data[at] < 0x80:
            return chr(data[at]) if data[at] < 0x20 else None, 1, state
        return _read_in(_ESCAPES[state & 15], data, at, state)

    def write(self, text: str, at: int, state: int, is_last: bool) -> Written:
        part, choices = text[at], self._choices
        if part.isascii():
            return self.finish(state)[0] + part.encode(), 1, 0
        if part in self._pairs:
            if at + 1 == len(text) and not is_last:
                return None, 0, state
            if len(pair := text[at : at + 2]) == 2 and pair in self._pairs:
                part, choices = pair, choices[1:]
        for escape in choices:
            if code := _code_in(escape, part):
                wanted = _ESCAPES.index(escape)
                return (b"\x1b" + escape) * (wanted != state) + code, len(part), wanted
        return None, 1, state

    def finish(self, state: int) -> tuple[bytes, int]:
        return b"\x1b(B" * (state != 0), 0


class _Korean:
    """The state has 1 while shifted out, and 2 once the set has been announced."""

    name, table, _ANNOUNCEMENT = "iso2022_kr", None, b"\x1b$)C"

    def read(self, data: bytes, at: int, state: int) -> Read:
        first = data[at]
        if self._ANNOUNCEMENT.startswith(head := data[at : at + 4]):
            return ("", 4, state | 2) if len(head) == 4 else (None, 0, state)
        if first in b"\x0e\x0f\n":
            return "\n" * (first == 10), 1, state & 2 | (first == 0x0E)
        if first > 0x7F:
            return None, 1, state
        return _read_in(b"$(C" if state == 3 and first >= 0x20 else b"(B", data, at, state)

    def write(self, text: str, at: int, state: int, is_last: bool) -> Written:
        if text[at].isascii():
            return self.finish(state)[0] + text[at].encode(), 1, state & 2
        if code := _code_in(b"$(C", text[at]):
            return self._ANNOUNCEMENT * (state < 2) + b"\x0e" * (state != 3) + code, 1, 3
        return None, 1, state

    def finish(self, state: int) -> tuple[bytes, int]:
        return b"\x0f" * (state & 1), state & 2


class _Tildes:
    """HZ. The state is 1 between `~{` and `~}`."""

    name, table = "hz", None
    _SIGNS = ({b"~~": ("~", 0), b"~{": ("", 1), b"~\n": ("", 0)}, {b"~}": ("", 0)})

    def read(self, data: bytes, at: int, state: int) -> Read:
        if (head := data[at : at + 2])[0] == ord("~"):
            text, state = self._SIGNS[state].get(head, (None, state))
            return text, len(head) - 1 if text is None else 2, state
        text, size, _ = (
            _read_in(b"$(A" if state else b"(B", data, at, state) if head[0] < 0x80 else (None, 1, 0)
        )
        return text, size if text else min(size, 1), state

    def write(self, text: str, at: int, state: int, is_last: bool) -> Written:
        if text[at].isascii():
            return self.finish(state)[0] + text[at].replace("~", "~~").encode(), 1, 0
        code = _code_in(b"$(A", text[at])
        return (b"~{" * (not state) + code, 1, 1) if code else (None, 1, state)

    def finish(self, state: int) -> tuple[bytes, int]:
        return b"~}" * state, 0


def shifting(name: str) -> object:
    return _Tildes() if name == "hz" else _Korean() if name == "iso2022_kr" else _Japanese(name)
