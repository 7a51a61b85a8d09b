"""Finding objects by name, and describing them in plain text."""

import builtins
import importlib
import inspect
import re
import sys
import textwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["help"]


class ErrorDuringImport(Exception):
    """A module exists, but importing it failed."""

    def __init__(self, filename: str, exc_info: BaseException) -> None:
        super().__init__(f"problem in {filename} - {type(exc_info).__name__}: {exc_info}")
        self.filename, self.exc, self.value = filename, type(exc_info), exc_info


def safeimport(path: str, forceload: int = 0) -> Any:
    """A module, or None if there is no such thing."""
    try:
        return importlib.import_module(path)
    except Exception as error:
        if isinstance(error, ImportError) and error.name == path:
            return None
        raise ErrorDuringImport(path, error) from error


def locate(path: str, forceload: int = 0) -> Any:
    """The object that has a dotted name, or None. Modules are imported as far as need be."""
    parts, used = [it for it in path.split(".") if it], 0
    found: Any = builtins
    while used < len(parts) and (module := safeimport(".".join(parts[: used + 1]))):
        found, used = module, used + 1
    try:
        for name in parts[used:]:
            found = getattr(found, name)
    except AttributeError:
        return None
    return found


def resolve(thing: Any, forceload: int = 0) -> tuple[Any, Any]:
    """An object and its name, from either."""
    if not isinstance(thing, str):
        return thing, name if isinstance(name := getattr(thing, "__name__", None), str) else None
    if (found := locate(thing)) is None:
        raise ImportError(f"No Python documentation found for {thing!r}.")
    return found, thing


def getdoc(object: Any) -> str:
    """An object's docstring, or else the comment above it."""
    return (inspect.getdoc(object) or inspect.getcomments(object) or "").rstrip()


def splitdoc(doc: str) -> tuple[str, str]:
    """The summary line of a docstring, if it has one, and the rest."""
    first, *rest = doc.strip().split("\n")
    return ("", doc.strip()) if rest and rest[0].strip() else (first, "\n".join(rest[1:]))


def describe(thing: Any) -> str:
    """The kind of a thing, and its name."""
    if inspect.ismodule(thing):
        return f"{'package' if hasattr(thing, '__path__') else 'module'} {thing.__name__}"
    for kind in "builtin", "class", "function", "method":
        if getattr(inspect, "is" + kind)(thing):
            return f"{kind.replace('builtin', 'built-in function')} {thing.__name__}"
    return type(thing).__name__


def plain(text: str) -> str:
    """Text without the overstriking that makes it bold."""
    return re.sub(".\b", "", text)


def _signature(thing: Any) -> str:
    try:
        return str(inspect.signature(thing))
    except TypeError, ValueError:
        return "(...)"


def _under(heading: str, text: str, margin: str = "    ") -> str:
    lines = [(margin + it).rstrip() for it in text.splitlines()]
    return "".join(it + "\n" for it in (heading, *lines))


def _entry(name: str, thing: Any, is_member: bool = False) -> str:
    thing = thing.__func__ if isinstance(thing, (classmethod, staticmethod)) else thing
    if inspect.isclass(thing):
        heading = f"class {name}({', '.join(it.__name__ for it in thing.__bases__)})"
        return _under(heading, getdoc(thing)) if is_member else _under(heading, _class_body(thing), " |  ")
    if inspect.isroutine(thing):
        return _under("async " * inspect.iscoroutinefunction(thing) + name + _signature(thing), getdoc(thing))
    if inspect.isdatadescriptor(thing):
        return _under(name, getdoc(thing))
    return f"{name} = {textwrap.shorten(repr(thing), 100)}\n"


def _class_body(kind: type) -> str:
    parts, seen = [getdoc(kind) + "\n"], set[str]()
    for base in kind.__mro__[:-1] or (kind,):
        members = [
            _entry(name, it, True)
            for name, it in sorted(vars(base).items())
            if name not in seen and (name[0] != "_" or (name.endswith("__") and inspect.isroutine(it)))
        ]
        seen.update(vars(base))
        if members:
            parts += ["Defined here:\n" if base is kind else f"Inherited from {base.__name__}:\n", *members]
    return "\n".join(parts).lstrip()


def _module_text(module: Any) -> str:
    summary, rest = splitdoc(getdoc(module))
    sections: dict[str, list[str]] = {"CLASSES": [], "FUNCTIONS": [], "DATA": []}
    for name in sorted(getattr(module, "__all__", None) or [it for it in vars(module) if it[0] != "_"]):
        if not inspect.ismodule(it := getattr(module, name, module)):
            title = "CLASSES" if inspect.isclass(it) else "FUNCTIONS" if inspect.isroutine(it) else "DATA"
            sections[title].append(_entry(name, it))
    texts = {"NAME": module.__name__ + (summary and f" - {summary}"), "DESCRIPTION": rest}
    texts |= {title: "\n".join(entries) for title, entries in sections.items()}
    texts["FILE"] = getattr(module, "__file__", None) or ""
    return "\n".join(_under(title, text) for title, text in texts.items() if text)


class TextDoc:
    """Describes objects in plain text."""

    def document(self, object: Any, name: Any = None) -> str:
        """What there is to say of an object. For an instance, that is its class."""
        if inspect.ismodule(object):
            return _module_text(object)
        if not (inspect.isclass(object) or inspect.isroutine(object) or inspect.isdatadescriptor(object)):
            object = type(object)
        return _entry(getattr(object, "__name__", name or ""), object)


text = plaintext = TextDoc()


def render_doc(
    thing: Any, title: str = "Python Library Documentation: %s", forceload: int = 0, renderer: Any = None
) -> str:
    """The description of an object, or of what has a name, under a title."""
    found, name = resolve(thing)
    module = inspect.getmodule(found)
    place = f" in module {module.__name__}" if module and module is not found else ""
    return f"{title % (describe(found) + place)}\n\n{(renderer or text).document(found, name)}"


def pager(text: str, title: str = "") -> None:
    """Prints text, all at once."""
    sys.stdout.write(plain(text))


plainpager = pager


def doc(
    thing: Any, title: str = "Python Library Documentation: %s", forceload: int = 0, output: Any = None
) -> None:
    """Prints that description."""
    try:
        print(render_doc(thing, title), file=output)
    except (ImportError, ErrorDuringImport) as error:
        print(error, file=output)


def help(request: Any) -> None:
    """Prints what there is to say of an object, or of what has a name."""
    doc(request, "Help on %s:")


if __name__ == "__main__":
    sys.path.insert(0, "")
    for _name in sys.argv[1:]:
        help(_name)
