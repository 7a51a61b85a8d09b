"""Finds the function that `breakpoint()` is to call."""

import os
import sys


def chosen_function() -> object:
    """What `PYTHONBREAKPOINT` names, or None if that turns breakpoints off or cannot be imported."""
    name = (not sys.flags.ignore_environment and os.environ.get("PYTHONBREAKPOINT")) or "pdb.set_trace"
    if name == "0":
        return None
    module, dot, function = name.rpartition(".")
    try:
        return getattr(__import__(module if dot else "builtins", fromlist=["_"]), function)
    except ImportError, AttributeError, ValueError:
        import warnings

        warnings.warn(f'Ignoring unimportable $PYTHONBREAKPOINT: "{name}"', RuntimeWarning, stacklevel=2)
        return None
