"""Finding docstrings, and the examples in them."""

import inspect
import re
from functools import total_ordering

from ._checking import OPTIONFLAGS_BY_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _ended(text: Any) -> Any:
    return text and text.removesuffix("\n") + "\n"


class Example:
    """A statement and what it should print. `lineno` counts from 0 within its docstring."""

    def __init__(
        self,
        source: str,
        want: str,
        exc_msg: Any = None,
        lineno: int = 0,
        indent: int = 0,
        options: Any = None,
    ) -> None:
        self.source, self.want, self.exc_msg = _ended(source or "\n"), _ended(want), _ended(exc_msg)
        self.lineno, self.indent, self.options = lineno, indent, {} if options is None else options

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, Example) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.source, self.lineno))


@total_ordering
class DocTest:
    """The examples of one docstring, and the globals that they share."""

    def __init__(
        self, examples: Any, globs: Any, name: str, filename: Any, lineno: Any, docstring: Any
    ) -> None:
        self.examples, self.globs, self.name = examples, dict(globs), name
        self.filename, self.lineno, self.docstring = filename, lineno, docstring

    def __repr__(self) -> str:
        count = f"{len(self.examples) or 'no'} example{'s' * (len(self.examples) != 1)}"
        return f"<DocTest {self.name} from {self.filename}:{self.lineno} ({count})>"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if isinstance(other, DocTest) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.name)

    def __lt__(self, other: DocTest) -> bool:
        return (self.name, self.lineno or 0) < (other.name, other.lineno or 0)


def _expected_exception(want: list[str]) -> Any:
    if want and want[0].rstrip() in ("Traceback (most recent call last):", "Traceback (innermost last):"):
        for at, line in enumerate(want[1:], 1):
            if re.match(r"\w", line):
                return "\n".join(want[at:])
    return None


class DocTestParser:
    """Cuts text into examples and what lies between them."""

    def parse(self, string: str, name: str = "<string>") -> list[Any]:
        """Strings and examples in turn."""
        lines = string.expandtabs().split("\n")
        margin = min((len(line) - len(line.lstrip(" ")) for line in lines if line.strip()), default=0)
        lines, at = [line[margin:] for line in lines], 0
        pieces: list[Any] = [""]
        while at < len(lines):
            if lines[at].lstrip(" ").startswith(">>>"):
                example, at = self._example(lines, at, name)
                example.indent += margin
                if not re.fullmatch(r" *(#.*)?\n", example.source):
                    pieces.append(example)
                pieces.append("")
            else:
                pieces[-1] += lines[at] + "\n" * (at + 1 < len(lines))
                at += 1
        return pieces

    def _example(self, lines: list[str], start: int, name: str) -> tuple[Example, int]:
        indent, at = lines[start].index(">"), start
        source: list[str] = []
        want: list[str] = []
        while (
            at < len(lines) and (code := lines[at].lstrip(" ")).strip() and (at == start or code[:3] != ">>>")
        ):
            line, where = lines[at], f"line {at + 1} of the docstring for {name}"
            is_source = at == start or (not want and code.startswith("..."))
            if line[: indent + is_source * (at > start)] != " " * indent + "." * (is_source and at > start):
                raise ValueError(f"{where} has inconsistent leading whitespace: {line!r}")
            if is_source and code[3:4] not in " ":
                raise ValueError(f"{where} lacks blank after {code[:3]}: {line!r}")
            source.append(code[4:]) if is_source else want.append(line[indent:])
            at += 1
        options = {}
        for word in (
            " ".join(re.findall(r"""(?m)#\s*doctest:\s*([^\n'"]*)$""", "\n".join(source)))
            .replace(",", " ")
            .split()
        ):
            if word[0] not in "+-" or word[1:] not in OPTIONFLAGS_BY_NAME:
                raise ValueError(
                    f"line {start + 1} of the doctest for {name} has an invalid option: {word!r}"
                )
            options[OPTIONFLAGS_BY_NAME[word[1:]]] = word[0] == "+"
        return Example(
            "\n".join(source), "\n".join(want), _expected_exception(want), start, indent, options
        ), at

    def get_examples(self, string: str, name: str = "<string>") -> list[Example]:
        """The examples alone."""
        return [piece for piece in self.parse(string, name) if isinstance(piece, Example)]

    def get_doctest(self, string: str, globs: Any, name: str, filename: Any, lineno: Any) -> DocTest:
        """The examples as a test."""
        return DocTest(self.get_examples(string, name), globs, name, filename, lineno, string)


def _docstring_line(subject: Any) -> Any:
    try:
        lines, start = inspect.findsource(inspect.unwrap(getattr(subject, "fget", subject)))
    except OSError, TypeError:
        return None
    return next((at for at in range(start, len(lines)) if re.match(r"""(.*:)?\s*\w*["']""", lines[at])), None)


class DocTestFinder:
    """Collects the tests of an object, and of the classes and functions that are defined in it."""

    def __init__(
        self, verbose: bool = False, parser: Any = None, recurse: bool = True, exclude_empty: bool = True
    ) -> None:
        self._verbose, self._parser, self._recurse, self._exclude_empty = (
            verbose,
            parser or DocTestParser(),
            recurse,
            exclude_empty,
        )

    def find(
        self, obj: Any, name: Any = None, module: Any = None, globs: Any = None, extraglobs: Any = None
    ) -> list[DocTest]:
        """The tests, sorted by name."""
        if (name := name or getattr(obj, "__name__", None)) is None:
            raise ValueError(
                f"DocTestFinder.find: name must be given when obj.__name__ doesn't exist: {type(obj)!r}"
            )
        module = inspect.getmodule(obj) if module is None else module
        globs = (
            {"__name__": "__main__"}
            | (getattr(module, "__dict__", {}) if globs is None else globs)
            | (extraglobs or {})
        )
        filename, tests = module and getattr(module, "__file__", module.__name__) or None, []
        for path, subject in self._walk(obj, name, module, set()):
            text = subject if isinstance(subject, str) else str(getattr(subject, "__doc__", None) or "")
            if text or not self._exclude_empty:
                tests.append(
                    self._parser.get_doctest(
                        text, globs, path, filename, _docstring_line(subject) if text else None
                    )
                )
        return sorted(tests)

    def _walk(self, subject: Any, name: str, module: Any, seen: set[int]) -> Any:
        if self._verbose:
            print(f"Finding tests in {name}")
        if id(subject) in seen:
            return
        seen.add(id(subject))
        yield name, subject
        is_class = inspect.isclass(subject)
        if not self._recurse or not (is_class or inspect.ismodule(subject)):
            return
        for key, member in [*vars(subject).items()]:
            member = member.__func__ if isinstance(member, staticmethod | classmethod) else member
            is_own = not module or getattr(member, "__module__", module.__name__) == module.__name__
            if is_own and (
                inspect.isclass(member)
                or inspect.isroutine(inspect.unwrap(member))
                or (is_class and isinstance(member, property))
            ):
                yield from self._walk(member, f"{name}.{key}", module, seen)
        for key, member in () if is_class else getattr(subject, "__test__", {}).items():
            yield from self._walk(member, f"{name}.__test__.{key}", module, seen)
