"""Lists, tests, extracts or makes an archive."""

import argparse
import os

from ._archive import ZipFile
from ._info import ZIP_DEFLATED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _add(archive: ZipFile, path: str, name: str) -> None:
    if name:
        archive.write(path, name, ZIP_DEFLATED)
    for inner in sorted(os.listdir(path)) if os.path.isdir(path) else ():
        _add(archive, os.path.join(path, inner), os.path.join(name, inner))


def main(args: Any = None) -> None:
    """Does what the command line asks."""
    parser = argparse.ArgumentParser(description=__doc__)
    actions = parser.add_mutually_exclusive_group(required=True)
    actions.add_argument("-l", "--list", metavar="ARCHIVE")
    actions.add_argument("-t", "--test", metavar="ARCHIVE")
    actions.add_argument("-e", "--extract", nargs=2, metavar=("ARCHIVE", "FOLDER"))
    actions.add_argument("-c", "--create", nargs="+", metavar=("ARCHIVE", "FILE"))
    parser.add_argument("--metadata-encoding", metavar="ENCODING", help="of the names, when reading")
    given = parser.parse_args(args)
    if given.create and given.metadata_encoding:
        parser.exit(1, "Non-conforming encodings not supported with -c.\n")
    path, *rest = given.create or given.extract or [given.list or given.test]
    with ZipFile(path, "w" if given.create else "r", metadata_encoding=given.metadata_encoding) as archive:
        if given.list:
            archive.printdir()
        elif given.test:
            if damaged := archive.testzip():
                print(f"The following enclosed file is corrupted: {damaged!r}")
            print("Done testing")
        elif given.extract:
            archive.extractall(rest[0])
        for source in rest if given.create else ():
            name = os.path.basename(os.path.normpath(source))
            _add(archive, source, "" if name in (".", "..") else name)


if __name__ == "__main__":
    main()
