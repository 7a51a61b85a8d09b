"""What parser generators look for beside `re._parser`."""

from re import error

__all__ = ["MAXREPEAT", "error"]

MAXREPEAT = 2**32 - 1
