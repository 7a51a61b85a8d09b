"""A deprecated name for `re._constants`."""

import warnings
from re._constants import *  # type: ignore[import-not-found]

warnings.warn(f"module {__name__!r} is deprecated", DeprecationWarning, stacklevel=2)
