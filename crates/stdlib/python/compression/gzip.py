"""The same as `gzip`."""

from gzip import *
