"""The summary of an exception, of those that led to it and of those that it groups."""

import sys

from ._stack import shown, summarize_traceback

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CAUSE = "\nThe above exception was the direct cause of the following exception:\n\n"
_CONTEXT = "\nDuring handling of the above exception, another exception occurred:\n\n"


def _boxed(text: str, depth: int, edge: str = "| ") -> str:
    return "".join("  " * depth + edge + line for line in text.splitlines(True)) if depth else text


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
        elif isinstance(error, NameError | AttributeError | ImportError) and isinstance(error.name, str):
            from ._hints import suffix

            self._message += suffix(error, tb)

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

    def _place(self) -> Any:
        if self.lineno is not None:
            yield f'  File "{self.filename or "<string>"}", line {self.lineno}\n'
        if not isinstance(self.text, str):
            return
        line = self.text.rstrip("\n")
        code = line.lstrip(" \n\f")
        yield f"    {code}\n"
        if isinstance(self.offset, int):
            stop = self.end_offset or 0 if self.lineno == self.end_lineno else len(line) + 1
            start, stop = (min(it - 1, len(line)) - len(line) + len(code) for it in (self.offset, stop))
            if start >= 0:
                padding = "".join(it if it.isspace() else " " for it in code[:start])
                yield f"    {padding}{'^' * max(stop - start, 1)}\n"

    def format_exception_only(self, *, show_group: bool = False) -> Any:
        """Yields the message and the notes, and optionally those of a group's members."""
        if self._has_place:
            yield from self._place()
            where = f" ({self.filename})" if self.lineno is None and self.filename is not None else ""
            yield f"{self.exc_type_str}: {self.msg or '<no detail available>'}{where}\n"
        else:
            yield ": ".join(filter(None, [self.exc_type_str, self._message])) + "\n"
        notes = self.__notes__
        if hasattr(notes, "__getitem__") and not isinstance(notes, str | bytes | dict):
            for note in notes or ():
                yield from (f"{line}\n" for line in shown(str, note, "note").split("\n"))
        elif notes is not None:
            yield shown(repr, notes, "__notes__") + "\n"
        for member in self.exceptions or () if show_group else ():
            for text in member.format_exception_only(show_group=True):
                yield from ("   " + line for line in text.splitlines(True))

    def format(self, *, chain: bool = True) -> Any:
        """Yields the whole report, in strings that each end a line."""
        yield from self._format_chain(chain, 0)

    def print(self, *, file: Any = None, chain: bool = True) -> None:
        """Prints the whole report."""
        print("".join(self.format(chain=chain)), end="", file=sys.stderr if file is None else file)

    def _format_chain(self, chain: bool, depth: int) -> Any:
        """Returns whether it drew the bottom of a box, which then serves for the box around it too."""
        links = [(self, "")]
        while chain:
            last = links[-1][0]
            if last.__cause__ is not None:
                links.append((last.__cause__, _CAUSE))
            elif last.__context__ is not None and not last.__suppress_context__:
                links.append((last.__context__, _CONTEXT))
            else:
                break
        is_closed = False
        for summary, relation in reversed(links):
            if summary.exceptions is not None and depth > self.max_group_depth:
                yield _boxed(f"... (max_group_depth is {self.max_group_depth})\n", depth)
            else:
                yield from summary._format_alone(chain, depth)
                is_closed |= summary.exceptions is not None
            if relation:
                yield _boxed(relation, depth)
        return is_closed

    def _format_alone(self, chain: bool, outer: int) -> Any:
        members, stack = self.exceptions, self.stack
        depth = max(outer, int(members is not None))
        if stack:
            heading = "Exception Group " * (members is not None) + "Traceback (most recent call last):\n"
            yield _boxed(heading, depth, "| " if outer else "+ ")
        yield from (_boxed(text, depth) for text in [*stack.format(), *self.format_exception_only()])
        is_closed = members is None
        for index, member in enumerate((members or [])[: self.max_group_width + 1]):
            is_cut, rule = index == self.max_group_width, "-" * 16
            yield _boxed(f"+{rule} {'...' if is_cut else index + 1} {rule}\n", depth, "  " if index else "+-")
            is_closed = not is_cut and (yield from member._format_chain(chain, depth + 1))
            if is_cut:
                left = len(members) - index
                yield _boxed(f"and {left} more exception{'s' * (left > 1)}\n", depth + 1)
        if not is_closed:
            yield _boxed(f"+{'-' * 36}\n", depth, "  ")
