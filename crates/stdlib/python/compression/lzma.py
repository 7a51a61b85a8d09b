"""The same as `lzma`."""

from lzma import *
