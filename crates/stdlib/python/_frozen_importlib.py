"""The name by which distlib looks for the standard importers."""

from importlib._bootstrap import *
