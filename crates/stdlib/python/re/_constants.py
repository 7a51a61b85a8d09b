"""The names in the trees that `re._parser` makes."""

from re import error

PatternError = error


class _Named(int):
    name: str

    def __repr__(self) -> str:
        return self.name


def _constant(number: int, name: str) -> _Named:
    (made := _Named(number)).name = name
    globals()[name] = made
    return made


def _constants(names: str, prefix: str = "") -> list[_Named]:
    return [_constant(number, prefix + name) for number, name in enumerate(names.split())]


MAXREPEAT, MAXGROUPS = _constant(2**32 - 1, "MAXREPEAT"), 2**30 - 1
OPCODES = _constants("""FAILURE SUCCESS ANY ANY_ALL ASSERT ASSERT_NOT AT BRANCH CATEGORY CHARSET BIGCHARSET
    GROUPREF GROUPREF_EXISTS IN INFO JUMP LITERAL MARK MAX_UNTIL MIN_UNTIL NOT_LITERAL NEGATE RANGE REPEAT
    REPEAT_ONE SUBPATTERN MIN_REPEAT_ONE ATOMIC_GROUP POSSESSIVE_REPEAT MIN_REPEAT MAX_REPEAT""")
ATCODES = _constants(
    "BEGINNING BEGINNING_LINE BEGINNING_STRING BOUNDARY NON_BOUNDARY END END_LINE END_STRING", "AT_"
)
CHCODES = _constants("DIGIT NOT_DIGIT SPACE NOT_SPACE WORD NOT_WORD LINEBREAK NOT_LINEBREAK", "CATEGORY_")
SRE_FLAG_IGNORECASE, SRE_FLAG_LOCALE, SRE_FLAG_MULTILINE, SRE_FLAG_DOTALL = 2, 4, 8, 16
SRE_FLAG_UNICODE, SRE_FLAG_VERBOSE, SRE_FLAG_DEBUG, SRE_FLAG_ASCII = 32, 64, 128, 256
