"""The summary of an exception, of those that led to it and of those that it groups."""

import sys

import _traceback

from ._stack import painted, shown, summarize_traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TracebackException:
    """All that is needed to report an exception later, without its frames."""

    __cause__: Any = None
    __context__: Any = None
    exceptions: Any = None
    stack: Any
    max_group_width: int
    max_group_depth: int
    _class: Any

    def __init__(
        self,
        exc_type: Any,
        exc_value: Any,
        exc_traceback: Any,
        *,
        limit: int | None = None,
        lookup_lines: bool = True,
        capture_locals: bool = False,
        compact: bool = False,
        max_group_width: int = 15,
        max_group_depth: int = 10,
        save_exc_type: bool = True,
    ) -> None:
        # A list of work in place of recursion, because a chain can be of any length.
        pending, seen = (
            [(self, exc_type, exc_value, exc_traceback)],
            {id(exc_value)},
        )

        def later(error: Any) -> Any:
            seen.add(id(error))
            pending.append((object.__new__(TracebackException), type(error), error, error.__traceback__))
            return pending[-1][0]

        while pending:
            summary, kind, error, tb = pending.pop()
            summary._class = kind if save_exc_type else None
            summary.max_group_width, summary.max_group_depth = max_group_width, max_group_depth
            summary.stack = summarize_traceback(tb, limit, lookup_lines, capture_locals)
            summary._describe(kind, error, tb)
            if error is None:
                continue
            if error.__cause__ is not None and id(error.__cause__) not in seen:
                summary.__cause__ = later(error.__cause__)
            is_hidden = compact and (summary.__cause__ or error.__suppress_context__)
            if error.__context__ is not None and id(error.__context__) not in seen and not is_hidden:
                summary.__context__ = later(error.__context__)
            if isinstance(error, BaseExceptionGroup):
                summary.exceptions = [later(member) for member in error.exceptions]

    def _describe(self, kind: Any, error: Any, tb: Any) -> None:
        self.exc_type_str = kind and kind.__qualname__
        if kind and (module := kind.__module__) not in ("__main__", "builtins"):
            self.exc_type_str = f"{module if isinstance(module, str) else '<unknown>'}.{kind.__qualname__}"
        self._message = shown(str, error, "exception")
        self.__suppress_context__ = error is not None and error.__suppress_context__
        try:
            self.__notes__ = getattr(error, "__notes__", None)
        except Exception as failure:  # noqa: BLE001
            self.__notes__ = [f"Ignored error getting __notes__: {shown(repr, failure, '__notes__')}"]
        self._has_place = isinstance(error, SyntaxError)
        if self._has_place:
            self.filename, self.text, self.msg = error.filename, error.text, error.msg
            self.offset, self.end_offset = error.offset, error.end_offset
            lines = error.lineno, error.end_lineno
            self.lineno, self.end_lineno = (None if it is None else str(it) for it in lines)
            if hint := _traceback.keyword_hint(error):
                (self.msg, self.offset, self.end_offset), self.end_lineno = hint, self.lineno
        elif isinstance(error, NameError | AttributeError | ImportError):
            self._message += _traceback.hint(error, tb)

    @classmethod
    def from_exception(cls, exc: BaseException, **options: Any) -> TracebackException:
        """Summarizes an exception with its own traceback."""
        return cls(type(exc), exc, exc.__traceback__, **options)

    @property
    def exc_type(self) -> Any:
        """The exception's class. Deprecated in favour of `exc_type_str`."""
        import warnings

        warnings.warn("Deprecated in 3.13. Use exc_type_str instead.", DeprecationWarning, stacklevel=2)
        return self._class

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, TracebackException) else NotImplemented

    def __str__(self) -> str:
        return str(self._message)

    def _place(self, colorize: bool) -> Any:
        if self.lineno is not None:
            file = painted(f'"{self.filename or "<string>"}"', colorize)
            yield f"  File {file}, line {painted(self.lineno, colorize)}\n"
        if isinstance(self.text, str):
            end = self.end_offset if self.lineno == self.end_lineno else sys.maxsize
            lines = _traceback.underline(self.text, self.offset, end, colorize)
            yield from (f"{line}\n" for line in lines[:-1].rsplit("\n", 1))

    def format_exception_only(self, *, show_group: bool = False, colorize: bool = False) -> Any:
        """Yields the message and the notes, and optionally those of a group's members."""
        message, where = self._message, ""
        if self._has_place:
            yield from self._place(colorize)
            message = self.msg or "<no detail available>"
            where = f" ({self.filename})" if self.lineno is None and self.filename is not None else ""
        parts = (self.exc_type_str, "1;35"), (message, "35")
        yield ": ".join(painted(text, colorize, code) for text, code in parts if text) + where + "\n"
        notes = self.__notes__
        if hasattr(notes, "__getitem__") and not isinstance(notes, str | bytes | dict):
            for note in notes or ():
                yield from (f"{line}\n" for line in shown(str, note, "note").split("\n"))
        elif notes is not None:
            yield shown(repr, notes, "__notes__") + "\n"
        for member in self.exceptions or () if show_group else ():
            for text in member.format_exception_only(show_group=True, colorize=colorize):
                yield from ("   " + line for line in text.splitlines(True))

    def format(self, *, chain: bool = True, colorize: bool = False) -> Any:
        """Yields the whole report, in strings that each end a line."""
        options = {"colorize": True} if colorize else {}
        for margin, part in _traceback.outline(self, chain, self.max_group_width, self.max_group_depth):
            is_text = isinstance(part, str)
            for text in (
                [part] if is_text else [*part.stack.format(**options), *part.format_exception_only(**options)]
            ):
                yield margin + margin.join(text.splitlines(True)) if margin else text

    def print(self, *, file: Any = None, chain: bool = True, colorize: bool = False) -> None:
        """Prints the whole report."""
        text = "".join(self.format(chain=chain, **({"colorize": True} if colorize else {})))
        print(text, end="", file=sys.stderr if file is None else file)
