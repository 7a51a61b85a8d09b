"""Runs the tests that the command line names, or those that it can find."""

import sys

from .main import main

sys.argv[0] = f"{sys.implementation.name} -m unittest"
main(module=None)
