"""Reads and writes tables of delimited text."""

from _lazy_names import exports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["QUOTE_ALL", "QUOTE_MINIMAL", "QUOTE_NONE", "QUOTE_NONNUMERIC", "QUOTE_NOTNULL", "QUOTE_STRINGS"]
__all__ += ["Dialect", "DictReader", "DictWriter", "Error", "excel", "excel_tab", "unix_dialect"]
__all__ += ["field_size_limit", "get_dialect", "list_dialects", "reader", "register_dialect"]
__all__ += ["Sniffer", "unregister_dialect", "writer"]

QUOTE_MINIMAL, QUOTE_ALL, QUOTE_NONNUMERIC, QUOTE_NONE, QUOTE_STRINGS, QUOTE_NOTNULL = range(6)

_GenericAlias: Any = type(list[int])
_UNSET: Any = object()
_DEFAULTS = {"delimiter": ",", "doublequote": True, "escapechar": None, "lineterminator": "\r\n"}
_DEFAULTS |= {"quotechar": '"', "quoting": _UNSET, "skipinitialspace": False, "strict": False}
_START, _PLAIN, _QUOTED, _CLOSED, _ENDED = range(5)
_registry: dict[str, _Format] = {}
_field_limit = 131072


class Error(Exception):
    """The text or the dialect is malformed."""

    __module__ = "_csv"


class _Format:
    """A dialect that has been checked, and cannot change."""

    delimiter: str
    doublequote: bool
    escapechar: str | None
    lineterminator: str
    quotechar: Any
    quoting: int
    skipinitialspace: bool
    strict: bool

    def __init__(self, dialect: Any, options: dict[str, Any]) -> None:
        for name in options.keys() - _DEFAULTS.keys():
            raise TypeError(f"this function got an unexpected keyword argument '{name}'")
        base = get_dialect(dialect) if isinstance(dialect, str) else dialect
        chosen: dict[str, Any] = {
            name: getattr(base, name, default) for name, default in _DEFAULTS.items()
        } | options
        for name in "doublequote", "skipinitialspace", "strict":
            chosen[name] = bool(chosen[name])
        if chosen["quoting"] is _UNSET:
            chosen["quoting"] = QUOTE_NONE if chosen["quotechar"] is None else QUOTE_MINIMAL
        vars(self).update(chosen)
        marks = {name: chosen[name] for name in ("delimiter", "escapechar", "quotechar")}
        marks = {name: mark for name, mark in marks.items() if mark is not None or name == "delimiter"}
        for name, mark in marks.items():
            if not isinstance(mark, str) or len(mark) != 1:
                found = f"a string of length {len(mark)}" if isinstance(mark, str) else type(mark).__name__
                raise TypeError(
                    f'"{name}" must be a unicode character{" or None" * (name != "delimiter")}, not {found}'
                )
        if not isinstance(self.lineterminator, str):
            raise TypeError(f'"lineterminator" must be a string, not {type(self.lineterminator).__name__}')
        if type(self.quoting) is not int:
            raise TypeError('"quoting" must be an integer')
        if self.quoting not in range(6):
            raise TypeError('bad "quoting" value')
        if self.quotechar is None and self.quoting != QUOTE_NONE:
            raise TypeError("quotechar must be set if quoting enabled")
        roles: dict[str, str] = {}
        for name, mark in marks.items():
            if mark in "\r\n" or (mark == " " and self.skipinitialspace and name != "delimiter"):
                raise ValueError(f"bad {name} value")
            if mark in self.lineterminator:
                raise ValueError(f"bad {name} or lineterminator value")
            if roles.setdefault(mark, name) != name:
                raise ValueError(f"bad {roles[mark]} or {name} value")

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"attribute '{name}' of '_csv.Dialect' objects is not writable")

    __delattr__ = __setattr__

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'Dialect' instances")


def register_dialect(name: str, /, dialect: Any = None, **fmtparams: Any) -> None:
    """Gives a dialect a name."""
    if not isinstance(name, str):
        raise TypeError("dialect name must be a string")
    _registry[name] = _Format(dialect, fmtparams)


