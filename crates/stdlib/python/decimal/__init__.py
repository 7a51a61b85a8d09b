"""Decimal floating point, as the General Decimal Arithmetic specification defines it.

Each operation is a function of a context and of `Parts`. `Decimal` and `Context` get their methods
from the one table of those functions in `_methods`.
"""

import sys as _sys

from ._context import (
    IEEE_CONTEXT_MAX_BITS,
    MAX_EMAX,
    MAX_PREC,
    MIN_EMIN,
    MIN_ETINY,
    BasicContext,
    Context,
    DefaultContext,
    ExtendedContext,
    IEEEContext,
    getcontext,
    localcontext,
    setcontext,
)
from ._methods import install as _install
from ._number import Decimal, DecimalTuple
from ._parts import (
    ROUND_05UP,
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    ROUND_UP,
)
from ._signals import (
    Clamped,
    ConversionSyntax,
    DecimalException,
    DivisionByZero,
    DivisionImpossible,
    DivisionUndefined,
    FloatOperation,
    Inexact,
    InvalidContext,
    InvalidOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)

HAVE_THREADS = HAVE_CONTEXTVAR = True
SPEC_VERSION = __version__ = "1.70"
__all__ = [
    "HAVE_CONTEXTVAR",
    "HAVE_THREADS",
    "IEEE_CONTEXT_MAX_BITS",
    "MAX_EMAX",
    "MAX_PREC",
    "MIN_EMIN",
    "MIN_ETINY",
    "ROUND_05UP",
    "ROUND_CEILING",
    "ROUND_DOWN",
    "ROUND_FLOOR",
    "ROUND_HALF_DOWN",
    "ROUND_HALF_EVEN",
    "ROUND_HALF_UP",
    "ROUND_UP",
    "SPEC_VERSION",
    "BasicContext",
    "Clamped",
    "Context",
    "ConversionSyntax",
    "Decimal",
    "DecimalException",
    "DecimalTuple",
    "DefaultContext",
    "DivisionByZero",
    "DivisionImpossible",
    "DivisionUndefined",
    "ExtendedContext",
    "FloatOperation",
    "IEEEContext",
    "Inexact",
    "InvalidContext",
    "InvalidOperation",
    "Overflow",
    "Rounded",
    "Subnormal",
    "Underflow",
    "getcontext",
    "localcontext",
    "setcontext",
]

_install()
_sys._seal(Context, Decimal)  # type: ignore[attr-defined]
