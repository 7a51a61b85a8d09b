"""Writes the library's tables of character sets, by asking the codecs of the Python that runs this.

    python3.14 scripts/codec_tables.py target/release/vm

An East Asian set is told by how it departs from its kin in the Encoding Standard, which `vm` is asked for.
"""

import ast
import itertools
import subprocess
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

TARGET = Path(__file__).parent.parent / "crates/stdlib/python/codecs"
# Each set, and the label in the Encoding Standard or the earlier set that it starts from.
BASES = {
    "shift_jis": "Shift_JIS", "cp932": "Shift_JIS", "shift_jis_2004": "shift_jis",
    "shift_jisx0213": "shift_jis_2004", "euc_jp": "EUC-JP", "euc_jis_2004": "euc_jp",
    "euc_jisx0213": "euc_jis_2004", "gb18030": "GBK", "gbk": "GBK", "gb2312": "gbk", "big5": "Big5",
    "cp950": "big5", "big5hkscs": "Big5", "cp949": "EUC-KR", "euc_kr": "EUC-KR", "johab": "windows-1252",
}  # fmt: skip
RARE = """cp037 cp273 cp424 cp500 cp720 cp856 cp861 cp864 cp869 cp875 cp1006 cp1026 cp1125 cp1140
hp_roman8 koi8_t kz1048 mac_arabic mac_croatian mac_farsi mac_greek mac_iceland mac_romanian mac_turkish
palmos ptcp154"""
CODES = [*range(0x100), *range(0x8100, 0x10000), *(it for it in range(0x8FA180, 0x8FFF00) if it & 0x80)]


def spelled(code: int) -> bytes:
    return code.to_bytes(max(1, (code.bit_length() + 7) // 8))


def read_by(name: str) -> dict[int, str]:
    """What each code stands for, leaving out runs of shorter codes."""
    found: dict[int, str] = {}
    for code in CODES:
        data = spelled(code)
        if len(data) == 1 or not (data[0] in found or int.from_bytes(data[:-1]) in found):
            text = data.decode(name, "replace")
            if "\ufffd" not in text and (len(data) < 3 or name.startswith("euc_j")):
                found[code] = text
    return found


def read_by_standard(vm: str, label: str) -> dict[int, str]:
    program = f"import _multibyte, sys; table = _multibyte.Table({label!r})\n"
    program += "print(ascii({it: c for it in map(int, sys.stdin) if (c := table.character(it))}))"
    asked = "\n".join(map(str, CODES))
    return dict(ast.literal_eval(subprocess.check_output([vm, "-c", program], input=asked, text=True)))


def runs(numbers: Iterable[int]) -> Iterator[list[int]]:
    for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in run]


def changes(base: dict[int, str], wanted: dict[int, str]) -> Iterator[str]:
    singles = {code: text for code, text in wanted.items() if len(text) == 1}
    for is_kept, group in itertools.groupby(sorted(base), singles.__contains__):
        if not is_kept:
            codes = list(group)
            yield f"{codes[0]:x}-{codes[-1]:x}"
    for run in runs(code for code in sorted(singles) if base.get(code) != singles[code]):
        if len(run) > 3 and len({ord(singles[code]) - code for code in run}) == 1:
            yield f"{run[0]:x}+{len(run):x}:{singles[run[0]]}"
        else:
            for part in itertools.batched(run, 16, strict=False):
                yield f"{part[0]:x}:{''.join(singles[code] for code in part)}"


def exceptions(name: str, wanted: dict[int, str]) -> Iterator[str]:
    """The pairs of characters that have one code, and the characters not written as their lowest code."""
    yield from (f"{code:x}={text}" for code, text in wanted.items() if len(text) > 1)
    lowest = {text: code for code, text in reversed(wanted.items())}
    for character in map(chr, range(0x30000)):
        data = character.encode(name, "ignore")
        if (code := int.from_bytes(data) if len(data) < 4 else 0) != lowest.get(character, 0):
            yield f"{code:x}<{character}"


def long_codes() -> Iterator[str]:
    """Where each run of GB 18030's codes of four bytes starts, and its first code point."""
    digits = range(0x81, 0x85), range(0x30, 0x3A), range(0x81, 0xFF), range(0x30, 0x3A)
    codes = itertools.islice(itertools.product(*digits), 39420)
    points = enumerate(ord(bytes(code).decode("gb18030")) for code in codes)
    for _, run in itertools.groupby(points, lambda pair: pair[1] - pair[0]):
        yield "{:x}:{:x}".format(*next(run))


def escaped(text: str) -> str:
    def is_plain(it: str) -> bool:
        is_odd = unicodedata.combining(it) or unicodedata.bidirectional(it) in ("R", "AL")
        return it.isprintable() and not is_odd and it not in '\\"'

    return "".join(it if is_plain(it) else r"\x22" if it == '"' else ascii(it)[1:-1] for it in text)


def literal(parts: Iterable[str], gap: str = " ") -> str:
    lines, width = [""], 0
    for part in (escaped(part) + gap for part in parts):
        size = len(part) + sum(unicodedata.east_asian_width(it) in "WF" for it in part)
        if (width := width + size) > 106:
            lines, width = [*lines, ""], size
        lines[-1] += part
    return '"\\\n' + "\\\n".join(lines) + '"'


def write(name: str, summary: str, body: str) -> None:
    head = f'"""{summary} Written by scripts/codec_tables.py."""\n\n# ruff: noqa\n# fmt: off\n'
    (TARGET / name).write_text(head + body)


def main(vm: str) -> None:
    sets, rows = {name: read_by(name) for name in BASES}, []
    for name, base in BASES.items():
        start = sets.get(base) or read_by_standard(vm, base)
        start = {code: text for code, text in start.items() if len(text) == 1}
        parts = literal(changes(start, sets[name])), literal(exceptions(name, sets[name]))
        rows.append(f'"{name}": ("{base}", {", ".join(parts)}),\n')
    body = f"SETS = {{\n{''.join(rows)}}}\nLONG_CODES = {literal(long_codes())}\n"
    write("_east_asian_tables.py", "How each East Asian character set departs from its kin.", body)
    rows = []
    for name in RARE.split():
        table = "".join(bytes([byte]).decode(name, "ignore") or "\ufffe" for byte in range(256))
        rows.append(f'"{name}": {literal(table.removeprefix(bytes(range(128)).decode()), "")},\n')
    body = f"TABLES = {{\n{''.join(rows)}}}\n"
    write("_rare_tables.py", "The last bytes of the rarer sets. Those before are ASCII.", body)


if __name__ == "__main__":
    main(sys.argv[1])