def get_dialect(name: str) -> _Format:
    """The dialect that has this name."""
    if name not in _registry:
        raise Error("unknown dialect")
    return _registry[name]


def unregister_dialect(name: str) -> None:
    """Forgets a dialect's name."""
    get_dialect(name)
    del _registry[name]


def list_dialects() -> list[str]:
    """The names that dialects have."""
    return list(_registry)


def field_size_limit(new_limit: int = _UNSET) -> int:
    """Returns the greatest length of a field that is read, and sets a new one if given."""
    global _field_limit
    previous = _field_limit
    if new_limit is not _UNSET:
        if type(new_limit) is not int:
            raise TypeError("limit must be an integer")
        _field_limit = new_limit
    return previous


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
            _Format(self, {})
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


_registry["excel"], _registry["excel-tab"] = _Format(excel, {}), _Format(excel_tab, {})
_registry["unix"] = _Format(unix_dialect, {})


class reader:
    """Turns lines into lists of fields."""

    dialect = property(lambda self: self._format)

    def __init__(self, csvfile: Iterable[str], /, dialect: Any = None, **fmtparams: Any) -> None:
        self._lines = iter(csvfile)
        self._format = style = _Format(dialect, fmtparams)
        self._quote = None if style.quoting == QUOTE_NONE else style.quotechar
        is_plain = style.escapechar is None and not style.skipinitialspace
        self._is_usual = is_plain and style.doublequote and style.quoting <= QUOTE_ALL
        self.line_num = 0

    def __iter__(self) -> reader:
        return self

    def _line(self) -> str:
        line = next(self._lines)
        if not isinstance(line, str):
            raise Error(
                f"iterator should return strings, not {type(line).__name__} "
                "(the file should be opened in text mode)"
            )
        self.line_num += 1
        return line

    def _field(self, text: str, quoted: bool) -> Any:
        if len(text) > _field_limit:
            raise Error(f"field larger than field limit ({_field_limit})")
        if quoted:
            return text
        if not text:
            return None if self._format.quoting in (QUOTE_STRINGS, QUOTE_NOTNULL) else text
        return float(text) if self._format.quoting in (QUOTE_NONNUMERIC, QUOTE_STRINGS) else text

    def __next__(self) -> list[Any]:
        line, style = self._line(), self._format
        if not (body := line.rstrip("\r\n")):
            return []
        if not self._is_usual or "\n" in body or "\r" in body or len(body) > _field_limit:
            return self._scan(line)
        pieces = body.split(style.delimiter)
        return (self._unquote(pieces) or self._scan(line)) if style.quotechar in body else pieces

    def _unquote(self, pieces: list[str]) -> list[str]:
        """Joins up the pieces of each quoted field. Gives nothing unless all are closed and well formed."""
        quote, row, quotes = self._format.quotechar, [], 0
        held: list[str] = []
        for piece in pieces:
            if not held and piece[:1] != quote:
                row.append(piece)
                continue
            held.append(piece)
            quotes += piece.count(quote)
            if quotes % 2 == 0:
                text = self._format.delimiter.join(held)[1:-1]
                if piece[-1] != quote or quotes > 2 and quote in text.replace(quote * 2, ""):
                    return []
                row.append(text.replace(quote * 2, quote))
                held, quotes = [], 0
        return [] if held else row

    def _scan(self, line: str) -> list[Any]:
        """Reads a row by characters, taking more lines while a quote or an escape is open."""
        style, quote = self._format, self._quote
        delimiter, escape = style.delimiter, style.escapechar
        row, text, state, quoted = [], "", _START, False
        while True:
            escaping = continued = False
            for char in line:
                if escaping:
                    text += char
                    escaping, continued = False, continued or char in "\r\n"
                elif state == _QUOTED:
                    if char == escape:
                        escaping = True
                    elif char == quote:
                        state = _CLOSED if style.doublequote else _PLAIN
                    else:
                        text += char
                elif char in "\r\n":
                    state = _ENDED
                elif state == _ENDED:
                    raise Error(
                        "new-line character seen in unquoted field - "
                        "do you need to open the file with newline=''?"
                    )
                elif char == quote and state != _PLAIN:
                    text += char * (state == _CLOSED)
                    state, quoted = _QUOTED, True
                elif state == _START and char == " " and style.skipinitialspace:
                    continue
                elif char == delimiter:
                    row.append(self._field(text, quoted))
                    text, state, quoted, continued = "", _START, False, False
                elif state == _CLOSED and style.strict:
                    raise Error(f"'{delimiter}' expected after '{quote}'")
                else:
                    escaping = char == escape and state != _CLOSED
                    text += "" if escaping else char
                    state = _PLAIN
            text += "\n" * escaping
            if state != _QUOTED and not escaping and (state != _PLAIN or not continued):
                break
            self._field(text, True)
            try:
                line = self._line()
            except StopIteration:
                if style.strict:
                    raise Error("unexpected end of data") from None
                break
        return [*row, self._field(text, quoted)]


