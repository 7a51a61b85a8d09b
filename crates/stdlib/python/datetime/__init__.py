"""Dates, times of day, spans of time and fixed offsets from UTC."""

import sys as _sys

from ._date import MAXYEAR, MINYEAR, date
from ._datetime import datetime
from ._span import timedelta
from ._time import time
from ._zone import UTC, timezone, tzinfo

__all__ = ["MAXYEAR", "MINYEAR", "UTC", "date", "datetime", "time", "timedelta", "timezone", "tzinfo"]

_sys._seal(date, datetime, time, timedelta, timezone, tzinfo)  # type: ignore[attr-defined]
