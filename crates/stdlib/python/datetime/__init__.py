"""Dates, times of day, spans of time and fixed offsets from UTC."""

from _lazy_names import exports as _exports

_HOMES = {
    "datetime._datetime": "datetime",
    "datetime._date": "MAXYEAR MINYEAR date",
    "datetime._span": "timedelta",
    "datetime._time": "time",
    "datetime._zone": "UTC timezone tzinfo",
}
__getattr__, __dir__ = _exports(globals(), _HOMES)
__all__ = [name for names in _HOMES.values() for name in names.split()]
