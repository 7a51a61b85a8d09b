"""Finding objects by name, and describing them in plain text."""

import builtins
import importlib
import inspect
import sys
import textwrap

from ._paging import pager, pipepager, plain, plainpager, ttypager  # noqa: F401
from ._text import TextDoc, classname, getdoc, splitdoc, visiblename  # noqa: F401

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
    if (found := locate(thing)) is None and thing != "None":
        raise ImportError(f"No Python documentation found for {thing!r}.")
    return found, thing


def describe(thing: Any) -> str:
    """The kind of a thing, and its name."""
    if inspect.ismodule(thing):
        return f"{'package' if hasattr(thing, '__path__') else 'module'} {thing.__name__}"
    for kind in "builtin", "class", "function", "method":
        if getattr(inspect, "is" + kind)(thing):
            return f"{kind.replace('builtin', 'built-in function')} {thing.__name__}"
    return type(thing).__name__


text = plaintext = TextDoc()


def render_doc(
    thing: Any, title: str = "Python Library Documentation: %s", forceload: int = 0, renderer: Any = None
) -> str:
    """The description of an object, or of what has a name, under a title."""
    found, name = resolve(thing)
    module, subject = inspect.getmodule(found), describe(found)
    if name and "." in name:
        subject += f" in {name.rpartition('.')[0]}"
    elif module and module is not found:
        subject += f" in module {module.__name__}"
    if not any(
        is_a(found)
        for is_a in (inspect.ismodule, inspect.isclass, inspect.isroutine, inspect.isdatadescriptor)
    ):
        found, subject = getattr(found, "__origin__", None) or type(found), subject + " object"
    return f"{title % subject}\n\n{(renderer or text).document(found, name and name.rpartition('.')[2])}"


def doc(
    thing: Any, title: str = "Python Library Documentation: %s", forceload: int = 0, output: Any = None
) -> None:
    """Shows that description, or writes it to a file."""
    try:
        description = render_doc(thing, title)
    except (ImportError, ErrorDuringImport) as error:
        description = str(error)
    (output.write if output else pager)(description + "\n")


def writedoc(thing: Any, forceload: int = 0) -> None:
    """Writes that description into the current folder, as a page of HTML."""
    from html import escape

    name, description = resolve(thing)[1], render_doc(thing, "%s")
    with open(f"{name}.html", "w", encoding="utf-8", errors="backslashreplace") as page:
        page.write(f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{escape(name)}</title>\n')
        page.write(f"<pre>{escape(description)}</pre>\n")
    print(f"wrote {name}.html")


def importfile(path: str) -> Any:
    """The module in a file."""
    from importlib.util import module_from_spec, spec_from_file_location

    try:
        spec: Any = spec_from_file_location(inspect.getmodulename(path) or path, path)
        spec.loader.exec_module(module := module_from_spec(spec))
    except Exception as error:
        raise ErrorDuringImport(path, error) from error
    return module


def _summary(module: Any) -> str:
    """The first line of a module's docstring, which is read without running the module."""
    try:
        code = module.module_finder.find_spec(module.name).loader.get_code(module.name)
    except Exception:  # noqa: BLE001
        return ""
    has_docstring = code is not None and code.co_names[:1] == ("__doc__",)
    return str(code.co_consts[0]).strip().partition("\n")[0] if has_docstring else ""


def apropos(key: str) -> None:
    """Lists the top-level modules that have a word in their name or their summary."""
    import pkgutil

    for module in sorted(pkgutil.iter_modules(), key=lambda it: it.name):
        line = f"{module.name} - {_summary(module)}".removesuffix(" - ")
        if key.lower() in line.lower() and module.name[0] != "_":
            print(line)


class Helper:
    """The built-in `help`."""

    INTRODUCTION = """\
help(object) describes a module, a class, a function or any other object, and help('name') describes the
module or built-in of that name. help('modules') lists the modules, help('modules word') searches them,
and help('keywords') lists the keywords. At the prompt, :help lists the commands.
"""

    def __init__(self, input: Any = None, output: Any = None) -> None:
        self._input, self._output = input, output

    def __repr__(self) -> str:
        return "Type help() for an introduction, or help(object) for help about object."

    def __call__(self, *request: Any) -> None:
        if request:
            return self.help(*request)
        print(self.INTRODUCTION, end="", file=self._output)
        if self._input or sys.stdin.isatty():
            self.interact()

    def interact(self) -> None:
        """Asks for names until there is an empty one."""
        while True:
            try:
                line = (self._input.readline() if self._input else input("help> ")).strip().strip("'\"")
            except EOFError, KeyboardInterrupt:
                line = ""
            if line.lower() in ("", "q", "quit", "exit"):
                return
            self.help(line)

    def help(self, request: Any) -> None:
        """Shows what there is to say of an object, or of what has a name."""
        import keyword

        match request.split() if isinstance(request, str) else None:
            case ["modules", *words]:
                apropos(" ".join(words))
            case ["keywords"]:
                print(textwrap.fill(" ".join(keyword.kwlist)), file=self._output)
            case [word] if keyword.iskeyword(word) and word.islower():
                print(f"`{word}` is a keyword. See https://docs.python.org/3/reference/", file=self._output)
            case _:
                doc(request, "Help on %s:", output=self._output)


help = Helper()
