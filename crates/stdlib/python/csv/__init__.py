"""Reads and writes tables of delimited text."""

import _csv
from _csv import (
    QUOTE_ALL,
    QUOTE_MINIMAL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Error,
    field_size_limit,
    get_dialect,
    list_dialects,
    reader,
    register_dialect,
    unregister_dialect,
    writer,
)

from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["QUOTE_ALL", "QUOTE_MINIMAL", "QUOTE_NONE", "QUOTE_NONNUMERIC", "QUOTE_NOTNULL", "QUOTE_STRINGS"]
__all__ += ["Dialect", "DictReader", "DictWriter", "Error", "excel", "excel_tab", "unix_dialect"]
__all__ += ["field_size_limit", "get_dialect", "list_dialects", "reader", "register_dialect"]
__all__ += ["Sniffer", "unregister_dialect", "writer"]

_GenericAlias: Any = type(list[int])


class Dialect:
    """The base of classes whose attributes describe a format."""

    delimiter: Any = None
    doublequote: Any = None
    escapechar: Any = None
    lineterminator: Any = None
    quotechar: Any = None
    quoting: Any = None
    skipinitialspace: Any = None

    def __init__(self) -> None:
        try:
            _csv.Dialect(self)  # type: ignore[arg-type]
        except TypeError as error:
            raise Error(str(error)) from None


class excel(Dialect):
    """Commas, with quotes where they are needed."""

    delimiter, quotechar, lineterminator = ",", '"', "\r\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_MINIMAL


class excel_tab(excel):
    """Tabs, with quotes where they are needed."""

    delimiter = "\t"


class unix_dialect(excel):
    """Commas, with quotes everywhere and bare line feeds."""

    lineterminator, quoting = "\n", QUOTE_ALL


_register: Any = register_dialect
_register("excel", excel)
_register("excel-tab", excel_tab)
_register("unix", unix_dialect)


def _reusable(names: Any) -> Any:
    return list(names) if hasattr(names, "__next__") else names


class DictReader:
    """Reads each row as a dict. Unless given, the keys come from the first row."""

    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(
        self,
        f: Any,
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        dialect: Any = "excel",
        *args: Any,
        **kwds: Any,
    ) -> None:
        self.reader = reader(f, dialect, *args, **kwds)
        self.restkey, self.restval, self.dialect, self.line_num = restkey, restval, dialect, 0
        self._fieldnames = _reusable(fieldnames)

    @property
    def fieldnames(self) -> Any:
        """The keys, which are read if they are not yet known."""
        if self._fieldnames is None:
            self._fieldnames = next(self.reader, None)
            self.line_num = self.reader.line_num
        return self._fieldnames

    @fieldnames.setter
    def fieldnames(self, names: Any) -> None:
        self._fieldnames = names

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        names = self.fieldnames
        while not (row := next(self.reader)):
            pass
        self.line_num = self.reader.line_num
        record: dict[Any, Any] = dict(zip(names, row))  # noqa: B905
        if len(row) > len(names):
            record[self.restkey] = row[len(names) :]
        elif len(row) < len(names):
            record.update(dict.fromkeys(names[len(row) :], self.restval))
        return record


class DictWriter:
    """Writes dicts as rows."""

    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        dialect: Any = "excel",
        *args: Any,
        **kwds: Any,
    ) -> None:
        self.fieldnames, self.restval, self.extrasaction = (
            _reusable(fieldnames),
            restval,
            extrasaction.lower(),
        )
        if self.extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({self.extrasaction}) must be 'raise' or 'ignore'")
        self.writer = writer(f, dialect, *args, **kwds)

    def _values(self, record: Any) -> list[Any]:
        if self.extrasaction == "raise" and (unknown := record.keys() - self.fieldnames):
            raise ValueError(f"dict contains fields not in fieldnames: {', '.join(map(repr, unknown))}")
        return [record.get(name, self.restval) for name in self.fieldnames]

    def writeheader(self) -> Any:
        """Writes the keys as a row."""
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: Any) -> Any:
        """Writes one dict."""
        return self.writer.writerow(self._values(rowdict))

    def writerows(self, rowdicts: Iterable[Any]) -> None:
        """Writes each dict."""
        self.writer.writerows(map(self._values, rowdicts))


__getattr__, __dir__ = exports(globals(), {"csv._sniffer": "Sniffer"})
