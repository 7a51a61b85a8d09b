"""Writes properties.txt, from the Unicode Character Database as the Python that runs this knows it.

A row is a letter for the property, the code point where a run of equal values starts, and the value.
"""

import unicodedata
from fractions import Fraction
from pathlib import Path


def decomposition(character: str) -> str:
    """The mapping, cut short at a `*` if the full compatibility decomposition supplies the rest."""
    full = " ".join(f"{ord(part):04X}" for part in unicodedata.normalize("NFKD", character))
    mapping = unicodedata.decomposition(character)
    return mapping.removesuffix(full) + "*" if mapping.rpartition("> ")[2] == full else mapping


def numeric(character: str) -> str:
    value = unicodedata.numeric(character, None)
    return "" if value is None else str(Fraction(value).limit_denominator(1000))


PROPERTIES = {
    "b": unicodedata.bidirectional,
    "d": decomposition,
    "m": lambda character: "Y" * unicodedata.mirrored(character),
    "n": numeric,
    "w": unicodedata.east_asian_width,
}

rows = []
for letter, value_of in PROPERTIES.items():
    previous = None
    for code in range(0x110000):
        if (value := value_of(chr(code))) != previous:
            rows.append(f"{letter}{code:06X}{value}\n")
        previous = value
Path(__file__).with_name("properties.txt").write_text("".join(rows))
