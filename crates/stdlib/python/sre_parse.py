"""A deprecated name for `re._parser`."""

import warnings
from re._parser import *  # type: ignore[import-not-found]

warnings.warn(f"module {__name__!r} is deprecated", DeprecationWarning, stacklevel=2)
