"""The name under which CPython has `io` written in Python. Here both names give the same classes."""

from _io import *
