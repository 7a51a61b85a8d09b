"""Shows the documentation of a module, a class or a function."""

import argparse
import os
import sys

from . import ErrorDuringImport, apropos, importfile, render_doc, writedoc
from ._paging import pager


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="name", help="a dotted name, or the path of a source file"
    )
    parser.add_argument("-k", metavar="WORD", help="list the modules whose summary has this word")
    parser.add_argument("-w", action="store_true", help="write NAME.html into the current folder")
    given = parser.parse_args()
    if given.k:
        return apropos(given.k)
    if not given.names:
        return parser.print_help()
    for name in given.names:
        try:
            subject = importfile(name) if os.sep in name else name
            writedoc(subject) if given.w else pager(render_doc(subject, "Help on %s:") + "\n")
        except (ImportError, ErrorDuringImport) as error:
            print(error)
            sys.exit(1)


main()
