"""The name by which distlib looks for the finders and loaders of files."""

from importlib._bootstrap_external import *
