"""The files that a distribution installed."""

import csv
from pathlib import PurePosixPath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class FileHash:
    """A digest, and the name of its algorithm."""

    def __init__(self, spec: str) -> None:
        self.mode, _, self.value = spec.partition("=")

    def __repr__(self) -> str:
        return f"<FileHash mode: {self.mode} value: {self.value}>"


class PackagePath(PurePosixPath):
    """The path of a file, from the folder that its distribution is in."""

    dist: Any
    hash: FileHash | None
    size: int | None

    def locate(self) -> Any:
        return self.dist.locate_file(self)

    def read_text(self, encoding: str = "utf-8") -> Any:
        return self.locate().read_text(encoding=encoding)

    def read_binary(self) -> Any:
        return self.locate().read_bytes()


def listed(dist: Any) -> list[PackagePath] | None:
    rows: Any
    if record := dist.read_text("RECORD"):
        rows = csv.reader(record.splitlines())
    elif sources := dist.read_text("SOURCES.txt"):
        rows = ([line] for line in sources.splitlines())
    else:
        return None
    found = []
    for name, digest, size, *_ in ([*row, "", ""] for row in rows if row):
        found.append(path := PackagePath(name))
        path.dist, path.hash, path.size = (
            dist,
            FileHash(digest) if digest else None,
            int(size) if size else None,
        )
    return [path for path in found if path.locate().exists()]
