"""Parsing command lines. It is the forerunner of `argparse`."""

from ._formatters import HelpFormatter, IndentedHelpFormatter, TitledHelpFormatter
from ._options import (  # noqa: F401
    NO_DEFAULT,
    SUPPRESS_HELP,
    SUPPRESS_USAGE,
    AmbiguousOptionError,
    BadOptionError,
    Option,
    OptionConflictError,
    OptionError,
    OptionValueError,
    OptParseError,
    Values,
    check_builtin,
    check_choice,
)
from ._parser import OptionContainer, OptionGroup, OptionParser
from ._parser import complete as _match_abbrev  # noqa: F401

__all__ = [
    "SUPPRESS_HELP", "SUPPRESS_USAGE", "BadOptionError", "HelpFormatter", "IndentedHelpFormatter",
    "OptParseError", "Option", "OptionConflictError", "OptionContainer", "OptionError", "OptionGroup",
    "OptionParser", "OptionValueError", "TitledHelpFormatter", "Values", "check_choice", "make_option",
]  # fmt: skip

make_option = Option
for _class in [it for it in globals().values() if isinstance(it, type)]:
    _class.__module__ = __name__
