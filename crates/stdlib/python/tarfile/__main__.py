"""Lists, tests, extracts or makes an archive."""

import argparse
import os
import sys

from ._archive import TarFile, is_tarfile
from ._filters import NAMED

_BY_EXTENSION = {".gz": "gz", ".tgz": "gz", ".xz": "xz", ".txz": "xz", ".zst": "zst", ".tzst": "zst"}
_BY_EXTENSION |= dict.fromkeys((".bz2", ".tbz", ".tbz2", ".tb2"), "bz2")


def main() -> None:
    """Does what the command line asks."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("--filter", choices=NAMED, help="for extracting; default: data")
    actions = parser.add_mutually_exclusive_group(required=True)
    actions.add_argument("-l", "--list", metavar="ARCHIVE")
    actions.add_argument("-t", "--test", metavar="ARCHIVE")
    actions.add_argument("-e", "--extract", nargs="+", metavar=("ARCHIVE", "FOLDER"))
    actions.add_argument("-c", "--create", nargs="+", metavar=("ARCHIVE", "FILE"))
    given = parser.parse_args()
    path, *rest = given.create or given.extract or [given.list or given.test]
    if not given.create and not is_tarfile(path):
        parser.exit(1, f"{path!r} is not a tar archive.\n")
    with TarFile.open(
        path, f"w:{_BY_EXTENSION.get(os.path.splitext(path)[1], '')}" if given.create else "r"
    ) as archive:
        if given.list:
            archive.list(given.verbose)
            return
        if given.test:
            print(archive.getmembers(), file=sys.stderr)
            report = "is a tar archive."
        elif given.extract:
            archive.extractall(*rest[:1], filter=given.filter)
            report = f"file is extracted into {rest[0]!r} directory." if rest else "file is extracted."
        else:
            for source in rest:
                archive.add(source)
            report = "file created."
    if given.verbose:
        print(f"{path!r} {report}")


if __name__ == "__main__":
    main()
