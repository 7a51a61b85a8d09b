"""Checking the interactive examples in docstrings and text files."""

import os
import sys

from _lazy_names import exports

from ._checking import *
from ._checking import OPTIONFLAGS_BY_NAME, REPORTING_FLAGS
from ._examples import DocTest, DocTestFinder, DocTestParser, Example
from ._running import DebugRunner, DocTestFailure, DocTestRunner, TestResults, UnexpectedException

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__getattr__, __dir__ = exports(globals(), {"doctest._cases": "DocFileCase DocTestCase"})
_unittest_reportflags = 0


def set_unittest_reportflags(flags: int) -> int:
    """Sets how the suites report, unless they have reporting flags of their own. Gives the earlier flags."""
    global _unittest_reportflags
    if flags & ~REPORTING_FLAGS:
        raise ValueError("Only reporting flags allowed", flags)
    earlier, _unittest_reportflags = _unittest_reportflags, flags
    return earlier


def _run_all(tests: Any, verbose: Any, report: bool, optionflags: int, raise_on_error: bool) -> Any:
    runner = (DebugRunner if raise_on_error else DocTestRunner)(verbose=verbose, optionflags=optionflags)
    for test in tests:
        runner.run(test)
    return runner.summarize() if report else TestResults(runner.failures, runner.tries, skipped=runner.skips)


def testmod(
    m: Any = None,
    name: Any = None,
    globs: Any = None,
    verbose: Any = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: Any = None,
    raise_on_error: bool = False,
    exclude_empty: bool = False,
) -> Any:
    """Checks the examples in a module, by default `__main__`."""
    if not isinstance(m := sys.modules["__main__"] if m is None else m, type(sys)):
        raise TypeError(f"testmod: module required; {m!r}")
    tests = DocTestFinder(exclude_empty=exclude_empty).find(m, name, globs=globs, extraglobs=extraglobs)
    return _run_all(tests, verbose, report, optionflags, raise_on_error)


def _module(module: Any) -> Any:
    """None stands for the module that called this package."""
    frame: Any = sys._getframe()
    while module is None and frame.f_globals is globals():
        frame = frame.f_back
    if isinstance(module := frame.f_globals["__name__"] if module is None else module, str):
        __import__(module)
        return sys.modules[module]
    return module


def _load(
    path: Any, is_relative: bool, package: Any, globs: Any, parser: Any, encoding: Any, name: Any = None
) -> Any:
    if package and not is_relative:
        raise ValueError("Package may only be specified for module-relative paths.")
    if is_relative:
        if os.path.isabs(path):
            raise ValueError("Module-relative files may not have absolute paths")
        path = os.path.join(os.path.dirname(getattr(_module(package), "__file__", None) or ""), path)
    with open(path, encoding=encoding or "utf-8-sig") as file:
        return (parser or DocTestParser()).get_doctest(
            file.read(), globs, name or os.path.basename(path), path, 0
        )


def testfile(
    filename: Any,
    module_relative: bool = True,
    name: Any = None,
    package: Any = None,
    globs: Any = None,
    verbose: Any = None,
    report: bool = True,
    optionflags: int = 0,
    extraglobs: Any = None,
    raise_on_error: bool = False,
    parser: Any = None,
    encoding: Any = None,
) -> Any:
    """Checks the examples in a text file."""
    names = {"__name__": "__main__"} | (globs or {}) | (extraglobs or {})
    test = _load(filename, module_relative, package, names, parser, encoding, name)
    return _run_all([test], verbose, report, optionflags, raise_on_error)


def run_docstring_examples(
    f: Any,
    globs: Any,
    verbose: bool = False,
    name: str = "NoName",
    compileflags: Any = None,
    optionflags: int = 0,
) -> None:
    """Checks the examples in one string or docstring."""
    for test in DocTestFinder(verbose, recurse=False).find(f, name, globs=globs):
        DocTestRunner(verbose=verbose, optionflags=optionflags).run(test, compileflags)


def _suite(tests: Any, kind: str, **options: Any) -> Any:
    from unittest import TestSuite

    class Repeatable(TestSuite):
        def _removeTestAtIndex(self, index: int) -> None:
            """Keeps each test after it has run."""

    return Repeatable(__getattr__(kind)(test, **options) for test in tests)


def DocTestSuite(
    module: Any = None, globs: Any = None, extraglobs: Any = None, test_finder: Any = None, **options: Any
) -> Any:
    """The examples in a module, as a suite for `unittest`."""
    tests = (test_finder or DocTestFinder()).find(_module(module), globs=globs, extraglobs=extraglobs)
    return _suite([test for test in tests if test.examples], "DocTestCase", **options)


def DocFileSuite(
    *paths: Any,
    module_relative: bool = True,
    package: Any = None,
    globs: Any = None,
    parser: Any = None,
    encoding: Any = None,
    **options: Any,
) -> Any:
    """The same for text files."""
    tests = [_load(it, module_relative, package, dict(globs or {}), parser, encoding) for it in paths]
    for test in tests:
        test.globs.setdefault("__file__", test.filename)
    return _suite(tests, "DocFileCase", **options)


def script_from_examples(s: str) -> str:
    """The examples in a text as a program, with the rest as comments."""
    lines = []
    for piece in DocTestParser().parse(s):
        if isinstance(piece, Example):
            lines += [
                piece.source[:-1],
                *["# Expected:"] * bool(piece.want),
                *(f"## {it}" for it in piece.want.splitlines()),
            ]
        else:
            lines += [f"# {line}".rstrip() for line in piece.split("\n")[:-1]]
    kept = [at for at, line in enumerate(lines) if line != "#"]
    return "\n".join(lines[kept[0] : kept[-1] + 1] if kept else []) + "\n"


def testsource(module: Any, name: str) -> str:
    """That, for the docstring of the object with a dotted name."""
    for test in DocTestFinder().find(_module(module)):
        if test.name == name:
            return script_from_examples(test.docstring)
    raise ValueError(name, "not found in tests")


def debug_src(src: str, pm: bool = False, globs: Any = None) -> None:
    """Debugs the examples in a text: from their start, or with `pm` only where they fail."""
    from ._debugging import debug_script

    debug_script(script_from_examples(src), pm, globs)


def debug(module: Any, name: str, pm: bool = False) -> None:
    """The same for the docstring of the object with a dotted name."""
    from ._debugging import debug_script

    debug_script(testsource(module := _module(module), name), pm, vars(module))


__all__ = [
    "DebugRunner",
    "DocFileSuite",
    "DocTest",
    "DocTestFailure",
    "DocTestFinder",
    "DocTestParser",
    "DocTestRunner",
    "debug",
    "debug_src",
    "set_unittest_reportflags",
    "testsource",
]
__all__ += [
    "DocTestSuite",
    "Example",
    "OutputChecker",
    "TestResults",
    "UnexpectedException",
    "register_optionflag",
]
__all__ += ["run_docstring_examples", "script_from_examples", "testfile", "testmod", *OPTIONFLAGS_BY_NAME]  # noqa: PLE0604
