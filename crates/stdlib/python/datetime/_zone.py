"""Time zones, and the checks on what they answer."""

from ._span import DAY, SECOND, span, timedelta
from ._value import seal, type_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNNAMED: Any = object()


def check_zone(zone: object) -> None:
    if zone is not None and not isinstance(zone, tzinfo):
        raise TypeError(f"tzinfo argument must be None or of a tzinfo subclass, not type '{type_name(zone)}'")


def _check_offset(offset: timedelta) -> timedelta:
    if abs(offset._micros_) >= DAY:
        raise ValueError(
            "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), "
            f"not {offset!r}"
        )
    return offset


def ask(zone: tzinfo | None, question: str, moment: object) -> Any:
    """Calls `utcoffset`, `dst` or `tzname`."""
    answer = None if zone is None else getattr(zone, question)(moment)
    if answer is None:
        return None
    named = question == "tzname"
    if not isinstance(answer, str if named else timedelta):
        wanted = "a string" if named else "timedelta"
        raise TypeError(f"tzinfo.{question}() must return None or {wanted}, not '{type_name(answer)}'")
    return _check_offset(answer) if isinstance(answer, timedelta) else answer


def offset_text(offset: timedelta | None, colon: str = ":") -> str:
    if offset is None:
        return ""
    seconds, micros = divmod(abs(offset._micros_), SECOND)
    text = f"{'-' if offset._micros_ < 0 else '+'}{seconds // 3600:02}{colon}{seconds // 60 % 60:02}"
    if seconds % 60 or micros:
        text += f"{colon}{seconds % 60:02}"
    return f"{text}.{micros:06}" if micros else text


def _is_moment(value: object) -> bool:
    return hasattr(value, "_wall")


def _check_own(zone: tzinfo, moment: Any) -> None:
    if not _is_moment(moment):
        raise TypeError("fromutc: argument must be a datetime")
    if moment.tzinfo is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")


class tzinfo:
    """The base of time zones."""

    __module__ = "datetime"
    __slots__ = ()

    def utcoffset(self, dt: Any, /) -> Any:
        """How far ahead of UTC a local time is."""
        raise NotImplementedError("a tzinfo subclass must implement utcoffset()")

    def dst(self, dt: Any, /) -> Any:
        """How much of the offset is daylight saving."""
        raise NotImplementedError("a tzinfo subclass must implement dst()")

    def tzname(self, dt: Any, /) -> Any:
        """What the zone is called at a local time."""
        raise NotImplementedError("a tzinfo subclass must implement tzname()")

    def fromutc(self, dt: Any, /) -> Any:
        """The local time for fields that are in UTC."""
        _check_own(self, dt)
        offset, saving = dt.utcoffset(), dt.dst()
        if offset is None or saving is None:
            raise ValueError(
                f"fromutc: non-None {'utcoffset' if offset is None else 'dst'}() result required"
            )
        standard = dt + (offset - saving)
        if (saving := standard.dst()) is None:
            raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
        return standard + saving

    def __reduce__(self) -> Any:
        return type(self), getattr(self, "__getinitargs__", tuple)(), self.__getstate__()


class timezone(tzinfo):
    """A zone whose offset never changes."""

    __module__ = "datetime"
    __slots__ = ("_name_", "_offset_")
    _name_: str
    _offset_: timedelta
    utc: timezone
    min: timezone
    max: timezone

    def __new__(cls, offset: timedelta, name: str = _UNNAMED) -> Any:
        if not isinstance(offset, timedelta):
            raise TypeError(f"timezone() argument 1 must be datetime.timedelta, not {type_name(offset)}")
        if name is _UNNAMED:
            if not offset and hasattr(cls, "utc"):
                return cls.utc
        elif not isinstance(name, str):
            raise TypeError(f"timezone() argument 2 must be str, not {type_name(name)}")
        made = object.__new__(cls)
        made._offset_, made._name_ = _check_offset(offset), name
        return made

    def __init_subclass__(cls) -> None:
        raise TypeError("type 'datetime.timezone' is not an acceptable base type")

    def _answer(self, question: str, moment: object, answer: object) -> Any:
        if moment is not None and not _is_moment(moment):
            raise TypeError(
                f"{question}(dt) argument must be a datetime instance or None, not {type_name(moment)}"
            )
        return answer

    def utcoffset(self, dt: Any, /) -> Any:
        return self._answer("utcoffset", dt, self._offset_)

    def dst(self, dt: Any, /) -> Any:
        return self._answer("dst", dt, None)

    def tzname(self, dt: Any, /) -> Any:
        return self._answer("tzname", dt, str(self))

    def fromutc(self, dt: Any, /) -> Any:
        _check_own(self, dt)
        return dt + self._offset_

    def __getinitargs__(self) -> tuple[object, ...]:
        return (self._offset_,) if self._name_ is _UNNAMED else (self._offset_, self._name_)

    def __getstate__(self) -> None:
        return None

    def __eq__(self, other: object) -> Any:
        return self._offset_ == other._offset_ if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset_)

    def __repr__(self) -> str:
        details = ".utc" if self is UTC else f"({', '.join(map(repr, self.__getinitargs__()))})"
        return "datetime.timezone" + details

    def __str__(self) -> str:
        return "UTC" + offset_text(self._offset_ or None) if self._name_ is _UNNAMED else self._name_


UTC = timezone.utc = timezone(span(0))
timezone.min, timezone.max = timezone(span(60 * SECOND - DAY)), timezone(span(DAY - 60 * SECOND))
seal(timezone, tzinfo)
