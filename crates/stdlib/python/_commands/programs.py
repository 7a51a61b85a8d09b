"""The commands that tell about programs, and about the machine."""

import os
import sys

from . import binary_input, parser_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def tokenize_command() -> None:
    import tokenize

    parser = parser_for("List the tokens of a source file.")
    parser.add_argument("filename", nargs="?", help="by default, standard input")
    parser.add_argument("-e", "--exact", action="store_true", help="name each operator")
    given = parser.parse_args()
    name = given.filename or "<stdin>"
    try:
        with binary_input(given.filename or "-") as source:
            tokens = (
                tokenize.tokenize(source.readline)
                if given.filename
                else tokenize.generate_tokens(sys.stdin.readline)
            )
            for token in tokens:
                place = "{},{}-{},{}:".format(*token.start, *token.end)
                kind = tokenize.tok_name[token.exact_type if given.exact else token.type]
                print(f"{place:20}{kind:15}{token.string!r:15}")
    except tokenize.TokenError as error:
        sys.exit("{}:{}:{}: error: {}".format(name, *error.args[1], error.args[0]))
    except SyntaxError as error:
        sys.exit(f"{name}:{error.lineno}:{error.offset}: error: {error.msg}")


def inspect_command() -> None:
    import inspect
    from pkgutil import resolve_name

    parser = parser_for("Print the source of a module, a class or a function.")
    parser.add_argument("object", help="as module or module:qualified.name")
    parser.add_argument("-d", "--details", action="store_true", help="say where it is instead")
    given = parser.parse_args()
    name = given.object.partition(":")[0]
    try:
        module, subject = (
            resolve_name(f"{name}:"),
            resolve_name(given.object if ":" in given.object else f"{name}:"),
        )
    except Exception as error:  # noqa: BLE001
        parser.exit(2, f"Failed to import {given.object} ({type(error).__name__}: {error})\n")
    if "__file__" not in vars(module):
        sys.exit("Can't get info for builtin modules.")
    if not given.details:
        return print(inspect.getsource(subject))
    print(f"Target: {given.object}\nOrigin: {inspect.getsourcefile(module)}\nCached: {module.__cached__}")
    if subject is not module:
        return print(f"Line: {inspect.findsource(subject)[1]}\n\n")
    print(f"Loader: {module.__loader__!r}")
    print(f"Submodule search path: {module.__path__}\n" * hasattr(module, "__path__") + "\n")


def pyclbr_command() -> None:
    import pyclbr

    def show(members: Any, margin: str) -> None:
        for it in sorted(
            (it for it in members.values() if not isinstance(it, list)), key=lambda it: it.lineno
        ):
            is_class = isinstance(it, pyclbr.Class)
            print(
                f"{margin}class {it.name} {it.super} {it.lineno}"
                if is_class
                else f"{margin}def {it.name} {it.lineno}"
            )
            show(it.children, margin + "  ")

    parser = parser_for("List the classes and functions of a module.")
    parser.add_argument("module", help="its name, or its path")
    folder, name = os.path.split(parser.parse_args().module)
    show(pyclbr.readmodule_ex(name.removesuffix(".py"), [folder or "."]), "")


def platform_command() -> None:
    import platform

    parser = parser_for("Describe the platform in one line.")
    parser.add_argument("words", nargs="*", choices=("nonaliased", "terse"), help="the same as the options")
    parser.add_argument("--terse", action="store_true", help="say as little as possible")
    parser.add_argument("--nonaliased", action="store_true", help="use the system's own name")
    given = parser.parse_args()
    print(
        platform.platform(
            not (given.nonaliased or "nonaliased" in given.words), given.terse or "terse" in given.words
        )
    )


def code_command() -> None:
    import code

    parser = parser_for("Start a prompt that is written in Python.")
    parser.add_argument("-q", action="store_true", help="without a banner")
    code.interact("" if parser.parse_args().q or sys.flags.quiet else None)


def filecmp_command() -> None:
    import filecmp

    parser = parser_for("Compare two folders.")
    parser.add_argument("folders", nargs=2, metavar="folder")
    parser.add_argument("-r", action="store_true", help="and those inside them")
    given = parser.parse_args()
    comparison = filecmp.dircmp(*given.folders)
    comparison.report_full_closure() if given.r else comparison.report()


def runpy_command() -> None:
    import runpy

    if not sys.argv[1:]:
        sys.exit("No module specified for execution")
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


def modulefinder_command() -> None:
    from modulefinder import ModuleFinder

    parser = parser_for("List the modules that a script imports, and those that are missing.")
    parser.add_argument("script")
    script = parser.parse_args().script
    finder = ModuleFinder([os.path.dirname(script), *sys.path[1:]])
    finder.run_script(script)
    finder.report()
