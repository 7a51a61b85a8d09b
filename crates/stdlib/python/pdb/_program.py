"""Runs a whole program under the debugger, again and again until the user quits."""

import argparse
import os
import sys
import traceback

from _launching import Program

from ._moving import Restart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="pdb",
        usage="%(prog)s [-h] [-c command] (-m module | pyfile) [args ...]",
        description="Runs a program under the debugger. Commands from .pdbrc files come before those of -c.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "-c", "--command", action="append", default=[], metavar="command", help="run this first"
    )
    parser.add_argument("-m", action="store_true", help="the program is a module")
    parser.add_argument("program", nargs=argparse.REMAINDER, help="the program and its arguments")
    options = parser.parse_args()
    if not options.program:
        parser.print_help()
        raise SystemExit(2)
    return options


def _program(name: str, is_module: bool) -> Program:
    try:
        if not is_module and os.path.isdir(name):
            raise IsADirectoryError
        return Program(name if is_module else os.path.realpath(name), is_module)
    except ImportError as failure:
        print(f"ImportError: {failure}")
    except IsADirectoryError:
        print(f"Error: {name} is a directory")
    except FileNotFoundError:
        print(f"Error: {name} does not exist")
    raise SystemExit(1)


def _run_once(debugger: Any, program: Program) -> None:
    debugger.begin_program(program.file)
    try:
        debugger.run(program.code(), program.namespace())
    except SystemExit as leaving:
        print("The program exited via sys.exit(). Exit status:", leaving)
    except Restart:
        raise
    except BaseException as error:  # noqa: BLE001
        traceback.print_exception(error)
        print("Uncaught exception. Entering post mortem debugging")
        print("Running 'cont' or 'step' will restart the program")
        debugger.interaction(None, error)


def debug_program(make_debugger: Any) -> None:
    """Does what the command line says."""
    options = _options()
    program = _program(options.program[0], options.m)
    sys.argv[:] = options.program
    debugger = make_debugger(mode="cli", backend="monitoring")
    debugger.rcLines += options.command
    while True:
        try:
            _run_once(debugger, program)
        except Restart:
            print(f"Restarting {program.name} with arguments:\n\t{' '.join(sys.argv[1:])}")
            continue
        if debugger._user_requested_quit:
            return
        print("The program finished and will be restarted")
