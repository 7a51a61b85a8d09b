"""The names of the profiler's reports, which packages import. Profiling is not supported."""

from cProfile import run
from enum import StrEnum

__all__ = ["SortKey", "Stats"]


class SortKey(StrEnum):
    """What a report is sorted by."""

    CALLS = "calls"
    CUMULATIVE = "cumulative"
    FILENAME = "filename"
    LINE = "line"
    NAME = "name"
    NFL = "nfl"
    PCALLS = "pcalls"
    STDNAME = "stdname"
    TIME = "time"


class Stats:
    """A report. Making one raises `NotImplementedError`."""

    def __init__(self, *args: object, stream: object = None) -> None:
        run("")
