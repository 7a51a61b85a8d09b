"""The layout of a file: headers, options, continued lines and comments."""

import re

from ._errors import (
    DuplicateOptionError,
    DuplicateSectionError,
    InvalidWriteError,
    MissingSectionHeaderError,
    MultilineContinuationError,
    ParsingError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any


class _Unnamed:
    def __repr__(self) -> str:
        return "<UNNAMED_SECTION>"

    def __reduce__(self) -> str:
        return "UNNAMED_SECTION"


UNNAMED_SECTION = _Unnamed()


class Syntax:
    """The choices that a parser was made with."""

    def __init__(
        self, delimiters: Any, comments: Any, inline_comments: Any, allows_no_value: bool, allows_gaps: bool
    ) -> None:
        self.delimiters, self.comments = tuple(delimiters), tuple(comments or ())
        self.delimiter = re.compile("|".join(map(re.escape, self.delimiters)))
        self.inline_comment = inline_comments and re.compile(
            rf"(?<!\S)(?:{'|'.join(map(re.escape, inline_comments))})"
        )
        self.allows_no_value, self.allows_gaps = allows_no_value, allows_gaps

    def _content(self, line: str) -> str | None:
        """The line without its comment, or `None` if it was nothing else."""
        if (text := line.strip()).startswith(self.comments):
            return None
        if self.inline_comment and (comment := self.inline_comment.search(text)):
            return text[: comment.start()].rstrip() or None
        return text

    def read(self, parser: Any, lines: Iterable[str], source: object) -> None:
        # The lines of each value by section and option, and `None` under each section that has been seen.
        found: dict[tuple[Any, str | None], list[str] | None] = {}
        try:
            self._gather(parser, lines, source, found)
        finally:
            for (section, option), value in found.items():
                if option is not None:
                    text = value and "\n".join(value).rstrip()
                    parser._table(section)[option] = parser._interpolation.before_read(
                        parser, section, option, text
                    )

    def _gather(self, parser: Any, lines: Iterable[str], source: object, found: dict[Any, Any]) -> None:
        section: Any = None
        option, margin, problems = None, 0, ParsingError(source)
        for number, line in enumerate(lines, 1):
            if not (text := self._content(line)):
                if not self.allows_gaps:
                    option = None
                elif text is not None and option and found[section, option]:
                    found[section, option].append("")
                continue
            indent = len(line) - len(line.lstrip())
            if option and indent > margin:
                if found[section, option] is None:
                    raise MultilineContinuationError(source, number, line)
                found[section, option].append(text)
                continue
            margin = indent
            if section is None and parser._allow_unnamed_section:
                parser._open(section := UNNAMED_SECTION)
            if header := parser.SECTCRE.match(text):
                section, option = header["header"], None
                if parser._strict and (section, None) in found and section != parser.default_section:
                    raise DuplicateSectionError(section, source, number)
                found[section, None] = None
                parser._open(section)
                continue
            if section is None:
                raise MissingSectionHeaderError(source, number, line)
            cut = self.delimiter.search(text)
            if not (cut.start() if cut else self.allows_no_value):
                problems.append(number, line)
            if cut or self.allows_no_value:
                option = parser.optionxform(text[: cut.start()].rstrip() if cut else text)
                if parser._strict and (section, option) in found:
                    raise DuplicateOptionError(section, option, source, number)
                found[section, option] = cut and [text[cut.end() :].strip()]
        if problems.errors:
            raise problems

    def write(self, parser: Any, section: Any, is_spaced: bool) -> Iterator[str]:
        delimiter = f" {self.delimiters[0]} " if is_spaced else self.delimiters[0]
        if section is not UNNAMED_SECTION:
            yield f"[{section}]\n"
        for option, value in parser._table(section).items():
            if parser.SECTCRE.match(option):
                raise InvalidWriteError(f"Cannot write key {option}; begins with section pattern")
            if cut := self.delimiter.search(option):
                raise InvalidWriteError(f"Cannot write key {option}; contains delimiter {cut[0]}")
            value = parser._interpolation.before_write(parser, section, option, value)
            ending = (
                ""
                if value is None and self.allows_no_value
                else delimiter + re.sub(r"\r\n?|\n", "\n\t", str(value))
            )
            yield f"{option}{ending}\n"
        yield "\n"
