"""Turning records into text."""

import time
from functools import lru_cache
from operator import attrgetter

from ._records import LogRecord

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"


@lru_cache(64)
def _by_position(fmt: str) -> Any:
    """A format without its fields' names, and what reads those from a record. None unless it is simple."""
    if not 0 < fmt.count("%") == fmt.count("%("):
        return None
    start, *fields = fmt.split("%(")
    names, ends, rests = zip(*(field.partition(")") for field in fields), strict=True)
    if not all(ends) or not all(name.isidentifier() and not hasattr(LogRecord, name) for name in names):
        return None
    read = attrgetter(*names)
    return "%".join([start, *rests]), read if len(names) > 1 else lambda record: (read(record),)


class PercentStyle:
    """A format with fields like `%(message)s`."""

    default_format, basic_format, _time_fields = "%(message)s", BASIC_FORMAT, ["%(asctime)"]

    def __init__(self, fmt: Any, *, defaults: Any = None) -> None:
        self._fmt, self._defaults = fmt or self.default_format, defaults

    def usesTime(self) -> bool:
        """Whether the format shows the time."""
        for field in self._time_fields:
            if field in self._fmt:
                return True
        return False

    def validate(self) -> None:
        """Raises `ValueError` if the format is malformed or has no field."""
        for field in self._fmt.split("%(")[1:]:
            name, _, rest = field.partition(")")
            if name.isidentifier() and rest.lstrip("#+ -*.0123456789")[:1].lower() in [*"diouxefgcrsa%"]:
                return
        raise ValueError(f"Invalid format '{self._fmt}' for '%' style")

    def _fill(self, values: Any) -> Any:
        return self._fmt % values

    def format(self, record: Any) -> Any:
        """The format, filled in from a record's attributes."""
        is_plain = type(self) is PercentStyle and type(record) is LogRecord and type(self._fmt) is str
        # This spares making a dict of all the record's attributes.
        if is_plain and (plan := _by_position(self._fmt)):
            try:
                values = plan[1](record)
            except AttributeError:
                pass
            else:
                return plan[0] % values
        try:
            return self._fill(self._defaults | vars(record) if self._defaults else vars(record))
        except KeyError as missing:
            raise ValueError(f"Formatting field not found in record: {missing}")  # noqa: B904


class StrFormatStyle(PercentStyle):
    """A format with fields like `{message}`."""

    default_format, basic_format, _time_fields = "{message}", "{levelname}:{name}:{message}", ["{asctime"]

    def _fill(self, values: Any) -> Any:
        return self._fmt.format_map(values)

    def validate(self) -> None:
        import re
        import string

        size = r"(\d+|{\w+})"
        shapes = (
            ("invalid field name/expression", r"\w+(\.\w+|\[[^]]+\])*"),
            ("bad specifier", rf"(?i)(.?[<>=^])?[-+ ]?#?0?{size}?[,_]?(\.{size})?[bcdefgnosx%]?"),
            ("invalid conversion", "[rsa]"),
        )
        try:
            fields = [parts for _, *parts in string.Formatter().parse(self._fmt)]
            for field in fields:
                for part, (complaint, shape) in zip(field, shapes, strict=True):
                    if part and not re.fullmatch(shape, part):
                        raise ValueError(f"{complaint}: {part!r}")
            if not any(name for name, *_ in fields):
                raise ValueError("no fields")
        except ValueError as fault:
            raise ValueError(f"invalid format: {fault}") from None


class StringTemplateStyle(PercentStyle):
    """A format with fields like `$message`."""

    default_format, basic_format = "${message}", "${levelname}:${name}:${message}"
    _time_fields = ["$asctime", "${asctime}"]  # noqa: RUF012

    def _template(self) -> Any:
        from string import Template

        return Template(self._fmt)

    def _fill(self, values: Any) -> Any:
        return self._template().substitute(values)

    def validate(self) -> None:
        if not self._template().is_valid():
            raise ValueError("invalid format: bare '$' not allowed")
        if not self._template().get_identifiers():
            raise ValueError("invalid format: no fields")


STYLES = {"%": PercentStyle, "{": StrFormatStyle, "$": StringTemplateStyle}


class Formatter:
    """Gives the text of a record, followed by its exception and its stack if it has them."""

    converter: Any = time.localtime
    default_time_format, default_msec_format = "%Y-%m-%d %H:%M:%S", "%s,%03d"

    def __init__(
        self,
        fmt: Any = None,
        datefmt: Any = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: Any = None,
    ) -> None:
        if style not in STYLES:
            raise ValueError(f"Style must be one of: {','.join(STYLES)}")
        self._style = STYLES[style](fmt, defaults=defaults)
        self._fmt, self.datefmt = self._style._fmt, datefmt
        if validate:
            self._style.validate()

    def usesTime(self) -> bool:
        """Whether the format shows the time."""
        return self._style.usesTime()

    def formatTime(self, record: Any, datefmt: Any = None) -> str:
        """When a record was made."""
        text = time.strftime(datefmt or self.default_time_format, self.converter(record.created))
        return (
            text
            if datefmt or not self.default_msec_format
            else self.default_msec_format % (text, record.msecs)
        )

    def formatException(self, ei: Any) -> str:
        """The report for what `sys.exc_info` gave."""
        from traceback import format_exception

        return "".join(format_exception(*ei)).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        """A record's stack, unchanged."""
        return stack_info

    def formatMessage(self, record: Any) -> Any:
        """The format, filled in."""
        return self._style.format(record)

    def format(self, record: Any) -> Any:
        """The whole text. It leaves `message`, `asctime` and `exc_text` on the record."""
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info:
            record.exc_text = record.exc_text or self.formatException(record.exc_info)
        if record.exc_text:
            text = text.removesuffix("\n") + "\n" + record.exc_text
        if record.stack_info and (stack := self.formatStack(record.stack_info)):
            text = text.removesuffix("\n") + "\n" + stack
        return text


DEFAULT_FORMATTER = Formatter()


class BufferingFormatter:
    """Gives one text for several records."""

    def __init__(self, linefmt: Any = None) -> None:
        self.linefmt = linefmt or DEFAULT_FORMATTER

    def formatHeader(self, records: Any) -> str:
        """What comes before the records."""
        return ""

    def formatFooter(self, records: Any) -> str:
        """What comes after them."""
        return ""

    def format(self, records: Any) -> str:
        """The header, each record and the footer, or nothing if there are no records."""
        if not records:
            return ""
        return (
            self.formatHeader(records)
            + "".join(map(self.linefmt.format, records))
            + self.formatFooter(records)
        )
