"""The command lines of some modules. They are kept here so that an import does not pay for them."""

import argparse
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parser_for(description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description)


def binary_input(path: str) -> Any:
    """A file, or for "-" standard input, which is then left open."""
    return open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-")


def run(name: str) -> None:
    """Carries out a module's command line."""
    from . import data, programs

    try:
        (getattr(data, f"{name}_command", None) or getattr(programs, f"{name}_command"))()
    except BrokenPipeError:
        raise
    except OSError as error:
        sys.exit(f"{name}: {error}")