class writer:
    """Writes rows to a text file."""

    dialect = property(lambda self: self._format)

    def __init__(self, csvfile: Any, /, dialect: Any = None, **fmtparams: Any) -> None:
        self._format = style = _Format(dialect, fmtparams)
        self._write: Any = getattr(csvfile, "write", None)
        if not callable(self._write):
            raise TypeError('argument 1 must have a "write" method')
        self._special = {
            style.delimiter,
            style.quotechar,
            style.escapechar,
            *style.lineterminator,
            "\r",
            "\n",
        }

    def _field(self, value: Any, alone: bool) -> str:
        style, quoting = self._format, self._format.quoting
        text = value if isinstance(value, str) else "" if value is None else str(value)
        if quoting == QUOTE_NONNUMERIC:
            quoted = not (
                hasattr(value, "__float__") or hasattr(value, "__index__") or isinstance(value, complex)
            )
        elif quoting == QUOTE_STRINGS:
            quoted = isinstance(value, str)
        else:
            quoted = quoting == QUOTE_ALL or (quoting == QUOTE_NOTNULL and value is not None)
        if not text and ((spaced := style.delimiter == " " and style.skipinitialspace) or alone):
            if quoting == QUOTE_NONE or (value is None and quoting in (QUOTE_STRINGS, QUOTE_NOTNULL)):
                raise Error(
                    "empty field must be quoted if delimiter is a space and skipinitialspace is true"
                    if spaced
                    else "single empty field record must be quoted"
                )
            quoted = True
        if not self._special.isdisjoint(text):
            changes = {}
            for char in self._special.intersection(text):
                assert char is not None
                if (
                    quoting != QUOTE_NONE
                    and char != style.escapechar
                    and (char != style.quotechar or style.doublequote)
                ):
                    quoted = True
                    changes[ord(char)] = char * 2 if char == style.quotechar else char
                elif style.escapechar is None:
                    raise Error("need to escape, but no escapechar set")
                else:
                    changes[ord(char)] = style.escapechar + char
            text = text.translate(changes)
        return "".join((style.quotechar, text, style.quotechar)) if quoted else text  # noqa: FLY002

    def writerow(self, row: Iterable[Any], /) -> Any:
        """Writes one row, and returns what the file's `write` does."""
        try:
            source = iter(row)
        except TypeError:
            raise Error(f"iterable expected, not {type(row).__name__}") from None
        values, is_minimal, fields = list(source), self._format.quoting == QUOTE_MINIMAL, []
        for value in values:
            text = value if type(value) is str else str(value) if type(value) in (int, float) else ""
            is_bare = is_minimal and text and self._special.isdisjoint(text)
            fields.append(text if is_bare else self._field(value, len(values) == 1))
        return self._write(self._format.delimiter.join(fields) + self._format.lineterminator)

    def writerows(self, rows: Iterable[Any], /) -> None:
        """Writes each row."""
        for row in rows:
            self.writerow(row)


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
        row = next(filter(None, self.reader))
        self.line_num = self.reader.line_num
        record = dict(zip(names, row + [self.restval] * (len(names) - len(row)), strict=False))
        if surplus := row[len(names) :]:
            record[self.restkey] = surplus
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
