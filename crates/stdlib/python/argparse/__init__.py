"""Command lines: declaring their arguments, reading them, and explaining them."""

from ._actions import *
from ._containers import _ActionsContainer, _ArgumentGroup, _MutuallyExclusiveGroup  # noqa: F401
from ._help import (
    ArgumentDefaultsHelpFormatter,
    HelpFormatter,
    MetavarTypeHelpFormatter,
    RawDescriptionHelpFormatter,
    RawTextHelpFormatter,
)
from ._parser import ArgumentParser
from ._values import (
    ONE_OR_MORE,
    OPTIONAL,
    PARSER,
    REMAINDER,
    SUPPRESS,
    ZERO_OR_MORE,
    ArgumentError,
    ArgumentTypeError,
    FileType,
    Namespace,
)

__all__ = ["ONE_OR_MORE", "OPTIONAL", "PARSER", "REMAINDER", "SUPPRESS", "ZERO_OR_MORE", "Action"]
__all__ += ["ArgumentDefaultsHelpFormatter", "ArgumentError", "ArgumentParser", "ArgumentTypeError"]
__all__ += ["BooleanOptionalAction", "FileType", "HelpFormatter", "MetavarTypeHelpFormatter", "Namespace"]
__all__ += ["RawDescriptionHelpFormatter", "RawTextHelpFormatter"]

for _class in [it for it in globals().values() if isinstance(it, type)]:
    _class.__module__ = __name__
