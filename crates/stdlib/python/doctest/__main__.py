"""Checks the examples in the modules and text files that the command line names."""

import argparse
import os
import sys

from . import testfile, testmod
from ._checking import OPTIONFLAGS_BY_NAME

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-v", "--verbose", action="store_true", help="show every example")
parser.add_argument(
    "-o", "--option", action="append", choices=OPTIONFLAGS_BY_NAME, default=[], help="set a flag"
)
parser.add_argument(
    "-f",
    "--fail-fast",
    dest="option",
    action="append_const",
    const="FAIL_FAST",
    help="stop at the first failure",
)
parser.add_argument("file", nargs="+")
given = parser.parse_args()
flags = sum({OPTIONFLAGS_BY_NAME[name] for name in given.option})
for path in given.file:
    folder, name = os.path.split(path)
    if name.endswith((".py", ".src")):
        sys.path.insert(0, folder)
        results = testmod(__import__(name.rpartition(".")[0]), verbose=given.verbose, optionflags=flags)
    else:
        results = testfile(path, module_relative=False, verbose=given.verbose, optionflags=flags)
    if results.failed:
        sys.exit(1)
