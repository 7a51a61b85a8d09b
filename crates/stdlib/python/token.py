"""The numbers and names of the kinds of token."""

_OPERATORS = """LPAR ( RPAR ) LSQB [ RSQB ] COLON : COMMA , SEMI ; PLUS + MINUS - STAR * SLASH / VBAR |
AMPER & LESS < GREATER > EQUAL = DOT . PERCENT % LBRACE { RBRACE } EQEQUAL == NOTEQUAL != LESSEQUAL <=
GREATEREQUAL >= TILDE ~ CIRCUMFLEX ^ LEFTSHIFT << RIGHTSHIFT >> DOUBLESTAR ** PLUSEQUAL += MINEQUAL -=
STAREQUAL *= SLASHEQUAL /= PERCENTEQUAL %= AMPEREQUAL &= VBAREQUAL |= CIRCUMFLEXEQUAL ^=
LEFTSHIFTEQUAL <<= RIGHTSHIFTEQUAL >>= DOUBLESTAREQUAL **= DOUBLESLASH // DOUBLESLASHEQUAL //= AT @ ATEQUAL @=
RARROW -> ELLIPSIS ... COLONEQUAL := EXCLAMATION !"""
_FIRST = "ENDMARKER NAME NUMBER STRING NEWLINE INDENT DEDENT"
_LAST = """OP TYPE_IGNORE TYPE_COMMENT SOFT_KEYWORD FSTRING_START FSTRING_MIDDLE FSTRING_END TSTRING_START
TSTRING_MIDDLE TSTRING_END COMMENT NL ERRORTOKEN ENCODING N_TOKENS"""

NT_OFFSET = 256
tok_name = dict(enumerate(_FIRST.split() + _OPERATORS.split()[::2] + _LAST.split())) | {
    NT_OFFSET: "NT_OFFSET"
}
EXACT_TOKEN_TYPES = {text: kind for kind, text in enumerate(_OPERATORS.split()[1::2], len(_FIRST.split()))}
globals().update({name: kind for kind, name in tok_name.items()})

__all__ = ["EXACT_TOKEN_TYPES", "ISEOF", "ISNONTERMINAL", "ISTERMINAL", "tok_name"]
__all__ += [*tok_name.values()]  # noqa: PLE0604


def ISTERMINAL(x: int) -> bool:
    """Whether a number stands for a token."""
    return x < NT_OFFSET


def ISNONTERMINAL(x: int) -> bool:
    """Whether a number stands for a rule of the grammar."""
    return x >= NT_OFFSET


def ISEOF(x: int) -> bool:
    """Whether a number stands for the end of the input."""
    return x == 0
