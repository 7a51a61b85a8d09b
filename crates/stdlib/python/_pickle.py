"""The name under which CPython keeps the core of `pickle`, and which its exceptions carry."""

from pickle import *
