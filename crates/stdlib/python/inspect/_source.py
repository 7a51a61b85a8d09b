"""Where objects were defined, and the text that defined them."""

import sys

from ._kinds import isclass, iscode, isframe, isfunction, ismethod, ismodule, istraceback, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["findsource", "getabsfile", "getblock", "getcomments", "getfile", "getmodule", "getmodulename"]
__all__ += ["BlockFinder", "EndOfBlock", "getsource", "getsourcefile", "getsourcelines", "indentsize"]


def _code_of(subject: Any) -> Any:
    steps = (ismethod, "__func__"), (isfunction, "__code__"), (istraceback, "tb_frame"), (isframe, "f_code")
    for applies, name in steps:
        subject = getattr(subject, name) if applies(subject) else subject
    if not iscode(subject):
        kinds = "module, class, method, function, traceback, frame, or code object"
        raise TypeError(f"{kinds} was expected, got {type(subject).__name__}")
    return subject


def getfile(object: Any) -> Any:
    """The name of the file in which an object was defined."""
    if not (ismodule(object) or isclass(object)):
        return _code_of(object).co_filename
    home = None if ismodule(object) else getattr(object, "__module__", "")
    if filename := getattr(object if home is None else sys.modules.get(home), "__file__", None):
        return filename
    if home == "__main__":
        raise OSError("source code not available")
    raise TypeError(f"{object!r} is a built-in {'class' if isclass(object) else 'module'}")


def getsourcefile(object: Any) -> Any:
    """As `getfile`, or None if there is no source to be read there."""
    import linecache

    has_loader = hasattr(getattr(getmodule(object), "__loader__", None), "get_data")
    return (
        filename
        if linecache.getlines(filename := getfile(object)) or (has_loader and filename.endswith(".py"))
        else None
    )


def getabsfile(object: Any) -> Any:
    """As `getfile`, made absolute."""
    import os

    return os.path.abspath(getfile(object))


def getmodulename(path: Any) -> Any:
    """The name of the module in a file, or None if the file would hold none."""
    import os

    name, extension = os.path.splitext(os.path.basename(path))
    return name if extension in (".py", ".pyc", ".src") else None


def getmodule(object: Any, _filename: Any = None) -> Any:
    """The module in which an object was defined, or None."""
    if ismodule(object):
        return object
    if hasattr(object, "__module__"):
        return sys.modules.get(object.__module__)
    if isframe(object) and (module := sys.modules.get(object.f_globals.get("__name__"))):
        return module
    try:
        filename = _filename or getfile(object)
    except TypeError:
        return None
    return next((it for it in [*sys.modules.values()] if getattr(it, "__file__", None) == filename), None)


def _typed_lines(subject: Any) -> list[str]:
    """The lines of what was defined at the prompt or on the command line.

    A class is found by way of its methods.
    """
    import _import

    if ismodule(subject):
        return []
    if isclass(subject):
        methods = (it for it in vars(subject).values() if isfunction(it))
        subject = next(
            (it for it in methods if it.__code__.co_qualname.startswith(subject.__qualname__ + ".")), None
        )
    if subject is None or not (code := _code_of(subject)).co_filename.startswith("<"):
        return []
    source = _import.source_of(code)
    return [line + "\n" for line in source.removesuffix("\n").split("\n")] if source else []


def findsource(object: Any) -> tuple[list[str], int]:
    """The lines of an object's file, and the index of the one on which its definition starts."""
    import linecache

    if not (lines := _typed_lines(object)):
        linecache.checkcache(filename := getfile(object))
        if not (lines := linecache.getlines(filename, getattr(getmodule(object), "__dict__", None))):
            raise OSError("could not get source code")
    if ismodule(object):
        return lines, 0
    number = vars(object).get("__firstlineno__") if isclass(object) else _code_of(object).co_firstlineno
    if number is None:
        raise OSError("source code not available")
    if number > len(lines):
        raise OSError("lineno is out of bounds")
    return lines, number - 1


def indentsize(line: str) -> int:
    """How many columns a line is indented by."""
    return len(line := line.expandtabs()) - len(line.lstrip())


class EndOfBlock(Exception):
    """A `BlockFinder` has seen enough."""


class BlockFinder:
    """Is fed tokens, and keeps in `last` how many lines the first statement has so far."""

    def __init__(self) -> None:
        self.last, self._depth, self._starts_line = 1, 0, True
        self._margin: int | None = None
        self._body: int | None = None

    def tokeneater(self, kind: int, text: str, start: tuple[int, int], end: Any, line: str) -> None:
        """Takes one token, or raises `EndOfBlock`."""
        import token

        row, column = start
        if kind == token.COMMENT:
            if self._body is not None and self._starts_line and indentsize(line) >= self._body:
                self.last = row
        elif kind == token.NEWLINE:
            self.last, self._starts_line = row, True
        elif text.strip():
            if self._starts_line and self._margin is not None:
                if indentsize(line) <= self._margin:
                    raise EndOfBlock
                self._body = column if self._body is None else self._body
            elif self._starts_line and text != "@":
                self._margin = indentsize(line)
            self._depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
            self._starts_line = False
        elif not (self._starts_line or self._depth > 0):
            # A lambda inside brackets that opened on an earlier line ends with its line.
            self.last = row
            raise EndOfBlock


def getblock(lines: list[str]) -> list[str]:
    """The lines of the definition that starts on the first of these."""
    import tokenize

    finder = BlockFinder()
    try:
        for found in tokenize.generate_tokens(iter(lines).__next__):
            finder.tokeneater(*found)
    except EndOfBlock, tokenize.TokenError, IndentationError:
        pass
    return lines[: finder.last]


def getsourcelines(object: Any) -> tuple[list[str], int]:
    """The lines that define an object, and the number of the first, which is 0 for a module."""
    lines, index = findsource(object := unwrap(object))
    if ismodule(object) or (not isclass(object) and _code_of(object).co_name == "<module>"):
        return lines, 0
    return getblock(lines[index:]), index + 1


def getsource(object: Any) -> str:
    """The text that defines an object."""
    return "".join(getsourcelines(object)[0])


def getcomments(object: Any) -> str | None:
    """The comments just before a definition, or at the top of a module."""
    from itertools import dropwhile, takewhile

    try:
        lines, index = findsource(object)
    except OSError, TypeError:
        return None
    if ismodule(object):
        top = dropwhile(lambda line: line.strip() in "#", lines[lines[0].startswith("#!") :])
        found = list(takewhile(lambda line: line[0] == "#", top))
    else:
        margin = indentsize(lines[index])
        above = takewhile(lambda it: it.lstrip()[:1] == "#" and indentsize(it) == margin, lines[:index][::-1])
        found = [line.lstrip() for line in above][::-1]
    return "".join(found).expandtabs() or None
