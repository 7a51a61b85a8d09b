"""A deprecated name for `re._compiler`."""

import warnings
from re._compiler import *  # type: ignore[import-not-found]

warnings.warn(f"module {__name__!r} is deprecated", DeprecationWarning, stacklevel=2)
