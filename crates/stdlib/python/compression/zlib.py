"""The same as `zlib`."""

from zlib import *
