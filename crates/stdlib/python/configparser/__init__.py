"""Reads and writes INI files."""

from ._errors import (
    DuplicateOptionError,
    DuplicateSectionError,
    InterpolationDepthError,
    InterpolationError,
    InterpolationMissingOptionError,
    InterpolationSyntaxError,
    InvalidWriteError,
    MissingSectionHeaderError,
    MultilineContinuationError,
    NoOptionError,
    NoSectionError,
    ParsingError,
    UnnamedSectionDisabledError,
)
from ._errors import Error as Error
from ._interpolation import BasicInterpolation, ExtendedInterpolation, Interpolation
from ._parser import DEFAULTSECT, ConfigParser, RawConfigParser
from ._syntax import UNNAMED_SECTION
from ._views import ConverterMapping, SectionProxy

MAX_INTERPOLATION_DEPTH = 10
__all__ = [
    "DEFAULTSECT",
    "MAX_INTERPOLATION_DEPTH",
    "UNNAMED_SECTION",
    "BasicInterpolation",
    "ConfigParser",
    "ConverterMapping",
    "DuplicateOptionError",
    "DuplicateSectionError",
    "ExtendedInterpolation",
    "Interpolation",
    "InterpolationDepthError",
    "InterpolationError",
    "InterpolationMissingOptionError",
    "InterpolationSyntaxError",
    "InvalidWriteError",
    "MissingSectionHeaderError",
    "MultilineContinuationError",
    "NoOptionError",
    "NoSectionError",
    "ParsingError",
    "RawConfigParser",
    "SectionProxy",
    "UnnamedSectionDisabledError",
]
