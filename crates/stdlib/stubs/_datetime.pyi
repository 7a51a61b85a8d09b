from typing import Any

MINYEAR: int
MAXYEAR: int
UTC: Any
date: Any
datetime: Any
time: Any
timedelta: Any
timezone: Any
tzinfo: Any
_changing_zone: Any

def _ordinal(year: int, month: int, day: int, /) -> int: ...
def _civil(number: int, /) -> tuple[int, int, int]: ...
