"""Conventions for numbers and text. Only the C locale, with UTF-8, is supported."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LC_CTYPE, LC_NUMERIC, LC_TIME, LC_COLLATE, LC_MONETARY, LC_MESSAGES, LC_ALL = range(7)
CHAR_MAX = 127


class Error(Exception):
    """A locale is not supported."""


def setlocale(category: int, locale: Any = None) -> str:
    """The name of the locale. The default, "", is the C locale too, and any other is refused."""
    name = locale if isinstance(locale, str | None) else ".".join(filter(None, locale))
    if name and name.lower().removesuffix(".utf-8").removesuffix(".utf8") not in ("c", "posix"):
        raise Error("unsupported locale setting")
    return "C"


def getlocale(category: int = LC_CTYPE) -> Any:
    """The language and the encoding, which the C locale does not have."""
    return ("C", "UTF-8") if category == LC_CTYPE else (None, None)


def getdefaultlocale(envvars: Any = ()) -> Any:
    """The same for the default locale."""
    return getlocale()


def getencoding() -> str:
    """The encoding of text."""
    return "UTF-8"


def getpreferredencoding(do_setlocale: bool = True) -> str:
    """The encoding that `open` uses."""
    return "utf-8"


def localeconv() -> dict[str, Any]:
    """How numbers and money are written."""
    texts = "int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign"
    numbers = "int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space"
    numbers += " p_sign_posn n_sign_posn"
    plain = {"decimal_point": ".", "thousands_sep": "", "grouping": [], "mon_grouping": []}
    return dict.fromkeys(texts.split(), "") | dict.fromkeys(numbers.split(), CHAR_MAX) | plain


_DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()  # noqa: SIM905
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
# Runs of facts, by the number that the GNU C library gives the first: its constant's name, and its text.
_FACTS = {
    14: [("CODESET", "UTF-8")],
    0x10000: [("RADIXCHAR", "."), ("THOUSEP", "")],
    0x20000: [
        (f"{kind}_{number}", name[:width])
        for kind, names, width in (
            ("ABDAY", _DAYS, 3),
            ("DAY", _DAYS, 9),
            ("ABMON", _MONTHS, 3),
            ("MON", _MONTHS, 9),
        )
        for number, name in enumerate(names, 1)
    ],
    0x20026: [("AM_STR", "AM"), ("PM_STR", "PM"), ("D_T_FMT", "%a %b %e %H:%M:%S %Y"), ("D_FMT", "%m/%d/%y")],
    0x2002A: [("T_FMT", "%H:%M:%S"), ("T_FMT_AMPM", "%I:%M:%S %p"), ("ERA", "")],
    0x2002E: [("ERA_D_FMT", ""), ("ALT_DIGITS", ""), ("ERA_D_T_FMT", ""), ("ERA_T_FMT", "")],
    0x4000F: [("CRNCYSTR", "-")],
    0x50000: [("YESEXPR", "^[yY]"), ("NOEXPR", "^[nN]")],
}
_BY_NUMBER = {number: fact for first, run in _FACTS.items() for number, fact in enumerate(run, first)}
globals().update({name: number for number, (name, _) in _BY_NUMBER.items()})


def nl_langinfo(key: int, /) -> str:
    """One fact about the locale, such as `DAY_1` or `CODESET`."""
    if key not in _BY_NUMBER:
        raise ValueError("unsupported langinfo constant")
    return _BY_NUMBER[key][1]


def strcoll(os1: str, os2: str, /) -> int:
    """Compares two strings."""
    return (os1 > os2) - (os1 < os2)


def strxfrm(string: str, /) -> str:
    """A key that sorts as `strcoll` does."""
    return string


def delocalize(string: str) -> str:
    """A number as Python writes it, which is as the C locale does."""
    return string


def localize(string: str, grouping: bool = False, monetary: bool = False) -> str:
    """The reverse."""
    return string


def format_string(f: str, val: Any, grouping: bool = False, monetary: bool = False) -> Any:
    """`f % val`."""
    return f % val


def currency(val: Any, symbol: bool = True, grouping: bool = False, international: bool = False) -> str:
    """Raises `ValueError`, because the C locale has no currency."""
    raise ValueError("Currency formatting is not possible using the 'C' locale.")


def atof(string: Any, func: Any = float) -> Any:
    """Reads a float."""
    return func(string)


def atoi(string: Any) -> int:
    """Reads an integer."""
    return int(string)


def __getattr__(name: Any) -> Any:
    # Defined here, it would hide the built-in from the rest of the module.
    if name == "str":
        return "{:.12g}".format
    raise AttributeError(f"module 'locale' has no attribute {name!r}")
