"""Decimal floating point, as the General Decimal Arithmetic specification defines it."""

from _decimal import *
from _decimal import __version__ as __version__

__all__ = [name for name in dir() if not name.startswith("_")]
