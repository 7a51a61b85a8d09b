"""The same as `bz2`."""

from bz2 import *
