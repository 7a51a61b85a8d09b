"""What `disk_usage` returns. It is apart because making a named tuple would slow every import of `shutil`."""

from collections import namedtuple

usage = namedtuple("usage", "total used free")
